"""Random descriptions as training pictures, drawn by running each library's script."""

from plot2api_jax.sources.described.pictures import draw

__all__ = ["draw"]
