"""Recipes made of lines: curves, steps and the areas under them."""

from itertools import pairwise

import numpy as np

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches import calls
from plot2api_jax.sources.sketches.geometry import rounded
from plot2api_jax.sources.sketches.plot import Plot

_TRENDS = {
    "zigzag": 3,
    "walk": 6,
    "peaks": 2.5,
    "straight": 1.6,
    "growth": 1.3,
    "saturation": 1.3,
    "sigmoid": 0.8,
    "wave": 1.5,
}


def trend(dice: Dice, kind: str, samples: int) -> np.ndarray:
    """Values that span 0 to 1, shaped like something that people plot."""
    x = np.linspace(0, 1, samples)
    if kind == "walk":
        y = dice.rng.normal(dice.pick(0, 0.5, 0.9), 1, samples).cumsum() + dice.rng.normal(0, 0.6, samples)
    elif kind == "zigzag":
        y = (-1) ** np.arange(samples) * dice.rng.uniform(0.3, 1, samples) + x * dice.pick(0, 2, 5)
    elif kind == "peaks":
        y = dice.drift(samples, dice.between(2, 6)) + x * dice.between(0, 3)
    elif kind == "growth":
        y = (x - dice.pick(0, 0, 0.5)) ** 2 * np.exp(x * dice.between(0, 2))
    elif kind == "saturation":
        y = -np.exp(-x * dice.between(2, 7))
    elif kind == "sigmoid":
        y = np.tanh((x - dice.between(0.35, 0.65)) * dice.between(4, 10))
    elif kind == "wave":
        y = np.sin(x * dice.between(6, 24) + dice.pick(0, 1.57)) * np.exp(-x * dice.pick(0, 0, 2.5))
    else:
        y = x
    y = (y - y.min()) / (np.ptp(y) + 1e-9)
    return 1 - y if dice.chance(0.3) else y


