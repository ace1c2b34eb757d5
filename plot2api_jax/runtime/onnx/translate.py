"""A jaxpr as ONNX nodes, one rule for each primitive.

Broadcasts are put off: a value keeps size 1 along an axis until an operation that does not broadcast needs it whole.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.extend.core import JaxprEqn, Literal

from plot2api_jax.errors import ConfigError
from plot2api_jax.runtime.onnx.graph import (
    Node,
    Shape,
    cast,
    constant,
    integers,
    is_fixed,
    operation,
    reduce,
    reshape,
    transpose,
)
from plot2api_jax.runtime.onnx.sizes import shape_node

_SAME = {
    **{name.lower(): name for name in ("Abs", "Add", "Div", "Erf", "Exp", "Log", "Max", "Min", "Mul", "Neg", "Pow")},
    **{"sqrt": "Sqrt", "sub": "Sub", "tanh": "Tanh", "logistic": "Sigmoid"},
}
_COMPARISONS = {"eq": "Equal", "gt": "Greater", "ge": "GreaterOrEqual", "lt": "Less", "le": "LessOrEqual"}
_REDUCTIONS = {"reduce_sum": "ReduceSum", "reduce_max": "ReduceMax", "reduce_min": "ReduceMin"}
# These steer differentiation, placement or scheduling, and change no value.
_TRANSPARENT = {"copy", "stop_gradient", "name", "optimization_barrier", "sharding_constraint"}
_CALLS = {"jit", "pjit", "closed_call", "custom_jvp_call", "custom_vjp_call", "checkpoint", "remat2"}
_END = np.iinfo(np.int64).max


def translate(function: Callable[..., Sequence[jax.Array]], weights: Any, batch: jax.ShapeDtypeStruct) -> list[Node]:
    """The outputs of `function(weights, batch)`. Any of the batch's sizes may be symbolic."""
    source = Node("Input", batch.shape, batch.dtype)
    traced = jax.make_jaxpr(function)(weights, batch)
    outputs = _run(traced, [*map(constant, jax.tree.leaves(weights)), source], source)
    return [_whole(node, aval.shape, source) for node, aval in zip(outputs, traced.out_avals, strict=True)]


def _run(program: Any, arguments: list[Node], source: Node) -> list[Node]:
    jaxpr, constants = getattr(program, "jaxpr", program), getattr(program, "consts", ())
    values = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*map(constant, constants), *arguments], strict=True))

    def read(variable: Any) -> Node:
        aval: Any = variable.aval
        return constant(variable.val, aval.dtype) if isinstance(variable, Literal) else values[variable]

    for equation in jaxpr.eqns:
        results = _apply(equation, [read(variable) for variable in equation.invars], source)
        values.update(zip(equation.outvars, [results] if isinstance(results, Node) else results, strict=True))
    return [read(variable) for variable in jaxpr.outvars]


def _apply(equation: JaxprEqn, inputs: list[Node], source: Node) -> Node | list[Node]:
    name, params = equation.primitive.name, equation.params
    result: Any = equation.outvars[0].aval
    if name in _TRANSPARENT:
        return inputs
    if name in _CALLS:
        return _run(params.get("jaxpr") or params["call_jaxpr"], inputs, source)
    if name in _SAME and (name != "div" or result.dtype.kind == "f"):
        return operation(_SAME[name], *inputs)
    if name in _COMPARISONS:
        return operation(_COMPARISONS[name], *inputs, dtype=bool)
    if name in _BROADCASTING:
        return _BROADCASTING[name](result, *inputs, **params)
    shapes = [variable.aval.shape for variable in equation.invars]  # type: ignore[attr-defined]
    inputs = [_whole(node, shape, source) for node, shape in zip(inputs, shapes, strict=True)]
    if name in _REDUCTIONS:
        return reshape(reduce(_REDUCTIONS[name], inputs[0], params["axes"]), result.shape)
    if name in _SHAPING:
        return _SHAPING[name](result, *inputs, **params)
    raise _unsupported(name)


def _unsupported(what: str) -> ConfigError:
    return ConfigError(f"this model uses JAX's {what}, which the ONNX export cannot translate; StableHLO can")


def _whole(x: Node, shape: Shape, source: Node) -> Node:
    """Carries out the broadcasts that were put off."""
    if x.shape == shape:
        return x
    if x.is_constant and all(map(is_fixed, shape)):
        return constant(np.broadcast_to(x.value, shape))
    return operation("Expand", x, shape_node(shape, source), shape=shape)


