"""What every builder shares: pictures go through the project's reader and are stored at the model's size."""

import dataclasses
import functools
import hashlib
import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import tensorflow_datasets as tfds
from tqdm import tqdm

from plot2api_jax.folders.example import Listing, raise_problems
from plot2api_jax.images import Preprocessing
from plot2api_jax.images.preprocess import digest

# These builders have no copy on Google Cloud Storage, so TFDS need not ask it.
tfds.core.utils.gcs_utils._is_gcs_disabled = True
# Its own three bars cannot tell how long is left.
tfds.disable_progress_bar()
# A shard is held in memory while it is written.
SHARD_PICTURES = 256


class PlotsBuilder(tfds.core.ShardBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Builds into a folder named by a fingerprint of its inputs, because TFDS itself would serve stale data.

    It writes shard by shard: a `GeneratorBasedBuilder` holds a whole split in memory, and past 1 GB needs TensorFlow.
    """

    VERSION = tfds.core.Version("1.0.0")
    RELEASE_NOTES: ClassVar = {"1.0.0": "Pixels at the model's size, and label indices."}

    def __init__(self, source: Path, preprocessing: Preprocessing, root: Path) -> None:
        self.preprocessing = preprocessing
        self.listings = self.list_splits(source)
        examples = [example for listing in self.listings.values() for example in listing.examples]
        self.labels = sorted({label for example in examples for label in example.labels})
        self.fingerprint = self._fingerprint()
        super().__init__(data_dir=root / self.fingerprint, file_format="array_record")

    def list_splits(self, source: Path) -> dict[str, Listing]:
        raise NotImplementedError

    def _fingerprint(self) -> str:
        total = hashlib.sha256(json.dumps([self.name, dataclasses.asdict(self.preprocessing)]).encode())
        for split, listing in self.listings.items():
            total.update(json.dumps([split, listing.problems]).encode())
            for example in listing.examples:
                total.update(json.dumps([example.name, example.labels, example.group, example.credit]).encode())
                if example.path.is_file():
                    with example.path.open("rb") as file:
                        total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()[:20]

    def _info(self) -> tfds.core.DatasetInfo:
        size = self.preprocessing.size
        features = {
            # Not tfds.features.Image: that would decode a file in every epoch.
            "pixels": tfds.features.Tensor(shape=(size, size, 3), dtype=np.uint8, encoding="bytes"),
            "labels": tfds.features.Sequence(tfds.features.ClassLabel(names=self.labels)),
        }
        return tfds.core.DatasetInfo(
            builder=self,
            description=self.__doc__,
            features=tfds.features.FeaturesDict(features),
            metadata=tfds.core.MetadataDict(),
            disable_shuffling=True,
        )

    def _shard_iterators_per_split(self, dl_manager: tfds.download.DownloadManager) -> dict[str, list[Callable]]:
        return {split: self._shards(split) for split in self.listings}

    def _shards(self, split: str) -> list[Callable]:
        """Each takes its turn from one iterator. The last runs it to its end, where any problems are raised."""
        examples, full = self._generate_examples(split), (len(self.listings[split].examples) - 1) // SHARD_PICTURES
        return [functools.partial(itertools.islice, examples, size) for size in [*[SHARD_PICTURES] * full, None]]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        """Also notes a row for each example in the metadata, so that splitting need not read the pixels."""
        rows = self.info.metadata[split] = []
        listing = self.listings[split]
        images = tqdm(listing.images(), "Reading", len(listing.examples), leave=False, unit="image", disable=None)
        for index, (example, image) in enumerate(images):
            pixels = self.preprocessing(image)
            facts = {"name": example.name, "labels": example.labels, "group": example.group, "credit": example.credit}
            rows.append(facts | {"digest": digest(pixels)})
            yield index, {"pixels": pixels, "labels": list(example.labels)}
        if not rows or split == list(self.listings)[-1]:
            raise_problems(*self.listings.values())
