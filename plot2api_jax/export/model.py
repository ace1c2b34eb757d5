"""What every export holds: one function from pixels to scores, its weights, and a description."""

from typing import Any

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.models.classifier import Classifier, Pixels, Weights
from plot2api_jax.models.outputs import IS_PLOT
from plot2api_jax.recommend.flax_model import FlaxModel

FORMAT_VERSION = 1
OUTPUTS = ("scores", "logits")


class ExportedModel:
    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter
        self.weights = FlaxModel(adapter).weights
        size = adapter.spec.image_size
        self.pixels = jax.ShapeDtypeStruct((*jax.export.symbolic_shape("batch"), size, size, 3), jnp.uint8)

    def __call__(self, weights: Weights, pixels: Pixels) -> tuple[Float[Array, "batch outputs"], ...]:
        """The `OUTPUTS`, calibrated."""
        model, calibration = Classifier(self.adapter.spec, self.adapter.outputs), self.adapter.calibration
        logits = calibration.scale * model.apply(weights, pixels).logits + jnp.array(calibration.biases)
        return jax.nn.sigmoid(logits), logits

    def description(self) -> dict[str, Any]:
        """All that a program needs beside the function. `docs/exporting.md` explains the keys."""
        adapter = self.adapter
        entries = adapter.catalogue.entries if adapter.catalogue else {}
        return {
            "format_version": FORMAT_VERSION,
            "image_size": adapter.spec.image_size,
            "trim": adapter.spec.trim,
            "labels": list(adapter.labels),
            "calls": [entries[label].call if label in entries else None for label in adapter.labels],
            "thresholds": [adapter.thresholds[label] for label in adapter.labels],
            "plot_threshold": adapter.thresholds.get(IS_PLOT),
            "floor": adapter.calibration.floor,
            "backbone": adapter.spec.backbone if adapter.spec.source.revision else None,
        } | ({"usual": dict(adapter.calibration.usual)} if adapter.calibration.usual else {})
