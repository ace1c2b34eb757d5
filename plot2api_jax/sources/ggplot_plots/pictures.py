"""Turns a seed and an index into a recipe, and the recipe into a picture."""

import hashlib
import math
from collections.abc import Mapping

from PIL import Image

from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.ggplot_plots.renderer import RejectedPlotError, shared_renderer

LONG_SIDE = 384
ATTEMPTS = 12


def draw(seed: int, index: int, *, shapes: bool = False) -> Drawing:
    """Draws picture `index` of the series `seed`. The result does not depend on what was drawn before.

    With `shapes` it keeps its full size, at which its words are legible.
    """
    renderer = shared_renderer()
    recipe = choose_recipe(renderer.weights, seed, index)
    for attempt in range(ATTEMPTS):
        try:
            drawing = renderer.render(recipe, _hash31("contents", seed, index, attempt), shapes=shapes)
        except RejectedPlotError as error:
            rejection = error
        else:
            if not shapes:
                drawing.image.thumbnail((LONG_SIDE, LONG_SIDE), Image.Resampling.LANCZOS, reducing_gap=None)
            return drawing
    raise RejectedPlotError(f"the ggplot2 recipe {recipe} failed {ATTEMPTS} times, last with: {rejection}")


def choose_recipe(weights: Mapping[str, float], seed: int, index: int) -> str:
    """Picks a recipe in proportion to its weight.

    The recipes run an exponential race, so adding or re-weighting one changes only the pictures that it wins or loses.
    """

    def finishing_time(recipe: str) -> float:
        return -math.log((_hash31("recipe", seed, index, recipe) + 1) / 2**31) / weights[recipe]

    return min(weights, key=finishing_time)


def _hash31(*parts: int | str) -> int:
    """A hash that fits R's integers and is the same in every process."""
    digest = hashlib.blake2b("/".join(map(str, parts)).encode(), digest_size=4).digest()
    return int.from_bytes(digest, "big") >> 1
