"""What validation pictures say of a checkpoint."""

import numpy as np
from jaxtyping import Float

from plot2api_jax.data.corpus import Corpus
from plot2api_jax.evaluation.metrics import Scored, mean
from plot2api_jax.models.outputs import joined_targets

_LOSS_WEIGHTS = {"blend": 1.0, "map": 0.01}


def picture_weights(corpus: Corpus) -> Float[np.ndarray, " pictures"]:
    """Real and generated pictures count the same in all, however many there are of each."""
    generated = _generated(corpus)
    return 1 / np.where(generated, generated.sum(), (~generated).sum())


def validate(corpus: Corpus, logits: Float[np.ndarray, "pictures outputs"], select: str = "blend") -> dict[str, float]:
    """`score` picks the best checkpoint, by real and generated pictures alike. A blend is of mAP and top-1 alike.

    The loss breaks ties, which are common on a small set.
    """
    figures: dict[str, float | None] = {}
    generated = _generated(corpus)
    for kind, rows in (("real", np.flatnonzero(~generated)), ("generated", np.flatnonzero(generated))):
        scored = Scored(corpus.labels, logits[rows], [corpus.validation[row].labels for row in rows])
        figures |= {f"{kind}_map": mean(scored.ap()), f"{kind}_top1": scored.top1(corpus.labels)}
    found = {name: value for name, value in figures.items() if value is not None}
    truth, known = joined_targets(corpus.targets(corpus.validation))
    loss = float(((np.logaddexp(0, logits) - logits * truth) * known).mean())
    counted = [value for name, value in found.items() if select == "blend" or name.endswith("_map")]
    return found | {"validation_loss": loss, "score": float(np.mean(counted)) - loss * _LOSS_WEIGHTS[select]}


def _generated(corpus: Corpus) -> np.ndarray:
    return np.array([source.generated for source in corpus.sources for _ in source.validation])
