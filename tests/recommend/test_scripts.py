"""Libraries, tables, corrections, and how names become an answer."""

import dataclasses
import json

import numpy as np
import pytest
from PIL import Image

from plot2api_jax import Recommender, writers
from plot2api_jax.adapters.files import load_adapter
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import ConfigError, DataError
from plot2api_jax.export.model import ExportedModel
from plot2api_jax.figure import Axis, Figure, Panel, Series, Table
from plot2api_jax.recommend import naming
from plot2api_jax.recommend.corrections import correct
from plot2api_jax.recommend.result import PanelAnswer
from plot2api_jax.recommend.sample_figure import sample_figure
from plot2api_jax.recommend.scripts import language_for

WHOLE = (0, 0, 1, 1)


def answer(adapter, **scores):
    """For a plot with these scores, and 1% for the other APIs."""
    chances = np.array([scores.get(label, 0.01) for label in adapter.labels] + [0.99])
    return naming.answer_from(adapter, np.log(chances / (1 - chances)), None, WHOLE, blank=False)


def with_floor(adapter, floor):
    return dataclasses.replace(adapter, calibration=dataclasses.replace(adapter.calibration, floor=floor))


def test_the_headline_is_as_sure_as_the_scores(recommender):
    headlines = [answer(recommender.adapter, pie=score).headline for score in (0.9, 0.6, 0.1)]
    assert headlines == ["Draw it with: pie", "Probably: pie", "Perhaps: pie"]


def test_below_the_floor_it_is_not_sure_and_lists_its_guesses(recommender):
    adapter = with_floor(recommender.adapter, 0.3)
    unsure = answer(adapter, pie=0.29, bar=0.2, hist=0.1)
    assert unsure.recommended == () and not any(api.recommended for api in unsure.apis)
    assert unsure.message == "not sure what this is; the nearest guesses are pie 29%, bar 20%, hist 10%"
    assert answer(adapter, pie=0.31).recommended == ("pie",)


def test_an_unsure_adapter_still_names_the_bars_that_the_segmenter_sees(examples):
    unsure = Recommender()
    unsure.adapter = with_floor(unsure.adapter, 1.0)
    bars, dots = (unsure.recommend(examples / name) for name in ("chart.png", "ggplot-trend.png"))
    assert bars.headline == "Perhaps: bar" and bars.figure.panels[0].series[0].origin == "measured"
    assert (dots.recommended, dots.code) == ((), None) and dots.message.startswith("not sure")


def test_the_floor_travels_with_an_adapter_and_its_exports(recommender, altered):
    adapter = load_adapter(altered(calibration=with_floor(recommender.adapter, 0.3).calibration))
    assert (adapter.calibration.floor, ExportedModel(adapter).description()["floor"]) == (0.3, 0.3)
    assert load_adapter(altered()).calibration.floor is None


def test_the_names_of_a_figure_follow_from_its_panels(recommender):
    adapter = recommender.adapter
    parts = [answer(adapter, bar=0.9, errorbar=0.7), answer(adapter, pie=0.95)]
    result = naming.combined(answer(adapter, stem=0.99), [PanelAnswer(**vars(p), box=WHOLE) for p in parts], None)
    assert result.recommended == ("pie", "bar", "errorbar")
    assert [api.score for api in result.apis[:4]] == pytest.approx([0.95, 0.9, 0.7, 0.01])
    fixed = naming.corrected(result, added=["hist"], removed=["bar"])
    assert [one.recommended for one in (fixed, *fixed.panels)] == [
        ("hist", "pie", "errorbar"),
        ("hist", "errorbar"),
        ("pie",),
    ]


def test_a_corrected_name_draws_the_same_numbers():
    data = Table(place=["a", "b"], value=[3, 5], low=[2, 4], high=[4, 6])
    panel = Panel(series=[Series(mark="bar", data=data, origin="measured")], y=Axis(label="Sales"))
    catalogue = load_catalogue("matplotlib")
    correct(panel, catalogue, [], ["errorbar"])
    assert (panel.series[0].mark, panel.series[0].data.low) == ("bar", [])
    correct(panel, catalogue, ["barh"], ["bar"])
    assert (catalogue.names(panel), panel.x.label) == (["barh"], "Sales")
    correct(panel, catalogue, ["pie"], ["barh"])
    assert [(s.mark, s.origin, s.data.place, s.data.value) for s in panel.series] == [
        ("pie", "measured", ["a", "b"], [3, 5])
    ]


def test_a_facet_is_panels_on_shared_axes():
    ggplot2 = load_catalogue("ggplot2")
    assert ggplot2.names(sample_figure(ggplot2, ["line", "facet"])) == ["line", "facet"]


def test_a_library_alone_implies_its_language():
    assert [language_for(None, library) for library in (None, "ggplot2", "matplotlib")] == ["python", "r", "python"]
    assert language_for("R", "plotly") == "r"


def test_names_come_first_and_the_script_later_without_scoring_again(recommender, examples, monkeypatch):
    path = examples / "panels.png"
    whole, names = recommender.recommend(path), recommender.recommend(path, code=False)
    assert (names.code, names.figure, {panel.code for panel in names.panels}) == (None, None, {None})
    monkeypatch.setattr(recommender, "scorer", None)
    assert recommender.redraw(path, names) == whole


@pytest.fixture
def bars(recommender, examples):
    """Answers for the sketch with `bar` alone, whatever the random adapter says."""
    others = [label for label in recommender.adapter.labels if label != "bar"]
    return lambda **options: recommender.recommend(examples / "sketch.png", with_="bar", without=others, **options)


@pytest.mark.parametrize("library", writers.LIBRARIES)
def test_the_script_is_that_of_the_figure_in_the_json(bars, library):
    result = bars(library=library)
    fields = json.loads(json.dumps(result.to_dict()))
    assert (fields["recommended"], fields["library"]) == (["bar"], library)
    assert fields["code"] == writers.write(Figure.model_validate(fields["figure"]), library)


def test_a_figure_can_be_changed_written_again_and_shown(bars):
    figure = bars(data="fruit,sold\nkiwis,31\nplums,17\n").figure
    figure.panels[0].title = "My own title"
    assert all(words in figure.script("matplotlib") for words in ("My own title", "kiwis", "31"))
    assert figure.with_data(figure.table()) == figure
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_an_unusual_kind_gets_its_example_and_takes_no_table(recommender, examples):
    result = recommender.recommend(examples / "sketch.png", with_=["venn"])
    assert (result.figure, result.code) == (None, load_catalogue("matplotlib").entries["venn"].example)
    with pytest.raises(DataError, match="venn chart is not redrawn"):
        recommender.recommend(examples / "sketch.png", with_=["venn"], data="a,b\nx,1\n")


def test_leaving_out_every_name_leaves_no_script(recommender, examples):
    result = recommender.recommend(examples / "panels.png", without=recommender.adapter.labels)
    assert (result.recommended, result.code, result.message) == ((), None, "every recommended API was left out")


def test_wrong_wishes_are_refused_before_the_picture_is_read(recommender, altered):
    for cause, options in [
        ("must be one of", {"library": "excel"}),
        ("both added and left out", {"with_": "bar", "without": "ax.bar"}),
        ("needs a script", {"code": False, "data": "a\n1\n"}),
    ]:
        with pytest.raises(ConfigError, match=cause):
            recommender.recommend(Image, **options)
    with pytest.raises(ConfigError, match="no catalogue"):
        Recommender(adapter=altered(catalogue=None), library="plotly")
