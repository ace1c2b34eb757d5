"""Every kind of model, exported, against Flax."""

import collections

import jax
import numpy as np
import onnx
import onnxruntime
import pytest

from plot2api_jax.adapters.adapter import sigmoid
from plot2api_jax.export.onnx import export_onnx
from plot2api_jax.export.stablehlo import export_stablehlo
from plot2api_jax.models.backbones.convnets import CONVNETS
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.heads import HEADS
from plot2api_jax.models.methods import METHODS

ABLATION = {"token_mixer": "3x3+5x5+7x7", "attention": "spatial", "channel_mixer": "wide"}
SCRATCH = {"method": "spgnn", "first_block": 0, "head": "cls", "options": {"weights": "none"}}
# Enough stages for each kind of layer.
STAGES = {"efficientnet_b3": 3, "resnet50": 2}
MODELS = {
    **{method: {"method": method, "first_block": 0, "head": "cls"} for method in METHODS if method != "spgnn"},
    **{f"{head} head": {"head": head} for head in HEADS if head != "cls"},
    "ablation": {"options": ABLATION},
    **{name: SCRATCH | {"backbone": name, "blocks": STAGES.get(name, 1)} for name in CONVNETS},
}
# Dark, mixed and light noise.
PIXELS = np.random.default_rng(0).integers([0, 0, 200], [56, 256, 256], (3, 32, 32, 3), np.uint8).T.copy()


@pytest.mark.parametrize("name", MODELS)
def test_both_exports_give_the_flax_scores(name, random_adapter, tmp_path):
    adapter = random_adapter(**MODELS[name])
    model = Classifier(adapter.spec, adapter.outputs)
    logits = adapter.calibration(np.asarray(jax.jit(model.apply)(model.pretrained() | adapter.weights, PIXELS).logits))
    assert np.ptp(logits, axis=0).max() > 3e-3  # or the pictures would not be tested

    export_onnx(adapter, tmp_path / "model.onnx")
    onnx.checker.check_model(tmp_path / "model.onnx", full_check=True)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    results = [session.run(["scores", "logits"], {"pixels": PIXELS[:count]}) for count in (1, 3)]
    if name in ("vpt", "plot_adapter_v2", "resnet50"):  # what is particular to StableHLO is the same for all
        export_stablehlo(adapter, tmp_path / "model.stablehlo")
        outputs = jax.export.deserialize(bytearray((tmp_path / "model.stablehlo").read_bytes())).call(PIXELS)
        results.append((outputs["scores"], outputs["logits"]))
    for found_scores, found_logits in results:
        np.testing.assert_allclose(found_scores, sigmoid(logits[: len(found_scores)]), atol=1e-4)
        np.testing.assert_allclose(found_logits, logits[: len(found_logits)], atol=1e-4, rtol=1e-4)


def test_a_transformer_has_its_layers_fused(random_adapter, tmp_path):
    export_onnx(random_adapter(method="linear", head="cls"), tmp_path / "model.onnx")
    kinds = collections.Counter(node.op_type for node in onnx.load(tmp_path / "model.onnx").graph.node)
    assert [kinds[kind] for kind in ("LayerNormalization", "Softmax", "Gelu", "Exp", "Sqrt")] == [5, 2, 2, 0, 0]
