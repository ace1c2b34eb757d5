"""A long curve that was read from a picture keeps only the vertices that the eye needs."""

import math
from collections import defaultdict
from itertools import pairwise

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.figure.series import Series, Table
from plot2api_jax.writers.places import place_axis, positions, value_axis

LONG = 40  # rows
TOLERANCE = 0.003  # of the axis: about a pixel


def thin(panel: Panel) -> None:
    """Thins the panel's curves in place. Curves with the same places keep the same ones, so that they still stack."""
    alike: dict[tuple, list[Series]] = defaultdict(list)
    for series in panel.series:
        if _is_long_curve(series) and place_axis(panel, series).scale != "category":
            alike[tuple(series.data.place)].append(series)
    for group in alike.values():
        if any(series.stacked for series in group) and any(s.stacked and s not in group for s in panel.series):
            continue
        kept = sorted({row for series in group for row in _needed(panel, series)})
        for series in group:
            series.data = rows_of(series.data, kept)


def rows_of(table: Table, rows: list[int]) -> Table:
    return table.model_copy(update={name: [column[row] for row in rows] for name, column in table if column})


def _is_long_curve(series: Series) -> bool:
    data = series.data
    bare = not (series.marker or series.value_format or data.label or data.row or (series.mark == "line" and data.low))
    read = series.origin in ("measured", "relative")
    return read and bare and series.mark in ("line", "area", "band") and len(data.place) > LONG


def _needed(panel: Panel, series: Series) -> set[int]:
    """The rows that Ramer, Douglas and Peucker's method keeps, with every gap and its neighbours."""
    along = place_axis(panel, series)
    x = _shares(list(positions(series.data.place, along)), along)
    if panel.projection == "polar":
        return set(range(0, len(x), max(1, len(x) // 120))) | {len(x) - 1}
    kept = {0, len(x) - 1}
    for column in filter(None, (series.data.value, series.data.low, series.data.high)):
        y = _shares(column, value_axis(panel, series))
        gaps = [math.isnan(a + b) for a, b in zip(x, y, strict=True)]
        edges = {row + step for row in range(len(x) - 1) if gaps[row] != gaps[row + 1] for step in (0, 1)}
        corners = sorted(edges | {0, len(x) - 1})
        kept |= edges
        todo = [(a, b) for a, b in pairwise(corners) if not gaps[a] and not gaps[b]]
        while todo:
            a, b = todo.pop()
            start, end = complex(x[a], y[a]), complex(x[b], y[b])
            away = ((_distance(complex(x[row], y[row]), start, end), row) for row in range(a + 1, b))
            distance, row = max(away, default=(0.0, a))
            if distance > TOLERANCE:
                kept.add(row)
                todo += [(a, row), (row, b)]
    return kept


def _distance(point: complex, start: complex, end: complex) -> float:
    share = ((point - start) / (end - start)).real if end != start else 0.0
    return abs(point - start - min(max(share, 0.0), 1.0) * (end - start))


def _shares(column: list[float | None], axis: Axis) -> list[float]:
    """Each number as a share of the axis's length; NaN for what is not drawn."""

    def scaled(value: float | None) -> float:
        if value is None or (axis.scale == "log" and value <= 0):
            return math.nan
        return math.log(value) if axis.scale == "log" else value

    values = [scaled(value) for value in column]
    ends = [end for end in map(scaled, axis.limits or column) if not math.isnan(end)] or [0.0]
    return [value / (max(ends) - min(ends) or 1) for value in values]
