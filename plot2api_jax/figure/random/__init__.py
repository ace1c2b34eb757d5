"""Seeded, legible figures that between them use every mark and option, and mostly the common charts."""

from plot2api_jax.figure.random.figures import random_figure

__all__ = ["random_figure"]
