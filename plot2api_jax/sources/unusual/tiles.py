"""Charts that tile a rectangle: treemaps, mosaics and waffles."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.unusual.board import Board


def _tiles(weights: np.ndarray, box: np.ndarray) -> Iterator[np.ndarray]:
    """A box for each weight, found by halving the weights and cutting across the longer side."""
    if len(weights) == 1:
        yield box
        return
    shares = weights.cumsum() / weights.sum()
    half, axis = int(np.abs(shares[:-1] - 0.5).argmin()), int(np.argmax(box[1] - box[0]))
    first, second = box.copy(), box.copy()
    first[1, axis] = second[0, axis] = box[0, axis] + shares[half] * (box[1, axis] - box[0, axis])
    yield from _tiles(weights[: half + 1], first)
    yield from _tiles(weights[half + 1 :], second)


def _padded(box: np.ndarray, padding: float) -> np.ndarray:
    return box + np.minimum(padding, (box[1] - box[0]) / 3) * np.array([[1], [-1]])


def treemap(board: Board) -> None:
    dice = board.dice
    nested, shaded = dice.chance(0.55), dice.chance(0.25)
    groups = dice.count(3, 9) if nested else dice.size(5, 70)
    if shaded:
        board.colour_bar(0.5)
    else:
        board.legend(min(groups, 9), 0.2)

    def weights(count: int) -> np.ndarray:
        values = dice.rng.lognormal(0, dice.between(0.5, 1.1), count)
        return -np.sort(-values) if dice.chance(0.75) else values

    edge, padding = dice.pick(board.paper, board.paper, board.ink, None), dice.pick(0, 0, 1.5, 3)
    headed, cornered, named = nested and dice.chance(0.4), dice.chance(0.55), dice.chance(0.85)
    ink, fading, most = dice.pick("white", "black"), 0.45 if edge is None else dice.pick(0, 0.45), dice.size(3, 30)
    for group, outer in enumerate(_tiles(weights(groups), np.array([board.low, board.high]))):
        outer = _padded(outer, padding)
        if headed and (outer[1] - outer[0]).min() > board.points * 4:
            board.box(outer, board.colour(group), edge, 0.55)
            board.text(outer[0] + 3, words.quantity(dice)[:7], 0.9, "la")
            outer = _padded(outer, 5) + np.array([[0, board.points], [0, 0]])
        count = dice.count(2, most) if nested else 1
        for tile, name in zip(_tiles(weights(count), outer), words.names(dice, count + group)[group:], strict=True):
            colour = board.shade(dice.between(0.1, 1)) if shaded else board.colour(group)
            board.box(_padded(tile, padding / 2), colour, edge, 1 - dice.between(0, fading))
            width, height = tile[1] - tile[0]
            if named and width > board.points * 0.55 * len(name) + 8 and height > board.points * 1.6:
                place, anchor = (tile[0] + 6, "la") if cornered else (tile.mean(axis=0), "mm")
                board.text(place, name, 0.9, anchor, colour=ink)


def _cuts(shares: np.ndarray, gap: float) -> np.ndarray:
    """Where each share starts and ends, between 0 and 1."""
    lengths = shares / shares.sum() * (1 - gap * (len(shares) - 1))
    ends = (lengths + gap).cumsum() - gap
    return np.column_stack([ends - lengths, ends])


def mosaic(board: Board) -> None:
    dice = board.dice
    columns, rows, gap = dice.size(2, 8), dice.size(2, 5), dice.pick(0.004, 0.01, 0.02, 0.03)
    colouring = dice.weighted({"rows": 5, "columns": 2, "residuals": 1.5, "grey": 1.5})
    board.legend(rows, 0.4 * (colouring == "rows"))
    board.colour_bar(0.7 * (colouring == "residuals"))
    above = dice.chance(0.5)
    board.inset(left=board.points * 5.5, top=board.points * 2 * above, bottom=board.points * 3.5)
    edge = dice.pick(None, board.ink, board.ink if colouring == "grey" else board.paper)
    numbered, halved = dice.chance(0.35), columns * rows < 13 and dice.chance(0.25)
    usual, row_names = dice.rng.uniform(2, 6, rows), words.names(dice, rows)
    if dice.chance(0.25):
        row_names = []
        for share in np.linspace(0, 1, 5):
            board.text(board.at(-0.015, share), f"{1 - share:.0%}", 0.9, "rm")
    # Columns of clearly unequal widths are what tells a mosaic from stacked bars.
    widths = dice.rng.permutation(np.geomspace(1, dice.between(2, 7), columns))
    for column, (x, name) in enumerate(zip(_cuts(widths, gap), words.names(dice, columns), strict=True)):
        board.text(board.at(x.mean(), -0.035 if above else 1.04), name[:8])
        for row, y in enumerate(_cuts(dice.rng.dirichlet(usual) + 0.02, gap)):
            pieces = _cuts(dice.rng.uniform(1, 4, 1 + halved), gap) * np.ptp(x) + x[0]
            for piece, across in enumerate(pieces):
                colour = {
                    "rows": board.colour(row),
                    "columns": board.colour(column),
                    "residuals": board.shade(dice.between(0, 1)),
                    "grey": "#b0b0b0",
                }[colouring]
                opacity = (1 - 0.7 * row / rows if colouring == "columns" else 1) - 0.25 * piece
                board.box(board.at(across, y), colour, edge, opacity)
                if numbered and np.ptp(y) > 0.05:
                    board.text(board.at(across.mean(), y.mean()), str(round(np.ptp(across) * np.ptp(y) * 900)), 0.9)
            if row_names and not column:
                board.text(board.at(-0.015, y.mean()), row_names[row][:7], anchor="rm")
    if dice.chance(0.6):
        board.text(board.at(0.5, 1) + np.array([0, board.points * 2.8]), words.quantity(dice))


def waffle(board: Board) -> None:
    dice = board.dice
    groups, grids = dice.size(2, 7), dice.pick(1, 1, 1, 1, 2, 3, 4)
    board.legend(groups, 0.75)
    rows = dice.pick(10, 10, 5, dice.size(4, 36))
    columns = dice.pick(10, 10, rows, round(rows * dice.between(1, 2.5))) if grids == 1 else dice.pick(5, 10)
    pitch = (board.extent / (grids * (columns + 1) - 1, rows + (grids > 1))).min()
    corner = board.centre - pitch * np.array([grids * (columns + 1) - 1, rows]) / 2
    half, shape = pitch * dice.between(0.38, 0.47), dice.weighted({"square": 7, "rounded": 1.5, "disc": 1.5})
    cells = list(product(range(columns), range(rows)[:: dice.pick(1, -1)]))
    if dice.chance(0.5):
        cells = [(column, row) for row in range(rows)[:: dice.pick(1, -1)] for column in range(columns)]
    rest = len(board.palette) == 1 or dice.chance(0.3)
    colours = ["#d5d5d5" if rest and group == groups - 1 else board.colour(group) for group in range(groups)]
    for grid, name in enumerate(words.names(dice, grids)):
        limits = dice.rng.dirichlet(np.full(groups, 3)).cumsum() * len(cells) * dice.pick(1, 1, dice.between(0.8, 1))
        origin = corner + np.array([grid * (columns + 1) * pitch, 0])
        for number, cell in enumerate(cells[: round(limits[-1])]):
            centre, colour = origin + (np.array(cell) + 0.5) * pitch, colours[np.searchsorted(limits[:-1], number)]
            radius = {"square": 0, "rounded": half / 2.5, "disc": half}[shape]
            board.pen.rounded_rectangle(np.round([*(centre - half), *(centre + half)]).tolist(), int(radius), colour)
        if grids > 1:
            board.text(origin + np.array([columns * pitch / 2, -6]), name, anchor="mb")