def _broadcast(result: Any, x: Node, *, broadcast_dimensions: Sequence[int], **_: Any) -> Node:
    sizes = dict(zip(broadcast_dimensions, x.shape, strict=True))
    return reshape(x, tuple(sizes.get(axis, 1) for axis in range(len(result.shape))))


def _power(result: Any, x: Node, *, y: int) -> Node:
    return operation("Mul", x, x) if y == 2 else operation("Pow", x, constant(y, x.dtype))


def _slice(x: Node, starts: Sequence[int], shape: Shape, steps: Sequence[int] | None = None) -> Node:
    if x.shape == shape:
        return x
    if any(old != new and not is_fixed(old) for old, new in zip(x.shape, shape, strict=True)):
        raise _unsupported("slices of the batch")
    steps = steps or [1] * len(shape)
    ends = [s + n * step if is_fixed(n) else _END for s, n, step in zip(starts, shape, steps, strict=True)]
    return operation("Slice", x, *map(integers, (starts, ends, range(len(shape)), steps)), shape=shape)


def _gather(result: Any, x: Node, indices: Node, *, dimension_numbers: Any, slice_sizes: Shape, **_: Any) -> Node:
    """With a symbolic batch, plain indexing traces to a gather: of one slice or, given steps, of a grid of places."""
    if not indices.is_constant:
        raise _unsupported("indexing by arrays")
    axes, places = dimension_numbers.start_index_map, indices.value.reshape(-1, indices.shape[-1])
    starts, steps, shape = [0] * len(x.shape), [1] * len(x.shape), list(slice_sizes)
    ranges = {}
    for axis, column in zip(axes, places.T, strict=True):
        values = np.unique(column).tolist()
        starts[axis], steps[axis] = values[0], values[1] - values[0] if values[1:] else 1
        ranges[axis] = range(values[0], values[-1] + 1, steps[axis])
        shape[axis] *= len(values)
    is_grid = np.array_equal(places, list(itertools.product(*ranges.values()))) and list(axes) == sorted(axes)
    kept = [axis for axis in range(len(shape)) if axis not in dimension_numbers.collapsed_slice_dims]
    in_place = all(
        (shape[old], math.prod(shape[:old])) == (result.shape[new], math.prod(result.shape[:new]))
        for old, new in zip(kept, dimension_numbers.offset_dims, strict=True)
    )
    if len(places) > 1 and not (is_grid and in_place):
        raise _unsupported("indexing by arrays")
    return reshape(_slice(x, starts, tuple(shape), steps), result.shape)


def _iota(result: Any, *, dimension: int, **_: Any) -> Node:
    if not is_fixed(size := result.shape[dimension]):
        raise _unsupported("positions in the batch")
    return _broadcast(result, constant(np.arange(size), result.dtype), broadcast_dimensions=[dimension])


def _tile(result: Any, x: Node, *, reps: Shape) -> Node:
    if any(size != 1 and count != 1 for size, count in zip(x.shape, reps, strict=True)):
        raise _unsupported("tile of a whole axis")
    return x


def _stack(result: Any, *parts: Node, axis: int) -> Node:
    shape = (*result.shape[:axis], 1, *result.shape[axis + 1 :])
    return operation("Concat", *(reshape(part, shape) for part in parts), shape=result.shape, axis=axis)


def _unstack(result: Any, x: Node, *, axis: int) -> list[Node]:
    return [reshape(part, result.shape) for part in _split(result, x, sizes=[1] * x.shape[axis], axis=axis)]


def _split(result: Any, x: Node, *, sizes: Sequence[int], axis: int) -> list[Node]:
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    return [
        _slice(x, [0] * axis + [sum(sizes[:index])] + [0] * len(after), (*before, size, *after))
        for index, size in enumerate(sizes)
    ]


def _reshape(result: Any, x: Node, *, dimensions: Sequence[int] | None, **_: Any) -> Node:
    return reshape(transpose(x, dimensions) if dimensions else x, result.shape)


def _pad(result: Any, x: Node, value: Node, *, padding_config: Sequence[tuple[int, int, int]]) -> Node:
    before, after, between = zip(*padding_config, strict=True)
    if any(between):
        raise _unsupported("interior padding")
    return operation("Pad", x, integers(before + after), value, shape=result.shape)


