"""The bars of a sketch: the row of rectangles on one line that best explains its strokes and its masks.

The weights are those of logistic regressions on simulated sketches, so a score is the log of a candidate's odds.
"""

import itertools

import cv2
import numpy as np
from jaxtyping import Float, Int
from numpy.typing import ArrayLike

from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.marks.sheets import CELL, Sheet, find_sheets, spread
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scene import Plane

Bars = Int[np.ndarray, "bars 3"]  # the columns of each one's sides, and the row of its far end
Scores = Float[np.ndarray, " bars"]

_MOST_SIDES = 120
_HANGING = 2  # the cost of being on the far side of the base line, where the labels are
_ODD_WIDTH = 5  # the cost of being e times as wide, or as narrow, as the other bars


def find_standing(plot: Plot, mask: Plane) -> list[tuple[Box, float]]:
    """Each bar, or each piece of a stack, as `Sheet.in_plot` gives it. There are none if most of the mask floats."""
    sheets = find_sheets(plot, mask)
    if not sheets:
        return []
    candidates = [_candidates(sheet) for sheet in sheets]
    owners = [sheet for sheet, (bars, *_) in zip(sheets, candidates, strict=True) for _ in bars]
    bars, scores, fills = map(np.concatenate, zip(*candidates, strict=True))
    scores -= _HANGING * np.array([sheet is not sheets[0] for sheet in owners])
    chosen = [(owners[i], bars[i].tolist()) for i in _alike_row(bars, scores, fills)]
    # The cap of an error bar looks like the end of a piece.
    cuts = _agreed([[] if "errors" in plot.named else _cuts(sheet, *bar) for sheet, bar in chosen])
    found = [
        sheet.in_plot(left, right, near, far)
        for (sheet, (left, right, end)), own in zip(chosen, cuts, strict=True)
        for near, far in itertools.pairwise([0, *own, end])
    ]
    sure = mask > 0.75
    return found if sum(sure[box.slices].sum() for box, _ in found) >= 0.4 * sure.sum() else []


def _so_far(plane: Plane) -> Plane:
    """The mean of each column, from the base line to each row."""
    return np.cumsum(plane, 0) / np.arange(1, len(plane) + 1, dtype=np.float32)[:, None]


