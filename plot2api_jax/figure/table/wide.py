"""The wide form: the first column names the places, and each other is a series."""

import collections
import dataclasses
import itertools
import math
import re
from typing import Any

from plot2api_jax.errors import DataError
from plot2api_jax.figure.description import Figure, Panel, panels_of
from plot2api_jax.figure.series import NEEDS, Series, Table
from plot2api_jax.figure.table.cells import is_gap, is_number, is_numeric, numbers, unit_format
from plot2api_jax.figure.table.restyle import (
    GRIDS,
    Filling,
    place_axis,
    read_places,
    refilled,
    styles_for,
)
from plot2api_jax.figure.table.sheet import Column, Sheet

_OBSERVED = ("histogram", "density", "dots", "qq", "rug")
_RANGES = ("band", "interval", "span")
_PLACED = ("bar", "line", "step", "point", "area", "stem", "pie", "events", "polygon", "fit", "bins")
# Beside another mark, these show its numbers again, or remark on them.
_SECONDARY = ("fit", "rug", "density", "band", "interval", "text", "segment", "rectangle")
_ERRORS = re.compile(r"±|\+/-|\b(err(ors?)?|sd|se|sem|std|stdev|ci)\b", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?total:?|sum", re.IGNORECASE)
_SUMMARY = {"min": "low", "q1": "q1", "median": "value", "q3": "q3", "max": "high"}
_MOST_BINS = 50
_SHAPES = {
    **dict.fromkeys(("box", "violin"), "a column of observations for each group: A,B / 3.1,4.0 / 2.7,5.2"),
    **dict.fromkeys(_OBSERVED, "a column of observations for each series: height / 171 / 165"),
    **dict.fromkeys(_RANGES, "places, then both ends, with any middle before them: task,low,high / plan,0,3"),
    **dict.fromkeys(GRIDS, "a grid with its rows' and columns' places: y,1,2 / 10,0.3,0.5 / 20,0.1,0.9"),
    **dict.fromkeys(_PLACED, "places, then a column for each series: x,A,B / 1,3,4 / 2,5,2"),
    "pie": "one column of names and one of sizes: fruit,sold / apples,3 / pears,5",
}


def read_wide(sheet: Sheet, figure: Figure) -> dict[int, Filling | None]:
    numbered = list(enumerate(panels_of(figure), 1))
    main = [(number, panel) for number, panel in numbered if panel.series and any(panel is p for p in figure.panels)]
    if not main:
        raise sheet.error("the picture draws nothing that a table can replace")
    # An inset shows the old numbers.
    fillings: dict[int, Filling | None] = {n: None for n, p in numbered if not any(p is top for top in figure.panels)}
    sheet = _headed(sheet, _primary(main[0][1])[0].mark)
    if len(main) == 1:
        return fillings | {main[0][0]: _filling(sheet, main[0][1])}
    first, *others = sheet.columns
    counts = [len(_primary(panel)) for _, panel in main]
    counts = counts if sum(counts) == len(others) else [1] * len(main)
    if sum(counts) != len(others):
        raise sheet.error(
            f"the picture has {len(main)} panels, so the table needs its places and then a column for each panel, or "
            "the long form that --table writes: panel,series,place,value / 1,A,2020,3; or crop to one panel"
        )
    left = iter(others)
    for (number, panel), count in zip(main, counts, strict=True):
        fillings[number] = _filling(dataclasses.replace(sheet, columns=[first, *itertools.islice(left, count)]), panel)
    return fillings


def _primary(panel: Panel) -> list[Series]:
    """The series whose styles the columns take."""
    drawn = [series for series in panel.series if series.mark not in _SECONDARY] or panel.series[:1]
    return [series for series in drawn if series.mark == drawn[0].mark or {series.mark, drawn[0].mark} <= {*_PLACED}]


def _filling(sheet: Sheet, panel: Panel) -> Filling:
    mark = _primary(panel)[0].mark
    read = next((read for marks, read in _READERS if mark in marks), None)
    if mark == "map":
        raise sheet.error("a map takes no table")
    if read is None:
        raise sheet.error(
            f"a chart of {mark} marks takes the long form, with the columns {NEEDS[mark].replace(' ', ',')}"
        )
    _check_no_total(sheet, panel)
    try:
        return read(sheet, panel)
    except DataError as error:
        raise DataError(f"{error}. This {mark} chart takes {_SHAPES[mark]}") from None


def _check_no_total(sheet: Sheet, panel: Panel) -> None:
    """A bar or a grid's row may be a Total if it is no sum, such as everybody's rate, or if the picture has one."""
    style, (first, others) = _primary(panel)[0], _split(sheet)
    if not _TOTAL.fullmatch(first.cells[-1]):
        return
    if style.mark in ("bar", "heatmap", *_RANGES):
        columns = ([value or 0 for value in numbers(sheet, column)] for column in others if is_numeric(column))
        summed = any(len(rest) > 1 and last and math.isclose(sum(rest), last, rel_tol=0.01) for *rest, last in columns)
        if not summed or any(_TOTAL.fullmatch(str(old).strip()) for old in (*style.data.place, *style.data.row)):
            return
    raise sheet.error(
        f"line {first.lines[-1]} is a total, which would be drawn as one more row; delete it, or rename it to draw it"
    )


def _headed(sheet: Sheet, mark: str) -> Sheet:
    """Moves the first row down among the others if it holds data. Years and a grid's places are headers."""
    first, *others = sheet.columns
    headers = [column.header for column in others or [first] if not is_gap(column.header)]
    if not headers or not all(map(is_number, headers)) or mark in GRIDS:
        return sheet
    if others:
        below = [cell for column in others for cell in column.cells if not is_gap(cell)]
        if not first.header or (is_numeric(first) and not is_number(first.header)):
            return sheet
        if all(map(_is_year, headers)) and not all(map(_is_year, below)):
            return sheet
        unlike = not re.search(r"\d", first.header) and all(re.search(r"\d", cell) for cell in first.cells)
        rising = all(h.isdecimal() for h in headers) and all(int(a) < int(b) for a, b in itertools.pairwise(headers))
        if unlike:
            return sheet
        if len(headers) > 1 and rising and not re.search(r"\d", first.header):
            raise sheet.error(
                f"line {sheet.header_line} may be a header or data; put names above it, or empty its first cell"
            )
    lines = [sheet.header_line, *first.lines]
    return dataclasses.replace(sheet, columns=[Column("", [c.header, *c.cells], lines) for c in sheet.columns])


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(1[89]|2[01])\d\d", cell))


def _numbers_rows(column: Column) -> bool:
    return any(column.cells == [str(start + row) for row in range(len(column.cells))] for start in (0, 1))


def _split(sheet: Sheet) -> tuple[Column, list[Column]]:
    """The places and the series. A lone column of numbers is placed by its rows."""
    first, *others = sheet.columns
    if len(others) > 1 and not first.header and others[0].header and _numbers_rows(first):  # as pandas and R save
        first, *others = others
    if others:
        return first, others
    return Column("", [str(row + 1) for row in range(len(first.cells))], first.lines), [first]


def _places(sheet: Sheet, column: Column, panel: Panel) -> tuple[list[Any], bool]:
    style = _primary(panel)[0]
    return read_places(sheet, column, style.mark, style.data.place, place_axis(panel, style).scale == "date")


def _check_once(sheet: Sheet, column: Column, rows: list[int]) -> None:
    seen: dict[str, int] = {}
    for row in rows:
        if (first := seen.setdefault(column.cells[row], row)) != row:
            lines = f"{column.lines[first]} and {column.lines[row]}"
            raise sheet.error(f"lines {lines} are both for {column.cells[row][:40]!r}; add them up, or rename one")


def _groups(column: Column) -> dict[str, list[int]]:
    rows = collections.defaultdict(list)
    for row, cell in enumerate(column.cells):
        rows[cell].append(row)
    return rows


def _is_grouping(column: Column) -> bool:
    return not any(map(is_number, column.cells)) and "" not in column.cells and len(_groups(column)) < len(column.cells)


def _placed(sheet: Sheet, panel: Panel) -> Filling:
    old, (first, others) = _primary(panel), _split(sheet)
    places, dated = _places(sheet, first, panel)
    everything = list(range(len(places)))
    errors: dict[int, Column] = {}
    if len(others) == 2 and _is_grouping(others[0]):  # a tidy table: place, series, value
        parts = [(name, others[1], rows) for name, rows in _groups(others[0]).items()]
    else:
        parts = []
        for column in others:
            if parts and _ERRORS.search(column.header) and any(series.data.low for series in old):
                errors[len(parts) - 1] = column
            else:
                parts.append((column.header, column, everything))
    if old[0].mark == "pie" and len(parts) > len(old):
        raise sheet.error(f"it has {len(parts)} series, and the picture's pie has room for {len(old)}")
    made = []
    for index, style in enumerate(styles_for([name for name, *_ in parts], old)):
        name, column, rows = parts[index]
        values = numbers(sheet, column)
        if style.mark in ("bar", "pie") or (style.mark in ("line", "step", "area") and isinstance(places[0], str)):
            _check_once(sheet, first, rows)
        if style.mark == "pie" and (min(value or 0 for value in values) < 0 or not any(values)):
            raise sheet.error("a pie cannot show negative values, or zeros alone")
        ordered = (dated or not isinstance(places[0], str)) and len(set(first.take(rows).cells)) == len(rows)
        if style.mark in ("line", "step", "area") and style.variant != "path" and ordered:
            rows = sorted(rows, key=places.__getitem__)
        data = Table(place=[places[row] for row in rows], value=[values[row] for row in rows])
        if index in errors:
            spread = numbers(sheet, errors[index])
            pairs = [(values[row], spread[row]) for row in rows]
            data.low, data.high = (
                [None if v is None or e is None else v + k * abs(e) for v, e in pairs] for k in (-1, 1)
            )
        made.append((style, name, data, column))
    return _assemble(panel, made, first, dated)


def _ranges(sheet: Sheet, panel: Panel) -> Filling:
    first, others = _split(sheet)
    if len(others) not in (2, 3):
        raise sheet.error(f"it has {len(sheet.columns)} columns")
    places, dated = _places(sheet, first, panel)
    data = Table(place=places)
    for key, column in zip(("high", "low", "value"), reversed(others), strict=False):
        setattr(data, key, numbers(sheet, column))
    for line, *row in zip(first.lines, data.low, data.value or data.low, data.high, strict=True):
        if (known := [value for value in row if value is not None]) != sorted(known):
            raise sheet.error(f"the numbers on line {line} are not in the order of middle, low and high")
    label = others[0] if len(others) == 3 else dataclasses.replace(others[0], header="")
    return _assemble(panel, [(_primary(panel)[0], "", data, label)], first, dated)


def _grid(sheet: Sheet, panel: Panel) -> Filling:
    style, (first, others) = _primary(panel)[0], _split(sheet)
    everything = list(range(len(first.cells)))
    if len(others) == 2 and len(_groups(first)) < len(everything):  # a row for each cell
        across, down, cells = first, others[0], others[1]
        values = numbers(sheet, cells)
    else:
        across = Column(
            "", [c.header for c in others for _ in everything], [sheet.header_line] * len(others) * len(everything)
        )
        down, cells = first.take(everything * len(others)), dataclasses.replace(others[0], header="")
        values = [value for column in others for value in numbers(sheet, column)]
    pairs = Column("", [f"{a}, {b}" for a, b in zip(across.cells, down.cells, strict=True)], down.lines)
    _check_once(sheet, pairs, list(range(len(values))))
    places, dated = _places(sheet, across, panel)
    rows, _ = read_places(sheet, down, style.mark, style.data.row, dated=False)
    if style.mark != "heatmap":
        sides = len(set(places)), len(set(rows))
        if isinstance(places[0], str) or isinstance(rows[0], str) or min(sides) < 2 or sides[0] * sides[1] > len(rows):
            raise sheet.error("it is not a whole grid with numbers for its places")
    filling = _assemble(panel, [(style, "", Table(place=places, row=rows, value=values), cells)], across, dated)
    return dataclasses.replace(filling, labels={**filling.labels, "row": down.header})


def _samples(sheet: Sheet) -> list[Column]:
    """The columns of observations, after any that only names or numbers the rows."""
    first, *others = sheet.columns
    return others if others and (not is_numeric(first) or _numbers_rows(first)) else sheet.columns


def _observed(sheet: Sheet, panel: Panel) -> Filling:
    old, (first, *others) = _primary(panel), sheet.columns
    edges = _edges(sheet, first) if others and old[0].mark == "histogram" else {}
    if len(others) == 1 and not edges and _is_grouping(first):
        parts = [(name, others[0].take(rows)) for name, rows in _groups(first).items()]
    else:
        parts = [(column.header, column) for column in (others if edges else _samples(sheet))]
    named = others and not edges and not is_numeric(first) and not _is_grouping(first)
    if named and old[0].mark == "histogram" and len(first.cells) <= _MOST_BINS:
        # A few named rows are counts, as bars that touch.
        bars = [
            s.model_copy(update={"mark": "bar", "variant": None, "width": 1.0, "data": Table(place=[""])}) for s in old
        ]
        return _placed(sheet, panel.model_copy(update={"series": bars}))
    made = []
    for style, (name, column) in zip(styles_for([name for name, _ in parts], old), parts, strict=True):
        values = numbers(sheet, column)
        data = Table(**edges, value=values) if edges else Table(value=[value for value in values if value is not None])
        made.append((style, name, data, column))
    return _assemble(panel, made, first if edges else None, dated=False)


def _edges(sheet: Sheet, column: Column) -> dict[str, Any]:
    """Bins, if the column has ranges such as 10-20, or evenly spaced middles."""
    ranges = [re.fullmatch(r"[\[(]?(-?[\d.,]+?)\s*(?:[-\u2013]|to|, )\s*(-?[\d.,]+)[\])]?", c) for c in column.cells]
    if all(ranges):
        ends = (Column(column.header, [match[end] for match in ranges if match], column.lines) for end in (1, 2))
        return {key: numbers(sheet, cells) for key, cells in zip(("start", "end"), ends, strict=True)}
    if not all(map(is_number, column.cells)) or len(column.cells) < 2:
        return {}
    if _numbers_rows(column) and (len(column.cells) > _MOST_BINS or column.header.lower() in ("", "id", "index")):
        return {}
    middles = [value or 0.0 for value in numbers(sheet, column)]
    step = middles[1] - middles[0]
    if step <= 0 or any(abs(b - a - step) > step / 100 for a, b in itertools.pairwise(middles)):
        return {}
    return {"start": [middle - step / 2 for middle in middles], "end": [middle + step / 2 for middle in middles]}


def _distributions(sheet: Sheet, panel: Panel) -> Filling:
    old, (first, *others) = _primary(panel), sheet.columns
    if old[0].mark == "box" and sorted(column.header.lower() for column in others) == sorted(_SUMMARY):
        data = Table(place=first.cells, **{_SUMMARY[c.header.lower()]: numbers(sheet, c) for c in others})
        return _assemble(panel, [(old[0], "", data, dataclasses.replace(others[0], header=""))], first, dated=False)
    # Groups may be numbers, such as doses, but then they are few and each has several rows.
    sizes = [len(rows) for rows in _groups(first).values()]
    runs = len(list(itertools.groupby(first.cells)))
    if others and (_is_grouping(first) or (is_numeric(first) and min(sizes) > 2 and runs == len(sizes))):
        styles = styles_for([column.header for column in others], old)
        made = [
            (style, column.header, _observations(first.cells, numbers(sheet, column)), column)
            for style, column in zip(styles, others, strict=True)
        ]
        return _assemble(panel, made, first, dated=False)
    samples = _samples(sheet)
    groups = [column.header or str(number) for number, column in enumerate(samples, 1) for _ in column.cells]
    data = _observations(groups, [value for column in samples for value in numbers(sheet, column)])
    return _assemble(panel, [(old[0], "", data, dataclasses.replace(samples[0], header=""))], None, dated=False)


def _observations(groups: list[str], values: list[float | None]) -> Table:
    rows = [row for row, value in enumerate(values) if value is not None]
    return Table(place=[groups[row] for row in rows], value=[values[row] for row in rows])


def _assemble(
    panel: Panel, made: list[tuple[Series, str, Table, Column]], places: Column | None, dated: bool
) -> Filling:
    old = _primary(panel)
    words = {panel.x.label, panel.y.label, *(series.name for series in old)} - {""}
    same = all(name in words for _, name, *_ in made)
    # A lone series is named by its axis, unless the picture's has a name.
    series = [
        refilled(style, name if len(made) > 1 or style.name else "", data, unit_format(column) or "{:,.10g}")
        for style, name, data, column in made
    ]
    lead = series[0]
    raw = not (lead.data.start or lead.data.q1 or lead.data.row)
    for other in panel.series:
        # What was worked out from the old numbers is worked out from the new.
        over_points = other.mark == "fit" and not isinstance(lead.data.place[0] if lead.data.place else "", str)
        over_values = other.mark == "rug" or (other.mark == "density" and lead.mark in _OBSERVED)
        over_groups = lead.mark in ("box", "violin") and other.mark in ("point", "box", "violin")
        if other.mark not in {one.mark for one in series} and raw and (over_points or over_values or over_groups):
            series.append(
                refilled(other, "", Table(place=[] if over_values else lead.data.place, value=lead.data.value))
            )
    labels = {"place": places.header if places else ""}
    formats = {"place": unit_format(places) if places else None}
    for role, side in (("value", False), ("second", True)):
        columns = [column for style, *_, column in made if style.second_axis == side]
        labels[role] = columns[0].header if len({column.header for column in columns}) == 1 else ""
        formats[role] = unit_format(columns[0]) if len(set(map(unit_format, columns))) == 1 else None
    return Filling(series, same, dated, labels, formats)


_READERS = (
    (_PLACED, _placed),
    (_RANGES, _ranges),
    (GRIDS, _grid),
    (_OBSERVED, _observed),
    (("box", "violin"), _distributions),
)
