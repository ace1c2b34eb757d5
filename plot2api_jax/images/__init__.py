"""Any file to an upright RGB image, and that to model input: once, for training and use alike."""

import importlib
from typing import TYPE_CHECKING, Any

from plot2api_jax.images.folder import IMAGE_SUFFIXES, Walk, visible, walk
from plot2api_jax.images.limits import MAX_BYTES, Box
from plot2api_jax.images.words import Word

if TYPE_CHECKING:
    from plot2api_jax.images.preprocess import Preprocessing
    from plot2api_jax.images.read import page_count, read_image, words_of
    from plot2api_jax.images.sources import ImageSource

__all__ = [
    "IMAGE_SUFFIXES",
    "MAX_BYTES",
    "Box",
    "ImageSource",
    "Preprocessing",
    "Walk",
    "Word",
    "page_count",
    "read_image",
    "visible",
    "walk",
    "words_of",
]


def __getattr__(name: str) -> Any:
    """Imports NumPy and Pillow only for those who need pixels; a decoding process starts without the first."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"Preprocessing": "preprocess", "ImageSource": "sources"}.get(name, "read")
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