def _inset[Width: (int, np.ndarray)](width: Width) -> Width:
    """How far into a bar its sides may wobble."""
    return np.minimum(width // 4, CELL) + width // 10


def _beside(sheet: Sheet, left: ArrayLike, right: ArrayLike) -> Int[np.ndarray, "2 *bars"]:
    return np.clip([np.subtract(left, 2 * CELL), np.add(right, 2 * CELL)], 0, sheet.level.shape[1] - 1)


def _root(shares: np.ndarray) -> np.ndarray:
    """A little evidence counts for much more than none."""
    return np.sqrt(np.maximum(shares, 0))


def _sides(sheet: Sheet) -> Int[np.ndarray, " sides"]:
    """The columns where the side of a short, a middling or a long bar may be."""
    rising = _so_far(sheet.upright * (0.5 + sheet.edge) + sheet.edge)
    rising = cv2.GaussianBlur(rising[np.minimum([2 * CELL, 8 * CELL, 30 * CELL], len(rising) - 1)], (7, 1), 1.3)
    peaks = np.where(rising == spread(rising, 1, 5), rising, 0).max(0, keepdims=True)
    found = np.flatnonzero((peaks > 0.2) & (peaks == spread(peaks, 1, 3)))
    return np.sort(found[np.argsort(-peaks[0, found])[:_MOST_SIDES]])


def _candidates(sheet: Sheet) -> tuple[Bars, Scores, Scores]:
    """A bar between every two sides, as long as suits it best; its score; and how well the mask fills it."""
    height, width = sheet.filled.shape
    places = _sides(sheet)
    apart = places - places[:, None]
    left, right = (places[each] for each in np.nonzero((apart > CELL) & (apart < 0.42 * width)))
    breadth, each = right - left, np.arange(len(left))
    first, last = left + _inset(breadth), right - _inset(breadth)

    def across(plane: Plane) -> Float[np.ndarray, "height bars"]:
        sums = np.cumsum(plane, 1)
        return (sums[:, last] - sums[:, first - 1]) / (last - first + 1).astype(np.float32)

    def worst(columns: Float[np.ndarray, "bars width"]) -> Scores:
        room = np.minimum(0.25 * breadth, breadth / 2 - 1.4 * CELL)
        return columns.max(1, initial=0, where=np.abs(np.arange(width) - (left + right)[:, None] / 2) <= room[:, None])

    upright = spread(sheet.upright, 1, 3)
    filled, level, ink = across(sheet.filled), across(sheet.level), across(spread(sheet.ink, 5, 1))
    body = filled + 0.5 * across(sheet.enclosed) + np.minimum(upright[:, left], upright[:, right]) - 1.1
    cap = level * (1 + 2 * ink) + across(spread(sheet.edge, 3, 1))
    cap *= np.minimum(np.arange(1, height + 1), 3 * CELL)[:, None]
    end = (np.cumsum(body, 0) + cap)[CELL + 1 :].argmax(0) + CELL + 1
    beyond = np.minimum(end + 2 * CELL, height - 1)
    sided, edged = _so_far(upright)[end], _so_far(spread(sheet.edge, 1, 3))[end]
    fainter, firmer = np.sort(edged[each, [left, right]], 0)
    closed, full = _root(level * ink)[end, each], _so_far(filled)[end, each]
    scores = (
        3.1 * closed  # a level stroke closes its end
        - 3.3 * worst(1 - sheet.level[end])  # all the way across
        - 3.3 * spread(sheet.level, 3, 1)[end, _beside(sheet, left, right)].min(0)  # and goes no further
        + 4.2 * sided[each, [left, right]].min(0)
        + 7.2 * _root(fainter)
        - 3.5 * firmer
        + 2.8 * _root(full)
        - 1.1 * worst(1 - _so_far(sheet.enclosed)[end])
        - 11.0 * worst(sided * edged)  # another side runs through it
        - 3.1 * worst(np.abs(sheet.filled[beyond] - filled[beyond, each][:, None]))  # a part of it goes on
        - 10.7 * CELL / breadth
        - 2.7 * np.maximum(1 - end / (4 * CELL), 0)
        - 4.1
    )
    # The gap between two bars has no end, and a thick axis has no length.
    kept = (scores > 0) & ((closed > 0.25) | (end > height - 2 * CELL)) & (end > sheet.pen + 2)
    return np.c_[left, right, end][kept], scores[kept], full[kept]


def _alike_row(bars: Bars, scores: Scores, fills: Scores) -> tuple[int, ...]:
    """The best row of bars that are about as wide, as well filled and as plain to see as one another."""
    first = list(_best_row(bars, scores)[1])
    if not first:
        return ()
    emptier = np.maximum(1 - 2 * fills / max(np.percentile(fills[first], 60), 0.01), 0)
    scores = scores - 4 * emptier - 0.4 * (np.median(scores[first]) - 5)
    widths = bars[:, 1] - bars[:, 0]
    usual = np.unique(widths[first])
    odd = np.maximum(np.abs(np.log(widths / usual[:, None])) - 0.2, 0)
    return max(_best_row(bars, (scores - _ODD_WIDTH * each) * widths) for each in odd)[1]


def _best_row(bars: Bars, gains: Scores) -> tuple[float, tuple[int, ...]]:
    """The greatest gain from bars that hardly overlap, and those bars from left to right."""
    starts, ends = (bars[:, :2] @ [[0.85, 0.15], [0.15, 0.85]]).T
    order = np.argsort(ends)
    best: list[tuple[float, tuple[int, ...]]] = [(0, ())]
    for i, before in zip(order.tolist(), np.searchsorted(ends[order], starts[order]).tolist(), strict=True):
        total, row = best[before]
        best.append(max(best[-1], (total + gains[i], (*row, i))))
    return best[-1]


def _cuts(sheet: Sheet, left: int, right: int, end: int) -> list[tuple[float, int]]:
    """The score and row of each place where two pieces of a stack may meet, best first."""
    inset, rows = _inset(right - left), np.arange(end + 1)
    inside = np.s_[: end + 1, left + inset : right - inset + 1]
    colour, level = sheet.pixels[inside].mean(1), sheet.level[inside].mean(1)
    sums = np.cumsum(colour, 0)
    a, b, c, d = (np.clip(rows + step, 1, end - 1) for step in (-4 * CELL - 2, -2, 2, 4 * CELL + 2))
    change = (sums[b] - sums[a]) / np.maximum(b - a, 1)[:, None] - (sums[d] - sums[c]) / np.maximum(d - c, 1)[:, None]
    scores = (
        8.6 * level
        + 5.3 * (np.median(colour.min(1)) + spread(-colour.min(1, keepdims=True), 3, 1)[:, 0])  # a dark stroke
        + 2.5 * _root(spread(sheet.edge[inside], 3, 1).mean(1))
        + 5.0 * _root(np.abs(change).max(1))  # another tone
        + 5.1 * _root(np.abs(change - change.mean(1, keepdims=True)).max(1))  # another hue
        - 3.2 * np.median(level)  # level hatching
        - 2.6 * sheet.level[: end + 1, _beside(sheet, left, right)].min(1)  # a rule goes on beside the bar
        - 9.5 * CELL / np.maximum(np.minimum(rows, end - rows), 1)
        - 9.8
    )
    # A thick stroke at either end has an inner border too.
    scores[np.minimum(rows, end - rows) < 2 * CELL + sheet.pen] = -np.inf
    peaks = np.flatnonzero(np.isfinite(scores) & (scores == spread(scores[:, None], 4 * CELL + 1, 1)[:, 0]))
    return sorted(zip(scores[peaks].tolist(), peaks.tolist(), strict=True), reverse=True)


def _agreed(cuts: list[list[tuple[float, int]]]) -> list[list[int]]:
    """Either most bars are stacks or none is, and a stack is likely to have as many pieces as the others."""
    if not cuts or np.median([own[0][0] if own else -5 for own in cuts]) < 1:
        return [[] for _ in cuts]
    usual = np.median([sum(score > 0 for score, _ in own) for own in cuts])
    return [sorted(row for i, (score, row) in enumerate(own) if score > (-3 if i < usual else 3)) for own in cuts]
