"""Decides whose function a call is: pyplot's, an Axes', pandas', or one that may draw something unknown."""

import re

from plot2api_jax.harvest.chunks import UNKNOWN_CODE
from plot2api_jax.harvest.python_figures import LABELS, Arguments, Figures
from plot2api_jax.harvest.python_values import (
    Axes,
    Figure,
    Imported,
    Items,
    Options,
    Value,
    constant,
    derived,
    element,
)

PYPLOT = Imported("matplotlib.pyplot")
_PYPLOT_PATHS = (PYPLOT.path, "pylab", "matplotlib.pylab")
_MAY_DRAW = re.compile(r"plot|draw|show|visuali[sz]|chart|render|heatmap|dendrogram|^hist$|scatter_matrix|Display")
_STYLING = re.compile(r"set(_\w+)?|despine|\w*palette|\w+_style|\w+_context|move_legend|subplots_adjust")
_HARMLESS = ("print", "len", "type", "isinstance", "display", "range", "str", "append")


def call_method(figures: Figures, owner: Value, name: str, arguments: Arguments, *, via_plot: bool) -> Value:
    """Reads `owner.name(...)`, or with `via_plot`, `owner.plot.name(...)`."""
    if isinstance(owner, Axes | Figure):
        return figures.method(owner, name, arguments)
    if isinstance(owner, Imported) and owner.path in _PYPLOT_PATHS:
        return figures.pyplot(name, arguments)
    if kind := _pandas_kind(owner, name, arguments, via_plot):
        return figures.pandas(kind, arguments)
    package = owner.package if isinstance(owner, Imported) else ""
    if package == "seaborn" and name == "load_dataset":
        return Imported("pandas.DataFrame")
    if package in ("matplotlib", "mpl_toolkits"):
        return _toolkit(owner, name, arguments)
    if via_plot or _may_draw(package, name, arguments):
        figures.doubt(UNKNOWN_CODE, next((value for value in _values(arguments) if isinstance(value, Axes)), None))
        return None
    if name == "to_xarray":
        return Imported("xarray.DataArray")
    if package == "numpy" and isinstance(axes := next(iter(arguments.positional), None), Axes):
        return axes
    if not isinstance(owner, Imported):
        return None
    return derived([Imported(f"{owner.path}.{name}"), *arguments.positional])


def call_built_in(figures: Figures, name: str, arguments: Arguments, *, pylab: bool) -> Value:
    """Reads a call of a name that the notebook never defined. Under `pylab`, that may be one of pyplot's."""
    if name == "dict":
        return None if arguments.positional or arguments.incomplete else Options(arguments.keywords)
    if name in ("zip", "enumerate"):
        elements = tuple(map(element, arguments.positional))
        return Items((Items(elements if name == "zip" else (None, *elements[:1])),))
    if name in ("list", "tuple", "reversed", "iter", "next") and arguments.positional:
        return arguments.positional[0]
    if pylab and (result := figures.pyplot(name, arguments)) != Imported(f"{PYPLOT.path}.{name}"):
        return result
    if name == "imread":
        return Imported(f"{PYPLOT.path}.imread")
    if _may_draw("", name, arguments):
        figures.doubt(UNKNOWN_CODE)
    return None


def _values(arguments: Arguments) -> list[Value]:
    return [*arguments.positional, *arguments.keywords.values()]


def _pandas_kind(owner: Value, name: str, arguments: Arguments, via_plot: bool) -> object:
    """The kind of pandas plot, or None. A bare `.plot()` means something else to geopandas, xarray and many others."""
    package = owner.package if isinstance(owner, Imported) else ""
    if package == "xarray":
        return None
    if via_plot:
        return name
    if name == "plot" and "kind" in arguments.keywords and package in ("", "pandas", "geopandas"):
        return constant(arguments.keywords["kind"]) or "unknown"
    if package != "pandas":
        return None
    return {"plot": "unknown" if arguments.incomplete else "line", "hist": "hist", "boxplot": "box"}.get(name)


def _toolkit(owner: Value, name: str, arguments: Arguments) -> Value:
    first = next(iter(arguments.positional), None)
    if name == "Axes3D" and isinstance(first, Figure):
        return Axes(first, "3d")
    if name.endswith("inset_axes") and isinstance(first, Axes):
        return Axes(first.figure)
    return Imported(f"{owner.path}.{name}") if isinstance(owner, Imported) else None


def _may_draw(package: str, name: str, arguments: Arguments) -> bool:
    if _STYLING.fullmatch(name) or name in _HARMLESS or package == "numpy":
        return False
    if package == "seaborn" or _MAY_DRAW.search(name) or any(isinstance(value, Axes) for value in _values(arguments)):
        return True
    # Optimisers and simulations step, and stemmers stem, with fewer arguments than a plot of x and y.
    return name in LABELS and not (name in ("step", "stem") and len(arguments.positional) < 2)
