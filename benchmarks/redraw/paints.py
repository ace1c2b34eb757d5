"""The colours that a call drew with."""

from collections.abc import Iterator
from typing import Any

from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from benchmarks.redraw.calls import MAPPED, Call


def paints(call: Call) -> set[str]:
    """The name of its colour map, or the first colour of each of its artists."""
    if call.name in MAPPED or (call.name.endswith(("scatter", "surface")) and call.keywords.get("cmap") is not None):
        return {call.result.get_cmap().name}
    found = set()
    for artist in _artists(_marks(call)):
        stroke = isinstance(artist, Line2D | Text) or (isinstance(artist, LineCollection) and "3d" not in call.name)
        found.update(map(to_hex, to_rgba_array(artist.get_color() if stroke else artist.get_facecolor())[:1]))
    return found


def _marks(call: Call) -> Any:
    """The part of what a call returns that stands for the data."""
    match call.name:
        case "line" | "pie":
            return call.result[0]
        case "hist":
            return call.result[2]
        case "violinplot":
            return call.result["bodies"]
        case "boxplot":  # a hollow box is a line, and has no colour of its own
            return [box for box in call.result["boxes"] if isinstance(box, Patch)]
        case "squarify plot":
            return [*call.result.patches]
        case "patch":
            return call.receiver
    return call.result


def _artists(nest: Any) -> Iterator[Any]:
    if isinstance(nest, list | tuple | dict):
        for item in nest.values() if isinstance(nest, dict) else nest:
            yield from _artists(item)
    elif nest is not None:
        yield nest
