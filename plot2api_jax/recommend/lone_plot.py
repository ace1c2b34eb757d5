"""A quick way to be sure that a picture holds one plot, so that its names need no search for panels."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, UInt8
from PIL import Image

type Contrast = UInt8[np.ndarray, "height width"]

# Grey levels from the paper's: ggplot2's panel, seaborn's white grid, and a little more than matplotlib's grid.
_INK, _PALE, _DARK = 12, 56, 85
_LEAST_SIDE = 0.55  # of the content's width or height
_CROSSING = 0.98  # of the plot area: the tallest bar stops short of this
# Of the content's longer side.
_GAP = 0.004  # a white grid line is narrower, and the gutter between facets wider
_RIM = 0.012  # a spine, with its ticks
_STRAY = 0.08  # longer than any stroke of a letter


class _Side(NamedTuple):
    place: int
    start: int
    end: int


def is_lone_plot(picture: Image.Image) -> bool:
    """Whether one plot area, with only words beside it, fills most of the picture. False means that it cannot tell."""
    grey = picture.convert("L")
    paper = sorted(np.asarray(grey)[[0, 0, -1, -1], [0, -1, 0, -1]].tolist())[2]
    contrast = np.asarray(grey.point([abs(level - paper) for level in range(256)]))
    rows, columns = (np.flatnonzero(contrast.max(axis) > _INK) for axis in (1, 0))
    return bool(len(rows)) and _is_one_area(contrast[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])


def _is_one_area(contrast: Contrast) -> bool:
    gap, rim, stray = (max(round(share * max(contrast.shape)), 2) for share in (_GAP, _RIM, _STRAY))
    ink = contrast > _INK
    level = _first_side(ink, np.flatnonzero(ink.mean(1) > _LEAST_SIDE)[::-1], gap)
    upright = _first_side(ink.T, np.flatnonzero(ink.mean(0) > _LEAST_SIDE), gap)
    if level is None or upright is None:
        return False
    left, top, right, bottom = upright.place, upright.start, level.end, level.place
    meet = level.start - rim <= left < right and top < bottom <= upright.end + rim
    # A border around a whole figure has no ticks beside it.
    if not meet or min(level.start, len(ink) - upright.end) < rim:
        return False
    spine = np.median(contrast[max(bottom - gap, 0) : bottom + 1, left:right].max(0))
    inside = contrast[top:bottom, left:right] > np.clip(0.6 * spine, _PALE, _DARK)
    if any((inside.mean(axis)[rim:-rim] > _CROSSING).any() for axis in (0, 1)):  # panels that touch
        return False
    outside = contrast > np.clip(0.5 * spine, _INK, _PALE)
    outside[max(top - rim, 0) : upright.end + rim, level.start - rim : right + rim] = False
    return not (_has_line(outside, stray) or _has_line(outside.T, stray))


def _first_side(ink: Bool[np.ndarray, "_ _"], rows: Iterable[int], gap: int) -> _Side | None:
    """The first of these rows to hold a long, solid line, which a row of words does not."""
    for row in rows:
        at = np.flatnonzero(ink[row])
        run = max(np.split(at, np.flatnonzero(np.diff(at) > gap + 1) + 1), key=len)
        if len(run) > max(_LEAST_SIDE * ink.shape[1], 0.9 * (run[-1] - run[0])):
            return _Side(int(row), int(run[0]), int(run[-1]) + 1)
    return None


def _has_line(ink: Bool[np.ndarray, "_ _"], length: int) -> bool:
    """True for any upright line of twice this length, and for none that is shorter than it."""
    return bool(ink[: len(ink) - len(ink) % length].reshape(-1, length, ink.shape[1]).all(1).any())
