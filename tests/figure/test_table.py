import csv
import io
import typing

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plot2api_jax.errors import DataError
from plot2api_jax.figure import Axis, Figure, Legend, Mark, Note, Panel, Reference, Series, Table
from plot2api_jax.figure.description import panels_of
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.table import long_table, with_table

CLEAN = "fruit,North,South\nÄpfel,1200.5,3\nPears,-7,\n"


def chart(mark="bar", count=2, places=("a", "b"), scale="category", **look):
    series = [
        Series(mark=mark, name=f"old {n}", colour=f"#00000{n}", data=Table(place=list(places), value=[1, 2]), **look)
        for n in range(count)
    ]
    x = Axis(scale=scale, label="Old x", categories=list(places) if scale == "category" else [])
    y = Axis(label="Old y", limits=(0, 2), ticks=[0, 1, 2], tick_format="{:g}%")
    notes, references = [Note(text="Old note", x=0.5, y=0.5)], [Reference(value=1.5)]
    panel = Panel(series=series, x=x, y=y, title="Old title", notes=notes, references=references, grid="y")
    return Figure(panels=[panel], title="Old figure")


def lines():
    return chart("line", 1, (1.0, 2.0), "linear")


def drawn(figure):
    return [(series.name, series.data.place, series.data.value) for series in figure.panels[0].series]


def all_series(figure):
    return [series for panel in panels_of(figure) for series in panel.series if series.data.length]


@pytest.mark.parametrize(("places", "last"), [(("a", "b"), 1.4), (("a", "Total"), 3)])
def test_a_total_is_a_bar_if_it_is_no_sum_or_the_picture_has_one(places, last):
    figure = with_table(chart(count=1, places=places), f"x,n\na,1\nb,2\nTotal,{last}\n")
    assert drawn(figure) == [("n", ["a", "b", "Total"], [1, 2, last])]


@pytest.mark.parametrize(
    ("header", "row", "count", "limit"),
    [
        ("n", "1", 2_000_001, "2,000,000 lines"),
        ("x" + ",n" * 16_384, "a,1", 1, "16,384 columns"),
        ("x" + ",n" * 9_999, "a,1", 1_001, "10,000,000 cells"),
        ("x,n", "a" * 10_001 + ",1", 1, "10000 characters"),
        ("x,n", "a" * 200_000 + ",1", 1, "131,072 characters"),
    ],
    ids=["lines", "columns", "cells", "name", "cell"],
)
def test_a_table_past_a_limit_is_told_which(header, row, count, limit):
    with pytest.raises(DataError, match=limit):
        with_table(chart(), f"{header}\n" + f"{row}\n" * count)


def test_five_digits_are_numbers_where_nothing_speaks_of_dates():
    assert drawn(with_table(lines(), "updates,n\n45293,1\n45325,2\n")) == [("n", [45293, 45325], [1, 2])]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_past_the_limit_is_refused_and_not_cut_off(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr("plot2api_jax.figure.table.sheet.MAX_BYTES", 102)
    (file := tmp_path / "long.csv").write_text("x,n\n" + "".join(f"ää{n},1\n" for n in range(30)), encoding=encoding)
    with pytest.raises(DataError, match="is larger than"):
        with_table(chart(), file)


def test_the_long_form_gives_the_same_chart_for_every_mark():
    marks = set()
    for seed in range(250):
        figure = random_figure(seed)
        marks |= {series.mark for panel in panels_of(figure) for series in panel.series}
        if not all_series(figure):
            continue
        table = long_table(figure)
        assert with_table(figure, table) == figure, seed
        # The numbers come from the table, not from the figure that lends its style.
        other = figure.model_copy(deep=True)
        for series in all_series(other):
            series.data = series.data.model_copy(update={"value": [7.25] * series.data.length, "shade": []})
        assert [s.data for s in all_series(with_table(other, table))] == [s.data for s in all_series(figure)], seed
    assert marks == set(typing.get_args(Mark))


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text("=+-@'\";,\t\r\n a1é\uff1d", min_size=1, max_size=6).map(str.strip).filter(bool), min_size=3))
def test_no_cell_is_a_formula_yet_the_text_comes_back(words):
    data = Table(place=["x", words[0]], value=[-1, 2], label=words[1:3])
    figure = Figure(panels=[Panel(series=[Series(mark="bar", name=words[2], data=data)])])
    table = long_table(figure)
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(table, newline=""), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip()[:1] in tuple("=+-@\uff1d") and cell != "-1"]
    [series] = with_table(chart(), table.encode()).panels[0].series
    assert (series.name, series.data) == (words[2], data)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "sep=;\r\nfruit;North;South\r\nÄpfel;1.200,5;3\r\nPears;-7;\r\n".encode("cp1252"),
        'Sales,,\n,,\nfruit, North, South\nÄpfel, "1,200.50", 3\n\nPears,(7),n/a\n\nSource: us,,\n'.encode(),
        ";fruit;North;;South;\n;Äpfel;1\u202f200,5 €;;3;\n;Pears;\u22127 €;;#N/A;\n;;;;;\n".encode(),
        b",fruit,North,South\n0,\xc3\x84pfel,1.2005e3,3.0\n1,Pears,-7,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content, tmp_path):
    (tmp_path / "t.csv").write_bytes(content)
    places = ["Äpfel", "Pears"]
    assert drawn(with_table(chart(), tmp_path / "t.csv")) == [
        ("North", places, [1200.5, -7]),
        ("South", places, [3, None]),
    ]


