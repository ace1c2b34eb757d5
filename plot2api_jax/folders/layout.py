"""Finds the pictures of a data folder: listed in `labels.csv`, or in one sub-folder for each API."""

import dataclasses
import hashlib
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from plot2api_jax.errors import DataError
from plot2api_jax.folders.example import Example, Listing
from plot2api_jax.folders.label_file import read_labels
from plot2api_jax.images import IMAGE_SUFFIXES

_SPLITS = ("train", "training", "val", "valid", "validation", "test", "testing")


def visible(folder: Path) -> list[Path]:
    """A folder's entries in name order, without what operating systems and editors leave behind."""
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__")
    return sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.name not in litter)


def image_files(folder: Path, _above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every picture below a folder, in name order. A link back to a folder above is not followed."""
    if folder.resolve() in _above:
        return
    for path in visible(folder):
        if path.is_dir():
            yield from image_files(path, (*_above, folder.resolve()))
        elif path.suffix.lower() in IMAGE_SUFFIXES:
            yield path


def unwrap(folder: Path, found: Callable[[Path], bool]) -> Path:
    """Steps into lone wrapper folders until `found` holds, or there is no lone folder left."""
    while not found(folder):
        inner = [path for path in visible(folder) if path.is_dir()]
        if len(inner) != 1:
            break
        folder = inner[0]
    return folder


def read_folder(folder: Path) -> Listing:
    if not folder.is_dir():
        raise DataError(f"there is no data folder at {folder}")
    root = unwrap(folder, lambda path: bool(_label_file(path)))
    listing = read_labels(path) if (path := _label_file(root)) else _read_subfolders(root)
    if not listing.examples and not listing.problems:
        raise DataError(f"{folder} needs a labels.csv that lists pictures, or a sub-folder of pictures for each API")
    return listing


def _label_file(folder: Path) -> Path | None:
    """Also finds a `labels.xlsx` or the like, so that its folder is not taken for one sorted by API."""
    tables = {path.name.lower(): path for path in visible(folder) if path.name.lower().startswith("labels.")}
    others = [path for path in tables.values() if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods")]
    if others and "labels.csv" not in tables:
        raise DataError(f"{others[0]} is not read; save it as labels.csv")
    return tables.get("labels.csv")


def _read_subfolders(root: Path) -> Listing:
    """A picture copied into several sub-folders gets all their labels."""
    listing = Listing()
    examples: dict[bytes, Example] = {}
    for subfolder in filter(Path.is_dir, visible(root)):
        if subfolder.name.lower() in _SPLITS or _label_file(subfolder):
            raise DataError(f"{root} holds data folders; name one of them, such as {subfolder}")
        label = "_".join(unicodedata.normalize("NFC", subfolder.name).split())
        for path in image_files(subfolder):
            name = path.relative_to(root).as_posix()
            try:
                with path.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").digest()
            except OSError as error:
                listing.problems.append(f"{root}: {name}: the file cannot be opened ({error.strerror})")
                continue
            known = examples.get(content, Example(path, name, (), str(root)))
            examples[content] = dataclasses.replace(known, labels=tuple(sorted({*known.labels, label})))
    listing.examples = list(examples.values())
    return listing
