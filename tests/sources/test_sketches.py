import numpy as np
import pytest

from plot2api_jax.sources.sketches import circles, draw, figure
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
