"""Puts new series into a figure's panels, and drops what described only the old ones."""

import collections
import dataclasses
import datetime
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from plot2api_jax.figure.description import Axis, ColourBar, Figure, Legend, Panel
from plot2api_jax.figure.series import Series, Table
from plot2api_jax.figure.table.cells import dates, is_gap, is_number, numbers
from plot2api_jax.figure.table.sheet import Column, Sheet

GRIDS = ("heatmap", "contour", "surface")
# These have a slot for each place, so a few numbers or dates are names to them.
SLOTTED = ("bar", "pie", "box", "violin", "heatmap", "interval", "span", "events")
_MOST_SLOTS = 40
_DATE = re.compile(r"(?<![a-z])(dates?|datum|fecha)(?![a-z])", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"[2-5]\d{4}([.,]\d+)?")  # 1954 to 2064
_ENDS = ("value", "base", "low", "high", "q1", "q3")
_SPARE_COLOURS = (
    *("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf"),
    *("#aec7e8", "#ffbb78", "#98df8a", "#ff9896", "#c5b0d5", "#c49c94", "#f7b6d2", "#c7c7c7", "#dbdb8d", "#9edae5"),
)


@dataclasses.dataclass(frozen=True)
class Filling:
    """What a table gives one panel. Labels and formats are by role: "place", "row", "value" or "second"."""

    series: list[Series]
    same_subject: bool  # whether the picture's titles and labels still describe it
    dated: bool = False
    labels: Mapping[str, str] = dataclasses.field(default_factory=dict)
    formats: Mapping[str, str | None] = dataclasses.field(default_factory=dict)


def place_axis(panel: Panel, series: Series) -> Axis:
    return panel.y if series.lying else panel.x


def read_places(sheet: Sheet, column: Column, mark: str, old: Sequence[Any], dated: bool) -> tuple[list[Any], bool]:
    """Numbers, ISO dates or words, and whether they are dates. `old` are the picture's, which are dates if `dated`."""
    cells, named = column.cells, bool(old) and isinstance(old[0], str)
    if named and set(cells) <= {place.strip() for place in old}:
        return cells, dated
    if "" in cells:
        raise sheet.error(f"line {column.lines[cells.index('')]} has numbers but nothing under {column.header!r}")
    if (dated or _DATE.search(column.header)) and all(map(_DAY_NUMBER.fullmatch, cells)):
        day = datetime.date(1899, 12, 30) + datetime.timedelta(int(cells[0][:5]))
        raise sheet.error(
            f"{cells[0]} on line {column.lines[0]} may be a spreadsheet's number for {day}; format the column as dates"
            + ("" if dated else ", or rename it")
        )
    if mark == "pie" or (mark in SLOTTED and named and not dated and len(set(cells)) <= _MOST_SLOTS):
        return (numbers(sheet, column) if old and not named and all(map(is_number, cells)) else cells), False
    # One word among many numbers is a slip, which `numbers` points out.
    if all(map(is_number, cells)) or (not named and sum(map(is_number, cells)) > 0.8 * len(cells)):
        if gaps := [line for line, cell in zip(column.lines, cells, strict=True) if is_gap(cell)]:
            raise sheet.error(f"line {gaps[0]} has no number under {column.header!r}")
        return numbers(sheet, column), False
    moments = dates(sheet, column)
    return moments or cells, moments is not None


def refilled(style: Series, name: str, data: Table, value_format: str | None = None) -> Series:
    """A series in that style. Colours that told its marks apart are handed on."""
    colours, colour = style.data.colour, style.colour
    if colours and not data.colour:
        old = dict(zip(style.data.place, colours, strict=False))
        if style.mark == "pie" or len(set(colours)) == len(old) > 1 or set(data.place) <= set(old):
            kept = [old[place] for place in data.place if place in old]
            spare = _unused(kept, colours)
            new = {place: old.get(place) or next(spare) for place in dict.fromkeys(data.place)}
            data = data.model_copy(update={"colour": [new[place] for place in data.place]})
        if not data.colour:  # a highlight belongs to the old numbers
            colour = colour or collections.Counter(colours).most_common(1)[0][0]
    changes = {"name": name, "data": data, "origin": "given", "source": None, "colour": colour}
    if style.value_format and value_format and style.mark != "pie":
        changes["value_format"] = value_format
    return style.model_copy(update=changes)


