"""A model as StableHLO, serialised by `jax.export`, with its description beside it."""

from pathlib import Path

import jax

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.adapters.files import write_described
from plot2api_jax.export.model import OUTPUTS, ExportedModel, check_target

PLATFORMS = ("cpu", "cuda", "rocm", "tpu")


def export_stablehlo(adapter: Adapter, path: Path, force: bool = False) -> None:
    description = path.parent / f"{path.name}.json"
    check_target(path, force)
    check_target(description, force)
    model = ExportedModel(adapter)
    function = jax.jit(lambda pixels: dict(zip(OUTPUTS, model(model.weights, pixels), strict=True)))
    with jax.default_matmul_precision("highest"):  # accelerators would otherwise round the factors
        exported = jax.export.export(function, platforms=PLATFORMS)(model.pixels)
    write_described(path.parent, {path.name: bytes(exported.serialize())}, description.name, model.description())
