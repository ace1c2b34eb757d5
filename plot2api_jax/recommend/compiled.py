"""An adapter on its backbone, as ONNX in 8 bits: the fixed blocks are one program, and all that was trained another.

The adapters that ship have the same fixed blocks, and so share nearly all of their memory and of their first run.
"""

import dataclasses
import functools
import threading
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import UInt8

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.runtime import Model, Program, compiled, digest

_loading = threading.Lock()


class CompiledModel:
    def __init__(self, adapter: Adapter) -> None:
        backbone = _backbone_key(adapter)
        with _loading:
            self.lower = _lower_program(_Keyed(backbone, adapter))
        key = f"{backbone} {adapter.spec!r} {digest(adapter.weights)}"
        name = adapter.catalogue.name if adapter.catalogue else "adapter"
        self.upper = compiled(name, key, functools.partial(_upper, _portable(adapter)))

    def __call__(self, pixels: UInt8[np.ndarray, "1 size size 3"]) -> list[np.ndarray]:
        """The logits, and then the evidence if the head gives any."""
        return self.upper(*self.lower(pixels))


def _backbone_key(adapter: Adapter) -> str:
    """All that decides the fixed blocks' output."""
    spec = adapter.spec
    # A folder's files can change, so a cached program does not vouch for them.
    files = [] if spec.source.revision else sorted(Path(spec.backbone).glob("model.safetensors"))
    state = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    shape = (spec.image_size, spec.mean, spec.std, spec.blocks, spec.method, spec.first_block)
    return repr((spec.source, state, adapter.backbone_fingerprint, shape))


@dataclasses.dataclass(frozen=True)
class _Keyed:
    key: str
    adapter: Adapter = dataclasses.field(compare=False)


@functools.lru_cache(maxsize=2)
def _lower_program(backbone: _Keyed) -> Program:
    return compiled("backbone", backbone.key, functools.partial(_lower, _portable(backbone.adapter)))


def _portable(adapter: Adapter) -> Adapter:
    """What the converting process needs."""
    return dataclasses.replace(adapter, catalogue=None)


def _lower(adapter: Adapter) -> Model:
    import jax.numpy as jnp

    from plot2api_jax.recommend.flax_model import FlaxModel
    from plot2api_jax.runtime.samples import sample_plots

    model, samples = FlaxModel(adapter), sample_plots(adapter.spec.preprocessing)

    def features(weights: Any, pixels: Any) -> list[Any]:
        return [jnp.stack(model.classifier.features(weights, pixels), axis=1)]

    return Model(features, model.weights, samples[:1], samples)


def _upper(adapter: Adapter) -> Model:
    import jax

    from plot2api_jax.recommend.flax_model import FlaxModel

    lower, classifier = _lower(adapter), FlaxModel(adapter).classifier
    (features,) = jax.eval_shape(lower.function, lower.weights, lower.example)

    def predict(weights: Any, features: Any) -> list[Any]:
        return jax.tree.leaves(classifier.apply(weights, (features[:, 0], features[:, 1])))

    # A head alone is a hundredth of the work, and stays in float32.
    has_blocks = classifier.fixed_blocks < adapter.spec.blocks
    samples = np.asarray(jax.jit(lower.function)(lower.weights, lower.samples)[0]) if has_blocks else None
    return Model(predict, lower.weights, features, samples)
