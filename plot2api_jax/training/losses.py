"""The losses, by name. Each gives one number for a batch, as a mean over its pictures."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float

Rows = Float[Array, "batch outputs"]
Loss = Float[Array, ""]


def sigmoid(logits: Rows, targets: Rows) -> Loss:
    return optax.sigmoid_binary_cross_entropy(logits, targets).mean()


def focal(logits: Rows, targets: Rows) -> Loss:
    return optax.sigmoid_focal_loss(logits, targets, gamma=2.0).mean()


def balanced_softmax(logits: Rows, targets: Rows) -> Loss:
    """log(1 + sum of exp(-logit) over the true outputs) + log(1 + sum of exp(logit) over the false ones).

    A picture's few true outputs count as much as its many false ones, and zero divides the two.
    """

    def side(values: Rows, members: Array) -> Float[Array, " batch"]:
        return jax.nn.logsumexp(jnp.pad(jnp.where(members, values, -jnp.inf), ((0, 0), (0, 1))), axis=1)

    return (side(-logits, targets > 0) + side(logits, targets == 0)).mean()


def ranking(logits: Rows, targets: Rows) -> Loss:
    """Softmax cross-entropy, with the mass spread over a picture's true labels."""
    return optax.softmax_cross_entropy(logits, targets / jnp.maximum(targets.sum(1, keepdims=True), 1)).mean()


LOSSES: dict[str, Callable[[Rows, Rows], Loss]] = {
    "sigmoid": sigmoid,
    "focal": focal,
    "balanced_softmax": balanced_softmax,
}
