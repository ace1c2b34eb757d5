"""`labels.csv`, as programs write it and as spreadsheets save it."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from plot2api_jax.errors import DataError
from plot2api_jax.folders.example import Example, Listing
from plot2api_jax.storage import write_whole

_FORMULA_STARTS = "=+-@\t\r"
_GUARD = re.compile(f"^'(?='*[{re.escape(_FORMULA_STARTS)}])")
_MISSING_VALUE = re.compile(r"#?N/?A|NaN|nan|NULL|#[A-Z]+[!?]")


def write_labels(path: Path, rows: Iterable[dict[str, str]], header: Sequence[str] = ("image", "labels")) -> None:
    write_whole(path, format_labels(rows, header))


def format_labels(rows: Iterable[dict[str, str]], header: Sequence[str] = ("image", "labels")) -> bytes:
    """The rows under the first one's keys, or `header` alone."""
    rows = list(rows)
    columns = list(rows[0]) if rows else header
    return _format([columns, *([row[column] for column in columns] for row in rows)], ",")


def append_labels(path: Path, rows: Iterable[dict[str, str]]) -> None:
    """Adds rows to a label file in its own delimiter and order of columns, and keeps every byte that it has."""
    _, delimiter, header = _find_header(path, io.StringIO(read_text(path)).readlines())
    added, old = _format(([row.get(column, "") for column in header] for row in rows), delimiter), path.read_bytes()
    if added:
        write_whole(path, old + (b"" if old.endswith((b"\n", b"\r")) else b"\r\n") + added)


def _format(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    """What a spreadsheet would run gets a leading '."""
    text = io.StringIO()
    guarded = (["'" + cell if _GUARD.match("'" + cell) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(guarded)
    return text.getvalue().encode(errors="backslashreplace")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text; save it again as UTF-8 (in Excel, 'CSV UTF-8')") from None


def read_labels(path: Path) -> Listing:
    lines = io.StringIO(read_text(path)).readlines()
    start, delimiter, header = _find_header(path, lines)
    listing = Listing()
    seen: dict[Path, Example] = {}
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    line = start + 1
    try:
        for raw in reader:
            where, line = f"{path}:{line}", start + reader.line_num + 1
            cells = [_GUARD.sub("", cell.strip()) for cell in raw]
            if not any(cells) or [cell.lower() for cell in cells] == header:
                continue
            try:
                example = _example(path.parent, header, cells, where)
            except DataError as error:
                listing.problems.append(f"{where}: {error}")
                continue
            first = seen.setdefault(example.path, example)
            if first is example:
                listing.examples.append(example)
            elif first.labels != example.labels:
                listing.problems.append(f"{where}: {example.name} has other labels at {first.where}")
    except csv.Error as error:
        listing.problems.append(f"{path}:{line}: {error}")
    listing.problems += _case_clashes(listing.examples)
    return listing


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Skips titles and `sep=` lines. Returns the header's line number, its delimiter and its cells."""
    for number, line in enumerate(lines[:50], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = [cell.strip().lower() for cell in cells]
            if {"image", "labels"} <= set(header):
                if header.count("image") > 1 or header.count("labels") > 1:
                    raise DataError(f"{path}:{number}: the columns 'image' and 'labels' may each stand only once")
                return number, delimiter, header
    raise DataError(f"{path} has no header row with the columns 'image' and 'labels'")


def _example(folder: Path, header: list[str], cells: list[str], where: str) -> Example:
    row = dict(zip(header, cells, strict=False))
    width = max(index for index, column in enumerate(header) if column) + 1
    if any(cells[width:]):
        raise DataError(f"the row has more than {width} cells; separate labels with spaces")
    if "labels" not in row or not row.get("image"):
        raise DataError("the row needs an image and a labels cell (empty for a picture that is no plot)")
    name = row["image"].replace("\\", "/")
    repo, licence = row.get("repo", ""), row.get("licence", "")
    return Example(
        path=_existing_spelling(folder, name),
        name=name,
        labels=_labels(row["labels"]),
        where=where,
        group=row.get("group") or repo,
        credit=f"{repo} ({licence})" if repo and licence else repo,
    )


def _labels(cell: str) -> tuple[str, ...]:
    if cell.startswith("[") and cell.endswith("]"):  # how pandas saves a column of lists
        cell = re.sub("['\"]", " ", cell[1:-1])
    if '"' in cell or re.search(r"\n.*\.\w+[,;\t]", cell):
        raise DataError("the labels cell has a stray quotation mark")
    if re.search(r"[\x00-\x08\x0e-\x1b\x7f]", cell):
        raise DataError(f"the labels cell has a control character: {cell!r}")
    if _MISSING_VALUE.fullmatch(cell):
        raise DataError(f"{cell} is a missing value, not a label; leave the cell empty for a picture that is no plot")
    return tuple(sorted(set(re.findall(r"[^\s,;|]+", unicodedata.normalize("NFC", cell)))))


def _existing_spelling(folder: Path, name: str) -> Path:
    """macOS stores accents in file names apart from their letters; a typed name has them joined."""
    spellings = [name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)]
    # Unlike `Path.exists`, this does not raise for a name that no file can have.
    return next(filter(os.path.exists, (folder / spelling for spelling in spellings)), folder / name)


def _case_clashes(examples: list[Example]) -> list[str]:
    """A spreadsheet's auto-capitals would otherwise split one class in two."""
    spellings: dict[str, str] = {}
    return [
        f"{example.where}: the label {label!r} is also spelt {spellings[label.casefold()]!r}"
        for example in examples
        for label in example.labels
        if spellings.setdefault(label.casefold(), label) != label
    ]
