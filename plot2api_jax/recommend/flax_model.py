"""An adapter on its backbone, in JAX."""

import dataclasses
import functools
import threading

import jax
import numpy as np
from jaxtyping import UInt8

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.errors import AdapterError, ConfigError
from plot2api_jax.models.classifier import DTYPES, Classifier, Weights
from plot2api_jax.models.pretrained import fingerprint

_loading = threading.Lock()


class FlaxModel:
    """`weights` are the backbone's and the adapter's together, checked to fit each other."""

    def __init__(self, adapter: Adapter, dtype: str = "float32") -> None:
        if dtype not in DTYPES:
            raise ConfigError(f"dtype must be {' or '.join(DTYPES)}, not {dtype!r}")
        spec = adapter.spec
        self.classifier = model = Classifier(spec, adapter.outputs, dtype)
        self.weights = jax.device_put(adapter.weights)
        if not model.self_contained:
            with _loading:
                key = _Backbone(spec.backbone, spec.weights_file, spec.blocks, spec.image_size, dtype, model)
                backbone, found = _load(key)
            if found != adapter.backbone_fingerprint:
                raise AdapterError(f"the adapter was trained on other weights than those of {spec.backbone}")
            self.weights = backbone | self.weights
        _check_shapes(model, adapter.weights)
        self._apply = jax.jit(model.apply)

    def __call__(self, pixels: UInt8[np.ndarray, "1 size size 3"]) -> list[np.ndarray]:
        """The logits, and then the evidence if the head gives any."""
        return jax.tree.leaves(jax.device_get(self._apply(self.weights, pixels)))


def _check_shapes(model: Classifier, weights: Weights) -> None:
    wanted = {path: array.shape for path, array in model.shapes().items() if model.is_exported(path)}
    found = {path: array.shape for path, array in weights.items()}
    if wrong := sorted(path for path in wanted | found if wanted.get(path) != found.get(path)):
        raise AdapterError(f"the adapter's weights do not fit its config, starting with {wrong[0]}")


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
