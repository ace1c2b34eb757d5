"""Plot-Adapter's convolution block. The first value of each choice is the paper's; the others are its ablations."""

from typing import Literal

import flax.linen as nn
import jax
import jax.numpy as jnp
from einops import reduce
from jaxtyping import Array

from plot2api_jax.models.depthwise import Grid, convolution, depthwise

TokenMixer = Literal["3x3", "3x3+5x5+7x7", "stacked"]
Gate = Literal["channel", "spatial"]
ChannelMixer = Literal["narrow", "single", "wide"]


def fan_in_uniform(fan_in: float) -> nn.initializers.Initializer:
    """PyTorch's default for weights and biases alike: uniform within 1/sqrt(fan-in)."""
    bound = fan_in**-0.5
    return lambda key, shape, dtype=jnp.float32: jax.random.uniform(key, shape, dtype, -bound, bound)  # type: ignore


def dense(x: Array, features: int, name: str, bias: bool = True) -> Array:
    init = fan_in_uniform(x.shape[-1])
    return nn.Dense(features, use_bias=bias, kernel_init=init, bias_init=init, name=name)(x)


class Depthwise(nn.Module):
    side: int

    @nn.compact
    def __call__(self, x: Grid) -> Grid:
        init, size = fan_in_uniform(self.side**2), x.shape[-1]
        return depthwise(x, self.param("kernel", init, (self.side, self.side, size))) + self.param(
            "bias", init, (size,)
        )


class ConvolutionBlock(nn.Module):
    token_mixer: TokenMixer
    attention: Gate
    channel_mixer: ChannelMixer

    @nn.compact
    def __call__(self, x: Grid, train: bool) -> Grid:
        x = x + self.mix_tokens(x)
        x = x * nn.sigmoid(self.gate(x, train))
        return x + self.mix_channels(x, train)

    def mix_tokens(self, x: Grid) -> Grid:
        mixed = Depthwise(3, name="token_mixer")(x)
        if self.token_mixer == "stacked":
            return Depthwise(3, name="second")(mixed)
        if self.token_mixer == "3x3+5x5+7x7":
            return (mixed + Depthwise(5, name="five")(x) + Depthwise(7, name="seven")(x)) / 3
        return mixed

    def gate(self, x: Grid, train: bool) -> Array:
        size = x.shape[-1]
        if self.attention == "spatial":
            summary = jnp.stack([x.mean(-1), x.max(-1)], axis=-1)
            init, convolve = fan_in_uniform(18), convolution(train)
            return nn.Conv(1, (3, 3), use_bias=False, kernel_init=init, conv_general_dilated=convolve, name="spatial")(
                summary
            )
        squeezed = nn.relu(dense(reduce(x, "b h w c -> b 1 1 c", "mean"), max(8, size // 4), "squeeze"))
        return dense(squeezed, size, "excite")

    def mix_channels(self, x: Grid, train: bool) -> Grid:
        size = x.shape[-1]
        if self.channel_mixer == "single":
            return dense(x, size, "channel_in")
        if self.channel_mixer == "wide":
            x = nn.BatchNorm(not train, momentum=0.9, name="norm_in")(dense(x, 2 * size, "channel_in", bias=False))
            x = dense(nn.gelu(x, approximate=False), size, "channel_out", bias=False)
            return nn.BatchNorm(not train, momentum=0.9, scale_init=nn.initializers.zeros, name="norm_out")(x)
        return dense(nn.gelu(dense(x, max(1, size // 2), "channel_in"), approximate=False), size, "channel_out")
