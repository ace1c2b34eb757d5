"""Where the cache is, and which files there are its own. `PLOT2API_CACHE` may name a folder that holds others too."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

import platformdirs

_HASH, _DRAFT = "[0-9a-f]", r"\.[0-9a-f]{12}\.partial[^/]*"
_PREPARED = r"(dataset_info|features|metadata)\.json|labels\.labels\.txt|[^/]+\.array_record[^/]*|checksum"
# For each kind, the folders that it makes and the files in them. Locks and drafts in those folders are its own too.
_KINDS = {
    "backbones": (rf"backbones/[^/]+--[^/]+/{_HASH}{{40}}", r"(ends|block_\d+)\.(safetensors|checksum)"),
    "onnx": (r"onnx/[^/]+", rf"{_HASH}{{32}}/(model\.onnx|weights|checksum)"),
    "compiled": (r"compiled-jax-\d[^/]*", rf"{_HASH}{{32}}"),
    "prepared": (rf"prepared/{_HASH}{{20}}", rf"source-{_HASH}{{16}}|\w+/[^/]*\d\.\d\.\d[^/]*/({_PREPARED})"),
    "features": (rf"features/{_HASH}{{16}}", rf"{_HASH}{{32}}\.npy"),
    "masks": (r"masks/[^/]+-\d+-v\d+", r"\d{6}\.npz"),
}
KINDS = tuple(_KINDS)


def cache_root() -> Path:
    """The user's cache, which `PLOT2API_CACHE` moves."""
    return Path(os.environ.get("PLOT2API_CACHE") or platformdirs.user_cache_dir("plot2api")).expanduser().resolve()


def cache_dir(*parts: str) -> Path:
    """A folder in the cache, made if need be. Give a new kind of entry a line in `_KINDS`."""
    root = cache_root()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cached_files(kind: str) -> Iterator[Path]:
    """The files of one kind that the program made, told by their whole paths. No link is followed."""
    root, (folders, files) = cache_root(), _KINDS[kind]
    own = re.compile(rf"{folders}/({files}|\.lock|{_DRAFT}(/.*)?)")
    for top in root.glob(f"{kind}*"):
        for folder, _, names in () if top.is_symlink() else os.walk(top):
            paths = (Path(folder, name) for name in names)
            yield from (p for p in paths if own.fullmatch(p.relative_to(root).as_posix()) and not p.is_symlink())


def clear_cache(kind: str) -> None:
    root, paths = cache_root(), list(cached_files(kind))
    for path in paths:
        path.unlink(missing_ok=True)
    folders = {folder for path in paths for folder in path.relative_to(root).parents[:-1]}
    # TFDS leaves empty folders beside a data set.
    entries = [folder for folder in folders if folder.parent == Path("prepared")]
    folders |= {entry / name for entry in entries for name in ("downloads", "downloads/extracted")}
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):  # it holds something else
            (root / folder).rmdir()
