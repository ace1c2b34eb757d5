"""What a script drew, in no library's terms, and how that differs from a description.

A test reads its library's objects into a `Drawn`, and asserts that `differences(figure, drawn) == []`. What is expected
is worked out here afresh, with none of the writers' code.
"""

import math
import os
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from plot2api_jax.figure import Figure, Panel, Series

# The full run is PLOT2API_SEEDS=300.
SEEDS = range(int(os.environ.get("PLOT2API_SEEDS", 16)))
# Nothing of these kinds may be drawn that is not described.
COUNTED = ("bar", "block", "wedge", "box", "cell")


@dataclass
class Item:
    """One thing drawn, in the data's units. Categories are at 0, 1, ... in the description's order, dates are days
    since 1970, and angles are degrees. Where a series is lying, x and y change places.

    | kind | x | y | z |
    |---|---|---|---|
    | bar: also a histogram's, a span, a rectangle | middle | from, to | |
    | block: a bar of which it cannot be seen whether it lies | from, to | from, to | |
    | vertex: of a line, step, polygon or histogram's outline | place | value | |
    | point: any marker, also of a stem, an interval, an outlier | place | value | |
    | range: an error bar, interval or stem | place | from, to | |
    | area: also a band, at each place | place | from, to | |
    | box | middle | low, q1, median, q3, high | |
    | violin | middle | | |
    | tick: an event, or a rug's (which has only x) | place | value | |
    | wedge | | | share of 1 |
    | cell | middle | middle | value, where the library keeps it |
    | segment: also an arrow | from, to | from, to | |
    | text | place | value | |
    | reference: a line or strip across x, or across y | (value), or (from, to) | likewise | |
    | sloped: a reference | | | value at 0, slope |
    | a mark that the library works out, under its own name: contour, fit, ... | | | |

    In 3D a point or vertex has the place, the row and the value. A field that is left empty by the description's side
    is not compared. The colour is "#rrggbb", or None where it is not one colour.
    """

    kind: str
    colour: str | None = None
    x: tuple = ()
    y: tuple = ()
    z: tuple = ()
    slack: tuple = (0.0, 0.0)  # how far x and y may be from those expected


@dataclass
class DrawnPanel:
    items: list[Item] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # title, labels, tick labels, printed values, notes
    cell: tuple[int, int] | None = None  # row and column; None for an inset, or where it is unknown
    log: tuple[bool, bool] | None = None  # of x and y
    limits: tuple | None = None  # (left, right), (bottom, top); either may be None if the library chooses them
    order: tuple = ((), ())  # the categories from left to right, and from top to bottom, if they are known


@dataclass
class Drawn:
    panels: list[DrawnPanel]  # in the description's order, each followed by its insets
    words: list[str] = field(default_factory=list)  # of the whole figure: titles, legends, shared labels


def differences(figure: Figure, drawn: Drawn, nearest=lambda panel, series: False) -> list[str]:
    """What is missing or wrong. A series for which `nearest` is true need only leave some mark in its panel."""
    panels = list(_with_insets(figure.panels))
    if len(panels) != len(drawn.panels):
        return [f"{len(drawn.panels)} panels are drawn, of {len(panels)}"]
    everywhere = [*drawn.words, *(word for panel in drawn.panels for word in panel.words)]
    wanted = [figure.title, figure.legend and figure.legend.title, *(note.text for note in figure.notes)]
    found = _missing(wanted, everywhere)
    for index, (panel, got) in enumerate(zip(panels, drawn.panels, strict=True)):
        own, shared = _words(figure, panel)
        faults = _missing(own, got.words + drawn.words) + _missing(shared, everywhere)
        faults += _wrong_axes(panel, got) + _wrong_items(panel, got.items, nearest)
        found += [f"panel {index}: {fault}" for fault in faults]
    return found


def _with_insets(panels):
    for panel in panels:
        yield panel
        yield from _with_insets(panel.insets)


def _missing(wanted, words):
    lines = {line.strip() for word in words for line in (word, *word.split("\n"))}
    return [f"no words {word!r}" for word in dict.fromkeys(wanted) if word and word.strip() not in lines]


