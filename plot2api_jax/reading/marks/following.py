"""Follows each ink across a plot, to give its strokes."""

import dataclasses
import itertools

import cv2
import numpy as np

from plot2api_jax.figure.series import Dash
from plot2api_jax.reading import colours, strokes
from plot2api_jax.reading.boxes import stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.strokes import Trace

MOST_LINES = 16


@dataclasses.dataclass(eq=False)
class Stroke:
    trace: Trace
    colour: Colour
    thickness: float
    dash: Dash


def find_strokes(plot: Plot) -> list[Stroke]:
    mask = plot.mask("line")
    near = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    ys, xs = np.nonzero((near > 0.2) & (near > 0.7 * plot.mask("error")) & ~plot.lettered)
    seen, behind = plot.pixels[ys, xs].astype(np.float32), plot.behind[ys, xs].astype(np.float32)
    contrast = np.zeros(mask.shape, np.float32)
    contrast[ys, xs] = np.linalg.norm(seen - behind, axis=1)
    # The middle of a stroke shows its ink best.
    strongest = cv2.dilate(contrast, np.ones((3, 3), np.uint8))[ys, xs]
    ridge = (contrast[ys, xs] >= 0.93 * strongest) & (strongest > 35) & (mask[ys, xs] > 0.45)
    known = [entry.colour for entry in plot.entries if entry.key != "patch"]
    inks = strokes.inks(seen[ridge], behind[ridge], max(0.09 * plot.width, 0.012 * ridge.sum()), known)
    if not inks:
        return []
    unlike = np.stack([colours.unlike(seen, ink, behind, 0.5) for ink in inks])
    sure = (unlike.min(0) < 45) & (contrast[ys, xs] > np.maximum(25, 0.55 * strongest))
    found: list[Stroke] = []
    keyed = [any(ink is colour for colour in known) for ink in inks]
    counts = np.bincount(unlike.argmin(0)[sure & ridge], minlength=len(inks))
    for index in np.lexsort((-counts, np.logical_not(keyed))):
        pale = np.ptp(inks[index]) < 20 and colours.apart(inks[index], plot.paper) < 110
        if pale and found and not keyed[index] and not plot.scene.sketched:  # the grid
            continue
        own = sure & (unlike.argmin(0) == index)
        evidence = np.zeros(mask.shape, np.float32)
        evidence[ys[own], xs[own]] = np.clip(1.5 * mask[ys[own], xs[own]], 0.1, 1) * (1 - unlike[index, own] / 60)
        evidence[_under_legends(plot, inks[index])] = 0.6
        same_ink = _follow_all(plot, evidence, inks[index], found, keyed=keyed[index])
        if plot.scene.sketched:
            _uncross(same_ink)
        found += same_ink
    if not plot.scene.sketched:
        _carry_on(found)
    return found[:MOST_LINES]


