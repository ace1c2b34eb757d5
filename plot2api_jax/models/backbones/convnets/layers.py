"""What the convolutional networks share."""

from collections.abc import Callable
from typing import Any

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from plot2api_jax.models.depthwise import Grid, NewGrid, convolution, depthwise

_INIT = nn.initializers.he_normal()


class DepthwiseConv(nn.Module):
    side: int
    stride: int

    @nn.compact
    def __call__(self, x: Grid) -> NewGrid:
        init = nn.initializers.normal(2**0.5 / self.side)
        return depthwise(
            x, self.param("kernel", init, (self.side, self.side, x.shape[-1])).astype(x.dtype), self.stride
        )


class ConvNet(nn.Module):
    """The first `stages` stages of a network, pooled. Layers after the last stage come only with all the stages."""

    stages: int
    dtype: jnp.dtype = jnp.dtype("float32")
    remat: bool = False

    epsilon = 1e-5

    @nn.compact
    def __call__(self, images: Float[Array, "batch height width 3"], train: bool) -> Float[Array, "batch features"]:
        return self.grid(images, train).astype(jnp.float32).mean((1, 2))

    def grid(self, x: Grid, train: bool) -> NewGrid:
        raise NotImplementedError

    @nn.nowrap
    def unit(self, method: Callable[..., NewGrid], x: Grid, *settings: Any) -> NewGrid:
        """Runs `method(self, x, *settings)`; with `remat`, again in the backward pass, to store less."""
        if not self.remat:
            return method(self, x, *settings)
        return nn.remat(lambda network, x: method(network, x, *settings))(self, x)

    @nn.nowrap
    def conv(self, x: Grid, name: str, features: int, side: int = 1, stride: int = 1, bias: bool = False) -> NewGrid:
        options: dict[str, Any] = {"use_bias": bias, "kernel_init": _INIT, "dtype": self.dtype, "name": name}
        if side == 1:  # a matrix product has faster gradients than a 1x1 convolution on a CPU
            return nn.Dense(features, **options)(x[:, ::stride, ::stride])
        options["conv_general_dilated"] = convolution(train=self.has_rng("dropout"))
        return nn.Conv(features, (side, side), stride, padding=side // 2, **options)(x)

    @nn.nowrap
    def norm(self, x: Grid, name: str, train: bool) -> Grid:
        # Plots are mostly blank, so a channel can have a large mean and little variance, which the fast formula loses.
        return nn.BatchNorm(
            not train, momentum=0.9, epsilon=self.epsilon, dtype=self.dtype, use_fast_variance=False, name=name
        )(x)
