"""Chooses a look, a grid and what each panel holds, and draws them."""

import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.sources import words
from plot2api_jax.sources.charts import bars, furniture, lines, looks, staging, summaries
from plot2api_jax.sources.charts.easel import ChartEasel
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.matplotlib_plots import fields
from plot2api_jax.sources.matplotlib_plots import figure as notebook
from plot2api_jax.sources.matplotlib_plots.easel import Recipe
from plot2api_jax.sources.matplotlib_plots.tracing import draw_traced, watch

_OWN: dict[Any, tuple[float, float]] = {  # how often in papers, and in charts for the public
    bars.bars: (27, 60),
    lines.lines: (24, 17),
    lines.points: (8, 4),
    bars.pies: (4, 13),
    bars.histograms: (6, 1.5),
    summaries.boxes: (6, 1),
    summaries.violins: (3, 0),
    summaries.heat_maps: (6, 1),
    lines.estimates: (3, 0),
    lines.areas: (4, 2.5),
    lines.radars: (4, 1),
}
_RARE = {
    **{recipe: 1.5 for recipe in notebook.RECIPES if recipe.projection == "3d"},
    **{recipe: 0.6 for recipe in fields.RECIPES if recipe.projection != "3d"},
    **{Recipe(paint, 1): 5 for paint in (summaries.boxes, summaries.heat_maps, bars.histograms)},
    **{Recipe(paint, 1): 3 for paint in (summaries.violins, lines.areas, lines.points)},
    Recipe(lines.estimates, 1): 1.5,
}
_GRIDS = {(1, 1): 64, (1, 2): 15, (2, 1): 9, (1, 3): 4, (2, 2): 4, (3, 1): 1.3, (1, 4): 1.2, (2, 3): 1, (3, 3): 0.3}
_BORDER = 2.2  # inches around the axes, which hold their words until the picture is cropped
_PIXELS = 330_000  # about how many the axes get
_PLAN, _STYLE, _LOOK, _DATA, _DECOR, _STAGE = range(1, 7)

type Box = tuple[float, float, float, float]


def draw(seed: int, index: int, *, plate: bool = False) -> Drawing:
    """Chart number `index` of the series `seed`, with the shapes of its parts.

    A `plate` is a figure of a paper: its panels stand close and share their ticks, and rare marks are common in it.
    """
    plan, look = Dice(seed, index, _PLAN), looks.choose(Dice(seed, index, _STYLE), plate=plate)
    with mpl.rc_context(), warnings.catch_warnings():
        # Random data now and then gives nothing positive for a log axis, or the like; the picture is still fine.
        warnings.simplefilter("ignore")
        mpl.rcdefaults()
        mpl.rcParams.update(look.settings)
        tight = plate and plan.chance(0.5)
        boxes, size = _plate(plan) if tight else _layout(plan, look)
        whole = np.add(size, 2 * _BORDER)
        figure = Figure(figsize=tuple(whole), dpi=np.sqrt(_PIXELS / np.prod(np.add(size, 1))))
        canvas, labels = FigureCanvasAgg(figure), set()
        first, alike, shared = _recipe(plan, look, plate), plan.chance(0.72), len(boxes) > 1 and plan.chance(0.25)
        for number, box in enumerate(boxes):
            recipe = first if alike or not number else _recipe(plan, look, plate)
            place = (np.add(box, (_BORDER, _BORDER, 0, 0)) / np.tile(whole, 2)).tolist()
            ax = watch(figure.add_axes(place, projection=recipe.projection))
            easel = ChartEasel(
                ax, Dice(seed, index, _LOOK, number * (not alike)), Dice(seed, index, _DATA, number), look
            )
            labels.update(recipe.paint(easel).split())
            legend = not shared and (number == 0 or plan.chance(0.6))
            where = {"first": box[0] == 0, "last_row": box[1] == 0, "alone": len(boxes) == 1}
            furniture.furnish(easel, Dice(seed, index, _DECOR), legend=legend, **where)
            if plate:
                furniture.crowd(easel, plan, tight=tight, first=box[0] == 0, last_row=box[1] == 0)
            if len(boxes) == 1 and recipe.paint in (lines.lines, bars.bars, bars.histograms) and plan.chance(0.06):
                labels.update(_inset(easel, plan).split())
        _surround(figure, plan, look, size, shared=shared, several=len(boxes) > 1)
        shapes = draw_traced(canvas)
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    return staging.stage(Drawing(image, tuple(sorted(labels)), tuple(shapes)), Dice(seed, index, _STAGE), look)


