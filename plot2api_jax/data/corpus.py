"""A config's sources, as training, validation and test pictures."""

import dataclasses
import hashlib
import json
import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float
from ml_collections import ConfigDict

from plot2api_jax.data.prepare import Picture, in_both, prepare
from plot2api_jax.data.splits import pick_validation
from plot2api_jax.errors import ConfigError, DataError
from plot2api_jax.images import Preprocessing

log = logging.getLogger(__name__)
# Fewer pictures without labels than this are too few to learn what is not a plot.
MIN_NON_PLOTS = 20


@dataclasses.dataclass
class Source:
    name: str
    generated: bool
    repeat: int
    train: list[Picture]
    validation: list[Picture]


@dataclasses.dataclass
class Corpus:
    sources: list[Source]
    tests: dict[str, list[Picture]]

    def __post_init__(self) -> None:
        self.train = [picture for source in self.sources for picture in source.train]
        self.validation = [picture for source in self.sources for picture in source.validation]
        self.labels = tuple(sorted({label for picture in self.train for label in picture.labels}))
        self.detects_plots = sum(not picture.labels for picture in self.train) >= MIN_NON_PLOTS

    def targets(self, pictures: Sequence[Picture]) -> Float[np.ndarray, "pictures outputs"]:
        """A column for each label, and a last one for "is a plot" if the corpus can teach that."""
        rows = [[label in p.labels for label in self.labels] + [bool(p.labels)] * self.detects_plots for p in pictures]
        return np.array(rows, np.float32).reshape(len(pictures), len(self.labels) + self.detects_plots)

    def fingerprint(self) -> str:
        parts = [[(p.digest, p.labels) for p in part] for part in (self.train, self.validation, *self.tests.values())]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def load_corpus(data: ConfigDict, preprocessing: Preprocessing, generated: Path, seed: int) -> Corpus:
    """Generates what the config asks for into `generated`, prepares every source, and splits validation off."""
    if not data.train:
        raise ConfigError("the config names no training data")
    # Folders first: a mistake in one should not wait for the generators.
    loaded = {
        (split, index): _load(entry, split, preprocessing, generated)
        for last in (False, True)
        for split in ("test", "train")
        for index, entry in enumerate(data[split])
        if ("generate" in entry) == last
    }
    tests: dict[str, list[Picture]] = {}
    for index in range(len(data.test)):
        name, pictures = loaded["test", index]
        tests[f"{name} ({index + 1})" if name in tests else name] = pictures
    sources = []
    for index, entry in enumerate(data.train):
        name, pictures = loaded["train", index]
        leaked = in_both(pictures, [picture for test in tests.values() for picture in test])
        if leaked:
            names = ", ".join(picture.name for picture in leaked[:5]) + ", ..." * (len(leaked) > 5)
            log.warning(f"{name}: {len(leaked)} pictures are also test pictures, so are not trained on: {names}")
        left_out = set(leaked)
        pictures = [picture for picture in pictures if picture not in left_out]
        if not pictures:
            raise DataError(f"every picture of {name} is also a test picture")
        held = pick_validation(pictures, entry.get("validation", data.validation), seed)
        parts = [[picture for picture in pictures if (picture in held) == side] for side in (False, True)]
        sources.append(Source(name, "generate" in entry, entry.get("repeat", 1), *parts))
    _keep_validation_unseen(sources)
    corpus = Corpus(sources, tests)
    if not corpus.labels:
        raise DataError("no training picture has a label")
    if not any(picture.labels for picture in corpus.validation):
        raise DataError("no validation pictures can be split off: each class needs pictures from two groups or more")
    return corpus


def _keep_validation_unseen(sources: list[Source]) -> None:
    """A picture or group may span sources; if any of it is trained on, all of it is."""
    while True:
        seen = {key for source in sources for p in source.train for key in (p.digest, p.group) if key}
        moves = [(s, p) for s in sources for p in s.validation if p.digest in seen or p.group in seen]
        if not moves:
            return
        for source, picture in moves:
            source.validation.remove(picture)
            source.train.append(picture)


def _load(
    entry: Mapping[str, Any], split: str, preprocessing: Preprocessing, generated: Path
) -> tuple[str, list[Picture]]:
    keys = set(entry) - {"repeat", "validation"}
    if keys == {"folder"}:
        folder = Path(entry["folder"]).expanduser()
        return "/".join(folder.resolve().parts[-2:]), prepare("folder", folder, preprocessing)["train"]
    if keys == {"dataset", "source"}:
        source = Path(entry["source"]) if entry["source"] else None
        return f"{entry['dataset']}/{split}", prepare(entry["dataset"], source, preprocessing)[split]
    if keys == {"generate"}:
        from plot2api_jax.sources.generate import generate

        name = "{language}-{style}-{seed}".format(**entry["generate"])
        generate(generated / name, **entry["generate"], workers=min(os.cpu_count() or 1, 8), non_plots=0)
        return f"generated/{name}", prepare("folder", generated / name, preprocessing)["train"]
    raise ConfigError(f"a source has the key 'folder', 'generate', or 'dataset' and 'source', not {sorted(keys)}")
