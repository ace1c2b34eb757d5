"""Prices that open, range and close."""

import numpy as np

from plot2api_jax.sources.unusual.board import Board


def candlestick(board: Board) -> None:
    dice = board.dice
    board.axes(dated=True)
    count, traded = dice.size(10, 120), dice.chance(0.3)
    walk = dice.rng.normal(dice.between(-0.2, 0.2), 1, (count, 8)).cumsum().reshape(count, 8)
    walk = (0.72 if traded else 0.94) - (walk - walk.min()) / np.ptp(walk) * (0.67 if traded else 0.88)
    days = np.arange(count) + np.arange(count) // 5 * dice.pick(0, 0, 2)
    x = 0.03 + 0.94 * days / days[-1]
    half = 0.94 / days[-1] * dice.between(0.25, 0.43)
    rising, falling = dice.pick(
        ("#26a69a", "#ef5350"),
        ("#3d9970", "#ff4136"),
        ("#06982d", "#ae1325"),
        ("#e02020", "#109030"),
        (board.paper, board.ink),
        (board.paper, board.colour(0)),
        (board.colour(0), board.colour(1)),
    )
    inked, ticks = dice.chance(0.3), dice.chance(0.07)
    for at, prices in zip(x, walk, strict=True):
        colour = rising if prices[-1] < prices[1] else falling
        edge = falling if rising == board.paper else board.ink if inked else colour
        board.line(board.at(at, [prices.min() - 0.005, prices.max() + 0.005]), edge)
        if ticks:
            board.line(board.at([at - half, at, at, at + half], prices[[1, 1, -1, -1]]), edge)
        else:
            board.box(board.at([at - half, at + half], prices[[1, -1]]), colour, edge if count < 70 else None)
        if traded:
            volume = board.at([at - half, at + half], [1, 1 - dice.scale(0.04, 0.22)])
            board.box(volume, falling if colour == board.paper else colour, opacity=0.6)
    for series in range(dice.pick(0, 0, 0, 1, 2, 3) if count > 25 else 0):
        window = 4 + 5 * series
        average = np.convolve(walk[:, -1], np.ones(window) / window, "valid")
        board.line(board.at(x[window - 1 :], average), board.colour(series))