def test_utf_8_with_hardly_any_words_is_utf_8():
    table = "Date,Region North,South\n2024-01-15,1200.5,3\n2024-02-15,\u22127.25,14\n2024-03-15,2300,15.5\n"
    assert drawn(with_table(lines(), table.encode()))[0][2] == [1200.5, -7.25, 2300]


def test_a_data_frame_is_a_table_with_or_without_an_index():
    frame = pd.read_csv(io.StringIO(CLEAN))
    assert with_table(chart(), frame) == with_table(chart(), frame.set_index("fruit")) == with_table(chart(), CLEAN)


@pytest.mark.parametrize(
    "days",
    [("2024-01-02", "2024-01-13"), ("1/2/2024", "1/13/2024"), ("02.01.2024", "13.01.2024"), ("2-Jan-24", "13-Jan-24")],
)
def test_dates_get_a_date_axis_and_their_order(days):
    figure = with_table(lines(), f"day,n\n{days[1]},2\n{days[0]},1\n")
    assert drawn(figure) == [("n", ["2024-01-02", "2024-01-13"], [1, 2])]
    assert figure.panels[0].x.scale == "date"


@pytest.mark.parametrize(
    ("figure", "table", "cause"),
    [
        (lines(), "day,n\n01/02/2024,1\n01/03/2024,2\n", "may be 2024-02-01 or 2024-01-02"),
        (lines(), "x;n\n1;1.234\n2;5.678\n", "may be 1.234 or 1234"),
        (lines(), "x;n\n1;1.5\n2;5,5\n", "mix decimal points"),
        (lines(), "x,n\n1,3\n2,lots\n", "line 3 has 'lots'.*takes places, then a column"),
        (lines(), "x,n\n1,3\n2,4,5\n3,1\n", "line 3 has more cells"),
        (lines(), "x,n\n1,3\n,4\n", "line 3 has numbers but nothing"),
        (lines(), 'x,n\n"1,3\n2,4\n', "quotation mark"),
        (lines(), "x,n\n", "no rows"),
        (chart("pie", 1), "x,n\na,1\nb,2\nTotal,3\n", "line 4 is a total"),
        (chart(), "x,n\na,1.5\nb,2\nTotal,3.5\n", "line 4 is a total"),
        (chart("box", 1), "who,n\na,1\nb,2\nSum,3\n", "line 4 is a total"),
        (lines(), "Date,n\n45293,1\n45325,2\n", "45293 on line 2 may be a spreadsheet's number for 2024-01-02"),
        (chart("line", 1, ("2020-01-01", "2020-01-02"), "date"), "when,n\n45293.5,1\n45325,2\n", "for 2024-01-02"),
        (chart(), "x,n,m\n,1,2\n", "nothing under 'x'"),
        (lines(), "x,n\n1,1e200\n", "more than a chart can hold"),
        (lines(), b"PK\x03\x04", "save the sheet as CSV"),
        (lines(), "missing.csv", "cannot be opened"),
        (lines(), "panel,series,place,value\n2,1,1,1\n", "go from 1 to 1"),
        (lines(), "panel,series,place,low,high\n1,1,1,1,2\n", "needs the columns value"),
        (chart(), "x,n\na,1\nb,1\na,2\n", "lines 2 and 4 are both for 'a'"),
        (chart(), "dose,10,20\nA,1,2\n", "may be a header or data"),
        (chart("pie", 1), "x,n,m\na,1,2\n", "room for 1.*fruit,sold"),
        (chart("pie", 1), "x,n\na,-1\nb,2\n", "negative"),
    ],
)
def test_what_is_ambiguous_or_does_not_fit_is_refused(figure, table, cause):
    with pytest.raises(DataError, match=cause):
        with_table(figure, table)


def test_no_row_is_taken_for_a_header_and_years_are():
    assert drawn(with_table(chart(), "apples\t3\npears\t5")) == [("", ["apples", "pears"], [3, 5])]
    assert drawn(with_table(chart(), "land,2019,2020\nA,3,4\n")) == [("2019", ["A"], [3]), ("2020", ["A"], [4])]


