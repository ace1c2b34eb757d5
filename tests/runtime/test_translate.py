"""Each kind of primitive and each fusion, against JAX itself."""

import collections

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import onnx
import onnxruntime
import pytest

from plot2api_jax.errors import ConfigError
from plot2api_jax.models.depthwise import depthwise
from plot2api_jax.models.vit import Architecture, layer_norm
from plot2api_jax.runtime.onnx.fuse import fuse
from plot2api_jax.runtime.onnx.graph import ordered, rewritten
from plot2api_jax.runtime.onnx.serialize import serialize
from plot2api_jax.runtime.onnx.translate import translate

# Equal sides, so that a mixed-up axis gives wrong numbers and not an error.
SHAPE = (6, 6, 6)
RNG = np.random.default_rng(0)
V, M, K = (RNG.normal(size=shape).astype(np.float32) for shape in [(6,), (6, 6), (5, 5, 6)])
NORM = {"params": {"scale": V, "bias": M[0]}}


def convolve(x, **options):
    layer = nn.Conv(6, (3, 2), use_bias=False, **options)
    kernel = np.random.default_rng(1).normal(size=(3, 2, 6 // layer.feature_group_count, 6)).astype(np.float32)
    return layer.apply({"params": {"kernel": kernel}}, x)


def graph(function, batch):
    source = jax.ShapeDtypeStruct((batch, *SHAPE), np.float32)
    return rewritten(translate(lambda _, x: [function(x)], {}, source), fuse)


def check(function, batch):
    """Returns how often the graph has each operator."""
    (output,) = graph(function, batch)
    model = serialize({"y": output})
    onnx.checker.check_model(model, full_check=True)
    x = np.random.default_rng(2).normal(size=(6, *SHAPE)).astype(np.float32)
    session = onnxruntime.InferenceSession(model)
    expected = jax.jit(function)(x)
    for count in (1, 6):
        np.testing.assert_allclose(session.run(None, {"pixels": x[:count]})[0], expected[:count], atol=2e-5, rtol=1e-5)
    return collections.Counter(node.kind for node in ordered([output]) if node.inputs)


PRIMITIVES = {
    "elementwise": lambda x: jnp.where(x > V, nn.silu(x) ** 3, jnp.log(abs(x) + 1) - jnp.minimum(x, 0.5)),
    "reductions": lambda x: x.sum((1, 3)) + x.max((1, 2)) * x.min((2, 3)) + x.std((1, 2)),
    "transposed then reshaped": lambda x: x.transpose(0, 3, 1, 2).reshape(x.shape[0], 4, -1),
    "batch merged": lambda x: (x.reshape(-1, 6) @ M).reshape(x.shape),
    "slices": lambda x: x[:, 1:4, -1] + x[:, 0, ::2] + x[:, 1::2, 1::2][:, :, 1] + jnp.split(x, [3], 1)[1][:, :, 2],
    "broadcast to the batch": lambda x: jnp.concatenate([jnp.broadcast_to(M, (x.shape[0], 1, 6, 6)), x], 1),
    "no prefix tokens": lambda x: jnp.concatenate([x[:, :0], 2 * x[:, 0:]], 1),
    "broadcast summed": lambda x: jnp.broadcast_to(x[:, :1], x.shape).sum(1),
    "stacked and padded": lambda x: jnp.pad(jnp.stack(jnp.unstack(x, axis=1), 2), [(0, 0), (1, 2), (0, 1), (0, 0)]),
    "products": lambda x: jnp.einsum("bhqd,bkhd->bhkq", x, x) + jnp.einsum("ih,jw,bhwc->bijc", M, M.T, x) / 9,
    "product over two axes": lambda x: jnp.einsum("bhwc,wh->bc", x, M),
    "convolution": lambda x: convolve(x, strides=(2, 1), padding=[(2, 0), (0, 1)]),
    "grouped convolution": lambda x: convolve(x, feature_group_count=3, kernel_dilation=2),
    "pooling": lambda x: nn.max_pool(x, (3, 2), (2, 2), "SAME") + nn.avg_pool(x, (3, 3), (2, 2), "SAME"),
}
FUSED = {
    "Softmax": lambda x: jax.nn.softmax(x, 2),
    "Gelu tanh": nn.gelu,
    "Gelu exact": lambda x: nn.gelu(x, approximate=False),
    "LayerNormalization": lambda x: layer_norm(Architecture("vit")).apply(NORM, x),
    "LayerNormalization rescaled": lambda x: (layer_norm(Architecture("vit")).apply(NORM, x) + M[1]) * M[2],
    "Relu": nn.relu,
}
LOOK_ALIKES = {
    "softmax over two axes": lambda x: jax.nn.softmax(x, (1, 2)),
    "softmax of mixed axes": lambda x: (e := jnp.exp(x - x.max(1, keepdims=True))) / e.sum(2, keepdims=True),
    "norm over rows": lambda x: nn.LayerNorm(reduction_axes=1, use_fast_variance=False).apply(NORM, x),
    "norm scaled by row": lambda x: nn.LayerNorm(feature_axes=1, use_fast_variance=False).apply(NORM, x),
    "norm shifted by row": lambda x: (layer_norm(Architecture("vit")).apply(NORM, x) + V[:, None]) * V,
    "sum over another count": lambda x: x.sum(1) / 5,
    "taps out of order": lambda x: sum(x[:, i : i + 5, j : j + 5] * K[i, j] for j in (0, 1) for i in (0, 1)),
    "taps of a corner": lambda x: (
        x[:, :3, :3] * M[0] + x[:, :3, 1:4] * M[1] + x[:, 1:4, :3] * M[2] + x[:, 1:4, 1:4] * M[3]
    ),
}


@pytest.mark.parametrize("name", PRIMITIVES | LOOK_ALIKES)
def test_a_function_gives_what_jax_gives(name, batch):
    check((PRIMITIVES | LOOK_ALIKES)[name], batch)


@pytest.mark.parametrize("name", FUSED)
def test_a_layer_becomes_one_operator(name, batch):
    assert check(FUSED[name], batch) == {name.split()[0]: 1}


def test_one_graph_serves_every_height_and_width():
    def halved(x):
        _, rows, columns, _ = x.shape
        cells = x.reshape(1, rows // 2, 2, columns // 2, 12).transpose(0, 1, 3, 2, 4)
        cells = cells.reshape(1, rows * columns // 4, 24)
        return [jnp.concatenate([cells, jnp.broadcast_to(V, (1, cells.shape[1], 6))], -1).reshape(1, rows // 2, -1, 10)]

    source = jax.ShapeDtypeStruct(jax.export.symbolic_shape("1, 2 * rows, 2 * columns, 6"), np.float32)
    (output,) = translate(lambda _, x: halved(x), {}, source)
    session = onnxruntime.InferenceSession(serialize({"y": output}))
    for shape in ((1, 4, 10, 6), (1, 6, 2, 6)):
        x = RNG.normal(size=shape).astype(np.float32)
        np.testing.assert_array_equal(session.run(None, {"pixels": x})[0], halved(x)[0])


@pytest.mark.parametrize(("side", "stride"), [(3, 1), (5, 2)])
def test_shifted_copies_become_one_convolution(side, stride, batch):
    kinds = check(lambda x: depthwise(x, jnp.asarray(K[:side, :side]), stride), batch)
    assert kinds == {"Pad": 1, "Conv": 1, "Transpose": 2}


@pytest.mark.parametrize(
    ("function", "named"),
    [(jnp.sort, "sort"), (lambda x: x[:, np.array([3, 0, 1])], "indexing by arrays"), (lambda x: x[:1], "the batch")],
)
def test_what_cannot_be_translated_is_refused_by_name(function, named, batch):
    with pytest.raises(ConfigError, match=named):
        graph(function, batch)
