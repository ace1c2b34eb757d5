"""The numbers that a figure's bars, points, lines and slices stand for."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.ticker import LogFormatter, ScalarFormatter

from benchmarks.redraw.calls import Call

MOST_POINTS = 60  # a larger cloud is not meant to be read point by point
# Ten places along a line. They are off the middles of its tenths, where a step's jumps would often fall.
_ALONG = np.arange(0.037, 1, 0.1)


class Value(NamedTuple):
    kind: str
    place: float  # from 0 to 1, among its kind in its axes
    ends: tuple[float, float]
    tolerance: float | None  # None if its axis has no numbers to read it by
    log: bool = False  # the tolerance is then in decades


class _Mark(NamedTuple):
    kind: str
    place: float
    ends: tuple[float, float]
    upright: bool


def values(calls: Iterable[Call]) -> list[Value]:
    found: list[Value] = []
    by_axes: dict[Any, list[_Mark]] = {}
    for call in calls:
        if call.receiver.name != "rectilinear":
            continue
        if call.name == "pie":
            shares = ((wedge.theta2 - wedge.theta1) / 360 for wedge in call.result[0])
            found += (Value("slice", 0, (share, share), 0.01) for share in shares)
        else:
            by_axes.setdefault(call.receiver, []).extend(_marks(call))
    for (ax, marks), kind in itertools.product(by_axes.items(), ("bar", "point", "line")):
        found += _on_axes(ax, [mark for mark in marks if mark.kind == kind])
    return found


def _on_axes(ax: Any, marks: list[_Mark]) -> Iterator[Value]:
    first, last = (pick((mark.place for mark in marks), default=0) for pick in (min, max))
    rulers = {}
    for upright in {mark.upright for mark in marks}:
        along, across = _axes(ax, upright)
        log, ends = across.get_scale() == "log", across.get_view_interval()
        length = abs(np.log10(ends[1] / ends[0]) if log else ends[1] - ends[0])
        rulers[upright] = along.get_inverted(), 0.02 * length if _numbered(across) else None, log
    for mark in marks:
        backwards, tolerance, log = rulers[mark.upright]
        share = round((mark.place - first) / (last - first or 1), 3)
        yield Value(mark.kind, 1 - share if backwards else share, mark.ends, tolerance, log)


def _axes(ax: Any, upright: bool) -> tuple[Any, Any]:
    """The axis of the places, and that of the values."""
    return (ax.xaxis, ax.yaxis) if upright else (ax.yaxis, ax.xaxis)


def _numbered(axis: Any) -> bool:
    return isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter) and axis.get_majorticklocs().size > 1


def _marks(call: Call) -> Iterator[_Mark]:
    ax, result = call.receiver, call.result
    match call.name:
        case "bar" | "barh":
            yield from _bars(ax, result)
        case "hist":
            for bars in [result[2]] if isinstance(result[2], BarContainer) else result[2]:
                yield from _bars(ax, bars) if isinstance(bars, BarContainer) else ()
        case "scatter":
            yield from _vertices(ax, np.ma.filled(result.get_offsets(), np.nan), None)
        case "plot" | "step" | "errorbar":
            for line in (line for line in result if isinstance(line, Line2D)):
                yield from _vertices(ax, line.get_xydata(), None if line.get_linestyle() == "None" else line)


def _bars(ax: Any, bars: BarContainer) -> Iterator[_Mark]:
    """As much of each as is in view."""
    upright = bars.orientation != "horizontal"
    view = _axes(ax, upright)[1].get_view_interval()
    for bar in bars:
        box = bar.get_bbox()
        sides, ends = (box.intervalx, box.intervaly) if upright else (box.intervaly, box.intervalx)
        low, high = np.maximum(ends.min(), view.min()), np.minimum(ends.max(), view.max())
        if low < high:
            yield _Mark("bar", sides.mean(), (low, high), upright)


def _vertices(ax: Any, points: np.ndarray, line: Line2D | None) -> list[_Mark]:
    upright = _numbered(ax.yaxis) or not _numbered(ax.xaxis)
    along, across = (axis.get_transform() for axis in _axes(ax, upright))
    places, heights = points[np.isfinite(points).all(1)].T[:: 1 if upright else -1]
    places = along.transform(places)
    if line is None or len(places) < 2:
        marks = [_Mark("point", at, (height, height), upright) for at, height in zip(places, heights, strict=True)]
        return marks if len(marks) <= MOST_POINTS else []
    if places[0] == places[-1] or (places[1:] < places[:-1]).any():  # no function of the place
        return []
    samples = places[0] + _ALONG * (places[-1] - places[0])
    if line.get_drawstyle() == "default":
        heights = across.inverted().transform(np.interp(samples, places, across.transform(heights)))
    else:
        delay = {"steps-post": 1, "steps-mid": 0.5}.get(line.get_drawstyle(), 0)
        heights = heights[np.searchsorted(places[:-1] + delay * np.diff(places), samples)]
    return [_Mark("line", at, (height, height), upright) for at, height in zip(samples, heights, strict=True)]
