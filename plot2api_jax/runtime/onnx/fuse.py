"""Finds the layers that JAX spells out in primitives, and that runtimes have fast kernels for.

A pattern is a number, a name that stands for any node, or (operator, *patterns). A layer that is spelt in another way
stays as it was: right, but slower.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from plot2api_jax.runtime.onnx.graph import Node, constant, operation, reduce, reshape, transpose

type Found = dict[str, Node]
type Rules = list[tuple[tuple, Callable[..., Node | None]]]


def fuse(node: Node) -> Node:
    """A rule for `rewritten`."""
    return replaced(node, _RULES)


def replaced(node: Node, rules: Rules) -> Node:
    """By the first rule that fits."""
    for pattern, replace in rules:
        for found in _matches(pattern, node, {}):
            if (better := replace(node, **found)) and better.shape == node.shape:
                return better
    return node


def _matches(pattern: Any, node: Node, found: Found) -> Iterator[Found]:
    if isinstance(pattern, str):
        bound = found.get(pattern, node)
        if bound is node or (bound.is_constant and np.array_equal(bound.value, node.value)):
            yield found | {pattern: node}
    elif not isinstance(pattern, tuple):
        if (number := _number(node)) is not None and math.isclose(number, pattern, rel_tol=1e-6):
            yield found
    elif node.kind == pattern[0] and len(node.inputs) == len(pattern) - 1:
        for inputs in itertools.permutations(node.inputs) if node.kind in ("Add", "Mul", "Max") else [node.inputs]:
            options = [found]
            for part, source in zip(pattern[1:], inputs, strict=True):
                options = [more for option in options for more in _matches(part, source, option)]
            yield from options


def _number(node: Node) -> float | None:
    return float(node.value.item()) if node.is_constant and node.value.size == 1 else None


def _is_vector(node: Node, x: Node) -> bool:
    """One constant for each of x's channels."""
    return node.is_constant and node.shape[-1:] == x.shape[-1:] == (node.value.size,)


def _mean(node: Node, x: Node, axes: Node, count: Node, **_: Node) -> Node | None:
    if _number(count) != math.prod(x.shape[axis] for axis in axes.value):
        return None
    return reshape(reduce("ReduceMean", x, axes.value.tolist()), node.shape)


def _softmax(node: Node, x: Node, axes: Node) -> Node | None:
    return operation("Softmax", x, axis=axes.value.item()) if axes.value.size == 1 else None


def _layer_norm(node: Node, x: Node, axes: Node, epsilon: Node, scale: Node, bias: Node) -> Node | None:
    if (
        not (_is_vector(scale, x) and _is_vector(bias, x))
        or axes.value.tolist() != [len(x.shape) - 1]
        or _number(epsilon) is None
    ):
        return None
    vectors = (constant(n.value.ravel()) for n in (scale, bias))
    return operation("LayerNormalization", x, *vectors, epsilon=_number(epsilon))


def _rescaled_norm(node: Node, x: Node, scale: Node, bias: Node, shift: Node, factor: Node) -> Node | None:
    """Quantisation centres and evens out a LayerNorm's channels, which its own two vectors can do."""
    if not (_is_vector(shift, x) and _is_vector(factor, x)):
        return None
    norm = next(inner for outer in node.inputs for inner in outer.inputs if inner.kind == "LayerNormalization")
    vectors = scale.value * factor.value.ravel(), (bias.value + shift.value.ravel()) * factor.value.ravel()
    return operation(norm.kind, x, *map(constant, vectors), **norm.attributes)


def _add_negative(node: Node, x: Node, shift: Node) -> Node | None:
    """onnxruntime folds a BatchNorm into its convolution only when it is spelt with Add and Mul."""
    return operation("Add", x, constant(np.negative(shift.value))) if shift.is_constant else None


def _one_bias(node: Node, x: Node, first: Node, second: Node) -> Node | None:
    return operation("Add", x, operation("Add", first, second)) if first.is_constant and second.is_constant else None


def _depthwise(node: Node, x: Node, starts: Node, steps: Node, **_: Node) -> Node | None:
    """A sum of shifted copies of a grid, each times a weight for every channel, in reading order."""
    side, terms = int(starts.value[1]) + 1, [node]
    if len(x.shape) != 4 or side < 2 or starts.value[2] != side - 1 or steps.value[3] != 1:
        return None
    while terms[0].kind == "Add" and len(terms) < side * side:
        terms[:1] = terms[0].inputs
    taps = [next(_matches(_TAP, term, {"x": x, "steps": steps}), {}) for term in terms]
    places = [[0, row, column, 0] for row in range(side) for column in range(side)]
    if [tap and tap["starts"].value.tolist() for tap in taps] != places:
        return None
    if not all(_is_vector(tap["weight"], x) for tap in taps):
        return None
    kernel = np.stack([tap["weight"].value.ravel() for tap in taps], axis=1).reshape(-1, 1, side, side)
    strides = tuple(steps.value[1:3].tolist())
    sizes = [(size - side) // stride + 1 for size, stride in zip(x.shape[1:3], strides, strict=True)]
    grid, channels = transpose(x, (0, 3, 1, 2)), len(kernel)
    shape = (x.shape[0], channels, *sizes)
    return transpose(
        operation("Conv", grid, constant(kernel), shape=shape, strides=strides, group=channels), (0, 2, 3, 1)
    )


_TAP = ("Mul", ("Slice", "x", "starts", "ends", "axes", "steps"), "weight")
_CENTRED = ("Sub", "x", ("ReduceMean", "x", "axes"))
_PRECISION = ("Reciprocal", ("Sqrt", ("Add", ("ReduceMean", ("Mul", _CENTRED, _CENTRED), "axes"), "epsilon")))
_EXPONENTIAL = ("Exp", ("Sub", "x", ("ReduceMax", "x", "axes")))
_TANH = ("Tanh", ("Mul", math.sqrt(2 / math.pi), ("Add", "x", ("Mul", 0.044715, ("Pow", "x", 3)))))
_ERFC = ("Sub", 1, ("Erf", ("Mul", ("Neg", "x"), math.sqrt(0.5))))

_RULES: Rules = [
    (("Reshape", "x", "sizes"), lambda node, x, sizes: reshape(x, node.shape)),
    (("Max", -math.inf, "x"), lambda node, x: x),
    (("Max", 0, "x"), lambda node, x: operation("Relu", x)),
    (("Sub", "x", "shift"), _add_negative),
    (("Add", ("Add", "x", "first"), "second"), _one_bias),
    (("Add", "others", _TAP), _depthwise),
    (("Div", ("ReduceSum", "x", "axes"), "count"), _mean),
    (("Div", ("Reshape", ("ReduceSum", "x", "axes"), "sizes"), "count"), _mean),
    (("Div", _EXPONENTIAL, ("ReduceSum", _EXPONENTIAL, "axes")), _softmax),
    (("Add", ("Mul", _CENTRED, ("Mul", _PRECISION, "scale")), "bias"), _layer_norm),
    (("Mul", ("Add", ("LayerNormalization", "x", "scale", "bias"), "shift"), "factor"), _rescaled_norm),
    (("Mul", "x", ("Mul", 0.5, ("Add", 1, _TANH))), lambda node, x: operation("Gelu", x, approximate="tanh")),
    (("Mul", ("Mul", 0.5, "x"), _ERFC), lambda node, x: operation("Gelu", x)),
]
