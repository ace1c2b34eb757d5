"""Writes that appear whole or not at all, and locks that die with their process."""

import contextlib
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

import filelock

from plot2api_jax.errors import StorageError


def refuse_special(target: Path) -> None:
    if target.is_symlink():
        raise StorageError(f"{target} is a link, and nothing is written through one; name the place that it leads to")
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise StorageError(f"{target} is a device or a pipe; name a file or a folder")


@contextlib.contextmanager
def scratch_path(folder: Path, suffix: str = "") -> Iterator[Path]:
    """Yields an unused hidden path in `folder`, and removes whatever is left there."""
    path = folder / f".{uuid.uuid4().hex[:12]}.partial{suffix}"
    try:
        yield path
    finally:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a hidden path to write a file or folder to, and moves it onto `target` if all goes well.

    It does not ask whose `target` is: for a path that a user gave, `overwriting` says whether it may be replaced.
    """
    refuse_special(target)
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_path(target.parent, target.suffix) as draft, scratch_path(target.parent) as old:
        try:
            yield draft
            if draft.is_dir() and target.exists():
                target.rename(old)
            draft.replace(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def write_whole(target: Path, content: str | bytes) -> None:
    """Writes one file, text as UTF-8."""
    with staged(target) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def locked(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Holds `folder` for this process. Without `wait`, a folder that another process holds is refused."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=wait)
    except filelock.Timeout:
        raise StorageError(f"{folder} is in use by another run") from None
    try:
        yield
    finally:
        lock.release()
