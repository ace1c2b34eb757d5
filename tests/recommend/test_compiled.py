"""The adapters that ship, in 8 bits, against Flax in float32."""

import dataclasses
import shutil
import subprocess
import sys

import numpy as np
import pytest

from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.adapters.files import load_adapter, shipped_adapter
from plot2api_jax.errors import AdapterError
from plot2api_jax.images import read_image
from plot2api_jax.recommend import scorer
from plot2api_jax.recommend.compiled import CompiledModel
from plot2api_jax.recommend.flax_model import FlaxModel
from plot2api_jax.recommend.scorer import Scorer


@pytest.fixture(scope="module")
def scorers(real_cache):
    return {language: Scorer(load_adapter(shipped_adapter(language))) for language in ("python", "r")}


@pytest.mark.parametrize("language", ["python", "r"])
def test_8_bits_give_nearly_the_scores_of_float32(scorers, examples, language):
    """None of the pictures is among those that quantisation goes by, and the dark one is unlike them all."""
    adapter = scorers[language].adapter
    names = ("curves.png", "ggplot-trend.png", "sketch-pie.png")
    pixels = np.stack([adapter.spec.preprocessing(read_image(examples / name)) for name in names])
    pixels = np.concatenate([pixels, 255 - pixels[:1]])
    rough, exact = scorers[language](pixels), Scorer(adapter, "float32")(pixels)
    assert 1e-3 < (rough.logits - exact.logits).std() < 0.2
    np.testing.assert_allclose(sigmoid(rough.logits), sigmoid(exact.logits), atol=0.12)
    assert np.corrcoef(rough.evidence.ravel(), exact.evidence.ravel())[0, 1] > 0.95


def test_both_languages_share_the_backbone(scorers):
    assert scorers["python"].model.lower is scorers["r"].model.lower


def test_a_warm_start_imports_no_jax_and_no_converter(scorers, examples):
    program = "import sys\nfrom plot2api_jax.cli import main\nassert main() == 0\nprint(*sys.modules)"
    command = [sys.executable, "-c", program, "recommend", "--no-code", examples / "sketch.png"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1].split())
    assert "onnxruntime" in loaded
    assert not loaded & {"jax", "flax", "onnx"}


def test_only_the_package_s_own_folders_count_as_shipped(scorers, tmp_path):
    assert scorers["r"].adapter.shipped
    assert not load_adapter(shutil.copytree(shipped_adapter("r"), tmp_path / "r")).shipped


@pytest.mark.parametrize(
    ("shipped", "dtype", "accelerator"), [(False, None, False), (True, "float32", False), (True, None, True)]
)
def test_all_else_runs_in_jax(shipped, dtype, accelerator, tiny_adapter, monkeypatch):
    monkeypatch.setattr(scorer, "_has_accelerator", lambda: accelerator)
    adapter = dataclasses.replace(load_adapter(tiny_adapter), shipped=shipped)
    assert isinstance(Scorer(adapter, dtype).model, FlaxModel)


def test_a_local_copy_that_holds_other_weights_is_refused(tiny_adapter):
    with pytest.raises(AdapterError, match="other weights"):
        CompiledModel(dataclasses.replace(load_adapter(tiny_adapter), backbone_fingerprint="0"))
