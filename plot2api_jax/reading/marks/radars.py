"""Radars: how far out each ink crosses each spoke."""

import re

import cv2
import numpy as np

from plot2api_jax.figure import Axis, Panel, Series, Table
from plot2api_jax.reading import colours, scales, strokes
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.words import Word, paragraphs

_NUMBER = r"[-$]?\d+(?:[.,]\d+)*[%kKM]?"
_NUMBERS = re.compile(r"[ ,.|]*[-$]?\d[-\d ,.|$%kKM]*")


def read_into(panel: Panel, plot: Plot) -> None:
    """Sets the panel's axes too, since its words stand around it. It is left as it is if there is no radar."""
    left, top, width, height = cv2.boundingRect((plot.mask("polar") > 0.5).astype(np.uint8))
    disc = Box(left, top, left + width, top + height)
    radius = (width + height) / 4

    def offset(word: Word) -> complex:
        box = plot.place_of(word.box)
        return complex(box.x - disc.x, disc.y - box.y)

    free = [
        word
        for word in plot.words
        if not word.used and word.role != "title" and abs(offset(word)) < 1.5 * radius + word.box.width
    ]
    rim = [
        word
        for word in free
        if abs(offset(word)) > 0.85 * radius and (word.role == "x_tick" or not _NUMBERS.fullmatch(word.text))
    ]
    labels = sorted(paragraphs(rim, 0.6), key=lambda word: np.angle(offset(word) * np.exp(0.15j)) % (2 * np.pi))
    in_degrees = sum(word.text.strip("| ").endswith("°") for word in labels) > len(labels) / 2  # a curve, not a radar
    if len(labels) < 3 or radius < 4 * plot.cell or in_degrees:
        return
    count = len(labels)
    turned = np.angle([offset(word) for word in labels]) - np.arange(count) * 2 * np.pi / count
    start = round(float(np.angle(np.exp(1j * turned).sum())) / (np.pi / 2 / count)) * np.pi / 2 / count
    angles = start + np.arange(count) * 2 * np.pi / count
    ticks = [w for w in free if w not in rim and w.role in ("y_tick", "value") and _NUMBERS.fullmatch(w.text)]
    scale = _radial_scale(ticks, [offset(word) for word in ticks], radius)
    found = _outlines(plot, disc, angles)
    if not found:
        return
    for word in rim + ticks:
        word.used = True
    from_east = abs(start) < 1e-6
    noon = int(np.abs(np.angle(np.exp(1j * (angles - np.pi / 2)))).argmin())
    order = list(range(count)) if from_east else [(noon - i) % count for i in range(count)]
    across = scales.relative(count, upright=False)
    across.name_places([labels[i].text for i in order], list(range(count)))
    panel.projection, panel.x, panel.y = (
        "polar",
        Axis(scale="category", categories=across.names),
        scale.axis(upright=False),
    )
    panel.start_angle, panel.clockwise = round(float(np.degrees(angles[order[0]]))) % 360, not from_east
    filled = plot.amount("area") > 0.02 * plot.amount("polar")
    entries = plot.names([ink for ink, _ in found], ("line", "patch", "marker"))
    for (ink, reach), entry in zip(found, entries, strict=True):
        data = Table(place=across.names, value=scale.values(reach[order] * radius))
        series = Series(
            mark="line", data=data, origin=scale.origin, name=entry.name if entry else "", filled=filled or None
        )
        series.colour = plot.ink_code(colours.usual(ink))
        series.dash = entry.dash if entry else "solid"
        series.marker = "circle" if plot.amount("centre", 0.3) > 0.7 * count * len(found) else None
        panel.series.append(series)


