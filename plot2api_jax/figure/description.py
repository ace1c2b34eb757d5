"""A figure, its panels and their furniture. Plain data: it knows no model and no plotting library."""

# pydantic copies mutable defaults.

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from plot2api_jax.figure.series import Colour, Dash, Format, Number, Part, Series

MOST_PANELS = 400  # with the insets
MOST_CELLS = 1000  # along either side of the grid
MOST_PARTS = 2000  # series, notes, references or ticks in one list
MOST_INCHES = 200

Inches = Annotated[float, Field(gt=0, le=MOST_INCHES)]
Share = Annotated[float, Field(gt=0, le=1e9)]
Fraction = Annotated[float, Field(ge=-100, le=100)]

Position = Literal[
    "best", "upper left", "upper center", "upper right", "center left", "center", "center right",
    "lower left", "lower center", "lower right",
    "above", "below", "right", "left",  # outside the axes
]  # fmt: skip


class Axis(Part):
    """Categories run left to right, and top to bottom.

    A number on a category axis is an index, from 0. One on a date axis counts the days since 1970.
    """

    scale: Literal["linear", "log", "date", "category"] = "linear"
    label: str = ""
    limits: tuple[Number, Number] | None = None  # left or bottom first, so a falling pair reverses the axis
    categories: list[str] = []
    ticks: list[Number] = Field([], max_length=MOST_PARTS)  # of a numbered axis; empty leaves them to the library
    tick_format: Format | None = None  # such as "{:.0f}%" or "${:,.0f}"
    rotation: float = 0.0  # of the tick labels, in degrees anticlockwise
    show_ticks: bool = True
    colour: Colour | None = None  # of the label, as on twin axes


class Legend(Part):
    position: Position = "best"
    title: str = ""
    columns: int = Field(1, ge=1, le=MOST_CELLS)


class ColourBar(Part):
    label: str = ""
    limits: tuple[Number, Number] | None = None
    lying: bool = False


class Note(Part):
    """Words centred on a point, given as fractions of the panel's axes (or of the figure) from the lower left."""

    text: str
    x: Fraction
    y: Fraction
    colour: Colour | None = None
    rotation: float = 0.0


class Reference(Part):
    """A line across the panel at `value` on `axis`. With `until`, a shaded strip; with `slope`, y = value + slope x."""

    axis: Literal["x", "y"] = "y"
    value: Number  # on a category axis, the first category is at 0
    until: Number | None = None
    slope: Number | None = None
    name: str = ""
    colour: Colour | None = None
    dash: Dash = "solid"


class Panel(Part):
    """One set of axes, in a cell of the figure's grid or inset in another panel."""

    series: list[Series] = Field([], max_length=MOST_PARTS)
    row: int = Field(0, ge=0, lt=MOST_CELLS)
    column: int = Field(0, ge=0, lt=MOST_CELLS)
    row_span: int = Field(1, ge=1, le=MOST_CELLS)
    column_span: int = Field(1, ge=1, le=MOST_CELLS)
    box: tuple[Fraction, Fraction, Fraction, Fraction] | None = None  # an inset's left, bottom, width and height
    projection: Literal["cartesian", "polar", "3d"] = "cartesian"
    title: str = ""
    x: Axis = Axis()
    y: Axis = Axis()
    y2: Axis | None = None
    z: Axis | None = None
    start_angle: float = 0.0  # of polar axes: degrees anticlockwise from three o'clock
    clockwise: bool = False
    grid: Literal["none", "x", "y", "both"] = "none"  # "y" has a line at each tick of y
    frame: Literal["box", "open", "none"] = "box"  # "open" lacks the top and the right
    background: Colour | None = None
    legend: Legend | None = None
    colour_bar: ColourBar | None = None
    notes: list[Note] = Field([], max_length=MOST_PARTS)
    references: list[Reference] = Field([], max_length=MOST_PARTS)
    insets: list[Panel] = []


class Dialect(Part):
    """How a CSV file is written."""

    separator: str = Field(",", min_length=1, max_length=1)
    decimal: Literal[".", ","] = "."
    encoding: str = Field("utf-8", pattern=r"^[\w-]+$")


class Figure(Part):
    version: Literal[1] = 1
    panels: list[Panel] = Field(min_length=1)
    size: tuple[Inches, Inches] | None = None
    title: str = ""
    background: Colour | None = None
    legend: Legend | None = None  # one for all the panels
    notes: list[Note] = Field([], max_length=MOST_PARTS)
    share_x: bool = False
    share_y: bool = False
    widths: list[Share] = []  # of the columns and the rows, in proportion; empty if they are equal
    heights: list[Share] = []
    # A long table of the user's, which a script reads instead of holding the rows of each series that has a `source`.
    # The series still hold them. Set it only if pandas and R read the same cells as they are, given `data_dialect`:
    # headings in the first row, plain numbers, ISO dates, and an empty cell for a gap.
    data_file: str | None = None
    data_dialect: Dialect = Dialect()

    @property
    def grid(self) -> tuple[int, int]:
        """Rows and columns."""
        return (
            max(panel.row + panel.row_span for panel in self.panels),
            max(panel.column + panel.column_span for panel in self.panels),
        )

    @model_validator(mode="after")
    def _is_not_too_large(self) -> Self:
        if sum(1 for _ in panels_of(self)) > MOST_PANELS:
            raise ValueError(f"a figure may have {MOST_PANELS} panels, with its insets")
        return self


def panels_of(figure: Figure | Panel) -> Iterator[Panel]:
    """Every panel, each followed by its insets."""
    for panel in figure.panels if isinstance(figure, Figure) else figure.insets:
        yield panel
        yield from panels_of(panel)
