"""A model as one ONNX file, with its description inside."""

import json
from pathlib import Path

from plot2api_jax import storage
from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.export.model import OUTPUTS, ExportedModel
from plot2api_jax.runtime import Model
from plot2api_jax.runtime.onnx.pipeline import converted
from plot2api_jax.runtime.onnx.serialize import serialize
from plot2api_jax.runtime.samples import sample_plots

METADATA_KEY = "plot2api"


def export_onnx(adapter: Adapter, path: Path, force: bool = False, quantize: bool = False) -> None:
    storage.check_output_file(path, force=force)
    model = ExportedModel(adapter)
    samples = sample_plots(adapter.spec.preprocessing) if quantize else None
    outputs = converted(Model(model, model.weights, model.pixels, samples))
    metadata = {METADATA_KEY: json.dumps(model.description())}
    storage.write_whole(path, serialize(dict(zip(OUTPUTS, outputs, strict=True)), metadata))
