"""Keeps the fixed blocks' output for each picture on disk, so that they run once and not every epoch."""

import hashlib
import io
import json
import zlib

import numpy as np
from jaxtyping import Float16

from plot2api_jax import storage
from plot2api_jax.errors import TrainingError


class FeatureCache:
    """One file a picture, named by its pixels, in a folder named by all else that decides the features.

    A file ends with a checksum. One that fails it counts as missing, so the run makes it again before it trains.
    """

    def __init__(self, *settings: object) -> None:
        self.folder = storage.cache_dir("features", hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16])
        self._checked: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return key in self._checked or self._read(key) is not None

    def __getitem__(self, key: str) -> Float16[np.ndarray, "2 tokens width"]:
        if (content := self._read(key)) is None:
            raise TrainingError(f"features in {self.folder} were damaged or deleted during the run; run it again")
        return np.load(io.BytesIO(content))

    def __setitem__(self, key: str, features: np.ndarray) -> None:
        file = io.BytesIO()
        np.save(file, features.astype(np.float16, copy=False))
        storage.write_whole(self.folder / f"{key}.npy", file.getvalue() + _checksum(key, file.getbuffer()))
        self._checked.add(key)

    def _read(self, key: str) -> bytes | None:
        try:
            content = (self.folder / f"{key}.npy").read_bytes()
        except OSError:
            content = b""
        if content[-4:] != _checksum(key, memoryview(content)[:-4]):
            self._checked.discard(key)
            return None
        self._checked.add(key)
        return content


def _checksum(key: str, content: memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4, "little")
