"""Plot-Adapter V1 and V2: project down, mix neighbours, re-weight channels, project up."""

import math

import flax.linen as nn
import jax
import jax.numpy as jnp
from einops import rearrange, reduce
from jaxtyping import Array, Float

from plot2api_jax.models.vit import Tokens, Tuning

Grid = Float[Array, "batch rows columns size"]


def fan_in_uniform(fan_in: int) -> nn.initializers.Initializer:
    """PyTorch's default for weights and biases alike: uniform within 1/sqrt(fan-in)."""
    bound = fan_in**-0.5
    return lambda key, shape, dtype=jnp.float32: jax.random.uniform(key, shape, dtype, -bound, bound)  # type: ignore


def dense(x: Array, features: int, name: str) -> Array:
    init = fan_in_uniform(x.shape[-1])
    return nn.Dense(features, kernel_init=init, bias_init=init, name=name)(x)


class Depthwise(nn.Module):
    """A 3x3 depthwise convolution as a sum of shifted copies: XLA's grouped convolution is slow on a CPU."""

    @nn.compact
    def __call__(self, x: Grid) -> Grid:
        _, rows, columns, size = x.shape
        kernel = self.param("kernel", fan_in_uniform(9), (3, 3, size))
        bias = self.param("bias", fan_in_uniform(9), (size,))
        padded = jnp.pad(x, ((0, 0), (1, 1), (1, 1), (0, 0)))
        return bias + sum(padded[:, i : i + rows, j : j + columns] * kernel[i, j] for i in range(3) for j in range(3))


class ConvolutionBlock(nn.Module):
    @nn.compact
    def __call__(self, x: Grid) -> Grid:
        size = x.shape[-1]
        x = x + Depthwise(name="token_mixer")(x)
        squeezed = nn.relu(dense(reduce(x, "b h w c -> b 1 1 c", "mean"), max(8, size // 4), "squeeze"))
        x = x * nn.sigmoid(dense(squeezed, size, "excite"))
        hidden = nn.gelu(dense(x, max(1, size // 2), "channel_in"), approximate=False)
        return x + dense(hidden, size, "channel_out")


class PlotAdapter(Tuning):
    """What both versions share; they differ in `down` and `up`."""

    scale: float = 0.1
    dropout: float = 0.1
    normed_input: bool = True  # the paper reads LN(x); the authors' code reads x

    @property
    def fixed_blocks(self) -> int:
        return self.first_block + 1

    @property
    def adapted(self) -> range:
        return range(self.first_block, self.blocks)

    def setup(self) -> None:
        self.convolution = {str(index): ConvolutionBlock() for index in self.adapted}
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
            mixed = rearrange(self.convolution[str(index)](grid), "b h w c -> b (h w) c")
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

    @nn.compact
    def __call__(self, x: Array, matrix: Float[Array, "inputs outputs"]) -> Array:
        outputs = matrix.shape[1]
        scale = self.param("C", lambda key: nn.initializers.xavier_uniform()(key, (1, outputs))[0])
        return x @ (matrix * scale) + self.param("B", nn.initializers.zeros, (outputs,))


class PlotAdapterV2(PlotAdapter):
    """One matrix Ws serves every projection, each with its own scale C and bias B."""

    def setup(self) -> None:
        super().setup()
        self.shared = self.param("Ws", nn.initializers.xavier_uniform(), (self.architecture.width, self.size))
        self.project_down = {str(index): Rescaled() for index in self.adapted}
        self.project_up = {str(index): Rescaled() for index in self.adapted}

    def down(self, index: int, x: Tokens) -> Float[Array, "batch tokens size"]:
        return self.project_down[str(index)](x, self.shared)

    def up(self, index: int, h: Float[Array, "batch tokens size"]) -> Tokens:
        return self.project_up[str(index)](h, self.shared.T)
