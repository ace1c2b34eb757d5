"""Recipes that summarise a spread: boxes, violins and error bars."""

import numpy as np
from numpy.typing import ArrayLike

from plot2api_jax.sources.sketches import calls
from plot2api_jax.sources.sketches.curves import trend
from plot2api_jax.sources.sketches.geometry import closed
from plot2api_jax.sources.sketches.plot import Plot


def boxes(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    horizontal = dice.chance(0.33)
    count = dice.pick(*[1, 1, 2, 2, 3, 4] if horizontal else [1, 2, 2, 3, 3, 3, 4, 4, 5, 6])
    centres = (np.arange(count) + 0.6) / (count + 0.2)
    if horizontal:
        plot.axes(y_names=centres, omit_y=0.7 if count == 1 else 0.1)
    else:
        plot.axes(x_names=centres)

    def at(position: ArrayLike, value: ArrayLike) -> np.ndarray:
        return plot.at(value, position) if horizontal else plot.at(position, value)

    breadth = min(dice.between(0.17, 0.35) / count, 0.17)
    cap = dice.pick(0, 0, 0.35, 0.6, 0.9)
    texture, outliers, rainbow = plot.textures(1, empty=0.7)[0], dice.chance(0.35), dice.chance(0.6)
    whisker = hand.dashes if dice.chance(0.08) else hand.corners
    for series, centre in enumerate(centres):
        gaps = dice.rng.uniform(0.6, 1.6, 4)
        reach = dice.between(0.6 if count == 1 else 0.42, 0.78)
        low, first, median, third, high = dice.between(0.06, 0.9 - reach) + reach * np.r_[0, gaps.cumsum()] / gaps.sum()
        colour = plot.colour(series if rainbow else 0)
        sides = centre + np.array([-1, 1]) * breadth * dice.between(0.88, 1.12)
        box = at(np.repeat(sides, 2), [first, third, third, first])
        hand.cover("box", box)
        hand.fill(box, texture, colour)
        hand.corners(closed(box), colour)
        hand.corners(at(sides, median), colour, dice.pick(1, 1, 1.4))
        for hinge, end in ((first, low), (third, high)):
            with hand.drawing("error"):
                whisker(at(centre, [hinge, end]), colour)
                if cap:
                    hand.corners(at(centre + (sides - centre) * cap, end), colour)
        if outliers:
            shape = dice.pick("dot", "ring", "speck", "cross")
            for distance in dice.rng.uniform(0.04, 0.15, dice.count(0, 3)):
                hand.point(at(centre, high + distance), shape, 2.5, colour)
        if count == 1 and horizontal and dice.chance(0.5):
            for value in (low, first, median, third, high):
                plot.writer.write(plot.writer.phrase()[:3], at(sides[1] + 0.09, value), scale=0.8)
    plot.calls.add(calls.BOXES)


def violins(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    count = dice.count(2, 4)
    centres = (np.arange(count) + 0.6) / (count + 0.2)
    plot.axes(x_names=centres)
    texture, spined = plot.textures(1, empty=0.6)[0], dice.chance(0.6)
    along = np.linspace(0, 1, 26)
    for series, centre in enumerate(centres):
        bulges = sum(np.exp(-(((along - peak) / 0.18) ** 2)) for peak in dice.rng.uniform(0.22, 0.75, dice.count(1, 2)))
        half = (bulges + 0.1) * np.sqrt(np.abs(np.sin(along * np.pi)))
        half *= dice.between(0.22, 0.38) / count / half.max()
        y = np.linspace(dice.between(0.05, 0.25), dice.between(0.7, 0.97), len(along))
        left, right = plot.at(centre - half, y), plot.at(centre + half, y)
        body = np.vstack([left, right[::-1]])
        hand.cover("violin", body)
        hand.fill(body, texture, plot.colour(series))
        for side in (left, right):
            hand.curve(side, plot.colour(series))
        if spined:
            with hand.drawing("error"):
                hand.line(plot.at(centre, y[4]), plot.at(centre, y[-5]))
            hand.point(plot.at(centre, y[half.argmax()]), "dot", 3)
    plot.calls.add(calls.VIOLINS)


def error_bars(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    count, horizontal = dice.count(3, 8), dice.chance(0.18)
    positions = (np.arange(count) + 0.6) / (count + 0.2)
    plot.axes(y_names=positions if horizontal else ())
    values = 0.25 + 0.5 * trend(dice, dice.pick("walk", "walk", "straight", "saturation"), count)
    points = plot.at(values, positions) if horizontal else plot.at(positions, values)
    along = np.array([plot.width, 0] if horizontal else [0, plot.height])
    cap = dice.pick(0, 5, 7, 10) * np.sign(along[::-1])
    shape, colour = dice.pick("dot", "dot", "dot", "ring", "cross", "square", "speck"), plot.colour(0)
    for point in points:
        reach = along * dice.between(0.07, 0.19)
        hand.point(point, shape, 3.4, colour)
        with hand.drawing("error"):
            hand.line(point - reach, point + reach, colour)
            for end in (point - reach, point + reach) if cap.any() else ():
                hand.line(end - cap, end + cap, colour)
    capped = calls.HORIZONTAL_ERROR_BARS if horizontal else calls.ERROR_BARS
    plot.calls |= {capped, calls.MARKERS} if cap.any() else {calls.POINT_RANGES}
    if not horizontal and dice.chance(0.35):
        with hand.drawing("line"):
            hand.corners(points, colour)
        plot.calls.add(calls.LINE)
