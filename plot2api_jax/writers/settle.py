"""Removes the loose ends that a valid description may have, once, so that no writer meets them.

In a settled figure:

- every series has rows (but for a map), long read curves are thinned, and text has no control characters;
- an axis with words on it is a date axis, whose places are full ISO dates, or a category axis that lists every word
  once. A repeated name gets trailing spaces. Indices there stay numbers only if some fall between the categories;
- limits differ and suit their scale, a category axis's run left to right or top to bottom, and a log axis has
  something positive to show;
- `y2` exists if a series uses it, and only upright series of a cartesian panel do. `percent` implies `stacked`;
- a pie's places are words, and boxes and violins have places;
- axes are shared only if they agree, and a series has a `source` only if the figure has a `data_file`.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from plot2api_jax.errors import DataError
from plot2api_jax.figure.description import Axis, Figure, Panel, panels_of
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.places import ALONG_PLACES, iso, moment, place_axis, positions, value_axis
from plot2api_jax.writers.stacks import STACKABLE
from plot2api_jax.writers.thinning import thin

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_ONE_ROW_A_PLACE = ("bar", "line", "step", "area", "band", "stem", "interval")
_DAYS = (-350_000, 2_500_000)  # about the years 1000 to 9000

type Column = tuple[Series, str]


def settled(figure: Figure) -> Figure:
    """A settled copy. It is validated again, since a list that was changed in place has not been."""
    try:
        figure = Figure.model_validate(_plain(figure.model_dump(warnings=False)))
    except ValidationError as error:
        first = error.errors()[0]
        raise DataError(f"The figure is not valid at {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    rows, columns = figure.grid
    figure.widths = figure.widths if len(figure.widths) == columns else []
    figure.heights = figure.heights if len(figure.heights) == rows else []
    for panel in panels_of(figure):
        _settle_series(panel)
        for axis in filter(None, (panel.x, panel.y, panel.y2, panel.z)):
            _settle_places(axis, _columns_on(axis, panel))
        for axis in filter(None, (panel.x, panel.y, panel.y2, panel.z)):
            settle_range(axis, panel)
        if panel.colour_bar and panel.colour_bar.limits:
            low, high = sorted(panel.colour_bar.limits)
            panel.colour_bar.limits = (low, high) if low < high else None
        thin(panel)
        for series in panel.series:
            series.source = series.source if figure.data_file else None
    figure.share_x = figure.share_x and _can_share(figure, "x")
    figure.share_y = figure.share_y and _can_share(figure, "y")
    return figure


def distinct(words: Iterable[str]) -> list[str]:
    """The words, with spaces after those that came before."""
    found: dict[str, None] = {}
    spaces: Counter[str] = Counter()
    for word in words:
        while word + " " * spaces[word] in found:
            spaces[word] += 1
        found[word + " " * spaces[word]] = None
    return list(found)


def _can_share(figure: Figure, letter: str) -> bool:
    axes = [getattr(panel, letter) for panel in figure.panels]
    flat = all(p.projection == "cartesian" and all(s.mark != "pie" for s in p.series) for p in figure.panels)
    alike = len({(axis.scale, *axis.categories) for axis in axes}) == 1
    return flat and alike and len({axis.limits for axis in axes} - {None}) <= 1


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item if key in ("data_file", "source") else _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return _CONTROL.sub(" ", value.replace("\r\n", "\n")) if isinstance(value, str) else value


def _settle_series(panel: Panel) -> None:
    panel.series = [series for series in panel.series if series.data.length or series.mark == "map"]
    if any(series.mark == "surface" for series in panel.series):
        panel.projection = "3d"
    if panel.projection != "cartesian":
        panel.y2 = None
    if panel.projection == "polar" and panel.x.scale in ("date", "log"):
        panel.x.scale = "linear"
    for series in panel.series:
        data = series.data
        series.stacked = (series.stacked or series.percent) and series.mark in STACKABLE and not data.base
        series.percent = series.percent and series.stacked
        if panel.projection != "3d" and series.mark not in ("heatmap", "contour"):
            data.row = []
        series.lying = series.lying and panel.projection == "cartesian"
        series.second_axis = series.second_axis and panel.projection == "cartesian" and not series.lying
        if series.second_axis and not panel.y2:
            panel.y2 = Axis()
        if series.mark in ("pie", "box", "violin") and not data.place:
            data.place = [""] * data.length
        if series.mark == "pie":
            data.place = [place if isinstance(place, str) else f"{place:.15g}" for place in data.place]


def _columns_on(axis: Axis, panel: Panel) -> list[Column]:
    drawn = [series for series in panel.series if series.mark != "pie"]
    found = [(series, "place") for series in drawn if series.data.place and place_axis(panel, series) is axis]
    return found + [(series, "row") for series in drawn if series.data.row and value_axis(panel, series) is axis]


def _settle_places(axis: Axis, columns: list[Column]) -> None:
    worded = [column for column in columns if isinstance(_get(column)[0], str)]
    numbered = [column for column in columns if not isinstance(_get(column)[0], str)]
    if axis.scale == "date":
        dates = all(moment(word) for column in worded for word in _get(column))
        if worded and dates and all(_DAYS[0] < day < _DAYS[1] for column in numbered for day in _get(column)):
            for column in columns:
                _set(column, [iso(day) for day in positions(_get(column), axis)], same=column in worded)
            axis.categories = []
            return
        axis.scale = "linear"
    if not worded and not (axis.scale == "category" and axis.categories):
        axis.scale, axis.categories = "linear" if axis.scale == "category" else axis.scale, []
        return
    if axis.scale != "category":
        axis.scale, axis.limits = "category", None
    listed = distinct(axis.categories)
    for column in worded:
        places = _distinct_places(column, axis.categories, listed)
        if places != _get(column):
            _set(column, places)
    axis.categories = list(dict.fromkeys([*listed, *(word for column in worded for word in _get(column))]))
    axis.ticks, axis.tick_format = [], None
    for column in numbered:
        if all(at.is_integer() and 0 <= at < len(axis.categories) for at in _get(column)):
            _set(column, [axis.categories[int(at)] for at in _get(column)])
    # Bars may share a table, whose column of places cannot hold both words and numbers.
    bars = [column for column in columns if column[0].mark == "bar"]
    if not all(isinstance(_get(column)[0], str) for column in bars):
        for column in bars:
            _set(column, positions(_get(column), axis))


def _distinct_places(column: Column, categories: list[str], listed: list[str]) -> list[str]:
    """A name's second use in a series means the second category of that name, where the mark has one row a place."""
    series, words = column[0], _get(column)
    if series.mark == "heatmap" and categories and len(words) % len(categories) == 0:
        times = len(words) // len(categories)
        if words == categories * times:
            return listed * times
        if words == [word for word in categories for _ in range(times)]:
            return [word for word in listed for _ in range(times)]
    if words == categories:
        return listed
    single = (series.mark in _ONE_ROW_A_PLACE and series.variant != "path") or series.data.q1
    return distinct(words) if single and column[1] == "place" else words


