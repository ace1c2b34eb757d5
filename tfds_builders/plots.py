"""What every builder shares: pictures go through the project's reader and are stored at the model's size."""

import contextlib
import dataclasses
import functools
import hashlib
import itertools
import json
import logging
import os
import re
import shutil
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import tensorflow_datasets as tfds
from tensorflow_datasets.core.utils import file_utils
from tqdm import tqdm

from plot2api_jax import storage
from plot2api_jax.errors import DataError, StorageError
from plot2api_jax.folders.archive import unpacked
from plot2api_jax.folders.example import Example, Listing, raise_problems
from plot2api_jax.images import Preprocessing, visible
from plot2api_jax.images.preprocess import digest

log = logging.getLogger(__name__)

# These builders have no copy on Google Cloud Storage, so TFDS need not ask it.
tfds.core.utils.gcs_utils._is_gcs_disabled = True
# Its own three bars cannot tell how long is left.
tfds.disable_progress_bar()
# A shard is held in memory while it is written.
SHARD_PICTURES = 256
_CHECKSUM = "checksum"


class PlotsBuilder(tfds.core.ShardBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Builds into a folder named by a fingerprint of its inputs, because TFDS itself would serve stale data.

    It writes shard by shard: a `GeneratorBasedBuilder` holds a whole split in memory, and past 1 GB needs TensorFlow.
    `source` is a folder or an archive; without one, `download_and_prepare` reads TFDS's `manual_dir`.
    """

    VERSION = tfds.core.Version("1.0.0")
    RELEASE_NOTES: ClassVar = {"1.0.0": "Pixels at the model's size, and label indices."}

    TRIMS = True
    _is_fresh: bool  # whether the source has been listed since the last build

    def __init__(
        self,
        *,
        source: str | Path | None = None,
        size: int = 224,
        trim: bool | None = None,
        data_dir: str | Path | None = None,
        **options: Any,
    ) -> None:
        self.preprocessing = Preprocessing(size, self.TRIMS if trim is None else trim)
        self._source = Path(source).expanduser() if source else None
        self._root = Path(data_dir or file_utils.get_default_data_dir()).expanduser()
        self._options = options | {"file_format": options.get("file_format") or "array_record"}
        self._unpacked = contextlib.ExitStack()
        weakref.finalize(self, self._unpacked.close)
        self._bind(self._source)

    def list_splits(self, source: Path) -> dict[str, Listing]:
        raise NotImplementedError

    @functools.cached_property
    def info(self) -> tfds.core.DatasetInfo:
        """TFDS would keep this for good, though the source may come later or change."""
        return self._info()

    def is_prepared(self) -> bool:
        return bool(self.listings) and super().is_prepared()

    def download_and_prepare(
        self, *, download_dir: Any = None, download_config: tfds.download.DownloadConfig | None = None, **options: Any
    ) -> None:
        """Builds the data set, unless the source is just as it was when it was last built."""
        config = download_config or tfds.download.DownloadConfig()
        if not self._is_fresh:
            downloads = Path(download_dir or self._root / "downloads")
            self._bind(self._source or _manual_source(Path(config.manual_dir or downloads / "manual").expanduser()))
        self._is_fresh = False
        try:
            super().download_and_prepare(download_dir=download_dir, download_config=config, **options)
            if not (Path(self.data_dir) / _CHECKSUM).exists():
                storage.write_whole(Path(self.data_dir) / _CHECKSUM, _checksum(Path(self.data_dir)))
        except Exception as error:
            if not self.is_prepared():
                shutil.rmtree(self.data_dir_root, ignore_errors=True)
            # ArrayRecord reports the system's error only as text.
            if re.search("No space left|quota exceeded|Not enough disk", str(error)):
                raise StorageError(
                    f"the disk is full, so the data cannot be prepared in {self._root}; "
                    "free some (see `plot2api cache`), or move the cache with PLOT2API_CACHE"
                ) from None
            raise

    def as_data_source(self, *arguments: Any, **options: Any) -> Any:
        if not self.listings:
            raise DataError(f"{self.name} has no source yet: give it one, or call download_and_prepare first")
        return super().as_data_source(*arguments, **options)

    def _bind(self, source: Path | None) -> None:
        """Points the builder at the copy of `source` as it is now. A damaged copy is removed, to be built again."""
        self._unpacked.close()
        self.listings = self.list_splits(self._unpacked.enter_context(unpacked(source))) if source else {}
        examples = [example for listing in self.listings.values() for example in listing.examples]
        self.labels = sorted({label for example in examples for label in example.labels})
        self.fingerprint, self._is_fresh = self._fingerprint(), source is not None
        folder = self._root / self.fingerprint / self.name / str(self.VERSION)
        if folder.exists() and not self._is_whole(folder):
            log.warning(f"The prepared copy in {folder} is damaged, so it is made again")
            shutil.rmtree(folder)
        self._open()
        # What a pickled builder, as in Grain's workers, is made again from.
        self._original_state = {"source": source, "data_dir": self._root, **dataclasses.asdict(self.preprocessing)}
        self._original_state |= self._options

    def _open(self) -> None:
        self.__dict__.pop("info", None)
        super().__init__(data_dir=self._root / self.fingerprint, **self._options)

    def _is_whole(self, folder: Path) -> bool:
        """A copy without a checksum is compared with the source's labels and its own digests, and then gets one."""
        if (folder / _CHECKSUM).exists():
            return (folder / _CHECKSUM).read_bytes() == _checksum(folder).encode()
        try:
            self._open()
            for split, listing in self.listings.items():
                records = self.as_data_source(split=split)
                for index, (example, row) in enumerate(zip(listing.examples, self.info.metadata[split], strict=True)):
                    if row != _row(example, records[index]["pixels"]):
                        return False
        except Exception:  # whatever TFDS, protobuf or ArrayRecord makes of damaged bytes
            return False
        with contextlib.suppress(OSError):
            storage.write_whole(folder / _CHECKSUM, _checksum(folder))
        return True

    def _fingerprint(self) -> str:
        total = hashlib.sha256(json.dumps([self.name, dataclasses.asdict(self.preprocessing)]).encode())
        for split, listing in self.listings.items():
            total.update(json.dumps([split, listing.problems]).encode())
            for example in listing.examples:
                total.update(json.dumps([example.name, example.labels, example.group, example.credit]).encode())
                if os.path.isfile(example.path):  # noqa: PTH113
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
            rows.append(_row(example, pixels))
            yield index, {"pixels": pixels, "labels": list(example.labels)}
        if not rows or split == list(self.listings)[-1]:
            raise_problems(*self.listings.values())


def _row(example: Example, pixels: np.ndarray) -> dict[str, Any]:
    facts = {"name": example.name, "labels": list(example.labels), "group": example.group, "credit": example.credit}
    return facts | {"digest": digest(pixels)}


def _checksum(folder: Path) -> str:
    return storage.checksum(path for path in visible(folder) if path.name != _CHECKSUM)


def _manual_source(folder: Path) -> Path:
    """The folder, or the archive that is all it holds."""
    entries = visible(folder) if folder.is_dir() else []
    return entries[0] if len(entries) == 1 and entries[0].is_file() else folder
