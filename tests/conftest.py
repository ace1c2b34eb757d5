"""Fixtures for every test: four CPU devices, a cache of their own, and a model small enough to run at once."""

import json
import os
from pathlib import Path

import jaxtyping
import numpy as np
import platformdirs
import pytest
import safetensors.numpy

import tests.shapes

os.environ.setdefault("JAX_NUM_CPU_DEVICES", "4")
# The hub's client fails on a timeout of more than 24 days, which is how some machines say "none".
os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(os.environ.get("HF_HUB_ETAG_TIMEOUT", "10")), 86_400))
jaxtyping.install_import_hook(tests.shapes.CHECKED, "tests.shapes.check")

USERS_CACHE = Path(os.environ.get("PLOT2API_CACHE") or platformdirs.user_cache_dir("plot2api")).resolve()
WIDTH, DEPTH, PATCH, IMAGE_SIZE = 32, 2, 16, 32


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """With PLOT2API_NO_SKIPS, as in CI, a test that lacks a program fails."""
    return _unless_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unless_skipped((yield))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Only through `real_cache` can a test reach the hub's weights."""
    for item in items:
        if "real_cache" in item.fixturenames:
            item.add_marker(pytest.mark.network)


def _unless_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("PLOT2API_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"PLOT2API_NO_SKIPS is set: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def temporary_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLOT2API_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def real_cache(temporary_cache, tmp_path_factory):
    """A cache whose backbones are the user's own, so that each is downloaded once. All else in it is temporary."""
    USERS_CACHE.mkdir(mode=0o700, parents=True, exist_ok=True)
    (USERS_CACHE / "backbones").mkdir(exist_ok=True)
    folder = tmp_path_factory.mktemp("real-cache")
    (folder / "backbones").symlink_to(USERS_CACHE / "backbones")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLOT2API_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """The folder of a random ViT, laid out as Hugging Face's `ViTModel` saves one."""
    layers = {"embeddings.patch_embeddings.projection": (WIDTH, 3, PATCH, PATCH), "layernorm": (WIDTH,)}
    for index in range(DEPTH):
        block = f"encoder.layer.{index}"
        layers |= {f"{block}.attention.attention.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
        layers |= {f"{block}.layernorm_{name}": (WIDTH,) for name in ("before", "after")}
        layers[f"{block}.attention.output.dense"] = (WIDTH, WIDTH)
        layers[f"{block}.intermediate.dense"] = (4 * WIDTH, WIDTH)
        layers[f"{block}.output.dense"] = (WIDTH, 4 * WIDTH)
    rng = np.random.default_rng(0)
    arrays = {
        "embeddings.cls_token": rng.normal(0, 0.1, (1, 1, WIDTH)),
        "embeddings.position_embeddings": rng.normal(0, 0.1, (1, 1 + (IMAGE_SIZE // PATCH) ** 2, WIDTH)),
    }
    for name, shape in layers.items():
        mean, deviation = (1, 0.1) if len(shape) == 1 else (0, np.prod(shape[1:]) ** -0.5)
        arrays[f"{name}.weight"] = rng.normal(mean, deviation, shape)
        arrays[f"{name}.bias"] = rng.normal(0, 0.1, shape[:1])
    config = {
        "model_type": "vit",
        "hidden_size": WIDTH,
        "num_hidden_layers": DEPTH,
        "num_attention_heads": 2,
        "intermediate_size": 4 * WIDTH,
        "patch_size": PATCH,
        "image_size": IMAGE_SIZE,
    }
    folder = tmp_path_factory.mktemp("tiny-backbone")
    (folder / "config.json").write_text(json.dumps(config))
    arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
    safetensors.numpy.save_file(arrays, folder / "model.safetensors", {"format": "pt"})
    return folder


@pytest.fixture(scope="session")
def tiny_adapter(tiny_backbone, tmp_path_factory):
    """The folder of a random adapter on `tiny_backbone`, for matplotlib's APIs. It takes every picture for a plot."""
    from plot2api_jax.adapters.adapter import Adapter, Calibration
    from plot2api_jax.adapters.files import save_adapter
    from plot2api_jax.catalogue import load_catalogue
    from plot2api_jax.models.classifier import Classifier
    from plot2api_jax.models.pretrained import fingerprint
    from plot2api_jax.models.spec import ModelSpec

    spec = ModelSpec.from_dict(
        {"backbone": str(tiny_backbone), "blocks": DEPTH, "image_size": IMAGE_SIZE, "trim": True}
        | {"mean": [0.5] * 3, "std": [0.5] * 3, "method": "plot_adapter_v2", "size": 8, "first_block": 1}
        | {"options": {}, "head": "attention", "head_size": 16, "head_dropout": 0.0}
    )
    catalogue = load_catalogue("matplotlib")
    labels = tuple(sorted(catalogue.described))
    model, rng = Classifier(spec, len(labels) + 1), np.random.default_rng(1)
    weights = {
        path: rng.normal(path.endswith("deviation"), 0.2, array.shape).astype(np.float32)
        for path, array in sorted(model.shapes().items())
        if not model.is_frozen(path)
    }
    weights["params/head/bias"][-1] = 10
    trained_on = fingerprint(model.pretrained())
    adapter = Adapter(spec, trained_on, labels, True, catalogue, Calibration.identity(len(labels) + 1), weights)
    folder = tmp_path_factory.mktemp("tiny-adapter")
    save_adapter(adapter, "# A random adapter for tests\n", folder)
    return folder
