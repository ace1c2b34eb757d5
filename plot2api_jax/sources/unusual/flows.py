"""Ribbons between groups: Sankey, alluvial and chord diagrams."""

from itertools import pairwise

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches.geometry import around
from plot2api_jax.sources.unusual.board import Board


def _flows(dice: Dice, counts: list[int]) -> list[np.ndarray]:
    """What passes from each node of a column to each of the next. Some routes start late or end early."""
    flows = [np.zeros(shape) for shape in pairwise(counts)]
    ragged, mixing = dice.pick(0, 0, 0.3), dice.between(0.08, 0.5)
    for _ in range(int(max(counts) * dice.between(1.5, 5))):
        level, weight = dice.between(0, 1), dice.scale(1, 12)
        route = [int(np.clip(dice.rng.normal(level, mixing), 0, 0.999) * count) for count in counts]
        first, last = int(dice.chance(ragged)), len(flows) - dice.chance(ragged)
        for column in range(first, last) if first < last else range(len(flows)):
            flows[column][route[column], route[column + 1]] += weight
    return flows


def sankey(board: Board) -> None:
    dice = board.dice
    most, alluvial = dice.size(3, 14), dice.chance(0.25)
    counts = [dice.count(2, most) for _ in range(dice.size(2, 6))]
    flows = _flows(dice, counts)
    arriving = [np.zeros(counts[0]), *(flow.sum(axis=0) for flow in flows)]
    leaving = [*(flow.sum(axis=1) for flow in flows), np.zeros(counts[-1])]
    sizes = [np.maximum(*pair) for pair in zip(arriving, leaving, strict=True)]
    if alluvial and dice.chance(0.6):
        board.axes()
    gap = dice.pick(0, 0, 0.01) if alluvial else dice.between(0.12, 0.45) / most
    unit = min((0.98 - gap * len(size)) / (size.sum() + 1e-9) for size in sizes)
    tops = []
    for size in sizes:
        steps = size * unit + gap * (size > 0) * (1 if alluvial else dice.rng.uniform(0.6, 1, len(size)))
        tops.append(steps.cumsum() - steps + (1 - steps.sum()) * dice.pick(0.5, dice.between(0, 1)))
    breadth = dice.between(0.06, 0.3 / len(counts) + 0.02) if alluvial else dice.between(0.008, 0.04)
    lefts = np.linspace(0.01, 0.99 - breadth, len(counts))
    along = np.linspace(0, 1, 24)
    ease = along if dice.chance(0.08) else along**2 * (3 - 2 * along)
    grey, opacity, firsts = dice.chance(0.1 if alluvial else 0.4), dice.between(0.3, 0.7), np.cumsum([0, *counts])
    for column, flow in enumerate(flows):
        x = lefts[column] + breadth + along * (lefts[1] - lefts[0] - breadth)
        starts = tops[column][:, None] + (flow.cumsum(axis=1) - flow) * unit
        ends = tops[column + 1] + (flow.cumsum(axis=0) - flow) * unit
        for source, target in np.argwhere(flow):
            y = starts[source, target] * (1 - ease) + ends[source, target] * ease
            ribbon = np.vstack([board.at(x, y), board.at(x, y + flow[source, target] * unit)[::-1]])
            board.polygon(ribbon, "#909090" if grey else board.colour(firsts[column] + source), opacity=opacity)
    plain, edge = dice.chance(0.6 if alluvial else 0.1), dice.pick(None, board.ink)
    named = dice.chance(0.85)
    for column, left in enumerate(lefts):
        for node, name in enumerate(words.names(dice, counts[column])):
            top, height = tops[column][node], sizes[column][node] * unit
            if not height:
                continue
            fill = board.paper if plain else board.colour(firsts[column] + node)
            board.box(board.at([left, left + breadth], [top, top + height]), fill, board.ink if plain else edge)
            share, anchor = (0.5, "mm") if alluvial else (1.3, "lm") if left < 0.6 else (-0.3, "rm")
            if named:
                board.text(board.at(left + breadth * share, top + height / 2), name, 0.85, anchor)


def _bend(board: Board, radius: float, start: float, end: float) -> np.ndarray:
    """A curve between two angles of the rim, pulled towards the centre."""
    along = np.linspace(0, 1, 20)[:, None]
    first, last = around((0, 0), radius, [start, end])
    return board.centre + (1 - along) ** 2 * first + along**2 * last


def chord(board: Board) -> None:
    dice = board.dice
    count = dice.size(3, 30)
    board.legend(min(count, 12), 0.2)
    flow = dice.rng.lognormal(0, dice.between(0.4, 1.2), (count, count))
    linked = (dice.rng.random(flow.shape) < dice.between(1, 4) / count) | np.roll(np.eye(count, dtype=bool), 1, axis=0)
    flow *= linked | linked.T
    named, ticked, threads = dice.chance(0.75), dice.chance(0.35), count > 9 and dice.chance(0.35)
    rim = board.extent.min() / 2 * (0.78 if named else 0.94)
    inner = rim * dice.between(0.86, 0.97)
    gap, reach = dice.between(0.1, 0.9) / count, inner - dice.pick(0, 0, 6)
    flow *= (2 * np.pi - gap * count) / flow.sum()
    ends = flow.cumsum().reshape(flow.shape) + gap * np.arange(count)[:, None] + dice.between(0, 6)
    opacity, edge = dice.between(0.4, 1), dice.pick(None, None, board.ink, board.paper)
    for pair in dice.shuffled(np.argwhere(np.triu(flow)).tolist()):
        near, far = (np.linspace(ends[i, j] - flow[i, j], ends[i, j], 14) for i, j in (pair, pair[::-1]))
        colour = board.colour(dice.pick(*pair))
        if threads:
            for start, end in zip(near[::5], far[::-5], strict=True):
                board.line(_bend(board, reach, start, end), colour, 2, opacity)
            continue
        there = [around(board.centre, reach, near), _bend(board, reach, near[-1], far[0])]
        back = [around(board.centre, reach, far), _bend(board, reach, far[-1], near[0])]
        board.polygon(np.vstack(there + back * (pair[0] != pair[1])), colour, edge if count < 9 else None, opacity)
    for group, name in enumerate(words.names(dice, count)):
        arc = np.linspace(ends[group, 0] - flow[group, 0], ends[group, -1], 30)
        band = np.vstack([around(board.centre, rim, arc), around(board.centre, inner, arc[::-1])])
        board.polygon(band, board.colour(group), edge)
        for angle in np.arange(arc[0], arc[-1], 0.08) if ticked else ():
            board.line(around(board.centre, np.array([rim, rim + 8]), angle), board.ink)
        if named:
            anchor, turn = ("lm", 0) if count > 7 else ("mb", -90)
            place = around(board.centre, rim + 14, arc[15])
            board.text(place, name[:9], 0.9, anchor, degrees=np.degrees(arc[15]) + turn)
