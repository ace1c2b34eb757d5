"""The quick test for one plot may be unsure, but never takes panels for one."""

import numpy as np
import pytest
from matplotlib import style
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.images import read_image
from plot2api_jax.recommend.lone_plot import is_lone_plot

LOOKS = ["default", "ggplot", "seaborn-v0_8-darkgrid", "dark_background"]


def drawn(look, rows=1, columns=1, border=0, **grid):
    with style.context(look):
        figure = Figure(linewidth=border, edgecolor="black")
        for axes in np.ravel(figure.subplots(rows, columns, gridspec_kw=grid)):
            axes.bar([1, 2, 3], [3, 5, 2])
            axes.set(xlabel="The month in which it was sold")
        return read_image(figure)


@pytest.mark.parametrize("look", LOOKS)
def test_one_plot_is_seen(look):
    assert is_lone_plot(drawn(look))


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(
    "layout",
    [
        {"columns": 2},
        {"rows": 2, "columns": 2, "wspace": 0.05, "hspace": 0.05},
        {"rows": 2, "height_ratios": [1, 6]},
        {"columns": 2, "width_ratios": [5, 1]},
        {"columns": 2, "border": 4},
    ],
)
def test_panels_are_not_one_plot(look, layout):
    assert not is_lone_plot(drawn(look, **layout))


@pytest.mark.parametrize("layout", [{"rows": 3, "hspace": 0}, {"columns": 2, "wspace": 0}])
def test_panels_that_touch_are_not_one_plot(layout):
    assert not is_lone_plot(drawn("default", **layout))


@pytest.mark.parametrize("size", [(1, 1), (2, 300), (300, 2), (40, 40)])
def test_blank_and_noisy_pictures_are_not_one_plot(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    assert not is_lone_plot(Image.new("RGB", size))
    assert not is_lone_plot(Image.fromarray(noise))