def _radial_scale(ticks: list[Word], offsets: list[complex], radius: float) -> scales.Scale:
    """Rings are drawn through the numbers, so these are often misread; the centre is then taken to be 0."""
    found = []
    for word, offset in zip(ticks, offsets, strict=True):
        parts = list(re.finditer(_NUMBER, word.text))
        for part in parts:
            # A number along a radius starts at its ring, rather than being centred on it.
            along = word.box.width * (part.start() / len(word.text) - 0.5)
            found.append(
                (
                    abs(offset + complex(along, -word.size / 2 + along * np.tan(np.angle(offset)) * (len(parts) > 1))),
                    part[0],
                )
            )
    for read in (sorted(found), [(0.0, "0"), *sorted(found)]):
        scale = scales.from_ticks([text for _, text in read], [at for at, _ in read], radius, upright=False, loose=True)
        if scale.numbered and scale.slope > 0 and (len(found) > 3 or abs(scale.pixel(0)) < 0.1 * radius):
            if scale.kind == "linear" and abs(zero := scale.pixel(0)) < 0.1 * radius:
                scale.slope, scale.offset = scale.slope * (1 - zero / np.mean(scale.places[1:])), 0.0
            return scale
    return scales.relative(radius, upright=False)


def _outlines(plot: Plot, disc: Box, angles: np.ndarray) -> list[tuple[colours.Colour, np.ndarray]]:
    """Each ink, and the shares of the radius at which the polygon that runs along most of it has its corners."""
    mask = np.maximum(plot.mask("line"), 0.7 * plot.mask("edge"))
    contrast = np.linalg.norm(plot.pixels.astype(np.float32) - plot.behind, axis=2) * (mask > 0.25) * ~plot.lettered
    ridge = (contrast >= 0.93 * cv2.dilate(contrast, np.ones((3, 3), np.uint8))) & (contrast > 45)
    known = [entry.colour for entry in plot.entries if entry.key != "patch"]
    inks = strokes.inks(plot.pixels[ridge], plot.behind[ridge], max(0.3 * disc.width, 0.04 * ridge.sum()), known)
    ys, xs = np.nonzero(contrast > 35)
    unlike = np.reshape(
        [colours.unlike(plot.pixels[ys, xs], ink, plot.behind[ys, xs], 0.5) for ink in inks], (len(inks), len(xs))
    )
    found: list[tuple[colours.Colour, np.ndarray]] = []
    out = np.linspace(0.02, 1.02, 90)
    for index, ink in enumerate(inks):
        if found and np.ptp(ink) < 20 and ink.min() > 140 and not any(ink is each for each in known):  # the grid
            continue
        own = (unlike.argmin(0) == index) & (unlike[index] < 35)
        evidence = np.zeros(mask.shape, np.float32)
        evidence[ys[own], xs[own]] = 1
        evidence = cv2.GaussianBlur(evidence, (0, 0), 0.006 * disc.width)
        gains = [_sides(evidence, disc, out, a, b) for a, b in zip(angles, np.roll(angles, -1), strict=True)]
        # Twice round, so that the first corner is chosen with the last side in view.
        best, steps = np.zeros(len(out)), []
        for gain in gains * 2:
            steps.append((best[:, None] + gain).argmax(0))
            best = (best[:, None] + gain).max(0)
        path = [int(best.argmax())]
        for step in reversed(steps):
            path.append(int(step[path[-1]]))
        corners = np.roll(path[::-1][len(angles) // 2 :][: len(angles)], len(angles) // 2)
        if (
            best.max() / len(steps) > 0.12
            and np.median(out[corners]) > 0.05
            and not any(np.abs(out[corners] - other).mean() < 0.012 for _, other in found)
        ):
            found.append((ink, out[corners]))
    return found


def _sides(evidence: np.ndarray, disc: Box, out: np.ndarray, first: float, second: float) -> np.ndarray:
    """The mean evidence along the straight line from each radius on one spoke to each on the next."""
    along = np.linspace(0.05, 0.95, 10)
    ends = out[:, None, None] * np.exp(1j * first) * (1 - along) + out[None, :, None] * np.exp(1j * second) * along
    x, y = disc.x + ends.real * disc.width / 2, disc.y - ends.imag * disc.height / 2
    rows, columns = np.clip(y, 0, len(evidence) - 1).astype(int), np.clip(x, 0, evidence.shape[1] - 1).astype(int)
    return evidence[rows, columns].mean(2)
