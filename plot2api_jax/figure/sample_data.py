"""Made-up numbers for every mark, in groups that suit one pair of axes."""

import dataclasses
import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from plot2api_jax.figure.series import Numbers, Table


@dataclasses.dataclass(frozen=True)
class Ground:
    """Tables that can be drawn together, bottom first. A key is a mark, or a mark and its variant."""

    labels: tuple[str, str]  # of the places and the values
    tables: Mapping[str, Table]
    home: str  # the keys that are shown here when they are alone
    spot: tuple[float, float] = (1, 1)  # a place and a value for reference lines
    projection: Literal["cartesian", "polar", "3d"] = "cartesian"
    turns: bool = False  # whether it makes sense lying down


def _rounded(values: Iterable[float], digits: int = 1) -> list[float]:
    return [round(value, digits) + 0.0 for value in values]


def _normal(count: int, mean: float, deviation: float, seed: int) -> list[float]:
    chance = random.Random(seed)
    return _rounded(chance.gauss(mean, deviation) for _ in range(count))


def around(values: Sequence[float | None], by: float) -> tuple[Numbers, Numbers]:
    """Lower and upper ends."""
    return [round((value or 0) - by, 1) for value in values], [round((value or 0) + by, 1) for value in values]


def _spread(table: Table, by: float) -> Table:
    low, high = around(table.value, by)
    return Table(place=table.place, value=table.value, low=low, high=high)


def _band(table: Table, by: float) -> Table:
    return _spread(table, by).model_copy(update={"value": []})


def _grid(side: int, height: Callable[[float, float], float]) -> Table:
    cells = [(x, y) for y in range(side) for x in range(side)]
    values = _rounded((height(x, y) for x, y in cells), 2)
    return Table(place=[x for x, _ in cells], row=[y for _, y in cells], value=values)


def _flow(step: int) -> Table:
    cells = [(x, y) for y in range(0, 9, step) for x in range(0, 9, step)]
    across, up = _rounded((4 - y) / 4 + 0.2 for _, y in cells), _rounded((x - 4) / 4 for x, _ in cells)
    return Table(place=[x for x, _ in cells], value=[y for _, y in cells], d_place=across, d_value=up)


def _hills(x: float, y: float) -> float:
    return math.exp(-((x - 3) ** 2 + (y - 3) ** 2) / 8) + 0.6 * math.exp(-((x - 6) ** 2 + (y - 6) ** 2) / 5)


def _groups() -> Ground:
    regions = ["North", "East", "South", "West", "Centre"]
    sales, targets = Table(place=regions, value=[42, 67, 55, 31, 48]), Table(place=regions, value=[50, 60, 58, 40, 45])
    tables = {"bar": sales, "pie": sales, "stem": sales, "interval": _spread(sales, 6)}
    tables |= {"step": targets, "line": targets, "point": sales}
    return Ground(("Region", "Sales"), tables, "bar pie interval", (1.5, 50), turns=True)


def _series() -> Ground:
    months = list(range(1, 13))
    sales = Table(place=months, value=[12, 15, 14, 19, 24, 22, 27, 31, 28, 34, 38, 36])
    tables = {
        "rectangle": Table(start=[4], end=[7], low=[10], high=[30]),
        **{"area": sales, "band": _band(sales, 4), "bar": sales, "fit": sales, "stem": sales, "step": sales},
        **{"line": sales, "interval": _spread(sales, 3), "point": sales},
        "segment": Table(place=[4], value=[34], d_place=[3.6], d_value=[-3]),
        "text": Table(place=[3], value=[35], label=["Launch"]),
    }
    return Ground(("Month", "Sales"), tables, "area band line step stem", (6, 25))


def _scores(count: int) -> Table:
    hours, noise = _normal(count, 5, 1.8, seed=1), _normal(count, 0, 6, seed=2)
    return Table(place=hours, value=_rounded((40 + 5 * x + error for x, error in zip(hours, noise, strict=True)), 0))


def _cloud() -> Ground:
    cloud, trend = _scores(40), Table(place=[1, 9], value=[45, 85])
    hours, scores = [float(x) for x in cloud.place], [y or 0 for y in cloud.value]
    tables = {
        "rectangle": Table(start=[2, 6], end=[4, 8], low=[45, 65], high=[65, 85]),
        "polygon": Table(place=[2, 6, 8, 7, 3], value=[45, 55, 80, 90, 70]),
        **{"bins": _scores(150), "band": _band(trend, 6), "point": cloud},
        "point count": Table(place=_rounded(hours, 0), value=_rounded(scores, -1)),
        **{"fit": cloud, "line": trend, "rug": Table(value=hours)},
        "line path": Table(place=[2, 6, 8, 6, 3, 4, 6], value=[45, 50, 70, 85, 75, 60, 66]),
        "segment": Table(place=[2, 5, 7], value=[50, 80, 55], d_place=[2, 2, 1], d_value=[15, -8, 20]),
        "text": Table(place=[2, 5, 8], value=[50, 80, 65], label=["Low", "High", "Middling"]),
    }
    return Ground(("Hours", "Score"), tables, "bins point fit rug line path segment rectangle polygon text", (5, 65))


