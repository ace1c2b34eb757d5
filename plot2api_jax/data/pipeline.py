"""The Grain pipeline. A step's batch follows from the seed and the step alone, so a resumed run sees the same."""

import os
from collections.abc import Callable
from typing import Any

import grain
import jax
import numpy as np
from ml_collections import ConfigDict

from plot2api_jax.data.augment import augment
from plot2api_jax.data.corpus import Corpus
from plot2api_jax.data.prepare import Picture

_THREADS = min(os.cpu_count() or 1, 8)
_READ = grain.ReadOptions(num_threads=_THREADS, prefetch_buffer_size=_THREADS + 2)


def epoch_of(corpus: Corpus, balance: float) -> list[Picture]:
    """One epoch's pictures. Each comes as often as its source says, and more often if it has a rare class."""
    repeats = np.array([source.repeat for source in corpus.sources for _ in source.train])
    targets = corpus.targets(corpus.train)["apis"].values
    counts = repeats @ targets
    rarity = (targets * (counts.mean() / counts) ** balance).max(1).clip(1, 20)
    repeats = np.rint(repeats * rarity).astype(int)
    return [picture for picture, times in zip(corpus.train, repeats, strict=True) for _ in range(times)]


def example_loader(
    corpus: Corpus, read: Callable[[Picture], Any], data: ConfigDict, mean: tuple[float, ...]
) -> Callable[[Picture, np.random.Generator], dict[str, Any]]:
    """`read` gives a picture's pixels or, if there is no augmentation, perhaps its cached features."""
    flip, erase = data.flip, data.erase

    def load(picture: Picture, random: np.random.Generator) -> dict[str, Any]:
        targets = jax.tree.map(lambda rows: rows[0], corpus.targets([picture]))
        return {"inputs": augment(read(picture), random, flip, erase, mean), "targets": targets}

    return load


def training_batches(
    epoch: list[Picture],
    load: Callable[[Picture, np.random.Generator], Any],
    batch: int,
    seed: int,
    steps: range,
    place: Callable[[Any], Any],
) -> grain.DatasetIterator:
    examples = grain.MapDataset.source(epoch).seed(seed).shuffle().repeat().random_map(load)
    return _batches(examples, batch, steps, place)


def padded_batches(
    pictures: list[Picture], load: Callable[[Picture], Any], batch: int, place: Callable[[Any], Any]
) -> grain.DatasetIterator:
    """Every picture once and in order; copies of the first fill the last batch."""
    padded = pictures + pictures[:1] * (-len(pictures) % batch)
    return _batches(grain.MapDataset.source(padded).map(load), batch, range(len(padded) // batch), place)


def _batches(examples: grain.MapDataset, batch: int, steps: range, place: Callable) -> grain.DatasetIterator:
    """Each process reads its own rows of every batch. `place` runs in the reading threads, ahead of the step."""
    count, index = jax.process_count(), jax.process_index()
    shares = examples.batch(batch // count)[steps.start * count + index : steps.stop * count : count]
    return iter(shares.map(place).to_iter_dataset(_READ))
