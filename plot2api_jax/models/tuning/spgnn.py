"""SPGNN: full tuning, guided in training by a branch that compares each picture with the APIs' word vectors."""

import flax.linen as nn
import jax.numpy as jnp
from einops import rearrange
from jaxtyping import Array, Float

from plot2api_jax.models.tuning.baselines import FullTuning
from plot2api_jax.models.tuning.convolution_block import dense
from plot2api_jax.models.tuning.word_vectors import word_vectors

RELATION_WIDTH = 256


class Spgnn(FullTuning):
    alpha: float = 1.0  # the weight of the relation scores' loss
    vectors: str = ""  # an HDF5 or word2vec text file; empty for the default embedding

    trainable = ("backbone/.*", "semantic/.*")


class SemanticBranch(nn.Module):
    labels: tuple[str, ...]  # read only when the weights are made
    file: str

    @nn.compact
    def __call__(self, pooled: Float[Array, "batch width"]) -> Float[Array, "batch classes"]:
        vectors = self.variable("constants", "vectors", lambda: jnp.asarray(word_vectors(self.labels, self.file))).value
        translated = nn.relu(dense(pooled, vectors.size, "translation"))
        translated = rearrange(translated, "b (classes d) -> b classes d", classes=len(vectors))
        pairs = jnp.concatenate([translated, jnp.broadcast_to(vectors, translated.shape)], axis=-1)
        return dense(nn.relu(dense(pairs, RELATION_WIDTH, "relation_in")), 1, "relation_out")[..., 0]
