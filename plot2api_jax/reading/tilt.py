"""Straightens a photograph or a scan of a printed chart, by the long lines that should be level and upright."""

import cv2
import numpy as np
from jaxtyping import Float, UInt8

_SIDE = 700
_MOST_SLOPE = np.tan(np.radians(12))
_LEAST_SHIFT = 0.006  # of the picture's side; a smaller tilt is within what the readers allow for


def straightened(pixels: UInt8[np.ndarray, "height width 3"]) -> UInt8[np.ndarray, "height width 3"] | None:
    """None if it is straight, or has too few long lines to tell."""
    size = np.array(pixels.shape[1::-1])
    shrink = min(_SIDE / size.max(), 1)
    grey = cv2.resize(
        cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA
    )
    edges = cv2.Canny(grey, 30, 90)
    # A chart that was never printed has exactly level edges, and this is the quick way to see one.
    exact = (cv2.erode(each, np.ones((1, len(each[0]) // 3 + 1), np.uint8), borderValue=0) for each in (edges, edges.T))
    if sum(each.any(1).sum() for each in exact) > 2:
        return None
    found = cv2.HoughLinesP(edges, 1, np.pi / 720, 50, minLineLength=0.18 * min(grey.shape), maxLineGap=3)
    if found is None:
        return None
    lines = found.reshape(-1, 2, 2) / shrink / size - 0.5
    across, down = _slopes(lines), _slopes(lines[..., ::-1])
    if across is None or down is None:
        return None
    corners = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    x, y = corners.T
    shifts = np.stack([y * (down[0] + down[1] * x), x * (across[0] + across[1] * y)], 1)
    if np.abs(shifts).max() < _LEAST_SHIFT:
        return None
    warp = cv2.getPerspectiveTransform(
        *(((each + 0.5) * size).astype(np.float32) for each in (corners + shifts, corners))
    )
    return cv2.warpPerspective(pixels, warp, size.tolist(), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _slopes(lines: Float[np.ndarray, "lines 2 2"]) -> tuple[float, float] | None:
    """The slope of level lines in the middle of the picture, and how it changes from top to bottom.

    It is what the greatest length of line agrees with, since a chart's own lines may slope too.
    """
    run, rise = (lines[:, 1] - lines[:, 0]).T
    level = np.abs(rise) < _MOST_SLOPE * np.abs(run)
    if level.sum() < 2:
        return None
    slopes, heights, lengths = rise[level] / run[level], lines[level, :, 1].mean(1), np.abs(run[level])
    changes = np.linspace(-0.15, 0.15, 31)
    middles = slopes - changes[:, None] * heights
    agree = np.abs(middles[:, :, None] - middles[:, None]) < 0.006
    change, line = np.unravel_index(((agree @ lengths) * (1 - np.abs(changes))[:, None]).argmax(), middles.shape)
    if agree[change, line] @ lengths < 0.5 * lengths.sum():
        return None
    return float(np.average(middles[change], weights=agree[change, line] * lengths)), float(changes[change])
