"""Finds lines of text and spells them, with the two PP-OCR models that come with RapidOCR.

They are run directly: RapidOCR's own pipeline pads each tick label to 320 pixels, which takes most of its time.
The recogniser runs in 8 bits.
"""

import functools
import importlib.util
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float, UInt8

from plot2api_jax import storage
from plot2api_jax.reading import mosaic
from plot2api_jax.runtime import Program, compiled

_HEIGHT = 48  # of a line, as the recogniser takes it
_DETECTED_PIXELS = (300_000, 560_000)
_FAINTEST = 0.05  # the least likely lettering that the detector looks at
_REACH = (5, 7)  # cells down and across; with less around them, markers pass for letters
_WIDEST = 2400
_BATCH_WIDTH = 960
_loading = {"det": threading.Lock(), "rec": threading.Lock()}

Picture = UInt8[np.ndarray, "_ _ 3"]


class Patch(NamedTuple):
    """A turned rectangle. `angle` is that of its length, in degrees anticlockwise."""

    x: float
    y: float
    length: float
    height: float
    angle: float


class Spelling(NamedTuple):
    text: str
    confidence: float
    places: tuple[float, ...]  # of each character, as a share of the line's length


def _file(kind: str) -> Path:
    # Finding the package does not import it, which would take half a second.
    spec = importlib.util.find_spec("rapidocr")
    assert spec and spec.origin
    return Path(spec.origin).with_name("models") / f"PP-OCRv6_{kind}_small.onnx"


@functools.cache
def _program(kind: str) -> Program:
    if kind == "det":
        return Program(_file(kind))
    return compiled("recogniser", storage.checksum([_file(kind)]), functools.partial(Path, _file(kind)))


def _loaded(kind: str) -> Program:
    with _loading[kind]:
        return _program(kind)


@functools.cache
def _alphabet() -> list[str]:
    return ["", *_loaded("rec").metadata["character"].splitlines(), " "]


def _run(kind: str, pictures: UInt8[np.ndarray, "batch _ _ 3"]) -> np.ndarray:
    return _loaded(kind)(pictures[..., ::-1].transpose(0, 3, 1, 2) / np.float32(127.5) - 1)[0]


def detect(pixels: Picture, lettering: Float[np.ndarray, "_ _"] | None = None) -> list[Patch]:
    """Given how likely each pixel is to be in a word, it looks only near those that may be."""
    size = np.array(pixels.shape[1::-1])
    scaled = np.maximum(np.round(size * np.sqrt(np.clip(size.prod(), *_DETECTED_PIXELS) / size.prod()) / 32), 1) * 32
    shrunk = cv2.resize(pixels, scaled.astype(int).tolist(), interpolation=cv2.INTER_AREA if scaled[0] < size[0] else 2)
    cells = (scaled // mosaic.CELL).astype(int).tolist()
    likely = np.ones(cells[::-1]) if lettering is None else cv2.resize(lettering, cells)
    near = cv2.dilate((likely > _FAINTEST).astype(np.uint8), np.ones(_REACH, np.uint8))
    cores = mosaic.marked(lambda picture: _run("det", picture[None])[0, 0], shrunk, near > 0)
    patches = []
    for outline in cv2.findContours((cores > 0.25).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if cores[top : top + height, left : left + width].max() < 0.5:
            continue
        (x, y), (long, short), angle = cv2.minAreaRect(((outline[:, 0] + 0.5) * size / scaled).astype(np.float32))
        long, short, angle = (long, short, -angle) if long >= short else (short, long, -angle - 90)
        # The detector marks a core of each line, shrunk by about this much on every side.
        rim = 1.6 * (long + 1) * (short + 1) / (long + short + 2) + 1
        patches.append(Patch(x, y, long + rim, short + rim, (angle + 80) % 180 - 80))
    return patches


def spell(lines: Sequence[Picture]) -> list[Spelling]:
    """Lines of like length go through together, each padded with its own last column."""
    widths = [int(np.clip(line.shape[1] * _HEIGHT / line.shape[0] * 0.85, 24, _WIDEST)) for line in lines]
    order = sorted(range(len(lines)), key=widths.__getitem__, reverse=True)
    found: dict[int, Spelling] = {}
    while order:
        widest = widths[order[0]] + -widths[order[0]] % 8
        batch = [i for i in order if widths[i] > 0.75 * widest - 24][: max(_BATCH_WIDTH // widest, 1)]
        order = order[len(batch) :]
        scaled = (cv2.resize(lines[i], (widths[i], _HEIGHT), interpolation=cv2.INTER_CUBIC) for i in batch)
        padded = [cv2.copyMakeBorder(line, 0, 0, 0, widest - line.shape[1], cv2.BORDER_REPLICATE) for line in scaled]
        for i, chances in zip(batch, _run("rec", np.stack(padded)), strict=True):
            found[i] = _decode(chances, widest / widths[i])
    return [found[i] for i in range(len(lines))]


def _decode(chances: Float[np.ndarray, "steps characters"], stretch: float) -> Spelling:
    best = chances.argmax(1)
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    text = "".join(_alphabet()[index] for index in best[steps])
    confidence = float(chances[steps, best[steps]].mean()) if len(steps) else 0.0
    return Spelling(text, confidence, tuple(((steps + 0.5) / len(best) * stretch).tolist()))
