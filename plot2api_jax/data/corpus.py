"""A config's sources, as training, validation and test pictures."""

import dataclasses
import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ml_collections import ConfigDict

from plot2api_jax.catalogue import LANGUAGES, Catalogue
from plot2api_jax.data.entries import check_entry, load_entry
from plot2api_jax.data.prepare import Picture, in_both
from plot2api_jax.data.splits import pick_validation, subset
from plot2api_jax.data.translation import relabelled
from plot2api_jax.errors import ConfigError, DataError
from plot2api_jax.images import Preprocessing
from plot2api_jax.models.outputs import Target

log = logging.getLogger(__name__)
# Fewer pictures without labels than this are too few to learn what is not a plot.
MIN_NON_PLOTS = 20
_ADDED_SEED = 7001  # of the non-plots that are added, apart from the seeds that people choose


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
        self.detects_plots = sum(not picture.is_plot for picture in self.train) >= MIN_NON_PLOTS

    def targets(self, pictures: Sequence[Picture]) -> dict[str, Target]:
        """`apis` has a column for each label. `plot` has one if the corpus can teach that, and else none."""
        shape = (len(pictures), len(self.labels))
        apis = np.array([[label in p.labels for label in self.labels] for p in pictures], np.float32).reshape(shape)
        known = np.array([[label not in p.unknown for label in self.labels] for p in pictures], bool).reshape(shape)
        plot = np.array([p.is_plot for p in pictures], np.float32)[:, None].repeat(self.detects_plots, 1)
        return {"apis": Target(apis, known), "plot": Target(plot, np.ones(plot.shape, bool))}

    def fingerprint(self) -> str:
        parts = [[(p.digest, p.labels) for p in part] for part in (self.train, self.validation, *self.tests.values())]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def load_corpus(
    data: ConfigDict,
    preprocessing: Preprocessing,
    generated: Path,
    seed: int,
    catalogue: Catalogue | None = None,
    detects_plots: bool = False,
) -> Corpus:
    """Generates what the config asks for into `generated`, prepares every source, and splits validation off.

    Training labels are put in the terms of a built-in `catalogue`. `detects_plots` adds non-plots if need be.
    """
    if not data.train:
        raise ConfigError("the config names no training data")
    for split in ("train", "test"):
        for entry in data[split]:
            check_entry(entry, split)
    # Folders first: a mistake in one should not wait for the generators.
    loaded = {
        (split, index): load_entry(entry, split, preprocessing, generated)
        for last in (False, True)
        for split in ("test", "train")
        for index, entry in enumerate(data[split])
        if ("generate" in entry) == last
    }
    tests: dict[str, list[Picture]] = {}
    for index, entry in enumerate(data.test):
        name, pictures = loaded["test", index]
        # Runs of every seed are measured on the same subset.
        tests[f"{name} ({index + 1})" if name in tests else name] = subset(pictures, entry.get("only"), seed=0)
    tested = [picture for index in range(len(data.test)) for picture in loaded["test", index][1]]
    sources = []
    for index, entry in enumerate(data.train):
        name, pictures = loaded["train", index]
        leaked = in_both(pictures, tested)
        if leaked:
            names = ", ".join(picture.name for picture in leaked[:5]) + ", ..." * (len(leaked) > 5)
            log.warning(f"{name}: {len(leaked)} pictures are also test pictures, so are not trained on: {names}")
        left_out = set(leaked)
        pictures = subset([picture for picture in pictures if picture not in left_out], entry.get("only"), seed)
        if not pictures:
            raise DataError(f"every picture of {name} is also a test picture")
        share, language = entry.get("validation", data.validation), entry.get("labels_in")
        if catalogue and catalogue.name in LANGUAGES.values():
            pictures = [relabelled(picture, language, catalogue) for picture in pictures]
            if language and LANGUAGES[language] != catalogue.name:
                share = 0  # too much about them is unknown to judge an answer by
        held = pick_validation(pictures, share, seed)
        parts = [[picture for picture in pictures if (picture in held) == side] for side in (False, True)]
        sources.append(Source(name, "generate" in entry, entry.get("repeat", 1), *parts))
    _keep_validation_unseen(sources)
    if detects_plots and data.non_plots and not Corpus(sources, tests).detects_plots:
        count = max(data.non_plots, MIN_NON_PLOTS)
        log.info(f"Adding {count} generated non-plots, so that the adapter goes on turning such pictures away")
        added = {"generate": {"language": "python", "style": "non-plot", "count": count, "seed": _ADDED_SEED}}
        name, pictures = load_entry(added, "train", preprocessing, generated)
        sources.append(Source(name, True, 1, pictures, []))
    corpus = Corpus(sources, tests)
    if not corpus.labels:
        raise DataError("no training picture has a label")
    if not any(picture.labels for picture in corpus.validation):
        raise DataError(
            "no validation pictures can be split off: a source needs a validation share above 0, "
            "and each of its classes needs pictures from two groups or more"
        )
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
