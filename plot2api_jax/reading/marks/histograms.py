"""Histograms: bins that touch, alone, stacked, or seen through one another."""

from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours, numbers
from plot2api_jax.reading.boxes import Box, around, stretches
from plot2api_jax.reading.marks import fills
from plot2api_jax.reading.marks.bars import find_base
from plot2api_jax.reading.marks.blocks import Block
from plot2api_jax.reading.marks.columns import find_columns, under_legends
from plot2api_jax.reading.plot import Plot


def read(plot: Plot, blocks: Sequence[Block]) -> list[Series]:
    if plot.scene.sketched:
        blocks = [
            Block(around(block.box for block in column), column[0].colour) for column in find_columns(plot, blocks)
        ]
    blocks = [
        under_legends(plot, [block])[0]
        for block in blocks
        if plot.mask("line")[block.box.slices].mean() < 0.4 or block.box.height > 3 * plot.cell
    ]
    if not blocks:
        return []
    tints = [0] * len(blocks) if plot.scene.sketched else colours.group([block.colour for block in blocks], 8)
    areas = np.bincount(tints, [block.box.area for block in blocks])
    common = [int(tint) for tint in np.argsort(-areas)[:14] if areas[tint] > 0.006 * areas.sum()]
    largest = [
        max((b for b, t in zip(blocks, tints, strict=True) if t == tint), key=lambda b: b.box.area) for tint in common
    ]
    seen = [block.colour for block in largest]
    keyed = [i for i, colour in enumerate(seen) if any(colours.apart(colour, e.colour) < 5 for e in plot.entries)]
    parts, opacity = colours.layers(seen, plot.paper, keyed)
    covers = {i: sum(areas[common[j]] for j, each in enumerate(parts) if i in each) for i in set().union(*parts)}
    pure = sorted(i for i, area in covers.items() if area > 0.04 * areas.sum() or i in keyed)
    members = {
        i: [b for b, t in zip(blocks, tints, strict=True) if t in common and i in parts[common.index(t)]] for i in pure
    }
    zero = find_base(plot, [[block] for block in blocks])

    def ends(block: Block) -> list[float]:
        return sorted((block.box.top, block.box.bottom), key=lambda row: abs(row - zero))

    def footing(i: int) -> float:
        return float(np.mean([abs(ends(block)[0] - zero) for block in members[i]]))

    stacked = opacity == 1 and len(pure) > 1 and _is_stack([members[i] for i in pure], zero)
    pure = sorted(pure, key=footing if stacked else lambda i: np.mean([block.box.x for block in members[i]]))
    found, scale = [], plot.down
    for i, entry in zip(pure, plot.names([seen[i] for i in pure], ("patch", "marker")), strict=True):
        own = blocks if stacked else members[i]
        skyline = _skyline(plot, own, zero)
        edges = _edges(plot, own, skyline)
        values = []
        for middle in [block.box.x for block in blocks] if plot.scene.sketched else (edges[1:] + edges[:-1]) / 2:
            here = [ends(block) for block in members[i] if block.box.left - 1 <= middle <= block.box.right + 1]
            near, far = (
                pick((end[k] for end in here), key=lambda row: abs(row - zero), default=zero)
                for k, pick in enumerate((min, max))
            )
            start = scale.exact(near) if stacked and abs(near - zero) > 3 else 0
            # A curve or a note across the bin cuts its block short, but not its skyline.
            height = np.median(skyline[Box(middle, 0, middle, 1).grown(0.35 * (edges[1] - edges[0]), 0).slices[1]])
            if height > abs(far - zero) + 2 * bool(here) and not (stacked or plot.scene.sketched):
                far = zero + height * np.sign(scale.slope)
            values.append(numbers.rounded(scale.exact(far) - start, scale.step(far)) if far != zero else 0.0)
        if not (stacked or plot.scene.sketched):
            before, after = (
                _tail(plot, edge, step * (edges[1] - edges[0]), zero, seen[i])
                for edge, step in ((edges[0], -1), (edges[-1], 1))
            )
            values = [*before[::-1], *values, *after]
            edges = edges[0] + (np.arange(len(values) + 1) - len(before)) * (edges[1] - edges[0])
        bounds = [numbers.rounded(plot.across.exact(edge), plot.across.step(edge) / 4) for edge in edges]
        if bounds[0] > bounds[-1]:
            bounds, values = bounds[::-1], values[::-1]
        data = Table(start=[*bounds[:-1]], end=[*bounds[1:]], value=[*values])
        series = Series(mark="histogram", data=data, origin=scale.origin, lying=plot.lying, stacked=stacked)
        series.name = entry.name if entry else ""
        fills.dress(plot, series, [largest[i]])
        if opacity < 1 and series.opacity == 1:
            series.colour, series.opacity = (
                colours.code(colours.usual(colours.opaque(seen[i], plot.paper, opacity), 6)),
                opacity,
            )
        found.append(series)
    return found


