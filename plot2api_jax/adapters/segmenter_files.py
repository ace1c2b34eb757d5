"""A segmenter on disk: one safetensors file of float16 weights, with its settings in the metadata."""

import dataclasses
import functools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from plot2api_jax import storage
from plot2api_jax.errors import AdapterError

FORMAT_VERSION = 1
FILE = "segmenter.safetensors"
SHIPPED = Path(__file__).parent / "segmenter"


@dataclasses.dataclass(frozen=True)
class SavedSegmenter:
    settings: dict[str, Any]  # the fields of a `SegmenterSpec`
    weights: dict[str, np.ndarray]  # float32, by path
    step: int

    @property
    def parts(self) -> tuple[str, ...]:
        """What each output marks."""
        return tuple(self.settings["parts"])


def save_segmenter(saved: SavedSegmenter, folder: Path) -> None:
    record = {"version": FORMAT_VERSION, "settings": saved.settings, "step": saved.step}
    halves = {path: np.ascontiguousarray(array, np.float16) for path, array in saved.weights.items()}
    folder.mkdir(parents=True, exist_ok=True)
    storage.write_whole(folder / FILE, safetensors.numpy.save(halves, {"segmenter": json.dumps(record)}))


def load_segmenter(folder: Path = SHIPPED) -> SavedSegmenter:
    path = folder / FILE
    if not path.is_file():
        raise AdapterError(f"{folder} holds no {FILE}")
    try:
        with safe_open(path, "numpy") as file:
            record = json.loads(file.metadata()["segmenter"])
            if record["version"] != FORMAT_VERSION:
                raise AdapterError(f"{path} has format {record['version']!r}, and this release reads {FORMAT_VERSION}")
            weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        return SavedSegmenter(record["settings"], weights, record["step"])
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise AdapterError(f"{path} is damaged, or is not a segmenter") from error


def jitted_segmenter(saved: SavedSegmenter) -> Callable[[Any], Any]:
    """uint8 pixels (batch, height, width, 3) to logits (batch, height / 4, width / 4, parts), through JAX."""
    import jax

    from plot2api_jax.models.segmenter import Segmenter, SegmenterSpec

    model = Segmenter(SegmenterSpec.from_dict(saved.settings))
    return functools.partial(jax.jit(model.logits), jax.device_put(saved.weights))
