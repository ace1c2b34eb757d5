"""The matplotlib writer's own choices, and rendering. `test_on_axes.py` has what it shares with seaborn."""

import ast
import io
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from plot2api_jax.errors import Plot2ApiError
from plot2api_jax.figure import Axis, Figure, Panel, Series, Table
from plot2api_jax.figure.random import random_figure
from plot2api_jax.figure.series import Source
from plot2api_jax.writers import write
from plot2api_jax.writers.matplotlib.looks import COLOUR_MAPS
from plot2api_jax.writers.matplotlib.script import Script
from plot2api_jax.writers.render import MOST_PIXELS, render
from tests.writers.artists import run
from tests.writers.messy import messy_figure


def figure_of(*series, **options):
    return Figure(panels=[Panel(series=list(series), **options)])


def bars(places, values, **options):
    return Series(mark="bar", data=Table(place=places, value=values), **options)


def test_a_plain_chart_is_a_plain_script():
    figure = figure_of(bars(["Tea", "Coffee"], [3, 4.5], origin="printed"), x=Axis(label="Drink"), y=Axis(label="Cups"))
    assert write(figure).splitlines() == [
        "import matplotlib.pyplot as plt",
        "",
        "# These numbers are printed on the chart.",
        'drink = ["Tea", "Coffee"]',
        "cups = [3, 4.5]",
        "",
        'fig, ax = plt.subplots(layout="tight")',
        "ax.bar(drink, cups)",
        'ax.set(xlabel="Drink", ylabel="Cups")',
        "plt.show()",
    ]


def test_a_stack_follows_its_data_when_that_is_edited():
    script = write(figure_of(bars(["a"], [1], stacked=True, name="p"), bars(["a"], [2], stacked=True, name="q")))
    [ax] = run(script.replace('"p": [1]', '"p": [10]')).axes
    assert [(bar.get_y(), bar.get_height()) for bar in ax.patches] == [(0, 10), (10, 2)]


def test_repeated_and_empty_categories_each_have_a_bar():
    [ax] = run(write(figure_of(bars(["a", "a", "", ""], [1, 2, 3, 4])))).axes
    assert [(round(bar.get_center()[0], 6), bar.get_height()) for bar in ax.patches] == (
        [(0, 1), (1, 2), (2, 3), (3, 4)]
    )


def test_a_rose_may_have_a_gap():
    [ax] = run(write(figure_of(bars(["a", "b", "c"], [1, None, 3]), projection="polar"))).axes
    assert [bar.get_center()[0] for bar in ax.patches] == pytest.approx([0, np.radians(240)])


def test_dates_do_not_overlap_and_their_ticks_can_be_removed():
    table = Table(place=["2024-01-01", "2024-05-01"], value=[1, 2])
    figure = run(write(figure_of(Series(mark="line", data=table), x=Axis(scale="date"))))
    boxes = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
    assert len(boxes) > 4 and all(box.count_overlaps(boxes) == 1 for box in boxes)
    figure.axes[0].set_xticks([])
    figure.draw_without_rendering()


def test_what_a_mark_cannot_show_is_said():
    assert "# Drawn without the hatching" in write(figure_of(Series(mark="rug", hatch="x", data=Table(value=[1]))))


def test_the_known_colour_maps_exist():
    assert set(mpl.colormaps) >= COLOUR_MAPS


@pytest.mark.parametrize("library", ["matplotlib", "seaborn"])
def test_no_variable_of_the_statements_can_be_the_name_of_data(library):
    names, assigned = Script().names, set()
    for figure in (make(seed) for make in (random_figure, messy_figure) for seed in range(100)):
        script = write(figure, library)
        statements = ast.parse(script[script.index("\nfig") :])
        assigned |= {
            node.id
            for node in ast.walk(statements)
            if isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Name)
        }
    assert [name for name in assigned if names.allows(name) and not name.startswith("inset_")] == []


def test_a_rendered_picture_is_what_the_script_draws():
    figure, file = random_figure(2), io.BytesIO()
    run(write(figure)).savefig(file)
    assert np.abs(np.asarray(Image.open(io.BytesIO(render(figure))), int) - np.asarray(Image.open(file))).mean() < 0.5


def test_rendering_from_several_threads_leaves_pyplot_alone():
    settings, figure = dict(mpl.rcParams), figure_of(bars(["a"], [10]), y=Axis(scale="log"))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(render, [figure] * 4))) == 1
    assert plt.get_fignums() == [] and dict(mpl.rcParams) == settings


def test_rendering_never_opens_the_data_file(tmp_path):
    held = figure_of(bars(["a"], [1]))
    filed = figure_of(bars(["a"], [1], source=Source(columns={"value": "v"})))
    filed.data_file = str(tmp_path / "absent.csv")
    assert render(filed) == render(held)


def test_a_huge_figure_is_rendered_at_a_lower_resolution():
    width, height = Image.open(io.BytesIO(render(Figure(panels=[Panel()], size=(200, 200))))).size
    assert width * height <= MOST_PIXELS


def test_formats():
    assert b"<svg" in render(Figure(panels=[Panel()]), "svg")
    with pytest.raises(Plot2ApiError, match="png, svg, pdf"):
        render(Figure(panels=[Panel()]), "pgf")