def _tail(plot: Plot, edge: float, step: float, zero: float, colour: colours.Colour) -> list[float]:
    """The bins beyond an edge that are too low to be found as blocks."""
    rows = round(zero) + np.arange(1, round(2.5 * plot.cell)) * int(np.sign(plot.down.slope)) - (plot.down.slope > 0)
    rows = rows[(rows >= 0) & (rows < plot.height)]
    heights: list[int] = []
    while len(rows) and 2 < (middle := edge + (len(heights) + 0.5) * step) < plot.width - 2 and any([1, *heights][-3:]):
        pixels = np.median(plot.pixels[rows][:, Box(middle, 0, middle, 1).grown(abs(step) / 3, 0).slices[1]], axis=1)
        filled = (colours.unlike(pixels, colour, plot.paper, 0.4) < 22) & (colours.apart(pixels, plot.paper) > 12)
        # The row beside the axis may be the axis's own, or an outline.
        heights.append(int(np.flatnonzero(filled).max(initial=-1)) + 1 if filled[:3].any() and not filled[-1] else 0)
    rising = np.sign(plot.down.slope)
    return [plot.down.value(zero + rising * height) if height else 0.0 for height in np.trim_zeros(heights, "b")]


def _is_stack(members: Sequence[Sequence[Block]], zero: float) -> bool:
    """A hidden histogram also starts on another, but then where the other has ended it stands on the axis."""
    lifted = [np.mean([min(abs(b.box.top - zero), abs(b.box.bottom - zero)) > 3 for b in blocks]) for blocks in members]
    return bool(max(lifted) > 0.6)


def _skyline(plot: Plot, blocks: Sequence[Block], zero: float) -> np.ndarray:
    """How far from the axis the blocks' colours reach in each column. Outlines and grid lines are passed over."""
    tints = colours.group([block.colour for block in blocks], 4)
    columns = around(block.box for block in blocks).grown(2).slices[1]
    own = np.any(
        [colours.apart(plot.pixels[:, columns], blocks[tints.index(t)].colour) < 7 for t in set(tints[:60])], 0
    )
    own &= plot.mask("filled")[:, columns] > 0.1
    own = cv2.morphologyEx(own.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    reach = np.zeros(plot.width)
    reach[columns] = (own * np.abs(np.arange(plot.height) + 0.5 - zero)[:, None]).max(0)
    return cv2.morphologyEx(reach[None], cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8))[0]


def _edges(plot: Plot, blocks: Sequence[Block], skyline: np.ndarray) -> np.ndarray:
    """Bins are of one width, and the skyline jumps between most of them."""
    left, right = min(block.box.left for block in blocks), max(block.box.right for block in blocks)
    if plot.scene.sketched:
        return np.linspace(left, right, len(blocks) + 1)
    jumps = np.abs(np.diff(skyline, prepend=0, append=0))
    steps = stretches(jumps > 1, 1)
    sides = np.array([left, right, *(start + jumps[start:end].argmax() for start, end in steps)])
    weights = np.array([plot.cell, plot.cell, *(min(jumps[start:end].sum(), 20 * plot.cell) for start, end in steps)])
    # The outermost blocks may be only part of a bin, so neither the width nor the start is taken from them.
    widths = (right - left) / np.arange(1, min((right - left) / 3, 150) + 1.05, 0.05)
    turns = sides / widths[:, None]
    waves = np.exp(2j * np.pi * turns) @ weights
    starts = np.angle(waves) / (2 * np.pi)
    phases = turns - starts[:, None]
    on_edge = np.abs(phases - np.round(phases)) * widths[:, None] <= np.minimum(2.5, widths / 4)[:, None]
    # Narrow bins put any side near an edge, so what chance would give is taken off.
    chance = np.minimum(5 / widths, 0.5)
    fit = (on_edge @ weights / weights.sum() - chance) / (1 - chance)
    # Any multiple of the true count fits as well as it does.
    near = np.abs(widths / widths[np.argmax(fit >= fit.max() - 0.15)] - 1) < 0.04
    best = np.argmax(near * np.abs(waves))
    first, last = (round(side / widths[best] - starts[best]) for side in (left, right))
    return (np.arange(first, max(last, first + 1) + 1) + starts[best]) * widths[best]
