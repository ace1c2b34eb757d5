"""Pies and donuts: the colours around a ring, and the words beside each slice."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours, numbers, printed
from plot2api_jax.reading.boxes import Box, stretches
from plot2api_jax.reading.marks.blocks import fill_of
from plot2api_jax.reading.marks.drawn_blocks import ink_of
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.profiles import Run, profile, runs
from plot2api_jax.reading.words import Word, paragraphs

_STEPS, _RADII = 720, 60
_TRAILING = re.compile(r"(.*?)[\s:,(]*([$€£]?\d[\d.,]*\s?%?)\)?", re.DOTALL)


def unrolled(plane: np.ndarray, box: Box, steps: int = _STEPS, radii: int = _RADII) -> np.ndarray:
    """The ellipse in a box as rows of angles, anticlockwise from three o'clock, and columns of radii."""
    angles, out = (np.arange(steps)[:, None] + 0.5) * 2 * np.pi / steps, (np.arange(radii) + 0.5) / radii
    x, y = box.x + np.cos(angles) * out * box.width / 2, box.y - np.sin(angles) * out * box.height / 2
    where = (x - 0.5).astype(np.float32), (y - 0.5).astype(np.float32)
    return cv2.remap(plane, *where, cv2.INTER_NEAREST if plane.ndim == 3 else cv2.INTER_LINEAR, borderMode=1)


