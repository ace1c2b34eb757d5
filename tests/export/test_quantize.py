import jax
import numpy as np
import onnx
import onnxruntime
import pytest

from plot2api_jax.export.onnx import export_onnx, quantize
from plot2api_jax.export.onnx.serialize import serialize
from plot2api_jax.export.onnx.translate import translate

WIDTH = 256


def in_8_bits(matrix, samples, batch):
    (product,) = translate(lambda w, x: [x @ w], matrix, jax.ShapeDtypeStruct((batch, WIDTH), np.float32))
    session = onnxruntime.InferenceSession(serialize({"y": quantize.integer_product(product, samples)}))
    return lambda x: session.run(None, {"pixels": x})[0]


def worst_row_error(found, expected):
    return (np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)).max()


def test_huge_channels_and_tokens_do_not_drown_the_others(batch):
    rng = np.random.default_rng(0)
    samples, x = rng.normal(size=(2, 200, WIDTH)).astype(np.float32)
    matrix = rng.normal(size=(WIDTH, 64)).astype(np.float32)
    matrix[:3] /= 100
    for tokens in (samples, x):
        tokens[:, :3] = 100 * tokens[:, :3] + 300
    x[7] *= 1000  # far beyond any sample
    assert worst_row_error(in_8_bits(matrix, samples, batch)(x), x @ matrix) < 0.03


def test_the_largest_inputs_and_weights_do_not_overflow(batch):
    samples = np.random.default_rng(0).normal(size=(200, WIDTH)).astype(np.float32)
    matrix, x = np.ones((WIDTH, 32), np.float32) * np.float32([1, -1] * 16), np.full((4, WIDTH), 50, np.float32)
    assert worst_row_error(in_8_bits(matrix, samples, batch)(x), x @ matrix) < 0.01


def test_dead_channels_weights_and_tokens_stay_finite(batch):
    samples, matrix = np.zeros((20, WIDTH), np.float32), np.eye(WIDTH, 8, dtype=np.float32)
    matrix[:, 0] = 0
    x = np.stack([np.zeros(WIDTH), np.ones(WIDTH)]).astype(np.float32)
    np.testing.assert_allclose(in_8_bits(matrix, samples, batch)(x), x @ matrix, atol=0.02)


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
