"""Which APIs a picture's scores recommend."""

import numpy as np
from jaxtyping import Bool, Float

from plot2api_jax.adapters.adapter import Adapter, sigmoid
from plot2api_jax.models.outputs import IS_PLOT

Logits = Float[np.ndarray, "pictures outputs"]


def is_plot(adapter: Adapter, logits: Logits) -> Bool[np.ndarray, " pictures"]:
    """Without a plot detector, every picture is one."""
    passed = sigmoid(adapter.named(logits)["plot"]) >= adapter.thresholds.get(IS_PLOT, 0)
    return np.asarray(passed.all(1))


def recommended(adapter: Adapter, logits: Logits) -> Bool[np.ndarray, "pictures labels"]:
    """Those at or above their thresholds. A plot detector overrules them: nothing for no plot, the best for a plot.

    Of two calls that draw the same picture, the rarer needs its threshold and the higher score, or else yields to the
    usual one. Nothing is recommended where even the best is below the adapter's floor.
    """
    apis, thresholds = adapter.named(logits)["apis"], adapter.thresholds
    scores = sigmoid(apis)
    passed = scores >= np.array([thresholds[label] for label in adapter.labels])
    chosen = passed | (adapter.detects_plots & (np.arange(len(adapter.labels)) == apis.argmax(1, keepdims=True)))
    for pair in adapter.calibration.usual:
        rarer, usual = map(adapter.labels.index, pair)
        wins = passed[:, rarer] & (apis[:, rarer] > apis[:, usual])
        chosen[:, usual] = (chosen[:, usual] | chosen[:, rarer]) & ~wins
        chosen[:, rarer] = wins
    sure = scores.max(1) >= (adapter.calibration.floor or 0)
    return chosen & (is_plot(adapter, logits) & sure)[:, None]
