"""Runs a plotly script, and reads what it drew from its figure, placing bars and areas as plotly.js does."""

import html
import re
import warnings
from collections import defaultdict
from datetime import date
from itertools import pairwise, product
from unittest import mock

import numpy as np
import plotly.graph_objects as go

from tests.writers.drawn import Drawn, DrawnPanel, Item

WORKED_OUT = {"contour": "contour", "surface": "surface", "choropleth": "map", "histogram": "bar"}
WORKED_OUT |= {"histogram2d": "bins", "histogram2dcontour": "bins"}


def run(script):
    """The figure that the script shows. A warning is an error."""
    with warnings.catch_warnings(action="error"), mock.patch.object(go.Figure, "show", autospec=True) as show:
        exec(compile(script, "<script>", "exec"), {})
    [(figure,)] = [call.args for call in show.call_args_list]
    return figure


def shown(text):
    """The words that plotly.js prints for `text`: it takes its tags for formatting, and a pair of $ for TeX."""
    if re.search(r"\$.*\$", str(text), re.DOTALL):
        return "TeX"
    bare = re.sub(r"</?(?:b|i|a|em|sub|sup|span|s|u|strong)(?:\s[^<>]*)?>", "", str(text).replace("<br>", "\n"))
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), bare)


def drawn(figure) -> Drawn:
    layout = figure.layout
    homes = defaultdict(list)
    for trace in figure.data:
        homes[_home(trace)].append(trace)
    texts = [layout.title.text, *(note.text for note in layout.annotations)]
    if layout.showlegend is not False:
        listed = [one for one in figure.data if one.type == "pie" or "showlegend" in one]
        listed = [one for one in listed if one.showlegend is not False] + [s for s in layout.shapes if s.showlegend]
        names = [name for one in listed for name in (one.labels if one.type == "pie" else [one.name]) if name]
        if len(names) > 1 or layout.showlegend or any(one.showlegend for one in listed):
            texts += names + [layout[key].title.text for key in layout if key.startswith("legend")]
    texts.append(layout.coloraxis.colorbar.title.text)
    panels = [_panel(layout, home, traces) for home, traces in homes.items()]
    rows, columns = figure._get_subplot_rows_columns() if figure._has_subplots() else ((), ())
    for cell in product(rows, columns) if rows else ():
        if figure.get_subplot(*cell) is not None and (
            trace := next(figure.select_traces(row=cell[0], col=cell[1]), None)
        ):
            panels[list(homes).index(_home(trace))].cell = (cell[0] - 1, cell[1] - 1)
    return Drawn(panels, [shown(text) for text in texts if text])


def _home(trace):
    if trace.type == "pie":
        return "pie", round(sum(trace.domain.x or (0, 1)), 2), round(sum(trace.domain.y or (0, 1)), 2)
    key = next(key for key in ("xaxis", "subplot", "scene", "geo") if key in trace)
    return key, trace[key] or {"xaxis": "x", "subplot": "polar"}.get(key, key)


def _axis(layout, name):
    key = f"{name[0]}axis{name[1:]}"
    return layout[key] if key in layout else go.layout.YAxis()


def _panel(layout, home, traces) -> DrawnPanel:
    panel, axes = DrawnPanel(), {}
    if home[0] == "xaxis":
        ys = sorted({trace.yaxis or "y" for trace in traces}, key=lambda name: bool(_axis(layout, name).overlaying))
        axes = {"x": _axis(layout, home[1]), "y": _axis(layout, ys[0]), "second": _axis(layout, ys[-1])}
        panel.log = tuple(axes[letter].type == "log" for letter in "xy")
        panel.limits = (axes["x"].range, axes["y"].range)
    elif home[0] == "scene":
        axes = {letter: layout[home[1]][f"{letter}axis"] for letter in "xyz"}
    panel.words = [shown(text) for axis in axes.values() for text in (axis.title.text, axis.tickprefix) if text]
    names = {letter: _categories(traces, letter, axes.get(letter)) for letter in "xy"}
    panel.words += [shown(word) for letter in "xy" for word in names[letter]]
    panel.words += [shown(word) for axis in axes.values() for word in axis.ticktext or ()]
    if home[0] == "xaxis":
        falling = axes["y"].autorange == "reversed" or np.diff(axes["y"].range or (0, 1))[0] < 0
        panel.order = ([*map(shown, names["x"])], [*map(shown, names["y"])][:: 1 if falling else -1])
    stacks = _Stacks(layout, traces, names)
    for trace in traces:
        panel.words += _printed(trace)
        panel.items += _items(trace, names, stacks)
    for shape in layout.shapes:
        if home[0] == "xaxis" and shape.xref.split()[0] == home[1]:
            letter = "y" if "domain" in shape.xref else "x"
            ends = (shape[f"{letter}0"], shape[f"{letter}1"])[: 1 if shape.type == "line" else 2]
            panel.items.append(Item("reference", _hex(shape.line.color or shape.fillcolor), **{letter: ends}))
    return panel


