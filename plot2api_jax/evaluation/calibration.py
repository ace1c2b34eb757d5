"""Fits scores, thresholds and the floor on validation pictures."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
from jaxtyping import Float

from plot2api_jax.adapters.adapter import Adapter, Calibration, sigmoid
from plot2api_jax.models.outputs import Target, joined, joined_targets
from plot2api_jax.recommend.decision import recommended

Logits = Float[np.ndarray, "pictures outputs"]
Weights = Float[np.ndarray, " pictures"]
# Priors, in units of pictures, so that a class with two validation pictures stays near where training left it.
_BIAS_PRIOR, _SCALE_PRIOR, _THRESHOLD_PRIOR, _EXACT_PRIOR = 3.0, 3.0, 0.1, 10.0
_CANDIDATES, _EXACT_CANDIDATES = np.arange(20, 81, 5) / 100, np.arange(20, 96, 5) / 100
# Users bring other kinds of non-plots than validation has, so the plot detector's threshold starts high, or at even
# odds where a floor backs it up. It is then lowered until it turns away at most this share of validation plots.
_PLOT_THRESHOLD, _PLOTS_REFUSED = 0.7, 0.005
# The floor is as high as it can be while it leaves at most this share of validation plots without an answer. Users'
# pictures are less familiar than those, and several times as many of them fall below it.
_FLOORS, _UNANSWERED = np.arange(30, 0, -1) / 100, 0.002
# Calls that draw the same picture as a more usual one, and the threshold that they start from.
_USUAL = {
    "matplotlib": {"pcolormesh": "imshow", "stairs": "step"},
    "ggplot2": {"path": "line", "freqpoly": "line", "raster": "tile", "map": "polygon", "spoke": "segment"},
}
_RARER_THRESHOLD = 0.75


def calibrated(adapter: Adapter, logits: Logits, targets: Mapping[str, Target], weights: Weights, aim: str) -> Adapter:
    """The thresholds give each label its best F1 or, with the aim "exact", the most wholly right answers."""
    logits, weights = logits.astype(np.float64), weights / weights.mean()
    truth, known = joined_targets(targets)
    scale, biases = _most_likely(logits, truth, weights[:, None] * known)
    scores = adapter.named(sigmoid(scale * logits + biases))
    thresholds = {"apis": _best_f1(scores["apis"], targets["apis"], weights), "plot": np.zeros(0)}
    if adapter.detects_plots:
        plots = scores["plot"][targets["plot"].values > 0]
        # A little below a plot's own score, so that rounding does not turn that plot away.
        lowest = np.quantile(plots, _PLOTS_REFUSED, method="lower") - 1e-3
        thresholds["plot"] = np.clip([lowest], 0, 0.5 if aim == "exact" else _PLOT_THRESHOLD)
    fitted = Calibration(round(scale, 4), _rounded(biases), _rounded(joined(thresholds)))
    adapter = dataclasses.replace(adapter, calibration=fitted)
    if aim == "exact":
        adapter = _most_exact(adapter, fitted(logits), targets["apis"], weights)
        adapter = _floored(adapter, fitted(logits), weights * targets["apis"].values.any(1))
    return adapter


def _most_likely(logits: Logits, truth: Logits, weights: Logits) -> tuple[float, Float[np.ndarray, " outputs"]]:
    """One scale, and a bias for each output."""
    scale, biases = 1.0, np.zeros(logits.shape[1])
    for _ in range(200):  # Newton steps, halved and bounded because the two are solved for apart
        scores = sigmoid(scale * logits + biases)
        error, curvature = weights * (scores - truth), weights * scores * (1 - scores)
        biases -= ((error.sum(0) + _BIAS_PRIOR * biases) / (curvature.sum(0) + _BIAS_PRIOR) / 2).clip(-0.2, 0.2)
        step = ((error * logits).sum() + _SCALE_PRIOR * (scale - 1)) / ((curvature * logits**2).sum() + _SCALE_PRIOR)
        scale = max(0.05, scale - float(np.clip(step / 2, -0.1, 0.1)))
    return scale, biases


def _best_f1(
    scores: Float[np.ndarray, "pictures labels"], apis: Target, weights: Weights
) -> Float[np.ndarray, " labels"]:
    counts = weights[:, None] * apis.known
    chosen = (scores >= _CANDIDATES[:, None, None]) * counts
    positives = (apis.values * counts).sum(0)
    f1 = 2 * (chosen * apis.values).sum(1) / (chosen.sum(1) + positives + 1e-9)
    pull = _THRESHOLD_PRIOR * np.abs(_CANDIDATES - 0.5)[:, None] * (1 + 50 / (positives + 1))
    return _CANDIDATES[(f1 - pull).argmax(0)]


def _most_exact(adapter: Adapter, logits: Logits, apis: Target, weights: Weights) -> Adapter:
    """One label at a time, since an answer is right or wrong as a whole."""
    pairs = _USUAL.get(adapter.catalogue.name, {}) if adapter.catalogue else {}
    usual = {rarer: label for rarer, label in pairs.items() if {rarer, label} <= set(adapter.labels)}
    adapter = _changed(adapter, usual=tuple(usual.items()))
    for label in adapter.labels * 2:
        trials = [
            _changed(adapter, thresholds=tuple((adapter.thresholds | {label: threshold}).values()))
            for threshold in _EXACT_CANDIDATES.tolist()
        ]
        right = [weights @ ((recommended(trial, logits) == apis.values) | ~apis.known).all(1) for trial in trials]
        pull = _EXACT_PRIOR * np.abs(_EXACT_CANDIDATES - (_RARER_THRESHOLD if label in usual else 0.5))
        adapter = trials[(right - pull).argmax()]
    return adapter


def _floored(adapter: Adapter, logits: Logits, plot_weights: Weights) -> Adapter:
    answered = plot_weights * recommended(adapter, logits).any(1)
    for floor in _FLOORS.tolist():
        trial = _changed(adapter, floor=floor)
        if answered @ ~recommended(trial, logits).any(1) <= _UNANSWERED * answered.sum():
            return trial
    return adapter


def _changed(adapter: Adapter, **changes: Any) -> Adapter:
    return dataclasses.replace(adapter, calibration=dataclasses.replace(adapter.calibration, **changes))


def _rounded(values: Float[np.ndarray, " outputs"]) -> tuple[float, ...]:
    return tuple(values.round(4).tolist())
