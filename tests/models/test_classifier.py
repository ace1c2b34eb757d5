"""Weight counts, starting values, gradients and settings."""

import json

import jax
import numpy as np
import optax
import pytest

from plot2api_jax.cli import main
from plot2api_jax.errors import BackboneError, ConfigError
from plot2api_jax.models.classifier import Classifier

UNUSED = 36_864  # weights that the authors' module allocates and never reads; their tables count them


def tuned(model):
    shapes = model.shapes().items()
    return sum(array.size for path, array in shapes if model.is_trained(path) and "/head/" not in path)


@pytest.mark.parametrize(
    ("method", "counts", "printed"),
    [
        ("plot_adapter_v1", {4: 84_648, 16: 312_960, 64: 1_273_152}, (0.12, 0.35, 1.31)),
        ("plot_adapter_v2", {4: 23_256, 16: 39_744, 64: 152_640}, (0.06, 0.08, 0.19)),
        ("adaptformer", {4: 82_992, 16: 304_320, 64: 1_189_632}, (0.08, 0.30, 1.19)),
        ("vpt", {4: 36_864, 8: 73_728, 16: 147_456}, (0.04, 0.07, 0.15)),
        ("linear", {1: 0}, (0,)),
        ("full", {1: 85_798_656}, (85.80,)),
    ],
)
def test_weight_counts_give_table_1(method, counts, printed, make_spec):
    for (size, count), millions in zip(counts.items(), printed, strict=True):
        assert tuned(Classifier(make_spec(backbone="in21k", image_size=224, method=method, size=size), 13)) == count
        assert round((count + UNUSED * method.startswith("plot")) / 1e6, 2) == millions


@pytest.mark.parametrize(
    ("token_mixer", "attention", "channel_mixer", "millions"),
    [
        ("3x3+5x5+7x7", "channel", "single", 0.25),
        ("3x3+5x5+7x7", "spatial", "single", 0.22),
        ("3x3+5x5+7x7", "channel", "wide", 0.40),
        ("3x3+5x5+7x7", "channel", "narrow", 0.25),
        ("stacked", "channel", "narrow", 0.20),
    ],
)
def test_weight_counts_give_table_2(token_mixer, attention, channel_mixer, millions, make_spec):
    options = {"token_mixer": token_mixer, "attention": attention, "channel_mixer": channel_mixer}
    # Every block adds the same, so two small models give the count for twelve.
    one, two = (tuned(Classifier(make_spec(options, backbone="in21k", size=64, blocks=n), 13)) for n in (1, 2))
    assert round((one + 11 * (two - one) + UNUSED) / 1e6, 2) == millions