def styles_for(names: Sequence[str], old: Sequence[Series]) -> list[Series]:
    """For each name, the picture's series of that name, or else the next one, or else one in a new colour."""
    left = list(old)
    chosen: list[Series | None] = []
    for name in names:
        match = next((index for index, series in enumerate(left) if name and series.name.strip() == name), None)
        chosen.append(None if match is None else left.pop(match))
    spare = _unused([series.colour for series in old], ())
    # Where the picture left colours to the library, so do the series that join it.
    coloured = any(series.colour or series.data.colour for series in old)
    styles = [
        style or (left.pop(0) if left else old[0].model_copy(update={"colour": next(spare) if coloured else None}))
        for style in chosen
    ]
    if len(styles) > len(old) and old[0].mark != "pie":
        plain: dict[str, list[str]] = {"colour": []}
        styles = [s.model_copy(update={"data": s.data.model_copy(update=plain)}) for s in styles]
        styles = [s.model_copy(update={"colour": s.colour or next(spare)}) if coloured else s for s in styles]
    return styles


def restyled(figure: Figure, fillings: Mapping[int, Filling | None]) -> Figure:
    """`fillings` are by panel number. None removes an inset, and a panel that is not named stays as it is."""
    number = itertools.count(1)

    def refill(panels: list[Panel]) -> list[Panel]:
        kept = []
        for panel in panels:
            own = next(number)
            panel = panel.model_copy(update={"insets": refill(panel.insets)})
            if own not in fillings:
                kept.append(panel)
            elif filling := fillings[own]:
                kept.append(_filled(panel, filling, figure.legend is not None))
        return kept

    new = figure.model_copy(update={"panels": refill(figure.panels)})
    if any(filling and not filling.same_subject for filling in fillings.values()):
        new.title, new.notes = "", []
        new.legend = new.legend and new.legend.model_copy(update={"title": ""})
    return new


def _unused(taken: Iterable[str | None], preferred: Iterable[str]) -> Iterator[str]:
    used = set(taken)
    yield from (colour for colour in dict.fromkeys((*preferred, *_SPARE_COLOURS)) if colour not in used)
    yield from itertools.cycle(_SPARE_COLOURS)


def _filled(panel: Panel, filling: Filling, shared_legend: bool) -> Panel:
    series, same = filling.series, filling.same_subject
    if series == panel.series:
        return panel
    if all(one.second_axis for one in series):
        series = [one.model_copy(update={"second_axis": False}) for one in series]
    first, second = ([one for one in series if one.second_axis == side] for side in (False, True))
    places, values = "yx" if series[0].lying else "xy"
    roles = {places: ("place", series), values: ("value", first), "y2": ("second", second)}
    if series[0].mark in GRIDS or panel.projection == "3d":
        roles |= {values: ("row", series), "z": ("value", series)}
    elif not any(one.data.place or one.data.start for one in series):  # observations lie where places would
        roles |= {places: ("value", series), values: ("count", [])}
    changes: dict[str, Any] = {"series": series, "notes": []}
    for key, (role, drawn) in roles.items():
        changes[key] = getattr(panel, key) and _axis(getattr(panel, key), role, drawn, filling)
    if not second:
        changes["y2"] = None
    if panel.colour_bar:
        label = panel.colour_bar.label if same else filling.labels.get("value", "")
        changes["colour_bar"] = ColourBar(label=label, lying=panel.colour_bar.lying)
        if not any(one.mark in (*GRIDS, "bins") or one.data.shade for one in series):
            changes["colour_bar"] = None
    if not same:
        changes |= {"title": "", "references": []}
        changes["legend"] = panel.legend and panel.legend.model_copy(update={"title": ""})
    if not (panel.legend or shared_legend) and sum(bool(one.name) for one in series) > 1:
        changes["legend"] = Legend()
    return panel.model_copy(update=changes)


def _axis(old: Axis, role: str, series: list[Series], filling: Filling) -> Axis:
    """Limits and ticks are left to the library, so that they hide nothing."""
    keys = {"place": ("place", "start", "end"), "row": ("row",)}.get(role, _ENDS)
    items = [item for one in series for key in keys for item in getattr(one.data, key) if item is not None]
    new = old.model_copy(update={"limits": None, "ticks": [], "categories": [], "scale": "linear"})
    if filling.same_subject:
        new.tick_format = filling.formats.get(role) or old.tick_format
        new.label = (role in ("place", "row") and filling.labels.get(role)) or old.label
    else:
        percent = role == "value" and any(one.percent for one in series)
        new.tick_format = old.tick_format if percent else filling.formats.get(role)
        new.label = "" if percent else filling.labels.get(role, "")
        new.show_ticks = old.show_ticks or role in ("place", "row")
    if items and isinstance(items[0], str):
        new.tick_format = None
        if filling.dated and role == "place":
            new.scale = "date"
        else:
            new.scale, new.categories = "category", list(dict.fromkeys(items))
    elif items and old.scale == "log" and min(items) > 0:
        new.scale = "log"
    elif items and filling.same_subject and old.limits and old.limits[0] > old.limits[1] and not series[0].stacked:
        margin = (max(items) - min(items)) / 20 or 1
        new.limits = (max(items) + margin, min(items) - margin)
    return new
