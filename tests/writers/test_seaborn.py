"""The seaborn writer's own choices. `test_on_axes.py` has what it shares with matplotlib."""

import pytest

from plot2api_jax.figure import Axis, Figure, Legend, Panel, Series, Table
from plot2api_jax.writers import write
from tests.writers.artists import read, run
from tests.writers.drawn import differences

PLACES = ["a", "b", "c"]
TABLES = {
    "amounts": Table(place=PLACES, value=[1, 3, 2]),
    "samples": Table(place=PLACES * 3, value=[1, 3, 2, 4, 6, 5, 9, 7, 8]),
    "values": Table(value=[1, 3, 2, 4, 6]),
}


def two_series(mark, table, **options):
    names = {"p": "#112233", "q": "#cc8800"}
    series = [
        Series(mark=mark, data=TABLES[table], name=name, colour=colour, **options) for name, colour in names.items()
    ]
    x = Axis() if table == "values" else Axis(scale="category", categories=PLACES)
    return Figure(panels=[Panel(series=series, x=x, legend=Legend(title="Kind"))])


@pytest.mark.parametrize(
    ("mark", "table", "options", "function"),
    [
        ("bar", "amounts", {}, "barplot"),
        ("bar", "amounts", {"stacked": True}, "histplot"),
        ("line", "amounts", {"marker": "square"}, "lineplot"),
        ("point", "amounts", {}, "scatterplot"),
        ("point", "samples", {"variant": "jitter"}, "stripplot"),
        ("box", "samples", {"filled": True}, "boxplot"),
        ("violin", "samples", {}, "violinplot"),
        ("histogram", "values", {}, "histplot"),
        ("density", "values", {}, "kdeplot"),
    ],
)
def test_like_series_are_one_call_on_a_tidy_frame(mark, table, options, function):
    figure = two_series(mark, table, **options)
    script = write(figure, "seaborn")
    assert script.count(f"sns.{function}(") == 1 and 'hue="Kind"' in script
    assert differences(figure, read(run(script), figure)) == []


def test_what_seaborn_lacks_is_said_and_drawn_with_matplotlib():
    script = write(Figure(panels=[Panel(series=[Series(mark="pie", data=TABLES["amounts"])])]), "seaborn")
    assert "# seaborn has no pie chart, so matplotlib draws this.\nax.pie(" in script


def test_a_gap_breaks_a_line_although_seaborn_would_bridge_it():
    figure = Figure(panels=[Panel(series=[Series(mark="line", data=Table(place=[0, 1, 2], value=[1, None, 2]))])])
    [line] = run(write(figure, "seaborn")).axes[0].lines
    assert len(line.get_xdata()) == 3


def test_a_legend_that_repeats_the_categories_is_still_drawn():
    series = [Series(mark="box", name=name, data=Table(place=[name] * 3, value=[1, 2, 4])) for name in PLACES]
    figure = Figure(panels=[Panel(series=series, x=Axis(scale="category", categories=PLACES), legend=Legend())])
    legend = run(write(figure, "seaborn")).axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == PLACES
