"""What people write around a plot: titles, remarks, arrows and tables."""

import numpy as np

from plot2api_jax.sources.sketches.geometry import rounded
from plot2api_jax.sources.sketches.panel import Panel


def annotate(panel: Panel, *, sides_free: bool) -> None:
    """Add a title and callouts, and longer notes if no other panel is in the way."""
    dice, writer = panel.dice, panel.writer
    if not panel.style.wordy:
        return
    if dice.chance(0.52):
        place = panel.at(dice.uniform(0.4, 0.6), 1) - (0, dice.uniform(32, 56))
        writer.write(writer.phrase(6), place, "title", scale=dice.uniform(1, 1.35), room=1.1 * panel.width)
        if dice.chance(0.18):
            panel.hand.line(place + np.array([-80, 13]), place + np.array([80, 13]))
    if dice.chance(0.17):
        for _ in range(dice.count(1, 2)):
            _callout(panel)
    if sides_free and dice.chance(0.2):
        corner = dice.pick([panel.at(1.14, 0.45), panel.at(-0.08, 0) + np.array([0, 72])])
        (_table if dice.chance(0.2) else _paragraph)(panel, corner)
    if sides_free and dice.chance(0.12):
        _large_writing(panel)


def _large_writing(panel: Panel) -> None:
    """Writing that outweighs the plot, which must not make the picture pass for notes."""
    dice, writer = panel.dice, panel.writer
    scale = dice.uniform(1.2, 1.9)
    for row in range(dice.count(1, 3)):
        place = panel.at(0.5, 1) - (0, 85 + row * writer.size * scale * 1.3)
        writer.write(writer.phrase(7), place, "title", scale=scale, room=1.3 * panel.width)
    if dice.chance(0.5):
        writer.write(
            writer.phrase(3), panel.at(0, 0.5) - (95, 0), "y_label", degrees=90, scale=scale, room=1.2 * panel.height
        )


def _callout(panel: Panel) -> None:
    dice = panel.dice
    tip = panel.at(dice.uniform(0.4, 0.9), dice.uniform(0.55, 0.85))
    tail = tip + np.array([dice.uniform(20, 70), -dice.uniform(20, 60)])
    bend = (tip + tail) / 2 + dice.normal(0, 12, 2)
    colour = dice.pick([None, panel.colour(4)])
    panel.hand.curve(rounded(np.array([tail, bend, tip])), colour, 0.8)
    panel.hand.arrowhead(bend, tip, colour, 8)
    panel.writer.write(panel.writer.phrase(3), tail + np.array([4, -8]), align=0, scale=0.8, room=130, colour=colour)


def _paragraph(panel: Panel, corner: np.ndarray) -> None:
    dice, writer = panel.dice, panel.writer
    bullet, colour = dice.pick(["", "", "- ", "x = "]), dice.pick([None, None, panel.colour(1)])
    room = 190 if corner[0] > panel.left else panel.width
    for row in range(dice.count(1, 5)):
        place = corner + np.array([0, row * writer.size * 1.3])
        writer.write(bullet + writer.phrase(int(room / 50)), place, align=0, scale=0.9, room=room, colour=colour)


def _table(panel: Panel, corner: np.ndarray) -> None:
    dice, (left, top) = panel.dice, corner
    columns, rows = dice.count(2, 3), dice.count(3, 5)
    panel.hand.line((left, top + 11), (left + 50 * columns, top + 11))
    for column in range(columns):
        x = left + 50 * column
        if column:
            panel.hand.line((x, top - 10), (x, top + 22 * rows - 10))
        for row in range(rows):
            text = str(dice.count(0, 99)) if row else panel.writer.phrase()
            panel.writer.write(text, (x + 25, top + 22 * row), scale=0.8, room=42)
