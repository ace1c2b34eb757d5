"""One panel while it is written: its variables, how places reach its axes, and what its legend can show."""

from dataclasses import dataclass, field
from typing import Any

from plot2api_jax.figure.description import Axis, Figure, Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.script import Script, cells
from plot2api_jax.writers.places import place_axis, value_axis
from plot2api_jax.writers.stacks import extents, slots

# Marks whose calls take words and dates as they are.
_TAKE_WORDS = ("bar", "line", "step", "point", "area", "band", "interval")


@dataclass
class Scene:
    script: Script
    figure: Figure
    panel: Panel
    ax: str = "ax"
    twin: str = "ax2"
    inset: bool = False
    named: set[str] = field(default_factory=set)  # the axes that have something for a legend
    mappable: str = ""  # the variable that a colour bar explains
    ticked: set[tuple[str, str]] = field(default_factory=set)  # where a call has named the categories: ("ax", "x")
    mislabelled: set[str] = field(default_factory=set)  # the axes that a call has labelled after its columns
    legend_call: str = ""  # the function that moves a legend which a call has drawn
    top_down: bool = False  # a call has turned the y axis
    _indexed: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.slots = slots(self.panel)
        self.extents = extents(self.panel)
        self.polar = self.panel.projection == "polar"
        self.solid = self.panel.projection == "3d"
        self.has_legend = bool(self.panel.legend or (self.figure.legend and not self.inset))
        self._native = {letter: self._takes_words(getattr(self.panel, letter)) for letter in "xy"}

    def entries(self) -> list[str]:
        """The names that a legend shows."""
        names = [series.name for series in self.panel.series if series.name]
        names += [line.name for line in self.panel.references if line.name]
        pies = [str(place) for series in self.panel.series if series.mark == "pie" for place in series.data.place]
        return pies or names or self.panel.x.categories or self.panel.y.categories

    def letter(self, axis: Axis) -> str:
        return "x" if axis is self.panel.x else "z" if axis is self.panel.z else "y"

    def native(self, axis: Axis) -> bool:
        """Whether calls get this axis's words or dates themselves, rather than numbers that stand for them."""
        return axis is not self.panel.y2 and self._native.get(self.letter(axis), False)

    def categories(self, axis: Axis) -> Raw:
        origin = self.panel.series[0].origin if self.panel.series and not self.script.data else None
        names: Any = cells(axis.categories)
        for series in self.panel.series:
            read = files.in_file(series, "place") and files.holds_as_read(series, "place")
            if read and series.data.place == axis.categories:
                names = files.column(files.rows(self.script, series), series, "place")
                break
        return self.script.declare(names, axis.label, "categories", origin=origin, shared=True)

    def index(self, axis: Axis) -> tuple[Raw, str]:
        """The variable for the positions of all the categories, and its value unless it has been given already."""
        count = f"len({self.categories(axis)})"
        name, value = self.letter(axis), f"np.arange({count})"
        if self.polar and axis is self.panel.x:
            name, value = "angles", str(call("np.linspace", 0, Raw("2 * np.pi"), Raw(count), endpoint=False))
        known = name in self._indexed
        self._indexed.add(name)
        return Raw(name), "" if known else value

    def has_index(self, axis: Axis) -> bool:
        return self.letter(axis) in self._indexed

    def _takes_words(self, axis: Axis) -> bool:
        panel = self.panel
        if panel.projection != "cartesian" or axis.scale not in ("category", "date"):
            return False
        if any(value_axis(panel, series) is axis for series in panel.series):
            return False
        users = [(s, slot) for s, slot in zip(panel.series, self.slots, strict=True) if place_axis(panel, s) is axis]
        if not users or not all(_is_simple(series, axis) and slot.count == 1 for series, slot in users):
            return False
        # matplotlib orders words as it meets them.
        met = dict.fromkeys(place for series, _ in users for place in series.data.place)
        return axis.scale == "date" or list(met) == axis.categories


def _is_simple(series: Series, axis: Axis) -> bool:
    data = series.data
    if series.mark not in _TAKE_WORDS or series.variant in ("jitter", "count", "crossbar") or data.start:
        return False
    return isinstance(data.place[0], str) and not (axis.scale == "date" and (series.mark == "bar" or data.low))
