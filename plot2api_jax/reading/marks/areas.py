"""Bands, areas and stacked areas: the top and bottom of each fill in some columns."""

import itertools
from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours, numbers, strokes
from plot2api_jax.reading.boxes import blobs
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.profiles import Run, profile, runs

_COLUMNS = 90


def read(plot: Plot) -> list[Series]:
    mask = plot.mask("area")
    covered = np.flatnonzero((mask > 0.5).any(0))
    if len(covered) < 0.1 * plot.width:
        return []
    xs = np.unique(np.linspace(covered[0] + 2, covered[-1] - 2, _COLUMNS).astype(int))
    cornered = False
    if plot.scene.sketched:
        spans, opacity = _outlined(plot, xs), 1.0
        seen = [np.full(3, 128.0)] * len(spans)
    else:
        spans, seen, opacity = _filled(plot, xs)
    if spans and not plot.scene.sketched:
        xs, spans, cornered = _at_corners(plot, xs, spans)
    zero, scale, reach = plot.zero, plot.down, 1.5 * plot.cell
    if not scale.numbered and spans:
        zero = float(max(np.nanmax(span) for span in spans))
        scale.offset = -scale.slope * zero
    order = sorted(range(len(spans)), key=lambda i: -np.nanmean(spans[i][1]))
    spans, seen = [spans[i] for i in order], [seen[i] for i in order]
    grounded = [bool(np.nanmedian(np.abs(span - zero).min(0)) < reach) for span in spans]
    resting = [np.nanmedian(np.abs(np.nan_to_num(b[0], nan=zero) - a[1])) < reach for b, a in itertools.pairwise(spans)]
    stacked = len(spans) > 1 and grounded[0] and np.mean(resting) > 0.6
    kept = list(range(len(xs))) if cornered else _bends(spans, plot.cell if plot.scene.sketched else 1.5)
    found, below = [], np.full(len(xs), zero)
    for span, colour, on_ground, entry in zip(spans, seen, grounded, plot.names(seen, ("patch",)), strict=True):
        at = kept if stacked else [i for i in (kept if cornered else _bends([span], 1.5)) if np.isfinite(span[0, i])]
        if len(at) < 2:
            continue
        data = Table(place=plot.across.at(xs[at] + 0.5))
        top, bottom = strokes.filled(span[0]), strokes.filled(span[1])
        if stacked:
            top = np.fmin(top, below)
            lengths = [scale.exact(top[i]) - (0 if below[i] == zero else scale.exact(below[i])) for i in at]
            data.value, below = [numbers.rounded(length, scale.step(zero)) for length in lengths], top
        elif on_ground:
            data.value = scale.values(np.where(np.abs(top - zero) > np.abs(bottom - zero), top, bottom)[at])
        else:
            data = data.model_copy(update={"low": scale.values(bottom[at]), "high": scale.values(top[at])})
        series = Series(mark="area" if data.value else "band", data=data, origin=scale.origin, lying=plot.lying)
        own, series.opacity = colours.unblend(colour, plot.paper, plot.inks)
        if series.opacity == 1 and opacity < 1:
            own, series.opacity = colours.opaque(colour, plot.paper, opacity), opacity
        series.colour, series.stacked = plot.ink_code(own), bool(stacked)
        series.name = entry.name if entry else ""
        found.append(series)
    return found


