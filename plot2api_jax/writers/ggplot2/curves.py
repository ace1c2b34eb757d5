"""Geoms for lines, areas, points and shapes."""

import math
from collections import Counter

from plot2api_jax.writers.ggplot2.amounts import labels, solid
from plot2api_jax.writers.ggplot2.looks import POINTS
from plot2api_jax.writers.ggplot2.site import Geom, Options, Site
from plot2api_jax.writers.ggplot2.syntax import NA, call
from plot2api_jax.writers.literals import Raw

STROKE = ("linetype", "linewidth", "alpha")


def _joined(site: Site) -> Options:
    """ggplot2 would part a line at each category."""
    return {"group": site.key or 1} if site.along.levels or site.across.levels else {}


def is_radar(site: Site) -> bool:
    closed = site.along.axis.scale == "category" or site.series.filled
    return site.panel.projection == "polar" and site.series.mark in ("line", "area") and bool(closed)


def line(site: Site) -> list[Geom]:
    series, aes, gaps = site.series, site.xy | _joined(site), site.gaps("value")
    if is_radar(site):
        filled = series.filled or series.mark == "area"
        stroke = site.look("linetype", "linewidth", main="colour")
        inside = site.look(main="fill") if filled else ({}, {"fill": NA})
        alpha = (series.opacity if series.opacity < 1 else 0.25) if filled else None
        geoms = [site.geom("polygon", aes, (stroke[0] | inside[0], stroke[1] | inside[1]), alpha=alpha)]
    else:
        name = "step" if series.mark == "step" else "path" if series.variant == "path" else "line"
        turned = site.orientation(ambiguous=True) if name == "line" else {}
        geoms = [site.geom(name, aes, site.look(*STROKE), **turned, **gaps)]
        if series.filled and name == "line" and site.across.axis.scale == "linear":
            ends = {"x": site.place, "ymin": site.across.constant(0), "ymax": site.value(), **_joined(site)}
            geoms.insert(0, site.geom("ribbon", ends, site.look(main="fill"), alpha=0.25, **turned, **gaps))
    if any(one.marker for one in site.layer.series):
        bare = {"na__rm": True} if not all(one.marker for one in site.layer.series) else {}
        geoms.append(site.geom("point", site.xy, site.look("shape", main="colour"), size=2, **gaps | bare))
    return geoms + _errors(site) + labels(site, site.xy)


def _errors(site: Site) -> list[Geom]:
    geoms = []
    look = site.look(main="colour") if "low" in site.frame or "start" in site.frame else ({}, {})
    if "low" in site.frame:
        options = {"width": site.along.cap, **site.orientation(ambiguous=True), **site.gaps("low", "high")}
        geoms.append(site.geom("errorbar", {"x": site.place, **site.ends()}, look, **options))
    if "start" in site.frame:
        sides = {"xmin": "start", "xmax": "end"}
        aes = {side: site.along.number(site.frame[column], site.least(column)) for side, column in sides.items()}
        turned = "x" if site.series.lying else "y"
        options = {"width": site.across.cap, "orientation": turned, **site.gaps("start", "end")}
        geoms.append(site.geom("errorbar", {"y": site.value(), **aes}, look, **options))
    return geoms


def area(site: Site) -> list[Geom]:
    if is_radar(site):
        return line(site)
    stack = "position_fill" if site.series.percent else "position_stack"
    position = call(stack, reverse=True) if site.series.stacked else "identity" if site.key else None
    # The default statistic lines up series that have different places, and bends those that cross zero.
    stat = "identity" if site.along.axis.scale != "linear" or site.least("value") < 0 else None
    options = {"stat": stat, "position": position, **site.orientation(ambiguous=True)}
    return [site.geom("area", site.xy | _joined(site), solid(site), **options)]


def band(site: Site) -> list[Geom]:
    aes = {"x": site.place, **site.ends(), **_joined(site)}
    return [site.geom("ribbon", aes, solid(site), **site.orientation(ambiguous=True), **site.gaps("low", "high"))]


def point(site: Site) -> list[Geom]:
    series, frame = site.series, site.frame
    aes, options = site.look("shape", "alpha")
    if "shade" in frame:
        aes["colour"], options["colour"] = frame["shade"], None
    sizes = [size for size in site.cells("size") if size is not None]
    if sizes and min(sizes) >= 0 < max(sizes) and series.variant != "count":
        aes["size"] = frame["size"]
        options |= site.gaps("size")
        if not any("size" in term.opening for term in site.looks.extra):
            largest = max(size or 0 for one in site.panel.series for size in (*one.data.size, *sizes))
            max_size = round(min(math.sqrt(largest) / POINTS, 100), 1) or 0.1
            site.looks.extra.append(call("scale_size_area", max_size=max_size, guide="none"))
    elif series.variant != "count":
        options["size"] = max(round(series.width / POINTS, 1), 0.1) if series.width else 2
    if series.variant == "jitter":
        along, across = ("height", "width") if series.lying else ("width", "height")
        options |= {along: site.along.width(0.2 * site.spacing), across: 0}
    name = series.variant if series.variant in ("jitter", "count") else "point"
    return [*_errors(site), site.geom(name, site.xy, (aes, options)), *labels(site, site.xy)]


def text(site: Site) -> list[Geom]:
    return [site.geom("text", site.xy | {"label": site.frame["label"]}, site.look("alpha"))]


def segment(site: Site) -> list[Geom]:
    series, frame = site.series, site.frame
    look, dx, dy = site.look(*STROKE), frame["d_place"], frame["d_value"]
    if series.variant == "spoke" and series.mark == "segment":
        angle = call("atan2", *((dx, dy) if series.lying else (dy, dx)))
        return [site.geom("spoke", site.xy | {"angle": angle, "radius": Raw(f"sqrt({dx}^2 + {dy}^2)")}, look)]
    if site.worded:
        xend = site.along.moved(frame["place"], True, column=dx)
    else:
        xend = site.along.number(f"{frame['place']} + {dx}", site.least("place") + min(site.least("d_place"), 0))
    yend = site.across.number(f"{frame['value']} + {dy}", site.least("value") + min(site.least("d_value"), 0))
    head = call("arrow", length=call("unit", 1.5, "mm")) if series.mark == "arrows" else None
    name = "curve" if series.variant == "curve" else "segment"
    return [site.geom(name, site.xy | {"xend": xend, "yend": yend}, look, arrow=head)]


def rectangle(site: Site) -> list[Geom]:
    sides = {"xmin": "start", "xmax": "end"}
    aes = {side: site.along.number(site.frame[column], site.least(column)) for side, column in sides.items()}
    return [site.geom("rect", aes | site.ends(), solid(site))]


def polygon(site: Site) -> list[Geom]:
    return [site.geom("polygon", site.xy | _joined(site), solid(site))]


def fit(site: Site) -> list[Geom]:
    look, formula = site.look("linetype", "linewidth"), Raw("y ~ x")
    if site.series.variant == "quantile" and not site.series.lying:
        # The default method warns when several lines fit equally well.
        return [site.geom("quantile", site.xy, look, formula=formula, method__args=call("list", method="fn"))]
    counts = [Counter(series.data.place) for series in site.layer.all_series]
    # A local fit warns unless each neighbourhood has several places, and is slow for very many.
    local = all(len(own) >= 12 and max(own.values()) <= own.total() / 6 and own.total() < 1000 for own in counts)
    method = "loess" if local and not site.gaps("value") else "lm"
    return [site.geom("smooth", site.xy, look, method=method, formula=formula, **site.orientation(ambiguous=True))]
