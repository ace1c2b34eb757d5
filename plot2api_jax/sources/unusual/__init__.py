"""Charts that no ordinary call draws, such as Sankey diagrams and treemaps, each labelled with its kind."""

from plot2api_jax.sources.unusual.kinds import KINDS, draw

__all__ = ["KINDS", "draw"]
