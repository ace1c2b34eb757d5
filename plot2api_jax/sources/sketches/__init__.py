"""Simulated sketches: sparse plots redrawn stroke by stroke, as a person would with a pen, a stylus or a mouse."""

from plot2api_jax.sources.sketches.figure import draw

__all__ = ["draw"]
