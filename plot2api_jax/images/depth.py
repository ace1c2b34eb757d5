"""Pixels of any depth to eight bits."""

from typing import Any

import numpy as np
from jaxtyping import Num, UInt8
from PIL import Image

from plot2api_jax.errors import ImageError

# Cameras and microscopes keep 10, 12 or 14 bits in 16.
_WHITES = (1, 255, 1023, 4095, 16383, 65535)
# Sharpening and resampling carry floats this far past black and white.
_OVERSHOOT = 0.5


def from_array(source: Any) -> Image.Image:
    array = np.asarray(source)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))) or array.dtype.kind not in "buif":
        raise ImageError(f"an array holds numbers as (height, width[, 3 or 4]), not {array.dtype} {array.shape}")
    if not array.size:
        raise ImageError("the picture has no pixels")
    if array.dtype == np.uint8:
        return Image.fromarray(array)
    if array.ndim == 3 and array.shape[2] == 4 and array[..., :3].max() > 255:
        # Alpha fills its 16 bits even where colour does not.
        parts = (array[..., :3], array[..., 3:])
        return Image.fromarray(np.concatenate([eight_bits(part, white_of(part)) for part in parts], axis=2))
    return Image.fromarray(eight_bits(array, white_of(array)))


def white_of(values: Num[np.ndarray, "..."]) -> int:
    """The least of the usual ranges that holds the values."""
    slack = _OVERSHOOT if values.dtype.kind == "f" else 0
    low, high = float(values.min()), float(values.max())
    for white in _WHITES:
        if high <= white * (1 + slack):
            if low >= -white * slack:
                return white
            break
    raise ImageError("pixel values must be finite and lie between 0 and 1, 255 or 65535")


def eight_bits(values: Num[np.ndarray, "*shape"], white: int) -> UInt8[np.ndarray, "*shape"]:
    return np.rint(values.astype(np.float32) * (255 / white)).clip(0, 255).astype(np.uint8)
