"""The one rule for what a command may replace.

- A command replaces only what it wrote and nobody changed.
- `--force` extends that to its own files that someone edited, and to an output file that the user named.
- Nothing extends it to other files in a folder, to one of the command's inputs, or through a link.
- Nothing is removed before the new result exists.

For one named file (`--explain`, `--table`), call `check_output_file` before the work, then `write_whole` or `staged`.
For a folder, write through an `OutputFolder`. Both raise a `StorageError` that names the file and the way on.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PureWindowsPath

from plot2api_jax.errors import StorageError
from plot2api_jax.storage.writes import refuse_special, scratch_path, staged, write_whole

_RECORD_LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)
# Stands for a file that is the command's own, and whose content as written is not known.
_UNKNOWN = "0" * 64


def check_output_file(path: Path, *, force: bool, inputs: Iterable[str | Path] = ()) -> None:
    """Refuses an output file that the user named, unless it is new or may be replaced. `inputs` are files."""
    refuse_special(path)
    if path.is_dir():
        raise StorageError(f"{path} is a folder; name a file")
    _refuse_input(path, inputs)
    if path.exists() and not force:
        raise StorageError(f"{path} exists; name a new file, or use --force")


def _refuse_input(path: Path, inputs: Iterable[str | Path]) -> None:
    if path.exists() and any(os.path.exists(other) and path.samefile(other) for other in inputs):  # noqa: PTH110
        raise StorageError(f"{path} is an input of this command; name another place for the output")


class OutputFolder:
    """A folder in which a command keeps files, perhaps among other people's. Names are relative, with `/`.

    What the command wrote is listed in the hidden file `.OWNER.sha256`, as `sha256sum` lists files. The folder itself
    may be a link, as the user named it; nothing in it is followed. Hold it with `locked` if runs may meet there.
    """

    def __init__(self, root: Path, owner: str, *, force: bool = False, inputs: Iterable[str | Path] = ()) -> None:
        if root.exists() and not root.is_dir():
            raise StorageError(f"{root} is a file; name a folder")
        self.root, self._owner, self._force, self._inputs = root, owner, force, tuple(inputs)
        self._record = self.path(f".{owner}.sha256")
        self._digests: dict[str, set[str]] = {}
        self._unrecorded: list[tuple[str, str]] = []
        text = self._record.read_text("utf-8", errors="replace") if self._record.exists() else ""
        for digest, name in _RECORD_LINE.findall(text):
            place = PureWindowsPath(name)  # reads both kinds of slash, and drives
            if not place.anchor and ".." not in place.parts:
                self._digests.setdefault(name, set()).add(digest)

    @property
    def has_record(self) -> bool:
        return self._record.exists()

    def path(self, name: str) -> Path:
        """Where a file goes. Refuses a link, a device or the wrong kind of thing anywhere on the way there."""
        path = self.root
        for part in Path(name).parts:
            if path.is_file():
                raise StorageError(f"{path} is a file, and a folder goes there; move it or name another folder")
            path /= part
            if path.is_symlink():
                raise StorageError(f"{path} is a link, and nothing is written through one; name another folder")
        refuse_special(path)
        if path.is_dir():
            raise StorageError(f"{path} is a folder, and a file goes there; move it or name another folder")
        return path

    def adopt(self, name: str, *, unchanged: bool) -> None:
        """Counts a file as the command's own on other evidence, as in a folder that was made without a record."""
        if (path := self.path(name)).exists():
            digest = _digest(path) if unchanged else _UNKNOWN
            self._digests.setdefault(name, set()).add(digest)
            self._unrecorded.append((name, digest))

    def own(self) -> list[str]:
        """The files that the command wrote and that are still there, edited or not."""
        return [name for name in self._digests if os.path.lexists(self.root / name)]

    def is_edited(self, name: str) -> bool:
        """Whether the command wrote this file, and someone may have changed it since."""
        return name in self._digests and (path := self.path(name)).exists() and _digest(path) not in self._digests[name]

    def check(self, names: Iterable[str]) -> None:
        """Refuses unless each of these files is missing, or may be replaced or removed."""
        edited = []
        for name in names:
            path = self.path(name)
            _refuse_input(path, self._inputs)
            if path.exists() and name not in self._digests:
                raise StorageError(
                    f"{path} was not written by {self._owner}, so even --force leaves it; "
                    "move it or name another folder"
                )
            if not self._force and self.is_edited(name):
                edited.append(name)
        if edited:
            more = f" (and {len(edited) - 1} more)" if edited[1:] else ""
            raise StorageError(
                f"{self.root / edited[0]}{more} may have been edited since {self._owner} wrote it; "
                "name another folder, or use --force to replace it"
            )

    def write(self, name: str, content: str | bytes) -> None:
        """Writes one file, text as UTF-8, and leaves the others."""
        content = content.encode() if isinstance(content, str) else content
        digest = hashlib.sha256(content).hexdigest()
        same = self._holds(name, digest)
        if not same:
            self.check([name])
        self._note({name: digest})
        if not same:
            write_whole(self.root / name, content)

    @contextlib.contextmanager
    def replacing(self, *, last: str = "") -> Iterator[Path]:
        """Yields an empty folder. If all goes well, its files take the place of all the command's own.

        The file `last` goes first and comes last, so that even after a crash it never describes a mixture.
        """
        self.check(self.own())
        if not self.root.exists():
            with staged(self.root) as draft:
                draft.mkdir()
                yield draft
                digests = self._contents(draft)
                write_whole(draft / self._record.name, _lines(digests.items()))
                if self.root.exists():
                    raise StorageError(f"{self.root} was made by something else meanwhile; name another folder")
        else:
            with scratch_path(self.root) as draft, scratch_path(self.root) as old:
                draft.mkdir()
                yield draft
                digests = self._contents(draft)
                new = [name for name, digest in digests.items() if not self._holds(name, digest)]
                leaving = sorted({*self.own(), *new}, key=lambda name: name != last)
                self.check(leaving)
                # A file of the user's that happens to equal a new one stays theirs.
                digests = {name: digest for name, digest in digests.items() if name in leaving}
                self._note(digests)
                moves = [(self.root / name, old / name) for name in leaving if (self.root / name).exists()]
                _move_all(moves + [(draft / name, self.root / name) for name in reversed(leaving) if name in digests])
            write_whole(self._record, _lines(digests.items()))
        self._digests = {name: {digest} for name, digest in digests.items()}

    def _holds(self, name: str, digest: str) -> bool:
        return (path := self.path(name)).exists() and _digest(path) == digest

    def _contents(self, draft: Path) -> dict[str, str]:
        paths = (path for path in sorted(draft.rglob("*")) if path.is_file() and path.name != self._record.name)
        return {path.relative_to(draft).as_posix(): _digest(path) for path in paths}

    def _note(self, digests: Mapping[str, str]) -> None:
        """Comes before the files do, so that a run which is killed between the two still knows its own."""
        self.root.mkdir(parents=True, exist_ok=True)
        with self._record.open("a+b") as record:
            record.seek(max(record.tell() - 1, 0))
            torn = record.read() not in (b"", b"\n")
            record.write(b"\n" * torn + _lines([*self._unrecorded, *digests.items()]).encode())
        self._unrecorded = []
        for name, digest in digests.items():
            self._digests.setdefault(name, set()).add(digest)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Makes every move, or takes back those that were made."""
    with contextlib.ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(_move_back, target, source)
            source.replace(target)
        undo.pop_all()


def _move_back(target: Path, source: Path) -> None:
    if not source.exists():
        target.rename(source)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _lines(digests: Iterable[tuple[str, str]]) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in digests)
