"""Turns what ggplot2 lacks, or would warn about, into the nearest thing that it draws, and says so."""

import math
from collections import Counter
from itertools import pairwise
from typing import Any

from plot2api_jax.figure.description import Axis, ColourBar, Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.places import place_axis, positions, value_axis
from plot2api_jax.writers.recast import become, count_bins, keep_rows, own_columns, spread
from plot2api_jax.writers.spans import axes_of, observed, whole_rows
from plot2api_jax.writers.stacks import Slot, extents, slots

GAPPED = ("line", "step", "band", "area", "heatmap")  # a row with a gap has a meaning in these
BLOCKS = ("bar", "histogram", "area", "stem")  # these rise from zero, which a log axis replaces with its floor


def nearest(panel: Panel) -> tuple[list[Slot], list[str]]:
    """Changes a settled panel in place. Returns each series' slot, and remarks on what was changed."""
    remarks = _from_above(panel) if panel.projection == "3d" else []
    remarks += _on_map(panel)
    for series in panel.series:
        if series.second_axis and series.data.row and panel.y2:
            # ggplot2's second axis has only numbers.
            become(series, own_columns(series) | {"row": positions(series.data.row, panel.y2)})
    if panel.y2 and panel.y.scale in ("category", "date"):
        remarks.append("ggplot2 has no second axis beside this one.")
        panel.y2 = None
    if panel.y2 and panel.y2.scale != "log":
        panel.y2.scale = "linear"
    for series in panel.series:
        series.second_axis = series.second_axis and panel.y2 is not None
        remarks += _without_negatives(panel, series)
    panel.series = [series for series in panel.series if series.mark == "map" or whole_rows(series)]
    for series in panel.series:
        remarks += _lacking(series) + _too_few(panel, series)
        _as_outline(panel, series)
        if series.data.length:
            _simplify(panel, series)
    panel.series = [series for series in panel.series if series.mark == "map" or whole_rows(series)]
    found = slots(panel)
    _unstack(panel)
    _pad_bars(panel, found)
    return found, list(dict.fromkeys(remarks))


def colour_scale(series: Series) -> str | None:
    """The aesthetic that a series gives to a colour map."""
    if series.mark in ("heatmap", "map") or (series.mark == "bins" and series.variant != "contours"):
        return "fill"
    if series.mark == "contour" and series.filled is not False:
        return "fill"
    lines = series.mark in ("contour", "bins") and (series.colour_map or not series.colour)
    return "colour" if lines or (series.mark == "point" and series.data.shade) else None


def _from_above(panel: Panel) -> list[str]:
    panel.projection = "cartesian"
    for series in panel.series:
        if series.mark == "surface":
            become(series, own_columns(series), mark="heatmap", variant="raster")
        elif series.data.row and series.mark in ("point", "line") and not isinstance(series.data.row[0], str):
            shade = {"shade": "value"} if series.mark == "point" and not series.name else {}
            become(series, {"place": "place", "value": "row", **shade})
    if any(map(colour_scale, panel.series)):
        panel.colour_bar = panel.colour_bar or ColourBar(label=panel.z.label if panel.z else "")
    return ["ggplot2 has no 3D axes, so this is the view from above."]


def _on_map(panel: Panel) -> list[str]:
    """A map's axes are degrees, so only marks with numbered places can lie on it."""
    if not any(series.mark == "map" for series in panel.series):
        return []
    kept = [s for s in panel.series if not any(isinstance(cell, str) for cell in (*s.data.place[:1], *s.data.row[:1]))]
    remarks = ["Marks whose places are words cannot lie on a map, and are left out."] * (len(kept) < len(panel.series))
    panel.series, panel.projection, panel.y2 = kept, "cartesian", None
    panel.x, panel.y = Axis(label=panel.x.label), Axis(label=panel.y.label)
    return remarks


def _without_negatives(panel: Panel, series: Series) -> list[str]:
    """Leaves out what a log axis cannot show."""
    kept: tuple[str, ...] = ("start", "end") if series.mark == "rectangle" else ()
    kept += ("low", "high") if series.mark in ("band", "span", "rectangle", "interval") else ("base",)
    kept += ("value",) if series.mark in BLOCKS and not observed(series) else ()
    kept += ("low", "high", "start", "end") if series.mark in ("bar", "line", "point", "histogram") else ()
    columns = [name for name, axis in axes_of(panel, series).items() if axis.scale == "log" and name not in kept]
    cells = [getattr(series.data, name) for name in columns]
    rows = [row for row in range(series.data.length) if all(c[row] is None or c[row] > 0 for c in cells)]
    return ["A log axis cannot show zero or less, so such rows are left out."] * keep_rows(series, rows)


