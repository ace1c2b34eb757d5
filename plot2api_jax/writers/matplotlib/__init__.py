"""Scripts for matplotlib 3.10 and later."""

from plot2api_jax.figure.description import Figure
from plot2api_jax.writers.matplotlib.layout import compose
from plot2api_jax.writers.matplotlib.marks import draw

LANGUAGE = "python"


def write(figure: Figure) -> str:
    return compose(figure, draw).source()
