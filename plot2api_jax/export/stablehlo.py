"""A model as StableHLO, serialised by `jax.export`, with its description beside it."""

import json
from pathlib import Path

import jax

from plot2api_jax import storage
from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.errors import StorageError
from plot2api_jax.export.model import OUTPUTS, ExportedModel

PLATFORMS = ("cpu", "cuda", "rocm", "tpu")


def export_stablehlo(adapter: Adapter, path: Path, force: bool = False) -> None:
    description = path.parent / f"{path.name}.json"
    storage.check_output_file(path, force=force)
    # The user did not name the description, so --force reaches only an earlier one.
    if description.is_file() and b'"plot_threshold"' not in description.read_bytes():
        raise StorageError(f"{description} was not written by export, so even --force leaves it; name another file")
    storage.check_output_file(description, force=force)
    model = ExportedModel(adapter)
    function = jax.jit(lambda pixels: dict(zip(OUTPUTS, model(model.weights, pixels), strict=True)))
    with jax.default_matmul_precision("highest"):  # accelerators would otherwise round the factors
        exported = jax.export.export(function, platforms=PLATFORMS)(model.pixels)
    with storage.staged(description) as description_draft, storage.staged(path) as draft:
        draft.write_bytes(exported.serialize())
        description_draft.write_text(json.dumps(model.description(), indent=1) + "\n", encoding="utf-8")
        description.unlink(missing_ok=True)  # so that an old description never meets a new model
