"""Tokens to one logit for each API."""

from typing import NamedTuple

import flax.linen as nn
import jax
from jaxtyping import Array, Float

from plot2api_jax.models.vit import Tokens


class Prediction(NamedTuple):
    logits: Float[Array, "batch classes"]
    evidence: Float[Array, "batch tokens classes"] | None  # each token's part in each logit, up to a constant


class Head(nn.Module):
    """Every head ends in a `bias`, which training starts at the log-odds of each class."""

    classes: int
    size: int
    dropout: float

    def with_bias(self, logits: Float[Array, "batch classes"]) -> Float[Array, "batch classes"]:
        return logits + self.param("bias", nn.initializers.zeros, (self.classes,))

    def per_class(self, x: Array, name: str) -> Array:
        return nn.Dense(self.classes, use_bias=False, kernel_init=nn.initializers.zeros, name=name)(x)

    def standardised(self, x: Tokens) -> Tokens:
        """Evens out tokens, then channels: a few of each are a hundred times larger than the rest.

        The channel statistics are measured once, on the batch that the head is initialised with.
        """
        x = jax.nn.standardize(x)
        mean = self.variable("statistics", "mean", lambda: x.mean((0, 1)))
        deviation = self.variable("statistics", "deviation", lambda: x.std((0, 1)) + 1e-3)
        return (x - mean.value) / deviation.value


class ClsHead(Head):
    """The paper's head: the CLS token into a linear layer."""

    @nn.compact
    def __call__(self, x: Tokens, train: bool) -> Prediction:
        return Prediction(self.with_bias(self.per_class(x[:, 0], "linear")), None)


class MeanHead(Head):
    """A linear layer on the mean token."""

    @nn.compact
    def __call__(self, x: Tokens, train: bool) -> Prediction:
        evidence = self.per_class(self.standardised(x), "linear") / x.shape[1]
        return Prediction(self.with_bias(evidence.sum(1)), evidence)


class AttentionHead(Head):
    """Each API pools the tokens that it attends to, so a thin mark or a small panel is not averaged away."""

    @nn.compact
    def __call__(self, x: Tokens, train: bool) -> Prediction:
        x = self.standardised(x)
        x = nn.Dropout(self.dropout, broadcast_dims=(1,))(x, deterministic=not train)
        hidden = nn.gelu(nn.Dense(self.size, name="hidden")(x))
        # The whole picture's summary lets a mark be read in its context.
        hidden += nn.gelu(nn.Dense(self.size, name="context")(hidden.mean(1, keepdims=True)))
        # A token's vote is also its weight: separate attention weights did worse on pictures of another source.
        votes = self.per_class(hidden, "votes")
        evidence = jax.nn.softmax(votes, axis=1) * votes
        return Prediction(self.with_bias(evidence.sum(1) + self.per_class(x.mean(1), "linear")), evidence)


HEADS: dict[str, type[Head]] = {"cls": ClsHead, "mean": MeanHead, "attention": AttentionHead}
