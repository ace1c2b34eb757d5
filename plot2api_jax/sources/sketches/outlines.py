"""Where the parts of a sketch lie: first on the page, then in the finished picture."""

from typing import NamedTuple

import numpy as np

from plot2api_jax.sources.sketches.geometry import closed, resample

# How far, in page units, the ink of a part's border may stray from where it was meant to go.
_STRAY = {"bar": 6, "lying_bar": 6, "histogram": 6, "box": 6, "violin": 6, "area": 6, "wedge": 13}


class Outline(NamedTuple):
    """A filled polygon or, with a weight, a track of the pen that is `spread` page units wider than the pen."""

    part: str
    points: np.ndarray
    weight: float = 0
    spread: float = 0


def follow_ink(outline: Outline, ink: np.ndarray) -> np.ndarray:
    """The outline's points, moved onto the nearest of the points `ink` where a hand drew its border astray."""
    if outline.part not in _STRAY:
        return outline.points
    stray, border = _STRAY[outline.part], closed(outline.points)
    border = resample(border, float(np.clip(np.ptp(border, axis=0).min() / 3, 3, 7)))
    near = ink[((ink > border.min(axis=0) - stray) & (ink < border.max(axis=0) + stray)).all(axis=1)]
    if not len(near):
        return outline.points
    squares = (border[:, :1] - near[:, 0]) ** 2 + (border[:, 1:] - near[:, 1]) ** 2
    return np.where(squares.min(axis=1, keepdims=True) < stray**2, near[squares.argmin(axis=1)], border)
