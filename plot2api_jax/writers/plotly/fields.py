"""Traces that colour a grid or a map, and those worked out from observations."""

from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.places import grid
from plot2api_jax.writers.plotly.site import Site
from plot2api_jax.writers.plotly.words import Options, nested, rgba
from plot2api_jax.writers.recast import BINS

_STATES = ("CA", "TX", "FL", "NY", "WA", "CO", "IL", "GA", "AZ", "MN")


def _cells(site: Site) -> Options:
    series, bar = site.series, site.panel.colour_bar
    if files.in_file(series, "place", "row", "value") and series.mark != "surface":
        return {"x": site.column("place"), "y": site.column("row"), "z": site.column("value")}
    places, rows, values = grid(series)
    at = {"x": site.column("place", places), "y": site.column("row", rows)}
    return at | {"z": site.declare(values, bar.label if bar else "", "cells")}


def _turned(site: Site) -> Options:
    return {"transpose": True} if site.series.lying else {}


def heatmap(site: Site) -> None:
    series, cells = site.series, _cells(site)
    printed = site.printed("z") if not series.data.label else {"texttemplate": "%{text}"}
    if series.data.label:
        long = "[" in cells["z"]
        printed["text"] = site.column("label") if long else site.declare(grid(series, "label")[2], "labels")
    gaps = {"xgap": 1, "ygap": 1} if series.outline else {}
    site.add("heatmap", cells | _turned(site) | site.shaded() | site.limits("z") | printed | gaps)


def _levels(site: Site, filled: bool) -> Options:
    series = site.series
    if not filled and series.colour and not series.colour_map:
        return {"contours_coloring": "none", "line_color": series.colour}
    return site.shaded() | site.limits("z") | ({} if filled else {"contours_coloring": "lines", "line_width": 1.5})


def contour(site: Site) -> None:
    site.add("contour", _cells(site) | _turned(site) | _levels(site, site.series.filled is not False))


def surface(site: Site) -> None:
    if site.series.filled is not False:
        site.add("surface", _cells(site) | site.shaded() | site.limits("c"))
        return
    wires = nested(show=True, color=site.colour)
    site.add("surface", _cells(site) | {"hidesurface": True, "contours": nested(x=wires, y=wires), "showscale": False})


def bins(site: Site) -> None:
    if site.series.variant == "contours":
        site.add("histogram2dcontour", site.xy | _levels(site, bool(site.series.filled)))
    else:
        site.add("histogram2d", site.xy | {"nbinsx": BINS, "nbinsy": BINS} | site.shaded() | site.limits("z"))


def regions(site: Site) -> None:
    site.script.remark("A sample map, not the picture's. The browser fetches its borders from plotly's site.")
    site.series.origin = "sample"
    states = site.declare(list(_STATES), "states")
    values = site.declare([(7 * index) % 10 + 1 for index in range(len(_STATES))], "numbers")
    site.add("choropleth", {"locations": states, "z": values, "locationmode": "USA-states", **site.shaded()})


def density(site: Site) -> None:
    series, values = site.series, site.column("value")
    site.script.add(f"np.std({values})", "spread")
    site.script.add(f"np.linspace(min({values}) - spread, max({values}) + spread, 200)", "x")
    fill = {"fill": "tozerox" if series.lying else "tozeroy", "fillcolor": rgba(site.colour, series.opacity)}
    curve = {"x": Raw("x"), "y": Raw(f"stats.gaussian_kde({values})(x)"), "mode": "lines"}
    site.add("scatter", curve | site.stroke(color=site.colour) | (fill if series.filled is not False else {}))


def dots(site: Site) -> None:
    values = site.column("value")
    numbers = [value for value in site.series.data.value if value is not None]
    width = site.rounded(float(f"{(max(numbers) - min(numbers)) / BINS:.2g}") or 1)
    site.script.add(f"pd.Series(np.round(np.divide({values}, {width})) * {width})", "at")
    stacks = {"x": Raw("at"), "y": Raw("at.groupby(at).cumcount() + 1"), "mode": "markers"}
    site.add("scatter", stacks | {"marker": nested(color=site.series.colour, size=12)})


def qq(site: Site) -> None:
    site.script.add(call("stats.probplot", site.column("value")), "(x, y), (slope, start, _)")
    site.add("scatter", {"x": Raw("x"), "y": Raw("y"), "mode": "markers", "marker_color": site.colour})
    line = {"x": Raw("x"), "y": Raw("start + slope * x"), "mode": "lines", "line_color": site.colour}
    site.add("scatter", line, named=False)