def _at_corners(plot: Plot, xs: np.ndarray, spans: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray], bool]:
    """The spans at the categories or at a few even steps, if straight sides fit them there; and whether so."""
    counts = np.isfinite(np.array(spans)[:, 0]).sum(0)
    if np.count_nonzero(counts) < 8:
        return xs, spans, False
    first, last = np.flatnonzero(counts)[[0, -1]]
    # The columns at the very ends may have only some of the fills.
    inside = slice(first + (counts[first] < counts[first + 1]), last + (counts[last] >= counts[last - 1]))
    xs, spans = xs[inside], [span[:, inside] for span in spans]
    traces = np.full((len(spans), 2, plot.width), np.nan)
    traces[..., xs] = spans
    sides = [side for side in traces.reshape(-1, plot.width) if np.isfinite(side).any()]
    ticks = [place for place in plot.across.places if xs[0] - 3 * plot.cell < place < xs[-1] + 3 * plot.cell]
    tried = [np.array(ticks)] * (plot.across.kind == "category" and len(ticks) > 1)
    for places in [*tried, *(np.linspace(xs[0], xs[-1] + 1, count) for count in range(2, 21))]:
        fitted = []
        for side in sides:
            known = np.flatnonzero(np.isfinite(side))
            points = strokes.sharpened(side, np.c_[places, np.interp(places, known, side[known])])
            misses = np.abs(np.interp(known + 0.5, *points.T) - side[known])
            if np.percentile(misses, 70 if any(places is each for each in tried) else 88) > 1.5:
                break
            shown = (known[0] - 3 * plot.cell < places) & (places < known[-1] + 3 * plot.cell)
            fitted.append(np.where(shown, points[:, 1], np.nan))
        if len(fitted) == 2 * len(spans):
            return places - 0.5, list(np.reshape(fitted, (len(spans), 2, -1))), True
    return xs, spans, False


def _outlined(plot: Plot, xs: np.ndarray) -> list[np.ndarray]:
    spans = []
    for box, chosen in blobs((plot.mask("area") > 0.5) & (plot.mask("edge") < 0.3), 0.015 * plot.width * plot.height):
        whole = np.zeros((plot.height, plot.width), bool)
        whole[box.slices] = chosen
        columns = whole[:, xs]
        span = np.array([columns.argmax(0) - plot.cell / 2, plot.height - columns[::-1].argmax(0) + plot.cell / 2])
        spans.append(np.where(columns.any(0), span, np.nan))
    return spans


def _filled(plot: Plot, xs: np.ndarray) -> tuple[list[np.ndarray], list[colours.Colour], float]:
    """Each pure fill's top and bottom in each column, its colour, and the opacity that their overlaps show."""
    mask = plot.mask("area")
    found: list[tuple[int, Run]] = []
    for i, x in enumerate(xs):
        line = profile(plot.pixels[:, max(x - 1, 0) : x + 2])
        for run in runs(line, bridge=1.5 * plot.cell, tolerance=5):
            if colours.apart(run.colour, plot.paper) > 6 and mask[run.span, x].mean() > 0.35:
                found.append((i, run))
    found.sort(key=lambda each: each[1].start - each[1].end)
    tints = colours.group([run.colour for _, run in found], 5)
    areas = np.bincount(tints, [run.end - run.start for _, run in found], minlength=1)
    counts = np.bincount(tints, minlength=1)
    common = [int(tint) for tint in np.argsort(-areas)[:14] if areas[tint] > 0.015 * areas.sum() and counts[tint] > 5]
    seen = [found[tints.index(tint)][1].colour for tint in common]
    stroke = [any(colours.unlike(ink, colour, plot.paper, 0.8) < 12 for ink in plot.inks) for colour in seen]
    keys = [entry.colour for entry in plot.entries if entry.key == "patch"]
    known = [
        i
        for i, colour in enumerate(seen)
        if any(colours.apart(colour, key) < 5 for key in keys)
        or any(colours.unlike(colour, ink, plot.paper, 0.05) < 2.5 for ink in plot.inks)
    ]
    parts, opacity = colours.layers(seen, plot.paper, known)
    pure = [
        i
        for i in sorted(set().union(*parts))
        if areas[common[i]] >= (4 * plot.cell if stroke[i] else 5) * counts[common[i]]  # else it is a line
    ]
    spans = np.full((len(seen), 2, len(xs)), np.nan)
    for (column, run), tint in zip(found, tints, strict=True):
        for i in parts[common.index(tint)] if tint in common else ():
            spans[i, :, column] = np.fmin(spans[i, 0, column], run.start), np.fmax(spans[i, 1, column], run.end)
    return [spans[i] for i in pure], [seen[i] for i in pure], opacity


def _bends(spans: Sequence[np.ndarray], tolerance: float) -> list[int]:
    """The columns that are needed to draw all the outlines."""
    sides = [side for span in spans for side in span if np.isfinite(side).any()]
    spread = [np.where(np.arange(len(side) * 8) % 8 == 0, np.repeat(side, 8), np.nan) for side in sides]
    return sorted({int(x // 8) for side in spread for x in strokes.corners(side, tolerance)[:, 0]})
