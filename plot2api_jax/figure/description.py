"""A figure, its panels and their furniture. Plain data: it knows no model and no plotting library."""

from typing import Literal

from pydantic import Field

from plot2api_jax.figure.series import Colour, Dash, Part, Series

Position = Literal[
    *("best", "upper left", "upper center", "upper right", "center left", "center", "center right"),
    *("lower left", "lower center", "lower right"),
    *("above", "below", "right", "left"),  # outside the axes
]


class Axis(Part):
    """Categories run left to right, and top to bottom."""

    scale: Literal["linear", "log", "date", "category"] = "linear"
    label: str = ""
    limits: tuple[float, float] | None = None  # left or bottom first, so a falling pair reverses the axis
    categories: list[str] = []
    ticks: list[float] = []  # where a numbered axis has its ticks; empty leaves it to the library
    tick_format: str | None = None  # such as "{:.0f}%" or "${:,.0f}"
    rotation: float = 0.0  # of the tick labels, in degrees anticlockwise
    show_ticks: bool = True
    colour: Colour | None = None  # of the label, as on twin axes


class Legend(Part):
    position: Position = "best"
    title: str = ""
    columns: int = Field(1, ge=1)


class ColourBar(Part):
    label: str = ""
    limits: tuple[float, float] | None = None
    lying: bool = False


class Note(Part):
    """Words centred on a point, given as fractions of the panel's axes (or of the figure) from the lower left."""

    text: str
    x: float
    y: float
    colour: Colour | None = None
    rotation: float = 0.0


class Reference(Part):
    """A line across the panel at `value` on `axis`. With `until`, a shaded strip; with `slope`, y = value + slope x."""

    axis: Literal["x", "y"] = "y"
    value: float  # on a category axis, the first category is at 0
    until: float | None = None
    slope: float | None = None
    name: str = ""
    colour: Colour | None = None
    dash: Dash = "solid"


class Panel(Part):
    """One set of axes, in a cell of the figure's grid or inset in another panel."""

    series: list[Series] = []
    row: int = Field(0, ge=0)
    column: int = Field(0, ge=0)
    row_span: int = Field(1, ge=1)
    column_span: int = Field(1, ge=1)
    box: tuple[float, float, float, float] | None = None  # an inset's left, bottom, width and height in its parent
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
    notes: list[Note] = []
    references: list[Reference] = []
    insets: list["Panel"] = []


class Figure(Part):
    version: Literal[1] = 1
    panels: list[Panel] = Field(min_length=1)
    size: tuple[float, float] | None = None  # inches
    title: str = ""
    background: Colour | None = None
    legend: Legend | None = None  # one for all the panels
    notes: list[Note] = []
    share_x: bool = False
    share_y: bool = False
    widths: list[float] = []  # of the columns and the rows, in proportion; empty if they are equal
    heights: list[float] = []

    @property
    def grid(self) -> tuple[int, int]:
        """Rows and columns."""
        return (
            max(panel.row + panel.row_span for panel in self.panels),
            max(panel.column + panel.column_span for panel in self.panels),
        )