def _under_legends(plot: Plot, ink: Colour) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns where the ink shows through a legend. The soft edges of its keys and words are as pale."""
    if np.ptp(ink) < 50 or not plot.veiled.any():
        return np.empty(0, int), np.empty(0, int)
    ys, xs = np.nonzero(plot.veiled)
    pale = colours.veiled(ink, plot.paper)
    strong = np.zeros(plot.veiled.shape, np.uint8)
    strong[ys, xs] = colours.apart(plot.pixels[ys, xs], plot.paper) > 1.3 * colours.apart(pale, plot.paper)
    clear = cv2.dilate(strong, np.ones((5, 5), np.uint8))[ys, xs] == 0
    own = clear & (colours.unlike(plot.pixels[ys, xs], pale, plot.paper, 0.7) < 4)
    return ys[own], xs[own]


def _carry_on(found: list[Stroke]) -> None:
    """A stroke that ends under others goes on for as long as they keep to its level, as the tails of densities do."""
    wholes = np.array([strokes.filled(stroke.trace) for stroke in found])
    for index, stroke in enumerate(found if len(found) > 1 else ()):
        for way in (1, -1):
            trace, others = stroke.trace[::way], np.delete(wholes, index, 0)[:, ::way]
            end = np.flatnonzero(np.isfinite(trace))[-1]
            gaps = np.nan_to_num(np.abs(others - trace[end]), nan=np.inf)
            # One that starts where another ends, such as a forecast, never ran beside it.
            if gaps[:, max(end - 12, 0)].min() > 2 * stroke.thickness + 6:
                continue
            hidden = gaps[:, end:].min(0) < stroke.thickness + 4
            mostly = np.flatnonzero(hidden & (np.cumsum(hidden) > 0.5 * np.arange(len(hidden))))
            if hidden[0] and mostly[-1] > 0.05 * len(trace):
                columns = end + np.flatnonzero(hidden[: mostly[-1] + 1])
                trace[columns] = others[gaps[:, columns].argmin(0), columns]


def _follow_all(plot: Plot, evidence: np.ndarray, ink: Colour, others: list[Stroke], *, keyed: bool) -> list[Stroke]:
    """Every stroke of one ink, the plainest first. An ink that is `keyed` in the legend is sure to have one."""
    found: list[Stroke] = []
    mask, inked = np.maximum(plot.mask("line"), plot.mask("point")), evidence > 0
    solid = (
        cv2.morphologyEx(
            inked.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 2 * round(0.6 * plot.cell) + 1), np.uint8)
        )
        > 0
    )
    while len(found) < 8 and evidence.any(0).mean() > 0.08:
        trace = _trimmed(strokes.follow(evidence), mask, plot.cell)
        seen, whole = np.isfinite(trace), strokes.filled(trace)
        span = np.isfinite(whole)
        if seen.sum() < (0.15 if found else 0.06) * plot.width:
            break
        length = float(np.hypot(1, np.diff(whole[span])).sum())
        band = strokes.drawn(whole, plot.height, 2.2 * plot.cell)
        thickness = float(np.clip((inked & band).sum() / (length * seen[span].mean()), 1, 2 * plot.cell))
        evidence[strokes.drawn(whole, plot.height, thickness + 1.1 * plot.cell)] = 0
        beside = [np.abs(strokes.filled(other.trace) - whole) for other in others + found]
        reach = (thickness + 2) * np.hypot(1, np.nan_to_num(np.gradient(whole)))
        copied = np.any([gap <= reach for gap in beside], axis=0)[seen].mean() if beside else 0
        if beside and (found or not keyed) and not plot.scene.sketched:
            # The smoothed edges of other strokes, and the rims of their markers, make inks of their own.
            taken = np.any(
                [strokes.drawn(each.trace, plot.height, each.thickness + plot.cell) for each in others + found], 0
            )
            at = np.clip(trace[seen], 0, plot.height - 1).astype(int), np.flatnonzero(seen)
            copied = max(copied, 1.15 * (taken[at] | (plot.mask("point")[at] > 0.3)).mean())
        # A thick or jagged stroke is followed twice, with no paper between the two ways.
        for other in (each for each in others + found if colours.unlike(ink, each.colour, plot.paper, 0.3) < 30):
            between = (strokes.filled(other.trace) + whole)[seen] / 2
            rows, known = np.clip(np.nan_to_num(between), 0, plot.height - 1).astype(int), np.isfinite(between)
            joined = solid[rows, np.flatnonzero(seen)] | (plot.mask("line")[rows, np.flatnonzero(seen)] > 0.6)
            copied = max(copied, 1.3 * (joined & known).mean())
        on_mask = mask[np.clip(whole[span], 0, plot.height - 1).astype(int), np.flatnonzero(span)] > 0.3
        if copied < 0.75 and on_mask.mean() > 0.6 and (seen[span].mean() > 0.25 or not found):
            hidden = np.any([gap <= 2 * reach for gap in beside], axis=0) if beside else False
            hidden |= plot.wordy[np.clip(np.nan_to_num(whole), 0, plot.height - 1).astype(int), np.arange(plot.width)]
            dash = (
                "solid"
                if plot.scene.sketched and seen[span].mean() > 0.75
                else strokes.dash_of((seen | hidden)[span], thickness)
            )
            found.append(Stroke(trace, ink, thickness, dash))
    return found


def _trimmed(trace: Trace, mask: np.ndarray, cell: float) -> Trace:
    """Without the specks beyond its ends, which the way across picked up."""
    whole = strokes.filled(trace)
    columns = np.flatnonzero(np.isfinite(whole))
    on_mask = np.zeros(len(trace), bool)
    on_mask[columns] = mask[np.clip(whole[columns], 0, len(mask) - 1).astype(int), columns] > 0.15
    parts = stretches(np.isfinite(trace) | on_mask, 3 * cell)
    counts = [int(np.isfinite(trace[start:end]).sum()) for start, end in parts]
    for (start, end), count in zip(parts, counts, strict=True):
        if count < 0.15 * max(counts):
            trace[start:end] = np.nan
    return trace


def _uncross(found: list[Stroke]) -> None:
    """Where two strokes of one ink meet, each goes on the way that bends it least."""
    for a, b in itertools.combinations(found, 2):
        first, second = strokes.filled(a.trace), strokes.filled(b.trace)
        for start, end in stretches(np.abs(first - second) < 2 * a.thickness + 4, 8):
            if start >= 14 and end + 14 < len(first):
                before, after = (first - second)[start - 14], (first - second)[end + 13]
                if before * after > 0 and min(abs(before), abs(after)) > 3 * a.thickness + 6:
                    a.trace[end:], b.trace[end:] = b.trace[end:].copy(), a.trace[end:].copy()
                    first, second = strokes.filled(a.trace), strokes.filled(b.trace)