def _recipe(dice: Dice, look: looks.Look, plate: bool) -> Recipe:
    if plate and dice.chance(0.55):
        return dice.weighted(_RARE)
    if not look.published and dice.chance(0.14):
        return dice.weighted({recipe: weight**0.5 for recipe, weight in notebook.RECIPES.items()})
    paint = dice.weighted({paint: weights[look.published] for paint, weights in _OWN.items()})
    return Recipe(paint, 1, "polar" if paint is lines.radars else None)


def _layout(dice: Dice, look: looks.Look) -> tuple[list[Box], tuple[float, float]]:
    """Each panel's box in inches, and the size that they span."""
    rows, columns = (1, 1) if look.published and dice.chance(0.75) else dice.weighted(_GRIDS)
    em = mpl.rcParams["font.size"] / 72
    width = dice.between(3.5, 9) if columns == 1 else dice.between(5.5, 11) / columns + 0.5
    height = dice.between(2.4, 6) if rows == 1 else dice.between(3, 6.5) / rows + 0.3
    if look.name == "news" and columns == 1:
        width = dice.between(2.2, 5)
    elif rows == 1 and columns > 1:
        height = dice.between(2.2, 4.5)
    across, down = em * dice.between(4, 8.5), em * dice.between(4.5, 8)
    widths = width * (dice.rng.uniform(0.6, 1.4, columns) if dice.chance(0.12) else np.ones(columns))
    lefts = np.cumsum(widths + across) - widths - across
    lefts[0] = 0
    size = float(lefts[-1] + widths[-1]), rows * (height + down) - down
    boxes = [
        (float(left), row * (height + down), float(each), height)
        for row in reversed(range(rows))
        for left, each in zip(lefts, widths, strict=True)
    ]
    if (rows, columns) == (2, 2) and dice.chance(0.25):
        boxes[:2] = [(0, boxes[0][1], size[0], height)]
    return boxes, size


def _plate(dice: Dice) -> tuple[list[Box], tuple[float, float]]:
    """Like `_layout`, with narrow gaps; or a plot with one in each margin."""
    gap = mpl.rcParams["font.size"] / 72 * dice.pick(0.3, 0.8, 1.2, 1.8, 2.5, 3.2)
    if dice.chance(0.12):
        side, margin = dice.between(4, 6), dice.between(0.8, 1.6)
        boxes = [(0, 0, side, side), (0, side + gap, side, margin), (side + gap, 0, margin, side)]
        return boxes, (side + gap + margin, side + gap + margin)  # type: ignore[return-value]
    rows, columns = dice.weighted({grid: weight for grid, weight in _GRIDS.items() if grid != (1, 1)})
    width = dice.between(4, 9) if columns == 1 else dice.between(7, 13) / columns
    height = dice.between(2.5, 5) if rows == 1 else dice.between(4, 8) / rows
    cells = [
        (c * (width + gap), r * (height + gap), width, height) for r in reversed(range(rows)) for c in range(columns)
    ]
    return cells, (columns * (width + gap) - gap, rows * (height + gap) - gap)


def _inset(host: ChartEasel, dice: Dice) -> str:
    place = (dice.pick(0.15, 0.6), dice.pick(0.15, 0.58, 0.58), dice.between(0.25, 0.37), dice.between(0.25, 0.37))
    ax = watch(host.ax.inset_axes(place))
    ax.tick_params(labelsize="small")
    easel = ChartEasel(ax, dice, dice, host.style)
    easel.numbered = False
    return dice.pick(lines.lines, lines.lines, bars.histograms)(easel)


def _surround(
    figure: Any, dice: Dice, look: looks.Look, size: tuple[float, float], *, shared: bool, several: bool
) -> None:
    """The words and the legend that belong to the whole figure."""
    em, (width, height) = mpl.rcParams["font.size"] / 72, figure.get_size_inches()
    above, below = (_BORDER + size[1] + 2.4 * em) / height, (_BORDER - 4 * em) / height
    handles = figure.axes[0].get_legend_handles_labels()[0][:6]
    if shared and handles:
        loc, y = dice.pick(("lower center", above), ("upper center", below))
        figure.legend(
            handles=handles, loc=loc, bbox_to_anchor=(0.5, y), ncols=len(handles), **furniture.legend_style(dice)
        )
    elif look.name == "news" or (look.name == "web" and dice.chance(0.35)):
        left = (_BORDER - dice.between(0.3, 1.2)) / width
        furniture.headline(
            figure, dice, left, above, below + dice.pick(0, 2) * em / height, int((size[0] + 1) / em * 1.9)
        )
    elif several and dice.chance(0.2):
        figure.text(0.5, above, words.title(dice), size="x-large", ha="center", va="bottom", gid="title")
