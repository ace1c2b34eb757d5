"""Chooses what a sketch shows, lays out its panels and labels the result."""

from collections.abc import Callable

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.sketches import bars, calls, circles, curves, fields, points, summaries
from plot2api_jax.sources.sketches.hand import Hand
from plot2api_jax.sources.sketches.ink import LONG_SIDE, frame, render, shapes_in
from plot2api_jax.sources.sketches.lettering import Writer
from plot2api_jax.sources.sketches.notes import annotate
from plot2api_jax.sources.sketches.paper import capture
from plot2api_jax.sources.sketches.plot import Plot
from plot2api_jax.sources.sketches.style import choose_style

type Recipe = Callable[[Plot], None]

RECIPES: dict[Recipe, float] = {
    curves.lines: 13,
    curves.bells: 2.5,
    curves.steps: 4,
    curves.stacked_areas: 3.5,
    curves.shaded_curve: 2.2,
    bars.upright_bars: 13,
    bars.horizontal_bars: 6.5,
    bars.histogram: 7.5,
    bars.spans: 3,
    points.cloud: 11,
    points.strips: 1,
    points.stems: 6,
    points.events: 0.6,
    summaries.boxes: 6,
    summaries.violins: 1.6,
    summaries.error_bars: 3.5,
    circles.pie: 5.5,
    circles.polar: 4,
    fields.contours: 1.4,
    fields.cells: 1.6,
    fields.arrows: 1.1,
    fields.mesh: 0.6,
    fields.hexagons: 0.5,
}
# The marks that are counted and redrawn get most of the pictures that come with shapes.
_COUNTED: dict[Recipe, float] = {
    curves.lines: 56,
    bars.upright_bars: 70,
    bars.horizontal_bars: 25,
    bars.histogram: 15,
    circles.pie: 38,
    curves.bare_axes: 3,
}
_LEGIBLE_SIDE = 512


def draw(seed: int, index: int, language: str = "python", *, shapes: bool = False) -> Drawing:
    """Simulated sketch number `index` of the series `seed`. The language changes the labels, never the picture.

    The series with `shapes` is another: larger, mostly of bars, lines and pies, and now and then of bare axes.
    """
    if language not in calls.Calls._fields:
        raise ValueError(f"cannot label a sketch for {language!r}; choose from {', '.join(calls.Calls._fields)}")
    # With a stream for each stage, a change to one recipe leaves every picture that does not use it as it was.
    plan, person, contents, camera = (Dice(seed, index, stage) for stage in range(4))
    recipes = _choose_recipes(plan, RECIPES | _COUNTED if shapes else RECIPES)
    hand = Hand(contents, choose_style(person))
    writer = Writer(hand)
    drawn = {calls.FACETS} if len(recipes) > len(set(recipes)) else set()
    for recipe, place in zip(recipes, _lay_out(plan, len(recipes)), strict=True):
        plot = Plot(hand, writer, *place)
        recipe(plot)
        plot.finish()
        annotate(plot, sides_free=len(recipes) == 1)
        drawn |= plot.calls
    photographed = not hand.style.digital and camera.chance(0.68)
    view = frame(hand, camera, photographed, _LEGIBLE_SIDE if shapes else LONG_SIDE)
    ink = render(hand, view, camera)
    image = capture(ink, hand.style, camera, photographed)
    labels = tuple(sorted({label for names in drawn for label in getattr(names, language).split()}))
    return Drawing(image.resize(ink.size), labels, shapes_in(hand, view)) if shapes else Drawing(image, labels)


def _choose_recipes(dice: Dice, weights: dict[Recipe, float]) -> list[Recipe]:
    first = dice.weighted(weights)
    if dice.chance(0.9):
        return [first]
    return [first, dice.weighted(weights)] if dice.chance(0.25) else [first] * dice.weighted({2: 8, 3: 1, 4: 1})


def _lay_out(dice: Dice, count: int) -> list[tuple[float, float, float, float]]:
    """Left, top, width and height of each plot."""
    if count == 1:
        width = dice.between(290, 440)
        return [(0, 0, width, width / dice.rng.triangular(0.9, 1.35, 2.6))]
    columns = 1 if count == 2 and dice.chance(0.3) else 3 if count == 3 else 2
    width, height = (380, 150) if columns == 1 else (dice.between(210, 290), dice.between(160, 230))
    gap = dice.between(85, 125)
    return [(n % columns * (width + gap), n // columns * (height + gap + 25), width, height) for n in range(count)]
