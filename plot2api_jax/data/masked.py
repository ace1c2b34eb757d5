"""Generated pictures with their masks, for the segmenter: drawn once into the cache, and varied for each step."""

import functools
import importlib
import io
import multiprocessing
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from jaxtyping import Shaped, UInt8
from tqdm import tqdm

from plot2api_jax.errors import ConfigError
from plot2api_jax.figure.parts import CANVASES, PARTS, STRIDE, canvas_for, stretched
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Shape
from plot2api_jax.sources.masks import paint
from plot2api_jax.storage import cache_dir, write_whole

# Each style's generator, and the options that make it give shapes.
STYLES: dict[str, tuple[str, dict[str, bool]]] = {
    "chart": ("charts", {}),
    "plate": ("charts", {"plate": True}),
    "sketch": ("sketches", {"shapes": True}),
    "ggplot": ("ggplot_plots", {"shapes": True}),
}
_SHARD = 50
_VERSION = 1  # raise it when a generator or a part changes

Pixels = UInt8[np.ndarray, "height width 3"]


class MaskedPictures:
    """`sources` are like `{"style": "chart", "count": 6000, "seed": 1}`. What the cache lacks is drawn."""

    def __init__(self, sources: Sequence[Mapping[str, Any]], workers: int = 1) -> None:
        shards = [shard for source in sources for shard in _shards(source)]
        missing = [(path, *series) for path, *series, _ in shards if not path.exists()]
        if missing and workers > 1:
            # Forking a process that has JAX's threads can deadlock.
            with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
                list(tqdm(pool.map(_draw_shard, *zip(*missing, strict=True)), total=len(missing), unit="shard"))
        self._by_canvas: dict[tuple[int, int], list[tuple[np.ndarray, np.ndarray]]] = {}
        for path, *series, count in shards:
            for canvas, picture, masks in _read_shard(path, *series)[:count]:
                self._by_canvas.setdefault(canvas, []).append((picture, masks))

    def __len__(self) -> int:
        return sum(map(len, self._by_canvas.values()))

    def batch(self, seed: int, step: int, size: int) -> dict[str, Shaped[np.ndarray, "batch ..."]]:
        """Pictures of one canvas, their masks from 0 to 1, and which parts are known: all, as they were generated."""
        dice = Dice(seed, step)
        canvas = dice.weighted({canvas: len(found) for canvas, found in self._by_canvas.items()})
        found = self._by_canvas[canvas]
        pixels, masks = zip(*(_varied(*found[dice.count(0, len(found) - 1)], dice) for _ in range(size)), strict=True)
        return {
            "pixels": np.stack(pixels),
            "masks": np.stack(masks).transpose(0, 2, 3, 1) * np.float32(1 / 255),
            "known": np.ones((size, len(PARTS)), bool),
        }


def _shards(source: Mapping[str, Any]) -> list[tuple[Path, str, int, int, int]]:
    """Each shard's file, style, seed and first picture, and how many of its pictures are wanted."""
    if source.get("style") not in STYLES or set(source) != {"style", "count", "seed"}:
        raise ConfigError(f"a source of masks needs a style ({', '.join(STYLES)}), a count and a seed, not {source}")
    style, count, seed = source["style"], source["count"], source["seed"]
    folder = cache_dir("masks", f"{style}-{seed}-v{_VERSION}")
    return [(folder / f"{first:06}.npz", style, seed, first, count - first) for first in range(0, count, _SHARD)]


def _draw_shard(path: Path, style: str, seed: int, first: int) -> None:
    module, options = STYLES[style]
    draw = functools.partial(importlib.import_module(f"plot2api_jax.sources.{module}").draw, **options)
    arrays: dict[str, Any] = {"canvases": []}
    for number in range(_SHARD):
        image, _, shapes = draw(seed, first + number)
        if style == "sketch":
            shapes += (Shape("sketch", np.array([(-1, -1), (2, -1), (2, 2), (-1, 2)]) * image.size),)
        canvas = canvas_for(image.size)
        arrays["canvases"].append(CANVASES.index(canvas))
        arrays[f"picture{number}"] = cv2.imencode(".png", stretched(np.asarray(image), canvas))[1]
        arrays[f"masks{number}"] = np.frombuffer(zlib.compress(paint(shapes, image.size, canvas).data, 1), np.uint8)
    content = io.BytesIO()
    np.savez(content, **arrays)
    write_whole(path, content.getvalue())


def _read_shard(path: Path, *series: Any) -> list[tuple[tuple[int, int], np.ndarray, np.ndarray]]:
    def read() -> list[tuple[tuple[int, int], np.ndarray, np.ndarray]]:
        with np.load(path) as shard:
            return [(CANVASES[k], shard[f"picture{i}"], shard[f"masks{i}"]) for i, k in enumerate(shard["canvases"])]

    try:
        return read()
    except OSError, ValueError, EOFError, zipfile.BadZipFile:  # missing, or its checksums fail
        _draw_shard(path, *series)
        return read()


def _varied(picture: np.ndarray, packed: np.ndarray, dice: Dice) -> tuple[Pixels, UInt8[np.ndarray, "parts _ _"]]:
    pixels: Any = cv2.imdecode(picture, cv2.IMREAD_COLOR)
    height, width = pixels.shape[:2]
    masks = np.frombuffer(zlib.decompress(packed.data), np.uint8).reshape(-1, height // STRIDE, width // STRIDE)
    if dice.chance(0.6):
        pixels = pixels[..., dice.rng.permutation(3)]
    if dice.chance(0.03):
        pixels = 255 - pixels
    if dice.chance(0.15):  # a small picture
        small = cv2.resize(
            pixels, None, fx=(shrink := dice.between(0.55, 0.9)), fy=shrink, interpolation=cv2.INTER_AREA
        )
        pixels = cv2.resize(small, (width, height), interpolation=cv2.INTER_CUBIC)
    if dice.chance(0.3):
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, dice.count(45, 95)))[1], 1)
    # A shift moves the picture against the net's coarser grids.
    down, across = dice.count(0, 1), dice.count(0, 1)
    pixels = cv2.copyMakeBorder(pixels, down * STRIDE, 0, across * STRIDE, 0, cv2.BORDER_REPLICATE)[:height, :width]
    masks = np.pad(masks, ((0, 0), (down, 0), (across, 0)))[:, : height // STRIDE, : width // STRIDE]
    return pixels, masks
