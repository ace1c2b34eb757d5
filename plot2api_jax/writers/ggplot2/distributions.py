"""Geoms that count observations, and those that colour a grid or a map."""

from typing import Any

from plot2api_jax.writers.ggplot2.amounts import solid
from plot2api_jax.writers.ggplot2.curves import STROKE
from plot2api_jax.writers.ggplot2.nearest import colour_scale
from plot2api_jax.writers.ggplot2.site import Geom, Options, Site
from plot2api_jax.writers.ggplot2.syntax import call
from plot2api_jax.writers.literals import Raw, number
from plot2api_jax.writers.recast import BINS
from plot2api_jax.writers.shades import light_shares


def _observed(site: Site) -> Options:
    return {"x": site.along.number(site.frame["value"])}


def histogram(site: Site) -> list[Geom]:
    series, frame = site.series, site.frame
    if "start" in frame:
        aes = {"x": Raw(f"({frame['start']} + {frame['end']}) / 2"), "weight": frame["value"]}
        bins: Options = {"breaks": call("union", *(Raw(f"{frame.name}${frame[end]}") for end in ("start", "end")))}
    else:
        aes, bins = _observed(site), {"bins": BINS}
    stack = call("position_stack", reverse=True) if series.stacked else None
    if series.variant == "polygon":
        return [site.geom("freqpoly", aes, site.look(*STROKE), position=stack, **bins)]
    if series.variant == "outline" and not series.lying:
        return [
            site.geom("step", aes, site.look(*STROKE), stat="bin", position=stack, **bins, direction="mid", pad=True)
        ]
    look = solid(site) if series.variant != "outline" else site.look(*STROKE)
    hollow = {"fill": Raw("NA")} if series.variant == "outline" else {}
    return [site.geom("histogram", aes, look, position=stack or ("identity" if site.key else None), **bins, **hollow)]


def density(site: Site) -> list[Geom]:
    look = site.look("linetype", "linewidth") if site.series.filled is False else solid(site)
    return [site.geom("density", _observed(site), look)]


def rug(site: Site) -> list[Geom]:
    return [site.geom("rug", _observed(site), site.look("alpha"))]


def dots(site: Site) -> list[Geom]:
    low, high = site.along.ends
    width = site.along.cap * 1.5 if site.along.log else (high - low) / 30
    return [site.geom("dotplot", _observed(site), solid(site), binwidth=float(f"{width:.2g}"))]


def qq(site: Site) -> list[Geom]:
    aes = {"sample": site.frame["value"]}
    return [site.geom("qq", aes, site.look("alpha")), site.geom("qq_line", aes, site.look())]


def bins(site: Site) -> list[Geom]:
    if site.series.variant == "contours":
        return [site.geom("density_2d", site.xy, _levels(site))]
    return [site.geom("hex" if site.series.variant == "hexagons" else "bin_2d", site.xy, bins=BINS)]


def _levels(site: Site) -> tuple[Options, Options]:
    return (
        ({"colour": Raw("after_stat(level)")}, {}) if colour_scale(site.series) else site.look("linetype", "linewidth")
    )


def _cells(site: Site) -> Options:
    return {"x": site.place, "y": site.across.place(site.frame["row"], isinstance(site.series.data.row[0], str))}


def contour(site: Site) -> list[Geom]:
    aes = _cells(site) | {"z": site.frame["value"]}
    if site.series.filled is False:
        return [site.geom("contour", aes, _levels(site))]
    return [site.geom("contour_filled", aes | {"fill": Raw("after_stat(level_mid)")})]


def heatmap(site: Site) -> list[Geom]:
    series, value = site.series, site.frame["value"]
    raster = series.variant == "raster"
    options: Options = {
        "colour": None if raster else series.outline,
        "alpha": series.opacity if series.opacity < 1 else None,
    }
    geoms = [site.geom("raster" if raster else "tile", _cells(site) | {"fill": value}, **options)]
    label = site.label()
    if label is not None:
        if site.gaps("value") and "label" not in site.frame:
            label = call("ifelse", call("is.na", value), "", label)
        geoms.append(site.geom("text", _cells(site) | {"label": label}, colour=_legible(site), size=3))
    return geoms


def _legible(site: Site) -> Any:
    """White on the dark cells."""
    series, bar = site.series, site.looks.colour_bar
    values = [value for value in series.data.value if value is not None]
    low, high = (bar and bar.limits) or (min(values), max(values))
    first, last = light_shares(series.colour_map or ("Greys" if series.colour else "viridis"))
    column = f"{site.frame.name}${site.frame['value']}"
    ends = [("<", first)] * (first > 0) + [(">", last)] * (last < 1)
    tests = [f"{column} {sign} {number(float(f'{low + share * (high - low):.3g}'))}" for sign, share in ends]
    return call("ifelse", Raw(" | ".join(tests)), "white", "black") if tests and low < high else None
