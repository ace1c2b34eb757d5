import dataclasses
import itertools
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import huggingface_hub
import jax
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax import Recommender
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import AdapterError, ConfigError, ImageError
from plot2api_jax.images import read_image
from plot2api_jax.models.classifier import Classifier

SEABORN = """
name = "seaborn"
language = "python"
[apis.boxplot]
call = "<b>sns.boxplot"
use = "<script>alert(1)</script>\\u001b[2J"
docs = 'https://example.org/"><img src=x>'
code = "sns.boxplot(data)  # </code><i>"
"""


def only(label, adapter):
    """Thresholds at which `label` passes, beside the best API."""
    return [float(name != label) for name in adapter.labels] + [0]


def test_scores_are_those_of_the_model_run_plainly(recommender, examples):
    adapter = recommender.adapter
    model = Classifier(adapter.spec, adapter.outputs)
    pixels = adapter.spec.preprocessing(read_image(examples / "curves.png"))
    logits = jax.jit(model.apply)(model.pretrained() | adapter.weights, pixels[None]).logits[0]
    expected = dict(zip(adapter.labels, jax.nn.sigmoid(logits).tolist(), strict=False))
    result = recommender.recommend(examples / "curves.png", top=None, panels=False)
    assert {api.name: api.score for api in result.apis} == pytest.approx(expected, abs=1e-5)
    assert [api.name for api in result.apis] == sorted(expected, key=expected.get, reverse=True)
    assert set(result.recommended) == {name for name, score in expected.items() if score >= 0.5}


def test_bfloat16_halves_the_backbone_and_moves_scores_slightly(tiny_adapter, examples):
    both = [Recommender(adapter=tiny_adapter, dtype=dtype) for dtype in ("float32", "bfloat16")]
    exact, rough = ({a.name: a.score for a in r.recommend(examples / "curves.png", top=None).apis} for r in both)
    assert rough != exact and rough == pytest.approx(exact, abs=0.02)
    assert [r.scorer.model.weights["params/backbone/block_0/qkv/kernel"].dtype.itemsize for r in both] == [4, 2]
    with pytest.raises(ConfigError, match="dtype must be float32 or bfloat16"):
        Recommender(adapter=tiny_adapter, dtype="half")


def test_a_fully_tuned_model_runs_on_its_own_weights_alone(recommender, altered, examples, monkeypatch):
    spec = dataclasses.replace(recommender.adapter.spec, method="full", first_block=0)
    model = Classifier(spec, recommender.adapter.outputs)
    head = {path: array for path, array in recommender.adapter.weights.items() if "/head/" in path}
    weights = head | {path: -array for path, array in model.pretrained().items()}
    pixels = spec.preprocessing(read_image(examples / "curves.png"))[None]
    monkeypatch.delattr(Classifier, "pretrained")
    found = Recommender(adapter=altered(spec=spec, weights=weights, backbone_fingerprint="0")).scorer(pixels).logits
    np.testing.assert_allclose(found, jax.jit(model.apply)(weights, pixels).logits, atol=1e-5)


def test_every_kind_of_source_gives_the_same_answer(recommender, tmp_path):
    figure, path = Figure(figsize=(3, 2)), tmp_path / "a.png"
    figure.subplots().plot([1, 3, 2])
    figure.savefig(path, dpi=100)
    with Image.open(path) as image:
        sources = [str(path), path.read_bytes(), image, np.asarray(image), figure]
        assert [recommender.recommend(source) for source in sources] == [recommender.recommend(path)] * 5


def test_top_changes_only_the_list(recommender, examples):
    one, every = (recommender.recommend(examples / "panels.png", top=top) for top in (1, None))
    assert (len(one.apis), len(every.apis)) == (1, 27)
    assert len(one.recommended) > 1
    assert one.recommended == tuple(api.name for api in every.apis if api.recommended)
    for short, long in zip((one, *one.panels), (every, *every.panels), strict=True):
        assert (short.recommended, short.code, short.apis) == (long.recommended, long.code, long.apis[:1])


def test_a_panel_is_answered_as_its_crop_would_be(recommender, examples):
    result = recommender.recommend(examples / "panels.png")
    assert len(result.panels) == 4
    for panel in result.panels:
        assert panel.apis == recommender.recommend(examples / "panels.png", crop=panel.box).apis
        inset = np.subtract(panel.region, panel.box)
        assert (inset[:2] >= 0).all() and (inset[2:] <= 0).all()
    assert set(result.recommended) == {name for panel in result.panels for name in panel.recommended}
    assert recommender.recommend(examples / "panels.png", panels=False).panels == ()
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()


def test_region_is_the_picture_without_its_margins(recommender):
    pixels = np.full((100, 200), 255, np.uint8)
    pixels[10:60, 50:180] = 0
    assert recommender.recommend(pixels).region == (0.25, 0.1, 0.9, 0.6)


