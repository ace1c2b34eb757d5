"""Tells how a data folder gives its labels: in a table, or by one sub-folder for each API. It does not guess."""

import logging
import re
from pathlib import Path

from plot2api_jax.errors import DataError
from plot2api_jax.folders.class_folders import data_folders_error, is_chart_name, read_class_folders
from plot2api_jax.folders.example import Listing
from plot2api_jax.folders.label_file import has_no_labels, read_labels
from plot2api_jax.folders.tables import TABLE_SUFFIXES, read_table
from plot2api_jax.images import IMAGE_SUFFIXES, Walk, visible, walk

log = logging.getLogger(__name__)

_SPREADSHEETS = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers", ".parquet", ".arrow", ".feather", ".pkl", ".mat")
_TEXTS = (*TABLE_SUFFIXES, ".txt", ".xml", ".yaml", ".yml", ".lst", ".manifest")
_USUAL_NAME = re.compile(r"label|metadata|annotation|^_?classes|^(train|val|test)|ground.?truth")
_PICTURE_NAME = re.compile(rf"\w({'|'.join(map(re.escape, IMAGE_SUFFIXES))})\b", re.IGNORECASE)
_OWN_FILES = ("generated.json", "contact_sheet.jpg", "harvest.json", "dropped.csv")
_SAMPLE_BYTES = 2**16


def read_folder(source: Path) -> Listing:
    """Reads a data folder, or the label table that `source` names. One line of the log counts the files left out."""
    if source.suffix.lower() in TABLE_SUFFIXES and source.is_file():
        folder, root, tables = source.parent, source.parent, [source]
    elif source.is_dir():
        folder, (root, tables) = source, _unwrap(source)
    else:
        raise DataError(f"there is no data folder at {source}")
    found = walk(folder)
    pictures = [path for path in found.pictures if path.is_relative_to(root)]
    if len(tables) > 1:
        raise DataError(
            f"{root} has several label tables ({', '.join(path.name for path in tables[:6])}); "
            f"name one in place of the folder, such as {min(tables, key=lambda path: 'train' not in path.name)}"
        )
    if tables and tables[0].suffix.lower() not in TABLE_SUFFIXES:
        raise DataError(f"{tables[0]} is not read; save it as labels.csv, with the columns 'image' and 'labels'")
    listing = read_labels(read_table(tables[0]), pictures) if tables else _read_subfolders(root, pictures)
    if not listing.examples and not listing.problems:
        raise DataError(
            f"{source} needs a labels.csv that lists pictures, or a sub-folder of pictures for each API"
            + (f"; {found.note}" if found.note and not tables else "")
        )
    if folder == source:
        _count_left_out(source, found, listing, root, tables)
    return listing


def _count_left_out(source: Path, found: Walk, listing: Listing, root: Path, tables: list[Path]) -> None:
    known = {*tables, *(root / name for name in _OWN_FILES), *(example.path for example in listing.examples)}
    skipped = {path: kind for path, kind in found.skipped.items() if path not in known}
    unlisted = (path for path in found.pictures if path not in known and (tables or not path.is_relative_to(root)))
    if not listing.problems and (note := Walk([], skipped | dict.fromkeys(unlisted, "without a label")).note):
        log.warning(f"{source}: {note}")


def _unwrap(folder: Path) -> tuple[Path, list[Path]]:
    """Steps into lone wrapper folders until there is a label table, or no lone folder is left."""
    seen = {folder.resolve()}
    while not (tables := _label_tables(folder)):
        inner = [path for path in visible(folder) if path.is_dir() and path.resolve() not in seen]
        if len(inner) != 1:
            break
        folder = inner[0]
        seen.add(folder.resolve())
    return folder, tables


def _read_subfolders(root: Path, pictures: list[Path]) -> Listing:
    holders = {path: tables for path in visible(root) if path.is_dir() and (tables := _label_tables(path, usual=True))}
    with_pictures = [folder for folder in holders if any(path.is_relative_to(folder) for path in pictures)]
    if holders and pictures and not with_pictures:
        table = next(iter(holders.values()))[0]
        raise DataError(f"{table} lies apart from its pictures; move it into {root}")
    if holders:
        raise data_folders_error(root, with_pictures or list(holders))
    return read_class_folders(root, pictures)


def _label_tables(folder: Path, *, usual: bool = False) -> list[Path]:
    """The files that seem to label the pictures, whether or not they can be read; with `usual`, by usual names only."""
    entries = visible(folder)
    if own := [path for path in entries if path.name.lower() == "labels.csv"]:
        return own
    sorted_by_chart = any(is_chart_name(path.name) for path in entries if path.is_dir())
    tables = []
    for path in filter(Path.is_file, entries):
        name, suffix = path.stem.lower(), path.suffix.lower()
        is_usual = bool(_USUAL_NAME.search(name))
        if "submission" in name or name.startswith("~$") or (usual and not is_usual):
            continue
        suspect = is_usual or not sorted_by_chart
        if (suffix in _SPREADSHEETS and suspect) or (suffix in _TEXTS and _labels_pictures(path, is_usual)):
            tables.append(path)
    readable = [path for path in tables if path.suffix.lower() in TABLE_SUFFIXES]
    # A spreadsheet beside a table of its name is what the table was saved from.
    return [path for path in tables if path in readable or path.stem not in {table.stem for table in readable}]


def _labels_pictures(path: Path, is_usual: bool) -> bool:
    with path.open("rb") as file:
        text = file.read(_SAMPLE_BYTES).replace(b"\0", b"").decode("ascii", errors="ignore")
    names_pictures = bool(_PICTURE_NAME.search(text))
    if path.suffix.lower() not in TABLE_SUFFIXES:
        rows = [line for line in text.splitlines() if line.strip()]
        # Prose may mention a picture, and a plain list of names says nothing of them.
        labelled = sum(bool(re.search(_PICTURE_NAME.pattern + r"\W+\w", row, re.IGNORECASE)) for row in rows)
        return labelled > (0 if is_usual else len(rows) / 2) and not path.stem.lower().startswith("readme")
    try:
        table = read_table(path)
    except DataError:
        return names_pictures or (is_usual and path.suffix.lower() != ".json" and "classes" not in path.stem.lower())
    if has_no_labels(table):
        return False
    # A table of ids is told from one of other things, such as the classes' names, by the files that it names.
    stems = {picture.stem for picture in walk(path.parent).pictures}
    return names_pictures or any(cell in stems for _, cells in table.rows[:100] for cell in cells[:3])
