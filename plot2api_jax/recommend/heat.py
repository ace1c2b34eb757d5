"""Where in a picture each API was seen."""

import itertools

import numpy as np
from jaxtyping import Float, UInt8

from plot2api_jax.recommend.result import Heat
from plot2api_jax.recommend.scorer import Scorer

Evidence = Float[np.ndarray, "rows columns outputs"]
_CELLS = 6


def heat(evidence: Float[np.ndarray, "rows columns *outputs"]) -> Heat:
    """Evidence is known up to a constant, so the typical place counts as none and the best as 1."""
    ranked = np.sort(evidence.reshape(-1, *evidence.shape[2:]), 0)  # `np.median` would import NumPy's masked arrays
    above = np.maximum(evidence - (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2, 0)
    best = above.max((0, 1))
    return above / np.where(best, best, 1)


def occlusion(scorer: Scorer, pixels: UInt8[np.ndarray, "size size 3"]) -> Evidence:
    """How far each logit falls when one cell of the picture is painted over with its background."""
    whole = scorer(pixels[None]).logits[0]
    background = np.median(pixels, axis=(0, 1))
    edges = np.linspace(0, len(pixels), _CELLS + 1).round().astype(int)
    falls = []
    for (top, bottom), (left, right) in itertools.product(itertools.pairwise(edges), repeat=2):
        covered = pixels.copy()
        covered[top:bottom, left:right] = background
        falls.append(whole - scorer(covered[None]).logits[0])
    return np.reshape(falls, (_CELLS, _CELLS, -1))
