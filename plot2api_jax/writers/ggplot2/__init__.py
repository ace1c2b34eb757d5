"""R scripts for ggplot2 3.4 and later, with patchwork where panels cannot be facets."""

from plot2api_jax.writers.ggplot2.script import write

LANGUAGE = "r"

__all__ = ["LANGUAGE", "write"]
