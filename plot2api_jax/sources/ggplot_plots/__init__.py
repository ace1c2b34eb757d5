"""Labelled plots drawn by real ggplot2, made to look like the figures of knitted R Markdown documents."""

from plot2api_jax.sources.ggplot_plots.pictures import draw

__all__ = ["draw"]
