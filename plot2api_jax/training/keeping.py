"""Writes a run's results by the rule of `storage.overwriting`. What someone edited stays, and the run goes on."""

import contextlib
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

from plot2api_jax import storage
from plot2api_jax.errors import StorageError

log = logging.getLogger(__name__)


@contextlib.contextmanager
def unless_edited(path: Path) -> Iterator[None]:
    try:
        yield
    except StorageError as refusal:
        log.warning(f"Kept {path} as it is, so it may not match the figures of this run: {refusal}")


def write_results(folder: Path, owner: str, files: Mapping[str, str | bytes], force: bool) -> None:
    output = storage.OutputFolder(folder, owner, force=force)
    unrecorded = not output.has_record
    for name in files if unrecorded else ():
        with contextlib.suppress(StorageError):  # a link, which the write below reports
            output.adopt(name, unchanged=False)
    for name, content in files.items():
        with unless_edited(folder / name):
            output.write(name, content)
