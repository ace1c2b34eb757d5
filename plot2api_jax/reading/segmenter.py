"""Which part of a chart each cell of a picture shows."""

import functools
import threading
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float32, UInt8

from plot2api_jax.adapters.segmenter_files import FILE, SHIPPED, SavedSegmenter, load_segmenter
from plot2api_jax.runtime import Model, Program, compiled, digest

_loading = threading.Lock()


def segment(
    pixels: UInt8[np.ndarray, "height width 3"], folder: str | Path | None = None
) -> Float32[np.ndarray, "rows columns parts"]:
    """Each part's probability in each cell of 4 pixels, by the segmenter in `folder` or the one that ships.

    Both sides are multiples of 32. The first picture of each size takes seconds, once on a machine, so keep to a few
    sizes. Threads may call this at once.
    """
    folder = SHIPPED if folder is None else Path(folder)
    with _loading:
        program = _program(folder.absolute(), _edition(folder / FILE), pixels.shape)
    return program(pixels[None])[0][0]


def _edition(file: Path) -> tuple[int, ...]:
    """Changes when a training run saves newer weights in the same place."""
    status = file.stat() if file.is_file() else None
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else ()


@functools.lru_cache(maxsize=4)
def _program(folder: Path, edition: tuple[int, ...], shape: tuple[int, ...]) -> Program:
    saved = load_segmenter(folder)
    key = f"{saved.settings} {digest(saved.weights)}"
    return compiled(f"segmenter-{shape[1]}x{shape[0]}", key, functools.partial(_model, saved, shape))


def _model(saved: SavedSegmenter, shape: tuple[int, ...]) -> Model:
    import jax

    from plot2api_jax.models.segmenter import Segmenter, SegmenterSpec

    segmenter = Segmenter(SegmenterSpec.from_dict(saved.settings))

    def probabilities(weights: Any, pixels: Any) -> list[Any]:
        return [jax.nn.sigmoid(segmenter.logits(weights, pixels))]

    return Model(probabilities, saved.weights, np.zeros((1, *shape), np.uint8))
