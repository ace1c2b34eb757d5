"""plotly scripts run without warnings, and their figures hold what is described."""

import pytest

from plot2api_jax.figure import Axis, Figure, Legend, Panel, Series, Table
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.series import NEEDS
from plot2api_jax.writers import write
from tests.writers.cases import filed_figures, grouped_bars, misread_figures
from tests.writers.drawn import SEEDS, differences
from tests.writers.messy import messy_figure
from tests.writers.read_plotly import drawn, run


def faults(figure):
    return differences(figure, drawn(run(write(figure, "plotly"))))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_figure_is_drawn_as_described(seed):
    assert faults(random_figure(seed)) == []


@pytest.mark.parametrize("mark", NEEDS)
def test_every_mark_is_drawn_as_described(mark):
    assert faults(random_figure(2, marks=[mark])) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_messy_figure_is_drawn(seed):
    assert run(write(messy_figure(seed), "plotly")).data


@pytest.mark.parametrize("name", misread_figures())
def test_what_a_picture_often_gives_is_drawn_as_described(name):
    figure = misread_figures()[name]
    found = drawn(run(write(figure, "plotly")))
    assert differences(figure, found) == []


def test_a_grouped_bar_chart_is_one_call_in_twenty_lines():
    script = write(grouped_bars(), "plotly")
    assert "px.bar(" in script and len(script.splitlines()) <= 20
    assert faults(grouped_bars()) == []


@pytest.mark.parametrize(
    "change", [("21.2", "22.2"), ("#d95f02", "#d95f03"), ('"group"', '"relative"'), ("Sales by", "")]
)
def test_the_comparison_notices_a_change(change):
    assert differences(grouped_bars(), drawn(run(write(grouped_bars(), "plotly").replace(*change))))


def test_stacks_and_groups_share_a_figure():
    [grouped], [stacked] = grouped_bars().panels, grouped_bars(stacked=True).panels
    stacked.column = 1
    assert faults(Figure(panels=[grouped, stacked])) == []


def test_a_shared_legend_lists_each_name_once():
    [first], [second] = grouped_bars().panels, grouped_bars().panels
    first.legend, second.legend, second.column = None, None, 1
    traces = run(write(Figure(panels=[first, second], legend=Legend()), "plotly")).data
    assert [trace.name for trace in traces if trace.showlegend is not False] == ["2022", "2023", "2024"]


def test_limits_of_a_log_axis_are_its_powers():
    line = Series(mark="line", data=Table(place=[1, 2], value=[5, 50]))
    figure = Figure(panels=[Panel(series=[line], y=Axis(scale="log", limits=(0.1, 1000)))])
    assert run(write(figure, "plotly")).layout.yaxis.range == (-1, 3)


def test_a_long_table_is_read_from_its_file(tmp_path):
    for figure in filed_figures(tmp_path):
        script = write(figure, "plotly")
        assert "read_csv" in script and ".125" not in script
        assert faults(figure) == []
