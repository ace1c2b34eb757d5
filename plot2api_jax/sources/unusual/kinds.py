"""Chooses the kind of chart and the shape of its picture."""

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.non_plots.page import shrunk
from plot2api_jax.sources.unusual import candles, discs, flows, lands, links, tiles, word_clouds
from plot2api_jax.sources.unusual.board import Board

KINDS = {
    "sankey": flows.sankey,
    "treemap": tiles.treemap,
    "network": links.network,
    "chord": flows.chord,
    "dendrogram": links.dendrogram,
    "wordcloud": word_clouds.wordcloud,
    "geomap": lands.geomap,
    "candlestick": candles.candlestick,
    "venn": discs.venn,
    "waffle": tiles.waffle,
    "mosaic": tiles.mosaic,
    "circlepack": discs.circlepack,
}
# Twice the finished size, as Pillow does not antialias.
_SIZES = ((768, 576), (768, 576), (768, 512), (768, 768), (768, 768), (768, 400), (640, 768))


def draw(seed: int, index: int) -> Drawing:
    """Picture number `index` of the series `seed`. The kinds take turns, and the label is the same in any language."""
    kind, dice = list(KINDS)[index % len(KINDS)], Dice(seed, index, 21)
    board = Board(dice, dice.pick(*_SIZES))
    KINDS[kind](board)
    return Drawing(shrunk(board.image, dice), (kind,))
