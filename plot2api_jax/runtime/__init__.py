"""A Flax model traced to ONNX once, cached, and from then on run without JAX."""

from plot2api_jax.runtime.cache import compiled, digest, preload
from plot2api_jax.runtime.conversion import Model
from plot2api_jax.runtime.sessions import Program

__all__ = ["Model", "Program", "compiled", "digest", "preload"]
