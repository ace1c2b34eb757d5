"""The files of a generated data folder, kept so that a run can stop at any moment and go on later."""

import contextlib
import io
import json
import math
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from PIL import Image, ImageDraw

from plot2api_jax.errors import StorageError
from plot2api_jax.folders import write_labels
from plot2api_jax.storage import locked, staged, write_whole

_SHEET_COLUMNS, _SHEET_PICTURES = 8, 64
_CELL_WIDTH, _CELL_HEIGHT, _CAPTION_HEIGHT = 240, 190, 16


def encode(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=3)
    return content.getvalue()


class GeneratedFolder:
    """A journal gains a line for each finished picture; `labels.csv` is written from it once all are there."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._settings = root / "generated.json"
        self._journal = root / ".journal"
        self._labels = root / "labels.csv"
        self._sheet = root / "contact_sheet.jpg"
        self._done: dict[int, str] = {}
        self._unsaved_settings = ""

    @contextlib.contextmanager
    def claimed(self, settings: Mapping[str, object], *, force: bool) -> Iterator[None]:
        """Locks the folder, which must be new, empty or made with the same settings, unless `force`."""
        if self.root.exists() and not self.root.is_dir():
            raise StorageError(f"{self.root} is a file; name a folder")
        if not force:
            # Checked before locking too, so that no lock file is left in a folder that is refused.
            self._check(settings)
        with locked(self.root):
            if force:
                self._clear()
            else:
                self._check(settings)
            if not self._settings.exists():
                self._journal.unlink(missing_ok=True)
                self._unsaved_settings = json.dumps(settings, indent=2) + "\n"
            self._read_journal()
            yield

    def missing(self, count: int) -> Iterator[int]:
        return (index for index in range(count) if index not in self._done)

    def add(self, index: int, content: bytes, labels: tuple[str, ...]) -> None:
        if self._unsaved_settings:
            # Saved with the first picture, so that a run which cannot start does not tie up the folder.
            write_whole(self._settings, self._unsaved_settings)
            self._unsaved_settings = ""
        write_whole(self.root / _name(index), content)
        # Few label sets exist, so sharing the strings keeps a picture's cost in memory to one dict entry.
        self._done[index] = sys.intern(" ".join(labels))
        with self._journal.open("a", encoding="utf-8") as journal:
            journal.write(f"{index},{self._done[index]}\n")

    def publish(self, count: int) -> None:
        """Lists the first `count` pictures. Any others stay on disk for a later, larger count."""
        write_labels(self._labels, ({"image": _name(index), "labels": self._done[index]} for index in range(count)))
        self._write_sheet(min(count, _SHEET_PICTURES))

    def _check(self, settings: Mapping[str, object]) -> None:
        try:
            found = json.loads(self._settings.read_bytes())
        except (FileNotFoundError, ValueError):
            found = None
        if isinstance(found, dict):
            changes = [
                f"{key} {found.get(key)}, not {value}" for key, value in settings.items() if found.get(key) != value
            ]
            if changes:
                raise StorageError(
                    f"{self.root} was made with {'; '.join(changes)}: name another folder or use --force"
                )
        elif self.root.exists() and any(not path.name.startswith(".") for path in self.root.iterdir()):
            raise StorageError(
                f"{self.root} holds files that generate did not make: name another folder or use --force"
            )

    def _clear(self) -> None:
        """Removes only files with the names that this class writes."""
        for path in (self._journal, self._labels, self._sheet, *self.root.glob(f"images/{'[0-9]' * 7}.png")):
            path.unlink(missing_ok=True)
        self._settings.unlink(missing_ok=True)

    def _read_journal(self) -> None:
        self._done = {}
        with self._journal.open("a+b") as journal:
            journal.seek(0)
            for line in journal:
                number, _, labels = line.decode(errors="replace").partition(",")
                if not line.endswith(b"\n"):
                    # A killed run can leave half a line, whose labels are not to be trusted.
                    journal.truncate(journal.tell() - len(line))
                    break
                if number.isdecimal() and (self.root / _name(int(number))).exists():
                    self._done[int(number)] = sys.intern(labels.strip())

    def _write_sheet(self, count: int) -> None:
        size = (min(count, _SHEET_COLUMNS) * _CELL_WIDTH, math.ceil(count / _SHEET_COLUMNS) * _CELL_HEIGHT)
        sheet = Image.new("RGB", size, "#d8d8d8")
        pen = ImageDraw.Draw(sheet)
        for index in range(count):
            x, y = index % _SHEET_COLUMNS * _CELL_WIDTH + 3, index // _SHEET_COLUMNS * _CELL_HEIGHT
            with Image.open(self.root / _name(index)) as picture:
                picture.thumbnail((_CELL_WIDTH - 6, _CELL_HEIGHT - _CAPTION_HEIGHT - 3))
                sheet.paste(picture, (x, y + _CAPTION_HEIGHT))
            pen.text((x, y + 3), f"{index}: {self._done[index] or '(no plot)'}"[:46], "black")
        with staged(self._sheet) as draft:
            sheet.save(draft, quality=88)


def _name(index: int) -> str:
    return f"images/{index:07d}.png"
