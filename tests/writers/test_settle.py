"""What all the writers share: settled descriptions, thinning, stacks, literals and names."""

import ast
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from plot2api_jax import writers
from plot2api_jax.errors import Plot2ApiError
from plot2api_jax.figure import Axis, Figure, Panel, Series, Table
from plot2api_jax.writers.literals import WIDTH, assign, number
from plot2api_jax.writers.names import Names
from plot2api_jax.writers.settle import settled
from plot2api_jax.writers.stacks import extents, slots
from tests.writers.artists import run


def bars(places, values=None, **options):
    return Series(mark="bar", data=Table(place=places, value=values or [1] * len(places)), **options)


def panel_of(*series, **options):
    return settled(Figure(panels=[Panel(series=list(series), **options)])).panels[0]


def test_writing_imports_no_heavy_library():
    program = """
import sys
from plot2api_jax import writers
from plot2api_jax.figure.random import random_figure
for library in writers.LIBRARIES:
    assert writers.language(library) in ("python", "r") and writers.write(random_figure(0), library)
assert not {"matplotlib", "pandas", "jax", "seaborn", "plotly"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_unknown_library_is_refused_with_the_known_ones():
    with pytest.raises(Plot2ApiError, match=r"no writer for 'bokeh'.*matplotlib"):
        writers.write(Figure(panels=[Panel()]), "bokeh")


@pytest.mark.parametrize(
    ("series", "cause"),
    [
        ({"mark": "bar", "data": {"place": ["a"], "value": [1, 2]}}, "one length"),
        ({"mark": "band", "data": {"place": [1], "low": [1]}}, "needs the columns high"),
        ({"mark": "bar", "value_format": "{0.__class__}"}, "one number"),
        ({"mark": "bar", "value_format": "{:999999999f}"}, "one number"),
        ({"mark": "bar", "value_format": "{} and {}"}, "one number"),
        ({"mark": "bar", "name": "a" * 10_001}, "at most 10000"),
        ({"mark": "rug", "data": {"value": [1e300]}}, "less than"),
    ],
)
def test_a_malformed_series_is_refused(series, cause):
    with pytest.raises(ValidationError, match=cause):
        Series.model_validate(series)


def test_a_figure_that_was_broken_in_place_is_refused_when_it_is_written():
    figure = Figure(panels=[Panel(series=[bars(["a"])])])
    figure.panels[0].series[0].data.value.append(2)
    with pytest.raises(Plot2ApiError, match=r"panels\.0\.series\.0\.data.*one length"):
        writers.write(figure)


def test_settling_leaves_the_description_as_it_was():
    figure = Figure(panels=[Panel(series=[bars(["a", "a"])])])
    before = figure.model_dump()
    assert settled(figure).panels[0].x.categories == ["a", "a "]
    assert figure.model_dump() == before


def test_indices_on_a_category_axis_become_its_words_unless_they_fall_between():
    line = Series(mark="line", data=Table(place=[0.5], value=[1]))
    whole, between = panel_of(bars([1, 0]), line, x=Axis(scale="category", categories=["a", "b"])).series
    assert (whole.data.place, between.data.place) == (["b", "a"], [0.5])


def test_a_date_axis_with_other_words_is_a_category_axis():
    assert panel_of(bars(["2024-03", "2025"]), x=Axis(scale="date")).series[0].data.place == [
        "2024-03-01",
        "2025-01-01",
    ]
    assert panel_of(bars(["2024-03", "later"]), x=Axis(scale="date")).x.scale == "category"


@pytest.mark.parametrize("origin", ["measured", "given"])
def test_only_a_read_curve_is_thinned_and_it_keeps_its_shape(origin):
    x = np.linspace(0, 10, 500)
    y = np.sin(x) + (np.arange(500) == 250)
    [thin] = panel_of(Series(mark="line", origin=origin, data=Table(place=list(x), value=list(y)))).series
    assert len(thin.data.place) < 60 if origin == "measured" else len(thin.data.place) == 500
    assert np.abs(np.interp(x, thin.data.place, thin.data.value) - y).max() < 0.01 * np.ptp(y)


def test_thinning_keeps_a_gap_and_its_edges():
    values = [None if 40 <= at < 60 else at for at in range(100)]
    [thin] = panel_of(Series(mark="line", origin="measured", data=Table(place=[*range(100)], value=values))).series
    assert thin.data.value == [0, 39, None, None, 60, 99]


def test_only_series_that_share_places_stand_side_by_side():
    assert [slot.count for slot in slots(panel_of(bars(["a"]), bars(["b"])))] == [1, 1]
    stack = [bars(["a"], stacked=True)] * 2
    assert [(slot.index, slot.count) for slot in slots(panel_of(*stack, bars(["a"])))] == [(0, 2), (0, 2), (1, 2)]


def test_negative_bars_stack_below_zero_and_percentages_count_both_sides():
    panel = panel_of(*(bars(["a"], [value], percent=True) for value in (1, -2, 1)))
    assert extents(panel) == [([0], [25]), ([0], [-50]), ([25], [25])]


@settings(deadline=None)
@given(st.dictionaries(st.text(), st.lists(st.integers(-(10**9), 10**9) | st.none() | st.text(max_size=5))))
def test_a_literal_holds_its_value(value):
    source = assign("data", value)
    assert ast.literal_eval(ast.parse(source).body[0].value) == value
    assert all(len(line) <= WIDTH for line in source.splitlines()) or max(map(len, value)) > 5


@pytest.mark.parametrize(
    ("value", "text"),
    [(3.0, "3"), (0.1 + 0.2, "0.3"), (-0.0, "0"), (2e20, "2e20"), (math.pi / 1e9, "3.14159265358979e-09")],
)
def test_numbers_are_short(value, text):
    assert number(value) == text


def test_names_come_from_words_and_never_clash():
    names = Names(["ax"])
    wishes = [("Température (°C)",), ("Temperature",), ("ax", "class", "2024", "売上", "data"), ("Share of",)]
    assert [names.new(*wish) for wish in wishes] == ["temperature", "temperature_2", "data", "share"]


def _examples(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_documented_description_and_program_work(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("sales.json").write_text(_examples("description.md", "json")[0])
    exec(_examples("description.md", "python")[0], {})
    assert "#1b9e77" in capsys.readouterr().out and Path("sales.png").read_bytes().startswith(b"\x89PNG")


def test_the_documented_writer_is_found_by_its_folder(tmp_path):
    package = tmp_path / "plot2api_jax"
    for part in ("writers", "figure"):
        shutil.copytree(Path(writers.__file__).parents[1] / part, package / part)
    shutil.copy(Path(writers.__file__).parents[1] / "errors.py", package)
    (package / "__init__.py").touch()
    (package / "writers" / "pandas").mkdir()
    (package / "writers" / "pandas" / "__init__.py").write_text(_examples("adding-a-writer.md", "python")[0])
    program = """
import sys
from plot2api_jax import figure, writers
print(writers.write(figure.Figure.model_validate_json(sys.argv[1]), "pandas"))
"""
    described = Figure(panels=[Panel(series=[bars(["a", "b"], [3, 4])])]).model_dump_json()
    script = subprocess.check_output([sys.executable, "-c", program, described], cwd=tmp_path, text=True)
    assert [bar.get_height() for bar in run(script).axes[0].patches] == [3, 4]


def test_bars_have_words_or_numbers_for_places_but_not_both():
    series = [Series(mark="bar", data=Table(place=places, value=[1, 2])) for places in (["a", "b"], [0.3, 1.3])]
    figure = Figure(panels=[Panel(series=series, x=Axis(scale="category", categories=["a", "b"]))])
    assert [each.data.place for each in settled(figure).panels[0].series] == [[0, 1], [0.3, 1.3]]
