"""A model as one ONNX file, with its description inside: translated from its jaxpr, fused, and quantised if asked."""

import json
from pathlib import Path

import numpy as np
from jaxtyping import UInt8

from plot2api_jax import storage
from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.catalogue import LANGUAGES, load_catalogue
from plot2api_jax.export.model import OUTPUTS, ExportedModel, check_target
from plot2api_jax.export.onnx.fuse import fuse
from plot2api_jax.export.onnx.graph import rewritten
from plot2api_jax.export.onnx.quantize import quantized
from plot2api_jax.export.onnx.serialize import serialize
from plot2api_jax.export.onnx.translate import translate
from plot2api_jax.images import Preprocessing, read_image

METADATA_KEY = "plot2api"
_SAMPLES = 12


def export_onnx(adapter: Adapter, path: Path, force: bool = False, quantize: bool = False) -> None:
    check_target(path, force)
    model = ExportedModel(adapter)
    outputs = rewritten(translate(model, model.weights, model.pixels), fuse)
    if quantize:
        outputs = rewritten(quantized(outputs, _sample_plots(adapter.spec.preprocessing)), fuse)
    metadata = {METADATA_KEY: json.dumps(model.description())}
    storage.write_whole(path, serialize(dict(zip(OUTPUTS, outputs, strict=True)), metadata))


def _sample_plots(preprocessing: Preprocessing) -> UInt8[np.ndarray, "pictures size size 3"]:
    """An even choice of the catalogues' previews, so that quantising needs no data."""
    entries = [entry for name in LANGUAGES.values() for entry in load_catalogue(name).entries.values()]
    previews = [entry.preview for entry in entries if entry.preview]
    return np.stack([preprocessing(read_image(previews[i * len(previews) // _SAMPLES])) for i in range(_SAMPLES)])
