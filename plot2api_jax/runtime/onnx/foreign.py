"""An ONNX file that others made, with its large products in 8 bits.

There are no samples to take statistics from, so each product's input gets one scale as the model runs.
"""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from plot2api_jax.runtime.onnx.quantize import SMALLEST, integer_columns
from plot2api_jax.runtime.onnx.serialize import NATIVE
from plot2api_jax.runtime.sessions import save_optimised

# A convolution with fewer channels than this loses more by changing its layout than it gains.
_FEWEST_CHANNELS = 96


def quantized_file(file: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        # This folds each bias and BatchNorm into its convolution.
        folded = save_optimised(file.read_bytes(), Path(folder), onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC)
        model = onnx.load(folded)
    graph = model.graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = [new for node in graph.node for new in _in_8_bits(node, constants)]
    used = dict.fromkeys(name for node in nodes for name in node.input if name in constants)
    tensors = [numpy_helper.from_array(constants[name], name) for name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
    if all(opset.domain != NATIVE for opset in model.opset_import):
        model.opset_import.add(domain=NATIVE, version=1)
    return model.SerializeToString()


def _in_8_bits(node: onnx.NodeProto, constants: dict[str, np.ndarray]) -> list[onnx.NodeProto]:
    """What stands for the node. New weights are added to `constants`."""
    weights = constants.get(node.input[1]) if node.op_type in ("Conv", "MatMul") else None
    if weights is None:
        return [node]
    x, _, *bias = node.input
    (y,) = node.output

    def product(matrix: np.ndarray, source: str, result: str) -> onnx.NodeProto:
        names = [f"{y} integers", f"{y} scales"]
        constants.update(zip(names, integer_columns(matrix), strict=True))
        return helper.make_node("DynamicQuantizeMatMul", [source, *names, "", *bias], [result], domain=NATIVE)

    if node.op_type == "MatMul":
        return [product(weights, x, y)] if weights.ndim == 2 and weights.size >= SMALLEST else [node]
    options = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    plain = options.get("group", 1) == 1 and not any(options.get("pads", ())) and max(options.get("strides", [1])) == 1
    if not plain or weights.shape[2:] != (1, 1) or min(weights.shape[:2]) < _FEWEST_CHANNELS:
        return [node]
    # The runtime drops the transposes between two such layers.
    return [
        helper.make_node("Transpose", [x], [f"{y} input"], perm=(0, 2, 3, 1)),
        product(weights[..., 0, 0].T, f"{y} input", f"{y} output"),
        helper.make_node("Transpose", [f"{y} output"], [y], perm=(0, 3, 1, 2)),
    ]
