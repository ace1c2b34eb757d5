"""ONNX Runtime's own kernels, against the layers that they stand for."""

import jax
import numpy as np
import onnx
import onnxruntime
import pytest
from einops import rearrange
from onnx import helper, numpy_helper

from plot2api_jax.models.vit import attention
from plot2api_jax.runtime import Model
from plot2api_jax.runtime.onnx.foreign import quantized_file
from plot2api_jax.runtime.onnx.graph import ordered
from plot2api_jax.runtime.onnx.native import native
from plot2api_jax.runtime.onnx.pipeline import converted
from plot2api_jax.runtime.onnx.serialize import IR_VERSION, OPSET, serialize


def normal(*shape):
    return np.random.default_rng(len(shape)).normal(size=shape).astype(np.float32)


def run(graph, x):
    return onnxruntime.InferenceSession(graph).run(None, {"pixels": x})[0]


def error_and_kinds(function, x):
    (output,) = native(converted(Model(lambda _, x: [function(x)], {}, x)))
    expected = function(jax.numpy.asarray(x))
    error = np.abs(run(serialize({"y": output}), x) - expected).max() / np.abs(expected).max()
    return error, {node.kind.rpartition(".")[2] for node in ordered([output])}


@pytest.mark.parametrize("queries", [4, 1])
def test_attention_is_one_kernel_without_transposes(queries):
    def attend(x):
        q, k, v = rearrange(x, "b t (three h d) -> three b t h d", three=3, h=4)
        return attention(q[:, :queries], k, v)

    error, kinds = error_and_kinds(attend, normal(2, 4, 48))
    assert error < 1e-5
    assert "MultiHeadAttention" in kinds
    assert "Transpose" not in kinds


@pytest.mark.parametrize(("strides", "in_8_bits"), [((1, 1), True), ((2, 2), False)])
def test_a_normed_convolution_clips_no_lone_channel(strides, in_8_bits):
    kernel, x = normal(3, 3, 32, 16), normal(1, 6, 7, 32)
    x[0, 2, 3, 5] = 1000

    def convolve(x):
        normed = jax.nn.relu(x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-3))
        layout = ("NHWC", "HWIO", "NHWC")
        return jax.lax.conv_general_dilated(normed, kernel, strides, [(1, 1)] * 2, dimension_numbers=layout)

    error, kinds = error_and_kinds(convolve, x)
    assert ("MatMulIntegerToFloat" in kinds) == in_8_bits
    assert error < (0.02 if in_8_bits else 1e-5)


@pytest.mark.parametrize(("stride", "in_8_bits"), [(1, True), (2, False)])
def test_a_file_s_pointwise_convolution_goes_to_8_bits(tmp_path, stride, in_8_bits):
    layer = helper.make_node("Conv", ["pixels", "kernel", "bias"], ["y"], strides=[stride] * 2)
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * 4) for name in ("pixels", "y"))
    weights = [numpy_helper.from_array(normal(128, 96, 1, 1), "kernel"), numpy_helper.from_array(normal(128), "bias")]
    graph = helper.make_graph([layer], "layer", [x], [y], weights)
    model = helper.make_model(graph, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    helper.set_model_props(model, {"character": "abc"})
    onnx.save(model, file := tmp_path / "float.onnx")
    small, pixels = quantized_file(file), normal(2, 96, 4, 5)
    assert (len(small) < file.stat().st_size / 3) == in_8_bits
    assert onnx.load_from_string(small).metadata_props == model.metadata_props
    np.testing.assert_allclose(run(small, pixels), run(file, pixels), atol=0.8 if in_8_bits else 1e-4)


def test_a_large_product_is_scaled_by_its_own_kernel():
    matrix, x = normal(256, 512), normal(8, 12, 256)
    plain = converted(Model(lambda matrix, x: [x @ matrix], matrix, x[:1], x))
    (output,) = native(plain)
    assert "MatMulInteger" not in {node.kind for node in ordered([output])}
    y, expected = (run(serialize({"y": node}), x[:1]) for node in (output, *plain))
    np.testing.assert_allclose(y, expected, atol=1e-4)
    assert np.abs(y - x[:1] @ matrix).max() < 0.03 * np.abs(y).max()
