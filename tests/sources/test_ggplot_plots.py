import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from plot2api_jax.errors import MissingProgramError
from plot2api_jax.sources.ggplot_plots import draw, renderer
from plot2api_jax.sources.ggplot_plots.pictures import choose_recipe
from plot2api_jax.sources.ggplot_plots.renderer import RejectedPlotError, Renderer, shared_renderer

LABELS = {
    *("bar", "bin2d", "boxplot", "contour", "crossbar", "curve", "density", "density_2d", "dotplot", "errorbar"),
    *("errorbarh", "freqpoly", "hex", "histogram", "jitter", "line", "linerange", "map", "path", "point"),
    *("pointrange", "polygon", "quantile", "raster", "ribbon", "rug", "segment", "sf", "smooth", "spoke", "step"),
    *("violin", "area", "tile", "text", "rect", "hline", "vline", "abline", "count", "qq", "coord_polar"),
    *("coord_flip", "facet"),
}

PROBES = """
d <- data.frame(x = 1:4, y = c(2, 1, 4, 3))
recipe("aliases", 1, function() ggplot(d, aes(x, y)) + geom_col() + geom_label(label = "a") + coord_flip())
recipe("warning", 1, function() ggplot(d, aes(x, y)) + geom_point() + xlim(8, 9))
recipe("lone_points", 1, function() ggplot(d, aes(x, y, group = x)) + geom_line())
recipe("empty_layer", 1, function() ggplot(d, aes(x, y)) + geom_point() + geom_step(data = d[0, ]))
recipe("columns", 1, function() ggplot(d, aes(x, y)) + geom_col(fill = "#ff0000"))
recipe("rows", 1, function() ggplot(d, aes(x, y)) + geom_col(fill = "#ff0000") + coord_flip())
recipe("dots", 1, function() ggplot(d, aes(x, y)) + geom_line() + geom_point(colour = "#ff0000", size = 5))
"""


def copy_server(folder, monkeypatch):
    server = shutil.copytree(renderer.SERVER.parent, folder / "r") / renderer.SERVER.name
    monkeypatch.setattr(Renderer, "server", server)
    return server


def test_every_recipe_draws_and_together_they_give_every_label():
    process = shared_renderer()
    seen = set()
    for seed, recipe in enumerate(process.weights):
        try:
            drawing = process.render(recipe, seed)
        except RejectedPlotError:
            drawing = process.render(recipe, seed + 1000)
        darkest, lightest = drawing.image.convert("L").getextrema()
        assert drawing.labels and lightest - darkest > 20, recipe
        seen.update(drawing.labels)
    assert seen == LABELS


def test_a_picture_does_not_depend_on_earlier_ones():
    forwards = [draw(5, index) for index in range(4)]
    shared_renderer().close()
    backwards = [draw(5, index) for index in reversed(range(4))]
    assert forwards == backwards[::-1]
    assert len({drawing.image.tobytes() for drawing in forwards}) == 4
    assert all(drawing.image.mode == "RGB" and max(drawing.image.size) <= 384 for drawing in forwards)


def test_only_layers_that_drew_give_labels(tmp_path, monkeypatch):
    (copy_server(tmp_path, monkeypatch).parent / "recipes" / "probes.R").write_text(PROBES)
    process = Renderer()
    for recipe, reason in [("warning", "Removed"), ("lone_points", "only one"), ("empty_layer", "drew nothing")]:
        with pytest.raises(RejectedPlotError, match=reason):
            process.render(recipe, 0)
    assert process.render("aliases", 0).labels == ("bar", "coord_flip", "text")
    process.close()


def test_shapes_lie_where_r_put_its_ink(tmp_path, monkeypatch):
    (copy_server(tmp_path, monkeypatch).parent / "recipes" / "probes.R").write_text(PROBES)
    process = Renderer()
    for recipe, part in [("columns", "bar"), ("rows", "lying_bar"), ("dots", "point")]:
        image, _, shapes = process.render(recipe, 1, shapes=True)
        found = [shape for shape in shapes if shape.part == part]
        red = (np.abs(np.asarray(image, int) - (255, 0, 0)) < 100).all(axis=-1)
        areas = [np.ptp(points, axis=0).prod() + np.pi * width**2 / 4 for _, points, width in found]
        middle = np.average([shape.points.mean(axis=0) for shape in found], axis=0, weights=areas)
        assert len(found) == 4
        assert sum(areas) == pytest.approx(red.sum(), rel=0.1)
        assert middle == pytest.approx(np.argwhere(red).mean(axis=0)[::-1] + 0.5, abs=2)
        assert {"axes", "x_tick", "y_tick"} <= {shape.part for shape in shapes}
    process.close()


def test_r_ends_when_its_parent_dies():
    script = f"import os; from {renderer.__name__} import shared_renderer; shared_renderer(); os._exit(7)"
    # R inherits standard error, so this returns only once R has exited too.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode == 7


def test_a_missing_r_package_is_named(tmp_path, monkeypatch):
    server = copy_server(tmp_path, monkeypatch)
    server.write_text(server.read_text().replace("present <- ", 'needed <- "absentpackage"\npresent <- '))
    with pytest.raises(MissingProgramError, match=r"absentpackage.*apt install"):
        Renderer()


def test_missing_r_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingProgramError, match="apt install r-base-core"):
        Renderer()


def test_recipes_are_chosen_by_weight_and_a_new_one_leaves_the_rest_alone():
    before = [choose_recipe({"a": 1, "b": 3}, 0, index) for index in range(2000)]
    after = [choose_recipe({"a": 1, "b": 3, "c": 1}, 0, index) for index in range(2000)]
    assert Counter(before)["b"] == pytest.approx(1500, abs=80)
    assert all(new in (old, "c") for old, new in zip(before, after, strict=True))
