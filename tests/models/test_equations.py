"""Each tuning method against a plain NumPy statement of the whole model, in float64."""

import functools
import math

import flax.linen as nn
import jax
import numpy as np
import pytest

from plot2api_jax.models import depthwise
from plot2api_jax.models.classifier import Classifier
from plot2api_jax.models.vit import exact_gelu

erf = np.vectorize(math.erf)


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def correlate(x, kernel):
    """Each channel with its own kernel, cell by cell, with zeros outside the grid."""
    reach = len(kernel) // 2
    padded = np.pad(x, ((reach, reach), (reach, reach), (0, 0)))
    cells = [
        (padded[i : i + len(kernel), j : j + len(kernel)] * kernel).sum((0, 1)) for i, j in np.ndindex(x.shape[:2])
    ]
    return np.reshape(cells, x.shape)


class Statement:
    """One picture at a time."""

    def __init__(self, weights, method, options):
        self.w = {path.split("/", 1)[1]: np.asarray(array, np.float64) for path, array in weights.items()}
        self.method, self.options = method, options

    def dense(self, name, x):
        return x @ self.w[f"{name}/kernel"] + self.w.get(f"{name}/bias", 0)

    def norm(self, name, x):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-12)
        return x * self.w[f"{name}/scale"] + self.w[f"{name}/bias"]

    def batch_norm(self, name, x):
        x = (x - self.w[f"{name}/mean"]) / np.sqrt(self.w[f"{name}/var"] + 1e-5)
        return x * self.w[f"{name}/scale"] + self.w[f"{name}/bias"]

    def convolution_block(self, name, x):
        def conv(part, x):
            return correlate(x, self.w[f"{name}/{part}/kernel"]) + self.w[f"{name}/{part}/bias"]

        match self.options.get("token_mixer"):
            case None:
                x = x + conv("token_mixer", x)
            case "stacked":
                x = x + conv("second", conv("token_mixer", x))
            case _:
                x = x + (conv("token_mixer", x) + conv("five", x) + conv("seven", x)) / 3
        if self.options.get("attention") == "spatial":
            summary = np.stack([x.mean(-1), x.max(-1)], -1)
            x = x * sigmoid(correlate(summary, self.w[f"{name}/spatial/kernel"][..., 0]).sum(-1, keepdims=True))
        else:
            x = x * sigmoid(self.dense(f"{name}/excite", self.dense(f"{name}/squeeze", x.mean((0, 1))).clip(0)))
        hidden = self.dense(f"{name}/channel_in", x)
        match self.options.get("channel_mixer"):
            case None:
                return x + self.dense(f"{name}/channel_out", gelu(hidden))
            case "single":
                return x + hidden
        hidden = self.dense(f"{name}/channel_out", gelu(self.batch_norm(f"{name}/norm_in", hidden)))
        return x + self.batch_norm(f"{name}/norm_out", hidden)

    def adapter(self, i, x, normed):
        down, up = f"tuning/project_down_{i}", f"tuning/project_up_{i}"
        if self.method == "adaptformer":
            return self.dense(up, self.dense(down, normed if self.options.get("reads") == "normed" else x).clip(0))
        x = normed if self.options.get("normed_input", True) else x
        v1 = self.method == "plot_adapter_v1"
        h = self.dense(down, x) if v1 else (x @ self.w["tuning/Ws"]) * self.w[f"{down}/C"] + self.w[f"{down}/B"]
        h[1:] = self.convolution_block(f"tuning/convolution_{i}", h[1:].reshape(3, 3, -1)).reshape(9, -1)
        return self.dense(up, h) if v1 else (h @ self.w["tuning/Ws"].T) * self.w[f"{up}/C"] + self.w[f"{up}/B"]

    def attention(self, block, x):
        q, k, v = np.split(self.dense(f"{block}/qkv", self.norm(f"{block}/attention_norm", x)), 3, axis=1)
        heads = []
        for head in (slice(0, 16), slice(16, 32)):
            scores = np.exp(q[:, head] @ k[:, head].T / 4)
            heads.append(scores / scores.sum(1, keepdims=True) @ v[:, head])
        return self.dense(f"{block}/attention_out", np.hstack(heads))

    def __call__(self, pixels, first_block):
        image = pixels / 127.5 - 1
        patches = np.array([image[16 * i : 16 * i + 16, 16 * j : 16 * j + 16].ravel() for i, j in np.ndindex(3, 3)])
        x = np.vstack([self.w["backbone/cls"], self.dense("backbone/patches", patches)]) + self.w["backbone/positions"]
        for i in range(2):
            block = f"backbone/block_{i}"
            if self.method == "vpt" and i >= first_block:  # after CLS, in place of the last block's
                x = np.vstack([x[:1], self.w["tuning/prompts"][i - first_block], x[-9:]])
            x = x + self.attention(block, x)
            normed = self.norm(f"{block}/mlp_norm", x)
            beside = 0.1 * self.adapter(i, x, normed) if "adapt" in self.method and i >= first_block else 0
            x = x + self.dense(f"{block}/mlp_out", gelu(self.dense(f"{block}/mlp_in", normed))) + beside
        return self.norm("backbone/final_norm", x[0])

    def logits(self, pooled):
        return self.dense("head/linear", pooled) + self.w["head/bias"]


