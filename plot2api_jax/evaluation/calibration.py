"""Fits scores and thresholds on validation pictures."""

import numpy as np
from jaxtyping import Float

from plot2api_jax.adapters.adapter import Calibration, sigmoid

# Priors, in units of pictures, so that a class with two validation pictures stays near where training left it.
_BIAS_PRIOR, _SCALE_PRIOR, _THRESHOLD_PRIOR = 3.0, 3.0, 0.1
_CANDIDATES = np.arange(20, 81, 5) / 100
# Users bring other kinds of non-plots than validation has, so the plot detector's threshold starts high. It is lowered
# until it turns away at most this share of validation plots.
_PLOT_THRESHOLD, _PLOTS_REFUSED = 0.7, 0.005


def calibrate(
    logits: Float[np.ndarray, "pictures outputs"],
    truth: Float[np.ndarray, "pictures outputs"],
    weights: Float[np.ndarray, " pictures"],
    detects_plots: bool,
) -> Calibration:
    """One scale and a bias for each output by maximum likelihood; then each threshold for the best F1."""
    logits, weights = logits.astype(np.float64), weights[:, None] / weights.mean()
    scale, biases = 1.0, np.zeros(logits.shape[1])
    for _ in range(200):  # Newton steps, halved and bounded because the two are solved for apart
        scores = sigmoid(scale * logits + biases)
        error, curvature = weights * (scores - truth), weights * scores * (1 - scores)
        biases -= ((error.sum(0) + _BIAS_PRIOR * biases) / (curvature.sum(0) + _BIAS_PRIOR) / 2).clip(-0.2, 0.2)
        step = ((error * logits).sum() + _SCALE_PRIOR * (scale - 1)) / ((curvature * logits**2).sum() + _SCALE_PRIOR)
        scale = max(0.05, scale - float(np.clip(step / 2, -0.1, 0.1)))
    scores = sigmoid(scale * logits + biases)
    chosen = (scores >= _CANDIDATES[:, None, None]) * weights
    positives = (truth * weights).sum(0)
    f1 = 2 * (chosen * truth).sum(1) / (chosen.sum(1) + positives + 1e-9)
    pull = _THRESHOLD_PRIOR * np.abs(_CANDIDATES - 0.5)[:, None] * (1 + 50 / (positives + 1))
    thresholds = _CANDIDATES[(f1 - pull).argmax(0)]
    if detects_plots:
        thresholds[-1] = min(_PLOT_THRESHOLD, np.quantile(scores[truth[:, -1] > 0, -1], _PLOTS_REFUSED))
    return Calibration(round(scale, 4), tuple(biases.round(4).tolist()), tuple(thresholds.round(4).tolist()))
