"""A numbered series of pictures, labelled with the APIs that would draw their descriptions."""

from plot2api_jax.catalogue import Catalogue, load_catalogue
from plot2api_jax.figure.description import Figure, Panel, panels_of
from plot2api_jax.figure.random import random_figure
from plot2api_jax.sources.described.painters import paint
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing

CATALOGUES = {"python": "matplotlib", "r": "ggplot2"}
# The marks, variants and projections for which a library draws something else, which the label would not fit.
LACKS = {
    "ggplot2": {"3d", "streamlines"},
    "plotly": {"map", "hexagons", "curve", "quantile"},
    **{library: {"map"} for library in ("matplotlib", "seaborn")},
}
_STREAM = 41


def draw(seed: int, index: int, library: str, language: str) -> Drawing:
    """Picture `index` of a series, drawn by `library` and labelled in `language`'s catalogue."""
    dice, catalogue = Dice(seed, index, _STREAM), load_catalogue(CATALOGUES[language])
    while True:
        figure = random_figure(dice.count(0, 2**48))
        if _can_be_labelled(figure, library, catalogue):
            return Drawing(paint(figure, library, dpi=dice.count(60, 100)), tuple(sorted(catalogue.names(figure))))


def _can_be_labelled(figure: Figure, library: str, catalogue: Catalogue) -> bool:
    return all(
        catalogue.names(Panel(series=[series.model_copy(update={"lying": False})]))
        and not {series.mark, series.variant, panel.projection} & LACKS.get(library, set())
        for panel in panels_of(figure)
        for series in panel.series
    )
