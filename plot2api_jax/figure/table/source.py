"""Lets a script read a long table from its file, where pandas and R would find the same cells as we did."""

import collections
import csv
import io
import re
from collections.abc import Iterator
from typing import Any, Literal

from plot2api_jax.figure.description import Dialect, Figure, panels_of
from plot2api_jax.figure.series import Series, Source
from plot2api_jax.figure.table.cells import is_gap, is_number
from plot2api_jax.figure.table.sheet import Sheet

LONG = 100  # rows


def point_to_file(figure: Figure, sheet: Sheet) -> None:
    """Gives a `source` to each series that the file holds as it is. The script holds the rows of any other."""
    given = [series for panel in panels_of(figure) for series in panel.series]
    figure.data_file, figure.data_dialect = None, Dialect()
    for series in given:
        series.source = None
    if sheet.file is None or len(sheet.columns[0].cells) <= LONG:
        return
    header, *rows = filter(None, csv.reader(io.StringIO(sheet.file.text, newline=""), delimiter=sheet.delimiter))
    if {len(row) for row in rows} != {len(set(header))} or len(set(header)) < len(header):
        return
    decimal: Literal[".", ","] = "," if sheet.delimiter != "," and re.search(r"\d,\d", sheet.file.text) else "."
    parts = list(_parts(header, rows, decimal))
    for series in given:
        if series.origin == "given":
            series.source = next(filter(None, (_source(series, where, columns) for where, columns in parts)), None)
    if any(series.source for series in given):
        figure.data_file = str(sheet.file.path)
        figure.data_dialect = Dialect(separator=sheet.delimiter, decimal=decimal, encoding=sheet.file.encoding)


def _parts(header: list[str], rows: list[list[str]], decimal: str) -> Iterator[tuple[dict, dict[str, list[Any]]]]:
    """Each way to pick rows that may be a series, and those rows' columns."""
    keys = [index for index, title in enumerate(header) if title in ("panel", "series")]
    for picked in dict.fromkeys([(), tuple(keys), *((index,) for index in range(min(2, len(header))))]):
        groups = collections.defaultdict(list)
        for row in rows:
            groups[tuple(row[index] for index in picked)].append(row)
        for cells, group in groups.items() if len(groups) <= LONG else ():
            where = {header[index]: cell for index, cell in zip(picked, cells, strict=True)}
            if not any(map(is_gap, cells)):
                columns = zip(header, zip(*group, strict=True), strict=True)
                yield where, {title: _plain(own, decimal) for title, own in columns if title and title == title.strip()}


def _plain(cells: tuple[str, ...], decimal: str) -> list[Any]:
    """As a CSV library reads them. It would turn some words into gaps or numbers."""
    number = re.compile(rf"(-?\d*[{decimal}]?\d+([eE][-+]?\d+)?)?")
    if all(map(number.fullmatch, cells)):
        return [float(cell.replace(",", ".")) if cell else None for cell in cells]
    return [] if any(map(is_gap, cells)) or all(map(is_number, cells)) else list(cells)


def _source(series: Series, where: dict[str, str], columns: dict[str, list[Any]]) -> Source | None:
    found = {}
    for field, items in series.data:
        if items:
            titles = [title for title, cells in columns.items() if cells == items]
            if not titles:
                return None
            found[field] = next((title for title in (field, series.name) if title in titles), titles[0])
    return Source(columns=found, where=where) if found else None
