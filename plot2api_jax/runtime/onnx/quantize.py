"""Large products in 8 bits, with standard operators only.

One scale for a whole tensor does not do for a ViT, in which a few channels and a few tokens are a hundred times larger
than the rest. So channels are centred and evened out first, by statistics of sample pictures, and each token then gets
its own scale as the model runs. Nothing is ever clipped, and no picture's scores depend on the others in its batch.
"""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from jaxtyping import Float, UInt8

from plot2api_jax.runtime.onnx.graph import Node, cast, constant, operation, ordered, reduce, rewritten
from plot2api_jax.runtime.onnx.serialize import serialize
from plot2api_jax.runtime.sessions import INPUT, session_options

# Layers with fewer weights than this cost little, and stay in float32.
SMALLEST = 2**17
_TINY = np.float32(1e-12)


def quantized(outputs: Sequence[Node], samples: UInt8[np.ndarray, "pictures size size 3"]) -> list[Node]:
    layers = _large_layers(outputs)
    # Integer kernels pay for a matrix that many tokens share. Other layers just store their weights in 8 bits.
    products = [node for node in layers if node.kind == "MatMul" and math.prod(node.shape[1:-1]) > 1]
    seen = _observe([node.inputs[0] for node in products], samples)
    tokens = {node.inputs[1]: rows for node, rows in zip(products, seen, strict=True)}
    weights = {node.inputs[1] for node in layers}

    def rule(node: Node) -> Node:
        if node.kind not in ("MatMul", "Conv") or node.inputs[1] not in weights:
            return node
        if node.inputs[1] not in tokens:
            return _with_stored_weights(node)
        return integer_product(node, np.concatenate(tokens[node.inputs[1]]))

    return rewritten(outputs, rule)


def _large_layers(outputs: Sequence[Node]) -> list[Node]:
    """All but the first layer: a plot's pixels are nearly all alike, so rounding errors there add up."""
    layers = [node for node in ordered(outputs) if node.kind in ("MatMul", "Conv") and node.inputs[1].is_constant]
    return [node for node in layers[1:] if node.inputs[1].value.size >= SMALLEST]


def _observe(nodes: list[Node], samples: np.ndarray) -> list[list[Float[np.ndarray, "tokens channels"]]]:
    """Each node's value for each sample."""
    if not nodes:
        return []
    options = session_options()
    # Each of these would hold another copy of the weights, or of the values.
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.enable_cpu_mem_arena = False
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "float.onnx")
        file.write_bytes(serialize({str(index): node for index, node in enumerate(nodes)}))
        session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
    runs = [session.run(None, {INPUT: pixels[None]}) for pixels in samples]
    return [[array.reshape(-1, array.shape[-1]) for array in arrays] for arrays in zip(*runs, strict=True)]


def integer_product(product: Node, tokens: Float[np.ndarray, "tokens channels"]) -> Node:
    """x @ W, as ((x - mean) / spread) @ (spread * W) + mean @ W. `tokens` are samples of x."""
    x, matrix = product.inputs[0], product.inputs[1].value
    mean = tokens.mean(0)
    deviation = tokens.std(0)
    # A channel that is quiet in the samples may not be in other pictures.
    deviation = np.maximum(deviation, np.median(deviation) / 2 + _TINY)
    # The square root shares each channel's unevenness between the two factors.
    spread = np.sqrt(deviation / (np.linalg.norm(matrix, axis=1) + _TINY))
    evened = (tokens - mean) / spread
    # After a GELU, most of the range lies above zero.
    zero = round(255 * float(np.clip(np.median(-evened.min(1) / (np.ptp(evened, axis=1) + _TINY)), 0.1, 0.9)))
    weights, column_scales = integer_columns(matrix * spread[:, None])

    x = operation("Mul", operation("Add", x, constant(-mean)), constant(1 / spread))
    above = operation("Mul", reduce("ReduceMax", x, [-1]), constant(1 / (255 - zero), np.float32))
    below = operation("Mul", reduce("ReduceMin", x, [-1]), constant(-1 / zero, np.float32))
    token_scales = operation("Max", above, below, constant(_TINY))
    offset = constant(zero, np.uint8)
    x = operation("Mul", x, operation("Reciprocal", token_scales))  # several times faster than Div
    x = operation("QuantizeLinear", x, constant(1, np.float32), offset, dtype=np.uint8)
    sums = operation("MatMulInteger", x, constant(weights), offset, shape=product.shape, dtype=np.int32)
    y = operation("Mul", operation("Mul", cast(sums, np.float32), constant(column_scales)), token_scales)
    return operation("Add", y, constant(mean @ matrix))


def integer_columns(matrix: Float[np.ndarray, "inputs outputs"]) -> tuple[np.ndarray, Float[np.ndarray, " outputs"]]:
    """Signed weights are the fast kind, but x86 without VNNI sums each pair of neighbouring products in 16 bits.

    So a column's scale keeps those pairs of weights within 128, and not only each weight.
    """
    pairs = np.add.reduceat(matrix, np.arange(0, len(matrix), 2))
    scales = np.maximum(np.abs(matrix).max(0), np.abs(pairs).max(0)) / 127 + _TINY
    return np.rint(matrix / scales).astype(np.int8), scales


def _with_stored_weights(layer: Node) -> Node:
    """The runtime turns the weights back into float32 as it loads the file."""
    x, weights = layer.inputs[0], layer.inputs[1].value
    inputs = tuple(range(1, weights.ndim)) if layer.kind == "Conv" else -2
    scales = np.abs(weights).max(inputs, keepdims=True) / 127 + _TINY
    stored = constant(np.rint(weights / scales), np.int8)
    # Made directly, since `cast` would do it now.
    widened = Node("Cast", stored.shape, scales.dtype, (stored,), {"to": scales.dtype})
    return operation(layer.kind, x, operation("Mul", widened, constant(scales)), shape=layer.shape, **layer.attributes)
