import numpy as np
import pytest

from benchmarks.read_back import cases, compare, read_back, report, worst
from benchmarks.read_back.rulers import drawn_ranges
from plot2api_jax.figure import Axis, Figure, Legend, Note, Panel, Series, Table
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.random.figures import RECIPES

RANGES = [{"x": [0, 10], "y": [0, 100], "shade": [0, 10]}]
PLACES = ["Oats", "Rice", "Soy", "Wheat"]


def series(mark, look=None, **table):
    return Series(mark=mark, data=Table(**table), **{"origin": "measured"} | (look or {}))


def figure(*drawn, **furniture):
    return Figure(panels=[Panel(series=list(drawn), **furniture)])


def bars(**look):
    north = series("bar", {"name": "North", "colour": "#ff0000"} | look, place=PLACES, value=[10, 20, 30, 40])
    south = series("bar", {"name": "South", "colour": "#0000ff"} | look, place=PLACES, value=[50, 45, 15, 25])
    labels = {"x": Axis(label="Crop"), "y": Axis(label="Yield")}
    return figure(north, south, title="Harvest", legend=Legend(), notes=[Note(text="n = 8", x=0.5, y=0.5)], **labels)


@pytest.mark.parametrize("mark", [mark for mark in RECIPES if mark != "map"])
def test_a_description_is_a_perfect_reading_of_itself(mark):
    truth = random_figure(4, marks=[mark])
    tally = compare(truth, truth)
    assert tally.faults == [] and tally.percent("numbers") == tally.percent("true numbers") == 100


def test_ranges_are_those_that_were_drawn():
    inset = Panel(series=[series("line", place=[0, 1], value=[0, 200])], box=(0.5, 0.5, 0.3, 0.3))
    twin = series("line", {"second_axis": True}, place=[0, 10], value=[1, 3])
    outer, inner = drawn_ranges(figure(series("bar", place=[2, 4], value=[50, 100]), twin, insets=[inset]))
    assert [*outer["y"], *outer["y2"], *inner["y"]] == pytest.approx([0, 105, 0.9, 3.1, -10, 210])  # 5% margins


@pytest.mark.parametrize("stacked", [False, True])
def test_a_number_is_right_within_two_percent_of_its_axis(stacked):
    reading = bars(stacked=stacked)
    reading.panels[0].series[0].data.value = [11.9, 22.1, 27.9, 40]
    tally = compare(bars(stacked=stacked), reading, RANGES)
    assert tally.count("numbers") == (6, 8) and "22.1 for 20, 27.9 for 30" in tally.faults[0]


def test_abstaining_costs_no_accuracy_but_shows():
    reading = bars()
    reading.panels[0].series[0].origin = "sample"
    tally = compare(bars(), reading, RANGES)
    assert [tally.count(group) for group in ("numbers", "true numbers", "read")] == [(4, 4), (4, 8), (1, 2)]
    nothing = compare(bars(), None, RANGES)
    assert (nothing.percent("numbers"), nothing.percent("words"), nothing.percent("figures")) == (None, 0, 0)


def test_words_need_their_role_their_order_and_their_series():
    reading = bars()
    panel = reading.panels[0]
    panel.x.label, panel.y.label = "Yield", "Crop"
    panel.x.categories = ["Rice", "Soy", "Wheat", "Oats"]
    panel.series[0].name, panel.series[1].name = "South", "North"
    tally = compare(bars(), reading, RANGES)
    found = {role: tally.count("words", role) for role in tally.names("words")}
    assert found == {"axis label": (0, 2), "category": (3, 4), "legend name": (0, 2), "note": (1, 1), "title": (1, 1)}
    assert tally.percent("numbers") == 100


def test_a_misspelt_category_keeps_its_number_and_an_invented_one_is_wrong():
    truth = figure(series("bar", place=PLACES, value=[10, 20, 30, 40]))
    reading = figure(series("bar", place=["0ats", "Rice", "Soy", "Wheat", "Key"], value=[10, 20, 30, 40, 40]))
    tally = compare(truth, reading, RANGES)
    assert (tally.count("numbers"), tally.count("words"), tally.count("extra words")) == ((4, 5), (3, 4), (0, 1))


@pytest.mark.parametrize(
    ("true", "read", "counts"),
    [
        # between the vertices, off the line, and past its end
        (
            series("line", place=[0, 8], value=[0, 80]),
            series("line", place=[1, 3, 5, 9], value=[10, 30, 55, 80]),
            (2, 4),
        ),
        (series("step", place=[0, 5, 9], value=[10, 60, 60]), series("step", place=[0, 4.9], value=[10, 60]), (2, 2)),
        (series("point", place=[1, 5], value=[10, 50]), series("point", place=[5.1, 1.3], value=[51, 10]), (3, 4)),
        (series("point", place=[1], value=[10]), series("point", place=[1, 1], value=[10, 10]), (2, 4)),
        (series("pie", place=["A", "B"], value=[1, 3]), series("pie", place=["B", "A"], value=[74, 26]), (2, 2)),
        (series("pie", place=["A", "B"], value=[1, 3]), series("pie", place=["B", "A"], value=[25, 75]), (0, 2)),
        (
            series("histogram", start=[0, 2, 4], end=[2, 4, 6], value=[30, 30, 70]),
            series("histogram", start=[0, 4], end=[4, 6.5], value=[30, 70]),
            (5, 6),
        ),
        (
            series("box", place=["A"] * 6, value=[10, 20, 30, 40, 50, 99]),
            series("box", place=["A"], low=[10], q1=[22.5], value=[35], q3=[47.5], high=[99], outliers=[[99]]),
            (5, 6),
        ),
        (
            series("heatmap", place=["A", "B"], row=["C", "C"], value=[1, 9]),
            series("heatmap", place=["A", "B"], row=["C", "C"], value=[1.1, 8.7]),
            (1, 2),
        ),
        (series("bar", place=["2020", "2021"], value=[5, 9]), series("bar", place=[2020, 2021], value=[5, 9]), (2, 2)),
    ],
)
def test_marks_are_judged_by_what_they_draw(true, read, counts):
    assert compare(figure(true), figure(read), RANGES).count("numbers") == counts


def test_a_log_axis_is_judged_in_decades():
    truth, reading = (
        figure(series("line", place=[1, 2], value=values), y=Axis(scale="log")) for values in ([1, 1000], [1.5, 1100])
    )
    assert compare(truth, reading, [{"x": [0, 3], "y": [1, 1000]}]).count("numbers") == (1, 2)


def test_kept_pictures_are_used_again(tmp_path):
    [first] = cases([1], ["bar"], tmp_path)
    written = (tmp_path / "1-bar.png").stat().st_mtime_ns
    sizes = []
    tallies = read_back(cases([1], ["bar"], tmp_path), lambda picture: sizes.append(picture.size) or first.truth)
    assert (tmp_path / "1-bar.png").stat().st_mtime_ns == written
    assert np.allclose(sizes, np.array(first.truth.size) * 110, atol=1)
    assert report(tallies).endswith("100.0% of words, 100.0% of numbers, 100.0% of true numbers.")
    assert worst(tallies) == ""
