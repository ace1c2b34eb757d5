"""Which APIs a picture's scores recommend."""

import numpy as np
from jaxtyping import Bool, Float

from plot2api_jax.adapters.adapter import Adapter, sigmoid


def recommended(adapter: Adapter, logits: Float[np.ndarray, "pictures outputs"]) -> Bool[np.ndarray, "pictures labels"]:
    """Those at or above their thresholds. A plot detector overrules them: nothing for no plot, the best for a plot.

    Nothing is recommended where even the best is below the adapter's floor.
    """
    labels, scores = len(adapter.labels), sigmoid(logits)
    passed = scores >= np.array(adapter.calibration.thresholds)
    sure = scores[:, :labels].max(1, keepdims=True) >= (adapter.calibration.floor or 0)
    if not adapter.detects_plots:
        return passed & sure
    best = np.arange(labels) == logits[:, :labels].argmax(1, keepdims=True)
    return (passed[:, :labels] | best) & passed[:, labels:] & sure
