"""A JAX function as ONNX: translated from its jaxpr, fused, quantised if asked, and serialised."""