def _distributions() -> list[Ground]:
    """A histogram of observations, one of densities and one of counts, each with what shares its scale."""
    heights = Table(value=_rounded(_normal(60, 170, 8, seed=3), 0))
    starts = list(range(150, 190, 5))
    counts = [sum(start <= (height or 0) < start + 5 for height in heights.value) for start in starts]
    binned = Table(start=starts, end=[start + 5 for start in starts], value=counts)
    shares = binned.model_copy(update={"value": _rounded((count / 5 / sum(counts) for count in counts), 4)})
    middles = [start + 2.5 for start in starts]
    expected = Table(place=middles, value=_rounded(15 * math.exp(-((x - 170) ** 2) / 128) for x in middles))
    plain = dict.fromkeys(("histogram", "histogram polygon", "dots", "rug"), heights)
    dense = {"histogram": shares, "histogram polygon": shares, "density": heights, "rug": heights}
    counted = {"histogram": binned, "area": expected, "band": _band(expected, 1), "step": expected, "line": expected}
    counted |= {"interval": _spread(expected, 1), "point": expected}
    return [
        Ground(("Height", "Count"), plain, "histogram dots", (170, 5), turns=True),
        Ground(("Height", "Density"), dense, "density", (170, 0.02), turns=True),
        Ground(("Height", "Count"), counted, "outline", (170, 8), turns=True),
    ]


def _observations() -> Ground:
    means = {"A": 5.0, "B": 7.0, "C": 6.0}
    values = [value for seed, mean in enumerate(means.values()) for value in _normal(12, mean, 1, seed)]
    each = Table(place=[group for group in means for _ in range(12)], value=values)
    middles = Table(place=list(means), value=list(means.values()))
    tables = {"bar": middles, "violin": each, "box": each, "point": each, "point jitter": each}
    tables |= {"line": middles, "interval": _spread(middles, 0.5)}
    return Ground(("Group", "Value"), tables, "violin box jitter", (0.5, 6), turns=True)


def _field() -> Ground:
    hills, walk = _grid(9, _hills), Table(place=[1, 2, 4, 5, 7], value=[1, 4, 5, 3, 7])
    tables = {"heatmap": hills, "contour": hills, "streamlines": _flow(2), "arrows": _flow(2)}
    tables |= {"segment spoke": _flow(2), "line": walk, "point": walk}
    return Ground(("x", "y"), tables, "contour streamlines arrows spoke mesh raster", (4, 4))


def _matrix() -> Ground:
    days, times = ["Mon", "Tue", "Wed", "Thu", "Fri"], ["Morning", "Noon", "Evening"]
    visits = [12, 18, 15, 22, 30, 35, 41, 38, 44, 52, 20, 17, 25, 31, 47]
    cells = Table(place=days * len(times), row=[time for time in times for _ in days], value=visits)
    return Ground(("Day", "Time"), {"heatmap": cells}, "heatmap", (1.5, 0.5))


def _space() -> Ground:
    turns = [step / 2 for step in range(16)]
    spiral = Table(
        place=_rounded(4 + 3 * math.cos(turn) for turn in turns),
        row=_rounded(4 + 3 * math.sin(turn) for turn in turns),
        value=_rounded((turn / 7 for turn in turns), 2),
    )
    return Ground(
        ("x", "y"), {"surface": _grid(9, _hills), "line": spiral, "point": spiral}, "surface", projection="3d"
    )


def _compass() -> Ground:
    winds = Table(place=["N", "NE", "E", "SE", "S", "SW", "W", "NW"], value=[4, 6, 3, 2, 5, 8, 7, 5])
    tables = {"bar": winds, "area": winds, "band": _band(winds, 1), "stem": winds, "line": winds, "point": winds}
    return Ground(("", ""), tables, "", projection="polar")


def _alone(mark: str, labels: tuple[str, str], table: Table) -> Ground:
    return Ground(labels, {mark: table}, mark, turns=mark in ("span", "events"))


def grounds() -> list[Ground]:
    tasks = Table(place=["Design", "Design", "Build", "Test"], low=[0, 9, 3, 8], high=[4, 11, 9, 13])
    spikes = Table(place=[cell for cell in "ABC" for _ in range(10)], value=_normal(30, 5, 2, seed=4))
    return [
        *(make() for make in (_groups, _series, _cloud, _observations, _matrix, _field, _space, _compass)),
        *_distributions(),
        _alone("span", ("Task", "Week"), tasks),
        _alone("events", ("Cell", "Time"), spikes),
        _alone("qq", ("Theoretical", "Sample"), Table(value=_normal(30, 20, 5, seed=5))),
        _alone("map", ("", ""), Table()),
    ]
