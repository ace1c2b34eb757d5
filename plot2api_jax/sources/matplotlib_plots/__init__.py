"""Figures like those in real notebooks, drawn with matplotlib and labelled with the calls that drew them."""

from plot2api_jax.sources.matplotlib_plots.figure import draw

__all__ = ["draw"]
