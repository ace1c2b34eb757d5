"""What holds for both the writers whose scripts draw on matplotlib's axes."""

import ast
import csv
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plot2api_jax.figure import Axis, ColourBar, Figure, Legend, Note, Panel, Reference, Series, Table
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.series import NEEDS
from plot2api_jax.figure.table import long_table, with_table
from plot2api_jax.writers import write
from tests.writers.artists import read, run
from tests.writers.cases import grouped_bars
from tests.writers.drawn import SEEDS, differences
from tests.writers.messy import messy_figure

pytestmark = pytest.mark.parametrize("library", ["matplotlib", "seaborn"])
# A font may lack a character, and a figure the room for its words. Neither is the script's fault.
EXCUSED = ("Glyph", "Matplotlib currently does not support", "Tight layout not applied")


def faults(figure, library):
    return differences(figure, read(run(write(figure, library)), figure))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_figure_is_drawn_as_described(seed, library):
    assert faults(random_figure(seed), library) == []


@pytest.mark.parametrize("mark", NEEDS)
def test_every_mark_is_drawn_as_described(mark, library):
    figure = random_figure(1, marks=[mark])
    figure.panels = figure.panels[:1]
    if library == "matplotlib" or "sns." in write(figure, library):
        assert faults(figure, library) == []
    else:
        assert "# seaborn has no" in write(figure, library)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_messy_figure_is_drawn(seed, library):
    figure = messy_figure(seed)
    assert len(run(write(figure, library), excused=EXCUSED).axes) >= len(figure.panels)


@pytest.mark.parametrize("mark", [mark for mark in NEEDS if mark != "map"])
def test_a_figure_with_its_own_table_has_the_same_script(mark, library, tmp_path):
    figure = random_figure(1, marks=[mark])
    figure.panels = figure.panels[:1]
    (tmp_path / "table.csv").write_text(long_table(figure), encoding="utf-8")
    again = with_table(figure, tmp_path / "table.csv")
    again.data_file = None
    assert write(again, library) == write(figure, library)


def test_the_comparison_notices_a_wrong_number(library):
    figure = grouped_bars()
    assert differences(figure, read(run(write(figure, library).replace("21.2", "22.2")), figure))


def test_a_grouped_bar_chart_takes_twenty_lines(library):
    assert len(write(grouped_bars(), library).splitlines()) <= 20
    assert faults(grouped_bars(), library) == []


def test_no_words_are_drawn_that_the_description_lacks(library):
    figure = grouped_bars()
    figure.panels[0].x.label, figure.panels[0].y = "", Axis(show_ticks=False)
    assert set(run(write(figure, library)).printed) == {
        "Sales by region",
        "2022",
        "2023",
        "2024",
        *figure.panels[0].x.categories,
    }


def test_each_origin_is_told_above_its_own_numbers(library):
    figure = grouped_bars(origin="printed")
    figure.panels[0].series.append(Series(mark="line", data=Table(place=["North", "East"], value=[77, 78])))
    assert re.search(
        r"(?s)# These numbers are printed.*21\.2.*# Sample numbers, not the picture's.*77", write(figure, library)
    )


def test_a_gap_has_no_bar_and_no_label(library):
    figure = grouped_bars(value_format="{:.2f}")
    figure.panels[0].series[0].data.value[0] = None
    drawn = run(write(figure, library))
    assert differences(figure, read(drawn, figure)) == []
    assert drawn.printed.count("12.50") == 2 and "nan" not in drawn.printed


@pytest.mark.parametrize("position", ["above", "below", "left", "right"])
@pytest.mark.parametrize("shared", [False, True])
def test_a_legend_outside_is_whole_and_covers_nothing(position, shared, library):
    figure = grouped_bars()
    figure.panels[0].legend, figure.title = None, "Annual report"
    (figure if shared else figure.panels[0]).legend = Legend(position=position, title="Year")
    drawn = run(write(figure, library))
    [ax] = drawn.axes
    [legend] = filter(None, [*drawn.legends, ax.get_legend()])
    box = legend.get_window_extent()
    assert drawn.bbox.contains(*box.p0) and drawn.bbox.contains(*box.p1)
    others = [ax, ax.title, ax.xaxis.label, ax.yaxis.label, *drawn.texts, *ax.get_xticklabels()]
    assert not [other for other in others if box.overlaps(other.get_window_extent())]


