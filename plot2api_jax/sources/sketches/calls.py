"""The calls that draw each kind of mark in a sketch, in both languages."""

from typing import NamedTuple


class Calls(NamedTuple):
    """Labels, separated by spaces; empty where the language's catalogue has no call for the mark."""

    python: str
    r: str


AREA = Calls("fill_between plot", "area line")
ARROWS = Calls("quiver", "segment")
BAND = Calls("fill_between", "ribbon")
BARS = Calls("bar", "bar")
BOXES = Calls("boxplot", "boxplot")
CELLS = Calls("imshow", "tile")
CONTOURS = Calls("contour", "contour")
DENSITY = Calls("plot", "density")
ERROR_BARS = Calls("errorbar", "errorbar")
EVENTS = Calls("eventplot", "segment")
FACETS = Calls("", "facet")
HEXAGONS = Calls("hexbin", "hex")
HISTOGRAM = Calls("hist", "histogram")
HORIZONTAL_BARS = Calls("barh", "bar coord_flip")
HORIZONTAL_ERROR_BARS = Calls("errorbar", "errorbarh")
HORIZONTAL_REFERENCE = Calls("", "hline")
JITTER = Calls("scatter", "jitter")
LINE = Calls("plot", "line")
MARKERS = Calls("", "point")
MESH = Calls("plot_wireframe", "path")
PIE = Calls("pie", "bar coord_polar")
POINTS = Calls("scatter", "point")
POINT_RANGES = Calls("errorbar", "pointrange")
POLAR_GRID = Calls("polar", "coord_polar")
SPANS = Calls("broken_barh", "rect")
STACKED_AREAS = Calls("stackplot", "area")
STEMS = Calls("stem", "segment")
STEPS = Calls("step", "step")
TREND = Calls("plot", "smooth")
VERTICAL_REFERENCE = Calls("", "vline")
VIOLINS = Calls("violinplot", "violin")
