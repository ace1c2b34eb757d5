"""cuDNN's attention, checked without a GPU: by lowering for CUDA, and with XLA's kernel in its place."""

import types

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from jax._src.cudnn import fused_attention_stablehlo as cudnn

from plot2api_jax.models import vit
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.outputs import Target
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.step import make_step, new_state


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    monkeypatch.setattr(cudnn, "cuda_versions", types.SimpleNamespace(cudnn_get_version=lambda: 91200))


def for_cuda(function, *arguments):
    return function.trace(*arguments).lower(lowering_platforms=("cuda",)).as_text()


@pytest.mark.parametrize(
    ("method", "changes", "devices"),
    [("plot_adapter_v2", {"image_size": 32}, 1), ("vpt", {"size": 3}, 2), ("full", {"image_size": 32}, 2)],
)
def test_a_training_step_with_an_odd_number_of_tokens_lowers_for_cuda(method, changes, devices, make_spec, as_on_a_gpu):
    spec = make_spec(method=method, head="mean", **changes)
    model, optimiser = Classifier(spec, 3, "bfloat16", remat=method == "full"), optax.sgd(1)
    shapes = model.shapes()
    frozen = {path: shapes.pop(path) for path in list(shapes) if model.is_frozen(path)}
    state = jax.eval_shape(lambda weights: new_state(weights, optimiser), shapes)
    step = make_step(model, lambda outputs, _: outputs["apis"].sum(), optimiser, Devices(8, 4, devices))
    pixels = np.zeros((8, spec.image_size, spec.image_size, 3), np.uint8)
    text = for_cuda(step, state, frozen, {"inputs": pixels, "targets": {"apis": Target(np.zeros(8), np.zeros(8))}})
    assert "__cudnn$fmhaSoftmaxBackward" in text or "CustomSPMDPartitioning" in text


@pytest.mark.parametrize(("size", "fused"), [(64, True), (20, False), (160, False)])
def test_only_heads_of_a_size_that_cudnn_takes_go_to_it(size, fused, as_on_a_gpu):
    x = jax.ShapeDtypeStruct((2, 197, 2, size), jnp.bfloat16)
    gradient = jax.jit(jax.grad(lambda x: vit.attention(x, x, x).astype(jnp.float32).sum()))
    assert ("__cudnn$fmhaSoftmaxBackward" in for_cuda(gradient, x)) == fused


@pytest.mark.parametrize(("queries", "keys"), [(5, 5), (4, 7), (5, 8)])
def test_padding_changes_no_value_and_no_gradient(queries, keys, monkeypatch):
    kernel = jax.nn.dot_product_attention
    monkeypatch.setattr(jax.nn, "dot_product_attention", lambda *x, implementation, **lengths: kernel(*x, **lengths))
    random = np.random.default_rng(0)
    inputs = [random.normal(size=(2, length, 2, 8)).astype(np.float32) for length in (queries, keys, keys)]

    def run(attention):
        value_and_gradients = jax.value_and_grad(lambda *x: jnp.sin(attention(*x)).sum(), (0, 1, 2))
        return jax.tree.leaves(jax.jit(value_and_gradients)(*inputs))

    for found, expected in zip(run(vit._fused_attention), run(kernel), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)