def read(plot: Plot) -> list[Series]:
    disc = _disc(plot)
    wedge, edge = (unrolled(plot.mask(part), disc) for part in ("wedge", "edge"))
    pixels, wordy = unrolled(plot.pixels, disc), unrolled(plot.wordy.astype(np.float32), disc) > 0.3
    solid = np.flatnonzero(np.median(wedge, axis=0) > 0.5)
    if not len(solid):
        return []
    if not plot.scene.sketched:
        painted = np.flatnonzero((colours.apart(pixels, plot.paper) > 8).mean(0) > 0.6)
        solid = painted if len(painted) > 5 else solid
    inner, outer = int(solid[0]), int(solid[-1]) + 1
    exploded = (colours.apart(pixels[:, (inner + outer) // 2], plot.paper) < 8).mean() > 0.035
    inner = inner if inner > (0.3 if exploded else 0.2) * _RADII else 0
    changes = (colours.apart(pixels[:, 3:], pixels[:, :-3]) > 20).mean(0)[inner + 6 : outer - 9]
    splits = (
        [inner + 8 + int(changes.argmax())] if len(changes) and changes.max() > 0.7 and not plot.scene.sketched else []
    )
    found: list[Series] = []
    for start, end in reversed(list(zip([inner, *splits], [*splits, outer], strict=True))):
        ring = slice(max(start + 2, round(0.35 * end)), end - 2)
        slices = (
            _drawn(plot, disc, edge[:, round(0.2 * end) : end - 2])
            if plot.scene.sketched
            else _painted(plot, pixels[:, ring], edge[:, ring], wordy[:, ring])
        )
        if slices:
            series = _series(plot, disc, slices, (start / _RADII, end / _RADII if found else 9))
            series.hole = round(inner / outer * 20) / 20
            found.append(series)
    return found


def _disc(plot: Plot) -> Box:
    chosen = plot.mask("wedge") > 0.5
    if not plot.scene.sketched:
        painted = (cv2.dilate(plot.mask("wedge"), np.ones((5, 5), np.uint8)) > 0.3) & (
            colours.apart(plot.pixels, plot.paper) > 8
        )
        chosen = (
            cv2.morphologyEx(painted.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
            if painted.sum() > 0.5 * chosen.sum()
            else chosen
        )
    left, top, width, height = cv2.boundingRect(chosen.astype(np.uint8))
    box = Box(left, top, left + width, top + height)
    if not plot.scene.sketched:
        return box
    # Strokes that a hand draws to the middle meet somewhere near it.
    edges = cv2.GaussianBlur(plot.mask("edge"), (0, 0), 0.04 * width + 1)
    middle = box.grown(-0.36 * width, -0.36 * height)
    _, peak, _, (x, y) = cv2.minMaxLoc(edges[middle.slices])
    shift = (round(middle.left) + x - box.x, round(middle.top) + y - box.y) if peak > 0.25 else (0, 0)
    return box.moved(*shift).grown(-max(map(abs, shift)))


def _painted(plot: Plot, ring: np.ndarray, edge: np.ndarray, wordy: np.ndarray) -> list[Run]:
    line = profile(ring, wordy)
    first = int(colours.apart(line, np.roll(line, 2, axis=0)).argmax())
    found = runs(np.roll(line, -first, axis=0), shortest=2, bridge=8, tolerance=9)
    found = [Run(run.start + first, run.end + first, run.colour) for run in found]
    seen = np.array([run.colour for run in found])
    slices: list[Run] = []
    for run in found:
        gap = colours.apart(run.colour, plot.paper) < 8 and run.end - run.start < 0.07 * _STEPS
        rows = np.arange(int(run.start), int(np.ceil(run.end))) % _STEPS
        mottled = len(rows) < 25 and (colours.apart(ring[rows], run.colour) < 25).mean() < 0.4
        # A sliver is a border, unless the legend has its colour and no other slice has that more nearly.
        keyed = any(
            colours.apart(run.colour, entry.colour) <= min(colours.apart(seen, entry.colour).min(), 20)
            for entry in plot.entries
        )
        if gap or mottled or (run.end - run.start < 5 and not keyed):
            continue
        if slices and colours.apart(slices[-1].colour, run.colour) < 10:
            run = run._replace(start=slices.pop().start)
        slices.append(run)
    if (
        len(slices) > 1
        and colours.apart(slices[0].colour, slices[-1].colour) < 6
        and slices[-1].end - _STEPS > slices[0].start - 3
    ):
        slices = [Run(slices[-1].start - _STEPS, slices[0].end, slices[0].colour), *slices[1:-1]]
    borders = _borders(edge)
    if len(slices) == 1 < len(borders):  # all of one colour, or hollow
        return [Run(a, b, slices[0].colour) for a, b in zip(borders, [*borders[1:], borders[0] + _STEPS], strict=True)]
    after = [*slices[1:], *(run._replace(start=run.start + _STEPS) for run in slices[:1])]
    ends = [(run.end + following.start) / 2 for run, following in zip(slices, after, strict=True)]
    return [
        Run(start, end, run.colour)
        for run, start, end in zip(slices, [ends[-1] - _STEPS, *ends] if ends else [], ends, strict=False)
    ]


def _borders(edge: np.ndarray) -> list[float]:
    """The angles at which an edge runs outwards."""
    along = cv2.dilate(np.tile(edge[:, : -len(edge[0]) // 6], (3, 1)), np.ones((15, 1), np.uint8))
    along = np.sqrt(np.prod([half.mean(1) for half in np.array_split(along, 2, axis=1)], axis=0))  # both halves
    floor = float(np.percentile(along, 20))
    found = stretches(along > floor + max(0.15, 0.42 * (along.max() - floor)))
    return [middle - _STEPS for start, end in found if _STEPS <= (middle := (start + end) / 2) < 2 * _STEPS]


def _drawn(plot: Plot, disc: Box, edge: np.ndarray) -> list[Run]:
    ink = unrolled(ink_of(plot).astype(np.float32), disc)[:, round(0.2 * _RADII) :][:, : edge.shape[1]]
    borders = _borders(np.minimum(2 * cv2.dilate(edge, np.ones((9, 1), np.uint8)), ink[:, : edge.shape[1]])) or [
        _STEPS / 4
    ]
    found = []
    for start, end in zip(borders, [*borders[1:], borders[0] + _STEPS], strict=True):
        angle = (start + end) * np.pi / _STEPS
        x, y = disc.x + 0.3 * disc.width * np.cos(angle), disc.y - 0.3 * disc.height * np.sin(angle)
        found.append(Run(start, end, fill_of(plot, Box(x, y, x, y).grown(0.06 * disc.width))))
    return found


def _series(plot: Plot, disc: Box, slices: list[Run], radii: tuple[float, float]) -> Series:
    entries = plot.names([run.colour for run in slices], ("patch", "marker", "line"))
    order = [plot.entries.index(entry) for entry in entries if entry]
    top = min(range(len(slices)), key=lambda i: abs((slices[i].start - _STEPS / 4 + _STEPS / 2) % _STEPS - _STEPS / 2))
    at_noon = abs((slices[top].start - _STEPS / 4 + _STEPS / 2) % _STEPS - _STEPS / 2) < (
        25 if plot.scene.sketched else 3
    )
    clockwise = np.median(np.diff(order)) < 0 if len(order) > 2 else at_noon
    east = min(range(len(slices)), key=lambda i: abs((slices[i].start + _STEPS / 2) % _STEPS - _STEPS / 2))
    first = top - clockwise if at_noon else east
    if len(order) == len(slices):
        first = int(np.argmin(order))
    turn = [(first + (-i if clockwise else i)) % len(slices) for i in range(len(slices))]
    slices, entries = [slices[i] for i in turn], [entries[i] for i in turn]
    shares = np.array([run.end - run.start for run in slices]) / _STEPS * 100
    names, texts = _words(plot, disc, slices, shares, radii)
    data = Table(place=[entry.name if entry and not name else name for entry, name in zip(entries, names, strict=True)])
    data.value = [float(round(share, 0 if plot.scene.sketched else 1)) for share in shares]
    codes = [plot.ink_code(run.colour) for run in slices]
    data.colour = (
        [str(code) for code in codes] if all(codes) and max(colours.group([run.colour for run in slices], 8)) else []
    )
    series = Series(mark="pie", data=data, origin="relative", clockwise=bool(clockwise))
    series.start_angle = round((slices[0].end if clockwise else slices[0].start) * 360 / _STEPS / 5) * 5 % 360
    _print(series, texts, shares, 12 if plot.scene.sketched else 3)
    return series


def _words(
    plot: Plot, disc: Box, slices: Sequence[Run], shares: np.ndarray, radii: tuple[float, float]
) -> tuple[list[str], list[str]]:
    """Each slice's name and printed number."""

    def polar(word: Word) -> tuple[float, float]:
        box = plot.place_of(word.box)
        near = np.clip((disc.x, disc.y), box[:2], box[2:]) if not disc.holds(box.x, box.y) else (box.x, box.y)
        x, y = ((near[0] + box.x) / 2 - disc.x) / disc.width * 2, (disc.y - (near[1] + box.y) / 2) / disc.height * 2
        return float(np.arctan2(y, x) / 2 / np.pi * _STEPS), float(
            np.hypot((near[0] - disc.x) / disc.width, (near[1] - disc.y) / disc.height) * 2
        )

    def costs(words: Sequence[Word]) -> np.ndarray:
        angles = np.array([polar(word)[0] for word in words])
        middles, halves = np.array([((run.start + run.end) / 2, (run.end - run.start) / 2) for run in slices]).T[
            ..., None
        ]
        away = np.abs((angles - middles + _STEPS / 2) % _STEPS - _STEPS / 2)
        return (np.maximum(away - halves, 0) + 0.1 * away) / 40

    near = [
        word
        for word in plot.words
        if not word.used and word.role != "title" and max(radii[0] - 0.05, 0.12) < polar(word)[1] < min(radii[1], 1.7)
    ]
    years = [word for word in near if polar(word)[1] > 0.95 and re.fullmatch(r"(19|20)\d\d", word.text)]
    figures = [word for word in near if numbers.parse(word.text.strip("()")) and (len(years) < 2 or word not in years)]
    agree = [[printed.agrees(numbers.parse(word.text.strip("()")), share, 1.5) for word in figures] for share in shares]
    texts = [
        word.text.strip("()") if word else ""
        for word in printed.attach(plot, costs(figures) - np.reshape(agree, (len(slices), -1)), figures, 1.5)
    ]
    lines = [word for word in near if not word.used and (word.role != "note" or polar(word)[1] < 1.25)]
    labels = paragraphs(lines, 0.6)
    names = [word.text if word else "" for word in printed.attach(plot, costs(labels), labels, 1.2)]
    for line in lines:
        line.used = any(label.used and label.box.shared(line.box) for label in labels)
    split = [_TRAILING.fullmatch(name) for name in names]
    if not any(texts) and sum(bool(match and match[1]) for match in split) > 0.6 * len(names):
        return names, [match[2] if match else "" for match in split]
    return names, texts


def _print(series: Series, texts: Sequence[str], shares: np.ndarray, slack: float) -> None:
    """Printed numbers, percentages or amounts, replace the angles where they are in proportion to them."""
    read = [numbers.parse(text) if text else None for text in texts]
    ratios = [number.value / share for number, share in zip(read, shares, strict=True) if number and number.value > 0]
    if not ratios:
        return
    ratio = float(np.median(ratios))
    ratio = (
        1.0 if abs(ratio - 1) < 0.08 or (all("%" in text for text in texts if text) and abs(ratio - 1) < 0.3) else ratio
    )
    agreed = [printed.agrees(number, share * ratio, slack * ratio) for number, share in zip(read, shares, strict=True)]
    if sum(agreed) >= 0.5 * len(ratios):
        measured = [numbers.rounded(share * ratio, 0.2 * ratio) for share in shares]
        series.data.value = [
            n.value if n and good else value for n, good, value in zip(read, agreed, measured, strict=True)
        ]
        series.origin = "printed" if all(agreed) else "measured"
    if any(text and text in str(name) for text, name in zip(texts, series.data.place, strict=True)):
        return
    values = np.array(series.data.value, float)
    series.value_format = numbers.shared_format(texts, (values / values.sum() * 100).tolist())
    if not series.value_format:
        series.data.label = list(texts)
