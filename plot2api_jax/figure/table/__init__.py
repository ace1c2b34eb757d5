"""A figure's numbers as a table for a spreadsheet, and a user's table in a figure's style."""

from pydantic import ValidationError

from plot2api_jax.figure.description import Figure
from plot2api_jax.figure.table.long import is_long, long_table, read_long
from plot2api_jax.figure.table.restyle import restyled
from plot2api_jax.figure.table.sheet import Sheet, TableSource, read_sheet
from plot2api_jax.figure.table.source import point_to_file
from plot2api_jax.figure.table.wide import read_wide

__all__ = ["Sheet", "TableSource", "long_table", "read_sheet", "with_table"]


def with_table(figure: Figure, table: TableSource) -> Figure:
    """A copy of the figure that draws this table, wide or long. One that does not fit raises `DataError`."""
    sheet = read_sheet(table)
    try:
        fillings = (read_long if is_long(sheet) else read_wide)(sheet, figure)
        new = Figure.model_validate(restyled(figure, fillings).model_dump())
    except ValidationError as error:
        # A place may be a number or a word, so a long word also fails as a number.
        cause = min(error.errors(), key=lambda fault: not fault["type"].endswith("too_long"))
        raise sheet.error(f"it is more than a chart can hold ({cause['msg']})") from None
    point_to_file(new, sheet)
    return new
