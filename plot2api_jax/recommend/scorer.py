"""An adapter on its backbone: pixels to calibrated logits."""

import functools
import math
import threading
from collections.abc import Callable
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Float, UInt8

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.errors import AdapterError
from plot2api_jax.models.classifier import Classifier, Features, Weights
from plot2api_jax.models.pretrained import fingerprint
from plot2api_jax.models.spec import ModelSpec

_loading = threading.Lock()


class Scores(NamedTuple):
    logits: Float[np.ndarray, "batch outputs"]
    evidence: Float[np.ndarray, "batch rows columns outputs"] | None  # None for a CLS head


class Scorer:
    """Holds no state that a call changes, so threads may share it."""

    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        model = Classifier(adapter.spec, adapter.outputs)
        with _loading:
            backbone, found, self._features = _shared_backbone(adapter.spec)
        if found != adapter.backbone_fingerprint:
            raise AdapterError(f"the adapter was trained on other weights than those of {adapter.spec.backbone}")
        _check_weights(model, adapter)
        self.weights = backbone | jax.device_put(adapter.weights)
        self._apply = jax.jit(model.apply)

    def __call__(self, pixels: UInt8[np.ndarray, "batch size size 3"]) -> Scores:
        logits, evidence = jax.device_get(self._apply(self.weights, self._features(pixels)))
        if evidence is not None and evidence.ndim == 3:
            side = math.isqrt(evidence.shape[1])  # any CLS or prompt tokens come first
            evidence = evidence[:, -side * side :].reshape(len(pixels), side, side, -1)
        return Scores(self.adapter.calibration(logits), evidence)


@functools.lru_cache(maxsize=2)
def _shared_backbone(spec: ModelSpec) -> tuple[Weights, str, Callable[[np.ndarray], Features]]:
    """Adapters of one shape, such as the two that ship, load and compile their backbone once."""
    model = Classifier(spec, 1)
    arrays = model.pretrained()
    found = fingerprint(arrays)
    weights = {path: jax.device_put(arrays.pop(path)) for path in list(arrays)}
    return weights, found, functools.partial(jax.jit(model.features), weights)


def _check_weights(model: Classifier, adapter: Adapter) -> None:
    wanted = {path: array.shape for path, array in model.shapes().items() if not model.is_frozen(path)}
    found = {path: array.shape for path, array in adapter.weights.items()}
    if wrong := sorted(path for path in wanted | found if wanted.get(path) != found.get(path)):
        raise AdapterError(f"the adapter's weights do not fit its config, starting with {wrong[0]}")
