"""matplotlib's spellings of dashes, markers, colour maps and formats."""

import re

from plot2api_jax.figure.series import FORMAT, Series
from plot2api_jax.writers.literals import Code, Raw, call, string
from plot2api_jax.writers.matplotlib.script import plain

DASHES = {"solid": "-", "dashed": "--", "dotted": ":", "dashdot": "-."}
MARKERS = {
    **{"circle": "o", "square": "s", "triangle": "^", "down": "v"},
    **{"diamond": "D", "plus": "+", "cross": "x", "star": "*"},
}
_COLOUR_MAPS = """
magma inferno plasma viridis cividis twilight twilight_shifted turbo berlin managua vanimo Blues BrBG BuGn BuPu CMRmap
GnBu Greens Greys OrRd Oranges PRGn PiYG PuBu PuBuGn PuOr PuRd Purples RdBu RdGy RdPu RdYlBu RdYlGn Reds Spectral
Wistia YlGn YlGnBu YlOrBr YlOrRd afmhot autumn binary bone brg bwr cool coolwarm copper cubehelix flag gist_earth
gist_gray gist_heat gist_ncar gist_rainbow gist_stern gist_yarg gnuplot gnuplot2 gray grey hot hsv jet nipy_spectral
ocean pink prism rainbow seismic spring summer terrain winter Accent Dark2 Paired Pastel1 Pastel2 Set1 Set2 Set3 tab10
tab20 tab20b tab20c
"""
COLOUR_MAPS = frozenset(name + ending for name in _COLOUR_MAPS.split() for ending in ("", "_r"))


def colour_map(series: Series) -> Code | str | None:
    """The `cmap` of a call. A series with only a colour fades from white to it."""
    if series.colour_map is None and series.colour:
        return call("LinearSegmentedColormap.from_list", "fade", ["white", series.colour])
    return series.colour_map if series.colour_map in COLOUR_MAPS - {"viridis"} else None


def number_format(text: str, field: str = "") -> str:
    """A description's format for `str.format`, with `field` as the number's name. A whole number gets no ".0"."""
    parts = FORMAT.fullmatch(text)
    assert parts
    digits = f".{parts['digits']}" if parts["digits"] else "" if parts["kind"] else ".12"
    spec = f"{parts['sign'] or ''}{parts['thousands'] or ''}{digits}{parts['kind'] or 'g'}"
    return plain(f"{parts['before']}{{{field}:{spec}}}{parts['after']}")


def formatter(text: str) -> str:
    """For `fmt=`, which would try a string as a %-format first."""
    written = number_format(text)
    return Raw(f"{string(written)}.format") if re.search(r"%[^}]", written) else written


def percent_formatter(text: str) -> str:
    """For a pie's `autopct`, which is handed a percentage."""
    written = number_format(re.sub(r"(\{:\+?,?(?:\.\d+)?)%\}", r"\1f}%", text))
    simple = re.fullmatch(r"\{:(\.\d+f)\}(%?)", written)
    return f"%{simple[1]}{simple[2] * 2}" if simple else Raw(f"{string(written)}.format")
