"""The masks of generated charts lie where the picture's parts do."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from plot2api_jax.data.masked import MaskedPictures
from plot2api_jax.figure.parts import CANVASES, PARTS
from plot2api_jax.sources import charts
from plot2api_jax.sources.masks import paint
from plot2api_jax.sources.matplotlib_plots.tracing import draw_traced, watch
from plot2api_jax.storage import cache_dir


@pytest.mark.parametrize(
    ("part", "draw"),
    [
        ("bar", lambda ax: ax.bar(range(3), [3, 5, 2], color="r")),
        ("lying_bar", lambda ax: ax.barh(range(3), [3, 5, 2], color="r")),
        ("wedge", lambda ax: ax.pie([3, 5, 2], colors=["r"])),
        ("area", lambda ax: ax.fill_between(range(3), [3, 5, 2], color="r")),
        ("line", lambda ax: ax.plot([3, 5, 2], color="r", linewidth=9)),
        ("point", lambda ax: ax.scatter(range(3), [3, 5, 2], 900, color="r")),
    ],
)
def test_a_mask_covers_the_pixels_of_its_mark(part, draw):
    canvas = FigureCanvasAgg(Figure((5.12, 3.84), dpi=100))
    draw(watch(canvas.figure.subplots()))
    mask = paint(draw_traced(canvas), (512, 384), (512, 384))[PARTS.index(part)] > 127
    pixels = np.asarray(canvas.buffer_rgba()).astype(int)
    red = (pixels[..., 0] - pixels[..., 1]).reshape(96, 4, 128, 4).mean((1, 3)) > 127
    assert (mask & red).sum() / (mask | red).sum() > 0.75


@pytest.mark.parametrize("index", range(6))
def test_a_chart_is_repeatable_and_has_a_plot_area(index):
    image, labels, shapes = charts.draw(3, index)
    assert image.tobytes() == charts.draw(3, index).image.tobytes()
    assert labels and "axes" in {shape.part for shape in shapes} <= set(PARTS)


def test_a_damaged_shard_is_drawn_again():
    sources = [{"style": "sketch", "count": 5, "seed": 9}]
    before = MaskedPictures(sources).batch(0, 1, 2)
    assert before["pixels"].shape[2:0:-1] in CANVASES and before["masks"][..., PARTS.index("sketch")].mean() > 0.9
    (shard,) = cache_dir("masks").glob("sketch-9-*/*.npz")
    shard.write_bytes(bytes(shard.stat().st_size))
    np.testing.assert_array_equal(MaskedPictures(sources).batch(0, 1, 2)["pixels"], before["pixels"])