def _words(figure: Figure, panel: Panel):
    """Those of the panel itself, and those that it may share with others."""
    own, shared = [panel.title, *(note.text for note in panel.notes)], []
    for axis in filter(None, (panel.x, panel.y, panel.y2, panel.z)):
        shared += [axis.label, *(axis.categories if axis.show_ticks else [])]
    if panel.legend or figure.legend:
        shared += [one.name for one in (*panel.series, *panel.references)]
    shared += [panel.legend and panel.legend.title, panel.colour_bar and panel.colour_bar.label]
    for series in panel.series:
        values = [value for value in series.data.value if value is not None]
        own += series.data.label
        if series.mark == "pie":
            shared += series.data.place
            values = [100 * value / sum(values) for value in values]
        if series.value_format and not series.data.label:
            own += [_Printed(series.value_format, value) for value in values]
    return own, shared


class _Printed(str):
    """A formatted value. One that lies half way between two roundings is not looked for: libraries differ on it."""

    def __new__(cls, form, value):
        near = {form.format(value * (1 + nudge)) for nudge in (-1e-9, 1e-9)}
        return super().__new__(cls, near.pop() if len(near) == 1 else "")


def _wrong_axes(panel: Panel, got: DrawnPanel):
    faults = []
    if got.cell is not None and got.cell != (panel.row, panel.column):
        faults.append(f"it is in cell {got.cell}")
    if got.log is not None and got.log != (panel.x.scale == "log", panel.y.scale == "log"):
        faults.append(f"log scales are {got.log}")
    for axis, order in zip((panel.x, panel.y), got.order, strict=True):
        if order and list(order) != axis.categories:
            faults.append(f"the categories are {order}")
    for axis, limits in zip((panel.x, panel.y), got.limits or (), strict=False):
        if axis.limits and not (limits and _close(axis.limits, limits, 0)):
            faults.append(f"limits are {limits}, not {axis.limits}")
    return faults


def _wrong_items(panel: Panel, items: list[Item], nearest):
    faults, unused = [], list(items)
    loose = [series for series in panel.series if nearest(panel, series)]
    if loose and not items:
        faults.append(f"nothing is drawn for the {loose[0].mark}")
    for want in expected(panel, without=loose):
        same = [item for item in unused if _same_place(want, item)]
        match = next((item for item in same if want.colour in (None, item.colour)), None)
        if match is None:
            others = same or [item for item in unused if item.kind == want.kind]
            faults.append(f"no {want}; there is {others[0] if others else sorted({item.kind for item in items})}")
        elif want.kind in COUNTED:
            unused.remove(match)
    loose += [series for series in panel.series if series.mark == "histogram" and not series.data.start]
    loose += [series for series in panel.series if series.mark == "box" and not series.data.q1]
    if not faults and not loose:
        faults += [f"{item} is not described" for item in unused if item.kind in COUNTED]
    return faults[:3]


def _same_place(want: Item, item: Item) -> bool:
    if (want.kind, item.kind) == ("bar", "block"):
        x, y = (ends if len(own) == 2 else (sum(ends) / 2,) for own, ends in ((want.x, item.x), (want.y, item.y)))
        item = Item("bar", item.colour, x, y)
    pairs = ((want.x, item.x, want.slack[0]), (want.y, item.y, want.slack[1]), (want.z, item.z or want.z, 0))
    either_way = want.kind != "segment"
    return want.kind == item.kind and all(
        not a or _close(*((sorted(a), sorted(b)) if either_way else (a, b)), slack) for a, b, slack in pairs
    )


def _close(a, b, slack):
    return len(a) == len(b) and all(
        math.isclose(p, q, rel_tol=1e-5, abs_tol=slack + 1e-6) for p, q in zip(a, b, strict=True)
    )


def position(place, axis):
    if not isinstance(place, str):
        return place
    if axis.scale == "date":
        return (date.fromisoformat(place[:10]) - date(1970, 1, 1)).days
    return axis.categories.index(place)


def expected(panel: Panel, without=()) -> list[Item]:
    items = []
    totals, tops = defaultdict(float), defaultdict(float)
    for series in panel.series:
        for place, value in zip(series.data.place, series.data.value, strict=False):
            totals[series.mark, place] += abs(value or 0) if series.stacked else 0
    for series in panel.series:
        if not any(series is other for other in without):
            for item in _items(panel, series, totals, tops):
                if series.lying:
                    item.x, item.y, item.slack = item.y, item.x, item.slack[::-1]
                items.append(item)
    for line in panel.references:
        if line.slope is not None:
            items.append(Item("sloped", line.colour, z=(line.value, line.slope)))
        else:
            ends = (line.value,) if line.until is None else (line.value, line.until)
            items.append(Item("reference", line.colour, **{line.axis: ends}))
    return items


