"""An adapter on its backbone: pixels to calibrated logits."""

import importlib.util
import math
import os
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, UInt8

from plot2api_jax.adapters.adapter import Adapter


class Scores(NamedTuple):
    logits: Float[np.ndarray, "batch outputs"]
    evidence: Float[np.ndarray, "batch rows columns outputs"] | None  # None if the head cannot tell


class Scorer:
    """Runs one picture at a time: on a CPU a batch is no faster, and so no score depends on its neighbours.

    Without a `dtype`, an adapter that ships runs on a CPU in 8 bits and needs no JAX. All else runs in JAX, in `dtype`
    or float32. A call changes no state, so threads may share a scorer.
    """

    def __init__(self, adapter: Adapter, dtype: str | None = None) -> None:
        self.adapter = adapter
        self.model: Callable[[np.ndarray], list[np.ndarray]]
        if dtype is None and adapter.shipped and not _has_accelerator():
            from plot2api_jax.recommend.compiled import CompiledModel

            self.model = CompiledModel(adapter)
        else:
            from plot2api_jax.recommend.flax_model import FlaxModel

            self.model = FlaxModel(adapter, "float32" if dtype is None else dtype)

    def __call__(self, pixels: UInt8[np.ndarray, "batch size size 3"]) -> Scores:
        logits, *more = map(np.concatenate, zip(*(self.model(picture[None]) for picture in pixels), strict=True))
        evidence = more[0] if more else None
        if evidence is not None and evidence.ndim == 3:
            side = math.isqrt(evidence.shape[1])  # any CLS or prompt tokens come first
            evidence = evidence[:, -side * side :].reshape(len(pixels), side, side, -1)
        return Scores(self.adapter.calibration(logits), evidence)


def _has_accelerator() -> bool:
    """JAX is slow to import, so it is asked only if a plug-in for a GPU or TPU is installed."""
    if os.environ.get("JAX_PLATFORMS") == "cpu" or not any(map(importlib.util.find_spec, ("jax_plugins", "libtpu"))):
        return False
    import jax

    return jax.default_backend() != "cpu"
