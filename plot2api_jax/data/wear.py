"""Random changes to one picture that keep its labels: other colours, poor light, blur, JPEG and a shift.

They are written in JAX and run inside the training step, since a CPU could not keep up with a GPU.
"""

import jax
import jax.numpy as jnp
import numpy as np
from einops import rearrange, reduce, repeat
from jaxtyping import Array, Float, Shaped, UInt8
from scipy.fft import dct

Pixels = UInt8[Array, "height width 3"]
Light = Float[Array, "height width 3"]  # from 0 to 255

_LUMA = (0.299, 0.587, 0.114)
_YCC = np.array([_LUMA, (-0.1687, -0.3313, 0.5), (0.5, -0.4187, -0.0813)], np.float32)
_DCT = dct(np.eye(8, dtype=np.float32), norm="ortho", axis=0)
# Near JPEG's tables at quality 50, whose steps grow with the frequency.
_STEPS = 12 + 7 * np.add.outer(np.arange(8.0), np.arange(8.0)).astype(np.float32)


def worn(pixels: Pixels, key: Array) -> Pixels:
    """The picture's sides must be multiples of 16."""
    changes = ((_shuffled, 0.4), (_grey, 0.04), (_negative, 0.03), (_dimmed, 0.15), (_blurred, 0.2), (_jpeg, 0.3))
    light = pixels.astype(jnp.float32)
    for (change, chance), (whether, how) in zip(changes, jax.random.split(key, (len(changes), 2)), strict=True):
        light = jnp.where(jax.random.bernoulli(whether, chance), change(light, how), light)
    return _rounded(light)


def reframed(pixels: Pixels, key: Array) -> Pixels:
    """Half the time, each edge moves a little in or out. A fifth of pictures are mirrored."""
    whether, how, mirror = jax.random.split(key, 3)
    edges = jax.random.uniform(how, (2, 2), minval=-0.06, maxval=0.04) * jax.random.bernoulli(whether)
    light = pixels.astype(jnp.float32)
    scale = 1 / (1 - edges.sum(0))
    shift = -edges[0] * scale * jnp.array(pixels.shape[:2])
    margin = light[0, 0]
    light = margin + jax.image.scale_and_translate(light - margin, light.shape, (0, 1), scale, shift, "cubic")
    return _rounded(jnp.where(jax.random.bernoulli(mirror, 0.2), light[:, ::-1], light))


def shifted(grid: Shaped[Array, "rows columns _"], by: Shaped[Array, "2"], most: int, mode: str) -> Array:
    """Moved down and across by up to `most` either way; `mode` fills the gap, as in `jnp.pad`."""
    padded = jnp.pad(grid, ((most, most), (most, most), (0, 0)), mode)
    return jax.lax.dynamic_slice(padded, (most - by[0], most - by[1], 0), grid.shape)


def _rounded(light: Light) -> Pixels:
    return light.round().clip(0, 255).astype(jnp.uint8)


def _shuffled(light: Light, key: Array) -> Light:
    return (light[..., None] * jax.random.permutation(key, jnp.eye(3))).sum(2)


def _grey(light: Light, key: Array) -> Light:
    return jnp.broadcast_to((light * jnp.array(_LUMA)).sum(-1, keepdims=True), light.shape)


def _negative(light: Light, key: Array) -> Light:
    return 255 - light


def _dimmed(light: Light, key: Array) -> Light:
    """Paler ink under uneven, tinted light, with a sensor's noise."""
    ink, lamp, tint, noise, grain = jax.random.split(key, 5)
    paler = 255 - (255 - light) * jax.random.uniform(ink, minval=0.55)
    lit = jax.image.resize(jax.random.uniform(lamp, (2, 2, 1), minval=0.75), (*light.shape[:2], 1), "linear")
    specks = jax.random.uniform(noise, maxval=5) * jax.random.normal(grain, lit.shape)
    return paler * lit * jax.random.uniform(tint, (3,), minval=0.92) + specks


def _blurred(light: Light, key: Array) -> Light:
    share, padded = jax.random.uniform(key, maxval=0.25), jnp.pad(light, ((1, 1), (1, 1), (0, 0)), "edge")
    rows = (1 - 2 * share) * padded[1:-1] + share * (padded[:-2] + padded[2:])
    return (1 - 2 * share) * rows[:, 1:-1] + share * (rows[:, :-2] + rows[:, 2:])


def _jpeg(light: Light, key: Array) -> Light:
    """Colour at half the resolution, and each square of 8 pixels rounded in its frequencies."""
    steps = _STEPS * jax.random.uniform(key, minval=0.05, maxval=0.9)

    def rounded(planes: Array) -> Array:
        squares = rearrange(planes, "(h p) (w q) c -> h w c p q", p=8, q=8)
        squares = _DCT.T @ ((_DCT @ squares @ _DCT.T / steps).round() * steps) @ _DCT
        return rearrange(squares, "h w c p q -> (h p) (w q) c")

    planes = ((light - 128)[..., None, :] * _YCC).sum(-1)
    colour = rounded(reduce(planes[..., 1:], "(h 2) (w 2) c -> h w c", "mean"))
    planes = jnp.concatenate([rounded(planes[..., :1]), repeat(colour, "h w c -> (h 2) (w 2) c")], -1)
    return (planes[..., None, :] * np.linalg.inv(_YCC)).sum(-1) + 128
