import pytest

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.data.prepare import Picture
from plot2api_jax.data.translation import relabelled
from plot2api_jax.figure.random import random_figure

OTHER = {"python": "ggplot2", "r": "matplotlib"}


def translated(labels, language):
    return relabelled(Picture("", tuple(labels), "", "", ""), language, load_catalogue(OTHER[language]))


@pytest.mark.parametrize(
    ("language", "labels", "sure", "unknown", "absent"),
    [
        ("python", "bar", "bar", "errorbar text hline facet", "line point area histogram coord_polar sankey"),
        ("python", "barh", "bar coord_flip", "", "line"),
        ("python", "eventplot", "rug", "coord_flip", "bar"),
        ("python", "pie", "bar coord_polar", "text", "point"),
        ("python", "plot", "line", "path point smooth", "area bar ribbon"),
        ("python", "plot scatter", "point", "line smooth jitter", "bar"),
        ("python", "errorbar", "", "errorbar pointrange linerange point", "bar"),
        ("python", "fill_between", "", "ribbon area", "bar"),
        ("python", "imshow", "", "raster tile", "line"),
        ("python", "sankey", "sankey", "", "bar treemap"),
        ("python", "unheard-of", "", "bar line", ""),
        ("r", "bar", "", "bar barh", "plot scatter"),
        ("r", "bar coord_flip", "barh", "", "plot"),
        ("r", "facet line point", "plot scatter", "", "bar hist"),
        ("r", "sf", "", "geomap", "bar"),
    ],
)
def test_only_what_is_sure_becomes_a_label(language, labels, sure, unknown, absent):
    picture = translated(labels.split(), language)
    assert picture.labels == tuple(sure.split()) and picture.is_plot
    assert set(unknown.split()) <= picture.unknown and not set(absent.split()) & picture.unknown


def test_a_non_plot_stays_one():
    assert not translated((), "python").is_plot


@pytest.mark.parametrize(("labels", "kinds"), [("sf", ""), ("segment", "dendrogram network"), ("bar", "")])
def test_geoms_that_can_draw_an_unusual_kind_leave_it_unknown(labels, kinds):
    picture = relabelled(Picture("", (labels,), "", "", ""), None, load_catalogue("ggplot2"))
    assert (picture.labels, picture.unknown) == ((labels,), set(kinds.split()))


@pytest.mark.parametrize(("language", "own"), [("python", "matplotlib"), ("r", "ggplot2")])
def test_no_api_that_draws_a_description_is_ruled_out(language, own):
    for figure in map(random_figure, range(100)):
        if labels := load_catalogue(own).names(figure):
            picture = translated(sorted(labels), language)
            assert set(load_catalogue(OTHER[language]).names(figure)) <= {*picture.labels, *picture.unknown}, labels
