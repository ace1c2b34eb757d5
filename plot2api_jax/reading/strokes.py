"""Thin marks: their inks, their dashes, their markers, and the way that each takes across a plot."""

import cv2
import numpy as np
from jaxtyping import Bool, Float, Shaped

from plot2api_jax.figure.series import Dash, Marker
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import stretches
from plot2api_jax.reading.colours import Colour

Trace = Float[np.ndarray, " width"]  # a stroke's row in each column; NaN where it is not seen

_SAME_INK = 20


def dash_of(inked: Bool[np.ndarray, " length"], thickness: float) -> Dash:
    """From where along a stroke there is ink."""
    dashes = np.array(stretches(inked)).reshape(-1, 2)
    if len(dashes) < 3:
        return "solid" if len(dashes) < 2 or len(inked) > 30 * thickness or inked.mean() > 0.93 else "dashed"
    lengths, gaps = dashes[:, 1] - dashes[:, 0], dashes[1:, 0] - dashes[:-1, 1]
    if np.median(gaps) < 0.08 * np.average(lengths, weights=lengths):
        return "solid"
    short, long = np.percentile(lengths[:-1], (25, 80))
    return "dotted" if long <= 1.4 * np.median(gaps) + 1 else "dashdot" if long > 2.6 * short + 1 else "dashed"


