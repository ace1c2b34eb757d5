"""Sizes that depend on the input's, worked out as the model runs."""

import functools
import itertools
import math
from typing import Any

import numpy as np

from plot2api_jax.errors import ConfigError
from plot2api_jax.runtime.onnx.graph import Node, Shape, integers, is_fixed, operation

# A size may be this much smaller than the product of the input's sides that it comes from.
_FINEST = 2**16


def shape_node(shape: Shape, source: Node) -> Node:
    return operation("Concat", *(_size(size, source) for size in shape), shape=(len(shape),), axis=0)


def with_sizes(node: Node, source: Node) -> Node:
    """A rule for `rewritten`. By itself, a Reshape can work out only one size."""
    if node.kind != "Reshape" or sum(not is_fixed(size) for size in node.shape) < 2:
        return node
    return operation("Reshape", node.inputs[0], shape_node(node.shape, source), shape=node.shape)


def _size(size: Any, source: Node) -> Node:
    if is_fixed(size):
        return integers([size])
    free = [axis for axis, side in enumerate(source.shape) if not is_fixed(side)]
    for axes in itertools.chain(*(itertools.combinations(free, count + 1) for count in range(len(free)))):
        product = math.prod(source.shape[axis] for axis in axes)
        factor = size * _FINEST // product
        if is_fixed(factor) and factor * product == size * _FINEST:
            sides = (operation("Shape", source, shape=(1,), dtype=np.int64, start=axis, end=axis + 1) for axis in axes)
            scaled = functools.reduce(functools.partial(operation, "Mul"), sides, integers([factor]))
            return operation("Div", scaled, integers([_FINEST]))
    raise ConfigError(f"this model has a size of {size}, which the ONNX export cannot translate; StableHLO can")
