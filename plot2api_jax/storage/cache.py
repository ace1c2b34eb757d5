"""Where the cache is."""

import os
from pathlib import Path

import platformdirs


def cache_dir(*parts: str) -> Path:
    """A folder in the user's cache, which `PLOT2API_CACHE` moves."""
    root = Path(os.environ.get("PLOT2API_CACHE") or platformdirs.user_cache_dir("plot2api")).resolve()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root.joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
