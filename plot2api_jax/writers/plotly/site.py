"""A series on its panel: its data as variables, and the call that adds a trace for it."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from plot2api_jax.figure.description import Axis, Figure, Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Raw, call, number, string
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.script import Script
from plot2api_jax.writers.places import place_axis, positions, spacing, value_axis
from plot2api_jax.writers.plotly.spots import Spot
from plot2api_jax.writers.plotly.words import (
    CYCLE,
    DASHES,
    SYMBOLS,
    Options,
    colour_scale,
    nested,
    part,
    plain,
    template,
)
from plot2api_jax.writers.spans import axes_of
from plot2api_jax.writers.stacks import Slot

DAY = 86_400_000  # a number on plotly's date axis is in milliseconds
_TURNED = {"x": "y", "y": "x", "error_x": "error_y", "error_y": "error_x", "nbinsx": "nbinsy"}
_POLAR = {"x": "theta", "y": "r"}


@dataclass
class Sheet:
    """What the panels of a figure share."""

    figure: Figure
    script: Script
    bar_mode: str = "group"
    normed: bool = False  # `barnorm` scales every stack to 100
    listed: set[tuple] = field(default_factory=set)  # each legend's entries so far
    legends: dict[int, str] = field(default_factory=dict)  # the name of a panel's legend, by the panel's id

    def entry(self, spot: Spot, name: str) -> Options:
        """The keywords that name a trace or a shape, and list it once in its legend."""
        legend = self.legends.get(id(spot.panel))
        shown = bool(name and legend) and (legend, name) not in self.listed
        self.listed.add((legend, name))
        common = name and legend and not spot.panel.legend and len(self.figure.panels) > 1
        return {
            "name": plain(name) or None,
            "legend": legend if shown and legend != "legend" else None,
            "legendgroup": plain(name) if common else None,
            "showlegend": False if self.legends and not shown else None,
        }


def is_indexed(panel: Panel, axis: Axis) -> bool:
    """Whether a category axis has numbers on it. plotly would take them for names, so the names become numbers."""
    used = [(s, name) for s in panel.series for name, own in axes_of(panel, s).items() if own is axis]
    numbered = any(not isinstance(getattr(s.data, name)[0], str) or s.data.d_place for s, name in used)
    return axis.scale == "category" and (numbered or any(line.slope is not None for line in panel.references))


@dataclass
class Site:
    """Traces are built as if upright and cartesian; `add` turns them."""

    sheet: Sheet
    spot: Spot
    series: Series
    slot: Slot
    lengths: list[float | None]  # its values, after scaling to 100

    def __post_init__(self) -> None:
        self.panel, self.script = self.spot.panel, self.sheet.script
        self.along, self.across = place_axis(self.panel, self.series), value_axis(self.panel, self.series)
        self.polar = self.spot.kind == "polar"

    def declare(self, cells: Any, *wishes: str) -> Raw:
        return self.script.declare(in_runs(_plain(cells)), *wishes, origin=self.series.origin, shared=True)

    def column(self, name: str, cells: list[Any] | None = None, wish: str = "") -> Raw:
        """The variable for a column of the table, or for other `cells` that run along the same axis."""
        series, axis = self.series, axes_of(self.panel, self.series).get(name)
        own = getattr(series.data, name)
        placed = self.on_axis(own if cells is None else cells, axis)
        if cells is None and placed == own == _plain(own) and files.in_file(series, name):
            return files.column(files.rows(self.script, series), series, name)
        return self.declare(placed, *self._wishes(wish or name, axis))

    def on_axis(self, cells: list[Any], axis: Axis | None) -> list[Any]:
        worded = isinstance(cells[0], str)
        if axis and is_indexed(self.panel, axis):
            at = positions(cells, axis) if worded else cells
            return [cell and cell * self.unit(axis) for cell in at]
        if axis and axis.scale == "date" and not worded:
            return [cell and cell * DAY for cell in cells]
        return cells

    def unit(self, axis: Axis) -> float:
        """plotly's units in one of the description's."""
        if self.polar and axis is self.panel.x and is_indexed(self.panel, axis):
            return 360 / len(axis.categories)
        return DAY if axis.scale == "date" else 1

    def difference(self, ends: str, starts: str, wish: str) -> Raw:
        """One column less another."""
        if files.in_file(self.series, ends, starts):
            return Raw(f"{self.column(ends)} - {self.column(starts)}")
        pairs = zip(self.numbers(ends), self.numbers(starts), strict=True)
        return self.column(ends, [None if None in pair else float(f"{pair[0] - pair[1]:.12g}") for pair in pairs], wish)

    def numbers(self, name: str) -> list[Any]:
        cells = getattr(self.series.data, name)
        return positions(cells, self.along) if name == "place" else cells

    @property
    def xy(self) -> Options:
        return {"x": self.column("place"), "y": self.column("value")}

    @property
    def spacing(self) -> float:
        at = self.numbers("place")
        return (1.0 if self.along.scale == "category" else spacing(at)) * self.unit(self.along)

    @property
    def colour(self) -> str:
        """The series' colour, or the next in the cycle, for a mark that has to state one."""
        index = next(index for index, series in enumerate(self.panel.series) if series is self.series)
        return self.series.colour or CYCLE[index % len(CYCLE)]

    @property
    def opacity(self) -> float | None:
        return self.series.opacity if self.series.opacity < 1 else None

    def colours(self) -> Any:
        return self.column("colour", wish="colors") if self.series.data.colour else self.series.colour

    def stroke(self, **more: Any) -> Options:
        series = self.series
        return part("line", **{"color": series.colour, "dash": DASHES[series.dash], "width": series.width} | more)

    def symbol(self) -> str | None:
        symbol = SYMBOLS.get(self.series.marker or "circle", self.series.marker)
        return symbol if self.spot.kind != "scene" or symbol in ("square", "diamond", "cross", "x") else None

    def errors(self, low: str = "low", middle: str = "value", high: str = "high", **look: Any) -> Any:
        if not getattr(self.series.data, low) or self.spot.kind != "xy":
            return None
        above, below = self.difference(high, middle, "errors"), self.difference(middle, low, "errors")
        return nested(array=above, arrayminus=below if below != above else None, **look)

    def printed(self, variable: str = "y") -> Options:
        """The keywords that print a label or the value on each mark."""
        if self.series.data.label:
            return {"text": self.column("label", wish="labels")}
        form = self.series.value_format
        return {"texttemplate": template(form, self._turned(variable))} if form else {}

    def shaded(self) -> Options:
        """A colour map, its limits, and its bar beside the panel."""
        bar, spot = self.panel.colour_bar, self.spot
        options: Options = {"colorscale": colour_scale(self.series)}
        if not bar or ("bar", id(self.panel)) in self.sheet.listed:
            return options | {"showscale": False}
        self.sheet.listed.add(("bar", id(self.panel)))
        title = {"title": plain(bar.label) or None, "title_side": "right" if bar.label and not bar.lying else None}
        where: Options = {"orientation": "h"} if bar.lying else {}
        if len(self.sheet.figure.panels) > 1 or spot.number > 1:
            where = spot.point(1.01, 0.5) | {"len": max(round(spot.box[3] - spot.box[1], 2), 0.01), "thickness": 15}
            where |= {letter: min(max(where[letter], 0), 1.05) for letter in "xy"}
        return options | {"colorbar": nested(**title, **where)}

    def limits(self, stem: str) -> Options:
        bar = self.panel.colour_bar
        return dict(zip((f"{stem}min", f"{stem}max"), bar.limits, strict=True)) if bar and bar.limits else {}

    def add(self, kind: str, options: Options, *, named: bool = True) -> None:
        if self.polar:
            kind += "polar"
        options = {self._turned(key): value for key, value in options.items()}
        entry = self.sheet.entry(self.spot, self.series.name if named else "")
        data = {key: options[key] for key in ("x", "y", "z", "theta", "r") if key in options}
        where = self.spot.trace(self.series.second_axis)
        self.script.add(call(f"fig.add_{kind}", **data | {"name": None} | options | entry | where))

    def rounded(self, value: float) -> Raw:
        return Raw(number(float(f"{value:.6g}")))

    def _turned(self, key: str) -> str:
        return (_POLAR if self.polar else _TURNED if self.series.lying else {}).get(key, key)

    def _wishes(self, name: str, axis: Axis | None) -> list[str]:
        series, label = self.series, axis.label if axis else ""
        if name in ("place", "row"):
            scale = axis.scale if axis else "category"
            return [label, {"category": "categories", "date": "dates"}.get(scale, f"{name}s")]
        if name == "value":
            return [series.name or label, "numbers"]
        name = {"d_place": "steps x", "d_value": "steps y"}.get(name, name if name[-1] == "s" else f"{name}s")
        return [f"{series.name} {name}" if self.script.names.allows(series.name) else name, name]


def in_runs(cells: list[Any]) -> Any:
    """`["A"] * 20 + ["B"] * 20` for the places of observations."""
    runs = [(cell, len(list(run))) for cell, run in groupby(cells)]
    if len(cells) < 4 * len(runs) or not all(type(cell) is str for cell, _ in runs):
        return cells
    words, lengths = map(list, zip(*runs, strict=True))
    short = " + ".join(f"[{string(word)}] * {length}" for word, length in runs)
    return Raw(short) if len(short) < 70 else call("np.repeat", words, lengths if len(set(lengths)) > 1 else lengths[0])


def _plain(cells: Any) -> Any:
    if isinstance(cells, list):
        return [_plain(cell) for cell in cells]
    return plain(cells) if type(cells) is str else cells
