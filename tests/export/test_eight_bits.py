import numpy as np
import onnx
import onnxruntime
import pytest

from plot2api_jax.export.onnx import export_onnx
from plot2api_jax.runtime.onnx import quantize


@pytest.mark.parametrize(
    "changes",
    [
        {"head": "mean"},
        {"backbone": "resnet50", "blocks": 1, "method": "full", "first_block": 0, "head": "cls"}
        | {"options": {"weights": "none"}},
    ],
    ids=["transformer", "convolutional"],
)
def test_a_quantised_model_is_smaller_close_and_blind_to_its_batch(changes, random_adapter, tmp_path, monkeypatch):
    monkeypatch.setattr(quantize, "SMALLEST", 1024)
    adapter, paths = random_adapter(**changes), [tmp_path / "float.onnx", tmp_path / "integer.onnx"]
    for path in paths:
        export_onnx(adapter, path, quantize=path is paths[1])
    onnx.checker.check_model(paths[1], full_check=True)
    assert "MatMulInteger" in {node.op_type for node in onnx.load(paths[1]).graph.node}
    assert paths[1].stat().st_size < 0.8 * paths[0].stat().st_size

    pixels = np.random.default_rng(0).integers(0, 256, (4, 4, 4, 3), np.uint8).repeat(8, 1).repeat(8, 2)
    exact, rough = (onnxruntime.InferenceSession(path) for path in paths)
    expected, found = (session.run(["logits"], {"pixels": pixels})[0] for session in (exact, rough))
    assert (found - expected).std() < 0.15 * expected.std(0).mean()
    np.testing.assert_allclose(rough.run(["logits"], {"pixels": pixels[2:3]})[0], found[2:3], atol=1e-4)
