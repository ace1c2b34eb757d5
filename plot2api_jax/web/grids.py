"""A panel's numbers as small tables of text, and the panel again once their cells were changed."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from plot2api_jax.errors import DataError
from plot2api_jax.figure import Figure, Origin, Panel, Series, Table
from plot2api_jax.figure.table.cells import numbers
from plot2api_jax.figure.table.restyle import Filling, place_axis, read_places, refilled, restyled
from plot2api_jax.figure.table.sheet import Column, Sheet

# The headings first.
type Rows = list[list[str]]

_KEYS = ("place", "row")
_HEADINGS = {
    **{name: name for name in ("start", "end", "value", "base", "low", "q1", "q3", "high", "outliers")},
    **{"d_place": "step across", "d_value": "step up", "size": "size", "shade": "shade", "label": "label"},
}
_NAME = "the table"


@dataclasses.dataclass(frozen=True)
class Grid:
    """Series that share their places, side by side."""

    panel: Panel
    members: list[int]  # of the panel's series

    @property
    def columns(self) -> list[tuple[int | None, str]]:
        """Each column's series, or None for the places that all share, and its field."""
        first = self.panel.series[self.members[0]].data
        shared: list[tuple[int | None, str]] = [(None, key) for key in _KEYS if getattr(first, key)]
        series = self.panel.series
        return shared + [(n, field) for n in self.members for field in _HEADINGS if getattr(series[n].data, field)]

    @property
    def rows(self) -> Rows:
        cells = ([self._heading(*column), *map(_text, self._items(*column))] for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]

    def is_name(self, number: int | None, field: str) -> bool:
        """Whether this column's heading is its series' name, which can be changed."""
        own = [name for member, name in self.columns if member == number]
        return number is not None and field == ("value" if "value" in own else own[0])

    def caption(self, number: int | None, field: str) -> str:
        """What a column holds, for where its heading is empty."""
        if number is None:
            axis = place_axis(self.panel, self.panel.series[self.members[0]])
            named = isinstance(self._items(None, field)[0], str) and axis.scale != "date"
            return field if field == "row" else "name" if named else "y" if axis is self.panel.y else "x"
        return "median" if field == "value" and self.panel.series[number].data.q1 else _HEADINGS[field]

    def _heading(self, number: int | None, field: str) -> str:
        return self.panel.series[number].name if number is not None and self.is_name(number, field) else ""

    def _items(self, number: int | None, field: str) -> list[Any]:
        return getattr(self.panel.series[self.members[0] if number is None else number].data, field)

    def edited(self, rows: Rows) -> dict[int, Series]:
        """Its series as these rows have them. A cell that is as it was keeps all its digits."""
        if not rows or any(len(row) != len(self.columns) for row in rows):
            raise DataError(f"{_NAME}: each row needs {len(self.columns)} cells")
        body = {line: row for line, row in enumerate(rows[1:], 1) if any(map(str.strip, row))}
        if not body:
            raise DataError(f"{_NAME} has no rows")
        read, names = {}, {}
        for index, (number, field) in enumerate(self.columns):
            cells = [row[index].strip() for row in body.values()]
            column = Column(rows[0][index] or self.caption(number, field), cells, list(body))
            read[number, field] = self._read(number, field, column)
            if self.is_name(number, field):
                names[number] = rows[0][index].strip()
        return {
            member: _with_columns(
                self.panel.series[member],
                names.get(member, self.panel.series[member].name),
                {field: items for (number, field), items in read.items() if number in (None, member)},
            )
            for member in self.members
        }

    def _read(self, number: int | None, field: str, column: Column) -> list[Any]:
        old, first = self._items(number, field), self.panel.series[self.members[0]]
        if column.cells == list(map(_text, old)):
            return old
        if number is None and not all(map(_text, old)):  # marks without names stay apart by their number of spaces
            return [cell or " " * row for row, cell in enumerate(column.cells)]
        sheet = Sheet(_NAME, [column], ",", 0)
        if number is None:
            dated = field == "place" and place_axis(self.panel, first).scale == "date"
            places, are_dates = read_places(sheet, column, first.mark, old, dated)
            if dated and not are_dates:
                raise sheet.error(f"every row needs a date, such as {old[0]}")
            return places
        if field == "label":
            return column.cells
        if field == "outliers":
            cells = zip(column.lines, (cell.split() for cell in column.cells), strict=True)
            lists = (numbers(sheet, Column(column.header, parts, [line] * len(parts))) for line, parts in cells)
            return [[item for item in items if item is not None] for items in lists]
        # Only the new cells decide between a decimal point and a decimal comma.
        known = {_text(item): item for item in old}
        typed = column.take([row for row, cell in enumerate(column.cells) if cell not in known])
        known |= zip(typed.cells, numbers(dataclasses.replace(sheet, columns=[typed]), typed), strict=True)
        return [known[cell] for cell in column.cells]


def grids_of(panel: Panel) -> list[Grid]:
    def places(number: int) -> tuple[Any, ...]:
        data = panel.series[number].data
        return data.place, data.row, data.length

    drawn = [number for number, series in enumerate(panel.series) if series.data.length]
    return [Grid(panel, list(members)) for _, members in itertools.groupby(drawn, places)]


def with_series(panel: Panel, changed: dict[int, Series]) -> Panel:
    """The panel with these series in place of its own, and axes that hide none of them."""
    series = [changed.get(number, one) for number, one in enumerate(panel.series)]
    filling = Filling(series, same_subject=True, dated=place_axis(panel, series[0]).scale == "date")
    [new] = restyled(Figure(panels=[panel]), {1: filling}).panels
    if any(one.data.place != panel.series[number].data.place for number, one in changed.items()):
        place_axis(new, series[0]).show_ticks = True
    return new.model_copy(update={"notes": panel.notes})


def _with_columns(old: Series, name: str, columns: dict[str, list[Any]]) -> Series:
    length = len(next(iter(columns.values())))
    # What the table does not show stays with its rows, unless rows came or went.
    unseen = {"colour": old.data.colour, "offset": old.data.offset} if length == old.data.length else {}
    try:
        data = Table.model_validate(columns | unseen)
    except ValidationError as error:
        raise DataError(f"{_NAME}: {error.errors()[0]['msg']}") from None
    if old.mark == "pie" and any(value and value < 0 for value in data.value):
        raise DataError(f"{_NAME}: a pie cannot show negative values")
    return refilled(old, name, data).model_copy(update={"origin": _origin(old, data)})


def _origin(old: Series, new: Table) -> Origin:
    """Made-up numbers do not become the user's by the change of a few."""
    before: Sequence[Any] = old.data.value or old.data.high or old.data.end
    after: Sequence[Any] = new.value or new.high or new.end
    kept = any(a == b and a is not None for a, b in zip(before, after, strict=False))
    moved = 2 * sum(map(set(before).__contains__, after)) > len(after)
    return old.origin if kept or moved else "given"


def _text(item: Any) -> str:
    if isinstance(item, list):
        return " ".join(map(_text, item))
    return "" if item is None else item.strip() if isinstance(item, str) else f"{item:.12g}"
