"""Paints shapes into the masks that the segmenter learns from."""

from collections.abc import Iterable

import cv2
import numpy as np
from jaxtyping import Float, UInt8

from plot2api_jax.figure.parts import MARKS, PARTS, STRIDE
from plot2api_jax.sources.drawing import Shape

_BORDERS = {"axes": "frame"} | dict.fromkeys(("bar", "lying_bar", "wedge", "box", "area", "violin"), "edge")
# In pixels of the canvas. Whatever is thinner would be too faint in a mask's cell to learn from.
_THINNEST, _CENTRE = 3.0, 2.6
_FRACTION_BITS = 4


def paint(
    shapes: Iterable[Shape], size: tuple[int, int], canvas: tuple[int, int]
) -> UInt8[np.ndarray, "parts rows columns"]:
    """How much of each cell each part covers, out of 255, once a picture of `size` is stretched to `canvas`."""
    stretch = np.divide(canvas, size)
    scale = float(np.sqrt(stretch.prod()))
    planes: dict[str, np.ndarray] = {}

    def plane(part: str) -> np.ndarray:
        if part not in planes:
            planes[part] = np.zeros(canvas[::-1], np.uint8)
        return planes[part]

    for part, points, width in shapes:
        fixed = _fixed(np.asarray(points, float) * stretch - 0.5)
        if not width:
            cv2.fillPoly(plane(part), [fixed], 255, shift=_FRACTION_BITS)
            if part in _BORDERS:
                cv2.polylines(plane(_BORDERS[part]), [fixed], True, 255, 2, shift=_FRACTION_BITS)
        elif len(fixed) == 1:
            _disc(plane(part), fixed[0], max(width * scale, _THINNEST + 1) / 2)
            if part == "point":
                _disc(plane("centre"), fixed[0], _CENTRE)
        else:
            thickness = round(max(width * scale, _THINNEST)) - 1
            cv2.polylines(plane(part), [fixed], False, 255, thickness, shift=_FRACTION_BITS)
    masks = np.zeros((len(PARTS), canvas[1] // STRIDE, canvas[0] // STRIDE), np.uint8)
    for part, pixels in planes.items():
        if part in MARKS and "legend" in planes:
            pixels[planes["legend"] > 0] = 0
        masks[PARTS.index(part)] = cv2.resize(pixels, masks.shape[:0:-1], interpolation=cv2.INTER_AREA)
    return masks


def _fixed(points: Float[np.ndarray, "points 2"]) -> np.ndarray:
    return np.round(np.clip(points, -4000, 4000) * 2**_FRACTION_BITS).astype(np.int32)


def _disc(plane: np.ndarray, centre: np.ndarray, radius: float) -> None:
    cv2.circle(plane, centre.tolist(), round(radius * 2**_FRACTION_BITS), 255, -1, shift=_FRACTION_BITS)
