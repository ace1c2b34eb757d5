"""ONNX operations as immutable nodes that know their shapes. Operations on constants are done at once."""

import dataclasses
import graphlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

# A size is an int or, where it depends on the input's, one of JAX's symbolic sizes.
type Shape = tuple[Any, ...]

_FOLDED: dict[str, Callable[..., Any]] = {
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": np.divide,
    "Neg": np.negative,
    "Sqrt": np.sqrt,
    "Reciprocal": np.reciprocal,
    "Cast": lambda x, to: x,
    "Reshape": np.reshape,
    "Transpose": lambda x, perm: x.transpose(perm),
    "Slice": lambda x, starts, ends, axes, steps: x[tuple(map(slice, starts, ends, steps, strict=True))],
    "Concat": lambda *parts, axis: np.concatenate(parts, axis),
}


@dataclasses.dataclass(frozen=True, eq=False)
class Node:
    kind: str  # an ONNX operator, "Input" or "Constant"
    shape: Shape
    dtype: np.dtype
    inputs: tuple[Node, ...] = dataclasses.field(default=(), repr=False)
    attributes: dict[str, Any] = dataclasses.field(default_factory=dict)
    value: Any = dataclasses.field(default=None, repr=False)  # a constant's array

    @property
    def is_constant(self) -> bool:
        return self.kind == "Constant"


def constant(value: Any, dtype: Any = None) -> Node:
    array = np.asarray(value, dtype)
    return Node("Constant", array.shape, array.dtype, value=array)


def integers(values: Any) -> Node:
    return constant(values, np.int64)


def is_fixed(size: Any) -> bool:
    return isinstance(size, int | np.integer)


def operation(kind: str, *inputs: Node, shape: Shape | None = None, dtype: Any = None, **attributes: Any) -> Node:
    """Unless told otherwise, the result has the inputs' broadcast shape and the first one's type."""
    dtype = np.dtype(dtype or inputs[0].dtype)
    if kind in _FOLDED and all(node.is_constant for node in inputs):
        return constant(_FOLDED[kind](*(node.value for node in inputs), **attributes), dtype)
    if shape is None:
        rank = max(len(node.shape) for node in inputs)
        axes = zip(*((1,) * (rank - len(node.shape)) + node.shape for node in inputs), strict=True)
        shape = tuple(next((size for size in sizes if size != 1), 1) for sizes in axes)
    return Node(kind, tuple(shape), dtype, inputs, attributes)


def cast(x: Node, dtype: Any) -> Node:
    return x if x.dtype == dtype else operation("Cast", x, dtype=dtype, to=np.dtype(dtype))


def reshape(x: Node, shape: Shape) -> Node:
    x = x.inputs[0] if x.kind == "Reshape" else x
    if x.shape == tuple(shape):
        return x
    return operation("Reshape", x, integers([size if is_fixed(size) else -1 for size in shape]), shape=shape)


def transpose(x: Node, order: Sequence[int]) -> Node:
    if x.kind == "Transpose":
        x, order = x.inputs[0], [x.attributes["perm"][axis] for axis in order]
    if list(order) == sorted(order):
        return x
    return operation("Transpose", x, shape=tuple(x.shape[axis] for axis in order), perm=tuple(map(int, order)))


def reduce(kind: str, x: Node, axes: Sequence[int]) -> Node:
    """Keeps the reduced axes, with size 1."""
    axes = [axis % len(x.shape) for axis in axes]
    shape = tuple(1 if axis in axes else size for axis, size in enumerate(x.shape))
    return operation(kind, x, integers(axes), shape=shape) if axes else x


def ordered(outputs: Sequence[Node]) -> list[Node]:
    """The nodes that the outputs need, each after its inputs."""
    needs: dict[Node, tuple[Node, ...]] = {}
    waiting = list(outputs)
    while waiting:
        if (node := waiting.pop()) not in needs:
            needs[node] = node.inputs
            waiting.extend(node.inputs)
    return list(graphlib.TopologicalSorter(needs).static_order())


def rewritten(outputs: Sequence[Node], rule: Callable[[Node], Node]) -> list[Node]:
    """Passes each node through `rule`, after its inputs. Nodes that compute the same thing become one."""
    new: dict[Node, Node] = {}
    seen: dict[object, Node] = {}
    for node in ordered(outputs):
        inputs = tuple(new[source] for source in node.inputs)
        content = node.is_constant and (node.value.tobytes() if node.value.size < 4096 else id(node.value))
        key = (node.kind, node.shape, node.dtype, inputs, tuple(node.attributes.items()), content)
        if key not in seen:
            seen[key] = rule(dataclasses.replace(node, inputs=inputs)) if inputs else node
        new[node] = seen[key]
    return [new[node] for node in outputs]
