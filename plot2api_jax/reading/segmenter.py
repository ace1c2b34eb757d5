"""Which part of a chart each cell of a picture shows."""

import functools
import math
import threading
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float32, UInt8

from plot2api_jax.adapters.segmenter_files import FILE, SHIPPED, SavedSegmenter, load_segmenter
from plot2api_jax.figure.parts import STRIDE
from plot2api_jax.runtime import Model, Program, compiled, digest

_MULTIPLE = 32
_loading = threading.Lock()


def segment(
    pixels: UInt8[np.ndarray, "height width 3"], folder: str | Path | None = None
) -> Float32[np.ndarray, "rows columns parts"]:
    """Each part's probability in each cell of 4 pixels, by the segmenter in `folder` or the one that ships.

    A side that is not a multiple of 32 is filled up with white. Threads may call this at once.
    """
    folder = SHIPPED if folder is None else Path(folder)
    with _loading:
        program = _program(folder.absolute(), _edition(folder / FILE))
    height, width = pixels.shape[:2]
    canvas = np.pad(pixels, ((0, -height % _MULTIPLE), (0, -width % _MULTIPLE), (0, 0)), constant_values=255)
    return program(canvas[None])[0][0, : math.ceil(height / STRIDE), : math.ceil(width / STRIDE)]


def _edition(file: Path) -> tuple[int, ...]:
    """Changes when a training run saves newer weights in the same place."""
    status = file.stat() if file.is_file() else None
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else ()


@functools.lru_cache(maxsize=2)
def _program(folder: Path, edition: tuple[int, ...]) -> Program:
    saved = load_segmenter(folder)
    key = f"{saved.settings} {digest(saved.weights)}"
    return compiled("segmenter", key, functools.partial(_model, saved))


def _model(saved: SavedSegmenter) -> Model:
    import jax

    from plot2api_jax.models.segmenter import Segmenter, SegmenterSpec

    segmenter = Segmenter(SegmenterSpec.from_dict(saved.settings))

    def probabilities(weights: Any, pixels: Any) -> list[Any]:
        return [jax.nn.sigmoid(segmenter.logits(weights, pixels))]

    shape = jax.export.symbolic_shape(f"1, {_MULTIPLE} * rows, {_MULTIPLE} * columns, 3")
    return Model(probabilities, saved.weights, jax.ShapeDtypeStruct(shape, np.uint8))
