"""Finds the pictures below a folder."""

import collections
import dataclasses
import os
from pathlib import Path

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"}
    | {".svg", ".svgz", ".pdf"}
)
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__")
_KINDS_NAMED = 6


@dataclasses.dataclass(frozen=True)
class Walk:
    """What lies below a folder. Hidden files and what operating systems leave behind are in neither part."""

    pictures: list[Path]
    """In name order, each once."""
    skipped: dict[Path, str]
    """All else, each with its kind: an ending such as ".docx", or words such as "broken link"."""

    @property
    def note(self) -> str | None:
        """One line that counts what was skipped, such as "skipped 3 files (.docx: 2, .emf: 1)"; None if nothing was."""
        if not self.skipped:
            return None
        kinds = collections.Counter(self.skipped.values()).most_common()
        counts = [f"{kind}: {count}" for kind, count in kinds[:_KINDS_NAMED]]
        if others := sum(count for _, count in kinds[_KINDS_NAMED:]):
            counts.append(f"others: {others}")
        return f"skipped {len(self.skipped)} file{'s' * (len(self.skipped) > 1)} ({', '.join(counts)})"


def visible(folder: Path) -> list[Path]:
    """A folder's entries in name order, without what operating systems and editors leave behind."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.name not in _LITTER)


def walk(folder: Path) -> Walk:
    """Every picture below a folder, by its ending; no file is opened. An OSError means that `folder` cannot be listed.

    Links are followed, but never to something already found, nor to a folder that holds this one.
    """
    pictures, skipped = [], {}
    root = folder.resolve()
    seen = {root, *root.parents}
    # Links wait until all else is done, so that a picture is listed under its own name.
    plain, links = collections.deque[Path](), collections.deque[Path]()

    def enter(inner: Path) -> None:
        for path in visible(inner):
            (links if path.is_symlink() else plain).append(path)

    enter(folder)
    while plain or links:
        path = (plain or links).popleft()
        try:
            if (target := Path(os.path.realpath(path))) in seen:
                skipped[path] = "repeated through a link"
            elif path.is_dir():
                seen.add(target)
                enter(path)
            elif not path.is_file():
                skipped[path] = "pipe or device" if path.exists() else "broken link"
            elif path.suffix.lower() in IMAGE_SUFFIXES:
                seen.add(target)
                pictures.append(path)
            else:
                skipped[path] = path.suffix.lower() if path.suffix and path.suffix.isprintable() else "no ending"
        except OSError:
            skipped[path] = "cannot be opened"
    return Walk(sorted(pictures), dict(sorted(skipped.items())))
