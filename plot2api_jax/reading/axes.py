"""A panel's scales, from the words around it."""

import dataclasses
import itertools
from collections.abc import Sequence

import numpy as np

from plot2api_jax.reading import colours, numbers, scales
from plot2api_jax.reading.boxes import Box, stretches
from plot2api_jax.reading.plot import Shades
from plot2api_jax.reading.profiles import profile
from plot2api_jax.reading.scales import Scale
from plot2api_jax.reading.scene import Scene
from plot2api_jax.reading.surroundings import Surround, tick_labels
from plot2api_jax.reading.words import Word


def read_scale(scene: Scene, own: Surround, role: str) -> Scale:
    box, upright = own.box, role != "x_tick"
    words = own[role]
    if not upright:  # ticks on both sides say the same, or are two scales
        below = [word for word in words if word.box.y > box.y]
        words = below if len(below) >= len(words) / 2 else [word for word in words if word not in below]
    margin = 4 * scene.cell
    words = [word for word in words if word.box.gaps(box)[upright] < margin]
    inside = [word for word in words if box.grown(-word.size).holds(word.box.x, word.box.y)]
    if len(inside) < len(words) / 2:  # labels of marks, which the masks took for ticks
        words = [word for word in words if word not in inside]
        for word in inside:
            word.role = "value"
    for word in words:
        word.used = True
    labels = tick_labels(words if upright else [part for word in words for part in _parted(word)], upright=upright)
    angle = float(np.median([word.angle for word in labels] or [0]))
    start, length = (box.top, box.height) if upright else (box.left, box.width)
    places = np.array([word.box.y if upright else word.box.x for word in labels]) - start
    marks = _tick_marks(scene, box, role) if labels and not scene.sketched else np.empty(0)
    if not upright and 10 < abs(angle) < 80:
        places = _turned_places(labels, angle, marks, box)
    if len(marks):
        nearest = marks[np.abs(places[:, None] - marks).argmin(1)]
        places = np.where(np.abs(nearest - places) <= 0.3 * np.median([word.size for word in labels]), nearest, places)
    order = np.argsort(places)
    order = order[np.diff(places[order], prepend=-np.inf) > 1]
    texts = [labels[i].text.rstrip("-_ ") for i in order]  # a tick mark may be read as a dash
    raised = [labels[i].raised or labels[i].text[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹" for i in order]
    scale = scales.from_ticks(
        texts, places[order].tolist(), length, upright=upright, raised=raised, loose=scene.sketched
    )
    if (
        scene.sketched and scale.numbered and (scale.slope > 0) == upright
    ):  # a misreading, more likely than a reversed axis
        scale = scales.relative(length, upright=upright)
    scale.widths = {} if upright or angle else {float(places[i]): labels[i].box.width for i in order}
    scale.rotation = round(angle / 15) * 15.0
    corner = Box(box.left, box.top, box.left, box.top) if upright else Box(box.right, box.bottom, box.right, box.bottom)
    for word in own["offset"]:
        if scale.kind == "linear" and not word.used and word.box.distance(corner) < 3 * word.size and role != "y2_tick":
            times = float("1e" + word.text.replace("−", "-").partition("e" if "e" in word.text else "10")[2])  # noqa: RUF001
            scale.slope, scale.offset, word.used = scale.slope * times, scale.offset * times, True
    return scale


def _parted(word: Word) -> list[Word]:
    """Numbers that touch are read as one word. They are evenly spaced."""
    texts = [] if word.angle else numbers.run_on(word.text)
    sides = np.linspace(word.box.left, word.box.right, len(texts) + 1).tolist()
    boxes = (word.box._replace(left=left + 1, right=right - 1) for left, right in itertools.pairwise(sides))
    return [dataclasses.replace(word, text=text, box=box) for text, box in zip(texts, boxes, strict=True)] or [word]


def _tick_marks(scene: Scene, box: Box, role: str) -> np.ndarray:
    """Where short strokes stick out of the side."""
    strips = {
        "x_tick": Box(box.left - 2, box.bottom + 2, box.right + 2, box.bottom + 4),
        "y_tick": Box(box.left - 4, box.top - 2, box.left - 2, box.bottom + 2),
        "y2_tick": Box(box.right + 2, box.top - 2, box.right + 4, box.bottom + 2),
    }
    strip = scene.pixels[strips[role].slices]
    if not strip.size:
        return np.empty(0)
    inked = (colours.apart(strip, scene.paper) > 60).all(0 if role == "x_tick" else 1)
    return np.array([(start + end) / 2 - 2 for start, end in stretches(inked) if end - start <= 4])


def _turned_places(labels: Sequence[Word], angle: float, marks: np.ndarray, box: Box) -> np.ndarray:
    """A slanted label has its middle or its upper end at the tick: whichever meets the marks, or is more even."""
    middles = np.array([word.box.x for word in labels]) - box.left
    ends = np.array([word.box.right if angle > 0 else word.box.left for word in labels]) - box.left

    def fault(places: np.ndarray) -> float:
        if len(marks):
            return float(np.abs(places[:, None] - marks).min(1).mean())
        return float(np.std(np.diff(np.sort(places))) if len(places) > 2 else 0) + 0.1 * abs(
            places.min() + places.max() - box.width
        )

    return min((middles, ends), key=fault)


def read_shades(scene: Scene, bar: Surround) -> Shades:
    upright = bar.box.height > bar.box.width
    inner = (
        bar.box.grown(-0.3 * bar.box.width, scene.cell) if upright else bar.box.grown(scene.cell, -0.3 * bar.box.height)
    )
    inner = Box(*np.round(np.clip(inner, 0, scene.box[2:] * 2)).tolist())
    pixels = scene.pixels[inner.slices]
    line = profile(pixels if upright else pixels.swapaxes(0, 1))
    # The bar ends at the last jump in colour near each end of the mask.
    jumps, reach = colours.apart(line[1:], line[:-1]) > 10, round(2.2 * scene.cell)
    first = max(np.flatnonzero(jumps[:reach]), default=round(scene.cell)) + 1
    last = len(jumps) - max(np.flatnonzero(jumps[::-1][:reach]), default=round(scene.cell))
    side = ("top", "bottom", inner.top) if upright else ("left", "right", inner.left)
    bar.box = bar.box._replace(**{side[0]: side[2] + first, side[1]: side[2] + last})
    return Shades(line[first:last], read_scale(scene, bar, "y_tick" if upright else "x_tick"))
