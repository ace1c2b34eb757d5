"""The losses, by name. Each gives one number for a batch, and ignores the targets that are not `known`."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Bool, Float

Rows = Float[Array, "batch outputs"]
Cells = Float[Array, "batch rows columns outputs"]
Known = Bool[Array, "batch outputs"]
Loss = Float[Array, ""]
_FEW_CELLS = 16  # a part much smaller than this, over a batch, counts for less


def sigmoid(logits: Rows, targets: Rows, known: Known) -> Loss:
    return jnp.where(known, optax.sigmoid_binary_cross_entropy(logits, targets), 0).mean()


def focal(logits: Rows, targets: Rows, known: Known) -> Loss:
    return jnp.where(known, optax.sigmoid_focal_loss(logits, targets, gamma=2.0), 0).mean()


def balanced_softmax(logits: Rows, targets: Rows, known: Known) -> Loss:
    """log(1 + sum of exp(-logit) over the true outputs) + log(1 + sum of exp(logit) over the false ones).

    A picture's few true outputs count as much as its many false ones, and zero divides the two.
    """

    def side(values: Rows, members: Array) -> Float[Array, " batch"]:
        return jax.nn.logsumexp(jnp.pad(jnp.where(members & known, values, -jnp.inf), ((0, 0), (0, 1))), axis=1)

    return (side(-logits, targets > 0) + side(logits, targets == 0)).mean()


def ranking(logits: Rows, targets: Rows, known: Known) -> Loss:
    """Softmax cross-entropy, with the mass spread over a picture's true labels."""
    logits, targets = jnp.where(known, logits, -1e9), targets * known
    return optax.softmax_cross_entropy(logits, targets / jnp.maximum(targets.sum(1, keepdims=True), 1)).mean()


def cell_sigmoid(logits: Cells, targets: Cells, known: Known) -> Loss:
    """Half the logarithms of optax's form, which tells on a million cells."""
    return jnp.where(known, (jax.nn.softplus(logits) - logits * targets).mean((1, 2)), 0).mean()


def dice(logits: Cells, targets: Cells, known: Known) -> Loss:
    """Each part counts alike over the batch, however thin. With squares, a soft target is its own optimum."""

    def total(cells: Cells) -> Float[Array, " outputs"]:
        return jnp.where(known, cells.sum((1, 2)), 0).sum(0)

    scores, true = jax.nn.sigmoid(logits), total(targets**2)
    # A rare part is absent from most batches; at full weight those would teach the model never to mark it.
    overlap = jnp.where(true > 0, 1, 0.25) * total((scores - targets) ** 2) / (total(scores**2) + true + _FEW_CELLS)
    # The sigmoid's slope fades below -2, where a part that was given up would stay; this keeps up the pull.
    missed = 0.2 * total(targets**2 * jax.nn.relu(-2 - logits)) / (true + _FEW_CELLS)
    return (overlap + missed).mean()


LOSSES: dict[str, Callable[[Rows, Rows, Known], Loss]] = {
    "sigmoid": sigmoid,
    "focal": focal,
    "balanced_softmax": balanced_softmax,
}
