"""The kinds of mark that a sketch can hold, and the calls that draw each in both languages."""

from typing import NamedTuple


class Mark(NamedTuple):
    """Labels, separated by spaces; empty where the language's catalogue has no call for the mark."""

    python: str
    r: str


AREA = Mark("fill_between plot", "area line")
ARROWS = Mark("quiver", "segment")
BAND = Mark("fill_between", "ribbon")
BARS = Mark("bar", "bar")
BOXES = Mark("boxplot", "boxplot")
CELLS = Mark("imshow", "tile")
CONTOURS = Mark("contour", "contour")
DENSITY = Mark("plot", "density")
ERROR_BARS = Mark("errorbar", "errorbar")
EVENTS = Mark("eventplot", "segment")
FACETS = Mark("", "facet")
HEXAGONS = Mark("hexbin", "hex")
HISTOGRAM = Mark("hist", "histogram")
HORIZONTAL_BARS = Mark("barh", "bar coord_flip")
HORIZONTAL_ERROR_BARS = Mark("errorbar", "errorbarh")
HORIZONTAL_REFERENCE = Mark("", "hline")
JITTER = Mark("scatter", "jitter")
LINE = Mark("plot", "line")
MARKERS = Mark("", "point")
MESH = Mark("plot_wireframe", "path")
PIE = Mark("pie", "bar coord_polar")
POINTS = Mark("scatter", "point")
POINT_RANGES = Mark("errorbar", "pointrange")
POLAR_GRID = Mark("polar", "coord_polar")
SPANS = Mark("broken_barh", "rect")
STACKED_AREAS = Mark("stackplot", "area")
STEMS = Mark("stem", "segment")
STEPS = Mark("step", "step")
TREND = Mark("plot", "smooth")
VERTICAL_REFERENCE = Mark("", "vline")
VIOLINS = Mark("violinplot", "violin")
