"""Recipes made of separate points: clouds, strips, stems and events."""

import numpy as np

from plot2api_jax.sources.sketches import marks
from plot2api_jax.sources.sketches.curves import reference_line, trend
from plot2api_jax.sources.sketches.panel import Panel

_SHAPES = {"speck": 30, "dot": 30, "ring": 17, "dash": 10, "cross": 11, "plus": 2}


def cloud(panel: Panel) -> None:
    dice, hand = panel.dice, panel.hand
    panel.axes(origin=(0.5, 0.5) if dice.chance(0.06) else (0, 0))
    kind = dice.weighted({"trend": 68, "clusters": 17, "spread": 15})
    count = dice.count(2, 3) if kind == "clusters" else dice.pick([1, 1, 1, 2, 3]) if panel.style.colourful else 1
    shapes = [dice.weighted(_SHAPES)] * count
    if count > 1 and dice.chance(0.2 if panel.style.colourful else 0.6):
        shapes = ["ring", "cross", dice.pick(["triangle", "square", "dot"])][:count]
    total, size = dice.pick([dice.count(6, 20), dice.count(15, 40), dice.count(25, 70)]), dice.uniform(1.8, 4.4)
    bubbles, fitted = shapes[0] in ("ring", "dot") and dice.chance(0.1), kind == "trend" and dice.chance(0.58)
    grid = np.linspace(0.05, 0.95, 24)
    course = trend(dice, dice.weighted({"straight": 8, "growth": 1, "saturation": 1, "peaks": 0.5}), len(grid))
    for series in range(count):
        many = max(6, total // count)
        x = 0.06 + 0.88 * (np.arange(many) + dice.uniform(-1, 2, many)) / many
        fit = dice.uniform(0.1, 0.3) + course * dice.uniform(0.35, 0.65)
        if kind == "trend":
            y = np.interp(x, grid, fit) + dice.normal(0, dice.uniform(0.06, 0.18), many)
        elif kind == "clusters":
            x = dice.normal((series + 0.6) / (count + 0.2), 0.08, many)
            y = dice.normal(dice.uniform(0.22, 0.78), 0.1, many)
        else:
            y = dice.uniform(0.08, 0.92, many)
        # Points beyond the plot are mirrored back; clipping would line them up along its edge.
        x, y = (0.98 - np.abs(0.94 - np.abs(values - 0.04)) for values in (x, y))
        for point in panel.at(x, y):
            hand.point(point, shapes[series], dice.uniform(2, 11) if bubbles else size, panel.colour(series))
        if fitted:
            colour = panel.colour(series) if count > 1 else dice.pick([None, panel.colour(0), panel.colour(1)])
            with hand.drawing("line"):
                (hand.dashes if dice.chance(0.15) else hand.curve)(panel.at(grid, fit), colour, dice.uniform(1, 1.4))
    panel.legend(count, shapes=shapes)
    panel.marks |= {marks.POINTS, marks.TREND} if fitted else {marks.POINTS}
    reference_line(panel, 0.05)


def strips(panel: Panel) -> None:
    dice = panel.dice
    count = dice.count(2, 5)
    centres = (np.arange(count) + 0.6) / (count + 0.2)
    panel.axes(x_names=centres)
    shape = dice.weighted(_SHAPES)
    for series, centre in enumerate(centres):
        many = dice.count(6, 16)
        y = dice.uniform(0.35, 0.65) + dice.triangular(-0.33, 0, 0.33, many)
        for point in panel.at(dice.normal(centre, 0.09 / count, many), y):
            panel.hand.point(point, shape, 2.6, panel.colour(series))
    panel.marks.add(marks.JITTER)


def stems(panel: Panel) -> None:
    dice, hand = panel.dice, panel.hand
    count = dice.pick([dice.count(3, 7), dice.count(5, 11), dice.count(9, 20)])
    x = np.linspace(dice.uniform(0.06, 0.25), dice.uniform(0.78, 0.94), count)
    kind = dice.weighted({"random": 4, "wave": 2, "decay": 2, "bell": 2, "level": 0.7})
    values = {
        "random": dice.uniform(0.2, 1, count),
        "wave": trend(dice, "peaks", count) * 0.9 + 0.1,
        "decay": np.exp(-np.linspace(0, dice.uniform(1.3, 3), count)),
        "bell": np.exp(-(np.linspace(-1.4, 1.4, count) ** 2)),
        "level": np.full(count, 0.7),
    }[kind]
    signed = kind in ("random", "wave") and dice.chance(0.55)
    base = 0.45 if signed else dice.pick([0, 0, 0.15, 0.3])
    y = base + ((values - 0.5) * 0.9 if signed else values * (0.88 - base))
    if kind != "random" and dice.chance(0.25):
        y[: count // 4] = base
    panel.axes(origin=(dice.pick([0, 0, float(x[count // 2]), float(x[count // 4])]), base), omit_y=0.2)
    tip = dice.weighted({"dot": 55, "ring": 22, "arrow": 13, "cross": 4, "bare": 6})
    size, colour, annotated = dice.uniform(2.3, 5), panel.colour(0), count < 10 and dice.chance(0.2)
    for foot, head in zip(panel.at(x, base), panel.at(x, y), strict=True):
        with hand.drawing("error"):
            hand.line(foot, head, colour)
        if tip == "arrow":
            hand.arrowhead(foot, head, colour)
        elif tip != "bare":
            hand.point(head, tip, size, colour)
        if annotated:
            panel.writer.write(str(dice.count(1, 9)), head + np.array([5, -15]), "value", scale=0.75)
    panel.marks |= {marks.STEMS} if tip in ("arrow", "bare") else {marks.STEMS, marks.MARKERS}


def events(panel: Panel) -> None:
    dice = panel.dice
    rows = dice.count(2, 5)
    levels = (np.arange(rows) + 0.6) / (rows + 0.2)
    panel.axes(y_names=levels)
    half = dice.uniform(0.18, 0.33) / rows
    for row, level in enumerate(levels):
        for x in dice.uniform(0.04, 0.97, dice.count(6, 16)):
            with panel.hand.drawing("error"):
                panel.hand.line(panel.at(x, level - half), panel.at(x, level + half), panel.colour(row))
    panel.marks.add(marks.EVENTS)
