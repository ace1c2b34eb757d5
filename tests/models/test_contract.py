"""Every method and network, through the one trainer and exporter, at a tiny size."""

import json
import re
import shutil
from pathlib import Path

import jax
import numpy as np
import pytest
from plot2api_jax.configs import paper

from plot2api_jax.adapters.files import load_adapter
from plot2api_jax.cli import main
from plot2api_jax.errors import ConfigError
from plot2api_jax.images import read_image
from plot2api_jax.models import methods
from plot2api_jax.models.backbones.convnets import CONVNETS
from plot2api_jax.recommend.scorer import Scorer
from plot2api_jax.training import loop, naming, train
from plot2api_jax.training.checkpoints import Checkpoints

STEPS = 30
OWN = "params/(head|tuning)/.*"
ALL = "(params|batch_stats)/.*"
# The method, network and options; and the paths that may change.
CASES = [
    ("linear", "vit", {}, "params/head/.*"),
    ("vpt", "vit", {}, OWN),
    ("adaptformer", "vit", {}, OWN),
    ("plot_adapter_v1", "vit", {}, OWN),
    ("plot_adapter_v2", "vit", {"channel_mixer": "wide"}, f"{OWN}|batch_stats/tuning/.*"),
    ("full", "vit", {}, ALL),
    ("full", "resnet50", {"weights": "none"}, ALL),
    ("full", "vgg16", {"weights": "none"}, ALL),
    ("full", "inception_v1", {}, ALL),
    ("spgnn", "efficientnet_b3", {}, ALL),
]


def test_the_cases_cover_every_method_and_network():
    assert {case[0] for case in CASES} == set(methods.METHODS)
    assert {case[1] for case in CASES} == {"vit", *CONVNETS}


@pytest.fixture
def check_contract(tiny_backbone, few_pictures, real_cache, tmp_path, monkeypatch):
    seen = {}

    def spy(owner, name, note):
        original = getattr(owner, name)

        def spying(*arguments):
            result = original(*arguments)
            note(result, *arguments)
            return result

        monkeypatch.setattr(owner, name, spying)

    def copy_half_way(_, checkpoints, kind, step, state):
        if (kind, step) == ("last", STEPS // 2):
            shutil.copytree(tmp_path / "whole", tmp_path / "resumed")

    spy(Checkpoints, "save", copy_half_way)
    spy(
        naming,
        "initial_weights",
        lambda first, runner, *_: seen.update(first=jax.tree.map(np.copy, first), runner=runner),
    )
    spy(loop.Loop, "run", lambda states, *_: seen.update(last=jax.device_get(states[0]["weights"])))
    spy(
        train,
        "write_report",
        lambda _, compute, history, splits, scores, *rest: seen.update(scores=scores, splits=splits),
    )

    def check(method, network, options, changing):
        backbone = str(tiny_backbone) if network == "vit" else network
        config = paper.get_config(train=str(few_pictures), backbone=backbone, method=method, size=8, recipe="tuned")
        config.model.update(
            image_size=32, blocks=0 if network == "vit" else 1, head="mean" if network == "vit" else "cls"
        )
        config.model.options.update(options)
        config.data.update(flip=False, erase=0.0, validation=0.25)
        config.train.update(
            epochs=STEPS * 3 / 9,
            batch=3,
            evaluations=2,
            devices=1,
            rate=0.05 if network in ("vit", "efficientnet_b3") else 0.01,
            calibrate=False,
        )
        config.train.update(tuning_rate=3e-3, weight_decay=0.1)
        results = train.train_and_evaluate(config, tmp_path / "whole")
        first, last, runner = seen["first"], seen["last"], seen["runner"]

        losses = [json.loads(line)["loss"] for line in (tmp_path / "whole/metrics.jsonl").read_text().splitlines()]
        assert np.mean(losses[-3:]) < losses[0] / 3

        pretrained = runner.model.pretrained()
        moved = {path for path in last if not np.array_equal(first[path], last[path])}
        assert moved == {path for path in pretrained | last if re.fullmatch(changing, path)}
        for path in set(pretrained) - moved:
            assert path not in last
            np.testing.assert_array_equal(runner.frozen[path], pretrained[path])

        assert train.train_and_evaluate(config, tmp_path / "resumed") == results
        np.testing.assert_equal(seen["last"], last)

        adapter = load_adapter(tmp_path / "resumed/adapter")
        assert set(adapter.weights) == {path for path in last if "semantic" not in path}
        scorer = Scorer(adapter)
        exported = scorer(np.stack([picture.pixels() for picture in seen["splits"]["validation"]])).logits
        np.testing.assert_allclose(exported, seen["scores"]["validation"].logits, atol=1e-4)
        for path in few_pictures.glob("*/*.png"):
            logits = scorer(adapter.spec.preprocessing(read_image(path))[None]).logits[0]
            assert adapter.labels[logits.argmax()] == path.parent.name
        return results["validation"]

    return check


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def test_it_overfits_moves_only_its_own_weights_resumes_and_exports(case, check_contract):
    result = check_contract(*case)
    assert ("relation" in result) == (case[0] == "spgnn")
    assert result["from_scratch"] == (case[1] in ("resnet50", "vgg16", "inception_v1"))


@pytest.fixture
def forget_methods():
    def forget():
        methods._own.clear()
        methods._run_once.cache_clear()

    yield forget
    forget()


def test_the_method_in_the_docs_trains_exports_and_reloads(
    check_contract, forget_methods, few_pictures, tmp_path, monkeypatch, capsys
):
    page = (Path(__file__).parents[2] / "docs/adding-a-method.md").read_text("utf-8")
    file = tmp_path / "gated.py"
    file.write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    monkeypatch.setenv("PLOT2API_METHODS", str(file))
    check_contract("gated", "vit", {"gain": 0.5}, f"{OWN}|params/backbone/.*_norm/.*")

    def recommend():
        forget_methods()
        capsys.readouterr()
        words = ["recommend", "--adapter", str(tmp_path / "whole/adapter"), "--json", str(few_pictures / "pie/1.png")]
        return main(words), *capsys.readouterr()

    before = json.loads(recommend()[1])["apis"]
    assert before[0]["name"] == "pie"
    file.write_text(file.read_text().replace("return self.gain", "return -50 * self.gain"))
    assert json.loads(recommend()[1])["apis"] != before  # no program compiled before the edit is used

    monkeypatch.delenv("PLOT2API_METHODS")
    status, _, message = recommend()
    assert status == 1
    assert "PLOT2API_METHODS" in message


def test_a_method_name_never_runs_code(make_spec, tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("trap", "trap:Method", "trap.Method", str(tmp_path / "trap.py")):
        with pytest.raises(ConfigError, match="method must be one of"):
            make_spec(method=name)
    assert not (tmp_path / "ran").exists()


def test_a_broken_method_file_is_named(make_spec, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("from plot2api_jax.models.methods import *\nregister_method('linear')")
    monkeypatch.setenv("PLOT2API_METHODS", str(tmp_path / "mine.py"))
    with pytest.raises(ConfigError, match=r"mine\.py.*linear is taken"):
        make_spec()