def _cells(trace, letter):
    key = {"x": "theta", "y": "r"}[letter] if "theta" in trace else letter
    return list(trace[key]) if key in trace and trace[key] is not None else []


def _is_date(cell):
    return re.fullmatch(r"\d{4}-\d\d-\d\d", cell)


def _categories(traces, letter, axis):
    words = [cell for trace in traces for cell in _cells(trace, letter) if isinstance(cell, str) and not _is_date(cell)]
    named = list(dict.fromkeys([*((axis and axis.categoryarray) or ()), *words]))
    assert axis is None or axis.type == "category" or not any(map(str.isdigit, named)), "plotly takes these for numbers"
    return named


def _numbers(trace, letter, names):
    def number(cell):
        if isinstance(cell, str):
            return (date.fromisoformat(cell) - date(1970, 1, 1)).days if _is_date(cell) else names[letter].index(cell)
        return cell if cell == cell else None  # pandas holds a gap as NaN

    return [number(cell) for cell in _cells(trace, letter)]


def _hex(colour):
    found = re.match(r"rgba\((\d+),(\d+),(\d+),(?!0\))", colour or "")
    return "#" + bytes(map(int, found.groups())).hex() if found else colour if str(colour).startswith("#") else None


def _sides(trace):
    return "yx" if "orientation" in trace and trace.orientation == "h" else "xy"


def _printed(trace):
    words = [shown(text) for text in np.ravel(trace.text) if text] if "text" in trace else []
    for holder in (trace, trace.marker if "marker" in trace else trace):
        words += [shown(holder.colorbar.title.text)] if "colorbar" in holder and holder.colorbar.title.text else []
    for line in (trace.texttemplate or "").split("<br>") if "texttemplate" in trace else ():
        if found := re.fullmatch(r"(.*)%\{(\w+):?(.*?)\}(.*)", line):
            before, field, form, after = found.groups()
            shares = field == "percent" and np.divide(trace.values, sum(trace.values))
            cells = shares if field == "percent" else trace.labels if field == "label" else np.ravel(trace[field])
            words += [shown(f"{before}{cell:{form.replace('~', '')}}{after}") for cell in cells if cell is not None]
    return words


class _Stacks:
    """Where bars, boxes and stacked areas stand."""

    def __init__(self, layout, traces, names):
        self.layout, self.traces, self.tops, self.totals = layout, traces, defaultdict(float), defaultdict(float)
        for trace in traces:
            if trace.type == "bar" or ("stackgroup" in trace and trace.stackgroup):
                for at, value in zip(*(_numbers(trace, letter, names) for letter in _sides(trace)), strict=True):
                    self.totals[at] += abs(value or 0)

    def offset(self, trace):
        if trace.type == "barpolar":
            return 0
        mode = self.layout[f"{trace.type}mode"] or ("group" if trace.type == "bar" else "overlay")
        groups = [
            one.offsetgroup or (id(one) if mode == "group" else 0) for one in self.traces if one.type == trace.type
        ]
        if mode == "overlay":
            return 0
        slots = list(dict.fromkeys(groups))
        index = slots.index(trace.offsetgroup or (id(trace) if mode == "group" else 0))
        return 0.8 * (index - (len(slots) - 1) / 2) / len(slots)

    def ends(self, key, at, value, percent):
        value = 100 * value / self.totals[at] if percent else value
        self.tops[key, at, value < 0] += value
        return self.tops[key, at, value < 0] - value, self.tops[key, at, value < 0]


def _each(value, count):
    return list(value) if isinstance(value, (tuple, list, np.ndarray)) else [value] * count


