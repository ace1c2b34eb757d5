"""Every example, and a sample of combinations, runs without a warning and makes the calls that were asked for."""

import ast
import os
import random
import re
import shutil
import subprocess
import warnings
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.axes import Axes
from mpl_toolkits.mplot3d import Axes3D
from PIL import Image

from plot2api_jax.catalogue import load_catalogue

MATPLOTLIB = load_catalogue("matplotlib")
GGPLOT2 = load_catalogue("ggplot2")


def cases(catalogue, chosen, count):
    labels, chance = list(catalogue.entries), random.Random(0)
    sampled = [" ".join(chance.sample(labels, size)) for size in (2, 3) for _ in range(count)]
    return list(dict.fromkeys([*labels, *chosen, *sampled, *crowded(catalogue)]))


def crowded(catalogue):
    """Each scene with all that fits into it, which runs far more combinations than a sample can."""
    arranger = catalogue.writer.arranger
    for scene in arranger.scenes:
        offered = dict.fromkeys([*scene.needs, *filter(scene.offers, catalogue.entries)])
        yield " ".join(arranger.arrange(list(offered))[0].labels)


PYTHON_CASES = cases(
    MATPLOTLIB,
    [
        "scatter plot fill_between",
        "hist plot",
        "bar errorbar",
        "polar bar scatter",
        "contourf contour",
        "pie bar hist stem",
    ],
    count=5,
)
R_CASES = cases(
    GGPLOT2,
    [
        "point smooth facet",
        "boxplot jitter coord_flip",
        "bar coord_polar text",
        "histogram density vline",
        "line coord_polar facet",
    ],
    count=4,
)
ANNOTATIONS = {"rect", "segment", "curve", "text"}
R_SPELLINGS = {"bar": {"geom_col"}, **{label: {"annotate"} for label in ANNOTATIONS}}


def pixels(figure):
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())


@pytest.fixture
def calls(monkeypatch):
    """The methods of Axes that a script itself calls, leaving out those that matplotlib calls for it."""
    made, depth = set(), [0]

    def spy(name, method):
        def watched(*args, **kwargs):
            if not depth[0]:
                made.add(name)
            depth[0] += 1
            try:
                return method(*args, **kwargs)
            finally:
                depth[0] -= 1

        return watched

    for owner in (Axes, Axes3D):
        for name in MATPLOTLIB.entries.keys() & vars(owner).keys():
            monkeypatch.setattr(owner, name, spy(name, getattr(owner, name)))
    matplotlib.use("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.close("all")
    with matplotlib.rc_context({"figure.dpi": 40}):
        yield made
    plt.close("all")


@pytest.mark.parametrize("case", PYTHON_CASES)
def test_python_script_draws_one_figure_with_the_calls_asked_for(case, calls):
    script = MATPLOTLIB.script(case.split())
    with warnings.catch_warnings(action="error"):
        exec(script, {})
        figure = plt.gcf()
        drawn = pixels(figure)
    assert len(plt.get_fignums()) == 1
    assert all(axes.has_data() for axes in figure.axes)
    assert set(case.split()) <= calls | {axes.name for axes in figure.axes}

    figure.set_layout_engine("none")
    for axes in figure.axes:
        for mark in (*axes.lines, *axes.collections, *axes.patches, *axes.images):
            mark.set_visible(False)
    assert (drawn != pixels(figure)).any(axis=-1).mean() > 0.002


@pytest.mark.parametrize("case", PYTHON_CASES)
def test_python_script_uses_all_that_it_defines(case):
    nodes = list(ast.walk(ast.parse(MATPLOTLIB.script(case.split()))))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    defined |= {node.asname for node in nodes if isinstance(node, ast.alias)}
    assert defined - {name.id for name in names if isinstance(name.ctx, ast.Load)} <= {"fig", "_"}


@pytest.fixture(scope="module")
def r_scripts(tmp_path_factory):
    """Runs all R scripts in one process, as starting R and loading ggplot2 costs more than a plot."""
    rscript = shutil.which(os.environ.get("PLOT2API_RSCRIPT", "Rscript"))
    if not rscript:
        pytest.skip("R is not installed")
    folder = tmp_path_factory.mktemp("r")
    scripts = {case: folder / str(number) for number, case in enumerate(R_CASES)}
    for case, path in scripts.items():
        path.write_text(GGPLOT2.script(case.split()))
    runner = Path(__file__).with_name("run_scripts.R")
    subprocess.run([rscript, runner, *scripts.values()], check=True, cwd=folder)
    return scripts


@pytest.mark.parametrize("case", R_CASES)
def test_r_script_draws_with_the_calls_asked_for(case, r_scripts):
    events = Path(f"{r_scripts[case]}.log").read_text().splitlines()
    assert [event for event in events if event.startswith("problem")] == []
    assert any(event.startswith("rows") for event in events)
    assert "rows 0" not in events

    made = {event.removeprefix("call ") for event in events}
    labels = case.split()
    for label in labels:
        spellings = {GGPLOT2.entries[label].call.partition("(")[0]}
        if len(labels) > 1:
            spellings |= R_SPELLINGS.get(label, set())
        assert spellings & made, label
    with Image.open(f"{r_scripts[case]}.png") as image:
        assert np.asarray(image.convert("L")).std() > 5


@pytest.mark.parametrize("case", R_CASES)
def test_r_script_uses_all_that_it_defines(case):
    script = GGPLOT2.script(case.split())
    defined = re.findall(r"^(\w+) <-", script, re.MULTILINE)
    assert [name for name in defined if not re.search(rf"(\(|= ){name}\b(?! =)", script)] == []