def test_describe_needs_no_data_or_download(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path))
    config = "configs/paper.py:dataset=hdpy13,backbone=in21k,method=plot_adapter_v2,size=64"
    assert main(["describe", "--config", config, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["params"] == {"tuning": 152_640, "head": 769 * 13, "frozen": 85_798_656}
    # ViT-B/16 is known to take 17.6 G multiply-adds; the last block computes one token.
    assert result["flops"] == pytest.approx(2 * 17.6e9 * 11.3 / 12, rel=0.03)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def start(make_spec, pixels):
    def make(options=(), **values):
        model = Classifier(make_spec(options, **values), 2, labels=("bar", "pie"))
        return model, model.pretrained() | jax.jit(model.init)(jax.random.key(0), model.pretrained(), pixels)

    return make


def gradients(model, weights, pixels, output="apis"):
    def loss(weights):
        logits = model.forward(weights, pixels, jax.random.key(0)).named[output]
        return optax.sigmoid_binary_cross_entropy(logits, np.eye(3, 2)).mean()

    return jax.device_get(jax.jit(jax.grad(loss))(weights))


def test_v2_starts_as_the_paper_says(start):
    _, weights = start({"up_start": "zeros"}, size=32)
    for path, bound in {
        "Ws": (6 / 64) ** 0.5,
        "project_down_0/C": (6 / 33) ** 0.5,
        "convolution_0/token_mixer/bias": 1 / 3,
        "convolution_0/channel_out/bias": 1 / 4,
    }.items():
        assert 0.8 * bound < abs(weights[f"params/tuning/{path}"]).max() <= bound
    assert not any(weights[f"params/tuning/project_{path}"].any() for path in ("up_0/C", "up_0/B", "down_0/B"))


def test_table_3s_all_zero_start_can_learn(start, pixels):
    model, weights = start({"down_start": "zeros", "up_start": "zeros"})
    weights["params/head/linear/kernel"] = np.random.default_rng(0).normal(size=(32, 2))
    assert gradients(model, weights, pixels)["params/tuning/project_up_0/C"].any()


def test_all_weights_but_the_last_convolution_get_gradients_with_or_without_remat(make_spec, random_weights, pixels):
    model = Classifier(make_spec(), 2)
    weights = random_weights(model)
    plain = gradients(model, weights, pixels)
    idle = {path for path in weights if model.is_trained(path) and not plain[path].any()}
    assert idle == {path for path in weights if "convolution_1" in path}
    again = gradients(Classifier(model.spec, 2, remat=True), weights, pixels)
    for path in weights:
        np.testing.assert_allclose(again[path], plain[path], atol=1e-5)


def test_the_semantic_loss_alone_moves_spgnns_backbone(start, pixels, tmp_path):
    (tmp_path / "vectors.txt").write_text("bar 1 2 3\npie -1 0 1\n")
    options = {"vectors": str(tmp_path / "vectors.txt"), "weights": "none", "alpha": 10}
    model, weights = start(options, backbone="efficientnet_b3", blocks=1, method="spgnn")
    moved = {path for path, array in gradients(model, weights, pixels, "relation").items() if array.any()}
    assert "params/backbone/conv_stem/kernel" in moved
    assert not any("/head/" in path for path in moved)
    assert model.auxiliary_weights == {"relation": 10}
    assert not model.is_trained("constants/semantic/vectors")
    exported = {path: weights[path] for path in weights if model.is_exported(path)}
    assert set(exported) == set(Classifier(model.spec, 2).shapes()) == {p for p in weights if "semantic" not in p}
    assert "relation" not in jax.eval_shape(model.forward, exported, pixels).named


def test_full_tuning_from_a_later_block_leaves_what_is_below(make_spec):
    model = Classifier(make_spec(method="full", first_block=1), 2)
    parts = {path.split("/")[2] for path in model.shapes() if model.is_trained(path) and "backbone" in path}
    assert parts == {"block_1", "final_norm"}
    assert model.fixed_blocks == 1
    assert not model.self_contained


@pytest.mark.parametrize(
    ("values", "whole"),
    [
        ({}, False),
        ({"options": {"channel_mixer": "wide"}}, True),
        ({"backbone": "vgg16", "method": "full", "blocks": 1}, False),
        ({"backbone": "resnet50", "method": "full", "blocks": 1}, True),
    ],
)
def test_only_batch_norm_needs_the_whole_batch(values, whole, make_spec):
    assert Classifier(make_spec(**values), 2).whole_batch is whole


def test_bfloat16_keeps_float32_weights_and_logits(make_spec, random_weights, pixels, assert_close):
    weights = random_weights(Classifier(make_spec(), 4))
    exact, rough = (jax.jit(Classifier(make_spec(), 4, t).apply)(weights, pixels) for t in ("float32", "bfloat16"))
    assert_close(rough.logits, exact.logits, 0.03)
    for spec in (make_spec(), make_spec(backbone="efficientnet_b3", blocks=2, method="full")):
        model = Classifier(spec, 4, "bfloat16")
        shapes = model.shapes()
        step = jax.grad(lambda weights, model=model: model.apply(weights, pixels, jax.random.key(0)).logits.sum())
        arrays = [rough.logits, *shapes.values(), *jax.eval_shape(step, shapes).values()]
        assert {array.dtype.name for array in arrays} == {"float32"}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"method": "lora"}, "method must be one of"),
        ({"options": {"scail": 1.0}}, "no method takes: scail"),
        ({"options": {"token_mixer": "5x5"}}, "token_mixer must be one of 3x3"),
        ({"options": {"dropout": 1.0}}, "dropout must be a number of 0 or more, below 1"),
        ({"options": {"alpha": -1}}, "alpha must be a number of 0 or more"),
        ({"options": {"scale": float("nan")}}, "scale must be a number"),
        ({"options": {"normed_input": "no"}}, "normed_input must be of type bool"),
        ({"options": {"weights": "a.pth"}}, "for convolutional networks"),
        ({"backbone": "resnet50"}, "needs method full or spgnn"),
        ({"backbone": "vgg16", "method": "full", "image_size": 16}, "from 32 to 1024"),
        ({"backbone": "siglip"}, "has no CLS token"),
        ({"image_size": 50}, "multiple of 16"),
        ({"blocks": 3}, "from 1 to 2"),
        ({"first_block": 2}, "below the 2 blocks"),
    ],
)
def test_wrong_settings_are_named(values, message, make_spec):
    with pytest.raises(ConfigError, match=message):
        make_spec(**values)


def test_a_folder_that_holds_another_network_is_refused(tiny_backbone, tmp_path, make_spec):
    config = json.loads((tiny_backbone / "config.json").read_text())
    (tmp_path / "model.safetensors").write_bytes((tiny_backbone / "model.safetensors").read_bytes())
    for change, message in (
        ({"num_hidden_layers": 3}, "lacks 16 weights"),
        ({"num_hidden_layers": 1}, "has 16 weights that a plain ViT has not"),
        ({"hidden_size": 64}, "does not fit"),
        ({"model_type": "bert"}, "does not describe a ViT"),
    ):
        (tmp_path / "config.json").write_text(json.dumps(config | change))
        with pytest.raises(BackboneError, match=message):
            Classifier(make_spec(backbone=str(tmp_path)), 1).pretrained()
