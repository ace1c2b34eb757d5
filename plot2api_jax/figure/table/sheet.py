"""A file, pasted text or a data frame as a header and rows of text, without the titles and blanks around them."""

import collections
import csv
import dataclasses
import io
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer

from plot2api_jax.errors import DataError
from plot2api_jax.figure.series import MOST_ROWS

MAX_BYTES = 20 * 2**20
# A line or a column takes far more memory than its bytes, and short rows are filled up to the header's width.
MAX_COLUMNS, MAX_CELLS = 16_384, 10_000_000
# A spreadsheet runs a cell that starts with one of these, and may start a cell at any separator.
_FORMULA = r"""(?=['"\s]*[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_UNGUARDED = re.compile(r"(^|[;\t\r\n])" + _FORMULA)
_GUARDED = re.compile(r"(^|[;\t\r\n])'" + _FORMULA)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

type Row = tuple[int, list[str]]  # its line, and its cells


class File(NamedTuple):
    path: Path
    text: str
    encoding: str


@dataclasses.dataclass(frozen=True)
class Column:
    header: str
    cells: list[str]
    lines: list[int]

    def take(self, rows: list[int]) -> Column:
        return Column(self.header, [self.cells[row] for row in rows], [self.lines[row] for row in rows])


@dataclasses.dataclass(frozen=True)
class Sheet:
    """The first row of each column is its header. `wide.py` decides whether it really is one."""

    name: str
    columns: list[Column]
    delimiter: str
    header_line: int
    file: File | None = None

    def error(self, cause: str) -> DataError:
        return DataError(f"{self.name}: {cause}")


# A path, the table's text (which has a line break) or bytes, or a data frame.
TableSource = str | bytes | os.PathLike | Sheet | Any


def guarded(text: str) -> str:
    """Puts a ' before whatever a spreadsheet would take for a formula. Reading takes it away again."""
    return _UNGUARDED.sub(r"\1'", text.strip())


def read_sheet(source: TableSource) -> Sheet:
    if isinstance(source, Sheet):
        return source
    if isinstance(source, os.PathLike) or (isinstance(source, str) and not {"\n", "\r"} & set(source)):
        path = Path(source).expanduser()
        text, encoding = _decode(_read(path), str(source))
        file = File(path.absolute(), text, encoding) if path.is_file() else None
        return dataclasses.replace(_parse(text, str(source)), file=file)
    if isinstance(source, str | bytes):
        return _parse(source if isinstance(source, str) else _decode(source, "the table")[0], "the table")
    if hasattr(source, "to_csv"):
        # An index that only numbers the rows is no column.
        numbered = source.index.names == [None] and source.index.dtype.kind in "iu"
        return _parse("sep=,\n" + source.to_csv(index=not numbered), "the data frame")
    raise DataError(f"a table is a path, CSV text or a pandas data frame, not {type(source).__name__}")


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f"{path}: the table cannot be opened ({error.strerror})") from None


def _decode(content: bytes, name: str) -> tuple[str, str]:
    """The text, and its encoding."""
    if content.startswith(_WORKBOOKS):
        raise DataError(f"{name} is a workbook; save the sheet as CSV (in Excel, 'CSV UTF-8') and pass that")
    _check_length(content, name)
    matches = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    # Its ranking goes by the look of words, and a table has few.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or "\0" in str(match):
        raise DataError(f"{name} is not text in UTF-8; save it again as CSV (in Excel, 'CSV UTF-8')")
    return str(match), match.encoding.replace("_", "-")


def _check_length(content: str | bytes, name: str) -> None:
    if len(content) > MAX_BYTES:
        raise DataError(f"{name} is larger than {MAX_BYTES >> 20} MB")


def _parse(text: str, name: str) -> Sheet:
    _check_length(text, name)
    if max(map(text.count, "\r\n")) > MOST_ROWS:
        raise DataError(f"{name} has more than {MOST_ROWS:,} lines")
    text = re.sub(r"(?m)^```\w*\s*?$", "", text.removeprefix("\ufeff").rstrip("\x1a"))
    declared = re.match(r'"?sep=(.)"?[ ,;]*(?=[\r\n])', text)
    text = text[declared.end() :] if declared else text
    # A comma also stands within numbers and words, so it loses a tie.
    delimiter = declared[1] if declared else max("\t;|,", key=lambda mark: _regularity(text[:20_000], mark))
    try:
        rows = _without_margins(_rows(text, delimiter, strict=True))
    except csv.Error as error:
        fault = f"has more than {csv.field_size_limit():,} characters" if "limit" in str(error) else "goes on after it"
        raise DataError(f"{name}: a quotation mark is not closed, or a cell {fault}") from None
    if len(rows) < 2:
        raise DataError(f"{name} has no rows under its header")
    (header_line, header), *body = rows
    if len(header) > MAX_COLUMNS or len(header) * len(body) > MAX_CELLS:
        raise DataError(f"{name} has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells, with the empty ones")
    body = [(line, cells) for line, cells in body if cells != header or not _has_words(header[1:])]
    for line, cells in body:
        if any(cells[len(header) :]):
            raise DataError(
                f"{name}: line {line} has more cells than the header; put quotes round a cell that holds {delimiter!r}"
            )
    if not (lines := [line for line, _ in body]):
        raise DataError(f"{name} has no rows under its header")
    columns = [
        Column(title, [cells[index] if index < len(cells) else "" for _, cells in body], lines)
        for index, title in enumerate(header)
    ]
    # An empty column of places stays, so that no series takes its part.
    first = next(column for column in columns if column.header or any(column.cells))
    columns = [column for column in columns if column is first or any(column.cells)]
    return Sheet(name, columns, delimiter, header_line)


def _rows(text: str, delimiter: str, strict: bool = False) -> list[Row]:
    if strict:  # spaces after a closing quotation mark are harmless
        text = re.sub(f'(?<=[^"{re.escape(delimiter)}]") +(?=[{re.escape(delimiter)}\r\n])', "", text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
    return [(reader.line_num, [_GUARDED.sub(r"\1", cell.strip()) for cell in cells]) for cells in reader]


def _regularity(text: str, delimiter: str) -> tuple[bool, int]:
    """Whether this delimiter cuts all rows into the same number of cells, and how many it does."""
    widths = [len(cells) for _, cells in _rows(text, delimiter) if any(cells)]
    counts = collections.Counter(width for width in widths if width > 1)
    if widths and widths[0] == 1 and delimiter == "," and re.fullmatch(r"[^\n]*\n(\s*-?\d+(,\d+)?\s*\n)+", text + "\n"):
        return False, 0  # one column with decimal commas
    most = max(counts.values(), default=0)
    return most == len(widths), most


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drops blank rows, titles above the header, and notes that stand apart below the table."""
    filled = [sum(map(bool, cells)) for _, cells in rows]
    if max(filled, default=0) > 1:
        # Above a table of row names and one column, a header with an empty corner has one cell too.
        first = next(index for index, count in enumerate(filled) if count > 1)
        corner = first and filled[first - 1] and _start(rows[first - 1]) > _start(rows[first])
        last = max(index for index, count in enumerate(filled) if count > 1)
        gap = next((index for index in range(last, len(rows)) if not filled[index]), len(rows))
        rows = rows[first - bool(corner) : gap] + [row for row in rows[gap:] if not _has_words(row[1])]
    return [row for row in rows if any(row[1])]


def _start(row: Row) -> int:
    return next(index for index, cell in enumerate(row[1]) if cell)


def _has_words(cells: list[str]) -> bool:
    return any(character.isalpha() for cell in cells for character in cell)
