"""One series: a mark, its look, and its table of numbers."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Colour = Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Marker = Literal["circle", "square", "triangle", "down", "diamond", "plus", "cross", "star"]
Hatch = Literal["/", "\\", "|", "-", "+", "x", ".", "o"]
# Printed on the chart, measured against a scale, in proportion where there is none, made up, or given by the user.
Origin = Literal["printed", "measured", "relative", "sample", "given"]

Mark = Literal[
    "bar",  # place, value; base if it floats (it then ends at base + value); low and high for error bars
    "histogram",  # start, end, value for each bin; or value alone, for observations
    "line",  # place, value, joined in order; low and high for error bars. `filled` on polar axes makes a radar
    "step",  # place, value: each value holds until the next place
    "point",  # place, value; size for bubbles; shade for a colour map; low, high, start and end for error bars
    "area",  # place, value, filled down to zero, or onto the series below if `stacked`
    "band",  # place, low, high
    "stem",  # place, value
    "interval",  # place, low, high; value for a middle
    "span",  # place, low, high: a block, of which a place may have several
    "events",  # place, value: a dash for each row
    "rug",  # value
    "pie",  # place, value; offset for a slice that is pulled out. Several in a panel are rings, outermost first
    "box",  # place, low, q1, value (the median), q3, high, outliers; or place and value, for observations
    "violin",  # place, value, for observations
    "heatmap",  # place, row, value, for each cell
    "contour",  # place, row, value on a grid; `filled` or lines
    "surface",  # place, row, value on a grid, in 3D; `filled` or a wireframe
    "arrows",  # place, value, and the steps d_place, d_value
    "streamlines",  # the same, on a grid
    "segment",  # the same; `variant` may be "curve" or "spoke"
    "rectangle",  # start, end, low, high
    "polygon",  # place, value
    "text",  # place, value, label
    "density",  # value, for observations
    "dots",  # value, for observations: stacked dots
    "qq",  # value, for observations
    "fit",  # place, value, for observations: a smooth curve, or quantile lines
    "bins",  # place, value, for observations, counted in squares or hexagons, or as density contours
    "map",  # no table: regions of a sample map
]
# Calls that draw one mark in different ways. A library that lacks the variant draws the plain mark.
Variant = Literal[
    *("jitter", "count"),  # point
    "path",  # line
    *("outline", "polygon"),  # histogram
    *("caps", "crossbar"),  # interval
    *("mesh", "raster"),  # heatmap
    *("curve", "spoke"),  # segment
    "quantile",  # fit
    *("hexagons", "contours"),  # bins
    "sf",  # map
]

Numbers = list[float | None]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, validate_assignment=True)


class Table(Part):
    """Columns of one length; an empty one is unused, and None is a gap. `Mark` lists those that each mark reads.

    Places run along x and values along y, or the other way round in a series that is `lying`. A place is a word on a
    category axis, an ISO date on a date axis, and degrees on a numbered polar one. Low and high are ends, not distances.
    """

    place: list[float] | list[str] = []
    row: list[float] | list[str] = []  # the second place of a grid, or of a point or line in 3D
    value: Numbers = []
    base: Numbers = []
    low: Numbers = []
    high: Numbers = []
    start: Numbers = []  # start and end are to the place what low and high are to the value
    end: Numbers = []
    q1: Numbers = []
    q3: Numbers = []
    outliers: list[list[float]] = []
    d_place: Numbers = []
    d_value: Numbers = []
    size: Numbers = []  # a marker's area, in square points
    shade: Numbers = []
    offset: Numbers = []
    label: list[str] = []  # what is printed on each mark, where `Series.value_format` cannot say it
    colour: list[Colour] = []  # for marks that differ within a series


class Series(Part):
    """Bars, boxes and violins that share places stand side by side, unless they are `stacked`.

    A stacked series rests on the earlier stacked ones of its mark in its panel, negative values below zero.
    """

    mark: Mark
    data: Table = Table()
    origin: Origin = "sample"
    name: str = ""  # a series without one has no entry in the legend
    variant: Variant | None = None
    colour: Colour | None = None
    colour_map: Annotated[str, Field(pattern=r"^\w+$")] | None = None  # by matplotlib's name
    outline: Colour | None = None
    opacity: float = Field(1.0, ge=0, le=1)
    dash: Dash = "solid"
    marker: Marker | None = None
    hatch: Hatch | None = None
    width: float | None = Field(None, gt=0)  # points for a stroke or marker; the share of its slot for a bar or box
    lying: bool = False
    stacked: bool = False
    percent: bool = False  # a stack is scaled to 100
    filled: bool | None = None  # None leaves it to the mark: lines and boxes are hollow, and the rest are filled
    second_axis: bool = False  # its values are on the panel's `y2`
    value_format: str | None = None  # prints each value on its mark, such as "{:.1f}%"; in a pie, its percentage
    hole: float = Field(0.0, ge=0, lt=1)  # a donut's, as a share of its radius
    start_angle: float = 0.0  # of a pie: degrees anticlockwise from three o'clock
    clockwise: bool = False
