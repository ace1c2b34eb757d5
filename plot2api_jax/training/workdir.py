"""A run's folder: whose it is, and its log of metrics."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from plot2api_jax import storage
from plot2api_jax.errors import ConfigError, StorageError
from plot2api_jax.images import visible
from plot2api_jax.training import hosts
from plot2api_jax.training.config import differing_keys
from plot2api_jax.training.events import Events
from plot2api_jax.training.keeping import write_results
from plot2api_jax.training.upgrade import RECIPES, completed, has_progress

FORMAT_VERSION = 1
# These change how a run goes, or what is said of it, and not what it learns; a resumed run may change them.
FREE_KEYS = ("notes", "train.save_seconds", "train.micro_batch", "train.devices", "train.shard", "train.remat")


class Workdir:
    """Of several processes, only the leader holds the folder and writes in it; all write their part of a checkpoint."""

    def __init__(self, folder: Path, config: ConfigDict, free_keys: tuple[str, ...] = ()) -> None:
        """A resumed run may change the `free_keys` too."""
        self._free_keys = FREE_KEYS + free_keys
        self.folder = folder.expanduser().resolve()
        self._config = json.loads(config.to_json_best_effort())
        self._record = self.folder / "config.json"
        self._metrics = self.folder / "metrics.jsonl"
        self._events: Events | None = None

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """Holds the folder. One that is not a workdir, is in use or has another config is refused untouched."""
        with self._held() if hosts.leads() else contextlib.nullcontext():
            hosts.wait()
            yield

    @contextlib.contextmanager
    def _held(self) -> Iterator[None]:
        if self.folder.is_file():
            raise StorageError(f"the workdir {self.folder} is a file")
        self._stored()
        with storage.locked(self.folder):
            stored = self._stored()
            if has_progress(self.folder):
                differing = differing_keys(completed(stored["config"]), self._config)
                if changed := [key for key in differing if key not in self._free_keys]:
                    raise StorageError(
                        f"{self.folder} holds a run with another config ({', '.join(changed)}); use a new --workdir"
                    )
            else:
                self._write(None)
            yield

    def bind(self, fingerprint: str) -> None:
        """Ties the run to its data and pretrained weights."""
        if not hosts.same_everywhere(json.dumps([fingerprint, self._config])):
            raise ConfigError("the processes differ in their config, data or backbone")
        if has_progress(self.folder) and self._stored()["data"] != fingerprint:
            raise StorageError(f"{self.folder} holds a run on other data or another backbone; use a new --workdir")
        self._write(fingerprint)

    def _stored(self) -> dict[str, Any]:
        if not self.folder.exists() or not visible(self.folder):
            return {}
        try:
            stored = json.loads(self._record.read_bytes())
            version = stored["workdir_version"]
        except FileNotFoundError, ValueError, KeyError, TypeError:
            raise StorageError(f"{self.folder} holds other files and is not a workdir; use a new --workdir") from None
        if version != FORMAT_VERSION:
            raise StorageError(f"{self.folder} has workdir format {version!r}, and this release reads {FORMAT_VERSION}")
        return stored

    def _write(self, fingerprint: str | None) -> None:
        if not hosts.leads():
            return
        stored = self._stored()
        record = stored | {"workdir_version": FORMAT_VERSION, "config": self._config, "data": fingerprint}
        if not has_progress(self.folder):
            record["recipes"] = RECIPES
        if record != stored:
            storage.write_whole(self._record, json.dumps(record, indent=1) + "\n")

    def write_results(self, files: Mapping[str, str], force: bool) -> None:
        if hosts.leads():
            write_results(self.folder, "train", files, force)

    @contextlib.contextmanager
    def logging_events(self, first_step: int) -> Iterator[None]:
        """Meanwhile, what is logged goes to TensorBoard too."""
        with contextlib.ExitStack() as stack:
            if hosts.leads():
                self._events = stack.enter_context(contextlib.closing(Events(self.folder / "tensorboard", first_step)))
                stack.callback(setattr, self, "_events", None)
            yield

    def log(self, row: dict[str, Any]) -> None:
        if hosts.leads():
            with self._metrics.open("a", encoding="utf-8") as file:
                file.write(json.dumps(row) + "\n")
        if self._events:
            self._events.add(row)

    def history(self) -> list[dict[str, Any]]:
        return [row for _, row in self._logged()]

    def rewind(self, step: int) -> None:
        """Forgets what was logged after the checkpoint that the run resumes from."""
        if hosts.leads():
            kept = b"".join(line.rstrip() + b"\n" for line, row in self._logged() if row["step"] <= step)
            if not self._metrics.exists() or kept != self._metrics.read_bytes():
                storage.write_whole(self._metrics, kept)

    def _logged(self) -> Iterator[tuple[bytes, dict[str, Any]]]:
        lines = self._metrics.read_bytes().splitlines(keepends=True) if self._metrics.exists() else []
        for number, line in enumerate(lines, 1):
            if row := _row(line):
                yield line, row
            # A run that was killed can leave the start of a last line.
            elif line.strip() and (line.endswith(b"\n") or not line.startswith(b"{")):
                raise StorageError(
                    f"line {number} of {self._metrics} is damaged; delete that line or the file, "
                    "which only the report's curves need"
                )


def _row(line: bytes) -> dict[str, Any] | None:
    try:
        row = json.loads(line)
        return row if all(isinstance(n, int | float) for n in (row["step"], row["loss"], row.get("score", 0))) else None
    except ValueError, KeyError, TypeError:
        return None
