"""An RGB image to the square of pixels that a model reads."""

import dataclasses
import hashlib

import numpy as np
from jaxtyping import UInt8
from PIL import Image, ImageChops

# How far a channel must be from the margin's colour to count as ink: above JPEG noise, below ggplot2's grey panel.
_INK = 16


def content_box(image: Image.Image) -> tuple[int, int, int, int] | None:
    """The box around all that differs from the corners' colour, or None for a blank picture."""
    corners = [image.getpixel((x, y)) for x in (0, image.width - 1) for y in (0, image.height - 1)]
    margin = tuple(np.sort(np.array(corners), axis=0)[2].tolist())
    difference = ImageChops.difference(image, Image.new("RGB", image.size, margin))
    return difference.point(([0] * _INK + [255] * (256 - _INK)) * 3).getbbox()


def digest(pixels: UInt8[np.ndarray, "size size 3"]) -> str:
    """The same for two files that the model cannot tell apart."""
    return hashlib.sha256(pixels.tobytes()).hexdigest()[:32]


@dataclasses.dataclass(frozen=True)
class Preprocessing:
    """Trim plain margins if asked, then resize to a square without a crop."""

    size: int = 224
    trim: bool = True

    def box(self, image: Image.Image) -> tuple[int, int, int, int]:
        """The part of the image that the model sees."""
        return (content_box(image) if self.trim else None) or (0, 0, *image.size)

    def __call__(self, image: Image.Image) -> UInt8[np.ndarray, "size size 3"]:
        part = image.crop(self.box(image))
        return np.asarray(part.resize((self.size, self.size), Image.Resampling.BICUBIC, reducing_gap=3))
