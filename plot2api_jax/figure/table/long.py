"""The long form: a row for each mark, with its panel, its series and the columns of `Table` that are in use."""

import collections
import csv
import io
import re
from typing import Any

from pydantic import ValidationError

from plot2api_jax.figure.description import Figure, Panel, panels_of
from plot2api_jax.figure.series import NEEDS, Series, Table
from plot2api_jax.figure.table.cells import is_number, number_text, numbers
from plot2api_jax.figure.table.restyle import Filling, place_axis, read_places, refilled, styles_for
from plot2api_jax.figure.table.sheet import Column, Sheet, guarded

_KEYS = ("panel", "series", "name", "mark", "origin")
_FIELDS = tuple(Table.model_fields)


def long_table(figure: Figure) -> str:
    """CSV text. Panels, and the series of each, are numbered from 1; a box's outliers share a cell, between bars."""
    numbered = [
        (panel_number, number, series)
        for panel_number, panel in enumerate(panels_of(figure), 1)
        for number, series in enumerate(panel.series, 1)
    ]
    fields = [field for field in _FIELDS if any(getattr(series.data, field) for *_, series in numbered)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_KEYS, *fields])
    for panel_number, number, series in numbered:
        cells = _cells(series.data)
        for row in range(max(map(len, cells.values()), default=0)):
            own = (cells[field][row] if field in cells else "" for field in fields)
            writer.writerow([panel_number, number, guarded(series.name), series.mark, series.origin, *own])
    # Excel takes a file for UTF-8 only by this mark.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def is_long(sheet: Sheet) -> bool:
    headers = {_key(column) for column in sheet.columns}
    known = headers <= {*_KEYS, *_FIELDS}
    keyed = bool(headers & {"panel", "series"} and headers & set(_FIELDS))
    return (keyed and (known or {"panel", "series"} <= headers)) or (
        known and len(headers) > 2 and bool(headers & {"place", "start"})
    )


def read_long(sheet: Sheet, figure: Figure) -> dict[int, Filling | None]:
    columns = {_key(column): column for column in sheet.columns}
    if strangers := [key for key in columns if key not in (*_KEYS, *_FIELDS)]:
        raise sheet.error(f"the long form has no column {strangers[0]!r}; it may have {', '.join(_KEYS + _FIELDS)}")
    if len(columns) < len(sheet.columns):
        raise sheet.error("two columns have the same header")
    panels, lines = list(panels_of(figure)), sheet.columns[0].lines
    if "panel" not in columns and len(figure.panels) > 1:
        raise sheet.error(
            f"the picture has {len(panels)} panels, so the table needs a column 'panel' with their numbers"
        )
    groups: dict[int, dict[tuple[str, str], list[int]]] = collections.defaultdict(dict)
    for row, line in enumerate(lines):
        number, series, name = (columns[key].cells[row] if key in columns else None for key in _KEYS[:3])
        if number is not None and not (_index(number) and _index(number) <= len(panels)):
            raise sheet.error(f"line {line} is for panel {number!r}, and the picture's go from 1 to {len(panels)}")
        groups[_index(number or "1")].setdefault((series or "", name or ""), []).append(row)
    return {number: _filling(sheet, columns, rows, panels[number - 1], number) for number, rows in groups.items()}


def _key(column: Column) -> str:
    return column.header.lower().replace("color", "colour")


def _index(cell: str) -> int:
    """0 for what is no whole number."""
    return int(match[1]) if (match := re.fullmatch(r"(\d{1,6})([.,]0+)?", cell)) else 0


def _cells(table: Table) -> dict[str, list[str]]:
    def cell(item: Any) -> str:
        if isinstance(item, list):
            return guarded("|".join(map(number_text, item))) if len(item) > 1 else "".join(map(number_text, item))
        return guarded(item) if isinstance(item, str) else number_text(item)

    columns = {field: [cell(item) for item in getattr(table, field)] for field in _FIELDS}
    return {field: cells for field, cells in columns.items() if any(cells)}