@pytest.mark.parametrize(
    ("method", "first_block", "options"),
    [
        ("plot_adapter_v1", 0, {}),
        ("plot_adapter_v2", 0, {}),
        ("plot_adapter_v2", 1, {"normed_input": False}),
        ("plot_adapter_v2", 0, {"token_mixer": "3x3+5x5+7x7", "attention": "spatial", "channel_mixer": "single"}),
        ("plot_adapter_v2", 0, {"token_mixer": "stacked", "channel_mixer": "wide"}),
        ("adaptformer", 0, {"normed_input": True}),
        ("adaptformer", 0, {"reads": "normed"}),
        ("vpt", 0, {}),
        ("vpt", 1, {}),
    ],
)
def test_methods_match_their_equations(method, first_block, options, make_spec, random_weights, pixels, assert_close):
    model = Classifier(make_spec(options, method=method, first_block=first_block), 5)
    weights = random_weights(model)
    statement = Statement(weights, method, options)
    expected = [statement.logits(statement(picture, first_block)) for picture in pixels]
    through_features = jax.jit(lambda weights: model.apply(weights, model.features(weights, pixels)).logits)
    assert_close(through_features(weights), expected, 1e-5)


def test_spgnn_relation_scores_match_their_equations(tmp_path, make_spec, random_weights, pixels, assert_close):
    (tmp_path / "vectors.txt").write_text("bar 1 2 3\npie 4 5 6\n")
    spec = make_spec({"vectors": str(tmp_path / "vectors.txt")}, method="spgnn")
    model = Classifier(spec, 2, labels=("bar", "pie"))
    weights = random_weights(model)
    statement, expected = Statement(weights, "spgnn", {}), []
    for picture in pixels:
        translated = statement.dense("semantic/translation", statement(picture, 0)).clip(0).reshape(2, 3)
        hidden = statement.dense("semantic/relation_in", np.hstack([translated, statement.w["semantic/vectors"]]))
        expected.append(statement.dense("semantic/relation_out", hidden.clip(0))[:, 0])
    assert_close(jax.jit(model.forward)(weights, pixels).named["relation"], expected, 1e-5)


@pytest.mark.parametrize(("rows", "side", "stride"), [(5, 3, 1), (6, 3, 2), (7, 5, 2), (2, 5, 1)])
def test_shifted_depthwise_has_the_values_and_gradients_of_the_grouped_one(rows, side, stride, assert_close):
    rng = np.random.default_rng(rows)
    x, kernel = rng.normal(size=(2, rows, rows + 1, 3)), rng.normal(size=(side, side, 3))

    def results(convolve):
        return jax.jit(jax.value_and_grad(lambda *a: (convolve(*a, stride) ** 3).sum(), (0, 1)))(x, kernel)

    jax.tree.map(assert_close, results(depthwise.depthwise), results(depthwise.grouped))


def test_gelu_has_the_value_and_slope_of_its_definition():
    x = np.linspace(-12, 12, 481)
    values, slopes = jax.jit(jax.vmap(jax.value_and_grad(exact_gelu)))(x)
    np.testing.assert_allclose(values, gelu(x), atol=5e-6)
    np.testing.assert_allclose(slopes, (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5, atol=5e-6)


@pytest.mark.parametrize(("side", "stride"), [(3, 1), (3, 2), (7, 2)])
def test_the_convolution_for_training_equals_the_usual_one(side, stride, assert_close):
    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=(2, 4, 5, 3)), {"params": {"kernel": rng.normal(size=(side, side, 3, 2))}}
    layer = functools.partial(nn.Conv, 2, (side, side), stride, side // 2, use_bias=False)
    assert_close(
        *(
            jax.jit(layer(conv_general_dilated=depthwise.convolution(train)).apply)(weights, x)
            for train in (True, False)
        )
    )
