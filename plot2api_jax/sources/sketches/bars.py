"""Recipes made of rectangles: bars, histograms and spans."""

from itertools import pairwise, product

import numpy as np

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches import calls
from plot2api_jax.sources.sketches.geometry import closed, rounded
from plot2api_jax.sources.sketches.plot import Plot


def upright_bars(plot: Plot) -> None:
    _bars(plot, horizontal=False)
    plot.calls.add(calls.BARS)


def horizontal_bars(plot: Plot) -> None:
    _bars(plot, horizontal=True)
    plot.calls.add(calls.HORIZONTAL_BARS)


def histogram(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    plot.axes(omit_y=0.1)
    bins = dice.pick(dice.count(5, 9), dice.count(6, 12), dice.count(9, 20))
    edges = np.linspace(dice.pick(0, dice.between(0.02, 0.15)), dice.between(0.8, 0.98), bins + 1)
    edges[1:-1] += dice.rng.normal(0, 0.1 / bins, bins - 1)
    overlaid = plot.style.colourful and dice.chance(0.08)
    texture = plot.textures(1, empty=0.55)[0]
    for series in range(1 + overlaid):
        shape = _distribution(dice, bins) * dice.between(0.7, 0.92)
        heights = np.clip(shape * dice.rng.normal(1, dice.between(0.05, 0.2), bins), 0.03, 1)
        colour = plot.colour(series)
        outline = colour if dice.chance(0.6) else None
        skyline = plot.at(np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]]))
        manner = dice.weighted({"shared": 5, "separate": 3, "skyline": 1.5})
        if manner == "skyline":
            hand.corners(skyline, outline)
            if dice.chance(0.75):
                for edge, height in zip(edges[1:-1], np.minimum(heights[:-1], heights[1:]), strict=True):
                    hand.line(plot.at(edge, height), plot.at(edge, 0), outline)
        for (left, right), height, before in zip(pairwise(edges), heights, [0, *heights[:-1]], strict=True):
            box = plot.box(left, 0, right, height)
            hand.fill(box, texture, colour)
            for part in ("bar", "histogram"):
                hand.cover(part, box.copy())
            if manner == "shared":
                box[0] = plot.at(left, min(before, height))
            if manner != "skyline":
                hand.corners(box, outline)
    plot.calls.add(calls.HISTOGRAM)
    if dice.chance(0.14):
        with hand.drawing("line"):
            hand.curve(rounded(plot.at((edges[:-1] + edges[1:]) / 2, shape + 0.04)), plot.colour(2))
        plot.calls.add(calls.DENSITY)


def spans(plot: Plot) -> None:
    dice = plot.dice
    rows = dice.count(2, 5)
    levels = (np.arange(rows)[::-1] + 0.6) / (rows + 0.2)
    plot.axes(y_names=levels)
    half = dice.between(0.15, 0.34) / rows
    texture, cascade = plot.textures(1, empty=0.35)[0], rows > 2 and dice.chance(0.35)
    for row, level in enumerate(levels):
        if cascade:
            start = 0.04 + 0.7 * row / rows + dice.between(0, 0.06)
            edges = np.array([start, start + dice.between(0.14, 0.36)])
        else:
            lengths = dice.rng.uniform(0.3, 1.5, 2 * dice.count(1 + (row < 2), 3) + 1)
            edges = (lengths.cumsum() / lengths.sum())[:-1]
        for left, right in edges.reshape(-1, 2):
            box = plot.box(left, level - half, right, level + half)
            plot.hand.cover("lying_bar", box)
            plot.hand.fill(box, texture, plot.colour(row))
            plot.hand.corners(closed(box), plot.colour(row))
    plot.calls.add(calls.SPANS)


def _distribution(dice: Dice, bins: int) -> np.ndarray:
    x = (np.arange(bins) + 0.5) / bins
    kind = dice.weighted({"bell": 5, "skewed": 3, "falling": 1.5, "two peaks": 1.3})
    if kind == "bell":
        shape = np.exp(-(((x - dice.between(0.38, 0.62)) / dice.between(0.22, 0.38)) ** 2))
    elif kind == "skewed":
        shape = (x**1.5 * np.exp(-x * dice.between(5, 8)))[:: dice.pick(1, 1, 1, -1)]
    elif kind == "falling":
        shape = np.exp(-x * dice.between(2.5, 5))
    else:
        shape = np.exp(-(((x - 0.25) / 0.17) ** 2)) + dice.between(0.5, 1.3) * np.exp(-(((x - 0.75) / 0.17) ** 2))
    return shape / shape.max()


