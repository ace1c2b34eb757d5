"""The tuning methods that Plot-Adapter is compared with."""

from typing import ClassVar, Literal

import flax.linen as nn
import jax.numpy as jnp
from einops import repeat
from jaxtyping import Array, Float

from plot2api_jax.models.tuning.convolution_block import fan_in_uniform
from plot2api_jax.models.vit import Tokens, Tuning


class LinearProbe(Tuning):
    """The head alone is trained."""

    @property
    def fixed_blocks(self) -> int:
        return self.blocks


class FullTuning(Tuning):
    """Every weight from `first_block` up; from block 0, the embeddings too."""

    trainable: ClassVar[tuple[str, ...]] = ("backbone/.*",)


class DeepPrompts(Tuning):
    """Deep VPT: each block also attends to `size` learnt tokens.

    The next block replaces them, so their own outputs are never computed; and they have no position, so they go last.
    """

    def setup(self) -> None:
        shape = self.architecture
        init = fan_in_uniform((3 * shape.patch**2 + shape.width) / 6)  # Xavier's bound for the patch embedding
        self.prompts = self.param("prompts", init, (len(self.adapted), self.size, shape.width))

    def before_block(self, index: int, x: Tokens) -> Float[Array, "batch more_tokens width"]:
        return jnp.concatenate(
            [x, repeat(self.prompts[index - self.first_block], "n d -> b n d", b=x.shape[0])], axis=1
        )


class AdaptFormer(Tuning):
    """A plain bottleneck beside each MLP."""

    scale: float = 0.1
    dropout: float = 0.1
    # Its own paper feeds it x, and Plot-Adapter's LN(x). Not `normed_input`, which stored adapters set and ignore.
    reads: Literal["x", "normed"] = "x"

    @property
    def fixed_blocks(self) -> int:
        return self.first_block + 1

    @nn.compact
    def beside_mlp(self, index: int, x: Tokens, normed: Tokens, train: bool) -> Tokens:
        width, x = self.architecture.width, normed if self.reads == "normed" else x
        h = nn.relu(nn.Dense(self.size, kernel_init=fan_in_uniform(width), name=f"project_down_{index}")(x))
        h = nn.Dropout(self.dropout, name=f"drop_{index}")(h, deterministic=not train)
        return self.scale * nn.Dense(width, kernel_init=nn.initializers.zeros, name=f"project_up_{index}")(h)
