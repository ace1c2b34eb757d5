"""Which series stand side by side, and which rest on others."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from plot2api_jax.figure.description import Panel
from plot2api_jax.figure.series import Numbers, Series
from plot2api_jax.writers.places import place_axis, positions, spacing

SIDE_BY_SIDE = ("bar", "box", "violin")
STACKABLE = ("bar", "area", "histogram")
GROUP_WIDTH = 0.8


@dataclass(frozen=True)
class Slot:
    """A series is number `index` of `count` that stand side by side, at places `spacing` apart. A stack takes one."""

    index: int = 0
    count: int = 1
    spacing: float = 1.0

    def thickness(self, width: float | None) -> float:
        """Of one bar or box, in the axis's units, for its series' `width`."""
        return (width or GROUP_WIDTH) * self.spacing / self.count

    def offset(self, width: float | None) -> float:
        """From the place to the middle of the bar or box."""
        return (self.index - (self.count - 1) / 2) * self.thickness(width)


def slots(panel: Panel) -> list[Slot]:
    """A slot for each series of a settled panel. Series that share no place do not make room for each other."""
    found = [Slot()] * len(panel.series)
    families: dict[tuple, dict[object, list[int]]] = defaultdict(dict)
    in_line = _in_line([series for series in panel.series if series.mark == "bar" and series.data.base])
    for index, series in enumerate(panel.series):
        if series.mark in SIDE_BY_SIDE:
            key = "floating" if in_line and series.data.base else _stack(series) or index
            families[series.mark, series.lying].setdefault(key, []).append(index)
    for family in families.values():
        axis = place_axis(panel, panel.series[next(iter(family.values()))[0]])
        used: list[set[float]] = []
        chosen: dict[int, int] = {}
        for members in family.values():
            at = {p for index in members for p in positions(panel.series[index].data.place, axis)}
            slot = next((slot for slot, taken in enumerate(used) if not taken & at), len(used))
            used[slot : slot + 1] = [at.union(*used[slot : slot + 1])]
            chosen |= dict.fromkeys(members, slot)
        apart = 1.0 if axis.scale == "category" else spacing([p for taken in used for p in taken])
        for index, slot in chosen.items():
            found[index] = Slot(slot, len(used), apart)
    return found


def extents(panel: Panel) -> list[tuple[list[float], Numbers]]:
    """For each series, where each of its marks starts and how long it is, after stacking and scaling to 100."""
    totals: dict[tuple, float] = defaultdict(float)
    for series in panel.series:
        for key, value in zip(_keys(series), series.data.value, strict=False):
            totals[key] += abs(value or 0)
    tops: dict[tuple, float] = defaultdict(float)
    found = []
    for series in panel.series:
        values = list(series.data.value)
        bases = [base or 0.0 for base in series.data.base] or [0.0] * len(values)
        for row, key in enumerate(_keys(series)):
            value = values[row]
            if value is not None and series.percent:
                value = values[row] = 100 * value / (totals[key] or 1)
            side = (*key, series.mark == "bar" and (value or 0) < 0)
            bases[row] = tops[side]
            tops[side] += value or 0
        found.append((bases, values))
    return found


def _in_line(floating: list[Series]) -> bool:
    """Whether floating bars follow one another, as in a diverging stack, and so need no room beside each other."""
    spans: dict[float | str, list[list[float]]] = defaultdict(list)
    for data in (series.data for series in floating):
        for place, base, value in zip(data.place, data.base, data.value, strict=True):
            spans[place].append(sorted((base or 0, (base or 0) + (value or 0))))  # type: ignore[index]
    pairs = [pair for each in spans.values() for pair in pairwise(sorted(each))]
    return sum(abs(a[1] - b[0]) for a, b in pairs) <= 0.1 * sum(b[1] - a[0] for a, b in pairs)


def _stack(series: Series) -> tuple | None:
    stacks = series.stacked and series.mark in STACKABLE
    return (series.mark, series.lying, series.second_axis) if stacks else None


def _keys(series: Series) -> list[tuple]:
    """What each row of a stacked series shares with those that it rests on."""
    stack = _stack(series)
    return [(stack, place) for place in series.data.place or series.data.start] if stack else []
