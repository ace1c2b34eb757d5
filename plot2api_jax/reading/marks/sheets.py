"""A sketched plot set straight, so that its bars stand upright on one level line."""

import dataclasses
import functools

import cv2
import numpy as np
from jaxtyping import Float

from plot2api_jax.reading.boxes import Box, stretches
from plot2api_jax.reading.marks.drawn_blocks import ink_of
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scene import Plane

CELL = 3  # pixels of a sheet


@dataclasses.dataclass(eq=False)
class Sheet:
    """The first row is the base line, and bars grow down the rows. Colours and masks are from 0 to 1."""

    places: Float[np.ndarray, "height width 2"]  # of each pixel in the plot
    pixels: Float[np.ndarray, "height width 3"]
    filled: Plane
    edge: Plane
    ink: Plane

    @functools.cached_property
    def upright(self) -> Plane:
        return spread(_along(self.pixels, 0, 3 * CELL), 1, 3)

    @functools.cached_property
    def level(self) -> Plane:
        return spread(_along(self.pixels, 1, 2 * CELL - 1), 5, 1)

    @functools.cached_property
    def enclosed(self) -> Plane:
        """What cannot be reached from beyond the bars' far ends without crossing ink."""
        walls = np.pad(spread(self.ink, 3, 3) > 0.3, ((0, 1), (1, 1)))
        walls[:2] = True
        _, rooms = cv2.connectedComponents((~walls).astype(np.uint8), connectivity=4)
        return 1 - spread((rooms == rooms[-1, 0]).astype(np.float32), 5, 5)[:-1, 1:-1]

    @functools.cached_property
    def pen(self) -> float:
        """How thick the strokes are. Wider runs of ink are fills."""
        runs = [end - start for row in self.ink[::CELL] for start, end in stretches(row > 0.5)]
        return float(np.median([run for run in runs if run < 4 * CELL] or [0]))

    def in_plot(self, left: int, right: int, near: int, far: int) -> tuple[Box, float]:
        """A rectangle where it was drawn, and how far down it would be if the base line were level."""
        sides = self.places[(near + far) // 2, [left, right], 0]
        ends = np.sort(self.places[[near, far], (left + right) // 2, 1])
        drop = self.places[0, 0, 1] - self.places[0, (left + right) // 2, 1]
        return Box(*np.c_[sides, ends].ravel().tolist()), float(drop)


def spread(plane: Plane, down: int, across: int) -> Plane:
    return cv2.dilate(plane, np.ones((down, across), np.uint8))


def find_sheets(plot: Plot, mask: Plane) -> list[Sheet]:
    """What stands on the base line and, if there is room for any, what hangs from it."""
    width, height = (max(round(side * CELL / plot.cell), 1) for side in (plot.width, plot.height))
    planes = [
        cv2.resize(np.ascontiguousarray(plane, np.float32), (width, height), interpolation=cv2.INTER_AREA)
        for plane in (plot.pixels, mask, plot.mask("edge"), ink_of(plot))
    ]
    planes[0] /= 255
    _, filled, edge, ink = planes
    rising = -1 if plot.down.slope < 0 else 1
    base = _base_line(filled, ink, rising)
    found = []
    for way, least in ((rising, 3 * CELL), (-rising, max(0.15 * height, 3 * CELL))):
        length = round(base.max() if way < 0 else height - base.min())
        if length > least:
            ys = base + way * np.arange(length, dtype=np.float32)[:, None]
            xs = np.tile(np.arange(width, dtype=np.float32), (length, 1))
            xs += _drift(cv2.remap(edge + 0.3 * filled, xs, ys, cv2.INTER_LINEAR))
            straight = (
                cv2.remap(plane, xs, ys, cv2.INTER_LINEAR, borderValue=(float(plane.ndim > 2),) * 3) for plane in planes
            )
            places = (np.dstack([xs, ys]) + 0.5) * (plot.width / width, plot.height / height)
            found.append(Sheet(np.clip(places, 0, (plot.width - 1, plot.height - 1)), *straight))
    return found


def _base_line(filled: Plane, ink: Plane, rising: int) -> Float[np.ndarray, " width"]:
    """Its row in each column: the straight line along which bars start and an axis runs."""
    padded = np.pad(filled, ((CELL, CELL), (0, 0)))
    feet = rising * (padded[2 * CELL :] - padded[: -2 * CELL])
    support = np.maximum(feet, -0.4 * feet) + 0.5 * spread(ink, 3, 1) * spread(_along(ink, 1, 3 * CELL), 3, 1)
    height, width = filled.shape
    offsets = np.arange(width, dtype=np.float32) - width / 2
    tilts = np.linspace(-0.1, 0.1, 21).tolist()
    sums = np.array(
        [
            cv2.warpAffine(support, np.array([[1, 0, 0], [-tilt, 1, tilt * width / 2]]), (width, height)).sum(1)
            for tilt in tilts
        ]
    )
    best, row = divmod(int(sums.argmax()), height)
    return row + tilts[best] * offsets


def _drift(outlines: Plane) -> Plane:
    """How far the sides of bars have leaned or bowed since the first row, each with its neighbours."""
    across, down = _slopes(cv2.GaussianBlur(outlines, (0, 0), 1.2))
    steep = np.abs(down) < 0.5 * np.abs(across)
    moved, weight = (cv2.blur(steep * across * each, (20 * CELL + 1, 5 * CELL)) for each in (down, across))
    return np.cumsum(-moved / (weight + 5e-5), 0)


def _slopes(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return cv2.Sobel(plane, -1, 1, 0, scale=1 / 8), cv2.Sobel(plane, -1, 0, 1, scale=1 / 8)


def _along(plane: np.ndarray, axis: int, length: int) -> Plane:
    """How surely a stroke or a border runs along the axis, however faint it is. Hatching cancels itself out."""
    slopes, window = _slopes(plane), (length, 1) if axis else (1, length)
    sure = np.abs(cv2.blur(slopes[axis], window)) / (cv2.blur(np.hypot(*slopes), window) + 0.012)
    return np.maximum.reduce(cv2.split(sure)) ** 2