def _lacking(series: Series) -> list[str]:
    remarks = ["ggplot2 has no hatching; the ggpattern package adds it."] if series.hatch else []
    if series.mark == "pie" and any(series.data.offset):
        remarks.append("ggplot2 cannot pull a slice out of a pie.")
    if series.mark == "streamlines":
        become(series, own_columns(series), mark="arrows")
        remarks.append("ggplot2 has no streamlines, so arrows show the flow.")
    return remarks


def _too_few(panel: Panel, series: Series) -> list[str]:
    """A statistic needs enough different numbers, on axes that it can be worked out along."""
    data, rows = series.data, whole_rows(series)
    along, across = place_axis(panel, series), value_axis(panel, series)
    places, values = ([column[row] for row in rows] if column else [] for column in (data.place, data.value))
    numbered = along.scale in ("linear", "log")
    plane = numbered and across.scale in ("linear", "log") and not series.second_axis
    upright = across.scale == "linear" and not series.second_axis and numbered
    if series.mark == "histogram" and observed(series) and not (upright and spread(values) and not series.percent):
        count_bins(series, values, along.scale == "log")
    if series.mark == "contour":
        cells = set(zip(data.place, data.row, strict=True))
        sides = len(set(data.place)), len(set(data.row))
        if not (plane and spread(values) and min(sides) > 1 and len(rows) == len(cells) == math.prod(sides)):
            become(series, own_columns(series), mark="heatmap")
            return ["Contours need a whole grid of numbers, so these are drawn as cells."]
    enough = {
        "density": lambda: upright and spread(values),
        "dots": lambda: upright and spread(values) and panel.projection == "cartesian" and not series.lying,
        "qq": lambda: upright and along.scale == "linear" and not series.lying,
        "violin": lambda: all(spread(own) for own in _by_place(places, values)),
        "fit": lambda: along.scale != "category" and across.scale == "linear" and len(set(places)) > 2,
        "bins": lambda: plane and spread(places, 0.25) and spread(values, 0.25),
    }
    if series.mark not in enough or enough[series.mark]():
        return []
    remark = f"A {series.mark} plot cannot be made of these numbers on these axes, so they are drawn as they are."
    if series.mark == "qq":
        become(series, {"place": [float(row + 1) for row in range(len(values))], "value": sorted(values)}, mark="point")
    elif series.mark in ("density", "dots"):
        become(series, own_columns(series, "value"), mark="rug")
    else:
        become(series, own_columns(series, "place", "value"), mark="point", variant=None, width=None)
    return [remark]


def _by_place(places: list[Any], values: list[Any]) -> list[list[float]]:
    groups: dict[Any, list[float]] = {}
    for place, value in zip(places, values, strict=True):
        groups.setdefault(place, []).append(value)
    return list(groups.values())


def _simplify(panel: Panel, series: Series) -> None:
    """Changes that draw the same thing with a sturdier geom."""
    data, polar = series.data, panel.projection == "polar"
    along, across = place_axis(panel, series), value_axis(panel, series)
    at = positions(data.place, along) if series.mark != "pie" else []
    rising = all(a < b for a, b in pairwise(at))
    if series.mark in ("line", "step") and len(whole_rows(series)) == 1:
        become(series, own_columns(series), mark="point", variant=None, width=None)
    elif series.mark == "step" and (series.lying or not rising):
        places = [place for place in data.place for _ in range(2)][1:]
        values = [value for value in data.value for _ in range(2)][:-1]
        become(series, {"place": places, "value": values}, mark="line", variant="path")
    elif series.mark == "line" and not rising:
        series.variant = "path"
    elif series.mark == "heatmap" and series.variant == "raster":
        even = [{round(b - a, 9) for a, b in pairwise(sorted(set(c)))} for c in (at, positions(data.row, across))]
        if polar or {along.scale, across.scale} != {"linear"} or any(len(steps) != 1 for steps in even):
            series.variant = None
    elif series.mark == "rug" and polar:
        keep_rows(series, whole_rows(series))
        become(series, {"place": "value", "value": [0.0] * series.data.length}, mark="point", width=None)
        _without_negatives(panel, series)
    elif series.variant == "curve":
        steps = zip(data.d_place, data.d_value, strict=True)
        if polar or "log" in (along.scale, across.scale) or not all(any(step) for step in steps):
            series.variant = None
    elif (series.variant == "spoke" and ({along.scale, across.scale} != {"linear"} or series.second_axis)) or (
        polar and series.variant == "hexagons"
    ):
        series.variant = None