def test_the_style_stays_and_the_old_words_and_limits_go():
    figure = with_table(chart(stacked=True, value_format="{:.0f}%"), "Year,A,B,C\n2020,$5,$6,$700\n2021,$1,$2,$3\n")
    [panel] = figure.panels
    assert [(s.name, s.stacked, s.origin) for s in panel.series] == [(name, True, "given") for name in "ABC"]
    assert [series.colour for series in panel.series] == ["#000000", "#000001", "#1f77b4"]
    assert panel.x == Axis(scale="category", label="Year", categories=["2020", "2021"])
    assert (panel.y.limits, panel.y.ticks, panel.y.tick_format.format(1500)) == (None, [], "$1,500")
    assert (panel.grid, panel.legend, panel.references, panel.series[0].value_format.format(5)) == (
        "y",
        Legend(),
        [],
        "$5",
    )
    assert "Old" not in figure.model_dump_json()


def test_new_numbers_for_the_same_series_keep_their_words_and_colours():
    [panel] = with_table(chart(), "x,old 1\na,50\nb,60\n").panels
    assert panel.x.label == "x"
    assert (panel.title, panel.y.label, panel.y.limits, panel.series[0].colour) == (
        "Old title",
        "Old y",
        None,
        "#000001",
    )


def test_a_log_axis_gives_way_to_a_zero():
    figure = lines()
    figure.panels[0].y.scale = "log"
    assert [with_table(figure, f"x,y\n1,{low}\n2,9\n").panels[0].y.scale for low in (1, 0)] == ["log", "linear"]


@pytest.mark.parametrize(
    ("mark", "old", "table", "new"),
    [
        ("box", {"value": [1]}, "A,B\n1.5,3\n2,\n", {"place": ["A", "A", "B"], "value": [1.5, 2, 3]}),
        ("violin", {"value": [1]}, "g,v\nA,1\nB,2\nA,3\n", {"place": ["A", "B", "A"], "value": [1, 2, 3]}),
        ("histogram", {"value": [1]}, "v\n1,5\n2\n", {"value": [1.5, 2]}),
        ("histogram", {"value": [1]}, "age,n\n0-10,4\n10-30,6\n", {"start": [0, 10], "end": [10, 30], "value": [4, 6]}),
        (
            "heatmap",
            {"place": ["p"], "row": ["r"], "value": [1]},
            ",a,b\nr,1,2\n",
            {"place": ["a", "b"], "row": ["r", "r"], "value": [1, 2]},
        ),
        (
            "span",
            {"place": ["p"], "low": [0], "high": [1]},
            "task,from,to\na,1,2\n",
            {"place": ["a"], "low": [1], "high": [2]},
        ),
        (
            "bar",
            {"place": ["p"], "value": [1], "low": [0], "high": [2]},
            "x,mean,SD\na,5,1\n",
            {"place": ["a"], "value": [5], "low": [4], "high": [6]},
        ),
    ],
)
def test_each_mark_reads_the_table_that_people_keep_for_it(mark, old, table, new):
    figure = Figure(panels=[Panel(series=[Series(mark=mark, data=Table(**old))])])
    assert [series.data for series in with_table(figure, table).panels[0].series] == [Table(**new)]


def test_a_tidy_table_gives_a_series_for_each_group():
    figure = with_table(chart(), "x,group,n\na,G,1\na,H,2\nb,G,3\n")
    assert drawn(figure) == [("G", ["a", "b"], [1, 3]), ("H", ["a"], [2])]


def test_panels_take_a_column_each_or_say_what_they_need():
    figure = Figure(panels=[lines().panels[0], lines().panels[0].model_copy(update={"column": 1})])
    assert [p.series[0].data.value for p in with_table(figure, "x,a,b\n1,2,3\n").panels] == [[2], [3]]
    with pytest.raises(DataError, match="has 2 panels"):
        with_table(figure, "x,a\n1,2\n")


def test_a_long_file_is_named_only_if_pandas_reads_the_same(tmp_path):
    file, rows = tmp_path / "long.csv", "".join(f"{n};{n},5\n" for n in range(300))
    file.write_text("x;y\n" + rows)
    figure = with_table(lines(), file)
    [series] = figure.panels[0].series
    frame = pd.read_csv(figure.data_file, sep=figure.data_dialect.separator, decimal=figure.data_dialect.decimal)
    assert frame[series.source.columns["value"]].tolist() == series.data.value == [n + 0.5 for n in range(300)]
    file.write_text("A title;\nx;y\n" + rows)
    figure = with_table(figure, file)
    assert (figure.data_file, figure.panels[0].series[0].data.length) == (None, 300)


def test_a_line_between_the_categories_of_bars_keeps_its_numbers():
    figure = chart(count=1)
    figure.panels[0].series.append(Series(mark="line", data=Table(place=[0.25, 0.8], value=[3, 4])))
    again = with_table(figure, long_table(figure)).panels[0]
    assert [series.data.place for series in again.series] == [["a", "b"], [0.25, 0.8]]
