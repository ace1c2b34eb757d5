"""Charts as papers, news sites and office programs print them, at a size where their words can be read."""

from plot2api_jax.sources.charts.figure import draw

__all__ = ["draw"]
