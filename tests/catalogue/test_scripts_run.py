"""Every API's example runs without a warning and makes its call."""

import os
import re
import shutil
import subprocess
import warnings

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.recommend.scripts import sample_script

MATPLOTLIB = load_catalogue("matplotlib")
GGPLOT2 = load_catalogue("ggplot2")
# The same drawing under another name.
SPELLINGS = {"polar": "polar", "bar": "bar|geom_col", "coord_flip": "coord_flip|geom_col", "facet": "facet_|patchwork"}
R_PROGRAM = """
options(lifecycle_verbosity = "quiet")  # some extensions are older than ggplot2
for (script in commandArgs(TRUE)) {
  png(paste0(script, ".png"), width = 480, height = 360)
  complain <- function(problem) writeLines(conditionMessage(problem), paste0(script, ".problem"))
  tryCatch(source(script, local = new.env(), print.eval = TRUE), error = complain, warning = complain)
  dev.off()
}
"""


def assert_makes_its_call(catalogue, label, script):
    call = re.split(r"[.:]", re.split(r"[(,]", catalogue.entries[label].call)[0])[-1]
    assert re.search(SPELLINGS.get(label) or call.replace("igraph", "plot"), script)


@pytest.mark.parametrize("label", MATPLOTLIB.entries)
def test_a_python_example_draws_with_its_call(label, monkeypatch):
    script, shown = sample_script(MATPLOTLIB, [label]), []
    matplotlib.use("agg")
    monkeypatch.setattr(plt, "show", lambda **_: None)
    monkeypatch.setattr(go.Figure, "show", lambda figure: shown.append(figure))
    plt.close("all")
    with matplotlib.rc_context({"figure.dpi": 40}), warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", DeprecationWarning if label not in MATPLOTLIB.described else ImportWarning)
        exec(script, {})
        if shown:
            assert shown[0].data[0].type == {"sankey": "sankey", "geomap": "choropleth"}[label]
        else:
            plt.gcf().canvas.draw()
            assert any(axes.has_data() for axes in plt.gcf().axes)
    plt.close("all")
    assert_makes_its_call(MATPLOTLIB, label, script)


@pytest.fixture(scope="module")
def r_scripts(tmp_path_factory):
    """Runs all R scripts in one process, as starting R and loading ggplot2 costs more than a plot."""
    rscript = shutil.which(os.environ.get("PLOT2API_RSCRIPT", "Rscript"))
    if not rscript:
        pytest.skip("R is not installed")
    folder = tmp_path_factory.mktemp("r")
    scripts = {label: folder / label for label in GGPLOT2.entries}
    for label, path in scripts.items():
        path.write_text(sample_script(GGPLOT2, [label]), encoding="utf-8")
    subprocess.run([rscript, "-", *scripts.values()], input=R_PROGRAM, text=True, check=True, cwd=folder)
    return scripts


@pytest.mark.parametrize("label", GGPLOT2.entries)
def test_an_r_example_draws_with_its_call(label, r_scripts):
    problem = r_scripts[label].with_suffix(".problem")
    assert not problem.exists(), problem.read_text()
    with Image.open(r_scripts[label].with_suffix(".png")) as image:
        assert np.asarray(image.convert("L")).std() > 5
    assert_makes_its_call(GGPLOT2, label, r_scripts[label].read_text(encoding="utf-8"))
