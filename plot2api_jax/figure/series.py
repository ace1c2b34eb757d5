"""One series: a mark, its look, and its table of numbers."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

MOST_ROWS = 2_000_000
MOST_CHARACTERS = 10_000
# Words, one number and words. Python's other formats can read attributes or fill the memory.
FORMAT = re.compile(
    r"(?P<before>(?:[^{}]|\{\{|\}\})*)"
    r"\{(?::(?P<sign>\+?)(?P<thousands>,?)(?:\.(?P<digits>\d{1,2}))?(?P<kind>[feg%]?))?\}"
    r"(?P<after>(?:[^{}]|\{\{|\}\})*)"
)


def _known_format(text: str) -> str:
    if not FORMAT.fullmatch(text):
        raise ValueError("a format holds one number, as in {:.1f}%, ${:,.0f} or {:g}; write any other brace twice")
    return text


Format = Annotated[str, AfterValidator(_known_format)]
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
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
    "jitter", "count",  # point
    "path",  # line
    "outline", "polygon",  # histogram
    "caps", "crossbar",  # interval
    "mesh", "raster",  # heatmap
    "curve", "spoke",  # segment
    "quantile",  # fit
    "hexagons", "contours",  # bins
    "sf",  # map
]  # fmt: skip

Numbers = list[Number | None]

# The columns that a mark needs; and those that come together or not at all.
NEEDS: dict[str, str] = {
    **dict.fromkeys(("bar", "line", "step", "point", "area", "stem", "events"), "place value"),
    **dict.fromkeys(("polygon", "fit", "bins"), "place value"),
    **dict.fromkeys(("band", "interval", "span"), "place low high"),
    **dict.fromkeys(("histogram", "rug", "pie", "box", "violin", "density", "dots", "qq"), "value"),
    **dict.fromkeys(("heatmap", "contour", "surface"), "place row value"),
    **dict.fromkeys(("arrows", "streamlines", "segment"), "place value d_place d_value"),
    "rectangle": "start end low high",
    "text": "place value label",
    "map": "",
}
_TOGETHER = ({"low", "high"}, {"start", "end"}, {"q1", "q3"})


class Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, validate_assignment=True, str_max_length=MOST_CHARACTERS
    )


class Table(Part):
    """Columns of one length; an empty one is unused, and None is a gap. `Mark` lists those that each mark reads.

    Places run along x and values along y, or the other way round in a series that is `lying`. A place is a word on a
    category axis, an ISO date on a date axis, and degrees on a numbered polar one. Low and high are ends, not
    distances.
    """

    place: list[Number] | list[str] = []
    row: list[Number] | list[str] = []  # the second place of a grid, or of a point or line in 3D
    value: Numbers = []
    base: Numbers = []
    low: Numbers = []
    high: Numbers = []
    start: Numbers = []  # start and end are to the place what low and high are to the value
    end: Numbers = []
    q1: Numbers = []
    q3: Numbers = []
    outliers: list[list[Number]] = []
    d_place: Numbers = []
    d_value: Numbers = []
    size: Numbers = []  # a marker's area, in square points
    shade: Numbers = []
    offset: Numbers = []
    label: list[str] = []  # what is printed on each mark, where `Series.value_format` cannot say it
    colour: list[Colour] = []  # for marks that differ within a series

    @property
    def length(self) -> int:
        return max(len(column) for _, column in self)

    @model_validator(mode="after")
    def _columns_have_one_length(self) -> Self:
        lengths = {name: len(column) for name, column in self if column}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"a table's columns must have one length, but these have {lengths}")
        if self.length > MOST_ROWS:
            raise ValueError(f"a table may have {MOST_ROWS:,} rows")
        return self


class Source(Part):
    """Where a series' rows are in `Figure.data_file`: those whose cells hold exactly the text in `where`.

    `columns` gives the file's heading for each column of the table, as in {"place": "Year", "value": "Sales"}.
    """

    columns: dict[str, str]
    where: dict[str, str] = {}


class Series(Part):
    """Bars, boxes and violins that share places stand side by side, unless they are `stacked`.

    A stacked series rests on the earlier stacked ones of its mark in its panel, negative values below zero.
    Floating bars that follow one another end to end are not set side by side either.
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
    # Points for a stroke or marker. For a bar or box, the share of its slot, which is the distance between places
    # divided by the number that stand side by side: 0.8 leaves a fifth of that distance between groups.
    width: float | None = Field(None, gt=0, le=1000)
    lying: bool = False
    stacked: bool = False
    percent: bool = False  # a stack is scaled to 100
    filled: bool | None = None  # None leaves it to the mark: lines and boxes are hollow, and the rest are filled
    second_axis: bool = False  # its values are on the panel's `y2`
    value_format: Format | None = None  # prints each value on its mark, such as "{:.1f}%"; in a pie, its percentage
    hole: float = Field(0.0, ge=0, lt=1)  # a donut's, as a share of its radius
    start_angle: Number = 0.0  # of a pie: degrees anticlockwise from three o'clock
    clockwise: bool = False
    source: Source | None = None

    @model_validator(mode="after")
    def _has_the_columns_of_its_mark(self) -> Self:
        """A series may have no rows at all, and then draws nothing."""
        used = {name for name, column in self.data if column}
        needed = set(NEEDS[self.mark].split()).union(*(pair for pair in _TOGETHER if pair & used))
        if used and needed - used:
            raise ValueError(f"this {self.mark} needs the columns {', '.join(sorted(needed - used))}")
        return self
