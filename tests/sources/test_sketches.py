import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from plot2api_jax.figure.parts import PARTS, WORDS
from plot2api_jax.sources.sketches import bars, circles, curves, draw, figure
from plot2api_jax.sources.sketches.geometry import chords, rectangle


def test_a_sketch_depends_only_on_its_seed_and_index():
    first = draw(1, 5, "python").image.tobytes()
    assert draw(2, 5, "python").image.tobytes() != first
    assert draw(1, 6, "python").image.tobytes() != first
    assert draw(1, 5, "python").image.tobytes() == first


@pytest.mark.parametrize("index", range(6))
def test_the_language_does_not_change_the_picture(index):
    assert draw(0, index, "python").image == draw(0, index, "r").image


@pytest.mark.parametrize("recipe", figure.RECIPES, ids=lambda recipe: recipe.__name__)
def test_every_recipe_leaves_ink_and_labels_in_both_languages(recipe, monkeypatch):
    monkeypatch.setattr(figure, "RECIPES", {recipe: 1})
    for index, language in enumerate(["python", "r"]):
        image, labels, _ = draw(len(recipe.__name__), index, language)
        assert image.mode == "RGB"
        assert max(image.size) <= 448
        grey = np.asarray(image.convert("L"), float)
        assert (np.abs(np.diff(grey)) > 12).mean() > 0.002
        assert labels
        assert list(labels) == sorted(set(labels))


def test_a_pie_is_a_polar_bar_in_r(monkeypatch):
    monkeypatch.setattr(figure, "_choose_recipes", lambda *_: [circles.pie])
    assert draw(0, 0, "python").labels == ("pie",)
    assert draw(0, 0, "r").labels == ("bar", "coord_polar")


def test_like_panels_are_facets_in_r_alone(monkeypatch):
    monkeypatch.setattr(figure, "_choose_recipes", lambda *_: [circles.pie] * 2)
    assert draw(0, 0, "python").labels == ("pie",)
    assert "facet" in draw(0, 0, "r").labels


def test_an_unknown_language_is_refused_by_name():
    with pytest.raises(ValueError, match="julia"):
        draw(0, 0, "julia")


def test_hatching_runs_from_edge_to_edge():
    np.testing.assert_allclose(chords(rectangle(0, 0, 10, 4), 0, 2), [[(0, 1), (10, 1)], [(0, 3), (10, 3)]])


@pytest.fixture
def mouse_drawings(monkeypatch):
    """Wordless drawings on white by one recipe, where all that is not white is the recipe's ink."""
    choose = figure.choose_style
    monkeypatch.setattr(
        figure, "choose_style", lambda dice: choose(dice)._replace(tool="mouse", wordy=False, opacity=1)
    )

    def drawings(recipe, count=8):
        monkeypatch.setattr(figure, "_choose_recipes", lambda *_: [recipe])
        return [draw(3, index, shapes=True) for index in range(count)]

    return drawings


def _near_ink(image, points):
    near = np.asarray(image.convert("L").filter(ImageFilter.MinFilter(7))) < 235
    x, y = np.clip(points.astype(int), 0, np.array(image.size) - 1).T
    return near[y, x]


def _area(points):
    x, y = points.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize("recipe", figure.RECIPES, ids=lambda recipe: recipe.__name__)
def test_every_recipe_gives_one_plot_area_and_a_mark(recipe, mouse_drawings):
    (drawing,) = mouse_drawings(recipe, 1)
    parts = [shape.part for shape in drawing.shapes]
    assert max(drawing.image.size) == 512
    assert parts.count("axes") == 1
    assert {"axes"} < set(parts) <= set(PARTS) - set(WORDS)


@pytest.mark.parametrize(
    ("recipe", "part"),
    [(bars.upright_bars, "bar"), (bars.horizontal_bars, "lying_bar"), (circles.pie, "wedge"), (curves.lines, "line")],
)
def test_shapes_lie_on_the_ink(recipe, part, mouse_drawings):
    for image, _, shapes in mouse_drawings(recipe):
        points = np.vstack([shape.points for shape in shapes if shape.part == part])
        assert _near_ink(image, points).mean() > 0.8


def test_wedges_do_not_overlap(mouse_drawings):
    for image, _, shapes in mouse_drawings(circles.pie):
        wedges, union = [shape.points for shape in shapes if shape.part == "wedge"], Image.new("1", image.size)
        for wedge in wedges:
            ImageDraw.Draw(union).polygon(wedge.ravel().tolist(), 1)
        assert sum(map(_area, wedges)) == pytest.approx(np.asarray(union).sum(), rel=0.08)


def test_bare_axes_have_no_label_and_no_mark(mouse_drawings):
    for _, labels, shapes in mouse_drawings(curves.bare_axes, 3):
        assert labels == ()
        assert [shape.part for shape in shapes] == ["axes"]
