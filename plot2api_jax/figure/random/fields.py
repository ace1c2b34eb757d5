"""Random panels of grids, arrows and shapes in a plane."""

import itertools
import math
from typing import Any

from plot2api_jax.figure.description import Axis, ColourBar, Panel
from plot2api_jax.figure.random.subject import GROUPS, Subject, given
from plot2api_jax.figure.series import Series


def _plane(series: list[Series], **furniture: Any) -> Panel:
    return Panel(series=series, x=Axis(label="x (m)"), y=Axis(label="y (m)"), **furniture)


def _grid(columns: int, rows: int) -> tuple[list[float], list[float]]:
    cells = list(itertools.product(range(rows), range(columns)))
    return [column for _, column in cells], [row for row, _ in cells]


def _hills(s: Subject) -> dict[str, Any]:
    places, rows = _grid(s.count(8, 11), s.count(7, 9))
    across, up, phase = s.rng.uniform(0.4, 0.8), s.rng.uniform(0.4, 0.8), s.rng.uniform(0, 3)
    shares = (0.55 + 0.4 * math.sin(across * x + phase) * math.cos(up * y) for x, y in zip(places, rows, strict=True))
    return {"place": places, "row": rows, "value": s.scaled(shares)}


def heatmap(s: Subject) -> Panel:
    colour_bar = s.maybe(0.85, ColourBar(label=s.maybe(0.6, s.quantity) or ""))
    if s.chance(0.25):
        series = given("heatmap", _hills(s), variant=s.rng.choice(("mesh", "raster")), colour_map=s.colour_map())
        return _plane([series], colour_bar=colour_bar or ColourBar())
    x, names = s.categories(4, 8), GROUPS[s.group_name].split(",")[: s.count(3, 6)]
    table = {"place": x.categories * len(names), "row": [name for name in names for _ in x.categories]}
    numbers = s.value_format() if colour_bar is None or (not s.small and s.chance(0.55)) else None
    table["value"] = s.values(len(table["place"]), 0.05)
    series = given("heatmap", table, colour_map=s.colour_map(), value_format=numbers)
    return Panel(series=[series], x=x, y=Axis(scale="category", categories=names), colour_bar=colour_bar)


def contour(s: Subject) -> Panel:
    filled = s.chance(0.55)
    series = given("contour", _hills(s), filled=filled, colour_map=s.colour_map() if filled else "viridis")
    return _plane([series], colour_bar=ColourBar(label=s.quantity) if filled else None)


def surface(s: Subject) -> Panel:
    look = {"filled": True, "colour_map": s.colour_map()} if s.chance(0.65) else {"filled": False, **s.groups(1)[0]}
    return _plane([given("surface", _hills(s), **look)], projection="3d", z=Axis(label=s.quantity))


def _swirl(s: Subject) -> dict[str, Any]:
    size, pull = s.count(5, 8), s.rng.uniform(-0.6, 0.6)
    places, values = _grid(size, size)
    offsets = [(x / (size - 1) - 0.45, y / (size - 1) - 0.45) for x, y in zip(places, values, strict=True)]
    d_place, d_value = [round(pull * x - y, 2) for x, y in offsets], [round(pull * y + x, 2) for x, y in offsets]
    return {"place": places, "value": values, "d_place": d_place, "d_value": d_value}


def arrows(s: Subject) -> Panel:
    return _plane([given("arrows", _swirl(s), **s.groups(1)[0])])


def streamlines(s: Subject) -> Panel:
    return _plane([given("streamlines", _swirl(s), **s.groups(1)[0])])


def segment(s: Subject) -> Panel:
    count = s.count(4, 9)
    ranges = {"place": (0, 8), "value": (0, 8), "d_place": (0.8, 3), "d_value": (-3, 3)}
    table = {name: [round(s.rng.uniform(*ends), 1) for _ in range(count)] for name, ends in ranges.items()}
    return _plane([given("segment", table, variant=s.rng.choice((None, "curve", "spoke")), **s.groups(1)[0])])


def rectangle(s: Subject) -> Panel:
    starts = [4 * i + s.rng.randint(0, 1) for i in range(s.count(3, 6))]
    lows = [s.rng.randint(0, 6) for _ in starts]
    table = {"start": starts, "end": [start + s.rng.randint(1, 2) for start in starts], "low": lows}
    table["high"] = [low + s.rng.randint(2, 6) for low in lows]
    return _plane([given("rectangle", table, outline=s.maybe(0.4, "#000000"), **s.groups(1)[0])])


def polygon(s: Subject) -> Panel:
    series = []
    for i, group in enumerate(s.groups(s.count(1, 3))):
        count = s.rng.randint(4, 7)
        corners = [(s.rng.uniform(1.2, 2.4), 2 * math.pi * k / count) for k in range(count)]
        table = {"place": [round(5 * i + radius * math.cos(angle), 1) for radius, angle in corners]}
        table["value"] = [round(2 * (i % 2) + radius * math.sin(angle), 1) for radius, angle in corners]
        series.append(given("polygon", table, **group))
    return _plane(series)


def regions(s: Subject) -> Panel:
    return Panel(series=[Series(mark="map", variant=s.maybe(0.5, "sf"), colour_map=s.colour_map())])