def _write_beside(plot: Plot, centres: np.ndarray, lengths: np.ndarray) -> None:
    """Lying bars often have no scale, and read like a list: a name, a bar and a number in each row."""
    dice, writer = plot.dice, plot.writer
    inside, numbered, scale = dice.chance(0.3), dice.chance(0.6), dice.between(0.85, 1.3)
    if dice.chance(0.5):
        plot.hand.line(plot.at(0, 0), plot.at(0, 1))
    for centre, length in zip(centres, lengths, strict=True):
        if inside:
            writer.write(
                writer.phrase(2), plot.at(0.03, centre), "y_tick", align=0, scale=0.8, room=0.85 * length * plot.width
            )
        else:
            writer.write(writer.phrase(2), plot.at(-0.04, centre), "y_tick", align=1, scale=scale, room=110)
        if numbered:
            writer.write(str(round(length * 900)), plot.at(length + 0.03, centre), "value", align=0, scale=scale)


def _bars(plot: Plot, horizontal: bool) -> None:
    dice, hand = plot.dice, plot.hand
    layout = dice.weighted({"single": 62, "grouped": 12 if horizontal else 20, "stacked": 18})
    series = 1 if layout == "single" else dice.pick(2, 2, 3, 3, 4)
    abreast = series if layout == "grouped" else 1
    count = dice.count(2, 4) if layout == "grouped" else dice.pick(2, 3, 3, 4, 4, 5, 5, 6, 7, 8, dice.count(5, 12))
    # Upright bars that touch need something else to say that they are not a histogram.
    touching = layout == "single" and (horizontal or count < (8 if plot.style.colourful else 5)) and dice.chance(0.15)
    pitch = dice.between(0.85, 0.98) / (count + 0.2)
    centres = (np.arange(count) + 0.7 + dice.rng.normal(0, 0 if touching else 0.05, count)) * pitch
    breadth = pitch * (1 if touching else dice.between(0.55 if abreast > 1 else 0.22, 0.86)) / abreast
    values = dice.rng.uniform(dice.pick(0.07, 0.18, 0.3), 1, (count, series))
    if dice.chance(0.55 if horizontal else 0.3):
        values = np.sort(values, axis=0)[:: dice.pick(*[1, 1, -1] if horizontal else [1, -1, -1])]
    if layout == "stacked":
        values = values.cumsum(axis=1)
        values /= values[:, -1:] if dice.chance(0.3) else 1
    values *= dice.between(0.75, 0.96) / values.max()
    base = 0.45 if layout == "single" and count > 3 and dice.chance(0.08) else 0
    if base:
        values = base + values * 0.48 * np.where(dice.rng.permutation(count) % 2, -1, 1)[:, None]
    if horizontal and not base and plot.style.wordy and dice.chance(0.45):
        _write_beside(plot, centres, values.max(axis=1))
    elif horizontal:
        plot.axes(y_names=centres, origin=(base, 0), omit_y=0)
    else:
        plot.axes(x_names=centres, origin=(0, base), omit_y=0.06)

    def at(position: float, value: float) -> np.ndarray:
        return plot.at(value, position) if horizontal else plot.at(position, value)

    textures = plot.textures(series)
    rainbow = series == 1 and (touching or dice.chance(0.35))
    inked, annotated, floored = dice.chance(0.45), dice.chance(0.18), dice.chance(0.3 if plot.has_axes else 0.85)
    borderless = set(textures) <= {"solid", "highlight"} and dice.chance(0.4)
    for bar, part in product(range(count), range(series)):
        near = centres[bar] + breadth * (part % abreast - abreast / 2)
        far = near + breadth * (1 if touching or series > 1 else dice.between(0.87, 1.13))
        low, high = values[bar, part - 1] if layout == "stacked" and part else base, values[bar, part]
        box = np.array([at(near, low), at(near, high), at(far, high), at(far, low)])
        colour = plot.colour(bar if rainbow else part)
        hand.fill(box, textures[part], colour)
        hand.cover("lying_bar" if horizontal else "bar", box)
        if not borderless:
            hand.corners(closed(box) if floored else box, None if inked and textures[part] != "empty" else colour)
        if annotated and layout == "single":
            plot.writer.write(str(round(high * 90)), at(centres[bar], high + 0.06), "value", scale=0.7)
    keys = count if rainbow and plot.style.colourful and count < 7 else series
    plot.legend(keys, textures=textures * (keys // series))
    if layout == "single" and not base and dice.chance(0.07):
        for centre, value in zip(centres, values[:, 0], strict=True):
            ends = value + np.array([-1, 1]) * dice.between(0.05, 0.12)
            with hand.drawing("error"):
                hand.line(at(centre, ends[0]), at(centre, ends[1]))
                for end in ends:
                    hand.line(at(centre - breadth / 5, end), at(centre + breadth / 5, end))
        plot.calls.add(calls.ERROR_BARS)
    elif not horizontal and count > 3 and dice.chance(0.06):
        with hand.drawing("line"):
            hand.corners(plot.at(centres, values.max(axis=1) + dice.rng.uniform(0, 0.15, count)), plot.colour(series))
        plot.calls.add(calls.LINE)
