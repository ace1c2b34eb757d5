"""Figures whose layout matplotlib knows: each pair of axes gets a panel, and one plot is never split."""

import io
from pathlib import Path

import matplotlib.style
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.reading.layout import lay_out, shows_one_plot
from plot2api_jax.reading.scene import glance_at

X = np.linspace(0, 6, 30)
FIELD = np.outer(np.sin(X), np.cos(X))


def find_panels(picture):
    glance = glance_at(picture.convert("RGB"))
    boxes = lay_out(glance).boxes()
    assert len(boxes) == 1 or not shows_one_plot(glance)
    return boxes if len(boxes) > 1 else []


def render(figure, dpi=100):
    file = io.BytesIO()
    figure.savefig(file, format="raw", dpi=dpi)
    size = (figure.get_size_inches() * dpi).astype(int)
    return Image.frombytes("RGBA", tuple(size), file.getvalue()).convert("RGB")


def lines(ax):
    ax.plot(X, np.sin(X))


def bars(ax):
    ax.bar(range(4), [3, 5, 2, 4])


def pie(ax):
    ax.pie([3, 5, 2], labels=list("abc"))


def colour_bar(ax):
    ax.figure.colorbar(ax.imshow(FIELD))


def colour_bar_below(ax):
    ax.figure.colorbar(ax.pcolormesh(FIELD), orientation="horizontal", aspect=8)


def legend_outside(ax):
    for number in range(9):
        ax.plot(X, X * number, label=f"series number {number}")
    ax.legend(loc="center left", bbox_to_anchor=(1.05, 0.5))


def bars_without_axes(ax):
    ax.bar(range(3), [3, 5, 4], width=0.7)
    ax.axis("off")


def horizontal_bars_without_axes(ax):
    ax.barh(range(4), [3, 5, 4, 2], height=0.7)
    ax.axis("off")


def exploded_pie(ax):
    ax.pie([1, 1, 1, 1], explode=[0.1] * 4)


def tiles_with_gaps(ax):
    ax.pcolormesh(FIELD[::8, ::8], edgecolors="white", linewidth=4)
    ax.axis("off")


def inset(ax):
    lines(ax)
    bars(ax.inset_axes((0.6, 0.6, 0.35, 0.35)))


def detached_spines(ax):
    ax.boxplot([X, X / 2, X / 3], widths=0.7)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_position(("outward", 15))


SINGLE = [bars, pie, colour_bar, colour_bar_below, legend_outside, bars_without_axes, horizontal_bars_without_axes]
SINGLE += [exploded_pie, tiles_with_gaps, inset, detached_spines]


@pytest.mark.parametrize("draw", SINGLE)
def test_a_single_plot_is_not_split(draw):
    figure = Figure(layout="constrained")
    draw(figure.subplots())
    assert find_panels(render(figure)) == []


@pytest.mark.parametrize("draw", [bars, pie, colour_bar])
def test_a_glance_is_enough_for_a_plain_plot(draw):
    figure = Figure(layout="constrained")
    draw(figure.subplots())
    assert shows_one_plot(glance_at(render(figure)))


@pytest.mark.parametrize("style", ["default", "ggplot"])
@pytest.mark.parametrize("grid", [{"wspace": 0}, {"wspace": 0.02}, {"wspace": 0.02, "width_ratios": [6, 1]}])
def test_a_glance_does_not_take_close_panels_for_one(style, grid):
    with matplotlib.style.context(style):
        figure = Figure()
        for ax in figure.subplots(1, 2, sharey=True, gridspec_kw=grid):
            bars(ax)
        glance = glance_at(render(figure))
    assert len(lay_out(glance).panels) == 1 or not shows_one_plot(glance)


@pytest.mark.parametrize("style", ["ggplot", "seaborn-v0_8-darkgrid", "fivethirtyeight"])
@pytest.mark.parametrize("dpi", [72, 125])
def test_grid_lines_are_not_gaps(style, dpi):
    with matplotlib.style.context(style):
        figure = Figure()
        figure.subplots().set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        assert find_panels(render(figure, dpi)) == []


@pytest.mark.parametrize(
    ("mosaic", "style", "layout", "dpi"),
    [
        ("ab;cd", "default", None, 100),
        ("ab;cd", "dark_background", "constrained", 100),
        ("ab", "ggplot", "tight", 72),
        ("a;b", "default", "tight", 300),
        ("ab;ac", "default", "constrained", 100),
        ("abc;de.", "seaborn-v0_8-whitegrid", "constrained", 100),
    ],
)
def test_each_pair_of_axes_gets_one_panel_with_its_labels(mosaic, style, layout, dpi):
    with matplotlib.style.context(style):
        figure = Figure(figsize=(8, 5), dpi=dpi, layout=layout)
        axes = list(figure.subplot_mosaic(mosaic).values())
        for ax, draw in zip(axes, [lines, bars, lines, pie, lines], strict=False):
            draw(ax)
        picture = render(figure, dpi)
        tight = [ax.get_tightbbox() for ax in axes]
    boxes = find_panels(picture)
    assert len(boxes) == len(axes)
    for (left, top, right, bottom), own in zip(boxes, tight, strict=True):
        outside = (left - own.x0, top - (picture.height - own.y1), own.x1 - right, picture.height - own.y0 - bottom)
        assert max(outside) < dpi / 10


def test_labels_that_touch_two_frames_do_not_join_them():
    figure = Figure(figsize=(5, 3.5))
    for ax in figure.subplots(2, 2).flat:
        ax.plot(X, 1000 * np.sin(X))
        ax.set(title="A long title", xlabel="time", ylabel="value")
    assert len(find_panels(render(figure))) == 4


def test_example_sketches_are_single():
    examples = Path(__file__).parents[2] / "examples"
    assert [find_panels(Image.open(path)) for path in examples.glob("sketch*.png")] == [[]] * 4


@pytest.mark.parametrize("seed", range(12))
def test_panels_of_any_picture_lie_inside_it(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.choice([1, 3, 400, 901], 2, p=[0.1, 0.1, 0.4, 0.4])
    pixels = np.full((height, width), 255, np.uint8)
    for y, x in rng.integers(3, size=(5, 2)):
        pixels[y * height // 3 + 9 :, x * width // 3 + 9 :][: height // 4, : width // 4] = rng.integers(200)
    boxes = lay_out(glance_at(Image.fromarray(pixels).convert("RGB"))).boxes()
    assert boxes and all(
        0 <= left < right <= width and 0 <= top < bottom <= height for left, top, right, bottom in boxes
    )
