"""Words of many sizes, packed outwards from the middle."""

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.unusual.board import Board


def wordcloud(board: Board) -> None:
    dice = board.dice
    count, bold, upright = dice.size(7, 130), dice.chance(0.55), dice.pick(0, 0.15, 0.3, 0.5)
    slant, scattered = dice.pick(0, 0, 0, 0, 0, 35, -45), dice.chance(0.12)
    sizes = np.maximum(11, dice.between(60, 135) * np.arange(1, count + 1) ** -dice.between(0.35, 0.6))
    spots = dice.rng.uniform(-1, 1, (900, 2))
    # Tried nearest first, the spots fill an ellipse or, by another measure of distance, the whole box.
    spots = spots[np.linalg.norm(spots, dice.pick(2, 2, np.inf), axis=1).argsort()] * board.extent / 2
    turn = np.radians(slant)
    turned = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    case, taken = dice.pick(str.lower, str.lower, str.capitalize, str.upper), np.empty((0, 2, 2))
    for size in sizes:
        word = case(words.title(dice).split()[0].strip(","))
        degrees = dice.pick(0, 30, -30, 60, -60, 90) if scattered else 90 * dice.chance(upright)
        cos, sin = abs(np.cos(np.radians(degrees))), abs(np.sin(np.radians(degrees)))
        half = np.array([[cos, sin], [sin, cos]]) @ (board.font(size, bold=bold).getlength(word), size * 0.85) / 2
        free = spots[(np.abs(spots @ turned) + half < board.extent / 2).all(axis=1)]
        clash = (np.abs(free[:, None, 0] - taken[:, 0, 0]) < half[0] + taken[:, 1, 0] + 2) & (
            np.abs(free[:, None, 1] - taken[:, 0, 1]) < half[1] + taken[:, 1, 1]
        )
        for spot in free[~clash.any(axis=1)][:1]:
            taken = np.concatenate([taken, [[spot, half]]])
            place, colour = board.centre + spot @ turned, board.colour(dice.count(0, 19))
            board.text(place, word, size / board.points, colour=colour, degrees=degrees + slant, bold=bold)
