"""Backbone, tuning method and head as one model, and its weights as one flat dict by path."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
from flax.traverse_util import flatten_dict, unflatten_dict
from jaxtyping import Array, Float, UInt8

from plot2api_jax.models.heads import HEADS, Prediction
from plot2api_jax.models.pretrained import load_backbone
from plot2api_jax.models.spec import ModelSpec
from plot2api_jax.models.vit import Tokens, ViT

Pixels = UInt8[Array, "batch size size 3"]
# What the model computes before any trained weight has a say.
Features = tuple[Tokens, Tokens]
# Arrays by path, such as "params/head/bias".
Weights = dict[str, Any]
BACKBONE = "params/backbone/"
SEMANTIC = "semantic"


class Outputs(NamedTuple):
    logits: Float[Array, "batch classes"]
    evidence: Float[Array, "batch tokens classes"] | None
    state: Weights  # BatchNorm's running statistics after this batch; empty outside training
    relation_logits: Float[Array, "batch classes"] | None  # SPGNN's second opinion, if its branch's weights are given


class Network(nn.Module):
    spec: ModelSpec
    classes: int
    dtype: jnp.dtype

    def setup(self) -> None:
        spec = self.spec
        self.backbone = ViT(spec.source.architecture, spec.blocks, spec.image_size, self.dtype)
        self.tuning = spec.tuning()
        self.head = HEADS[spec.head](self.classes, spec.head_size, spec.head_dropout)

    def lower(self, pixels: Pixels) -> Features:
        images = (pixels / 255 - jnp.array(self.spec.mean)) / jnp.array(self.spec.std)
        return self.backbone.lower(self.backbone.embed(images), self.tuning.fixed_blocks)

    def upper(self, features: Features, train: bool) -> Prediction:
        attended, x = (tokens.astype(jnp.float32) for tokens in features)
        # A CLS head reads one token, so the last block need not compute the others.
        keep = 1 if self.spec.head == "cls" and not self.is_mutable_collection("params") else None
        return self.head(self.backbone.upper(attended, x, self.tuning, train, keep), train)

    def __call__(self, inputs: Pixels | Features, train: bool = False) -> Prediction:
        return self.upper(inputs if isinstance(inputs, tuple) else self.lower(inputs), train)


class Classifier:
    """The contract that training, export and use rely on. Every method is a pure function of its arguments."""

    def __init__(
        self, spec: ModelSpec, classes: int, dtype: str = "float32", *, labels: Sequence[str] = (), remat: bool = False
    ) -> None:
        self.spec = spec
        self.network = Network(spec, classes, jnp.dtype(dtype))

    @property
    def whole_batch(self) -> bool:
        """BatchNorm measures the whole batch, so a step cannot be split into micro-batches."""
        return False

    @property
    def fixed_blocks(self) -> int:
        """The blocks that `features` runs; 0 when there is nothing to cache."""
        return self.spec.tuning().fixed_blocks

    @property
    def auxiliary_weight(self) -> float:
        """What the loss of `relation_logits` counts for."""
        return 0.0

    def forward(self, weights: Weights, inputs: Pixels | Features, dropout_key: Array | None = None) -> Outputs:
        return Outputs(*self.apply(weights, inputs, dropout_key), {}, None)

    def apply(self, weights: Weights, inputs: Pixels | Features, dropout_key: Array | None = None) -> Prediction:
        """Takes pixels, or the `features` of them. A dropout key means training."""
        rngs = None if dropout_key is None else {"dropout": dropout_key}
        return self.network.apply(unflatten_dict(weights, "/"), inputs, rngs is not None, rngs=rngs)  # type: ignore

    def features(self, weights: Weights, pixels: Pixels) -> Features:
        return self.network.apply(unflatten_dict(weights, "/"), pixels, method="lower")  # type: ignore

    def pretrained(self) -> Weights:
        arrays = load_backbone(self.spec.source, self.spec.blocks, self.spec.image_size)
        return {BACKBONE + path: array for path, array in arrays.items()}

    def init(self, key: Array, given: Weights, sample: Pixels | Features) -> Weights:
        """Makes the weights that are not `given`. A head that standardises measures the sample."""
        _, variables = self.network.apply(unflatten_dict(given, "/"), sample, rngs={"params": key}, mutable=True)
        return {path: array for path, array in flatten_dict(variables, sep="/").items() if path not in given}

    def shapes(self) -> dict[str, jax.ShapeDtypeStruct]:
        pixels = jax.ShapeDtypeStruct((1, self.spec.image_size, self.spec.image_size, 3), jnp.uint8)
        return jax.eval_shape(self.init, jax.random.key(0), {}, pixels)

    def is_trained(self, path: str) -> bool:
        patterns = ("head/.*", *self.spec.tuning().trainable)
        return any(re.fullmatch("params/" + pattern, path) for pattern in patterns)

    def is_frozen(self, path: str) -> bool:
        """Frozen weights stay as pretrained, so no checkpoint or adapter holds them."""
        return path.startswith(BACKBONE) and not self.is_trained(path)

    def is_exported(self, path: str) -> bool:
        return not self.is_frozen(path) and path.split("/")[1] != SEMANTIC
