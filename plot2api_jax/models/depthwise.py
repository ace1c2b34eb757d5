"""Convolutions that XLA runs many times too slowly on a CPU, where shifted copies stand in for them."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

Grid = Float[Array, "batch rows columns channels"]
NewGrid = Float[Array, "batch _rows _columns _channels"]  # made from a grid, at any size
Kernel = Float[Array, "side side channels"]


def depthwise(x: Grid, kernel: Kernel, stride: int = 1) -> NewGrid:
    """Pads as PyTorch-born weights expect: half the kernel on every side."""
    if jax.default_backend() == "cpu":
        return _shifted(x, kernel, stride)
    return grouped(x, kernel, stride)


def grouped(x: Grid, kernel: Kernel, stride: int) -> NewGrid:
    padding, axes = [(len(kernel) // 2,) * 2] * 2, ("NHWC", "HWIO", "NHWC")
    return jax.lax.conv_general_dilated(
        x, kernel[:, :, None], (stride, stride), padding, dimension_numbers=axes, feature_group_count=x.shape[-1]
    )


def convolution(train: bool) -> Callable | None:
    """`nn.Conv`'s convolution, for padding of half the kernel; None stands for the usual one.

    A training step loops over micro-batches, and in a loop XLA has only naive CPU code for a convolution's gradients.
    """
    return _as_product if train and jax.default_backend() == "cpu" else None


def _as_product(
    x: Grid, kernel: Float[Array, "side side channels features"], strides: Sequence[int], *_: Any, **__: Any
) -> NewGrid:
    return jnp.concatenate(_windows(x, len(kernel), strides[0]), axis=-1) @ kernel.reshape(-1, kernel.shape[-1])


def _windows(x: Grid, side: int, stride: int) -> list[NewGrid]:
    """What each tap of a kernel sees, row by row."""
    (_, rows, columns, _), padded = x.shape, _padded(x, side)
    return [padded[:, i : i + rows : stride, j : j + columns : stride] for i in range(side) for j in range(side)]


def _padded(x: Grid, side: int) -> NewGrid:
    return jnp.pad(x, ((0, 0), (side // 2,) * 2, (side // 2,) * 2, (0, 0)))


@functools.partial(jax.custom_vjp, nondiff_argnums=(2,))
def _shifted(x: Grid, kernel: Kernel, stride: int) -> NewGrid:
    side = len(kernel)
    terms = (window * kernel[divmod(tap, side)] for tap, window in enumerate(_windows(x, side, stride)))
    return functools.reduce(jnp.add, terms)


def _gradients(stride: int, inputs: tuple[Grid, Kernel], cotangent: NewGrid) -> tuple[Grid, Kernel]:
    """One fused pass for the input and one loop for the kernel; autodiff would store a padded copy for each tap."""
    x, kernel = inputs
    side = len(kernel)
    padded = _padded(x, side)

    def tap(index: Array) -> Array:
        window = jax.lax.dynamic_slice(padded, (0, index // side, index % side, 0), x.shape)
        return (window[:, ::stride, ::stride] * cotangent).sum((0, 1, 2))

    spread = cotangent if stride == 1 else jnp.zeros_like(x).at[:, ::stride, ::stride].set(cotangent)
    return _shifted(spread, kernel[::-1, ::-1], 1), jax.lax.map(tap, jnp.arange(side * side)).reshape(kernel.shape)


_shifted.defvjp(lambda x, kernel, stride: (_shifted(x, kernel, stride), (x, kernel)), _gradients)
