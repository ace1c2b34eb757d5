import functools

import matplotlib as mpl
import pytest
from matplotlib.figure import Figure

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.matplotlib_plots import draw
from plot2api_jax.sources.matplotlib_plots.easel import Easel
from plot2api_jax.sources.matplotlib_plots.figure import LOOK_ALIKES, RECIPES

CALLS = {
    *("bar", "barh", "boxplot", "broken_barh", "errorbar", "hist", "pie", "plot", "scatter", "stackplot", "stem"),
    *("step", "fill_between", "imshow", "pcolormesh", "contour", "contourf", "violinplot", "hexbin", "hist2d"),
    *("quiver", "streamplot", "plot_surface", "plot_wireframe", "eventplot", "stairs"),
}


class Spy:
    """Notes the plotting calls that a recipe makes itself, not those that matplotlib makes inside them."""

    def __init__(self, ax, calls):
        self._ax, self._calls = ax, calls

    def __getattr__(self, name):
        attribute = getattr(self._ax, name)
        if name == "twinx":
            return lambda: Spy(attribute(), self._calls)
        if name not in CALLS:
            return attribute

        def call(*args, **kwargs):
            self._calls.add(name)
            return attribute(*args, **kwargs)

        return call


@functools.cache
def painted(recipe):
    """The labels claimed and the calls made, for a few seeds."""
    results = []
    for seed in range(5):
        calls = {"polar"} if recipe.projection == "polar" else set()
        ax = Figure().add_subplot(projection=recipe.projection)
        labels = recipe.paint(Easel(Spy(ax, calls), Dice(seed, 1), Dice(seed, 2)))
        results.append((set(labels.split()), calls))
    return results


@pytest.mark.parametrize("recipe", RECIPES | LOOK_ALIKES, ids=lambda recipe: recipe.paint.__name__)
def test_labels_are_the_calls_that_were_made(recipe):
    for labels, calls in painted(recipe):
        assert labels == calls


def test_every_api_is_drawn():
    assert {label for recipe in RECIPES for labels, _ in painted(recipe) for label in labels} == CALLS | {"polar"}


@pytest.mark.parametrize("index", range(8))
def test_pictures_are_small_labelled_and_not_blank(index):
    image, labels, _ = draw(3, index)
    assert image.mode == "RGB" and 200 <= max(image.size) <= 384
    assert labels and list(labels) == sorted(set(labels))
    darkest, lightest = image.convert("L").getextrema()
    assert lightest - darkest > 80


def test_a_picture_depends_on_its_seed_and_index_alone():
    first = draw(0, 1)
    assert draw(1, 1).image != first.image
    with mpl.rc_context({"lines.linewidth": 9, "axes.facecolor": "red"}):
        assert draw(0, 1) == first
        assert mpl.rcParams["lines.linewidth"] == 9
