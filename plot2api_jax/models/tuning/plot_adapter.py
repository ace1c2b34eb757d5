"""Plot-Adapter V1 and V2: project down, mix neighbours, re-weight channels, project up."""

import math
from typing import Literal

import flax.linen as nn
import jax.numpy as jnp
from einops import rearrange
from jaxtyping import Array, Float

from plot2api_jax.models.tuning.convolution_block import (
    ChannelMixer,
    ConvolutionBlock,
    Gate,
    TokenMixer,
    fan_in_uniform,
)
from plot2api_jax.models.vit import Tokens, Tuning

Start = Literal["uniform", "zeros"]


class PlotAdapter(Tuning):
    """What both versions share; they differ in `down` and `up`."""

    scale: float = 0.1
    dropout: float = 0.1
    normed_input: bool = True  # the paper reads LN(x); the authors' code reads x
    token_mixer: TokenMixer = "3x3"
    attention: Gate = "channel"
    channel_mixer: ChannelMixer = "narrow"

    @property
    def fixed_blocks(self) -> int:
        return self.first_block + 1

    def setup(self) -> None:
        parts = (self.token_mixer, self.attention, self.channel_mixer)
        self.convolution = {str(index): ConvolutionBlock(*parts) for index in self.adapted}
        self.drop = nn.Dropout(self.dropout)

    def down(self, index: int, x: Tokens) -> Float[Array, "batch tokens size"]:
        raise NotImplementedError

    def up(self, index: int, h: Float[Array, "batch tokens size"]) -> Tokens:
        raise NotImplementedError

    def beside_mlp(self, index: int, x: Tokens, normed: Tokens, train: bool) -> Tokens:
        h = self.down(index, normed if self.normed_input else x)
        prefix = self.architecture.prefix_tokens
        if patches := h.shape[1] - prefix:
            grid = rearrange(h[:, prefix:], "b (h w) c -> b h w c", h=math.isqrt(patches))
            mixed = rearrange(self.convolution[str(index)](grid, train), "b h w c -> b (h w) c")
            h = jnp.concatenate([h[:, :prefix], mixed], axis=1)
        return self.scale * self.up(index, self.drop(h, deterministic=not train))


class PlotAdapterV1(PlotAdapter):
    """Each block has its own two projections."""

    def setup(self) -> None:
        super().setup()
        width = self.architecture.width
        self.project_down = {str(i): nn.Dense(self.size, kernel_init=fan_in_uniform(width)) for i in self.adapted}
        self.project_up = {str(i): nn.Dense(width, kernel_init=nn.initializers.zeros) for i in self.adapted}

    def down(self, index: int, x: Tokens) -> Float[Array, "batch tokens size"]:
        return self.project_down[str(index)](x)

    def up(self, index: int, h: Float[Array, "batch tokens size"]) -> Tokens:
        return self.project_up[str(index)](h)


class Rescaled(nn.Module):
    """x @ (W * C) + B, for a matrix W that belongs to someone else."""

    start: Start = "uniform"

    @nn.compact
    def __call__(self, x: Array, matrix: Float[Array, "inputs outputs"]) -> Array:
        outputs = matrix.shape[1]
        init = nn.initializers.xavier_uniform() if self.start == "uniform" else nn.initializers.zeros
        scale = self.param("C", lambda key: init(key, (1, outputs))[0])
        return x @ (matrix * scale) + self.param("B", nn.initializers.zeros, (outputs,))


class PlotAdapterV2(PlotAdapter):
    """One matrix Ws serves every projection, each with its own scale C and bias B."""

    down_start: Start = "uniform"  # how C starts; B starts at zero
    up_start: Start = "uniform"

    def setup(self) -> None:
        super().setup()
        self.shared = self.param("Ws", nn.initializers.xavier_uniform(), (self.architecture.width, self.size))
        self.project_down = {str(index): Rescaled(self.down_start) for index in self.adapted}
        self.project_up = {str(index): Rescaled(self.up_start) for index in self.adapted}

    def down(self, index: int, x: Tokens) -> Float[Array, "batch tokens size"]:
        return self.project_down[str(index)](x, self.shared)

    def up(self, index: int, h: Float[Array, "batch tokens size"]) -> Tokens:
        return self.project_up[str(index)](h, self.shared.T)
