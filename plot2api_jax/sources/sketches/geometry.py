"""Exact shapes, as arrays of points, before a hand disturbs them."""

import numpy as np
from numpy.typing import ArrayLike


def path_length(points: np.ndarray) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def resample(points: np.ndarray, spacing: float) -> np.ndarray:
    """The same path with evenly spaced points."""
    travelled = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
    stops = np.linspace(0, travelled[-1], max(3, int(travelled[-1] / spacing) + 1))
    return np.column_stack([np.interp(stops, travelled, axis) for axis in points.T])


def rounded(points: np.ndarray, passes: int = 3) -> np.ndarray:
    """Cut the corners off a path, keeping its ends (Chaikin's algorithm)."""
    for _ in range(passes):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[:1], cuts.reshape(-1, 2), points[-1:]])
    return points


def around(centre: ArrayLike, radius: ArrayLike, angles: ArrayLike) -> np.ndarray:
    """Page positions of polar coordinates; angles run anticlockwise although the page's y points down."""
    angles = np.asarray(angles)
    return np.asarray(centre) + np.stack([radius * np.cos(angles), radius * -np.sin(angles)], axis=-1)


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([(left, bottom), (left, top), (right, top), (right, bottom)])


def bounds(points: np.ndarray, margin: float = 0) -> np.ndarray:
    (left, top), (right, bottom) = points.min(axis=0) - margin, points.max(axis=0) + margin
    return rectangle(left, top, right, bottom)


def closed(points: np.ndarray) -> np.ndarray:
    return np.vstack([points, points[:1]])


def chords(polygon: np.ndarray, angle: float, spacing: float) -> list[np.ndarray]:
    """Parallel segments that cover the inside of a polygon."""
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    start = polygon @ turn
    end = np.roll(start, -1, axis=0)
    segments = []
    for level in np.arange(start[:, 1].min() + spacing / 2, start[:, 1].max(), spacing):
        crossed = (start[:, 1] <= level) != (end[:, 1] <= level)
        a, b = start[crossed], end[crossed]
        crossings = np.sort(a[:, 0] + (level - a[:, 1]) / (b[:, 1] - a[:, 1]) * (b[:, 0] - a[:, 0]))
        segments += [np.array([(x0, level), (x1, level)]) @ turn.T for x0, x1 in crossings.reshape(-1, 2)]
    return segments
