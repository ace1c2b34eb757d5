"""Keeps one prepared copy of each source, so that editing a data folder does not fill the cache."""

import contextlib
import hashlib
import os
import shutil
import weakref
from pathlib import Path

from plot2api_jax import storage


def hold(entry: Path, reader: object) -> None:
    """No process removes `entry` while `reader` lives."""
    import fcntl

    descriptor = os.open(entry, os.O_RDONLY)
    weakref.finalize(reader, os.close, descriptor)
    with contextlib.suppress(OSError):  # a file system without locks, on which nothing is removed either
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def supersede(entry: Path, source: Path, settings: str) -> None:
    """Notes that `entry` is now the copy of `source`, and removes the copies that no source needs any more."""
    place = os.fsencode(source.resolve())
    name = f"source-{hashlib.sha256(place + settings.encode()).hexdigest()[:16]}"
    storage.write_whole(entry / name, place)
    for other in entry.parent.glob("[0-9a-f]" * len(entry.name)):
        notes = [] if other == entry or other.is_symlink() else list(other.glob("source-*"))
        stale = [note for note in notes if note.name == name or not os.path.lexists(note.read_bytes())]
        if notes and stale == notes:
            _remove_unless_held(other)
        else:
            for note in stale:
                note.unlink()


def _remove_unless_held(entry: Path) -> None:
    import fcntl

    descriptor = os.open(entry, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(entry)
    finally:
        os.close(descriptor)
