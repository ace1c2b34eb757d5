"""Hub files: whole, or as single tensors by byte range, so that a text tower or a last block is never fetched."""

import contextlib
import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import huggingface_hub.constants
import numpy as np
from huggingface_hub.utils import build_hf_headers, http_stream_backoff
from tqdm import tqdm

from plot2api_jax.errors import BackboneError
from plot2api_jax.models.backbones import hub_folder


class RangesRefusedError(Exception):
    """The server would send the whole file."""


@dataclasses.dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    name: str = "model.safetensors"

    @property
    def url(self) -> str:
        return huggingface_hub.hf_hub_url(self.repository, self.name, revision=self.revision)

    @property
    def by_hand(self) -> Path:
        return hub_folder(self.repository, self.revision) / self.name

    def find(self) -> Path | None:
        """A whole copy on this machine: saved by hand, or in the hub client's cache."""
        if self.by_hand.exists():
            return self.by_hand
        cached = huggingface_hub.try_to_load_from_cache(self.repository, self.name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    def fetch(self) -> Path:
        with self.explained():
            return self.find() or Path(
                huggingface_hub.hf_hub_download(self.repository, self.name, revision=self.revision)
            )

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except RangesRefusedError:
            raise
        except Exception as error:  # the hub client's HTTP library, and so its error types, differ between versions
            reason = (str(error) or type(error).__name__).splitlines()[0]
            raise BackboneError(
                f"{self.repository} could not be downloaded ({reason}); "
                f"try again, or fetch {self.url} and save it as {self.by_hand}"
            ) from error


class RemoteCheckpoint:
    """The reading half of `safetensors.safe_open`, over HTTP."""

    def __init__(self, file: HubFile, progress: tqdm) -> None:
        self._file, self._progress = file, progress
        # Without a network, the first request fails at once and not after the back-off.
        self._answered = False
        length = int.from_bytes(self._fetch(0, 8), "little")
        self._header = json.loads(self._fetch(8, 8 + length))
        self._header.pop("__metadata__", None)
        self._start = 8 + length
        self._fetched: dict[str, np.ndarray] = {}

    def keys(self) -> list[str]:
        return list(self._header)

    def size(self, keys: list[str]) -> int:
        return sum(end - start for start, end in (self._header[key]["data_offsets"] for key in keys))

    def prefetch(self, keys: list[str]) -> None:
        """Fetches neighbouring tensors in one request."""
        runs: list[list[str]] = []
        offsets = {key: self._header[key]["data_offsets"] for key in keys}
        for key in sorted(keys, key=offsets.__getitem__):
            if runs and offsets[runs[-1][-1]][1] == offsets[key][0]:
                runs[-1].append(key)
            else:
                runs.append([key])
        for run in runs:
            first = offsets[run[0]][0]
            data = memoryview(self._fetch(self._start + first, self._start + offsets[run[-1]][1]))
            for key in run:
                # Every pinned checkpoint is float32; another type would fail to fit its shape.
                values = np.frombuffer(data[offsets[key][0] - first : offsets[key][1] - first], "<f4")
                self._fetched[key] = values.reshape(self._header[key]["shape"])

    def get_tensor(self, key: str) -> np.ndarray:
        return self._fetched.pop(key)

    def _fetch(self, start: int, end: int) -> bytearray:
        headers = build_hf_headers() | {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        timeout = huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
        retries: dict[str, Any] = {} if self._answered else {"retry_on_exceptions": ()}
        data = bytearray()
        with (
            self._file.explained(),
            http_stream_backoff(
                "GET",
                self._file.url,
                headers=headers,
                timeout=timeout,
                follow_redirects=True,
                retry_on_status_codes=(408, 429, 500, 502, 503, 504),
                **retries,
            ) as response,
        ):
            self._answered = True
            response.raise_for_status()
            if response.status_code != 206:
                raise RangesRefusedError
            for chunk in response.iter_bytes(1 << 20):
                data += chunk
                self._progress.update(len(chunk))
            if len(data) != end - start:
                raise OSError(f"received {len(data)} of {end - start} bytes")
        return data
