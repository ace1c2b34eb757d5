"""Random descriptions become labelled pictures in every library."""

import json
import shutil

import numpy as np
import pytest

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.figure import Figure, Panel, Series, Table
from plot2api_jax.sources.described import draw, pictures
from plot2api_jax.sources.described.painters import paint
from plot2api_jax.sources.generate import generate
from plot2api_jax.writers import LIBRARIES


@pytest.mark.parametrize("library", LIBRARIES)
def test_each_library_paints_bars_in_their_colours_and_proportions(library):
    program = {"ggplot2": "Rscript", "plotly": "chromium"}.get(library)
    if program and not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")
    table = Table(place=["a", "b"], value=[1, 3], colour=["#ff0000", "#0000ff"])
    image = paint(Figure(panels=[Panel(series=[Series(mark="bar", data=table)])], size=(5, 4)), library, dpi=80)
    red, blue = ((np.asarray(image) == colour).all(axis=2).sum() for colour in ((255, 0, 0), (0, 0, 255)))
    assert image.size == (400, 320)
    assert blue / red == pytest.approx(3, rel=0.08)


@pytest.mark.parametrize(("language", "catalogue"), [("python", "matplotlib"), ("r", "ggplot2")])
def test_labels_name_every_series_and_nothing_that_the_library_lacks(language, catalogue, monkeypatch):
    monkeypatch.setattr(pictures, "paint", lambda figure, library, dpi: figure)
    drawings = [draw(0, index, "plotly", language) for index in range(60)]
    labels = {label for drawing in drawings for label in drawing.labels}
    assert all(drawing.labels for drawing in drawings)
    assert len(labels) > 8 and labels <= set(load_catalogue(catalogue).entries) - {"hexbin", "hex", "map", "sf"}
    assert draw(0, 5, "plotly", language) == drawings[5]


def test_generate_records_the_library(tmp_path):
    options = {"language": "r", "count": 1, "seed": 0, "workers": 1, "non_plots": 0}
    generate(tmp_path / "out", style="described", library="matplotlib", **options)
    assert json.loads((tmp_path / "out" / "generated.json").read_text())["library"] == "matplotlib"
    with pytest.raises(ConfigError, match="goes with the style 'described'"):
        generate(tmp_path / "other", style="plot", library="plotly", **options)
