"""A description and its edits, to a picture, a script and a table."""

import base64
import csv
import io

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image

from plot2api_jax import writers
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.figure import Figure
from plot2api_jax.figure.description import panels_of
from plot2api_jax.web import schema
from plot2api_jax.web.edits import edited


def bars(name, values, origin="measured"):
    return {"mark": "bar", "name": name, "origin": origin, "data": {"place": ["a", "b", "c"], "value": values}}


PANEL = {
    "series": [bars("One", [1, 2, 1 / 3]), bars("Two", [4, 5, 6], "sample")],
    "title": "Sales",
    "x": {"scale": "category", "categories": ["a", "b", "c"]},
    "y": {"limits": [0, 7]},
    "notes": [{"text": "Peak", "x": 0.5, "y": 0.9}],
}
FIGURE = {"panels": [PANEL]}
ROWS = [["", "One", "Two"], ["a", "1", "4"], ["b", "2", "5"], ["c", "0.333333333333", "6"]]


@pytest.fixture(scope="module")
def draw(app):
    with TestClient(app(), base_url="http://localhost") as client:
        yield lambda figure=FIGURE, **fields: client.post("/api/chart", json={"figure": figure, "side": 200, **fields})


def changed(*rows, figure=FIGURE, **edits):
    cells = [{"panel": 0, "before": ROWS, "after": list(rows)}] if rows else []
    return edited(Figure(**figure), schema.Edits(cells=cells, **edits), None)


def test_a_description_gets_its_picture_script_table_and_grid(draw):
    chart = schema.Chart(**draw(library="ggplot2").json())
    assert chart.code == writers.write(Figure(**FIGURE), "ggplot2")
    assert [row["value"] for row in csv.DictReader(io.StringIO(chart.table))][:2] == ["1", "2"]
    picture = Image.open(io.BytesIO(base64.b64decode(chart.png))).convert("RGB")
    assert picture.width == 200
    assert (0x1F, 0x77, 0xB4) in [colour for _, colour in picture.getcolors(10**5)]
    [grid] = chart.grids
    assert (grid.rows, [column.origin for column in grid.columns]) == (ROWS, [None, "measured", "sample"])
    assert [words.text for words in chart.words] == ["Sales", "", "", "Peak"]


def test_an_edit_changes_its_cells_and_no_others():
    result = changed(["", "Uno", "Two"], ["A", "1", "40,5"], *ROWS[2:], ["", "", ""], words={"panels.0.note-1": "Top"})
    [panel] = result.figure.panels
    assert [(one.name, one.data.value) for one in panel.series] == [("Uno", [1, 2, 1 / 3]), ("Two", [40.5, 5, 6])]
    assert (panel.x.categories, panel.y.limits) == (["A", "b", "c"], None)
    assert (panel.title, panel.notes[0].text) == ("Sales", "Top")


@pytest.mark.parametrize(("values", "origin"), [("956", "sample"), ("569", "sample"), ("789", "given")])
def test_made_up_numbers_become_the_user_s_only_once_all_are_replaced(values, origin):
    result = changed(ROWS[0], *([*row[:2], value] for row, value in zip(ROWS[1:], values, strict=True)))
    assert [one.origin for one in result.figure.panels[0].series] == ["measured", origin]


def test_a_sketch_s_bars_take_names_one_by_one_and_a_scale_once_the_numbers_are_the_user_s():
    series = {"mark": "bar", "origin": "relative", "data": {"place": ["", " ", "  "], "value": [1, 2, 3]}}
    sketch = Figure(
        panels=[{"series": [series], "x": {"scale": "category", "show_ticks": False}, "y": {"show_ticks": False}}]
    )
    [grid] = edited(sketch, schema.Edits(), None).grids
    for values, has_scale in (("123", False), ("789", True)):
        after = [["", ""], *map(list, zip(["", "Tea", ""], values, strict=True))]
        edits = schema.Edits(cells=[{"panel": 0, "before": grid.rows, "after": after}])
        [panel] = edited(sketch, edits, None).figure.panels
        assert [name.strip() for name in panel.x.categories] == ["", "Tea", ""]
        assert (panel.x.show_ticks, panel.y.show_ticks) == (True, has_scale)


def test_an_edit_of_other_numbers_is_not_applied():
    other = {"panels": [PANEL | {"series": [bars("One", [9, 9, 9])]}]}
    assert changed(ROWS[0], ["z", "0", "0"], figure=other).figure == Figure(**other)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [([["a", "x", "1"]], "line 1 has 'x'"), ([["", "1", "2"]], "nothing under"), ([], "no rows"), ([["a"]], "3 cells")],
)
def test_a_cell_that_cannot_be_read_is_named_and_gives_no_script(draw, rows, cause):
    chart = draw(edits={"cells": [{"panel": 0, "before": ROWS, "after": [ROWS[0], *rows]}]}).json()
    assert cause in chart["problem"]
    assert (chart["code"], chart["png"], chart["grids"][0]["rows"]) == (None, None, ROWS)


def test_a_paste_fills_its_own_panel_and_is_never_a_file_s_name(tmp_path):
    figure = {"panels": [PANEL, PANEL | {"column": 1}]}
    left, right = changed(figure=figure, pasted={1: "x\tNew\np\t8\nq\t9\n"}).figure.panels
    assert (left, right.series[0].data.value, right.column) == (Figure(**figure).panels[0], [8, 9], 1)
    (tmp_path / "secret.csv").write_text("x,y\np,8\nq,9\n")
    result = changed(pasted={0: str(tmp_path / "secret.csv")})
    assert (result.figure, "no rows" in result.misfit) == (Figure(**FIGURE), True)


@pytest.mark.parametrize("library", ["matplotlib", "ggplot2"])
def test_every_mark_s_grid_gives_back_its_numbers_and_takes_a_change(library):
    catalogue, rng = load_catalogue(library), np.random.default_rng(0)
    for label in catalogue.described:
        figure = Figure(panels=catalogue.sample([label])[:1])
        for grid in edited(figure, schema.Edits(), None).grids:
            after, row = [list(cells) for cells in grid.rows], rng.integers(1, len(grid.rows))
            column = next(number for number, one in enumerate(grid.columns) if one.origin)
            after[row][column] = "77.25"
            result = edited(figure, schema.Edits(cells=[{"panel": 0, "before": grid.rows, "after": after}]), None)
            assert result.mistake is None, label
            assert after in [new.rows for new in edited(result.figure, schema.Edits(), None).grids], label
            assert len(list(panels_of(result.figure))) == 1


def test_words_are_drawn_and_never_run(draw, tmp_path):
    attack = f'"); open({str(tmp_path / "ran")!r}, "w") #\n$\\frac$ """'
    figure = {"panels": [PANEL | {"series": [bars(attack, [1, 2, 3])], "legend": {}}], "data_file": attack}
    assert draw(figure, edits={"words": {"panels.0.title": attack}}).json()["png"]
    assert not list(tmp_path.iterdir())


def test_a_chart_that_would_take_long_gets_its_script_alone(draw):
    chart = draw({"panels": [PANEL | {"column": number} for number in range(37)]}).json()
    assert (chart["png"], "plt.subplots" in chart["code"]) == (None, True)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"figure": {"panels": [{"series": [{"mark": "exec"}]}]}}, "figure.panels.0.series.0.mark: "),
        ({"code": "print()"}, "code: "),
        ({"library": "excel"}, "must be one of"),
        ({"panel": 1}, "no panel 1"),
    ],
)
def test_a_bad_request_gets_one_line(draw, fields, cause):
    response = draw(**fields)
    assert (response.status_code, cause in response.json()["error"]) == (422, True)
