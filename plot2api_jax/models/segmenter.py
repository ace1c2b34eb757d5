"""A small U-Net that marks the parts of a chart, with attention at its coarsest level to see the whole picture."""

import dataclasses
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict
from jaxtyping import Array, Float, UInt8

from plot2api_jax.errors import ConfigError
from plot2api_jax.figure.parts import PARTS, STRIDE
from plot2api_jax.models.contract import Outputs, Weights

Canvases = UInt8[Array | np.ndarray, "batch height width 3"]
Maps = Float[Array, "batch _rows _columns _channels"]
# Most cells hold no part, and a model that starts out knowing so learns the rest sooner.
_PRIOR = -4.0
_HEAD_WIDTH = 32
_BRANCH = nn.initializers.variance_scaling(0.25, "fan_in", "normal")
_PLAIN = nn.initializers.variance_scaling(1.0, "fan_in", "normal")


@dataclasses.dataclass(frozen=True)
class SegmenterSpec:
    """Each level has half the resolution of the one before, so a canvas's sides are multiples of 32 for four levels."""

    widths: tuple[int, ...] = (32, 64, 96, 160)
    down: tuple[int, ...] = (1, 1, 2, 2)  # blocks at each level; those of the last attend too
    up: tuple[int, ...] = (0, 1, 2)  # blocks on the way back
    head: int = 48
    parts: tuple[str, ...] = PARTS

    def __post_init__(self) -> None:
        widths, levels = self.widths, len(self.widths)
        if not (1 <= levels <= 4 and _counts(widths, 1) and widths[-1] % _HEAD_WIDTH == 0):
            raise ConfigError(f"model.widths must be 1 to 4 numbers above 0, the last a multiple of {_HEAD_WIDTH}")
        if (len(self.down), len(self.up)) != (levels, levels - 1) or not _counts(self.down + self.up, 0):
            raise ConfigError(f"model.down must be {levels} counts of blocks, and model.up {levels - 1}")
        if self.head < 1:
            raise ConfigError(f"model.head must be above 0, not {self.head}")

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "SegmenterSpec":
        fields: dict[str, Any] = {key: tuple(each) if isinstance(each, list) else each for key, each in values.items()}
        return cls(**fields)


def _counts(values: tuple[Any, ...], least: int) -> bool:
    return all(isinstance(value, int) and value >= least for value in values)


def _fold(x: Any, side: int) -> Any:
    """Each square of cells becomes the channels of one."""
    batch, rows, columns, channels = x.shape
    x = x.reshape(batch, rows // side, side, columns // side, side * channels).transpose(0, 1, 3, 2, 4)
    return x.reshape(batch, rows // side, columns // side, side * side * channels)


def _unfold(x: Maps) -> Maps:
    batch, rows, columns, channels = x.shape
    x = x.reshape(batch, rows, columns, 2, channels // 2).transpose(0, 1, 3, 2, 4)
    return x.reshape(batch, 2 * rows, 2 * columns, channels // 4)


def _normed(x: Maps) -> Maps:
    return x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-3)


class Attention(nn.Module):
    @nn.compact
    def __call__(self, x: Maps) -> Maps:
        batch, rows, columns, width = x.shape
        heads = nn.Dense(3 * width, kernel_init=_PLAIN, name="inputs")(_normed(x))
        heads = heads.reshape(batch, rows * columns, -1, _HEAD_WIDTH).transpose(0, 2, 1, 3)
        queries, keys, values = jnp.split(heads, 3, axis=1)
        shares = jax.nn.softmax(jnp.einsum("bhqc,bhkc->bhqk", queries, keys) * _HEAD_WIDTH**-0.5)
        seen = jnp.einsum("bhqk,bhkc->bhqc", shares, values).transpose(0, 2, 1, 3).reshape(x.shape)
        x += nn.Dense(width, kernel_init=_BRANCH, name="output")(seen)
        hidden = nn.relu(nn.Dense(2 * width, kernel_init=_PLAIN, name="widen")(_normed(x)))
        return x + nn.Dense(width, kernel_init=_BRANCH, name="narrow")(hidden)


class Network(nn.Module):
    spec: SegmenterSpec

    @nn.compact
    def __call__(self, pixels: Canvases) -> Maps:
        spec, last = self.spec, len(self.spec.widths) - 1

        def convolved(x: Maps, width: int, name: str, init: Any = _BRANCH) -> Maps:
            layer = nn.Conv(width, (3, 3), padding=1, kernel_init=init, name=name)
            return layer(nn.relu(_normed(x)))

        # White is zero, so that the norm brings out the palest ink.
        ink = 2 - _fold(pixels, STRIDE).astype(jnp.float32) / 127.5
        x, skips = nn.Dense(spec.widths[0], bias_init=nn.initializers.normal(0.1), name="stem")(ink), []
        for level, width in enumerate(spec.widths):
            if level:
                skips.append(x)
                x = nn.Dense(width, kernel_init=_PLAIN, name=f"shrink_{level}")(_fold(nn.relu(_normed(x)), 2))
            for block in range(spec.down[level]):
                x += convolved(x, width, f"down_{level}_{block}")
                if level == last:
                    x = Attention(name=f"attention_{block}")(x)
        for level in reversed(range(last)):
            width = spec.widths[level]
            x = skips[level] + _unfold(nn.Dense(4 * width, kernel_init=_grown, name=f"grow_{level}")(_normed(x)))
            for block in range(spec.up[level]):
                x += convolved(x, width, f"up_{level}_{block}")
        hidden = nn.relu(convolved(x, spec.head, "mix", _PLAIN))
        head = nn.Dense(len(spec.parts), kernel_init=_BRANCH, bias_init=nn.initializers.constant(_PRIOR), name="head")
        return head(jnp.concatenate([_normed(x), hidden], -1))


def _grown(key: Array, shape: tuple[int, int], dtype: Any) -> Array:
    """The same weights for a cell's four quarters, so that growing starts without a chequered pattern."""
    return jnp.tile(_BRANCH(key, (shape[0], shape[1] // 4), dtype), (1, 4))


class Segmenter:
    whole_batch = True  # the Dice loss is one of the whole batch

    def __init__(self, spec: SegmenterSpec) -> None:
        self.spec, self.network = spec, Network(spec)

    def init(self, key: Array) -> Weights:
        side = STRIDE * 2 ** (len(self.spec.widths) - 1)
        return flatten_dict(self.network.init(key, jnp.zeros((1, side, side, 3), jnp.uint8)), sep="/")

    def shapes(self) -> dict[str, jax.ShapeDtypeStruct]:
        return jax.eval_shape(self.init, jax.random.key(0))

    def is_trained(self, path: str) -> bool:
        return True

    def forward(self, weights: Weights, inputs: Canvases, dropout_key: Array | None = None) -> Outputs:
        return Outputs({"parts": self.logits(weights, inputs)}, {})

    def logits(self, weights: Weights, pixels: Canvases) -> Maps:
        """One independent logit for each part, in each cell of `STRIDE` pixels."""
        return self.network.apply(unflatten_dict(weights, "/"), pixels)  # type: ignore[return-value]
