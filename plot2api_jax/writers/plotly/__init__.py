"""Python scripts for plotly: plotly.express where one call draws the figure, and graph objects elsewhere."""

from plot2api_jax.writers.plotly.script import write

LANGUAGE = "python"

__all__ = ["LANGUAGE", "write"]