def lines(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    kind = dice.weighted(_TRENDS)
    crossed = dice.chance(0.6 if kind == "wave" else 0.06)
    plot.axes(origin=(dice.pick(0, 0, 0.45), 0.5) if crossed else (0, 0))
    count = dice.weighted({1: 45, 2: 27, 3: 19, 4: 7, 5: 2})
    marked = kind != "wave" and dice.chance(0.22)
    jagged = kind in ("walk", "zigzag")
    angular = marked or (jagged and dice.chance(0.7))
    samples = dice.count(4, 10) if marked else dice.pick(4, 5, 5, 6, 7, 8, 10, 13, 18, 32) if jagged else 48
    x = np.linspace(dice.pick(0, dice.between(0.02, 0.12)), dice.between(0.85, 1), samples)
    shape, named = dice.pick("dot", "dot", "dot", "ring", "cross", "speck"), dice.chance(0.2)
    weight, layered = dice.pick(1, 1, 1.2, 1.6), dice.chance(0.5)
    apart, course = count > 1 and dice.chance(0.3), trend(dice, kind, samples)
    from_corner = not apart and not crossed and dice.chance(0.15)
    for series in range(count):
        span = dice.between(0.25, 0.85) if count == 1 else dice.between(0.25, 0.5 if layered else 0.8)
        if apart:
            span, layered = dice.between(0.35, 0.8) / count, True
        floor = 0.05 + (0.88 - span) * (series / (count - 1) if layered and count > 1 else dice.rng.random())
        y = floor + span * (course if apart and dice.chance(0.7) else trend(dice, kind, samples))
        if from_corner:
            y = np.abs(y - y[0])
        if kind != "straight":
            y += dice.drift(samples, dice.between(3, 9)) * 0.012 * plot.style.sloppiness
        points = plot.at(x + (dice.rng.normal(0, 0.12 / samples, samples) * (x > 0) if angular else 0), y)
        colour = plot.colour(series)
        with hand.drawing("line"):
            if series and dice.chance(0.08 if plot.style.colourful or plot.style.tool == "mouse" else 0.3):
                hand.dashes(points, colour)
            elif angular:
                hand.corners(points, colour, weight)
            else:
                hand.curve(rounded(points, 2), colour, weight)
        if marked:
            for point in points:
                hand.point(point, shape, 3.3, colour)
        if named:
            plot.writer.write(plot.writer.phrase(), points[-1] + (9, -3), "entry", align=0, scale=0.8, colour=colour)
    if not named:
        plot.legend(count)
    plot.calls |= {calls.LINE, calls.MARKERS} if marked else {calls.LINE}
    reference_line(plot, 0.16 if plot.style.wordy else 0.04)


def bare_axes(plot: Plot) -> None:
    plot.axes(origin=plot.dice.pick(*[(0, 0)] * 6 + [(0.5, 0.5)]), omit_y=0, optional=False)


def bells(plot: Plot) -> None:
    dice = plot.dice
    plot.axes(omit_y=0.25, origin=(dice.pick(0, 0, 0, 0, 0.5), 0))
    count = dice.pick(1, 1, 2, 2, 3)
    for series in range(count):
        centre, spread = (series + dice.between(0.7, 1.3)) / (count + 1), dice.between(0.08, 0.22)
        x = np.linspace(max(0.01, centre - 2.6 * spread), min(1, centre + 3.5 * spread), 40)
        widths = np.where(x > centre, spread * dice.pick(1, 1, 1.6), spread)
        y = 0.02 + dice.between(0.5, 0.92) * np.exp(-(((x - centre) / widths) ** 2))
        with plot.hand.drawing("line"):
            plot.hand.curve(plot.at(x + 0.012 * dice.drift(len(x), 4), y), plot.colour(series))
    plot.legend(count)
    plot.calls.add(calls.DENSITY)
    reference_line(plot, 0.25)


def steps(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    kind = dice.weighted({"staircase": 6, "levels": 3, "pulses": 1.5})
    plot.axes(origin=dice.pick(*[(0, 0)] * 5 + [(0.3, 0), (0, 0.4)]))
    joint = dice.weighted({"solid": 6, "none": 2.5, "dashed": 1})
    dotted, falling = joint != "solid" and dice.chance(0.6), dice.chance(0.3)
    count = dice.pick(1, 1, 1, 2) if joint == "solid" else 1
    for series in range(count):
        treads, colour = dice.count(3 if kind == "staircase" else 5, 9), plot.colour(series)
        edges = np.concatenate([[0], dice.rng.uniform(0.6, 1.5, treads).cumsum()])
        edges = 0.01 + 0.95 * edges / edges[-1]
        if kind == "staircase":
            levels = dice.rng.uniform(0.5, 1.5, treads).cumsum()[:: -1 if falling else 1]
            levels = levels / levels.max() * (0.9 - 0.25 * series)
        elif kind == "levels":
            levels = 0.1 + 0.8 * trend(dice, "walk", treads)
        else:
            levels = 0.12 + 0.45 * series + np.arange(treads) % 2 * dice.between(0.5, 0.75) / count
        path = plot.at(np.repeat(edges, 2)[1:-1], np.repeat(levels, 2))
        if joint == "solid":
            with hand.drawing("line"):
                hand.corners(path, colour, 1.15)
            continue
        for side, (start, end) in enumerate(pairwise(path)):
            if side % 2 == 0:
                with hand.drawing("line"):
                    hand.line(start, end, colour, 1.2)
                if dotted:
                    hand.point(start, "dot", 3, colour)
                    hand.point(end, "ring", 3, colour)
            elif joint == "dashed":
                with hand.drawing("line"):
                    hand.dashes([start, end], colour, 0.7)
    plot.legend(count)
    plot.calls.add(calls.STEPS)


def stacked_areas(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    plot.axes()
    count, samples = dice.count(2, 5), dice.count(4, 10)
    growth = np.linspace(dice.pick(0.25, 0.5, 1, 1.4), 1, samples)
    tops = np.cumsum([dice.between(0.4, 1) + 0.8 * trend(dice, "walk", samples) for _ in range(count)], axis=0) * growth
    tops *= 0.95 / (tops[-1] if count > 2 and dice.chance(0.2) else tops.max())
    x, passes = np.linspace(0.005, 0.97, samples), dice.pick(0, 2)
    textures, inked = plot.textures(count, empty=0), dice.chance(0.4)
    # Unshaded layers differ from lines only by the side that closes them.
    unshaded = dice.chance(0.15)
    textures = ["empty"] * count if unshaded else textures
    below = plot.at(x, 0)
    for series, top in enumerate(tops):
        edge = rounded(plot.at(x, top), passes)
        layer = np.vstack([edge, below[::-1]])
        hand.cover("area", layer)
        hand.fill(layer, textures[series], plot.colour(series))
        hand.curve(edge, None if inked else plot.colour(series))
        below = edge
    if unshaded or dice.chance(0.5):
        hand.line(below[-1], plot.at(x[-1], 0))
    plot.legend(count, textures=textures)
    plot.calls.add(calls.STACKED_AREAS)


def shaded_curve(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    plot.axes()
    x, colour = np.linspace(0.02, 0.95, 24), plot.colour(0)
    y = 0.25 + 0.5 * trend(dice, dice.pick("peaks", "peaks", "straight", "saturation"), len(x))
    texture = plot.textures(1, empty=0)[0]
    middle = plot.at(x, y)
    with hand.drawing("line"):
        hand.curve(middle, colour, 1.3)
    if dice.chance(0.4):
        under = np.vstack([middle, plot.at(x[[-1, 0]], 0)])
        hand.cover("area", under)
        hand.fill(under, texture, colour)
        plot.calls.add(calls.AREA)
        return
    margin = np.linspace(dice.between(0.04, 0.12), dice.between(0.1, 0.2), len(x))
    upper, lower = plot.at(x, y + margin), plot.at(x, y - margin)
    # A pale fill keeps the line in the middle visible.
    pale = plot.colour(1) if plot.style.colourful else (165, 165, 170)
    band = np.vstack([upper, lower[::-1]])
    hand.cover("area", band)
    hand.fill(band, texture, pale)
    outline = dice.pick(hand.curve, hand.dashes)
    for edge in (upper, lower):
        outline(edge, colour, 0.7)
    plot.calls |= {calls.BAND, calls.LINE}


def reference_line(plot: Plot, probability: float) -> None:
    """Sometimes add a dashed threshold."""
    dice = plot.dice
    if dice.chance(probability):
        place, upright = dice.between(0.3, 0.8), dice.chance(0.55)
        ends = plot.at(place, [0, 0.97]) if upright else plot.at([0, 1], place)
        with plot.hand.drawing("reference"):
            plot.hand.dashes(ends, dice.pick(None, plot.colour(3)), 0.8)
        plot.calls.add(calls.VERTICAL_REFERENCE if upright else calls.HORIZONTAL_REFERENCE)
