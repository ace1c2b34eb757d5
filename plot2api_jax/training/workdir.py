"""A run's folder: whose it is, and its log of metrics."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from plot2api_jax import storage
from plot2api_jax.errors import ConfigError, StorageError
from plot2api_jax.images import visible
from plot2api_jax.training import hosts
from plot2api_jax.training.config import differing_keys

FORMAT_VERSION = 1
# These change how a run goes, or what is said of it, and not what it learns; a resumed run may change them.
_FREE_KEYS = ("notes", "train.save_seconds", "train.micro_batch", "train.devices", "train.shard", "train.remat")


class Workdir:
    """Of several processes, only the leader holds the folder and writes in it; all write their part of a checkpoint."""

    def __init__(self, folder: Path, config: ConfigDict, free_keys: tuple[str, ...] = ()) -> None:
        """A resumed run may change the `free_keys` too."""
        self._free_keys = _FREE_KEYS + free_keys
        self.folder = folder.expanduser().resolve()
        self._config = json.loads(config.to_json_best_effort())
        self._record = self.folder / "config.json"
        self._metrics = self.folder / "metrics.jsonl"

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
            if self._has_progress():
                changed = [key for key in differing_keys(stored["config"], self._config) if key not in self._free_keys]
                if changed:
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
        if self._has_progress() and self._stored()["data"] != fingerprint:
            raise StorageError(f"{self.folder} holds a run on other data or another backbone; use a new --workdir")
        self._write(fingerprint)

    def _has_progress(self) -> bool:
        """Until something is saved there is nothing to lose, so a corrected command may use the same folder."""
        return any(self.folder.glob("checkpoints/*/*")) or (self.folder / "adapter").exists()

    def _stored(self) -> dict[str, Any]:
        if not self.folder.exists() or not visible(self.folder):
            return {}
        try:
            stored = json.loads(self._record.read_bytes())
            version = stored["workdir_version"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise StorageError(f"{self.folder} holds other files and is not a workdir; use a new --workdir") from None
        if version != FORMAT_VERSION:
            raise StorageError(f"{self.folder} has workdir format {version!r}, and this release reads {FORMAT_VERSION}")
        return stored

    def _write(self, fingerprint: str | None) -> None:
        record = {"workdir_version": FORMAT_VERSION, "config": self._config, "data": fingerprint}
        self.write(self._record.name, json.dumps(record, indent=1) + "\n")

    def write(self, name: str, text: str) -> None:
        if hosts.leads():
            storage.write_whole(self.folder / name, text)

    def log(self, row: dict[str, Any]) -> None:
        if hosts.leads():
            with self._metrics.open("a", encoding="utf-8") as file:
                file.write(json.dumps(row) + "\n")

    def history(self) -> list[dict[str, Any]]:
        lines = self._metrics.read_text("utf-8").splitlines(keepends=True) if self._metrics.exists() else []
        return [json.loads(line) for line in lines if line.endswith("\n")]

    def rewind(self, step: int) -> None:
        """Forgets what was logged after the checkpoint that the run resumes from."""
        rows = [row for row in self.history() if row["step"] <= step]
        self.write(self._metrics.name, "".join(json.dumps(row) + "\n" for row in rows))