def inks(
    seen: Shaped[np.ndarray, "pixels 3"], paper: Shaped[np.ndarray, "pixels 3"], least: float, known: list[Colour]
) -> list[Colour]:
    """The few inks that explain the pixels along strokes, each at least `least` of them. Those `known` come first."""
    stride = len(seen) // 2500 + 1
    seen, paper, least = seen[::stride].astype(np.float32), paper[::stride].astype(np.float32), least / stride
    found: list[Colour] = []
    left = np.ones(len(seen), bool)
    for ink in known:
        fits = colours.unlike(seen, ink, paper) < _SAME_INK
        if fits.sum() >= least / 2 and all(colours.apart(ink, other) > 12 for other in found):
            found.append(ink)
            left &= ~fits
    while left.sum() >= max(least, 1) and len(found) < 14:
        rest, under = seen[left], paper[left]
        tried = rest[:: len(rest) // 50 + 1]
        fits = colours.unlike(rest, tried[:, None], under[None], 0.7) < _SAME_INK
        best = fits[fits.sum(1).argmax()]
        if best.sum() < least:
            break
        found.append(colours.strongest(rest[best], np.median(under[best], axis=0)))
        left[np.flatnonzero(left)[best]] = False
        left &= colours.unlike(seen, found[-1], paper) >= _SAME_INK
    return found


def follow(evidence: Float[np.ndarray, "height width"]) -> Trace:
    """The path from left to right that collects the most evidence. Moving up or down costs, unless it is along ink."""
    height, width = evidence.shape
    step = width // 260 + 1
    columns = cv2.transpose(cv2.dilate(evidence, np.ones((1, step), np.uint8), anchor=(0, 0))[:, ::step])
    climb = np.cumsum(np.where(columns > 0.3, 0.004, 0.12 / step), axis=1, dtype=np.float32)
    best, arrived = np.zeros(height, np.float32), np.empty(columns.shape, np.float32)
    for x, (gain, cost) in enumerate(zip(columns, climb, strict=True)):
        arrived[x] = best = best + gain
        best = np.maximum(
            np.maximum.accumulate(best + cost) - cost, np.maximum.accumulate((best - cost)[::-1])[::-1] + cost
        )
    trace, row = np.full(width, np.nan), int(best.argmax())
    for x in reversed(range(len(columns))):
        left, row = row, int((arrived[x] - np.abs(climb[x] - climb[x, row])).argmax())
        if columns[x, row] > 0:
            for column in range(x * step, min((x + 1) * step, width)):
                trace[column] = _middle(evidence[:, column], min(row, left), max(row, left), row)
    return trace


def _middle(column: Float[np.ndarray, " height"], first: int, last: int, row: int) -> float:
    """The middle of the run of ink that is nearest to the row, within reach of the rows that the path crosses."""
    start = max(first - 6, 0)
    near = np.flatnonzero(column[start : last + 7]) + start
    if not len(near):
        return np.nan
    top = bottom = int(near[np.abs(near - row).argmin()])
    while top and column[top - 1]:
        top -= 1
    while bottom + 1 < len(column) and column[bottom + 1]:
        bottom += 1
    return (top + bottom + 1) / 2


def filled(trace: Trace) -> Trace:
    """With its gaps bridged by straight lines."""
    seen = np.flatnonzero(np.isfinite(trace))
    return np.interp(np.arange(len(trace)), seen, trace[seen], left=np.nan, right=np.nan) if len(seen) else trace


def drawn(trace: Trace, height: int, thickness: float) -> Bool[np.ndarray, "height width"]:
    seen, canvas = np.flatnonzero(np.isfinite(trace)), np.zeros((height, len(trace)), np.uint8)
    cv2.polylines(canvas, [np.c_[seen, trace[seen]].astype(np.int32)], False, 1, max(round(thickness), 1))
    return canvas > 0


def corners(trace: Trace, tolerance: float) -> Float[np.ndarray, "points 2"]:
    """The fewest points whose straight lines stay within `tolerance` pixels of the trace."""
    seen = np.flatnonzero(np.isfinite(trace))
    return cv2.approxPolyDP(np.c_[seen + 0.5, trace[seen]].astype(np.float32), tolerance, False)[:, 0].astype(float)


def sharpened(trace: Trace, points: Float[np.ndarray, "points 2"]) -> Float[np.ndarray, "points 2"]:
    """The points, moved up or down to where the trace's straight parts meet. What is drawn at them blurs it."""
    seen = np.flatnonzero(np.isfinite(trace))
    shares = np.stack([np.interp(seen + 0.5, points[:, 0], row) for row in np.eye(len(points))], axis=1)
    heights = points[:, 1]
    for _ in range(5):  # least absolute errors, by reweighting
        weighted = shares.T / np.maximum(np.abs(shares @ heights - trace[seen]), 0.5)
        heights = np.linalg.solve(
            weighted @ shares + 0.05 * np.eye(len(points)), weighted @ trace[seen] + 0.05 * points[:, 1]
        )
    return np.c_[points[:, 0], heights]


def _outline(marker: str, y: np.ndarray, x: np.ndarray) -> np.ndarray:
    points = np.abs((np.arctan2(x, -y) + np.pi / 5) % (2 * np.pi / 5) - np.pi / 5) / (np.pi / 5)
    return {
        "circle": np.hypot(x, y) <= 1,
        "square": np.ones_like(x, bool),
        "triangle": 2 * np.abs(x) <= y + 1.15,
        "down": 2 * np.abs(x) <= 1.15 - y,
        "diamond": np.abs(x) + np.abs(y) <= 1.1,
        "plus": np.minimum(np.abs(x), np.abs(y)) <= 0.25,
        "cross": np.abs(np.abs(x) - np.abs(y)) <= 0.35,
        "star": np.hypot(x, y) <= 1.1 - 0.65 * np.sqrt(points),
    }[marker]


def marker_of(patches: Bool[np.ndarray, "markers side side"]) -> tuple[Marker, float]:
    """The shape that the patches, each centred on a marker, have in common, and its width in pixels."""
    common = (patches.mean(0) > 0.6).astype(np.uint8)
    outlines = cv2.findContours(common, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not outlines:
        return "circle", 0.0
    solid = cv2.fillPoly(np.zeros_like(common), [max(outlines, key=len)], 1)
    # A level line through every marker would count as part of it.
    solid[:, (solid.sum(0) < 0.3 * solid.sum(0).max()) & solid[:, [0, -1]].any()] = 0
    left, top, width, height = cv2.boundingRect(solid)
    if min(width, height) < 6:
        return "circle", float(height)
    y, x = np.meshgrid(*((np.arange(n) + 0.5) / n * 2 - 1 for n in (height, width)), indexing="ij")
    shape = solid[top : top + height, left : left + width] > 0
    names: tuple[Marker, ...] = ("circle", "square", "triangle", "down", "diamond", "plus", "cross", "star")
    return max(names, key=lambda name: (_outline(name, y, x) == shape).mean() + 0.02 * (name == "circle")), float(
        height
    )