def _items(trace, names, stacks):
    along, across = _sides(trace)
    places, values = _numbers(trace, along, names), _numbers(trace, across, names)
    marker = trace.marker.color if "marker" in trace and "color" in trace.marker else None

    def item(kind, colour, place, ends):
        return Item(kind, _hex(colour), **{along: (place,), across: tuple(ends)})

    if trace.type in WORKED_OUT:
        wires = trace.contours.x.color if trace.type == "surface" else marker
        yield Item(WORKED_OUT[trace.type], _hex(wires))
    elif trace.type == "pie":
        for colour, value in zip(_each(trace.marker.colors, len(trace.values)), trace.values, strict=True):
            yield Item("wedge", colour, z=(value / sum(trace.values),))
    elif trace.type == "heatmap":
        for y, row in zip(values, trace.z, strict=True):
            yield from (Item("cell", None, (x,), (y,), (z,)) for x, z in zip(places, row, strict=True))
    elif trace.type in ("bar", "barpolar"):
        columns = (_each(column, len(places)) for column in (marker, trace.base, trace.width))
        for at, value, colour, base, width in zip(places, values, *columns, strict=True):
            if value is None:
                continue
            ends = (base or 0, (base or 0) + value)
            if base is None and trace.type == "bar" and stacks.layout.barmode == "relative":
                ends = stacks.ends(trace.offsetgroup, at, value, stacks.layout.barnorm)
            at += stacks.offset(trace) if trace.offset is None else trace.offset + width / 2
            yield item("bar", colour, at, ends)
        yield from _errors(trace, {along: [at + stacks.offset(trace) for at in places], across: values})
    elif trace.type in ("box", "violin"):
        yield from _shapes(trace, places, values, stacks.offset(trace), item)
    elif "stackgroup" in trace and trace.stackgroup:
        for at, value in zip(places, values, strict=True):
            yield item("area", trace.fillcolor or trace.line.color, at, stacks.ends("area", at, value, trace.groupnorm))
    else:
        yield from _scattered(trace, _numbers(trace, "x", names), _numbers(trace, "y", names))


def _shapes(trace, places, values, offset, item):
    colour = _hex(trace.fillcolor) or trace.marker.color or trace.line.color
    if trace.type == "violin":
        yield from (item("violin", colour, at + offset, ()) for at in set(places))
    elif trace.boxpoints == "all":
        yield from (item("point", colour, at, (value,)) for at, value in zip(places, values, strict=True))
    elif trace.q1 is None:
        yield Item("box", _hex(colour))
    elif trace.lowerfence is None:
        yield from (item("range", colour, at, ends) for at, *ends in zip(places, trace.q1, trace.q3, strict=True))
    else:
        fives = zip(places, trace.lowerfence, trace.q1, trace.median, trace.q3, trace.upperfence, strict=True)
        yield from (item("box", colour, at + offset, five) for at, *five in fives)
        assert all(map(len, values)), "plotly.js drops a trace whose first sample is empty"
        for at, outliers in zip(places, values, strict=False):
            yield from (item("point", colour, at + offset, (outlier,)) for outlier in outliers)


def _errors(trace, at):
    for letter, other in ("xy", "yx"):
        bars = getattr(trace, f"error_{letter}", None)
        if bars is not None and bars.array is not None:
            below = bars.array if bars.arrayminus is None else bars.arrayminus
            for place, middle, down, up in zip(at[other], at[letter], below, bars.array, strict=True):
                yield Item("range", _hex(bars.color), **{other: (place,), letter: (middle - down, middle + up)})


def _scattered(trace, xs, ys):
    zs = [(z,) for z in trace.z] if "z" in trace else [()] * len(xs)
    points = list(zip(xs, ys, zs, strict=True))
    stroke, fill = _hex(trace.line.color), _hex(trace.fillcolor) if "fillcolor" in trace else None
    colours = [_hex(c) if isinstance(c, str) else stroke for c in _each(trace.marker.color, len(xs))]
    mode = trace.mode or ""
    for (x, y, z), colour in zip(points, colours, strict=True):
        if x is None or y is None:
            continue
        yield from (Item("vertex", one, (x,), (y,), z) for one in (stroke, fill) if "lines" in mode or fill)
        if "markers" in mode:
            yield Item("tick" if "line-" in str(trace.marker.symbol) else "point", colour, (x,), (y,), z)
        if mode == "text":
            yield Item("text", trace.textfont.color, (x,), (y,))
        if "fill" in trace and trace.fill == "tozeroy":
            yield Item("area", fill or stroke, (x,), (0, y))
    if "fill" in trace and trace.fill == "toself":
        yield from (Item("area", fill, (x,), (y, top)) for x, y, top in zip(xs, ys, ys[::-1], strict=True))
    for (x0, y0, _), (x1, y1, _) in pairwise(points):
        if None not in (x0, y0, x1, y1) and "lines" in mode and None in xs:
            yield Item("segment", stroke, (x0, x1), (y0, y1))
    if len(xs) == 2 and xs[0] != xs[1]:
        slope = (ys[1] - ys[0]) / (xs[1] - xs[0])
        yield Item("sloped", stroke, z=(ys[0] - slope * xs[0], slope))
    # plotly has no trace of its own for these: the script works them out, and draws a line or markers.
    if len(xs) > 8:
        kinds = ("density", "fit", "streamlines") if "lines" in mode else ("dots", "qq")
        yield from (Item(kind, stroke or colours[0]) for kind in kinds)
    yield from _errors(trace, {"x": xs, "y": ys})
