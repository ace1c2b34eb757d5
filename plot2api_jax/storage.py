"""Writes that appear whole or not at all, and locks that die with their process."""

import contextlib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock
import platformdirs

from plot2api_jax.errors import StorageError


def cache_dir(*parts: str) -> Path:
    """A folder in the user's cache, which `PLOT2API_CACHE` moves."""
    root = Path(os.environ.get("PLOT2API_CACHE") or platformdirs.user_cache_dir("plot2api")).resolve()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a hidden path to write a file or folder to, and moves it onto `target` if all goes well."""
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise StorageError(f"{target} is a device or a pipe; name a file or a folder")
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.partial{target.suffix}")
    old = draft.with_name(draft.name + ".old")
    try:
        yield draft
        if draft.is_dir() and target.exists():
            target.rename(old)
        draft.replace(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        for leftover in (draft, old):
            if leftover.is_dir():
                shutil.rmtree(leftover)
            leftover.unlink(missing_ok=True)


@contextlib.contextmanager
def staged_entries(folder: Path, names: Iterable[str]) -> Iterator[dict[str, Path]]:
    """Yields a path to write each name to. None is replaced until all are written, and the folder keeps all else."""
    with contextlib.ExitStack() as stack:
        if folder.exists():
            yield {name: stack.enter_context(staged(folder / name)) for name in names}
        else:
            draft = stack.enter_context(staged(folder))
            draft.mkdir()
            yield {name: draft / name for name in names}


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
