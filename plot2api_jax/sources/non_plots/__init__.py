"""Pictures that are not plots, from which a model learns to recommend nothing."""

from plot2api_jax.sources.non_plots.picture import draw

__all__ = ["draw"]
