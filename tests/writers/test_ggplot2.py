"""ggplot2 scripts run without warnings or messages, and `ggplot_build` finds in them what is described."""

import itertools
import re

import pytest

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.figure import Axis, Figure, Panel, Series, Table
from plot2api_jax.figure.random import random_figure
from plot2api_jax.writers import write
from tests.writers.cases import filed_figures, grouped_bars, misread_figures
from tests.writers.drawn import SEEDS, differences
from tests.writers.messy import messy_figure
from tests.writers.read_ggplot2 import drawn, run

CHANGES = [("21.2", "22.2"), ("#d95f02", "#d95f03"), ('"dodge"', '"stack"'), ("Sales by", "")]
CATALOGUE = load_catalogue("ggplot2")
# ggplot2 has deprecated or superseded these, or has a call of its own for values that are already counted.
SPELLINGS = {"bar": "geom_col", "bin2d": "geom_bin_2d", "errorbarh": "geom_errorbar", "facet": "facet_wrap"}


def is_nearest(panel, series):
    return panel.projection == "3d" or series.mark == "streamlines"


def faults(figures, folder):
    """By name, for those that have any. One R process draws them all."""
    results = run([write(figure, "ggplot2") for figure in figures.values()], folder)
    found = {
        name: result.get("error") or differences(figure, drawn(result), is_nearest)
        for (name, figure), result in zip(figures.items(), results, strict=True)
    }
    return {name: own for name, own in found.items() if own}


def test_random_figures_are_drawn_as_described(tmp_path):
    assert faults({seed: random_figure(seed) for seed in SEEDS}, tmp_path) == {}


def test_loose_ends_and_files_are_drawn_as_described(tmp_path):
    filed = dict(enumerate(filed_figures(tmp_path)))
    assert all("read.csv" in (script := write(figure, "ggplot2")) and ".125" not in script for figure in filed.values())
    assert faults(misread_figures() | filed, tmp_path) == {}


def test_messy_figures_run(tmp_path):
    results = run([write(messy_figure(seed), "ggplot2") for seed in SEEDS], tmp_path, only_run=True)
    assert {seed: result["error"] for seed, result in zip(SEEDS, results, strict=True) if "error" in result} == {}


def test_a_linear_second_axis_has_even_breaks_beside_a_log_one(tmp_path):
    first = Series(mark="line", data=Table(place=[1, 2, 3], value=[1, 30, 1000]))
    second = Series(mark="line", second_axis=True, data=Table(place=[1, 2, 3], value=[0, 25, 40]))
    script = write(Figure(panels=[Panel(series=[first, second], y=Axis(scale="log"), y2=Axis())]), "ggplot2")
    check = """
    second <- ggplot_build(last_plot())$layout$panel_params[[1]]$y.sec
    stopifnot(identical(second$get_labels(), c("0", "10", "20", "30", "40")))
    last_plot()
    """
    assert "error" not in run([script + check], tmp_path, only_run=True)[0]


def test_a_line_far_past_the_rim_of_a_polar_plot_ends_there(tmp_path):
    line = Series(mark="line", data=Table(place=[0, 90, 180], value=[1, 3, 5e12]))
    script = write(Figure(panels=[Panel(series=[line], projection="polar", y=Axis(limits=(0, 5)))]), "ggplot2")
    check = "stopifnot(layer_data(last_plot())$y == c(1, 3, 5)); last_plot()"
    assert "error" not in run([script + check], tmp_path, only_run=True)[0]


def test_labels_of_lying_groups_stand_at_their_bars(tmp_path):
    def grouped(places, scale):
        tables = [Table(place=places, value=values) for values in ([3, 4, 5], [6, None, 8])]
        series = [Series(mark="bar", lying=True, value_format="{:g}", data=table) for table in tables]
        return write(Figure(panels=[Panel(series=series, y=Axis(scale=scale))]), "ggplot2")

    check = """
    bars <- na.omit(layer_data(last_plot(), 1)[c("x", "y")])
    words <- na.omit(layer_data(last_plot(), 2)[c("x", "y")])
    stopifnot(nrow(words) == 5, anyDuplicated(words$y) == 0)
    stopifnot(abs(as.numeric(bars$y)[order(bars$x)] - as.numeric(words$y)[order(words$x)]) < 1e-6)
    last_plot()
    """
    kinds = {"category": ["a", "b", "c"], "linear": [1, 10, 1000], "date": ["2024-01-01", "2024-01-03", "2024-02-01"]}
    results = run([grouped(places, scale) + check for scale, places in kinds.items()], tmp_path, only_run=True)
    assert [result.get("error") for result in results] == [None] * 3


def test_stacks_with_gaps_or_past_their_limits_raise_no_warning(tmp_path):
    scripts = []
    for mark, projection in itertools.product(("bar", "area"), ("cartesian", "polar")):
        tables = [Table(place=[0, 100, 400], value=values) for values in ([3, 4, 5], [6, None, 8])]
        series = [Series(mark=mark, stacked=True, value_format="{:g}", data=table) for table in tables]
        panel = Panel(series=series, projection=projection, x=Axis(limits=(50, 200)), y=Axis(limits=(1, 4)))
        scripts.append(write(Figure(panels=[panel]), "ggplot2"))
    assert [result.get("error") for result in run(scripts, tmp_path, only_run=True)] == [None] * 4


def test_the_comparison_notices_a_change(tmp_path):
    script = write(grouped_bars(), "ggplot2")
    results = run([script, *(script.replace(*change) for change in CHANGES)], tmp_path)
    assert [bool(differences(grouped_bars(), drawn(result))) for result in results] == [False, True, True, True, True]


def test_a_grouped_bar_chart_takes_twenty_lines():
    assert len(write(grouped_bars(), "ggplot2").splitlines()) <= 20


@pytest.mark.parametrize("label", [label for label in CATALOGUE.described if label not in ("coord_flip", "facet")])
def test_each_geom_of_the_catalogue_comes_from_its_description(label):
    script = write(Figure(panels=CATALOGUE.sample([label])[:1]), "ggplot2")
    assert re.search(rf"\b{SPELLINGS.get(label, label if 'coord' in label else f'geom_{label}')}\(", script)


def test_like_panels_are_facets_and_others_a_patchwork():
    [first], [second] = grouped_bars().panels, grouped_bars().panels
    second.title, second.column = "Costs by region", 1
    alike = write(Figure(panels=[first, second]), "ggplot2")
    second.series[0].colour = "#000000"
    unlike = write(Figure(panels=[first, second]), "ggplot2")
    assert "facet_wrap" in alike and "patchwork" not in alike
    assert "wrap_plots" in unlike and "facet_wrap" not in unlike


def test_a_stack_on_a_log_axis_adds_values_and_not_their_logarithms(tmp_path):
    series = [Series(mark="bar", stacked=True, data=Table(place=["a"], value=[value])) for value in (20, 30)]
    figure = Figure(panels=[Panel(series=series, y=Axis(scale="log", limits=(10, 100)))])
    [panel] = drawn(run([write(figure, "ggplot2")], tmp_path)[0]).panels
    assert [item.y for item in panel.items] == [pytest.approx((10, 20)), pytest.approx((20, 50))]


@pytest.mark.parametrize(("mark", "remark"), [("surface", "no 3D axes"), ("streamlines", "no streamlines")])
def test_a_mark_that_ggplot2_lacks_is_told(mark, remark):
    assert f"# ggplot2 has {remark}" in write(random_figure(0, marks=[mark]), "ggplot2")
