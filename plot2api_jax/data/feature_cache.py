"""Keeps the fixed blocks' output for each picture on disk, so that they run once and not every epoch."""

import hashlib
import json

import numpy as np
from jaxtyping import Float16

from plot2api_jax import storage
from plot2api_jax.errors import TrainingError


class FeatureCache:
    """One file a picture, named by its pixels, in a folder named by all else that decides the features."""

    def __init__(self, *settings: object) -> None:
        self.folder = storage.cache_dir("features", hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:16])

    def __contains__(self, key: str) -> bool:
        return (self.folder / f"{key}.npy").exists()

    def __getitem__(self, key: str) -> Float16[np.ndarray, "2 tokens width"]:
        path = self.folder / f"{key}.npy"
        try:
            return np.load(path)
        except (OSError, ValueError, EOFError):
            path.unlink(missing_ok=True)
            raise TrainingError(f"the cached features {path} were damaged or deleted; run the command again") from None

    def __setitem__(self, key: str, features: np.ndarray) -> None:
        with storage.staged(self.folder / f"{key}.npy") as draft:
            np.save(draft, features.astype(np.float16, copy=False))