@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_blank_page_gets_nothing_whatever_the_model_says(recommender, colour):
    result = recommender.recommend(Image.new("RGB", (90, 60), colour))
    assert (result.recommended, result.code, str(result)) == ((), None, "No answer: the picture is blank")


def test_the_plot_detector_overrules_the_scores(altered, examples):
    result = Recommender(adapter=altered(thresholds=[0] * 27 + [1])).recommend(examples / "panels.png")
    assert (result.recommended, result.code, result.panels) == ((), None, ())
    assert result.message == "this does not look like a plot"


def test_threads_get_their_own_answers(recommender, examples):
    paths = sorted(examples.glob("sketch*.png"))
    expected = [recommender.recommend(path) for path in paths]
    assert len({result.apis for result in expected}) == len(paths)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(recommender.recommend, paths * 2)) == expected * 2


def test_many_keeps_order_and_goes_on_after_errors(recommender, examples):
    first, second = examples / "sketch.png", examples / "areas.png"
    results = list(recommender.recommend_many([first, b"", second, object(), first], top=2))
    assert results[::2] == [recommender.recommend(path, top=2) for path in (first, second, first)]
    assert [type(result) for result in results[1::2]] == [ImageError] * 2


def test_many_streams_from_an_endless_source_that_reuses_its_buffer(recommender):
    frames = np.random.default_rng(0).integers(256, size=(12, 40, 40, 3), dtype=np.uint8)
    buffer, numbers = np.empty_like(frames[0]), itertools.count()

    def camera():
        for number in numbers:
            buffer[:] = frames[number % len(frames)]
            yield buffer

    answers = list(itertools.islice(recommender.recommend_many(camera(), code=False), 12))
    assert answers == [recommender.recommend(frame, code=False) for frame in frames]
    assert next(numbers) < 20


def test_mistakes_raise_typed_errors(recommender, altered, tiny_adapter, tmp_path):
    short = dict(list(recommender.adapter.weights.items())[1:])
    for error, cause, call in [
        (ImageError, "no such file", lambda: recommender.recommend(tmp_path / "none.png")),
        (ConfigError, "top must", lambda: recommender.recommend(b"", top=0)),
        (ConfigError, "top must", lambda: recommender.recommend_many([], top=2.5)),
        (ConfigError, "a list", lambda: recommender.recommend_many("a.png")),
        (ConfigError, "julia", lambda: Recommender("julia")),
        (ConfigError, "not both", lambda: Recommender("r", adapter=tiny_adapter)),
        (AdapterError, "no adapter", lambda: Recommender(adapter=tmp_path)),
        (AdapterError, "other weights", lambda: Recommender(adapter=altered(backbone_fingerprint="0"))),
        (AdapterError, "do not fit", lambda: Recommender(adapter=altered(weights=short))),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_an_adapter_comes_from_the_hub_by_id(recommender, tiny_adapter, examples, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda repo, **_: {"some/one": str(tiny_adapter)}[repo])
    path = examples / "sketch.png"
    assert Recommender(adapter="hf://some/one").recommend(path) == recommender.recommend(path)


def test_without_a_catalogue_a_boxplot_gets_no_matplotlib_code(recommender, altered, examples):
    own = Recommender(adapter=altered(catalogue=None, thresholds=only("boxplot", recommender.adapter)))
    result = own.recommend(examples / "sketch.png", top=None)
    assert "boxplot" in result.recommended
    assert (result.language, result.code, {(api.call, api.docs) for api in result.apis}) == (None, None, {(None, None)})
    assert "boxplot" in str(result) and "boxplot" in result._repr_html_()


def test_an_own_catalogue_gives_its_code_and_its_text_stays_text(recommender, altered, examples, tmp_path):
    (tmp_path / "catalogue.toml").write_text(SEABORN)
    folder = altered(catalogue=load_catalogue(tmp_path), thresholds=only("boxplot", recommender.adapter))
    result = Recommender(adapter=folder).recommend(examples / "panels.png", top=None)
    assert result.code == "sns.boxplot(data)  # </code><i>\n"
    assert "\x1b" not in str(result)

    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(result._repr_html_())
    assert tags.isdisjoint({"script", "img", "i"})
    assert {"<b>sns.boxplot", result.code} <= set(texts)


def test_adapters_on_one_backbone_share_its_arrays(recommender, altered):
    spec = dataclasses.replace(recommender.adapter.spec, head_dropout=0.3)
    one, other = (Recommender(adapter=folder).scorer.model.weights for folder in (altered(), altered(spec=spec)))
    assert one["params/backbone/positions"] is other["params/backbone/positions"]


def test_recommending_imports_no_training_library(tiny_adapter, examples):
    program = f"""
import sys, plot2api_jax
plot2api_jax.Recommender(adapter={str(tiny_adapter)!r}).recommend({str(examples / "sketch.png")!r})
print(*sys.modules)
"""
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "jax" in modules
    assert {"tensorflow_datasets", "grain", "optax", "orbax", "matplotlib", "huggingface_hub"}.isdisjoint(modules)