def wordy(text):
    """A figure with `text`, and a mark that tells each use apart, in every field that takes words."""
    marks = []

    def word():
        marks.append(f"{text}{len(marks):02}")
        return marks[-1]

    def form():
        return word().replace("{", "{{").replace("}", "}}") + "{:.0f}"

    places, slices = [word(), word()], Table(place=[word()], value=[1])
    series = [Series(mark="bar", name=word(), data=Table(place=places, value=[1, 2])) for _ in range(2)]
    series += [Series(mark="line", name=word(), value_format=form(), data=Table(place=places, value=[1, 2]))]
    series += [Series(mark="text", data=Table(place=places[:1], value=[1], label=[word()]))]
    cells = Series(mark="heatmap", value_format=form(), data=Table(place=[word()], row=[word()], value=[1]))
    first = Panel(
        series=series,
        title=word(),
        x=Axis(label=word()),
        y=Axis(label=word(), tick_format=form()),
        legend=Legend(title=word(), position="center"),
        notes=[Note(text=word(), x=0.5, y=0.5)],
        references=[Reference(value=1, name=word())],
    )
    heat = Panel(column=1, series=[cells], colour_bar=ColourBar(label=word()))
    pie = Panel(column=2, series=[Series(mark="pie", data=slices, value_format=form())])
    return Figure(panels=[first, heat, pie], title=word(), notes=[Note(text=word(), x=0.5, y=0.5)]), marks


TRICKY = ["$", "\\", '"', "'", "{", "}", "%", "% d", "_", "\n", "#", " ", "N{", "x", "\x00", "é", "売"]


@settings(max_examples=len(SEEDS) // 5, deadline=None, derandomize=True, database=None)
@given(st.text(max_size=12) | st.lists(st.sampled_from(TRICKY), max_size=8).map("".join))
@example("_$a^$ \\$ {x}% d \"'")
@example('"""\n1 / 0 #')
def test_text_stays_text(library, text):
    figure, marks = wordy(text)
    script = write(figure, library)
    assert not any(isinstance(node, ast.BinOp) and ast.unparse(node) == "1 / 0" for node in ast.walk(ast.parse(script)))
    printed = "\n".join(run(script, excused=EXCUSED).printed)
    lines = (re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", mark.split("\n")[-1]).strip() for mark in marks)
    assert [line for line in lines if line not in printed] == []


def test_a_long_wide_table_is_read_from_its_file(library, tmp_path):
    path = tmp_path / 'my "sales".csv'
    rows = [(day, f"{day},5", "" if day == 7 else 2 * day) for day in range(150)]
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Day", "NA", "Online"), *rows])
    style = Series(mark="line", name="A", colour="#112233", data=Table(place=[0, 1], value=[1, 2]))
    figure = with_table(Figure(panels=[Panel(series=[style], legend=Legend())]), path)
    script = write(figure, library)
    assert "read_csv" in script and "149" not in script.replace(str(tmp_path), "")
    assert differences(figure, read(run(script), figure)) == []


@pytest.mark.parametrize("mark", ["point", "violin", "heatmap"])
def test_a_long_table_of_the_long_form_is_read_from_its_file(mark, library, tmp_path):
    places = [f"c{at % 12}" for at in range(144)]
    columns = {"row": [f"r{at // 12}" for at in range(144)]} if mark == "heatmap" else {}
    table = Table(place=places, value=[at * 37 % 101 + 0.125 for at in range(144)], **columns)
    x, y = (Axis(scale="category", categories=list(dict.fromkeys(c))) if c else Axis() for c in (places, table.row))
    figure = Figure(panels=[Panel(series=[Series(mark=mark, data=table, origin="given")], x=x, y=y)])
    (tmp_path / "long.csv").write_text(long_table(figure), encoding="utf-8")
    script = write(with_table(figure, tmp_path / "long.csv"), library)
    assert "read_csv" in script and ".125" not in script
    assert differences(figure, read(run(script), figure)) == []