def _slot(panel: Panel, series: Series):
    """How far a mark's middle is from its place, and how far off that may be, as libraries leave different gaps."""
    beside = [one for one in panel.series if one.mark == series.mark and not one.stacked]
    if series.mark not in ("bar", "box", "violin") or series.stacked or len(beside) == 1:
        return 0.0, 0.4 if series.variant == "jitter" else 0.0
    index = next(i for i, one in enumerate(beside) if one is series)
    return 0.8 * (index - (len(beside) - 1) / 2) / len(beside), 0.36 / len(beside)


def _items(panel: Panel, series: Series, totals, tops):
    mark, data = series.mark, series.data
    observed = (mark == "histogram" and not data.start) or (mark == "box" and not data.q1)
    if observed or mark in ("contour", "surface", "streamlines", "density", "dots", "qq", "fit", "bins", "map"):
        kind = {"histogram": "vertex" if series.variant else "bar"}.get(mark, mark)
        yield Item(kind, None if series.colour_map else series.colour)
        return
    along, across = (panel.y, panel.x) if series.lying else (panel.x, panel.y)
    offset, slack = _slot(panel, series)
    for index in range(data.length):
        row = defaultdict(lambda: None, {name: column[index] for name, column in data if column})
        colour, value = row["colour"] or series.colour, row["value"]
        if data.value and value is None:
            continue
        if mark == "pie":
            yield Item("wedge", colour, z=(value / sum(filter(None, data.value)),))
            continue
        x = (position(row["place"], along) + offset,) if data.place else ()
        if mark in ("histogram", "rectangle"):
            x = ((row["start"] + row["end"]) / 2,)
        base = row["base"] or 0.0
        if series.stacked:
            value = 100 * value / totals[mark, row["place"]] if series.percent else value
            base = tops[mark, x, value < 0]
            tops[mark, x, value < 0] += value
        second = (position(row["row"], across),) if data.row else ()
        for item in _of_row(series, row, x, second, base, value):
            item.colour, item.slack = None if item.colour == "any" else colour, (slack, 0.0)
            yield item


def _of_row(series: Series, row, x, second, base, value):
    mark, ends = series.mark, (row["low"], row["high"])
    at = {"x": x, "y": second, "z": (value,)} if second else {"x": x, "y": (value,)}
    if mark == "histogram" and series.variant:
        yield Item("vertex", x=x if series.variant == "polygon" else (), y=(value,))
    elif mark in ("bar", "histogram", "area"):
        yield Item("area" if mark == "area" else "bar", x=x, y=(base, base + value))
    elif mark in ("span", "rectangle", "band"):
        yield Item("area" if mark == "band" else "bar", x=x, y=ends)
    elif mark in ("line", "step", "polygon"):
        yield Item("vertex", **at)
    elif mark in ("stem", "interval"):
        yield Item("range", x=x, y=(0, value) if mark == "stem" else ends)
    elif mark == "box":
        yield Item("box", x=x, y=(row["low"], row["q1"], value, row["q3"], row["high"]))
        yield from (Item("point", "any", x, (outlier,)) for outlier in row["outliers"] or ())
    elif mark in ("violin", "rug"):
        yield Item("violin", x=x) if mark == "violin" else Item("tick", x=(value,))
    elif mark in ("arrows", "segment"):
        yield Item("segment", x=(x[0], x[0] + row["d_place"]), y=(value, value + row["d_value"]))
    elif mark != "point":
        yield Item({"events": "tick", "heatmap": "cell"}.get(mark, mark), **at)
    middle = mark == "interval" and value is not None and series.variant != "crossbar"
    if mark in ("point", "stem") or middle or (mark == "line" and series.marker):
        yield Item("point", **at)
    if mark in ("bar", "line", "point") and row["low"] is not None:
        yield Item("range", "any", x, ends)
    if mark == "point" and row["start"] is not None:
        yield Item("range", "any", (row["start"], row["end"]), (value,))
