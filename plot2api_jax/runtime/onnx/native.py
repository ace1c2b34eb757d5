"""Layers for which only ONNX Runtime has a fast kernel. An exported file goes without them."""

import math
from collections.abc import Sequence

import numpy as np

from plot2api_jax.runtime.onnx.fuse import Rules, replaced
from plot2api_jax.runtime.onnx.graph import Node, constant, integers, is_fixed, operation, reshape, rewritten
from plot2api_jax.runtime.onnx.quantize import integer_columns
from plot2api_jax.runtime.onnx.serialize import NATIVE

_RMS_NORM = "SimplifiedLayerNormalization"


def native(outputs: Sequence[Node]) -> list[Node]:
    return rewritten(outputs, lambda node: replaced(node, _RULES))


def _attention(node: Node, q: Node, k: Node, v: Node, scale: Node) -> Node | None:
    """Each of q, k and v is batch, tokens, heads, size."""
    weights, values = node.inputs[0].inputs
    scaled, keys = weights.inputs[0].inputs
    queries = next(factor for factor in scaled.inputs if factor is not scale)
    orders = [each.attributes["perm"] for each in (queries, keys, values, node)]
    if orders != [(0, 2, 1, 3), (0, 2, 3, 1), (0, 2, 1, 3), (0, 2, 1, 3)] or weights.attributes["axis"] != 3:
        return None
    if not (scale.is_constant and scale.value.size == 1 and all(map(is_fixed, q.shape + k.shape))):
        return None
    flat = (reshape(each, (*each.shape[:2], math.prod(each.shape[2:]))) for each in (q, k, v))
    attended = operation(f"{NATIVE}.MultiHeadAttention", *flat, num_heads=q.shape[2], scale=scale.value.item())
    return reshape(attended, node.shape)


def _part_of_axis(node: Node, x: Node, starts: Node, **_: Node) -> Node | None:
    """One of q, k and v is cut from their product where it lies, without a transpose of all three."""
    turned = node.inputs[0]
    if turned.attributes["perm"] != (2, 0, 1, 3, 4) or node.shape != (1, *turned.shape[1:]):
        return None
    if node.inputs[4].value.tolist() != [1] * 5:
        return None
    bounds = map(integers, ([starts.value[0]], [starts.value[0] + 1], [2], [1]))
    return reshape(operation("Slice", x, *bounds, shape=(*x.shape[:2], 1, *x.shape[3:])), node.shape)


def _rms_norm(node: Node, x: Node, axes: Node, epsilon: Node) -> Node | None:
    if axes.value.tolist() != [len(x.shape) - 1] or not (epsilon.is_constant and epsilon.value.size == 1):
        return None
    return operation(_RMS_NORM, x, constant(np.ones(x.shape[-1]), np.float32), epsilon=epsilon.value.item())


def _normed_convolution(node: Node, kernel: Node, **_: Node) -> Node | None:
    """In 8 bits. No value of a normed cell is above the root of its width, so one scale clips none."""
    layer = node.inputs[0]
    turned = layer.inputs[0]
    plain = {"strides": (1, 1), "pads": (1, 1, 1, 1), "dilations": (1, 1), "group": 1}
    if layer.attributes != plain or not kernel.is_constant or kernel.shape[2:] != (3, 3):
        return None
    if (turned.attributes["perm"], node.attributes["perm"]) != ((0, 3, 1, 2), (0, 2, 3, 1)):
        return None
    normed = turned.inputs[0].inputs[0]  # with zero at 0, quantising does the ReLU too
    step = constant(math.sqrt(normed.shape[-1]) / 255, np.float32)
    x = operation("QuantizeLinear", normed, step, constant(0, np.uint8), dtype=np.uint8)
    x = operation("Pad", x, integers([0, 1, 1, 0] * 2), shape=x.shape)
    for axis in (2, 1):  # each cell gets its neighbours' channels
        bounds = ((start, end, axis, 1) for start, end in ((0, -2), (1, -1), (2, np.iinfo(np.int64).max)))
        shifted = (operation("Slice", x, *(integers([n]) for n in each), shape=x.shape) for each in bounds)
        x = operation("Concat", *shifted, axis=3, shape=(*x.shape[:3], 3 * x.shape[3]))
    weights, scales = map(constant, integer_columns(kernel.value.transpose(2, 3, 1, 0).reshape(x.shape[3], -1)))
    return operation(f"{NATIVE}.MatMulIntegerToFloat", x, weights, step, scales, shape=node.shape, dtype=np.float32)


def _scaled_product(node: Node, x: Node, weights: Node, zero: Node, scales: Node) -> Node | None:
    """The sums are scaled while they are still in the processor's cache."""
    if not (scales.is_constant and scales.shape == node.shape[-1:]):
        return None
    inputs = (x, weights, constant(1, np.float32), scales, zero)
    return operation(f"{NATIVE}.MatMulIntegerToFloat", *inputs, shape=node.shape, dtype=np.float32)


_SCORES = ("MatMul", ("Mul", ("Transpose", "q"), "scale"), ("Transpose", "k"))
_MEAN_SQUARE = ("ReduceMean", ("Mul", "x", "x"), "axes")

_RULES: Rules = [
    (("Slice", ("Transpose", "x"), "starts", "ends", "axes", "steps"), _part_of_axis),
    (("Transpose", ("MatMul", ("Softmax", _SCORES), ("Transpose", "v"))), _attention),
    (("Mul", "x", ("Reciprocal", ("Sqrt", ("Add", _MEAN_SQUARE, "epsilon")))), _rms_norm),
    (("Transpose", ("Conv", ("Transpose", ("Relu", (_RMS_NORM, "x", "ones"))), "kernel")), _normed_convolution),
    (("Mul", ("Cast", ("MatMulInteger", "x", "weights", "zero")), "scales"), _scaled_product),
]
