"""Chooses recipes and a layout, and renders the figure as a notebook would show it."""

import io
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageChops, ImageOps

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.matplotlib_plots import bars, distributions, fields, lines, look_alikes, points, polar, themes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe

LONG_SIDE = 384
RECIPES = {
    recipe: recipe.weight for module in (lines, points, bars, distributions, fields, polar) for recipe in module.RECIPES
}
LOOK_ALIKES = {recipe: recipe.weight for recipe in look_alikes.RECIPES}
_LOOK_ALIKE_SHARE = 0.2

# What people put beside another plot is mostly a line, a cloud or a histogram.
_COMPANIONS = {
    recipe: weight
    * (6 if recipe.paint in (lines.lines, points.points, distributions.histogram, bars.upright_bars) else 1)
    for recipe, weight in RECIPES.items()
    if recipe.stacks > 0.05
}
_GRIDS = {(1, 2): 38, (2, 1): 26, (1, 3): 10, (3, 1): 9, (2, 2): 13, (4, 1): 1.5, (2, 3): 1.5, (3, 2): 1}
_SIZES = {
    (6, 4): 40,
    (6.4, 4.8): 20,
    (8, 6): 8,
    (10, 6): 9,
    (8, 4): 6,
    (12, 4): 4,
    (6, 6): 5,
    (12, 8): 4,
    (15, 5): 2,
    (4, 3): 2,
}
# Inches around the axes, which hold their labels until the picture is cropped to its ink.
_BORDER = 1.5
# Each purpose has its own random stream, so that editing a recipe changes only the pictures that use it.
_PLAN, _THEME, _LOOK, _DATA, _DECOR, _FINISH, _LOOK_ALIKE = range(1, 8)

type Box = tuple[float, float, float, float]


def draw(seed: int, index: int) -> Drawing:
    """Picture number `index` of the series `seed`, at most 384 pixels on its long side."""
    plan, unusual = Dice(seed, index, _PLAN), Dice(seed, index, _LOOK_ALIKE)
    first = plan.weighted(RECIPES)
    if unusual.chance(_LOOK_ALIKE_SHARE):
        first = unusual.weighted(LOOK_ALIKES)
    recipes, boxes, size = _plan(first, plan)
    with mpl.rc_context(), warnings.catch_warnings():
        # Random data now and then gives an empty bin on a log axis, or the like; the picture is still fine.
        warnings.simplefilter("ignore")
        mpl.rcdefaults()
        mpl.rcParams.update(themes.theme(Dice(seed, index, _THEME)))
        width, height = size[0] + 2 * _BORDER, size[1] + 2 * _BORDER
        figure = Figure(figsize=(width, height), dpi=min(plan.pick(72, 100), 720 / max(size)))
        canvas = FigureCanvasAgg(figure)
        labels: set[str] = set()
        for number, (recipe, (x, y, w, h)) in enumerate(zip(recipes, boxes, strict=True)):
            place = ((_BORDER + x * size[0]) / width, (_BORDER + y * size[1]) / height)
            ax: Any = figure.add_axes((*place, w * size[0] / width, h * size[1] / height), projection=recipe.projection)
            look = Dice(seed, index, _LOOK, recipes.index(recipe))
            panel = Easel(ax, look, Dice(seed, index, _DATA, number))
            labels.update(recipe.paint(panel).split())
            if min(w * size[0], h * size[1]) > 1.2:
                themes.decorate(panel, Dice(seed, index, _DECOR), small=len(recipes) > 1)
        canvas.draw()
        image = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba())).convert("RGB")
    return Drawing(_finish(image, Dice(seed, index, _FINISH)), tuple(sorted(labels)))


def _plan(first: Recipe, dice: Dice) -> tuple[list[Recipe], list[Box], tuple[float, float]]:
    """A recipe and a box for each panel, and the inches that the boxes span."""
    width, height = dice.weighted(_SIZES)
    size = (width * 0.775, height * 0.77)
    if dice.chance(first.stacks):
        rows, columns = dice.weighted(_GRIDS)
        recipes = [first] * (rows * columns)
    elif dice.chance(0.15):
        rows, columns = dice.weighted({grid: weight for grid, weight in _GRIDS.items() if grid[0] * grid[1] < 5})
        recipes = dice.shuffled([first] + [dice.weighted(_COMPANIONS) for _ in range(rows * columns - 1)])
    elif first.paint in (lines.lines, points.points, points.measurements) and dice.chance(0.04):
        inset = dice.weighted({recipe: weight for recipe, weight in _COMPANIONS.items() if not recipe.projection})
        return [first, inset], [(0, 0, 1, 1), (dice.pick(0.12, 0.62), 0.62, 0.33, 0.3)], size
    elif first.paint is points.points and dice.chance(0.04):
        margin = Recipe(distributions.histogram, 0)
        return [first, margin], [(0, 0, 1, 0.7), (0, 0.8, 1, 0.2)], (4.5, 5)
    else:
        return [first], [(0, 0, 1, 1)], size
    round_panels = any(recipe.projection or recipe.paint is bars.pie for recipe in recipes)
    w = dice.between(4.5, 9) if columns == 1 and not round_panels else dice.between(2.8, 5)
    h = dice.between(2.6, 4) if rows == 1 or round_panels else dice.between(1.4, 2.8)
    gap = dice.between(0.7, 1.05)
    size = (columns * (w + gap) - gap, rows * (h + gap) - gap)
    boxes = [
        (column * (w + gap) / size[0], row * (h + gap) / size[1], w / size[0], h / size[1])
        for row in reversed(range(rows))
        for column in range(columns)
    ]
    return recipes, boxes, size


def _finish(image: Image.Image, dice: Dice) -> Image.Image:
    """Crops to the ink like a notebook does, shrinks, and sometimes imitates a screenshot or a JPEG."""
    paper: Any = image.getpixel((0, 0))
    ink = ImageChops.difference(image, Image.new("RGB", image.size, paper)).getbbox()
    image = ImageOps.expand(image.crop(ink), dice.count(6, 10) if dice.chance(0.9) else dice.count(15, 50), paper)
    if dice.chance(0.03):
        border = (dice.count(0, 50), dice.count(4, 50), dice.count(0, 50), dice.count(0, 30))
        image = ImageOps.expand(image, border, dice.pick("#eeeeee", "#f7f7f7", "#1e1e1e", "#383838"))
    image.thumbnail((LONG_SIDE, LONG_SIDE), Image.Resampling.LANCZOS, reducing_gap=None)
    if dice.chance(0.15):
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=dice.count(40, 90))
        image = Image.open(encoded).convert("RGB")
    return image
