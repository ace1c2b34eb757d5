"""Recipes made of separate points: clouds, strips, stems and events."""

import numpy as np

from plot2api_jax.sources.sketches import calls
from plot2api_jax.sources.sketches.curves import reference_line, trend
from plot2api_jax.sources.sketches.plot import Plot

_SHAPES = {"speck": 30, "dot": 30, "ring": 17, "dash": 10, "cross": 11, "plus": 2}


def cloud(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    plot.axes(origin=(0.5, 0.5) if dice.chance(0.06) else (0, 0))
    kind = dice.weighted({"trend": 68, "clusters": 17, "spread": 15})
    count = dice.count(2, 3) if kind == "clusters" else dice.pick(1, 1, 1, 2, 3) if plot.style.colourful else 1
    shapes = [dice.weighted(_SHAPES)] * count
    if count > 1 and dice.chance(0.2 if plot.style.colourful else 0.6):
        shapes = ["ring", "cross", dice.pick("triangle", "square", "dot")][:count]
    total, size = dice.pick(dice.count(6, 20), dice.count(15, 40), dice.count(25, 70)), dice.between(1.8, 4.4)
    bubbles, fitted = shapes[0] in ("ring", "dot") and dice.chance(0.1), kind == "trend" and dice.chance(0.58)
    grid = np.linspace(0.05, 0.95, 24)
    course = trend(dice, dice.weighted({"straight": 8, "growth": 1, "saturation": 1, "peaks": 0.5}), len(grid))
    for series in range(count):
        many = max(6, total // count)
        x = 0.06 + 0.88 * (np.arange(many) + dice.rng.uniform(-1, 2, many)) / many
        fit = dice.between(0.1, 0.3) + course * dice.between(0.35, 0.65)
        if kind == "trend":
            y = np.interp(x, grid, fit) + dice.rng.normal(0, dice.between(0.06, 0.18), many)
        elif kind == "clusters":
            x = dice.rng.normal((series + 0.6) / (count + 0.2), 0.08, many)
            y = dice.rng.normal(dice.between(0.22, 0.78), 0.1, many)
        else:
            y = dice.rng.uniform(0.08, 0.92, many)
        # Points beyond the plot are mirrored back; clipping would line them up along its edge.
        x, y = (0.98 - np.abs(0.94 - np.abs(values - 0.04)) for values in (x, y))
        for point in plot.at(x, y):
            hand.point(point, shapes[series], dice.between(2, 11) if bubbles else size, plot.colour(series))
        if fitted:
            colour = plot.colour(series) if count > 1 else dice.pick(None, plot.colour(0), plot.colour(1))
            with hand.drawing("line"):
                (hand.dashes if dice.chance(0.15) else hand.curve)(plot.at(grid, fit), colour, dice.between(1, 1.4))
    plot.legend(count, shapes=shapes)
    plot.calls |= {calls.POINTS, calls.TREND} if fitted else {calls.POINTS}
    reference_line(plot, 0.05)


def strips(plot: Plot) -> None:
    dice = plot.dice
    count = dice.count(2, 5)
    centres = (np.arange(count) + 0.6) / (count + 0.2)
    plot.axes(x_names=centres)
    shape = dice.weighted(_SHAPES)
    for series, centre in enumerate(centres):
        many = dice.count(6, 16)
        y = dice.between(0.35, 0.65) + dice.rng.triangular(-0.33, 0, 0.33, many)
        for point in plot.at(dice.rng.normal(centre, 0.09 / count, many), y):
            plot.hand.point(point, shape, 2.6, plot.colour(series))
    plot.calls.add(calls.JITTER)


def stems(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    count = dice.pick(dice.count(3, 7), dice.count(5, 11), dice.count(9, 20))
    x = np.linspace(dice.between(0.06, 0.25), dice.between(0.78, 0.94), count)
    kind = dice.weighted({"random": 4, "wave": 2, "decay": 2, "bell": 2, "level": 0.7})
    values = {
        "random": dice.rng.uniform(0.2, 1, count),
        "wave": trend(dice, "peaks", count) * 0.9 + 0.1,
        "decay": np.exp(-np.linspace(0, dice.between(1.3, 3), count)),
        "bell": np.exp(-(np.linspace(-1.4, 1.4, count) ** 2)),
        "level": np.full(count, 0.7),
    }[kind]
    signed = kind in ("random", "wave") and dice.chance(0.55)
    base = 0.45 if signed else dice.pick(0, 0, 0.15, 0.3)
    y = base + ((values - 0.5) * 0.9 if signed else values * (0.88 - base))
    if kind != "random" and dice.chance(0.25):
        y[: count // 4] = base
    plot.axes(origin=(dice.pick(0, 0, float(x[count // 2]), float(x[count // 4])), base), omit_y=0.2)
    tip = dice.weighted({"dot": 55, "ring": 22, "arrow": 13, "cross": 4, "bare": 6})
    size, colour, annotated = dice.between(2.3, 5), plot.colour(0), count < 10 and dice.chance(0.2)
    for foot, head in zip(plot.at(x, base), plot.at(x, y), strict=True):
        with hand.drawing("error"):
            hand.line(foot, head, colour)
        if tip == "arrow":
            hand.arrowhead(foot, head, colour)
        elif tip != "bare":
            hand.point(head, tip, size, colour)
        if annotated:
            plot.writer.write(str(dice.count(1, 9)), head + np.array([5, -15]), "value", scale=0.75)
    plot.calls |= {calls.STEMS} if tip in ("arrow", "bare") else {calls.STEMS, calls.MARKERS}


def events(plot: Plot) -> None:
    dice = plot.dice
    rows = dice.count(2, 5)
    levels = (np.arange(rows) + 0.6) / (rows + 0.2)
    plot.axes(y_names=levels)
    half = dice.between(0.18, 0.33) / rows
    for row, level in enumerate(levels):
        for x in dice.rng.uniform(0.04, 0.97, dice.count(6, 16)):
            with plot.hand.drawing("error"):
                plot.hand.line(plot.at(x, level - half), plot.at(x, level + half), plot.colour(row))
    plot.calls.add(calls.EVENTS)
