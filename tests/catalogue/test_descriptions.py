"""From names to a description of sample data, and back."""

import itertools
import typing

import pytest

from plot2api_jax.catalogue import find_label, load_catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.figure import Figure, Mark
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.samples import sample_panels
from plot2api_jax.figure.traits import Trait

MATPLOTLIB, GGPLOT2 = load_catalogue("matplotlib"), load_catalogue("ggplot2")


@pytest.mark.parametrize(
    ("catalogue", "labels", "marks"),
    [
        (MATPLOTLIB, "scatter plot", ["point line"]),
        (MATPLOTLIB, "plot hist", ["histogram line"]),
        (MATPLOTLIB, "errorbar bar", ["bar"]),
        (MATPLOTLIB, "plot fill_between", ["band line"]),
        (MATPLOTLIB, "contour contourf", ["contour contour"]),
        (MATPLOTLIB, "stackplot", ["area area area"]),
        (MATPLOTLIB, "pie plot scatter", ["pie", "point line"]),
        (MATPLOTLIB, "imshow pcolormesh", ["heatmap", "heatmap"]),
        (MATPLOTLIB, "bar barh", ["bar", "bar"]),
        (MATPLOTLIB, "sankey unknown", []),
        (GGPLOT2, "bar coord_polar text", ["pie"]),
        (GGPLOT2, "segment point", ["stem"]),
        (GGPLOT2, "jitter boxplot coord_flip", ["box point"]),
        (GGPLOT2, "bar errorbar coord_flip", ["bar"]),
        (GGPLOT2, "histogram density vline", ["histogram density"]),
        (GGPLOT2, "sf histogram boxplot", ["map", "histogram", "box"]),
    ],
)
def test_apis_share_axes_when_they_can(catalogue, labels, marks):
    assert [" ".join(series.mark for series in panel.series) for panel in catalogue.sample(labels.split())] == marks


def test_options_change_the_marks_that_they_come_with():
    [panel] = MATPLOTLIB.sample(["errorbar", "barh"])
    [bars] = panel.series
    assert bars.lying and all(a < b < c for a, b, c in zip(bars.data.low, bars.data.value, bars.data.high, strict=True))
    assert [panel.projection for panel in MATPLOTLIB.sample(["plot", "polar", "plot_surface"])] == ["polar", "3d"]


@pytest.mark.parametrize("catalogue", [MATPLOTLIB, GGPLOT2])
def test_any_two_names_come_back_from_their_sample(catalogue):
    # Facets are a figure's, and with swapped axes a horizontal line is a vertical one.
    labels = [label for label in catalogue.described if label not in ("facet", "coord_flip")]
    for pair in itertools.combinations_with_replacement(labels, 2):
        figure = Figure(panels=catalogue.sample(pair))
        assert set(pair) <= set(catalogue.names(figure)), pair
        assert {series.origin for panel in figure.panels for series in panel.series} == {"sample"}


@pytest.mark.parametrize("mark", typing.get_args(Mark))
def test_every_mark_has_sample_data_and_a_ggplot2_name(mark):
    [panel] = sample_panels([Trait(mark=mark)])
    assert [series.mark for series in panel.series] == [mark]
    assert GGPLOT2.names(panel)


def test_the_names_of_a_figure_are_those_of_its_panels():
    for figure in map(random_figure, range(30)):
        assert set(MATPLOTLIB.names(figure)) == {name for panel in figure.panels for name in MATPLOTLIB.names(panel)}


def test_an_api_may_be_spelt_as_its_call():
    assert [find_label(name, (), MATPLOTLIB) for name in ("ax.bar()", "Axes.barh", "HIST")] == ["bar", "barh", "hist"]
    spellings = ("geom_bin_2d", "geom_errorbar", "geom_errorbarh", "facet_wrap", "geom_tile")
    assert [find_label(name, (), GGPLOT2) for name in spellings] == ["bin2d", "errorbar", "errorbarh", "facet", "tile"]
    with pytest.raises(ConfigError, match="did you mean scatter"):
        find_label("scater", (), MATPLOTLIB)
