"""The data at the top of an R script: a vector for each set of names, and a long data frame for each layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from plot2api_jax.figure.description import Axis, Figure, Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.ggplot2.layers import Layer
from plot2api_jax.writers.ggplot2.syntax import call, literal, named, sequence, statement, string
from plot2api_jax.writers.literals import WIDTH, Code, Raw
from plot2api_jax.writers.names import Names, identifier
from plot2api_jax.writers.origin import origin_comment
from plot2api_jax.writers.places import moment
from plot2api_jax.writers.spans import axes_of

# Names that the script's own calls need, and columns that it may add.
_TAKEN = ("pi", "plot", "csv", "panel", "offset", "at")
_PLAIN = {"value": "value", "place": "x", "row": "y", "d_place": "dx", "d_value": "dy"}

type Part = dict[str, Sequence[Any]]  # one series' columns, by field


@dataclass
class Frame:
    name: str
    columns: dict[str, str]  # a column's name, by its field in the description; also "key", "facet" and "offset"

    def __getitem__(self, field: str) -> Raw:
        return Raw(self.columns[field])

    def get(self, field: str) -> Raw | None:
        return Raw(self.columns[field]) if field in self.columns else None

    def __contains__(self, field: str) -> bool:
        return field in self.columns


def timed(panel: Panel, axis: Axis) -> bool:
    """Whether a date axis needs times of day."""
    places = (place for s in panel.series if axes_of(panel, s).get("place") is axis for place in s.data.place)
    return axis.scale == "date" and any(len(str(place)) > 10 for place in places)


def dates(source: Any, with_times: bool) -> Code:
    return call("as.POSIXct", source, tz="UTC") if with_times else call("as.Date", source)


@dataclass
class Data:
    """Collects the statements, each written once."""

    figure: Figure
    names: Names = field(default_factory=lambda: Names(_TAKEN))
    blocks: list[str] = field(default_factory=list)
    _pending: list[str] = field(default_factory=list)
    _vectors: dict[tuple, str] = field(default_factory=dict)
    _frames: dict[str, Frame] = field(default_factory=dict)
    _columns: set[str] = field(default_factory=set)
    _said: str = ""
    _words: set[str] = field(default_factory=set)  # the file's headings that must be read as text
    _reads: bool = False

    def text(self) -> str:
        return "\n\n".join(filter(None, [self._file() if self._reads else "", *self.blocks, "\n".join(self._pending)]))

    def vector(self, words: Sequence[str], *wishes: str) -> Raw:
        """The name of a vector of these words."""
        if tuple(words) not in self._vectors:
            plurals = [plural for wish in wishes if (plural := _plural(wish)) not in self._columns]
            name = self._vectors[tuple(words)] = self.names.new(*plurals, "categories")
            self._pending.append(statement(literal(list(words)), f"{name} <- "))
        return Raw(self._vectors[tuple(words)])

    def sample(self, wish: str, source: str, remark: str = "") -> str:
        """The name of some data that comes with R."""
        if source not in self._frames:
            self._frames[source] = Frame(self.names.new(wish), {})
            line = f"{self._frames[source].name} <- {source}"
            if remark:
                self.blocks.append(f"# {remark}\n{line}")
            else:
                self.blocks[-1] += f"\n{line}"
            self._said = ""
        return self._frames[source].name

    def frame(self, panel: Panel, layer: Layer, added: Sequence[Part], *wishes: str, kept: Sequence[str] = ()) -> Frame:
        """A frame of the layer's series, each with its `added` columns. Rows with a gap in a `kept` column go."""
        series = layer.all_series
        parts: list[Part] = [
            {**{c: getattr(s.data, c) or [_blank(s, c)] * s.data.length for c in layer.columns}, **more}
            for s, more in zip(series, added, strict=True)
        ]
        return self.table(panel, layer, parts, *wishes, kept=kept, filed=not any(added))

    def table(
        self, panel: Panel, layer: Layer, parts: list[Part], *wishes: str, kept: Sequence[str] = (), filed: bool = False
    ) -> Frame:
        """A frame of any columns, with a part for each of the layer's series."""
        series = layer.all_series
        lengths = [len(next(iter(part.values()))) for part in parts]
        labels = {}
        if layer.facets:
            labels["facet"] = [title for title in layer.facets for _ in layer.series]
        if len(layer.series) > 1:
            labels["key"] = layer.keys * (len(series) // len(layer.series))
        axes = axes_of(panel, layer.first)
        columns = self._name_columns(panel, layer, [*labels, *parts[0]], axes)
        filed = filed and bool(self.figure.data_file) and all(_is_filed(one, parts[0]) for one in series)
        cells: dict[str, Code | str] = {}
        if filed:
            body = self._from_file(panel, series, labels, columns, axes)
        else:
            for name, own in labels.items():
                levels = self.vector(list(dict.fromkeys(own)), columns[name], "group")
                words = [word for word, length in zip(own, lengths, strict=True) for _ in range(length)]
                cells[name] = call("factor", self._repeated(words), levels=levels)
            for name in parts[0]:
                cells[name] = self._column(panel, [cell for part in parts for cell in part[name]], axes.get(name))
            if layer.first.mark == "pie":
                levels = self.vector(parts[0]["place"], "slice")
                cells["place"] = call("factor", levels, levels=levels)
            order = sorted(cells, key=lambda name: name not in ("facet", "place"))
            lines = [_argument(columns[name], cells[name], lengths) for name in order]
            body = "data.frame(\n" + ",\n".join(lines) + "\n)"
        gaps = [f"!is.na({columns[name]})" for name in kept if any(None in part[name] for part in parts)]
        identity = body + "".join(gaps)
        if identity not in self._frames:
            frame = self._frames[identity] = Frame(self.names.new(*wishes), columns)
            origin = origin_comment(series)
            lines = [origin] * (origin != self._said) + [*self._pending, f"{frame.name} <- {body}"]
            for name in [*labels, *["place"] * (layer.first.mark == "pie")] if filed else ():
                lines.append(f"{frame.name}${columns[name]} <- {_in_order(f'{frame.name}${columns[name]}')}")
            if gaps:
                lines.append(f"{frame.name} <- subset({frame.name}, {' & '.join(gaps)})")
            self.blocks.append("\n".join(lines))
            self._said, self._pending = origin, []
        return Frame(self._frames[identity].name, columns)

    def _name_columns(self, panel: Panel, layer: Layer, fields: list[str], axes: dict[str, Axis]) -> dict[str, str]:
        names = Names([*self._vectors.values(), *_TAKEN])
        legend = panel.legend or self.figure.legend
        wishes = {name: axis.label for name, axis in axes.items() if name in ("place", "row", "value")}
        wishes |= {"key": legend.title if legend else "", "facet": ""}
        if panel.colour_bar:
            wishes["value" if "row" in fields else "shade"] = panel.colour_bar.label
        plain = _PLAIN | {"key": "series"}
        if layer.first.mark == "pie" or ("place" in axes and axes["place"].scale in ("category", "date")):
            plain["place"] = "date" if "place" in axes and axes["place"].scale == "date" else "category"
        if "row" in axes and axes["row"].scale == "category":
            plain["row"] = "row"
        if layer.first.lying and plain["place"] == "x":
            plain["place"] = "y"
        fixed = {"facet": "panel", "offset": "offset"}
        columns = {
            name: fixed.get(name) or names.new(wishes.get(name, ""), plain.get(name, name), f"{name} column")
            for name in fields
        }
        self._columns |= set(columns.values())
        return columns

    def _column(self, panel: Panel, cells: list[Any], axis: Axis | None) -> Code | str:
        if axis and axis.scale == "date" and isinstance(cells[0], str):
            with_times = timed(panel, axis)
            written = [str(moment(cell)) for cell in cells] if with_times else cells
            return dates(self._repeated(written), with_times)
        if all(cell is None for cell in cells):
            return Raw("NA_real_")
        return self._repeated(cells) if axis or isinstance(cells[0], str) or len(set(cells)) == 1 else literal(cells)

    def _repeated(self, cells: list[Any]) -> Code | str:
        """The cells, through `rep()` where they repeat."""
        if tuple(cells) in self._vectors:
            return Raw(self._vectors[tuple(cells)])
        runs = [(cell, len(list(run))) for cell, run in groupby(cells)]
        firsts, lengths = [cell for cell, _ in runs], [length for _, length in runs]
        unique = list(dict.fromkeys(cells))
        if len(runs) == 1 < len(cells):
            return call("rep", cells[0], len(cells))
        if len(cells) >= 2 * len(runs) and len(set(lengths)) == 1:
            return call("rep", self._repeated(firsts), each=lengths[0])
        if len(unique) < len(cells) and cells == unique * (len(cells) // len(unique)):
            return call("rep", self._repeated(unique), times=len(cells) // len(unique))
        if len(cells) >= 2 * len(runs) and isinstance(cells[0], str):
            return call("rep", self._repeated(firsts), times=lengths)
        return sequence(cells)

    def _from_file(
        self, panel: Panel, series: list[Series], labels: dict, columns: dict[str, str], axes: dict[str, Axis]
    ) -> str:
        self._reads = True
        pieces = []
        for index, one in enumerate(series):
            assert one.source
            self._words |= set(one.source.where)
            tests = (f"csv[[{string(heading)}]] == {string(cell)}" for heading, cell in one.source.where.items())
            rows = " & ".join(tests)
            cells: dict[str, Any] = {columns[name]: own[index] for name, own in labels.items()}
            for name in [name for name in columns if name not in labels]:
                heading = one.source.columns[name]
                cell: Any = Raw(f"csv[{rows}, {string(heading)}]" if rows else f"csv[[{string(heading)}]]")
                if isinstance(getattr(one.data, name)[0], str):
                    self._words.add(heading)
                    if name in axes and axes[name].scale == "date":
                        cell = dates(cell, timed(panel, axes[name]))
                elif heading in one.source.where:
                    cell = call("as.numeric", cell)
                cells[columns[name]] = cell
            pieces.append(call("data.frame", **cells))
        if len(pieces) == 1:
            return statement(pieces[0])
        return "rbind(\n" + ",\n".join(statement(piece, indent="  ") for piece in pieces) + "\n)"

    def _file(self) -> str:
        dialect = self.figure.data_dialect
        encoding = {"utf-8": None, "utf-8-sig": "UTF-8-BOM"}.get(dialect.encoding, dialect.encoding.upper())
        code = call(
            "read.csv",
            self.figure.data_file,
            sep=dialect.separator if dialect.separator != "," else None,
            dec=dialect.decimal if dialect.decimal != "." else None,
            colClasses=named(dict.fromkeys(sorted(self._words), "character")) if self._words else None,
            check__names=False,
            fileEncoding=encoding,
        )
        return statement(code, "csv <- ")


def _blank(series: Series, column: str) -> str | None:
    """What fills a column that only other series of the layer have."""
    return {"label": "", "colour": series.colour or "#7f7f7f"}.get(column)


def _is_filed(series: Series, part: Part) -> bool:
    return series.source is not None and set(part) <= set(series.source.columns)


def _in_order(source: str) -> Code:
    return call("factor", Raw(source), levels=call("unique", Raw(source)))


def _plural(words: str) -> str:
    name = identifier(words)
    if name.endswith("s"):
        return f"{name}_names"
    return f"{name[:-1]}ies" if name[-2:] in ("ry", "ty", "cy") else f"{name}s" if name else ""


def _argument(name: str, cells: Code | str, lengths: list[int]) -> str:
    """One column. Numbers that need several lines get one for each series, if those fit."""
    start = f"  {name} = c("
    if isinstance(cells, Code) and cells.opening == "c(" and len(f"{start}{cells}") > WIDTH + 1 and len(lengths) > 1:
        items = iter(cells.items)
        rows = [", ".join(str(next(items)[1]) for _ in range(length)) for length in lengths if length]
        if max(map(len, rows)) + len(start) + 2 <= WIDTH:
            return start + f",\n{' ' * len(start)}".join(rows) + ")"
    return statement(cells, f"{name} = ", "  ", ",").removesuffix(",")
