"""Nodes and the lines between them: networks and trees."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches.geometry import around
from plot2api_jax.sources.unusual.board import Board


def _graph(dice: Dice, groups: np.ndarray) -> np.ndarray:
    """Pairs of nodes, mostly within a group. In some graphs, nodes with many links attract more."""
    degrees, hubs, extra = np.ones(len(groups)), dice.pick(0, 1, 2.2), dice.pick(0, 0.3, 1, 2.5)
    edges = []
    for node in range(1, len(groups)):
        odds = degrees[:node] ** hubs * np.where(groups[:node] == groups[node], 1, 0.01)
        for other in set(dice.rng.choice(node, 1 + dice.rng.poisson(extra), p=odds / odds.sum())):
            edges.append((other, node))
            degrees[[int(other), node]] += 1
    return np.array(edges)


def _springs(dice: Dice, count: int, edges: np.ndarray) -> np.ndarray:
    """Fruchterman and Reingold's layout, in the unit square."""
    linked = np.zeros((count, count))
    linked[edges[:, 0], edges[:, 1]] = linked[edges[:, 1], edges[:, 0]] = 1
    places, rest = dice.rng.random(count) + 1j * dice.rng.random(count), count**-0.5
    for step in np.linspace(0.15, 0.005, 45):
        apart = places[:, None] - places
        distance = np.maximum(np.abs(apart), 0.01)
        force = (apart * (rest**2 / distance**2 - linked * distance / rest)).sum(axis=1) - (places - places.mean()) / 2
        places += force / np.maximum(np.abs(force), step) * step
    points = np.column_stack([places.real, places.imag])
    return (points - points.min(axis=0)) / np.ptp(points, axis=0)


