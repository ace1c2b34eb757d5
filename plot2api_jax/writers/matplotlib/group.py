"""Like series, drawn by one piece of code: a mark writes its calls once, and several series run them in a loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import groupby
from math import pi
from typing import Any

from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Code, Raw, call, comment, literal, number, wrapped
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.looks import COLOUR_MAPS, DASHES, MARKERS, colour_map
from plot2api_jax.writers.matplotlib.scene import Scene
from plot2api_jax.writers.matplotlib.script import cells, entry, variables_in
from plot2api_jax.writers.places import ALONG_PLACES, place_axis, positions, spacing, value_axis
from plot2api_jax.writers.settle import distinct

type Getter = Callable[[Series], Any]

# What a description can ask of any mark, in the words of the comment that says a mark has gone without.
_OPTIONS = {
    **{"colour_map": "colour map", "outline": "outline", "opacity": "opacity", "dash": "dashes", "marker": "markers"},
    **{"hatch": "hatching", "value_format": "printed values"},
}
_EXTRAS = {"label": "labels", "colour": "separate colours", "size": "sizes", "shade": "shades", "low": "error bars"}
# Marks that cannot skip a gap by themselves.
WHOLE_ROWS = (
    *("histogram", "span", "events", "rug", "pie", "box", "violin", "segment", "rectangle", "polygon", "text"),
    *("density", "dots", "qq", "fit", "bins"),
)
_NEXT_COLOUR = Raw('f"C{i}"')
_ALONE = ("pie", "heatmap", "contour", "surface", "streamlines", "bins", "map")


def groups(scene: Scene) -> Iterator[Group]:
    def kind(index: int) -> tuple:
        s = scene.panel.series[index]
        columns = [(name, isinstance(column[0], str)) for name, column in s.data if column]
        options = (s.lying, s.stacked, s.percent, s.filled, s.second_axis, s.value_format, s.colour_map, s.origin)
        return s.mark, s.variant, columns, options, bool(s.name), bool(s.source), s.mark in _ALONE and index

    for _, indices in groupby(range(len(scene.panel.series)), kind):
        yield Group(scene, list(indices))


def difference(a: float | None, b: float | None) -> float | None:
    """`a - b`, with no more digits than they have."""
    return None if a is None or b is None else float(Decimal(number(a)) - Decimal(number(b)))


class Group:
    def __init__(self, scene: Scene, indices: list[int]) -> None:
        self.scene, self.script, self.panel, self.indices = scene, scene.script, scene.panel, indices
        self.series = [scene.panel.series[index] for index in indices]
        self.first = self.series[0]
        self.many = len(indices) > 1
        self.ax = scene.twin if self.first.second_axis else scene.ax
        self.along, self.across = place_axis(self.panel, self.first), value_axis(self.panel, self.first)
        self.keys = distinct(entry(series.name) for series in self.series) if self.first.name else []
        self.lead = Raw("")  # the variable that the loop runs over
        self.looped = self.many
        self._yields_values = False
        self._drawn: set[str] = set()
        self._before: list[str] = []
        self._start = len(self.script.lines)

    def write(self, mark: Callable[[Group], None]) -> None:
        self.script.indent = "    " * self.many
        mark(self)
        self.script.indent = ""
        body = self.script.lines[self._start :]
        if self.looped:
            body.insert(0, self._header(variables_in("\n".join(body).replace(_NEXT_COLOUR, "i"))))
        self.script.lines[self._start :] = self._before + body
        if missing := self._missing():
            self.script.remark(f"Drawn without the {' and '.join(missing)} that this {self.first.mark} was given.")

    def at_once(self) -> None:
        """For a mark whose one call takes every series: there is no loop."""
        self.looped, self.script.indent = False, ""

    def before(self, statement: Code | str, target: str = "") -> None:
        """A statement ahead of the loop."""
        self._before.append(wrapped(statement, "", f"{target} = " if target else ""))

    def share(self, target: str, value: str) -> None:
        """An assignment ahead of the loop, on the line of the categories' positions if that is the last."""
        index, _, given = self._before[-1].partition(" = np.arange") if self._before else ("", "", "")
        if given:
            self._before[-1] = f"{index}, {target} = np.arange{given}, {value}"
        else:
            self.before(value, target)

    def remark(self, text: str) -> None:
        self._before.append(comment(text))

    def draw(self, method: str, *arguments: Any, **keywords: Any) -> None:
        """Calls a method of the axes. The keyword `into` is not passed on: it names the result."""
        into = keywords.pop("into", "")
        self.script.add(call(f"{self.ax}.{method}", *arguments, **keywords), into)

    @contextmanager
    def each(self, **columns: Any) -> Iterator[None]:
        """A loop over the rows of a series."""
        with self.script.block(f"for {', '.join(columns)} in zip({', '.join(map(str, columns.values()))})"):
            yield

    def xy(self, place: Any, value: Any) -> tuple[Any, Any]:
        return (value, place) if self.first.lying else (place, value)

    def side(self, upright: Any, lying: Any) -> Any:
        return lying if self.first.lying else upright

    # The data.

    def has(self, name: str) -> bool:
        """Whether the series have this column, which the mark then draws."""
        self._drawn.add(f"data.{name}")
        return bool(getattr(self.first.data, name))

    def values(self, of: Getter | None = None, *, array: bool = False) -> Raw:
        """The values, or what stands for them. A mark asks for these first."""
        axis = self.along if self.first.mark in ALONG_PLACES and not self.first.data.start else self.across
        gridded = self.first.data.row or self.first.mark == "pie"
        label = self.panel.colour_bar.label if gridded and self.panel.colour_bar else "" if gridded else axis.label
        wishes = (label, "data") if self.many else (self.first.name, label, "data")
        found = self.column("value", *wishes, of=of)
        if self.many and not self._yields_values and found.startswith(f"{self.lead}["):
            self._yields_values, found = True, Raw("values")
        return self.array(found) if array and (of or not files.in_file(self.first, "value")) else found

    def column(self, name: str, *wishes: str, of: Getter | None = None, shared: bool = False) -> Raw:
        """Declares a column of each series, or what `of` gives for it, and returns the current series' part."""
        self._drawn.add(f"data.{name}")
        parts = [cells(of(series)) if of else self.cells(series, name) for series in self.series]
        origin = self.first.origin
        if len(wishes) == 1 and self.first.name and not self.many and not shared:
            wishes = (f"{self.first.name[:14]} {wishes[0]}", *wishes)
        if not self.many or (shared and all(part == parts[0] for part in parts)):
            return self.script.declare(parts[0], *wishes or [name], origin=origin, shared=shared)
        whole = dict(zip(self.keys, parts, strict=True)) if self.keys else parts
        variable = self.script.declare(whole, *wishes or [name], origin=origin)
        self.lead = self.lead or variable
        return Raw(f"{variable}[{'name' if self.keys else 'i'}]")

    def places(self, name: str = "place", *, of: Getter | None = None, array: bool = False) -> Raw:
        """What a call takes for the places (or the rows). With `array`, they are numbers that can be added to."""
        axis = self.along if name == "place" else self.across
        columns = [of(series) if of else getattr(series.data, name) for series in self.series]
        worded, native = isinstance(columns[0][0], str), self.scene.native(axis)
        angular = self.scene.polar and axis is self.panel.x
        if axis.scale == "category" and not native and all(column == axis.categories for column in columns):
            self.script.tell(self.first.origin)
            index, value = self.scene.index(axis)
            if value:
                self.before(value, index)
            return index
        given = of and (lambda series: _dates(of(series)) if axis.scale == "date" else of(series))
        otherwise = {"category": "categories", "date": "dates"}.get(axis.scale, "degrees" if angular else f"{name}s")
        self.script.tell(self.first.origin)
        categories = self.scene.categories(axis) if axis.scale == "category" and not native else ""
        found = self.column(name, axis.label, otherwise, of=given, shared=True)
        if native:
            return found
        if axis.scale == "date":
            numbers = f"mdates.date2num({found})"
        elif worded:
            numbers = f"np.array([{categories}.index(place) for place in {found}])"
        elif angular and not categories:
            return Raw(f"np.radians({found})")
        elif angular:
            numbers = f"np.array({found})"
        else:
            return self.array(found) if array else found
        if angular:
            numbers += f" * 2 * np.pi / len({categories})"
        target = "positions" if name == "place" else "levels"
        (self.script.add if found.endswith("]") else self.before)(numbers, target)
        return Raw(target)

    def array(self, column: str) -> Raw:
        return Raw(f"np.array({column})")

    def unit(self) -> float:
        """The axis's units in one unit of the description's places."""
        if not self.scene.polar:
            return 1.0
        return 2 * pi / len(self.along.categories) if self.along.scale == "category" else pi / 180

    def positions(self, series: Series) -> list[float]:
        return positions(series.data.place, self.along)

    def spacing(self) -> float:
        """The distance between neighbouring places, in the axis's units."""
        at = [p for series in self.series for p in self.positions(series)]
        return (1.0 if self.along.scale == "category" else spacing(at)) * self.unit()

    def errors(self, middle: Getter, low: str = "low", high: str = "high") -> Any:
        """`yerr` or `xerr`: the distances from `middle` to the ends, one list if they are the same on both sides."""

        def sides(series: Series) -> list[list[float | None]]:
            ends = zip(getattr(series.data, low), middle(series), getattr(series.data, high), strict=True)
            pairs = [(difference(at, start), difference(end, at)) for start, at, end in ends]
            return [[None if d is None else max(d, 0.0) for d in side] for side in zip(*pairs, strict=True)]

        if not self.has(low):
            return None
        even = all(below == above for below, above in map(sides, self.series))
        return self.column(low, "errors", of=lambda series: sides(series)[0] if even else sides(series))

    def cells(self, series: Series, name: str) -> Any:
        dates = name in ("place", "row") and (self.along if name == "place" else self.across).scale == "date"
        if files.in_file(series, name) and files.holds_as_read(series, name):
            return files.column(self.frame(series), series, name, dates=dates)
        column = getattr(series.data, name)
        return _dates(column) if dates else cells(column)

    def frame(self, series: Series) -> str:
        """The rows of the user's file that are this series'."""
        needed = [name for name in ("value", "low", "high") if files.in_file(series, name)]
        return files.rows(self.script, series, tuple(needed) if series.mark in WHOLE_ROWS else ())

    # The look.

    def option(self, name: str, of: Getter | None = None, default: Any = None, plural: str = "") -> Any:
        """An option's value for a call: None if it is the `default`, and an item of a list if the series differ."""
        self._drawn.add(name)
        found = [of(series) if of else getattr(series, name) for series in self.series]
        if all(item == found[0] for item in found):
            return None if found[0] == default else found[0]
        listed = [default if item is None else item for item in found]
        return Raw(f"{self.script.declare(listed, plural or f'{name}s', shared=True)}[i]")

    def label(self) -> Any:
        """The series' name, if a legend shows it."""
        if not (self.keys and self.scene.has_legend):
            return None
        self.scene.named.add(self.ax)
        return Raw("name") if self.many else self.keys[0]

    def colour_of(self, series: Series) -> str | None:
        """A series without a colour takes the next in the cycle, which calls of different kinds do not share."""
        if series.colour or (len(self.series) == len(self.panel.series) and not any(s.colour for s in self.series)):
            return series.colour
        leaders = [s for s in self.panel.series if s.mark not in ("band", "rug", "interval", "text") or s.name]
        follows = [s for s in leaders if s is series] or [s for s in leaders if s.data.place == series.data.place]
        if not follows:
            return "C0"
        return follows[0].colour or f"C{next(at for at, s in enumerate(leaders) if s is follows[0]) % 10}"

    def colour(self, *, needed: bool = False) -> Any:
        """The series' colour; with `needed`, even if it is the default, for a mark of several calls."""
        found = self.option("colour", self.colour_of, plural="colors")
        return found if found or not needed else _NEXT_COLOUR if self.many else "C0"

    def colours(self) -> Any:
        """A colour for each row, from the table or through the colour map; otherwise the series' colour."""
        if self.has("colour"):
            return self.column("colour", "colors")
        if not self.has("shade"):
            return self.colour()
        shades = self.column("shade", self.panel.colour_bar.label if self.panel.colour_bar else "", "shades")
        scale = call("ScalarMappable", call("Normalize", *self.shade_range()), self.colour_map() or "viridis")
        self.before(scale, "scale")
        self.scene.mappable = "scale"
        return Raw(f"scale.to_rgba({self.array(shades)})")

    def colour_map(self) -> Any:
        if self.first.colour_map in COLOUR_MAPS:
            self._drawn.add("colour_map")
        return colour_map(self.first)

    def shade_range(self) -> tuple[float, float]:
        shades = [shade for series in self.panel.series for shade in series.data.shade if shade is not None] or [0, 1]
        return (self.panel.colour_bar and self.panel.colour_bar.limits) or (min(shades), max(shades))

    def mapped(self) -> dict[str, Any]:
        """The keywords of a call that colours by number, and whose result a colour bar may want."""
        bar = self.panel.colour_bar
        low, high = (bar and bar.limits) or (None, None)
        if sum(bool(series.data.shade) for series in self.panel.series) > 1:
            low, high = self.shade_range()
        if bar:
            self.scene.mappable = "image"
        return {"cmap": self.colour_map(), "vmin": low, "vmax": high, "into": "image" if bar else ""}

    def alpha(self) -> Any:
        return self.option("opacity", default=1.0, plural="alphas")

    def dash(self) -> Any:
        return self.option("dash", lambda series: DASHES[series.dash], "-", "linestyles")

    def marker(self, default: str | None = None) -> Any:
        return self.option("marker", lambda series: MARKERS.get(series.marker or "", default), default, "markers")

    def stroke(self, colour: Any = None) -> dict[str, Any]:
        """The keywords of a line."""
        width = self.option("width", plural="linewidths")
        return {"color": colour or self.colour(), "linestyle": self.dash(), "linewidth": width, "alpha": self.alpha()}

    def fill(self, colour: Any = None, *, face: str = "color") -> dict[str, Any]:
        """The keywords of a filled shape. `face` is that of its colour: in some calls `color` sets the edge too."""
        hatch = self.option("hatch", lambda series: series.hatch and series.hatch * 2, plural="hatches")
        edge = self.option("outline", plural="edgecolors")
        look = {"hatch": hatch, "linestyle": self.dash(), "alpha": self.alpha()}
        if self.first.filled is False:
            return {"facecolor": "none", "edgecolor": colour or self.colour() or edge or "C0", **look}
        return {face: colour or self.colour(), "edgecolor": edge, **look}

    def _header(self, used: set[str]) -> str:
        names = [name for name in ("name" * bool(self.keys), "values") if name in used]
        names = [name for name in names if name == "name" or self._yields_values]
        if not self.lead:
            self.lead = self.script.declare(self.keys or list(range(len(self.series))), "names")
        over = str(self.lead)
        if self.keys and "values" in names:
            over += ".items()" if "name" in names else ".values()"
        if not names:
            return f"for i in range(len({over})):"
        if "i" not in used:
            return f"for {', '.join(names)} in {over}:"
        return f"for i, {literal(tuple(map(Raw, names))) if len(names) > 1 else names[0]} in enumerate({over}):"

    def _missing(self) -> list[str]:
        defaults = Series.model_fields
        options = [
            words
            for name, words in _OPTIONS.items()
            if name not in self._drawn and any(getattr(s, name) != defaults[name].default for s in self.series)
        ]
        unused = [name for name in _EXTRAS if f"data.{name}" not in self._drawn and getattr(self.first.data, name)]
        return options + [_EXTRAS[name] for name in unused]

    def uses(self, *options: str) -> None:
        """Notes that the mark draws these options in a way of its own."""
        self._drawn.update(options)


def _dates(column: list[str]) -> Code:
    return call("np.array", column, dtype="datetime64")
