"""Which APIs a picture's scores recommend."""

import numpy as np
from jaxtyping import Bool, Float

from plot2api_jax.adapters.adapter import Adapter, sigmoid


def recommended(adapter: Adapter, logits: Float[np.ndarray, "pictures outputs"]) -> Bool[np.ndarray, "pictures labels"]:
    """Those at or above their thresholds. A plot detector overrules them: nothing for no plot, the best for a plot."""
    labels = len(adapter.labels)
    passed = sigmoid(logits) >= np.array(adapter.calibration.thresholds)
    if not adapter.detects_plots:
        return passed
    best = np.arange(labels) == logits[:, :labels].argmax(1, keepdims=True)
    return (passed[:, :labels] | best) & passed[:, labels:]
