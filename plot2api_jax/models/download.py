"""Reads single tensors of a hub checkpoint by byte range, so that a text tower or a last block is never fetched."""

import json

import huggingface_hub
import numpy as np
from tqdm import tqdm

from plot2api_jax.models.backbones import Backbone

WEIGHTS = "model.safetensors"


class RangesRefusedError(Exception):
    """The server would send the whole file."""


class RemoteCheckpoint:
    """The reading half of `safetensors.safe_open`, over HTTP."""

    def __init__(self, backbone: Backbone, progress: tqdm) -> None:
        self._url = huggingface_hub.hf_hub_url(backbone.id, WEIGHTS, revision=backbone.revision)
        self._progress = progress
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
        headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        timeout = huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
        data = bytearray()
        with huggingface_hub.get_session().stream(
            "GET", self._url, headers=headers, timeout=timeout, follow_redirects=True
        ) as response:
            response.raise_for_status()
            if response.status_code != 206:
                raise RangesRefusedError
            for chunk in response.iter_bytes(1 << 20):
                data += chunk
                self._progress.update(len(chunk))
        if len(data) != end - start:
            raise OSError(f"received {len(data)} of {end - start} bytes")
        return data
