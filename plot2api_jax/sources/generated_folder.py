"""The files of a generated data folder, kept so that a run can stop at any moment and go on later."""

import contextlib
import io
import json
import logging
import math
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from PIL import Image, ImageDraw

from plot2api_jax.errors import ImageError, StorageError
from plot2api_jax.folders.tables import append_labels, format_labels
from plot2api_jax.images import read_image, visible
from plot2api_jax.storage import OutputFolder, locked

log = logging.getLogger(__name__)

# Raise it when a seed comes to give other pictures. A folder that names none has edition 1, of release 0.1.0.
EDITION = 2
_SETTINGS, _JOURNAL, _LABELS, _SHEET = "generated.json", ".journal", "labels.csv", "contact_sheet.jpg"
_SHEET_COLUMNS, _SHEET_PICTURES = 8, 64
_CELL_WIDTH, _CELL_HEIGHT, _CAPTION_HEIGHT = 240, 190, 16


def encode(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=3)
    return content.getvalue()


@contextlib.contextmanager
def claimed(
    root: Path, settings: Mapping[str, object], count: int, *, force: bool, extend: bool
) -> Iterator[GeneratedFolder]:
    """Holds a folder for a run of `count` pictures. With `force`, a new series takes the old one's place at the end.

    Without `extend`, no picture is added to those of another edition of the generators.
    """
    # Checked before locking too, so that no lock file is left in a folder that is refused.
    GeneratedFolder(root, settings, count, force=force)
    with locked(root):
        folder = GeneratedFolder(root, settings, count, force=force)
        if force and folder.output.own():
            with folder.output.replacing(last=_SETTINGS) as draft:
                yield GeneratedFolder(draft, settings, count, force=False)
        else:
            if folder.edition != EDITION:
                _meet_other_edition(folder, root, extend)
            yield folder


def _meet_other_edition(folder: GeneratedFolder, root: Path, extend: bool) -> None:
    """The folder goes on naming the edition that began it, so it is never taken for one of today's."""
    origin = (
        f"{root} was begun by edition {folder.edition} of the generators, and edition {EDITION} draws other pictures"
    )
    missing = sum(1 for _ in folder.missing())
    if missing and not extend:
        raise StorageError(f"{origin}; delete that folder to draw them all again")
    added = f" Those are kept, and {missing} of today's are added." if missing else " It is kept as it is."
    log.warning(f"{origin}.{added} For today's alone, draw into another folder.")


