"""Keeps converted models between runs."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from plot2api_jax import __version__, storage
from plot2api_jax.runtime.conversion import Build, convert
from plot2api_jax.runtime.sessions import GRAPH, WEIGHTS, Program

# Raise this when a change to the converter or to a model's code makes another graph from the same weights.
CONVERTER_VERSION = 4
# So many entries stay for each name: installs of different releases share a cache.
KEPT = 4
_CHECKSUM = "checksum"
_guesses: dict[str, tuple[Path, Future[Program | None]]] = {}


def compiled(name: str, key: str, build: Build) -> Program:
    """The model that `build` gives. `key` is all that it depends on, such as a digest of its weights.

    `build` is called only if the cache lacks a whole copy, and then in another process: see `convert`.
    """
    label = _release() + _hashed((key, _versions()))[:24]
    guess, loading = _guesses.pop(name, (None, None))
    with contextlib.ExitStack() as stack:
        try:
            entry = storage.cache_dir("onnx", name) / label
            if program := loading.result() if loading and guess == entry else _load(entry):
                return program
            stack.enter_context(storage.locked(entry.parent, wait=True))
        except OSError:  # a read-only cache
            entry = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)), label)
        if not _is_whole(entry):  # another process may have made it during the wait
            _make(entry, name, build)
        return Program(entry / GRAPH)


def preload(name: str) -> None:
    """Starts to load this release's newest entry, which the next `compiled` takes if it is the one asked for.

    Loading needs no interpreter, so it can go on beside the imports that it takes to learn the key.
    """
    with contextlib.suppress(OSError, ValueError):  # there is none
        entry = max(storage.cache_dir("onnx", name).glob(f"{_release()}*"), key=os.path.getmtime)
        pool = ThreadPoolExecutor(1)
        _guesses[name] = entry, pool.submit(_load, entry)
        pool.shutdown(wait=False)


def digest(weights: dict[str, np.ndarray]) -> str:
    """For a key. It reads every value, so it suits an adapter's weights and not a backbone's."""
    total = hashlib.sha256()
    for path, array in sorted(weights.items()):
        total.update(f"{path} {array.shape}".encode() + array.tobytes())
    return total.hexdigest()


def _versions() -> tuple[str | int, ...]:
    return __version__, CONVERTER_VERSION, onnxruntime.__version__


def _release() -> str:
    """How the names of this release's entries start."""
    return _hashed(_versions())[:8]


def _hashed(value: tuple) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _load(entry: Path) -> Program | None:
    return Program(entry / GRAPH) if _is_whole(entry) else None


def _make(entry: Path, name: str, build: Build) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"Preparing the {name} model for its first use", file=sys.stderr)
    with storage.staged(entry) as draft:
        draft.mkdir()
        convert(build, draft)
        (draft / _CHECKSUM).write_bytes(_checksum(draft))
    for old in sorted(filter(Path.is_dir, entry.parent.iterdir()), key=os.path.getmtime)[:-KEPT]:
        if old != entry:
            shutil.rmtree(old, ignore_errors=True)


def _is_whole(entry: Path) -> bool:
    """Damaged weights would load, and give wrong answers."""
    try:
        return (entry / _CHECKSUM).read_bytes() == _checksum(entry)
    except OSError:
        return False


def _checksum(entry: Path) -> bytes:
    # A model with only small weights keeps them in its graph.
    return storage.checksum(filter(Path.exists, (entry / GRAPH, entry / WEIGHTS))).encode()
