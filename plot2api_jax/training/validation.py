"""What validation pictures say of a checkpoint."""

import numpy as np
from jaxtyping import Float

from plot2api_jax.data.corpus import Corpus
from plot2api_jax.evaluation.metrics import Scored, mean


def picture_weights(corpus: Corpus) -> Float[np.ndarray, " pictures"]:
    """Real and generated pictures count the same in all, however many there are of each."""
    generated = _generated(corpus)
    return 1 / np.where(generated, generated.sum(), (~generated).sum())


def validate(corpus: Corpus, logits: Float[np.ndarray, "pictures outputs"]) -> dict[str, float]:
    """`score` picks the best checkpoint: mAP and top-1 alike, on real and generated pictures alike.

    The loss breaks ties, which are common on a small set.
    """
    figures: dict[str, float | None] = {}
    generated = _generated(corpus)
    for kind, rows in (("real", np.flatnonzero(~generated)), ("generated", np.flatnonzero(generated))):
        scored = Scored(corpus.labels, logits[rows], [corpus.validation[row].labels for row in rows])
        figures |= {f"{kind}_map": mean(scored.ap()), f"{kind}_top1": scored.top1(corpus.labels)}
    known = {name: value for name, value in figures.items() if value is not None}
    loss = float((np.logaddexp(0, logits) - logits * corpus.targets(corpus.validation)).mean())
    return known | {"validation_loss": loss, "score": float(np.mean(list(known.values()))) - loss}


def _generated(corpus: Corpus) -> np.ndarray:
    return np.array([source.generated for source in corpus.sources for _ in source.validation])
