"""Recipes that show a quantity over a plane."""

from itertools import product

import numpy as np

from plot2api_jax.sources.sketches import calls
from plot2api_jax.sources.sketches.geometry import around, bounds, closed
from plot2api_jax.sources.sketches.plot import Plot


def contours(plot: Plot) -> None:
    dice = plot.dice
    plot.axes()
    hills, angles = dice.pick(1, 1, 2), np.linspace(0, 2 * np.pi, 48)
    for hill in range(hills):
        x, y = (hill + 0.55) / (hills + 0.1), dice.between(0.44, 0.58)
        outline = 1 + sum(
            dice.between(0, 0.3) / waves * np.sin(waves * angles + dice.between(0, 6)) for waves in (2, 3)
        )
        shear = dice.between(-0.4, 0.4)
        for level, size in enumerate(np.linspace(0.37, 0.07, dice.count(3, 6))):
            dx, dy = around((0, 0), size * outline, angles).T
            ring = plot.at(x + (dx + shear * dy) / hills, y + dy)
            plot.hand.curve(ring, plot.colour(level))
            if not level:
                plot.hand.cover("field", ring)
    plot.calls.add(calls.CONTOURS)


def cells(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    x, y = np.linspace(0, 1, dice.count(4, 8)), np.linspace(0, 1, dice.count(4, 6))
    for edge in x:
        hand.line(plot.at(edge, 0), plot.at(edge, 1))
    for edge in y:
        hand.line(plot.at(0, edge), plot.at(1, edge))
    plot.cover_area()
    hand.cover("cells", plot.box(0, 0, 1, 1))
    textures = plot.textures(4, empty=0)
    for column, row in product(range(len(x) - 1), range(len(y) - 1)):
        shade = dice.count(0, 3)
        hand.fill(plot.box(x[column], y[row], x[column + 1], y[row + 1]), textures[shade], plot.colour(shade))
    for middle, name in zip((x[:-1] + x[1:]) / 2, plot.writer.names(len(x) - 1), strict=True):
        plot.writer.write(name, plot.at(middle, -0.07), "x_tick", scale=0.8, room=plot.width / len(x))
    for middle, name in zip((y[:-1] + y[1:]) / 2, plot.writer.names(len(y) - 1), strict=True):
        plot.writer.write(name, plot.at(-0.03, middle), "y_tick", align=1, scale=0.8, room=60)
    plot.legend(4, textures=textures)
    plot.calls.add(calls.CELLS)


def arrows(plot: Plot) -> None:
    dice = plot.dice
    plot.axes(origin=dice.pick((0, 0), (0.5, 0.5)))
    columns, rows = dice.count(4, 7), dice.count(3, 5)
    swirl, twist = dice.chance(0.5), dice.pick(0, np.pi / 2, np.pi / 2, np.pi)
    half = 0.32 * min(plot.width / columns, plot.height / rows)
    for x in np.linspace(0.1, 0.92, columns):
        for y in np.linspace(0.12, 0.9, rows):
            angle = twist + np.arctan2(y - 0.5, x - 0.5) if swirl else twist / 3 + np.sin(3 * x + 2 * y)
            tail, tip = around(plot.at(x, y), np.array([-half, half]) * dice.between(0.7, 1.2), angle)
            plot.hand.line(tail, tip, plot.colour(0))
            plot.hand.arrowhead(tail, tip, plot.colour(0), 7)
    plot.hand.cover("field", plot.box(0.04, 0.05, 0.98, 0.97))
    plot.calls.add(calls.ARROWS)


def mesh(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    for tip in ((0.4, 1), (1.02, 0.2), (0, 0)):
        hand.line(plot.at(0.4, 0.35), plot.at(*tip))
        hand.arrowhead(plot.at(0.4, 0.35), plot.at(*tip))
    u, v = np.meshgrid(np.linspace(-1, 1, 25), np.linspace(-1, 1, 25))
    height = dice.pick(np.exp(-3 * (u**2 + v**2)), (u**2 - v**2 + 1) / 2, (np.sin(3 * u) * np.cos(2 * v) + 1) / 3)
    surface = plot.at(0.5 + 0.27 * u - 0.17 * v, 0.35 - 0.08 * u - 0.15 * v + dice.between(0.35, 0.55) * height)
    stride = dice.pick(3, 4)
    for wire in (*surface[::stride], *surface.swapaxes(0, 1)[::stride]):
        hand.curve(wire, plot.colour(0), 0.85)
    plot.cover_area()
    hand.cover("space", plot.box(0, 0, 1, 1))
    hand.cover("field", bounds(surface.reshape(-1, 2)))
    plot.calls.add(calls.MESH)


def hexagons(plot: Plot) -> None:
    dice = plot.dice
    plot.axes()
    radius, textures = plot.height / dice.between(9, 13), plot.textures(3, empty=0)
    for column, row in product(range(7), range(5)):
        offset = np.array([(column - 3.25 + row % 2 / 2) * np.sqrt(3), (row - 2) * 1.5])
        distance = np.hypot(*offset) + dice.rng.normal(0, 0.6)
        if distance < 4.6:
            cell = around(plot.at(0.5, 0.5) + offset * radius, radius, np.pi / 6 + np.arange(6) * np.pi / 3)
            shade = int(np.clip(2.9 - distance / 1.6, 0, 2))
            plot.hand.fill(cell, textures[shade], plot.colour(shade))
            plot.hand.cover("field", cell)
            plot.hand.corners(closed(cell))
    plot.calls.add(calls.HEXAGONS)
