"""The calls that a script makes to its plotting libraries, with the calls that each was made from."""

import contextlib
import functools
import importlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

# The kinds of chart that ChartMimic tells apart. It knows no `bxp`, `stairs`, `hexbin` or `pcolormesh`.
_FILLED = {"bar", "hist", "pie", "scatter", "boxplot", "violinplot", "fill", "broken_barh", "quiver"}
_RULED = {"axhline", "axvline", "axhspan", "axvspan", "hlines", "vlines"}
MAPPED = {"imshow", "pcolor", "tripcolor", "contour", "contourf"}
_SOLID = {f"3d {name}" for name in ("plot", "scatter", "bar", "bar3d", "plot_surface", "add_collection3d")}
_GRAPH = {f"networkx draw_networkx_{part}" for part in ("nodes", "edges", "labels")}
_SHARED = {*_FILLED, *_RULED, *MAPPED, *_SOLID, *_GRAPH, "squarify plot", "patch", "polar plot", "polar scatter"}
TYPES = _SHARED | {"plot", "barh", "errorbar", "violin", "fill_between", "fill_betweenx"}
# Lines and bands are caught lower down, where every call that makes one has to pass.
PAINTS = _SHARED | {"line", "_fill_between_x_or_y"}
# A box's or a stem's strokes are not data of their own.
MEASURED = {"bar", "barh", "hist", "pie", "plot", "step", "errorbar", "scatter", "boxplot", "stem"}


@dataclass(frozen=True)
class Call:
    name: str
    within: frozenset[str]
    receiver: Any
    keywords: dict[str, Any]
    result: Any


class Trace:
    """Making one patches the libraries for the rest of the process's life."""

    def __init__(self) -> None:
        from matplotlib.axes import Axes, _base
        from matplotlib.patches import Circle, Ellipse
        from mpl_toolkits.mplot3d import Axes3D

        self.calls: list[Call] = []
        self._open: list[str] = []
        for name in TYPES | PAINTS | MEASURED:
            if hasattr(Axes, name):
                self._follow(Axes, name, name)
        for name in _SOLID:
            self._follow(Axes3D, name.split()[1], name)
        self._follow(_base._process_plot_var_args, "_make_line", "line")
        for shape in (Circle, Ellipse):
            self._follow(shape, "__init__", "patch")
        for name in (*_GRAPH, "squarify plot"):
            library, function = name.split()
            with contextlib.suppress(ImportError):
                module = importlib.import_module(library)
                # The module that defines it calls it too, under its own name for it.
                for owner in {module, importlib.import_module(getattr(module, function).__module__)}:
                    self._follow(owner, function, name)

    def outermost(self, names: Collection[str]) -> list[Call]:
        """The calls with these names that none of the others made."""
        return [call for call in self.calls if call.name in names and call.within.isdisjoint(names)]

    def _follow(self, owner: Any, attribute: str, name: str) -> None:
        original: Callable[..., Any] = getattr(owner, attribute)

        @functools.wraps(original)
        def followed(*arguments: Any, **keywords: Any) -> Any:
            receiver, within = next(iter(arguments), None), frozenset(self._open)
            polar = name in ("plot", "scatter") and getattr(receiver, "name", "") == "polar"
            self._open.append(f"polar {name}" if polar else name)
            try:
                result = original(*arguments, **keywords)
                self.calls.append(Call(self._open[-1], within, receiver, keywords, result))
                return result
            finally:
                self._open.pop()

        setattr(owner, attribute, followed)
