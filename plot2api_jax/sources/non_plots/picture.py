"""Chooses what kind of picture to make, and shrinks it like the plots."""

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.non_plots import documents, doodles, graphics, handwriting, portraits, textures
from plot2api_jax.sources.non_plots.page import shrunk

KINDS = {
    documents.blank: 10,
    documents.prose: 14,
    documents.table: 13,
    graphics.diagram: 14,
    graphics.logo: 9,
    graphics.screen: 10,
    textures.clouds: 10,
    textures.dead_leaves: 11,
    textures.landscape: 9,
    portraits.portrait: 9,
    handwriting.notes: 18,
    doodles.doodle: 24,
    doodles.bare_axes: 12,
}
_SIZES = ((640, 480), (640, 480), (640, 360), (640, 426), (560, 560), (452, 640), (480, 640), (640, 300))


def draw(seed: int, index: int) -> Drawing:
    """Picture number `index` of the series `seed`. It has no labels."""
    plan = Dice(seed, index, 11)
    kind = plan.weighted(KINDS)
    image = kind(Dice(seed, index, 12), plan.pick(*_SIZES))
    return Drawing(shrunk(image, plan), ())
