"""Names the calls that draw a plot or a sketch of one, and writes a script that redraws it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from plot2api_jax.errors import Plot2ApiError

if TYPE_CHECKING:
    from plot2api_jax.recommend.recommender import Recommender

__version__ = "0.2.0"
__all__ = ["Plot2ApiError", "Recommender"]

# An install maps `configs` and `tfds_builders` into this package; in a checkout they lie beside it.
_package = Path(__file__).resolve().parent
if not (_package / "tfds_builders").is_dir():
    __path__.append(str(_package.parent))


def __getattr__(name: str) -> Any:
    """Imports JAX only for those who ask for the model."""
    if name == "Recommender":
        from plot2api_jax.recommend.recommender import Recommender

        return Recommender
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
