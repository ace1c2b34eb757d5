"""One source of pictures as a config writes it: checked, then loaded."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plot2api_jax import storage
from plot2api_jax.catalogue import LANGUAGES
from plot2api_jax.data.prepare import Picture, prepare
from plot2api_jax.errors import ConfigError
from plot2api_jax.images import Preprocessing

Entry = Mapping[str, Any]
_KINDS = ({"folder"}, {"dataset", "source"}, {"generate"})
_NAMING = ("language", "style", "library", "seed")
_COUNT = (lambda value: isinstance(value, int) and value > 0, "a whole number above 0")
_ANYWHERE = {"only": _COUNT, "labels_in": (lambda value: value in tuple(LANGUAGES), " or ".join(LANGUAGES))}
_SHARE = (lambda value: isinstance(value, int | float) and 0 <= value <= 0.5, "from 0 to 0.5")
_OPTIONS = {"test": _ANYWHERE, "train": _ANYWHERE | {"repeat": _COUNT, "validation": _SHARE}}


def check_entry(entry: Any, split: str) -> None:
    options = _OPTIONS[split]
    if not isinstance(entry, Mapping) or set(entry) - set(options) not in _KINDS:
        raise ConfigError(
            f"a source in data.{split} has 'folder', 'generate', or 'dataset' and 'source', "
            f"and may have {', '.join(map(repr, options))}; {entry!r} does not fit"
        )
    for key, (holds, rule) in options.items():
        if key in entry and not holds(entry[key]):
            raise ConfigError(f"a source's {key!r} must be {rule}, not {entry[key]!r}")
    if "generate" in entry and set(entry["generate"]) - {"library"} != {"language", "style", "count", "seed"}:
        raise ConfigError(
            f"a source's 'generate' needs language, style, count and seed, and may have library; {entry['generate']!r} "
            "does not fit"
        )


def load_entry(entry: Entry, split: str, preprocessing: Preprocessing, generated: Path) -> tuple[str, list[Picture]]:
    """The source's name, and all its pictures."""
    if "folder" in entry:
        folder = Path(entry["folder"]).expanduser()
        return "/".join(folder.resolve().parts[-2:]), prepare("folder", folder, preprocessing)["train"]
    if "dataset" in entry:
        source = Path(entry["source"]) if entry["source"] else None
        splits = prepare(entry["dataset"], source, preprocessing)
        return f"{entry['dataset']}/{split}", splits["train" if entry["dataset"] == "folder" else split]
    from plot2api_jax.sources.generate import generate

    name = "-".join(str(entry["generate"][key]) for key in _NAMING if key in entry["generate"])
    with storage.locked(generated, wait=True):  # the processes of one run share this folder
        workers = min(os.cpu_count() or 1, 8)
        generate(generated / name, **entry["generate"], workers=workers, non_plots=0, mix_editions=False)
    return f"generated/{name}", prepare("folder", generated / name, preprocessing)["train"]
