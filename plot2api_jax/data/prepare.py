"""Builds a TFDS data set if it is not there yet, and lists its pictures."""

import contextlib
import dataclasses
import logging
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import UInt8

from plot2api_jax import storage
from plot2api_jax.data import prepared_copies
from plot2api_jax.errors import ConfigError, DataError
from plot2api_jax.folders.archive import unpacked
from plot2api_jax.images import Preprocessing
from plot2api_jax.tfds_builders.folder import Folder
from plot2api_jax.tfds_builders.papers import PAPER_BUILDERS

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True, eq=False)
class Picture:
    """A prepared example. Its pixels stay on disk until asked for."""

    name: str
    labels: tuple[str, ...]
    group: str
    credit: str
    digest: str
    records: Any = dataclasses.field(default=None, repr=False)
    index: int = 0
    unknown: frozenset[str] = frozenset()  # labels that may or may not hold

    @property
    def is_plot(self) -> bool:
        return bool(self.labels or self.unknown)

    def pixels(self) -> UInt8[np.ndarray, "size size 3"]:
        return self.records[self.index]["pixels"]


def prepare(name: str, source: Path | None, preprocessing: Preprocessing) -> dict[str, list[Picture]]:
    """The splits of a data set. A paper's data set needs its source only the first time."""
    if name != "folder" and name not in PAPER_BUILDERS:
        raise ConfigError(f"the data set must be one of folder, {', '.join(PAPER_BUILDERS)}, not {name!r}")
    root = storage.cache_dir("prepared")
    last_source = root / f"{name}.source"
    if source is None:
        if name == "folder":
            raise DataError("a data folder needs a source")
        if not last_source.exists():
            raise DataError(f"{name} has no source yet: {PAPER_BUILDERS[name].instructions()}")
        source = Path(last_source.read_text("utf-8"))
    source = source.expanduser()
    with unpacked(source) as folder, storage.locked(root, wait=True):
        builder = PAPER_BUILDERS.get(name, Folder)(source=folder, data_dir=root, **dataclasses.asdict(preprocessing))
        if not builder.is_prepared():
            log.info(f"Preparing {source}")
            with contextlib.redirect_stdout(None):  # TFDS prints there, and it is for results
                builder.download_and_prepare()
        splits, entry = {}, root / builder.fingerprint
        for split, rows in builder.info.metadata.items():
            records = builder.as_data_source(split=split)
            prepared_copies.hold(entry, records)
            splits[split] = [
                Picture(**row | {"labels": tuple(row["labels"])}, records=records, index=index)
                for index, row in enumerate(rows)
            ]
        prepared_copies.supersede(entry, source, f"{name} {preprocessing}")
        if name != "folder":
            storage.write_whole(last_source, str(source.resolve()))
    return splits


def in_both(train: list[Picture], test: list[Picture]) -> list[Picture]:
    """The training pictures that are also test pictures."""
    digests = {picture.digest for picture in test}
    return [picture for picture in train if picture.digest in digests]
