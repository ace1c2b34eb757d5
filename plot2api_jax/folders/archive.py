"""Lets a zip or tar archive stand wherever its unpacked folder could."""

import contextlib
import gzip
import lzma
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from plot2api_jax.errors import DataError
from plot2api_jax.folders.tables import TABLE_SUFFIXES

MAX_UNPACKED_BYTES = 50 * 10**9
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, lzma.LZMAError, zlib.error)


@contextlib.contextmanager
def unpacked(source: Path) -> Iterator[Path]:
    """Yields a folder or a label table as it is, or a temporary copy of an archive's contents."""
    if not source.is_file() or source.suffix.lower() in TABLE_SUFFIXES:
        yield source
        return
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch)
        try:
            _extract(source, target)
        except (*_DAMAGE, EOFError, RuntimeError, UnicodeDecodeError) as error:
            raise DataError(f"{source} cannot be unpacked ({error}); unpack it yourself and name the folder") from None
        try:
            yield target
        except DataError as error:
            raise DataError(str(error).replace(scratch, str(source))) from None


def _extract(source: Path, target: Path) -> None:
    """Makes plain files only, so that no link in the archive can lead a later write, or a read, outside."""
    if tarfile.is_tarfile(source):
        with tarfile.open(source) as tar:
            _check(source, target, [(member.name, member.size) for member in tar])
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    _write(content, _place(target, member.name))
            for member in tar:
                if member.islnk() or member.issym():
                    _link(member, target)
    elif zipfile.is_zipfile(source):
        # macOS writes UTF-8 names without marking them so.
        with zipfile.ZipFile(source, metadata_encoding="utf-8") as archive:
            _check(source, target, [(entry.filename, entry.file_size) for entry in archive.infolist()])
            for entry in archive.infolist():
                if not entry.filename.endswith(("/", "\\")):
                    _write(archive.open(entry), _place(target, entry.filename))
    else:
        raise DataError(f"{source} is not a folder or a whole zip or tar archive; unpack it and name the folder")


def _check(source: Path, target: Path, sizes: list[tuple[str, int]]) -> None:
    for name, _ in sizes:
        if _leads_out(name):
            raise DataError(f"{source} has an entry that points outside it: {name}")
    room = min(MAX_UNPACKED_BYTES, shutil.disk_usage(target).free)
    if sum(size for _, size in sizes) > room:
        raise DataError(f"{source} unpacks to more than {room / 1e9:.1f} GB; unpack it yourself and name the folder")


def _leads_out(name: str) -> bool:
    path = PureWindowsPath(name)  # reads both kinds of slash, and drives
    return bool(path.anchor) or ".." in path.parts


def _place(target: Path, name: str) -> Path:
    path = target.joinpath(*PureWindowsPath(name).parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _write(content: IO[bytes], path: Path) -> None:
    with content, path.open("wb") as file:
        shutil.copyfileobj(content, file)


def _link(member: tarfile.TarInfo, target: Path) -> None:
    """A picture with two labels may be stored once, and linked from its second folder."""
    start = posixpath.dirname(member.name) if member.issym() else ""
    name = posixpath.normpath(posixpath.join(start, member.linkname))
    if not _leads_out(name) and (target / name).is_file() and not (path := _place(target, member.name)).exists():
        path.hardlink_to(target / name)
