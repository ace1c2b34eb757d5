"""A description to a script. Each folder here is a library, and offers `LANGUAGE` and `write(figure) -> str`.

Nothing here imports a plotting library, except `render`.
"""

import importlib
from pathlib import Path
from types import ModuleType

from plot2api_jax.errors import Plot2ApiError
from plot2api_jax.figure.description import Figure
from plot2api_jax.writers.settle import settled

LIBRARIES: tuple[str, ...] = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/__init__.py")))


def write(figure: Figure, library: str = "matplotlib") -> str:
    """The script that draws `figure` with `library`."""
    return _writer(library).write(settled(figure))


def language(library: str) -> str:
    """The language of a library's scripts: "python" or "r"."""
    return _writer(library).LANGUAGE


def _writer(library: str) -> ModuleType:
    if library not in LIBRARIES:
        raise Plot2ApiError(f"There is no writer for {library!r}. The libraries are {', '.join(LIBRARIES)}.")
    return importlib.import_module(f"{__name__}.{library}")
