"""Chooses what kind of picture to make, and shrinks it like the plots."""

import io

from PIL import Image

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.non_plots import documents, graphics, handwriting, textures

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
}
_HANDWRITING_SHARE = 0.15
_SIZES = ((640, 480), (640, 480), (640, 360), (640, 426), (560, 560), (452, 640), (480, 640), (640, 300))


def draw(seed: int, index: int) -> Drawing:
    """Picture number `index` of the series `seed`. It has no labels."""
    plan = Dice(seed, index, 11)
    kind = plan.weighted(KINDS)
    if Dice(seed, index, 13).chance(_HANDWRITING_SHARE):
        kind = handwriting.notes
    image = kind(Dice(seed, index, 12), plan.pick(*_SIZES))
    image.thumbnail((384, 384), Image.Resampling.LANCZOS)
    if plan.chance(0.12):
        image = image.convert("L")
    if plan.chance(0.3):
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=plan.count(40, 92))
        image = Image.open(encoded)
    return Drawing(image.convert("RGB"), ())