def _filling(
    sheet: Sheet, columns: dict[str, Column], groups: dict[tuple[str, str], list[int]], panel: Panel, number: int
) -> Filling:
    old = [series for series in panel.series if _cells(series.data)]
    if not old:
        raise sheet.error(f"panel {number} of the picture draws nothing that a table can replace")
    names = [name or ("" if _index(series) else series) for series, name in groups]
    marks = [columns["mark"].cells[rows[0]].lower() if "mark" in columns else "" for rows in groups.values()]
    styles: dict[int, Series] = {}
    for mark in dict.fromkeys(marks):
        wanted = [index for index, own in enumerate(marks) if own == mark]
        alike = [series for series in old if series.mark == mark] or old
        styles |= zip(wanted, styles_for([names[index] for index in wanted], alike), strict=True)
    places, dated = _places(sheet, columns, "place", groups, old, place_axis(panel, old[0]).scale == "date")
    rows_of_grid, _ = _places(sheet, columns, "row", groups, old, dated=False)
    made = []
    for index, rows in enumerate(groups.values()):
        style = styles[index]
        given = {key: part for key in _FIELDS if key in columns and any((part := columns[key].take(rows)).cells)}
        known = {
            key: [found[row] for row in rows]
            for key, found in (("place", places), ("row", rows_of_grid))
            if key in given
        }
        data = Table(**{key: known.get(key) or _items(sheet, key, column) for key, column in given.items()})
        unchanged = _cells(data) == _cells(style.data) and names[index] == style.name.strip()
        if not unchanged:
            _check_fit(sheet, style.mark, data, sheet.columns[0].lines[rows[0]])
        made.append(style if unchanged else refilled(style, names[index], data))
    for index, series in enumerate(panel.series):  # a map has no rows
        if not _cells(series.data):
            made.insert(index, series)
    words = {place for place in places.values() if isinstance(place, str) and not dated}
    same = bool({series.name.strip() for series in old} & set(names)) and (
        not words or any(str(place).strip() in words for series in old for place in series.data.place)
    )
    return Filling(made, same, dated)


def _places(
    sheet: Sheet, columns: dict[str, Column], key: str, groups: dict[Any, list[int]], old: list[Series], dated: bool
) -> tuple[dict[int, Any], bool]:
    """By row. A panel's series share an axis, so their places are read together."""
    if key not in columns:
        return {}, False
    rows = [row for rows in groups.values() if any(columns[key].take(rows).cells) for row in rows]
    before = [place for series in old for place in getattr(series.data, key)]
    words = [place for place in before if isinstance(place, str)]
    if 0 < len(words) < len(before):  # beside categories, a series' numbers are positions between them
        found: dict[int, Any] = {}
        for own in (each for each in groups.values() if each[0] in rows):
            column = columns[key].take(own)
            between = all(map(is_number, column.cells)) and not set(column.cells) <= {word.strip() for word in words}
            found |= zip(
                own,
                read_places(sheet, column, "line" if between else "bar", [] if between else words, dated)[0],
                strict=True,
            )
        return found, dated
    places, dated = read_places(sheet, columns[key].take(rows), old[0].mark, before, dated)
    return dict(zip(rows, places, strict=True)), dated


def _check_fit(sheet: Sheet, mark: str, data: Table, line: int) -> None:
    try:
        Series(mark=mark, data=data)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        shape = ",".join(("panel", "series", *NEEDS[mark].split()))
        raise sheet.error(f"the series on line {line} does not fit: {cause}. Its header is at least {shape}") from None
    if not data.length:
        raise sheet.error(f"the series on line {line} has no numbers")
    if mark == "pie" and any(value and value < 0 for value in data.value):
        raise sheet.error("a pie cannot show negative values")


def _items(sheet: Sheet, key: str, column: Column) -> list[Any]:
    if key == "label":
        return column.cells
    if key == "colour":
        for line, cell in zip(column.lines, column.cells, strict=True):
            if not re.fullmatch(r"#[0-9a-fA-F]{6}", cell):
                raise sheet.error(f"line {line} has the colour {cell[:40]!r}; write one such as #1f77b4")
        return [cell.lower() for cell in column.cells]
    if key == "outliers":
        split = (
            Column(key, cell.split("|"), [line] * (cell.count("|") + 1))
            for line, cell in zip(column.lines, column.cells, strict=True)
        )
        return [[value for value in numbers(sheet, parts) if value is not None] for parts in split]
    return numbers(sheet, column)
