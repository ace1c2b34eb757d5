"""What one ggplot2 call adds to a plot."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.harvest.chunks import UNKNOWN_CODE
from plot2api_jax.harvest.r_syntax import Call, Literal, Name, Node

_NOT_GEOMS = {"coord_flip", "coord_polar", "facet"}
_GEOMS = {label: label for label in set(load_catalogue("ggplot2").described) - _NOT_GEOMS} | {
    "col": "bar",
    "bin_2d": "bin2d",
    "density2d": "density_2d",
    "density_2d_filled": "density_2d",
    "density2d_filled": "density_2d",
    "contour_filled": "contour",
    "qq_line": "qq",
    **dict.fromkeys(("label", "sf_text", "sf_label"), "text"),
}
_STAT_GEOMS = {
    **{name: name for name in ("smooth", "boxplot", "contour", "quantile", "qq", "qq_line", "density")},
    **{name: name for name in ("bin2d", "bin_2d", "density2d", "density_2d")},
    **{"bin": "histogram", "count": "bar", "binhex": "hex", "bin_hex": "hex", "ydensity": "violin", "sum": "count"},
    **{"summary": "pointrange", "ecdf": "step", "function": "line", "ellipse": "path"},
}
_ARRANGEMENTS = {
    "coord_flip": "coord_flip",
    "coord_polar": "coord_polar",
    "coord_radial": "coord_polar",
    "facet_wrap": "facet",
    "facet_grid": "facet",
}
_DRAWS_NOTHING = re.compile(
    r"(theme|scale|coord)_\w+|\w+_theme|theme|labs|[xy]lab|ggtitle|[xy]lim|lims|expand_limits|guides|aes(_string|_)?"
    r"|geom_blank|plot_layout|plot_annotation|plot_spacer"
)
_FILLED = {"bar", "histogram", "area", "ribbon", "polygon", "rect", "tile", "raster", "sf", "map", "hex", "bin2d"}
_FILLED |= {"violin", "boxplot", "density", "dotplot", "crossbar", "smooth"}
_ABSENT = (Name("NA"), Literal("transparent"))


@dataclass(frozen=True)
class Layers:
    """A whole plot, or pieces that could be added to one."""

    labels: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    doubt: str = ""
    whole: bool = False

    def __add__(self, other: Layers) -> Layers:
        return Layers(
            self.labels | other.labels, self.flags | other.flags, self.doubt or other.doubt, self.whole or other.whole
        )


def layers_of(name: str, arguments: Mapping[str, Node], first: Node | None) -> Layers | None:
    """What the function `name` adds, given its named arguments and its first other one; None if it is no layer."""
    family, _, kind = name.partition("_")
    if name in _ARRANGEMENTS:
        return Layers(frozenset({_ARRANGEMENTS[name]}))
    if _DRAWS_NOTHING.fullmatch(name):
        return Layers()
    if name == "annotate":
        return _geom(_text(arguments.get("geom", first)), arguments, first, {"annotate"})
    if family == "stat" and kind in _STAT_GEOMS:
        geom = _text(arguments["geom"]) if "geom" in arguments else _STAT_GEOMS[kind]
        return _geom(geom, arguments, first, {"stat_alias"})
    if family == "geom":
        return _geom(kind, arguments, first, set())
    return Layers(doubt=UNKNOWN_CODE) if family in ("stat", "facet", "annotation") else None


def _geom(kind: str, arguments: Mapping[str, Node], first: Node | None, flags: set[str]) -> Layers:
    if kind not in _GEOMS:
        return Layers(doubt=UNKNOWN_CODE)
    label = _GEOMS[kind]
    colour = arguments.get("colour", arguments.get("color", arguments.get("col")))
    if _invisible(label, arguments, colour):
        return Layers()
    if label == "point" and "jitter" in _text(arguments.get("position")):
        label = "jitter"
    mapping = arguments.get("mapping", first)
    aesthetics = {name for name, _ in mapping.arguments} if isinstance(mapping, Call) else set()
    if label == "errorbar" and ("xmin" in aesthetics or _text(arguments.get("orientation")) == "y"):
        label = "errorbarh"
    if label in ("hline", "vline", "abline") and colour == Literal("white"):
        flags.add("white_refline")
    return Layers(frozenset({label}), frozenset(flags))


def _invisible(label: str, arguments: Mapping[str, Node], colour: Node | None) -> bool:
    # The alpha of a filled shape leaves its outline alone.
    clear = arguments.get("alpha") == Literal(0)
    if label in _FILLED:
        outlined = label in ("violin", "boxplot", "density", "dotplot", "crossbar", "smooth", "sf")
        no_outline = colour in _ABSENT or (colour is None and not outlined)
        return no_outline and (clear or arguments.get("fill") in _ABSENT)
    blank = arguments.get("linetype") in (Literal("blank"), Literal(0)) or arguments.get("shape") == Name("NA")
    return clear or blank or (colour in _ABSENT and "fill" not in arguments)


def _text(node: Node | None) -> str:
    """A string's content, or the name of the function that is called."""
    if isinstance(node, Literal):
        return str(node.value)
    return node.name if isinstance(node, Call) else ""
