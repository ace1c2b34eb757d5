"""Puts a picture with a transparent background on the paper that it was drawn for."""

import numpy as np
from jaxtyping import Bool
from PIL import Image, ImageFilter

Mask = Bool[np.ndarray, "height width"]

_SIDE = 1024
# Grey levels. Dark themes write in #bbb or lighter, and light ones in #999 or darker.
_LIGHT, _DARK = 175, 160
_NEUTRAL = 48
# Pale grid lines that curve count as writing, so light writing must win clearly.
_MAJORITY = 3


def on_paper(image: Image.Image) -> Image.Image:
    """An RGB image: on black if it is a dark theme saved without its background, or else on white."""
    if image.mode == "RGB":
        return image
    paper = Image.new("RGB", image.size, "black" if _is_light_ink(image) else "white")
    paper.paste(image, mask=image)
    return paper


def _is_light_ink(layer: Image.Image) -> bool:
    """Words and ticks tell: fills, legends, coloured lines and grids may be light or dark in either theme."""
    if layer.getchannel("A").getextrema()[0] == 255:
        return False
    layer = layer.reduce(-(-max(layer.size) // _SIDE))
    red, green, blue, alpha = map(np.asarray, layer.split())
    brightest, dimmest = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    ink = alpha >= 48
    neutral = ink & (brightest - dimmest < _NEUTRAL)
    light, dark = neutral & (dimmest >= _LIGHT), neutral & (brightest <= _DARK)
    if not light.any():
        return False
    thick, long = max(2, max(layer.size) // 150), max(4, max(layer.size) // 50)
    writing = ink & ~(_covered(ink, thick, thick) | _covered(ink, long, 0) | _covered(ink, 0, long))
    lights, darks = np.count_nonzero(writing & light), np.count_nonzero(writing & dark)
    if lights + darks >= long:
        return bool(lights > _MAJORITY * darks)
    # No words: sparse ink that would vanish on white.
    return bool(ink.mean() < 0.5 and not dark.any() and (dimmest[ink] >= 240).any())


def _covered(mask: Mask, across: int, down: int) -> Mask:
    """Where a box of these radii fits inside the mask, with a rim for its soft edge."""
    fits = np.asarray(_blur(mask, across, down)) == 255
    # One pass at a time, or rounding would lose a lone pixel.
    wide = np.asarray(_blur(fits, across + 1, 0)) > 0
    return np.asarray(_blur(wide, 0, down + 1)) > 0


def _blur(mask: Mask, across: int, down: int) -> Image.Image:
    return Image.fromarray(mask * np.uint8(255)).filter(ImageFilter.BoxBlur((across, down)))