def _arcs(board: Board, edges: np.ndarray, count: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """Nodes in a row or a column, with half ellipses for links."""
    in_a_row = board.dice.chance(0.75)
    stops, angles = np.linspace(0.02, 0.98, count), np.linspace(0, np.pi, 24)

    def at(along: ArrayLike, out: ArrayLike) -> np.ndarray:
        return board.at(along, 0.85 - np.asarray(out)) if in_a_row else board.at(0.15 + np.asarray(out), along)

    rise = 0.8 / np.ptp(stops[edges], axis=1).max()
    return at(stops, 0), [
        at((a + b) / 2 - (b - a) / 2 * np.cos(angles), abs(b - a) * rise * np.sin(angles)) for a, b in stops[edges]
    ]


def network(board: Board) -> None:
    dice = board.dice
    layout = dice.weighted({"springs": 74, "circle": 12, "arcs": 14})
    count = dice.size(6, 130 if layout == "springs" else 50)
    groups = np.sort(dice.rng.integers(0, dice.size(1, 2 + count // 10), count))
    edges = _graph(dice, groups)
    board.legend(int(groups.max()) + 1, 0.15)
    if dice.chance(0.1):
        board.box([board.low, board.high], None, board.ink)
    radius = float(np.clip(dice.scale(35, 120) / count**0.55, 3, 34))
    board.inset(*[radius * 1.6] * 4)
    if layout == "arcs":
        places, paths = _arcs(board, edges, count)
        radius = min(radius, 200 / count)
    else:
        ring = around(board.centre, board.extent.min() / 2, np.arange(count) * 2 * np.pi / count)
        places = ring if layout == "circle" else board.at(*_springs(dice, count, edges).T)
        along, bow = np.linspace(0, 1, 10)[:, None], dice.pick(0, 0, 0, 0, 0.6) * np.array([1, -1])
        paths = [a + (b - a) * along + (b - a)[::-1] * bow * along * (1 - along) for a, b in places[edges]]
    ink, weighted = dice.pick(board.ink, "#999999", "#999999", "#bbbbbb", None), dice.chance(0.25)
    directed = layout != "arcs" and count < 30 and dice.chance(0.3)
    for (node, _), path in zip(edges, paths, strict=True):
        colour = ink or board.colour(groups[node])
        board.line(path, colour, dice.scale(1, 7) if weighted else 2 if count < 60 else 1.4, 0.8)
        if directed:
            dx, dy = path[-2] - path[-1]
            tip = around(path[-1], radius, angle := np.arctan2(-dy, dx))
            board.polygon(np.vstack([tip, around(tip, 14, [angle - 0.35, angle + 0.35])]), colour)
    degrees = np.bincount(edges.ravel())
    radii = radius * (degrees / degrees.mean()) ** dice.pick(0, 0, 0.4)
    edge, named = dice.pick(None, board.paper, board.ink), count < 60 and dice.chance(0.6)
    for place, size, group, name in zip(places, radii, groups, words.names(dice, count), strict=True):
        board.disc(place, size, board.colour(int(group)), edge)
        if named and layout == "arcs" and places[0, 1] == places[1, 1]:
            board.text(place + np.array([0, size + 6]), name[:8], 0.8, "rm", degrees=90)
        elif named:
            board.text(place - (0 if radius > 14 else size + 4, 0), name[:8], 0.8, "mm" if radius > 14 else "rm")


class _Node(NamedTuple):
    place: float  # among the leaves
    depth: float  # 0 at the root and 1 at the tips
    group: int
    children: list[_Node]


def _tree(dice: Dice, leaves: np.ndarray, depth: float, group: int, levels: int) -> _Node:
    """A hierarchy of so many even `levels` or, with none, a clustering's binary tree."""
    if len(leaves) == 1:
        return _Node(leaves[0], 1, group, [])
    step = 1 / levels if levels else (1 - depth) * dice.between(0.12, 0.6)
    branches = len(leaves) if depth + step > 0.999 else min(len(leaves), dice.count(2, 5) if levels else 2)
    cuts = np.sort(dice.rng.choice(np.arange(1, len(leaves)), branches - 1, replace=False))
    children = [
        _tree(dice, part, depth + step, group or (dice.count(1, 9) if depth + step > 0.3 else 0), levels)
        for part in np.split(leaves, cuts)
    ]
    return _Node((children[0].place + children[-1].place) / 2, depth, group, children)


def _orient(board: Board, direction: str) -> Callable[[ArrayLike, ArrayLike], np.ndarray]:
    """The map from a place among the leaves and a depth to pixels, with room left for the leaves' names."""

    def at(place: ArrayLike, depth: ArrayLike) -> np.ndarray:
        reach = 0.03 + 0.82 * np.asarray(depth)
        if direction == "round":
            return around(board.centre, (reach - 0.03) * board.extent.min() / 2, np.asarray(place) * 2 * np.pi)
        return (
            board.at(place, reach)
            if direction == "down"
            else board.at(1 - reach if direction == "left" else reach, place)
        )

    return at


def dendrogram(board: Board) -> None:
    dice = board.dice
    direction, levels = dice.weighted({"down": 40, "right": 28, "left": 8, "round": 24}), dice.pick(0, 0, 0, 0, 2, 3, 4)
    count = dice.size(24, 130) if direction == "round" else dice.size(6, 80)
    if not levels and direction != "round" and dice.chance(0.6):
        board.axes(across=direction != "down", upwards=direction == "down")
    at, along = _orient(board, direction), np.linspace(0, 1, 16)
    link = (
        dice.pick("curve", "curve", "curve", "straight", "elbow") if levels else dice.pick(*["elbow"] * 11, "straight")
    )
    coloured, dotted, named = dice.chance(0.45), dice.chance(0.75 if levels else 0.12), dice.chance(0.85)
    ink, width = dice.pick("#999999", "#bbbbbb") if levels else board.ink, dice.pick(2, 2, 3)
    names, scale = words.names(dice, count), min(0.9, (1500 if direction == "round" else 520) / count / board.points)
    waiting = [_tree(dice, (np.arange(count) + 0.5) / count, 0, 0, levels)]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        for child in node.children:
            sideways = {"curve": along**2 * (3 - 2 * along), "straight": along, "elbow": np.minimum(1, along * 15 / 14)}
            down = along == 1 if link == "elbow" else along
            path = at(
                node.place + (child.place - node.place) * sideways[link], node.depth + (child.depth - node.depth) * down
            )
            board.line(path, board.colour(node.group) if coloured else ink, width)
        if dotted:
            board.disc(at(node.place, node.depth), min(7, 2 + 100 / count), board.colour(node.group * coloured))
        if named and not node.children:
            degrees = {"down": -90, "round": node.place * 360}.get(direction, 0)
            board.text(
                at(node.place, 1.025), names.pop()[:9], scale, "rm" if direction == "left" else "lm", degrees=degrees
            )
