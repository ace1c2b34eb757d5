"""The papers' augmentation: a horizontal flip and random erasing, with torchvision's default ranges."""

import numpy as np
from jaxtyping import UInt8
from PIL import Image

Pixels = UInt8[np.ndarray, "size size 3"]
_AREA, _ASPECT, _TRIES = (0.02, 0.33), (0.3, 3.3), 10


def augment(pixels: Pixels, random: np.random.Generator, flip: bool, erase: float, mean: tuple[float, ...]) -> Pixels:
    if flip and random.random() < 0.5:
        # Three times as fast as copying NumPy's reversed view.
        pixels = np.asarray(Image.fromarray(pixels).transpose(Image.Transpose.FLIP_LEFT_RIGHT))
    if random.random() < erase:
        size = len(pixels)
        for _ in range(_TRIES):
            area, aspect = size * size * random.uniform(*_AREA), np.exp(random.uniform(*np.log(_ASPECT)))
            height, width = round(np.sqrt(area * aspect)), round(np.sqrt(area / aspect))
            if height < size and width < size:
                top, left = random.integers(size - height + 1), random.integers(size - width + 1)
                pixels = pixels.copy()
                # The mean colour is zero once normalised, which is what torchvision fills with.
                pixels[top : top + height, left : left + width] = np.rint(np.multiply(mean, 255))
                break
    return pixels
