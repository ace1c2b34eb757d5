"""Nodes as the bytes of an ONNX file."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from plot2api_jax import __version__
from plot2api_jax.errors import ConfigError
from plot2api_jax.runtime.onnx.graph import Node, is_fixed, ordered, rewritten
from plot2api_jax.runtime.onnx.sizes import with_sizes
from plot2api_jax.runtime.sessions import INPUT

# The first opset with Gelu, and the file version that goes with it.
OPSET, IR_VERSION = 20, 9
# The domain of the operators that only ONNX Runtime has. Their nodes' kinds start with it.
NATIVE = "com.microsoft"


def serialize(outputs: dict[str, Node], metadata: dict[str, str] | None = None) -> bytes:
    source = next(node for node in ordered(list(outputs.values())) if node.kind == "Input")
    sized = rewritten(list(outputs.values()), lambda node: with_sizes(node, source))
    outputs, nodes = dict(zip(outputs, sized, strict=True)), ordered(sized)
    if sum(node.value.nbytes for node in nodes if node.is_constant) > onnx.checker.MAXIMUM_PROTOBUF:
        raise ConfigError("this model's weights are over the 2 GB that one ONNX file holds")
    names = {node: INPUT if node.kind == "Input" else f"{node.kind}_{index}" for index, node in enumerate(nodes)}
    model = onnx.ModelProto(ir_version=IR_VERSION, producer_name="plot2api-jax", producer_version=__version__)
    model.opset_import.add(version=OPSET)
    if any(node.kind.startswith(NATIVE) for node in nodes):
        model.opset_import.add(domain=NATIVE, version=1)
    helper.set_model_props(model, metadata or {})
    graph = model.graph
    graph.name = "plot2api"
    for node, name in names.items():
        if node.kind == "Input":
            graph.input.append(_signature(name, node))
        elif node.is_constant:
            graph.initializer.append(numpy_helper.from_array(node.value, name))
        else:
            attributes: dict[str, Any] = {
                key: helper.np_dtype_to_tensor_dtype(value) if isinstance(value, np.dtype) else value
                for key, value in node.attributes.items()
            }
            (domain, _, kind), inputs = node.kind.rpartition("."), [names[n] for n in node.inputs]
            graph.node.append(helper.make_node(kind, inputs, [name], name, domain=domain or None, **attributes))
    for name, node in outputs.items():
        graph.node.append(helper.make_node("Identity", [names[node]], [name]))
        graph.output.append(_signature(name, node))
    return model.SerializeToString()


def _signature(name: str, node: Node) -> onnx.ValueInfoProto:
    sizes = [int(size) if is_fixed(size) else str(size) for size in node.shape]
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(node.dtype), sizes)
