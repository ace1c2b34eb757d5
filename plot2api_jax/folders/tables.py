"""A label table's header and rows, from CSV as spreadsheets save it, JSON Lines or a JSON list of records."""

import csv
import dataclasses
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from plot2api_jax.errors import DataError
from plot2api_jax.storage import write_whole

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
# Each in order of preference, as `plain` spells them.
PICTURE_COLUMNS = (
    *("image", "filename", "imagefilename", "filepath", "imagepath", "imagename", "imagefile", "imgpath", "imgname"),
    *("file", "filenames", "files", "images", "img", "picture", "fname", "path", "imageid", "imgid", "name", "id"),
)
LABEL_COLUMNS = ("labels", "labelname", "classname", "categoryname", "label")
OTHER_LABEL_COLUMNS = (
    *("class", "classes", "category", "categories", "tag", "tags", "target", "targets", "choice", "choices"),
    *("api", "apis", "type", "kind", "charttype", "plottype"),
)
_FORMULA_STARTS = "=+-@\t\r"
_GUARD = re.compile(f"^'(?='*[{re.escape(_FORMULA_STARTS)}])")
_HEADER_WITHIN = 50


@dataclasses.dataclass
class Table:
    """`rows` holds each row's line in the file, and its cells. A list or an object in JSON stays JSON text."""

    path: Path
    header: list[str]
    rows: list[tuple[int, list[str]]]
    delimiter: str = ","

    @property
    def columns(self) -> list[str]:
        return [plain(name) for name in self.header]


def plain(name: str) -> str:
    return re.sub(r"[\s_.-]", "", name.casefold())


def read_text(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise DataError(f"{path} is not a regular file")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text; save it again as UTF-8 (in Excel, 'CSV UTF-8')") from None


def read_table(path: Path) -> Table:
    text = read_text(path)
    return _read_json(path, text) if "json" in path.suffix.lower() else _read_csv(path, io.StringIO(text).readlines())


def _read_csv(path: Path, lines: list[str]) -> Table:
    start, delimiter, header = _find_header(path, lines)
    table, line = Table(path, header, [], delimiter), start + 1
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    columns = table.columns
    try:
        for raw in reader:
            cells = [_GUARD.sub("", cell.strip()) for cell in raw]
            # Files that were joined repeat their header, and a later one has its byte order mark.
            if any(cells) and [plain(cell).lstrip("\ufeff") for cell in cells] != columns:
                table.rows.append((line, cells))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{path}:{line}: {error}") from None
    return table


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Skips titles and `sep=` lines. Returns the header's line number, its delimiter and its cells."""

    def candidates() -> Iterator[tuple[tuple[bool, int], tuple[int, str, list[str]]]]:
        for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
            for delimiter in ",;\t|":
                cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
                names = set(map(plain, cells)) - {""}
                if names.intersection(PICTURE_COLUMNS):
                    fit = (not names.isdisjoint(LABEL_COLUMNS + OTHER_LABEL_COLUMNS), len(names) > 1)
                    yield fit, (number, delimiter, [cell.strip() for cell in cells])

    if best := max(candidates(), key=lambda candidate: candidate[0], default=None):
        return best[1]
    raise DataError(f"{path} has no header row with the columns 'image' and 'labels'")


def _read_json(path: Path, text: str) -> Table:
    is_lines = path.suffix.lower() != ".json"
    records = []
    for number, piece in enumerate(text.split("\n") if is_lines else [text], 1):
        try:
            value = json.loads(piece) if piece.strip() else []
        except (ValueError, RecursionError) as error:
            raise DataError(f"{path}:{number}: this is not valid JSON ({error})") from None
        items = value if isinstance(value, list) else [value]
        records += [(number if is_lines else index, item) for index, item in enumerate(items, 1)]
    flat = all(isinstance(record, dict) for _, record in records)
    header = list({key: None for _, record in records for key in record}) if flat else []
    if not set(map(plain, header)) & set(PICTURE_COLUMNS) or "annotations" in header:
        raise DataError(
            f"{path} does not hold one flat record for each picture; save its labels as a labels.csv "
            "with the columns 'image' and 'labels'"
        )
    return Table(path, header, [(line, [_json_cell(record.get(key)) for key in header]) for line, record in records])


def _json_cell(value: object) -> str:
    return "" if value is None else value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def write_labels(path: Path, rows: Iterable[dict[str, str]], header: Sequence[str] = ("image", "labels")) -> None:
    write_whole(path, format_labels(rows, header))


def format_labels(rows: Iterable[dict[str, str]], header: Sequence[str] = ("image", "labels")) -> bytes:
    """The rows under the first one's keys, or `header` alone."""
    rows = list(rows)
    columns = list(rows[0]) if rows else header
    return _format([columns, *([row[column] for column in columns] for row in rows)], ",")


def append_labels(path: Path, rows: Iterable[dict[str, str]]) -> None:
    """Adds rows to a label file in its own delimiter and order of columns, and keeps every byte that it has."""
    table, old = read_table(path), path.read_bytes()
    if not {"image", "labels"} <= set(table.columns):
        raise DataError(f"{path} needs the columns 'image' and 'labels' for rows to be added")
    if added := _format(([row.get(column, "") for column in table.columns] for row in rows), table.delimiter):
        write_whole(path, old + (b"" if old.endswith((b"\n", b"\r")) else b"\r\n") + added)


def _format(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    """What a spreadsheet would run gets a leading '."""
    text = io.StringIO()
    guarded = (["'" + cell if _GUARD.match("'" + cell) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(guarded)
    return text.getvalue().encode(errors="backslashreplace")