class GeneratedFolder:
    """A journal gains a line for each finished picture; `labels.csv` is written from it once all are there.

    Making one writes nothing, and refuses a folder in which the run would harm something.
    """

    def __init__(self, root: Path, settings: Mapping[str, object], count: int, *, force: bool) -> None:
        self.output = OutputFolder(root, "generate", force=force)
        self._root, self._settings, self._count = root, settings, count
        self._journal = self.output.path(_JOURNAL)
        self._done: dict[int, str] = {}
        self._listed: int | None = None
        self._journal_size = 0
        found = self._stored_settings()
        if found:
            self._read_journal()
        self._saved_listed: int | None = self._listed
        if found and not self.output.has_record:
            self._adopt()
        if found or _JOURNAL in self.output.own() or (self._journal.exists() and not self._journal.stat().st_size):
            self.output.adopt(_JOURNAL, unchanged=True)
        self.output.check([_JOURNAL])
        if force:
            self._done = {}
        else:
            self._check_resumable(found)
        self._has_settings = bool(found)
        self.edition = found.get("edition", 1) if found else EDITION
        self._adds_rows = self._listed is not None and self._listed <= count and self.output.is_edited(_LABELS)
        names = [*([] if found else [_SETTINGS]), *([] if self._adds_rows else [_LABELS])]
        self.output.check([*names, *([_SHEET] if force else []), *map(_name, self.missing())])

    def missing(self) -> Iterator[int]:
        return (index for index in range(self._count) if not self._has(index))

    def add(self, index: int, content: bytes, labels: tuple[str, ...]) -> None:
        if not self._has_settings:
            # Saved with the first picture, so that a run which cannot start does not tie up the folder.
            self.output.write(_SETTINGS, json.dumps({**self._settings, "edition": EDITION}, indent=2) + "\n")
            self._has_settings = True
        self.output.write(_name(index), content)
        # Few label sets exist, so sharing the strings keeps a picture's cost in memory small.
        self._done[index] = sys.intern(" ".join(labels))
        self._log(f"{index},{self._done[index]}")

    def publish(self) -> None:
        """Lists the first `count` pictures. Any others stay on disk for a later, larger count."""
        if self._adds_rows:
            append_labels(self._root / _LABELS, self._rows(range(self._listed or 0, self._count)))
            log.info(f"{self._root / _LABELS} was edited, so its rows are kept, and only new pictures are added to it")
        else:
            self.output.write(_LABELS, format_labels(self._rows(range(self._count))))
        if self._saved_listed != self._count:
            self._log(f"listed,{self._count}")
        try:
            self.output.write(_SHEET, self._sheet(self._count))
        except StorageError:
            log.info(f"{self._root / _SHEET} is not as generate wrote it, so it is kept")

    def _has(self, index: int) -> bool:
        return index in self._done and (self._root / _name(index)).exists()

    def _rows(self, indices: range) -> Iterator[dict[str, str]]:
        return ({"image": _name(index), "labels": self._done.get(index, "")} for index in indices)

    def _stored_settings(self) -> dict[str, object]:
        try:
            found = json.loads(self.output.path(_SETTINGS).read_bytes())
        except FileNotFoundError, ValueError:
            return {}
        return found if isinstance(found, dict) and found.keys() >= self._settings.keys() else {}

    def _check_resumable(self, found: Mapping[str, object]) -> None:
        if not found and self._root.exists() and visible(self._root):
            raise StorageError(
                f"{self._root} holds files that generate did not make: name another folder, or use --force to share"
            )
        changes = [
            f"{key} {found[key]}, not {new}" for key, new in self._settings.items() if found.get(key, new) != new
        ]
        if changes:
            raise StorageError(f"{self._root} was made with {'; '.join(changes)}: name another folder or use --force")

    def _adopt(self) -> None:
        """A version 1 folder has no record. Its journal tells which pictures were drawn, and how they were listed."""
        self.output.adopt(_SETTINGS, unchanged=True)
        labels = path.read_bytes() if (path := self.output.path(_LABELS)).exists() else b""
        listed = max((int(number) + 1 for number in re.findall(rb"images[/\\](\d{7})\.png", labels)), default=0)
        # Without its hidden files, as after `cp DIR/* COPY`, a folder has only its labels to go by.
        for index in self._done or range(listed):
            self.output.adopt(_name(index), unchanged=False)
        as_written = labels == format_labels(self._rows(range(min(listed, len(self._done)))))
        self.output.adopt(_LABELS, unchanged=as_written)
        shown, sheet = listed if as_written else len(self._done), self.output.path(_SHEET)
        self.output.adopt(_SHEET, unchanged=shown > 0 and sheet.exists() and sheet.read_bytes() == self._sheet(shown))
        if self._listed is None and self._done and listed >= len(self._done):
            self._listed = len(self._done)

    def _read_journal(self) -> None:
        content = self._journal.read_bytes() if self._journal.exists() else b""
        # A killed run can leave half a line, whose labels are not to be trusted.
        self._journal_size = content.rfind(b"\n") + 1
        for line in content[: self._journal_size].decode(errors="replace").splitlines():
            number, _, labels = line.partition(",")
            if number.isdecimal():
                self._done[int(number)] = sys.intern(labels.strip())
            elif number == "listed" and labels.isdecimal():
                self._listed = int(labels)

    def _log(self, line: str) -> None:
        if self._saved_listed is None and self._listed is not None:
            self._saved_listed, line = self._listed, f"listed,{self._listed}\n{line}"
        with self._journal.open("ab") as journal:
            journal.truncate(self._journal_size)
            self._journal_size += journal.write(f"{line}\n".encode())

    def _sheet(self, count: int) -> bytes:
        count = min(count, _SHEET_PICTURES)
        size = (min(count, _SHEET_COLUMNS) * _CELL_WIDTH, math.ceil(count / _SHEET_COLUMNS) * _CELL_HEIGHT)
        sheet = Image.new("RGB", size, "#d8d8d8")
        pen = ImageDraw.Draw(sheet)
        for index in range(count):
            x, y = index % _SHEET_COLUMNS * _CELL_WIDTH + 3, index // _SHEET_COLUMNS * _CELL_HEIGHT
            with contextlib.suppress(ImageError):
                picture = read_image(self._root / _name(index))
                picture.thumbnail((_CELL_WIDTH - 6, _CELL_HEIGHT - _CAPTION_HEIGHT - 3))
                sheet.paste(picture, (x, y + _CAPTION_HEIGHT))
            pen.text((x, y + 3), f"{index}: {self._done.get(index) or '(no plot)'}"[:46], "black")
        content = io.BytesIO()
        sheet.save(content, "JPEG", quality=88)
        return content.getvalue()


def _name(index: int) -> str:
    return f"images/{index:07d}.png"
