"""Lets a zip or tar archive stand wherever its unpacked folder could."""

import contextlib
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from plot2api_jax.errors import DataError

MAX_UNPACKED_BYTES = 50 * 10**9


@contextlib.contextmanager
def unpacked(source: Path) -> Iterator[Path]:
    """Yields a folder as it is, or a temporary copy of an archive's contents."""
    if not source.is_file():
        yield source
        return
    with tempfile.TemporaryDirectory() as scratch:
        target = Path(scratch)
        try:
            _extract(source, target)
        except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError) as error:
            raise DataError(f"{source} cannot be unpacked ({error})") from None
        try:
            yield target
        except DataError as error:
            raise DataError(str(error).replace(scratch, str(source))) from None


def _extract(source: Path, target: Path) -> None:
    if tarfile.is_tarfile(source):
        with tarfile.open(source) as tar:
            members = [member for member in tar if member.isfile()]
            _check(source, target, {member.name: member.size for member in members})
            tar.extractall(target, members, filter="data")
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            _check(source, target, {member.filename: member.file_size for member in archive.infolist()})
            archive.extractall(target)
    else:
        raise DataError(f"{source} is not a folder or a whole zip or tar archive; unpack it and name the folder")


def _check(source: Path, target: Path, sizes: dict[str, int]) -> None:
    for name in sizes:
        path = PureWindowsPath(name)  # reads both kinds of slash, and drives
        if path.anchor or ".." in path.parts:
            raise DataError(f"{source} has an entry that points outside it: {name}")
    room = min(MAX_UNPACKED_BYTES, shutil.disk_usage(target).free)
    if sum(sizes.values()) > room:
        raise DataError(f"{source} unpacks to more than {room / 1e9:.1f} GB; unpack it yourself and name the folder")
