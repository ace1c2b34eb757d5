"""Cells as numbers and dates, in the spellings of spreadsheets. What could mean two things is refused."""

import datetime
import functools
import math
import re
from typing import NamedTuple

from plot2api_jax.figure.series import Numbers
from plot2api_jax.figure.table.sheet import Column, Sheet

_GAP = re.compile(r"|[-\u2013\u2014]|\.{1,3}|#?n[./]?a\.?|nan|null|none|<na>|#[a-z/0]+[!?]", re.IGNORECASE)
_SIGNS = str.maketrans("\u2212\u2013\uff0d\uff0e", "---.")
_MONEY = r"[A-Z]{0,2}[$€£¥₹₩]|USD|EUR|GBP|CHF"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?)\s*(?P<before>{_MONEY})?\s*(?P<inner>[-(]?)(?P<digits>[.,]?\d[\d.,'\u2019\s]*?)"
    rf"(?P<power>[eE][-+]?\d+)?\s*(?P<after>%|{_MONEY})?(?P<close>\))?"
)
# By decimal mark. Indian grouping has pairs before the last three.
_DIGITS = {
    decimal: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}'\u2019\s]\d{{2,3}})*[{group}'\u2019\s]\d{{3}})([{decimal}]\d*)?"
    )
    for decimal, group in (".,", ",.")
}
_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%d.%m.%Y", "%d.%m.%y", "%m/%Y"),
    *(f"%{a}{mark}%{b}{mark}%{year}" for a, b in ("dm", "md") for mark in "/-" for year in "Yy"),
    *(
        form.replace("%b", month)
        for form in ("%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%b %d %Y", "%b %Y", "%b-%Y")
        for month in ("%b", "%B")
    ),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


class Reading(NamedTuple):
    values: dict[str, float]  # by the decimal mark under which the cell is a number
    form: str | None  # a format that prints its unit


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell))


def is_number(cell: str) -> bool:
    return _reading(cell) is not None


def is_numeric(column: Column) -> bool:
    cells = [cell for cell in column.cells if not is_gap(cell)]
    return bool(cells) and all(map(is_number, cells))


def number_text(number: float | None) -> str:
    return "" if number is None else repr(float(number)).removesuffix(".0")


def unit_format(column: Column) -> str | None:
    """Such as "{:,g}%" for a column of percentages."""
    return next((reading.form for reading in map(_reading, column.cells) if reading and reading.form), None)


def numbers(sheet: Sheet, column: Column) -> Numbers:
    readings = [_reading(cell) for cell in column.cells]
    for line, cell, reading in zip(column.lines, column.cells, readings, strict=True):
        if reading is None and not is_gap(cell):
            raise sheet.error(f"line {line} has {cell[:40]!r} under {column.header[:40]!r}, where a number belongs")
    if len({reading.form for reading in readings if reading and reading.form}) > 1:
        raise sheet.error(f"the numbers under {column.header[:40]!r} have different units")
    decimal = _decimal_mark(sheet, column)
    return [reading.values[decimal] if reading else None for reading in readings]


def dates(sheet: Sheet, column: Column) -> list[str] | None:
    """In ISO form, or None unless every cell is a date."""
    cells = column.cells
    if not all(re.search(r"\d", cell) and not is_number(cell) for cell in cells):
        return None
    forms = [None] if _moments(cells, None) else [day + time for day in _DAYS for time in _TIMES]
    found = list(dict.fromkeys(moments for form in forms if (moments := _moments(cells, form))))
    if len(found) > 1:
        row = next(row for row, moment in enumerate(found[0]) if moment != found[1][row])
        raise sheet.error(
            f"{cells[row]} on line {column.lines[row]} may be {found[0][row]:%Y-%m-%d} or {found[1][row]:%Y-%m-%d}; "
            "write the dates in that form"
        )
    if not found:
        return None
    timed = any(moment.time() != datetime.time() for moment in found[0])
    return [moment.replace(tzinfo=None).isoformat() if timed else moment.date().isoformat() for moment in found[0]]


def _moments(cells: list[str], form: str | None) -> tuple[datetime.datetime, ...]:
    try:
        moments = [datetime.datetime.strptime(c, form) if form else datetime.datetime.fromisoformat(c) for c in cells]
    except ValueError:
        return ()
    return tuple(moment.astimezone(moments[0].tzinfo) if moment.tzinfo else moment for moment in moments)


@functools.lru_cache(maxsize=4096)
def _reading(cell: str) -> Reading | None:
    match = _NUMBER.fullmatch(cell.translate(_SIGNS)) if len(cell) < 60 else None
    if not match or bool(match["open"] or match["inner"] == "(") != bool(match["close"]):
        return None
    sign = "-" if match["sign"] == "-" or match["inner"] or match["open"] else ""
    values = {
        decimal: float(
            sign + re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", ".") + (match["power"] or "")
        )
        for decimal, pattern in _DIGITS.items()
        if pattern.fullmatch(match["digits"])
    }
    if not values or not all(map(math.isfinite, values.values())):
        return None
    before, after = match["before"] or "", match["after"] or ""
    return Reading(values, f"{before}{{:,.10g}}{after if after in '%' else ' ' + after}" if before or after else None)


def _possible_marks(column: Column) -> set[str]:
    return set(".,").intersection(*(reading.values for reading in map(_reading, column.cells) if reading))


def _decimal_mark(sheet: Sheet, column: Column) -> str:
    """From the column's own numbers, or the other columns', or what goes with the file's delimiter."""
    marks = _possible_marks(column)
    if not marks:
        raise sheet.error(f"the numbers under {column.header[:40]!r} mix decimal points and decimal commas")
    twofold = (
        (line, cell, reading.values)
        for line, cell in zip(column.lines, column.cells, strict=True)
        if (reading := _reading(cell)) and len(set(reading.values.values())) > 1
    )
    if len(marks) == 1 or (doubt := next(twofold, None)) is None:
        return max(marks)
    if len(others := marks.intersection(*map(_possible_marks, filter(is_numeric, sheet.columns)))) == 1:
        return max(others)
    line, cell, values = doubt
    if sheet.delimiter == "," or cell[0] in "$£" or (len(sheet.columns) == 1 and "." in cell):
        return "."
    if sheet.delimiter == ";" and "," in cell:
        return ","
    small, large = map(number_text, sorted(values.values()))
    raise sheet.error(
        f"{cell} on line {line} may be {small} or {large}; write it without the thousands mark, or as {small}0"
    )
