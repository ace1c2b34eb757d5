"""A linear layer that reaches a CPU's bfloat16 instructions, in the backward pass too."""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float


def dense(width: int, dtype: jnp.dtype) -> nn.Dense:
    if dtype == jnp.float32 or jax.default_backend() != "cpu":
        return nn.Dense(width, dtype=dtype)
    return nn.Dense(width, dtype=dtype, dot_general=lambda x, kernel, *_, **__: _product(x, kernel))


@jax.custom_vjp
def _product(x: Float[Array, "*rows inputs"], kernel: Float[Array, "inputs outputs"]) -> Float[Array, "*rows outputs"]:
    """XLA uses those instructions only when both factors are bfloat16 and the result is float32."""
    return jnp.dot(x, kernel, preferred_element_type=jnp.float32)


def _gradients(factors: tuple[Array, Array], cotangent: Array) -> Any:
    """Autodiff would multiply by the float32 cotangent."""
    (x, kernel), narrow = factors, cotangent.astype(factors[0].dtype)
    return (
        jnp.einsum("...o,io->...i", narrow, kernel, preferred_element_type=jnp.float32).astype(x.dtype),
        jnp.einsum("...i,...o->io", x, narrow, preferred_element_type=jnp.float32).astype(kernel.dtype),
    )


_product.defvjp(lambda x, kernel: (_product(x, kernel), (x, kernel)), _gradients)
