"""A description with the changes that its user made on the page."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

from plot2api_jax.errors import DataError
from plot2api_jax.figure import Figure, Panel, Series
from plot2api_jax.figure.table import read_sheet, with_table
from plot2api_jax.figure.table.long import is_long
from plot2api_jax.web import schema
from plot2api_jax.web.grids import Grid, grids_of, with_series


@dataclasses.dataclass
class Edited:
    figure: Figure
    grids: list[schema.Grid] = dataclasses.field(default_factory=list)
    words: list[schema.Words] = dataclasses.field(default_factory=list)
    misfit: str | None = None  # why a pasted table was left out
    mistake: str | None = None  # why a cell cannot be read


def edited(figure: Figure, edits: schema.Edits, only: int | None) -> Edited:
    """Pasted tables apply first, then cells, then words. With `only`, the tables and words of one panel are listed."""
    result = Edited(figure.model_copy(update={"data_file": None}, deep=True))
    for number, text in edits.pasted.items():
        try:
            result.figure = _pasted(result.figure, number, text)
        except DataError as error:
            result.misfit = str(error)
    panels = result.figure.panels
    for number in range(len(panels)):
        place = f"Panel {number + 1}" if len(panels) > 1 and only is None else ""
        listed = Edited(result.figure)
        panels[number] = _edit_panel(panels[number], number, f"panels.{number}", place, edits, listed)
        _show_scales(panels[number], figure.panels[number])
        result.mistake = result.mistake or listed.mistake
        if only in (None, number):
            result.grids += listed.grids
            result.words += listed.words
    if only is None:
        result.words[:0] = _edit_words("figure", "", _figure_words(result.figure), edits)
    return result


def _show_scales(panel: Panel, read: Panel) -> None:
    """A sketch has no scale, but the user's own numbers need one."""
    origins = [{series.origin for series in one.series} for one in (read, panel)]
    if "relative" in origins[0] and origins[1] == {"given"}:
        for axis in (panel.x, panel.y):
            axis.show_ticks |= axis.scale != "category"


def _pasted(figure: Figure, number: int, text: str) -> Figure:
    sheet = read_sheet(text.encode(errors="replace"))  # as a str, one line would name a file
    if len(figure.panels) == 1 or is_long(sheet):
        return with_table(figure, sheet)
    with contextlib.suppress(IndexError):  # the drawing has lost that panel since
        [figure.panels[number]] = with_table(Figure(panels=[figure.panels[number]], legend=figure.legend), sheet).panels
    return figure


def _edit_panel(panel: Panel, number: int, path: str, place: str, edits: schema.Edits, result: Edited) -> Panel:
    changed: dict[int, Series] = {}
    for grid in grids_of(panel):
        rows = grid.rows
        if after := next(
            (cells.after for cells in edits.cells if cells.panel == number and cells.before == rows), None
        ):
            try:
                changed |= grid.edited(after)
            except DataError as error:
                result.mistake = str(error)
        columns = [_column(grid, member, field, changed) for member, field in grid.columns]
        result.grids.append(schema.Grid(panel=number, place=place, columns=columns, rows=rows))
    panel = with_series(panel, changed) if changed else panel
    result.words += _edit_words(path, place, _panel_words(panel), edits)
    for index, inset in enumerate(panel.insets):
        inner = f"{place} inset".strip().capitalize()
        panel.insets[index] = _edit_panel(inset, number, f"{path}.insets.{index}", inner, edits, result)
    return panel


def _column(grid: Grid, member: int | None, field: str, changed: dict[int, Series]) -> schema.Column:
    named = grid.is_name(member, field)
    origin = changed.get(member, grid.panel.series[member]).origin if named and member is not None else None
    return schema.Column(caption=grid.caption(member, field), origin=origin)


# A name on the page, and the part and attribute that hold the words.
type Slot = tuple[str, Any, str]


def _edit_words(path: str, place: str, slots: Iterator[Slot], edits: schema.Edits) -> list[schema.Words]:
    listed = []
    for caption, part, attribute in slots:
        key = f"{path}.{caption.lower().replace(' ', '-')}"
        listed.append(schema.Words(key=key, place=place, caption=caption, text=getattr(part, attribute)))
        if key in edits.words:
            setattr(part, attribute, edits.words[key])
    return listed


def _figure_words(figure: Figure) -> Iterator[Slot]:
    if figure.title or len(figure.panels) > 1:
        yield "Figure title", figure, "title"
    yield from _shared_words(figure)


def _panel_words(panel: Panel) -> Iterator[Slot]:
    yield "Title", panel, "title"
    if panel.projection != "polar" and any(series.mark != "pie" for series in panel.series):
        axes = {"X label": panel.x, "Y label": panel.y, "Right label": panel.y2, "Z label": panel.z}
        yield from ((caption, axis, "label") for caption, axis in axes.items() if axis)
    if panel.colour_bar:
        yield "Colour bar", panel.colour_bar, "label"
    yield from _shared_words(panel)
    yield from ((f"Line {n}", line, "name") for n, line in enumerate(panel.references, 1) if line.name)


def _shared_words(part: Figure | Panel) -> Iterator[Slot]:
    if part.legend and part.legend.title:
        yield "Legend", part.legend, "title"
    yield from ((f"Note {number}", note, "text") for number, note in enumerate(part.notes, 1))
