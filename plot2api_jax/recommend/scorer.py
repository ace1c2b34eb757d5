"""An adapter on its backbone: pixels to calibrated logits."""

import dataclasses
import functools
import math
import threading
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Float, UInt8

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.errors import AdapterError, ConfigError
from plot2api_jax.models.classifier import DTYPES, Classifier, Weights
from plot2api_jax.models.pretrained import fingerprint
from plot2api_jax.recommend import compiled

_loading = threading.Lock()


class Scores(NamedTuple):
    logits: Float[np.ndarray, "batch outputs"]
    evidence: Float[np.ndarray, "batch rows columns outputs"] | None  # None if the head cannot tell


class Scorer:
    """Runs one picture at a time: on a CPU a batch is no faster, and so no score depends on its neighbours.

    It holds no state that a call changes, so threads may share it.
    """

    def __init__(self, adapter: Adapter, dtype: str = "float32") -> None:
        if dtype not in DTYPES:
            raise ConfigError(f"dtype must be {' or '.join(DTYPES)}, not {dtype!r}")
        self.adapter = adapter
        spec = adapter.spec
        self._model = Classifier(spec, adapter.outputs, dtype)
        self.weights = jax.device_put(adapter.weights)
        if not self._model.self_contained:
            with _loading:
                key = _Backbone(spec.backbone, spec.weights_file, spec.blocks, spec.image_size, dtype, self._model)
                backbone, found = _load(key)
            if found != adapter.backbone_fingerprint:
                raise AdapterError(f"the adapter was trained on other weights than those of {spec.backbone}")
            self.weights = backbone | self.weights
        self._program = compiled.cached(
            f"{spec} {spec.source} {adapter.outputs} {dtype} {_shapes(adapter.weights)}", self._build
        )

    def __call__(self, pixels: UInt8[np.ndarray, "batch size size 3"]) -> Scores:
        each = jax.device_get([self._program(self.weights, picture[None]) for picture in pixels])
        logits, evidence = jax.tree.map(lambda *parts: np.concatenate(parts), *each)
        if evidence is not None and evidence.ndim == 3:
            side = math.isqrt(evidence.shape[1])  # any CLS or prompt tokens come first
            evidence = evidence[:, -side * side :].reshape(len(pixels), side, side, -1)
        return Scores(self.adapter.calibration(logits), evidence)

    def _build(self) -> jax.stages.Compiled:
        """A cached program has passed this check, since the weights' shapes are part of its key."""
        model, size = self._model, self.adapter.spec.image_size
        wanted = _shapes({path: array for path, array in model.shapes().items() if model.is_exported(path)})
        found = _shapes(self.adapter.weights)
        if wrong := sorted(path for path in wanted | found if wanted.get(path) != found.get(path)):
            raise AdapterError(f"the adapter's weights do not fit its config, starting with {wrong[0]}")
        return jax.jit(model.apply).lower(self.weights, np.zeros((1, size, size, 3), np.uint8)).compile()


@dataclasses.dataclass(frozen=True)
class _Backbone:
    """What decides the pretrained weights. Adapters that agree on it, as the two that ship do, share one copy."""

    name: str
    weights_file: str
    blocks: int
    image_size: int
    dtype: str
    model: Classifier = dataclasses.field(compare=False)


@functools.lru_cache(maxsize=2)
def _load(backbone: _Backbone) -> tuple[Weights, str]:
    arrays = backbone.model.pretrained()
    found = fingerprint(arrays)
    # Each array is let go once it is on the device, which halves the peak.
    return {path: jax.device_put(backbone.model.as_held(path, arrays.pop(path))) for path in list(arrays)}, found


def _shapes(weights: Weights) -> dict[str, tuple[int, ...]]:
    return {path: weights[path].shape for path in sorted(weights)}
