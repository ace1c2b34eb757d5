"""Rectangles in pixels."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Bool
from numpy.typing import ArrayLike


class Box(NamedTuple):
    """Edges lie between pixels: the first pixel runs from 0 to 1."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def slices(self) -> tuple[slice, slice]:
        """For indexing an array. It takes at least one pixel."""
        left, top = max(round(self.left), 0), max(round(self.top), 0)
        return slice(top, max(round(self.bottom), top + 1)), slice(left, max(round(self.right), left + 1))

    def grown(self, across: float, down: float | None = None) -> Box:
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def moved(self, across: float, down: float) -> Box:
        return Box(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def turned(self) -> Box:
        return Box(self.top, self.left, self.bottom, self.right)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def gaps(self, other: Box) -> tuple[float, float]:
        """The space between the two, across and down; negative where they overlap."""
        across = max(self.left, other.left) - min(self.right, other.right)
        return across, max(self.top, other.top) - min(self.bottom, other.bottom)

    def distance(self, other: Box) -> float:
        return float(np.hypot(*np.maximum(self.gaps(other), 0)))

    def shared(self, other: Box) -> float:
        """The area that both cover."""
        return float(math.prod(max(-gap, 0) for gap in self.gaps(other)))


def around(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return Box(min(left), min(top), max(right), max(bottom))


def blobs(chosen: Bool[np.ndarray, "height width"], least: float = 1) -> list[tuple[Box, Bool[np.ndarray, "_ _"]]]:
    """Each connected patch of at least `least` pixels: its box, and which pixels of the box it has."""
    plane = np.ascontiguousarray(chosen, np.uint8)
    x, y, width, height = cv2.boundingRect(plane)  # labelling is slow, even where there is nothing
    if not width:
        return []
    _, labels, stats, _ = cv2.connectedComponentsWithStats(plane[y : y + height, x : x + width], connectivity=4)
    return [
        (Box(0, 0, width, height).moved(x + left, y + top), labels[top : top + height, left : left + width] == label)
        for label, (left, top, width, height, area) in enumerate(stats.tolist())
        if label and area >= least
    ]


def bulk(box: Box, chosen: Bool[np.ndarray, "_ _"]) -> Box:
    """A blob's box, without what sticks out of it."""
    rows, columns = (np.flatnonzero(share > 0.45 * share.max()) for share in (chosen.mean(1), chosen.mean(0)))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1).moved(box.left, box.top)


def stretches(chosen: ArrayLike, bridge: float = 0) -> list[tuple[int, int]]:
    """The start and end of each run of True, once gaps of up to `bridge` are filled."""
    at = np.flatnonzero(chosen)
    if not len(at):
        return []
    breaks = at[1:] - at[:-1] > bridge + 1
    starts, lasts = [int(at[0]), *at[1:][breaks].tolist()], [*at[:-1][breaks].tolist(), int(at[-1])]
    return [(start, last + 1) for start, last in zip(starts, lasts, strict=True)]


def clusters(values: Iterable[float], reach: float) -> list[list[int]]:
    """The indices of the values, in rising groups that gaps of more than `reach` part."""
    numbers = np.array(list(values), float)
    order = np.argsort(numbers, kind="stable")
    return [part.tolist() for part in np.split(order, np.flatnonzero(np.diff(numbers[order]) > reach) + 1) if len(part)]
