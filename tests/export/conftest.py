import dataclasses

import numpy as np
import pytest

from plot2api_jax.adapters.adapter import Calibration
from plot2api_jax.adapters.files import load_adapter
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.pretrained import fingerprint
from plot2api_jax.models.spec import ModelSpec


@pytest.fixture(scope="session")
def random_adapter(tiny_adapter):
    """Makes an adapter like `tiny_adapter`, but for the given keys of its model, with an uneven calibration."""
    base = load_adapter(tiny_adapter)

    def make(**changes):
        spec = ModelSpec.from_dict(base.spec.to_dict() | changes)
        model, rng = Classifier(spec, base.outputs), np.random.default_rng(0)

        def weight(path, shape):
            if path.endswith(("scale", "var", "deviation")):
                return rng.uniform(0.5, 1.2, shape)
            return rng.normal(0, np.prod(shape[:-1]) ** -0.5 if len(shape) > 1 else 0.3, shape)

        shapes = {path: array.shape for path, array in sorted(model.shapes().items()) if model.is_exported(path)}
        weights = {path: weight(path, shape).astype(np.float32) for path, shape in shapes.items()}
        weights["params/head/bias"][-1] = 5
        biases, thresholds = rng.normal(0, 0.3, base.outputs), rng.uniform(0.4, 0.8, base.outputs)
        calibration = Calibration(1.3, tuple(biases.tolist()), tuple(thresholds.tolist()))
        trained_on = fingerprint(model.pretrained())
        return dataclasses.replace(
            base, spec=spec, backbone_fingerprint=trained_on, weights=weights, calibration=calibration
        )

    return make
