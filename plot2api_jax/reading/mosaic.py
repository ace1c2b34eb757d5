"""Runs a model that marks pixels on the few parts of a picture that matter, packed side by side."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np
from jaxtyping import Bool, Float, Int, UInt8
from numpy.lib.stride_tricks import sliding_window_view

from plot2api_jax.reading.boxes import Box, blobs

CELL = 4  # pixels
_MULTIPLE = 32 // CELL  # of the sides that the model takes
_CONTEXT = 1  # cells that the model sees around each part

type Picture = UInt8[np.ndarray, "_ _ 3"]
type Plane = Float[np.ndarray, "_ _"]


def marked(model: Callable[[Picture], Plane], picture: Picture, wanted: Bool[np.ndarray, "rows columns"]) -> Plane:
    """`model(picture)` in the `wanted` cells. Elsewhere it may be 0."""
    plane = np.zeros(picture.shape[:2], np.float32)
    parts = sorted(_parts(wanted), key=lambda box: -box.height)
    if not parts:
        return plane
    sizes = np.array([(box.width, box.height) for box in parts], int) + 2 * _CONTEXT
    corners = _packed(sizes)
    width, height = CELL * _whole((corners + sizes).max(0))
    if width * height >= plane.size:
        return model(picture)
    rim = CELL * _CONTEXT
    padded = cv2.copyMakeBorder(picture, rim, rim, rim, rim, cv2.BORDER_REPLICATE)
    mosaic = np.full((height, width, 3), np.median(picture[::8, ::8], axis=(0, 1)), np.uint8)
    sources = [Box(*(CELL * edge for edge in box)) for box in parts]
    places = [
        Box(x, y, x + box.width, y + box.height) for (x, y), box in zip(CELL * corners + rim, sources, strict=True)
    ]
    for source, place in zip(sources, places, strict=True):
        mosaic[place.grown(rim).slices] = padded[source.moved(rim, rim).grown(rim).slices]
    marks = model(mosaic)
    for source, place in zip(sources, places, strict=True):
        np.maximum(plane[source.slices], marks[place.slices], out=plane[source.slices])
    return plane


def _parts(wanted: Bool[np.ndarray, "_ _"]) -> Iterator[Box]:
    """Boxes that cover it. The ticks of two axes often touch, so a patch that leaves its box empty is cut in two."""
    for box, chosen in blobs(wanted):
        if chosen.mean() > 0.5 or min(chosen.shape) < 32:
            yield box
            continue
        axis = int(np.argmax(chosen.shape))
        middle = chosen.shape[axis] // 2
        for start, half in zip((0, middle), np.split(chosen, [middle], axis), strict=True):
            yield from (part.moved(box.left + start * axis, box.top + start * (1 - axis)) for part in _parts(half))


def _packed(sizes: Int[np.ndarray, "parts 2"]) -> Int[np.ndarray, "parts 2"]:
    """Each part's top left corner: in turn, each goes as high as it can."""
    area = sizes.prod(1).sum()
    skyline = np.zeros(_whole(max(sizes[:, 0].max(), int(area / max(np.sqrt(area), sizes[:, 1].max())))), int)
    corners = []
    for width, height in sizes:
        tops = sliding_window_view(skyline, width).max(1)
        left = tops.argmin()
        corners.append((left, tops[left]))
        skyline[left : left + width] = tops[left] + height
    return np.array(corners)


def _whole(cells: np.ndarray) -> np.ndarray:
    return cells + -cells % _MULTIPLE