def _as_outline(panel: Panel, series: Series) -> None:
    """A histogram that is drawn as a line, where its bins cannot be counted again."""
    if series.mark == "histogram" and series.data.start and series.variant and _hard_bins(panel, series):
        keep_rows(series, whole_rows(series))
        middles = [
            ((start or 0) + (end or 0)) / 2 for start, end in zip(series.data.start, series.data.end, strict=True)
        ]
        become(series, {"place": middles, "value": "value"}, mark="line", stacked=False, percent=False)
        _without_negatives(panel, series)


def _hard_bins(panel: Panel, series: Series) -> bool:
    """Whether `geom_histogram` cannot draw this series' bins with those of the panel's other histograms."""
    others = [one for one in panel.series if one.mark == "histogram"]
    bins = sorted(
        {(one.data.start[row], one.data.end[row]) for one in others if one.data.start for row in whole_rows(one)}
    )
    tidy = all(spread([start, end]) and (start or 0) < (end or 0) for start, end in bins)
    tidy = tidy and all(a[1] == b[0] for a, b in pairwise(bins))
    linear = place_axis(panel, series).scale == value_axis(panel, series).scale == "linear"
    return not (tidy and linear) or series.second_axis or series.percent or bool(series.data.label)


def _unstack(panel: Panel) -> None:
    """Works out here the stacks that ggplot2 would get wrong, as blocks and bands with both their ends."""
    hard = {(s.mark, s.lying, s.second_axis) for s in panel.series if _hard(panel, s)}
    for series, (bases, lengths) in zip(panel.series, extents(panel), strict=True):
        data = series.data
        if (series.mark, series.lying, series.second_axis) not in hard or observed(series):
            continue
        bases = [float(f"{base:.12g}") for base in bases]
        tops = [None if n is None else float(f"{base + n:.12g}") for base, n in zip(bases, lengths, strict=True)]
        flat = {"stacked": False, "percent": False}
        if series.mark == "area":
            become(series, {"place": "place", "low": bases, "high": tops}, mark="band", **flat)
        elif series.mark == "histogram" and not series.variant:
            become(series, {"start": "start", "end": "end", "low": bases, "high": tops}, mark="rectangle", **flat)
        elif series.mark == "bar" and series.stacked:
            form = series.value_format
            labels = data.label or [form.format(v) if v is not None else "" for v in data.value if form]
            values = [None if length is None else float(f"{length:.12g}") for length in lengths]
            become(series, own_columns(series) | {"base": bases, "value": values, "label": labels}, **flat)


def _hard(panel: Panel, series: Series) -> bool:
    if series.mark not in ("bar", "area", "histogram") or observed(series):
        return False
    across = value_axis(panel, series)
    kin = [one for one in panel.series if one.mark == series.mark and one.stacked]
    if across.scale != "linear" or series.second_axis:
        return True
    if series.mark == "histogram" and _hard_bins(panel, series):
        return True
    if series.mark == "area":
        places = series.data.place
        uneven = series.stacked and any(one.data.place != places for one in kin)
        signed = series.stacked and any((value or 0) < 0 for value in series.data.value)
        if None in series.data.value or uneven or signed or len(set(places)) < max(len(places), 2):
            return True
    if series.percent:
        # position_fill ends at 1, so nothing else can share its axis.
        totals = Counter(place for one in kin for place, v in zip(one.data.place, one.data.value, strict=True) if v)
        whole = all((value or 0) >= 0 for value in series.data.value) and set(totals) >= set(series.data.place)
        alike = all(one.percent and one.lying == series.lying and not one.data.low for one in panel.series)
        if not (whole and alike and len(kin) == len(panel.series) and not panel.references and not panel.y2):
            return True
    return series.stacked and any(colour_scale(one) == "fill" for one in panel.series)


def _pad_bars(panel: Panel, found: list[Slot]) -> None:
    """`position_dodge` keeps a missing bar's room only if it has a row."""
    bars = [s for s, slot in zip(panel.series, found, strict=True) if s.mark == "bar" and slot.count > 1]
    if not all(isinstance(s.data.place[0], str) and not (s.stacked or s.source or s.data.colour) for s in bars):
        return
    for series in bars:
        places = list(dict.fromkeys(place for one in bars if one.lying == series.lying for place in one.data.place))
        rows = {place: row for row, place in enumerate(series.data.place)}
        if len(rows) == series.data.length < len(places):
            blank = {"label": "", "outliers": []}
            table = {
                name: [column[rows[place]] if place in rows else blank.get(name) for place in places]
                for name, column in series.data
                if column and name != "row"
            }
            become(series, table | {"place": places})
