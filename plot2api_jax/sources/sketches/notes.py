"""What people write around a plot: titles, remarks, arrows and tables."""

import numpy as np

from plot2api_jax.sources.sketches.geometry import rounded
from plot2api_jax.sources.sketches.plot import Plot


def annotate(plot: Plot, *, sides_free: bool) -> None:
    """Add a title and callouts, and longer notes if no other panel is in the way."""
    dice, writer = plot.dice, plot.writer
    if not plot.style.wordy:
        return
    if dice.chance(0.52):
        place = plot.at(dice.between(0.4, 0.6), 1) - (0, dice.between(32, 56))
        writer.write(writer.phrase(6), place, "title", scale=dice.between(1, 1.35), room=1.1 * plot.width)
        if dice.chance(0.18):
            plot.hand.line(place + np.array([-80, 13]), place + np.array([80, 13]))
    if dice.chance(0.17):
        for _ in range(dice.count(1, 2)):
            _callout(plot)
    if sides_free and dice.chance(0.2):
        corner = dice.pick(plot.at(1.14, 0.45), plot.at(-0.08, 0) + np.array([0, 72]))
        (_table if dice.chance(0.2) else _paragraph)(plot, corner)
    if sides_free and dice.chance(0.12):
        _large_writing(plot)


def _large_writing(plot: Plot) -> None:
    """Writing that outweighs the plot, which must not make the picture pass for notes."""
    dice, writer = plot.dice, plot.writer
    scale = dice.between(1.2, 1.9)
    for row in range(dice.count(1, 3)):
        place = plot.at(0.5, 1) - (0, 85 + row * writer.size * scale * 1.3)
        writer.write(writer.phrase(7), place, "title", scale=scale, room=1.3 * plot.width)
    if dice.chance(0.5):
        writer.write(
            writer.phrase(3), plot.at(0, 0.5) - (95, 0), "y_label", degrees=90, scale=scale, room=1.2 * plot.height
        )


def _callout(plot: Plot) -> None:
    dice = plot.dice
    tip = plot.at(dice.between(0.4, 0.9), dice.between(0.55, 0.85))
    tail = tip + np.array([dice.between(20, 70), -dice.between(20, 60)])
    bend = (tip + tail) / 2 + dice.rng.normal(0, 12, 2)
    colour = dice.pick(None, plot.colour(4))
    plot.hand.curve(rounded(np.array([tail, bend, tip])), colour, 0.8)
    plot.hand.arrowhead(bend, tip, colour, 8)
    plot.writer.write(plot.writer.phrase(3), tail + np.array([4, -8]), align=0, scale=0.8, room=130, colour=colour)


def _paragraph(plot: Plot, corner: np.ndarray) -> None:
    dice, writer = plot.dice, plot.writer
    bullet, colour = dice.pick("", "", "- ", "x = "), dice.pick(None, None, plot.colour(1))
    room = 190 if corner[0] > plot.left else plot.width
    for row in range(dice.count(1, 5)):
        place = corner + np.array([0, row * writer.size * 1.3])
        writer.write(bullet + writer.phrase(int(room / 50)), place, align=0, scale=0.9, room=room, colour=colour)


def _table(plot: Plot, corner: np.ndarray) -> None:
    dice, (left, top) = plot.dice, corner
    columns, rows = dice.count(2, 3), dice.count(3, 5)
    plot.hand.line((left, top + 11), (left + 50 * columns, top + 11))
    for column in range(columns):
        x = left + 50 * column
        if column:
            plot.hand.line((x, top - 10), (x, top + 22 * rows - 10))
        for row in range(rows):
            text = str(dice.count(0, 99)) if row else plot.writer.phrase()
            plot.writer.write(text, (x + 25, top + 22 * row), scale=0.8, room=42)