def settle_range(axis: Axis, panel: Panel) -> None:
    if axis.scale == "log" and not any(number > 0 for number in _numbers_on(axis, panel)):
        axis.scale = "linear"
    low, high = {"log": (0, float("inf")), "date": _DAYS}.get(axis.scale, (-float("inf"), float("inf")))
    axis.ticks = sorted({tick for tick in axis.ticks if low < tick < high})
    if axis.scale == "date":
        axis.tick_format = None
    if axis.limits:
        least, most = sorted(axis.limits)
        if not low < least < most < high or most - least < 1e-12 * abs(most):
            axis.limits = None
        elif axis.scale == "category":
            axis.limits = (most, least) if axis is panel.y else (least, most)


def _numbers_on(axis: Axis, panel: Panel) -> Iterable[float]:
    for series in panel.series:
        data = series.data
        observed = series.mark in ALONG_PLACES and not data.start
        columns: list[list] = []
        if place_axis(panel, series) is axis:
            columns += [data.value] if observed else [data.place, data.start, data.end]
        if value_axis(panel, series) is axis:
            columns += [[1.0]] if observed else [data.row or data.value, data.low, data.high]
        if axis is panel.z:
            columns.append(data.value)
        yield from (number for column in columns for number in column if isinstance(number, float))
    if not panel.series and all(line.value > 0 for line in panel.references):
        yield 1.0


def _get(column: Column) -> list:
    return getattr(column[0].data, column[1])


def _set(column: Column, places: list, *, same: bool = False) -> None:
    series, name = column
    if series.source and not same:
        series.source.columns.pop(name, None)  # the file has the places as they were
    setattr(series.data, name, places)
