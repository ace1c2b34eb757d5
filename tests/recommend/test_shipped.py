"""The adapters that ship, on the real backbone."""

import inspect
import warnings

import matplotlib
import matplotlib.pyplot as plt
import pytest
from PIL import Image, ImageDraw

from plot2api_jax import Recommender
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.recommend.scripts import sample_script

MATPLOTLIB = load_catalogue("matplotlib")


@pytest.fixture(scope="module")
def shipped(real_cache):
    return {language: Recommender(language) for language in ("python", "r")}


@pytest.mark.parametrize("label", MATPLOTLIB.core)
def test_each_core_example_gets_its_own_api_in_the_top_3(shipped, label):
    matplotlib.use("agg")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        exec(sample_script(MATPLOTLIB, [label]), {})
    result = shipped["python"].recommend(plt.gcf(), top=3)
    plt.close("all")
    assert label in [api.name for api in result.apis]
    assert result.recommended and not result.panels


@pytest.mark.parametrize("language", ["python", "r"])
def test_the_example_sketch_is_a_bar_chart(shipped, examples, language):
    assert shipped[language].recommend(examples / "sketch.png").recommended[0] == "bar"


@pytest.mark.parametrize("language", ["python", "r"])
def test_a_blank_page_and_a_page_of_text_get_nothing(shipped, language):
    page = Image.new("RGB", (640, 480), "white")
    blank = shipped[language].recommend(page)
    ImageDraw.Draw(page).text((20, 20), inspect.getsource(inspect.getsource), "black", font_size=14)
    text = shipped[language].recommend(page)
    assert (blank.recommended, blank.code, blank.message) == ((), None, "the picture is blank")
    assert (text.recommended, text.code, text.message) == ((), None, "this does not look like a plot")
