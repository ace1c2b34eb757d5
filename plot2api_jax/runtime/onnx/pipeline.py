"""The steps from a model to its nodes."""

from plot2api_jax.runtime.conversion import Model
from plot2api_jax.runtime.onnx.fuse import fuse
from plot2api_jax.runtime.onnx.graph import Node, rewritten
from plot2api_jax.runtime.onnx.quantize import quantized
from plot2api_jax.runtime.onnx.translate import translate


def converted(model: Model) -> list[Node]:
    outputs = rewritten(translate(model.function, model.weights, model.example), fuse)
    return outputs if model.samples is None else rewritten(quantized(outputs, model.samples), fuse)
