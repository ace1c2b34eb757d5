import jax
import numpy as np
import onnxruntime

from plot2api_jax.runtime.onnx import quantize
from plot2api_jax.runtime.onnx.serialize import serialize
from plot2api_jax.runtime.onnx.translate import translate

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