def _dot(result: Any, left: Node, right: Node, *, dimension_numbers: Any, **_: Any) -> Node:
    (left_summed, right_summed), (left_batch, right_batch) = dimension_numbers
    left_free = [axis for axis in range(len(left.shape)) if axis not in (*left_summed, *left_batch)]
    right_free = [axis for axis in range(len(right.shape)) if axis not in (*right_summed, *right_batch)]
    batch, rows = tuple(left.shape[axis] for axis in left_batch), tuple(left.shape[axis] for axis in left_free)
    # Against a plain matrix, MatMul takes any number of leading axes.
    rows = rows if rows and not batch else (math.prod(rows),)
    inner = math.prod(left.shape[axis] for axis in left_summed)
    columns = math.prod(right.shape[axis] for axis in right_free)
    left = reshape(transpose(left, [*left_batch, *left_free, *left_summed]), (*batch, *rows, inner))
    right = reshape(transpose(right, [*right_batch, *right_summed, *right_free]), (*batch, inner, columns))
    return reshape(operation("MatMul", left, right, shape=(*batch, *rows, columns)), result.shape)


def _pads(padding: Sequence[tuple[int, int]]) -> tuple[int, ...]:
    return tuple(int(pair[side]) for side in (0, 1) for pair in padding)


def _convolve(result: Any, x: Node, kernel: Node, **params: Any) -> Node:
    """ONNX wants channels first; onnxruntime cancels the transposes between one layer and the next."""
    if params["batch_group_count"] > 1 or max(params["lhs_dilation"]) > 1:
        raise _unsupported("transposed convolution")
    x_order, kernel_order, result_order = params["dimension_numbers"]
    convolved = operation(
        "Conv",
        transpose(x, x_order),
        transpose(kernel, kernel_order),
        shape=tuple(result.shape[axis] for axis in result_order),
        strides=tuple(params["window_strides"]),
        pads=_pads(params["padding"]),
        dilations=tuple(params["rhs_dilation"]),
        group=params["feature_group_count"],
    )
    return transpose(convolved, np.argsort(result_order).tolist())


def _pool(kind: str, result: Any, x: Node, params: dict[str, Any], **attributes: Any) -> Node:
    window, strides, padding = params["window_dimensions"], params["window_strides"], params["padding"]
    ends = [(window[axis], strides[axis], *padding[axis]) for axis in (0, -1)]
    if ends != [(1, 1, 0, 0)] * 2 or max(*params["base_dilation"], *params["window_dilation"]) > 1:
        raise _unsupported("pooling over channels, or with dilation")
    order = [0, len(window) - 1, *range(1, len(window) - 1)]
    attributes |= {"kernel_shape": tuple(window[1:-1]), "strides": tuple(strides[1:-1]), "pads": _pads(padding[1:-1])}
    pooled = operation(kind, transpose(x, order), shape=tuple(result.shape[axis] for axis in order), **attributes)
    return transpose(pooled, np.argsort(order).tolist())


def _window_sum(result: Any, x: Node, **params: Any) -> Node:
    mean = _pool("AveragePool", result, x, params, count_include_pad=1)
    return operation("Mul", mean, constant(math.prod(params["window_dimensions"]), x.dtype))


# A rule takes the result's shape and type, the inputs, and the primitive's parameters.
_BROADCASTING: dict[str, Callable[..., Node]] = {
    "broadcast_in_dim": _broadcast,
    "convert_element_type": lambda result, x, **_: cast(x, result.dtype),
    "erfc": lambda result, x, **_: operation("Sub", constant(1, x.dtype), operation("Erf", x)),
    "integer_pow": _power,
    "iota": _iota,
    "rsqrt": lambda result, x, **_: operation("Reciprocal", operation("Sqrt", x)),
    "select_n": lambda result, which, no, yes: operation("Where", which, yes, no, dtype=result.dtype),
    "square": lambda result, x, **_: operation("Mul", x, x),
    "tile": _tile,
    "transpose": lambda result, x, permutation: transpose(x, permutation),
}
_SHAPING: dict[str, Callable[..., Node | list[Node]]] = {
    "concatenate": lambda result, *parts, dimension: operation("Concat", *parts, shape=result.shape, axis=dimension),
    "conv_general_dilated": _convolve,
    "dot_general": _dot,
    "gather": _gather,
    "pad": _pad,
    "reduce_window_max": lambda result, x, **params: _pool("MaxPool", result, x, params),
    "reduce_window_sum": _window_sum,
    "reshape": _reshape,
    "slice": lambda result, x, start_indices, strides, **_: _slice(x, start_indices, result.shape, strides),
    "split": _split,
    "squeeze": lambda result, x, **_: reshape(x, result.shape),
    "stack": _stack,
    "unstack": _unstack,
}
