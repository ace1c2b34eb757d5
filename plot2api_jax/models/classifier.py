"""Backbone, tuning method and head as one model, and its weights as one flat dict by path."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict
from jaxtyping import Array, Float, UInt8

from plot2api_jax.models.backbones.convnets import CONVNETS, load_convnet
from plot2api_jax.models.contract import Outputs, Weights
from plot2api_jax.models.heads import HEADS, Prediction
from plot2api_jax.models.outputs import named
from plot2api_jax.models.pretrained import load_backbone
from plot2api_jax.models.spec import ModelSpec
from plot2api_jax.models.tuning.spgnn import SemanticBranch, Spgnn
from plot2api_jax.models.vit import Kept, Tokens, ViT

Pixels = UInt8[Array | np.ndarray, "batch size size 3"]
# What the fixed blocks compute, before any trained weight has a say.
Features = tuple[Tokens, Tokens]
BACKBONE = "params/backbone/"
STATE = "batch_stats"
DTYPES = ("float32", "bfloat16")


class Network(nn.Module):
    spec: ModelSpec
    classes: int
    dtype: jnp.dtype
    labels: tuple[str, ...] = ()
    remat: bool = False

    def setup(self) -> None:
        spec, shape = self.spec, self.spec.source.architecture
        if shape.convolutional:
            self.backbone: Any = CONVNETS[shape.layout](spec.blocks, self.dtype, self.remat)
        else:
            self.backbone = ViT(shape, spec.blocks, spec.image_size, self.dtype, self.remat)
        self.tuning = spec.tuning()
        self.head = HEADS[spec.head](self.classes, spec.head_size, spec.head_dropout)
        if isinstance(self.tuning, Spgnn):
            self.semantic = SemanticBranch(self.labels, self.tuning.vectors)

    def normalised(self, pixels: Pixels) -> Float[Array, "batch size size 3"]:
        return (jnp.asarray(pixels) / 255 - jnp.array(self.spec.mean)) / jnp.array(self.spec.std)

    def lower(self, pixels: Pixels) -> Features:
        return self.backbone.lower(self.backbone.embed(self.normalised(pixels)), self.tuning.fixed_blocks)

    def tokens(self, inputs: Pixels | Features, train: bool) -> Kept:
        if self.spec.source.architecture.convolutional:
            return self.backbone(self.normalised(inputs), train)[:, None]  # type: ignore[arg-type]
        features = inputs if isinstance(inputs, tuple) else self.lower(inputs)
        attended, x = (tokens.astype(jnp.float32) for tokens in features)
        # A CLS head reads one token, so the last block need not compute the others.
        keep = 1 if self.spec.head == "cls" and not self.is_mutable_collection("params") else None
        return self.backbone.upper(attended, x, self.tuning, train, keep)

    def __call__(
        self, inputs: Pixels | Features, train: bool = False, semantic: bool = False
    ) -> tuple[Prediction, Float[Array, "batch classes"] | None]:
        x = self.tokens(inputs, train)
        relations = self.semantic(x[:, 0] if self.spec.head == "cls" else x.mean(1)) if semantic else None
        return self.head(x, train), relations


class Classifier:
    """The contract that training, export and use rely on. Every method is a pure function of its arguments.

    `labels` name the first `classes`, and one more is the plot detector. Without them, every class is taken for an API
    and SPGNN has no semantic branch.
    """

    def __init__(
        self, spec: ModelSpec, classes: int, dtype: str = "float32", *, labels: Sequence[str] = (), remat: bool = False
    ) -> None:
        self.spec, self._tuning = spec, spec.tuning()
        self._labels = len(labels) or classes
        # The word whose vector stands for each column.
        names = (*labels, *["plot"] * (classes - len(labels))) if labels else ()
        self.network = Network(spec, classes, jnp.dtype(dtype), names, remat)

    @functools.cached_property
    def whole_batch(self) -> bool:
        """BatchNorm measures the whole batch, so a step cannot be split into micro-batches."""
        return any(path.startswith(STATE) for path in Classifier(self.spec, 1).shapes())

    @property
    def fixed_blocks(self) -> int:
        """The blocks that `features` runs; 0 when there is nothing to cache."""
        return self._tuning.fixed_blocks

    @property
    def self_contained(self) -> bool:
        """Every weight is trained, so an exported model needs nothing `pretrained`."""
        return self.spec.method in ("full", "spgnn") and not self.fixed_blocks

    @property
    def auxiliary_weights(self) -> dict[str, float]:
        """The outputs that score the APIs a second time, with what each one's loss counts for."""
        return {"relation": self._tuning.alpha} if isinstance(self._tuning, Spgnn) else {}

    def forward(self, weights: Weights, inputs: Pixels | Features, dropout_key: Array | None = None) -> Outputs:
        """Takes pixels, or their `features`. Gives `apis` and `plot`; with SPGNN's semantic branch, `relation` too."""
        (prediction, relations), state = self._run(weights, inputs, dropout_key, any(map(_is_semantic, weights)))
        auxiliary = {} if relations is None else {"relation": named(relations, self._labels)["apis"]}
        return Outputs(named(prediction.logits, self._labels) | auxiliary, flatten_dict(state, sep="/"))

    def apply(self, weights: Weights, inputs: Pixels | Features, dropout_key: Array | None = None) -> Prediction:
        """The head's answer alone, with its evidence."""
        return self._run(weights, inputs, dropout_key, semantic=False)[0][0]

    def _run(self, weights: Weights, inputs: Pixels | Features, dropout_key: Array | None, semantic: bool) -> Any:
        train = dropout_key is not None
        rngs = None if dropout_key is None else {"dropout": dropout_key}
        return self.network.apply(
            unflatten_dict(weights, "/"), inputs, train, semantic, rngs=rngs, mutable=[STATE] * train
        )

    def features(self, weights: Weights, pixels: Pixels) -> Features | Pixels:
        if not self.fixed_blocks:
            return pixels
        return self.network.apply(unflatten_dict(weights, "/"), pixels, method="lower")  # type: ignore

    def pretrained(self) -> Weights:
        spec = self.spec
        if spec.source.architecture.convolutional:
            arrays = load_convnet(spec.source, spec.blocks, spec.weights_file)
            return {path.replace("/", "/backbone/", 1): array for path, array in arrays.items()}
        arrays = load_backbone(spec.source, spec.blocks, spec.image_size)
        return {BACKBONE + path: array for path, array in arrays.items()}

    def as_held(self, path: str, array: Any) -> Any:
        """A frozen matrix in the type that products use, so that it is not converted again for every picture."""
        return (
            array.astype(self.network.dtype, copy=False) if self.is_frozen(path) and path.endswith("kernel") else array
        )

    def init(self, key: Array, given: Weights, sample: Pixels | Features) -> Weights:
        """Makes the weights that are not `given`. A head that standardises measures the sample."""
        semantic = isinstance(self._tuning, Spgnn) and bool(self.network.labels)
        _, variables = self.network.apply(
            unflatten_dict(given, "/"), sample, semantic=semantic, rngs={"params": key}, mutable=True
        )
        return {path: array for path, array in flatten_dict(variables, sep="/").items() if path not in given}

    def shapes(self) -> dict[str, jax.ShapeDtypeStruct]:
        pixels = jax.ShapeDtypeStruct((1, self.spec.image_size, self.spec.image_size, 3), jnp.uint8)
        return jax.eval_shape(self.init, jax.random.key(0), {}, pixels)

    def is_trained(self, path: str) -> bool:
        """Whatever a method names, the fixed blocks and the embeddings below them stay as they are."""
        if self.fixed_blocks and path.startswith(BACKBONE) and not path.startswith(BACKBONE + "final_norm"):
            block = re.match(BACKBONE + r"block_(\d+)/", path)
            if not block or int(block[1]) < self.fixed_blocks:
                return False
        return any(re.fullmatch(f"params/(?:{pattern})", path) for pattern in ("head/.*", *self._tuning.trainable))

    def is_frozen(self, path: str) -> bool:
        """Frozen weights stay as pretrained, so no checkpoint or adapter holds them."""
        return path.startswith(BACKBONE) and not self.is_trained(path)

    def is_exported(self, path: str) -> bool:
        return not self.is_frozen(path) and not _is_semantic(path)


def _is_semantic(path: str) -> bool:
    return path.split("/")[1] == "semantic"
