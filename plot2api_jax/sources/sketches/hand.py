"""Turns exact shapes into the imperfect strokes of one person. A plot is about 400 page units wide."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches.geometry import around, chords, closed, path_length, resample
from plot2api_jax.sources.sketches.outlines import Outline
from plot2api_jax.sources.sketches.style import Colour, Style


class Stroke(NamedTuple):
    points: np.ndarray
    colour: Colour
    weight: float  # relative to the pen's width
    shading: bool = False


class Wash(NamedTuple):
    """Translucent colour under the strokes: a highlighter's track or, with no width, a flat polygon."""

    points: np.ndarray
    colour: Colour
    opacity: float
    width: float


class Letter(NamedTuple):
    character: str
    font: str
    centre: np.ndarray
    size: float
    degrees: float
    colour: Colour


class Hand:
    """Records what is drawn, so that the page can be framed around it afterwards."""

    def __init__(self, dice: Dice, style: Style) -> None:
        self.dice = dice
        self.style = style
        self.strokes: list[Stroke] = []
        self.washes: list[Wash] = []
        self.letters: list[Letter] = []
        self.outlines: list[Outline] = []
        self._part: str | None = None
        self._tremor = dice.pick(0.2, 0.3, 0.45, 0.8) if style.tool == "mouse" else 0.2
        self._lifts_at_corners = dice.chance(0.15 if style.tool == "mouse" else 0.45)
        self._retracing = dice.pick(0, 0, 0, 0.35) if not style.digital else 0
        self._hatch_angle = dice.pick(-0.8, -0.8, -0.6, -1.05, 0.75, -0.15)
        self._hatch_spacing = dice.between(7, 19)
        self._scribble_angle = dice.pick(self._hatch_angle, self._hatch_angle, 1.55, 0)
        self._scribble_share = dice.pick(0.2, 0.38, 0.38, 0.6)
        self._wash_opacity = min(1, dice.between(0.3, 1.1))

    @contextmanager
    def drawing(self, part: str | None) -> Iterator[None]:
        """Within this, every stroke is a piece of `part`."""
        before, self._part = self._part, part
        yield
        self._part = before

    def cover(self, part: str, polygon: np.ndarray) -> None:
        """Note that `part` covers the polygon. This leaves no ink."""
        self.outlines.append(Outline(part, polygon))

    def trace(self, points: np.ndarray, colour: Colour | None = None, weight: float = 1) -> None:
        """Put ink exactly along the points."""
        self.strokes.append(Stroke(points, colour or self.style.ink, weight))
        if self._part:
            self.outlines.append(Outline(self._part, points, weight))

    def curve(self, points: ArrayLike, colour: Colour | None = None, weight: float = 1) -> None:
        """One freehand stroke."""
        path = np.asarray(points, float)
        weight = 1 if self.style.tool == "mouse" else weight
        self.trace(self._wobble(path), colour, weight)
        if self.dice.chance(self._retracing):
            self.trace(self._wobble(path), colour, weight * 0.8)

    def line(self, start: ArrayLike, end: ArrayLike, colour: Colour | None = None, weight: float = 1) -> None:
        """A straight stroke that overshoots or falls short."""
        ends = np.array([start, end], float)
        length = path_length(ends) + 1e-6
        miss = self.dice.rng.normal(0.3, 1, (2, 1)) * min(1.6, length / 18) * self.style.sloppiness
        ends += miss * (ends - ends[::-1]) / length
        if self.style.ruled:
            self.trace(resample(ends, 12), colour, weight)
        else:
            self.curve(ends, colour, weight)

    def corners(self, points: ArrayLike, colour: Colour | None = None, weight: float = 1) -> None:
        """Straight sides, in one stroke or in one stroke each."""
        path = np.asarray(points, float)
        if self.style.ruled:
            self.trace(path, colour, weight)
        elif self._lifts_at_corners:
            for start, end in pairwise(path):
                self.line(start, end, colour, weight)
        else:
            self.curve(path + self.dice.rng.normal(0, 1.1 * self.style.sloppiness, path.shape), colour, weight)

    def dashes(self, points: ArrayLike, colour: Colour | None = None, weight: float = 1) -> None:
        path = resample(self._wobble(np.asarray(points, float)), 2)
        dash, start = self.dice.count(2, 6), 0
        if self._part:
            self.outlines.append(Outline(self._part, path, weight))
        while start < len(path) - 1:
            stop = start + dash + self.dice.count(0, 2)
            self.strokes.append(
                Stroke(path[start:stop] + self.dice.rng.normal(0, 0.4, 2), colour or self.style.ink, weight)
            )
            start = stop + self.dice.count(2, 3) + int(self.style.width / 2)

    def ring(self, centre: ArrayLike, radius: float, colour: Colour | None = None, weight: float = 1) -> None:
        """A circle that, unless snapped, is lopsided and does not quite close."""
        dice, samples = self.dice, int(12 + radius / 2)
        if self.style.ruled and radius > 20:
            self.trace(around(centre, radius, np.linspace(0, 2 * np.pi, samples)), colour, weight)
            return
        angles = dice.between(0, 6.3) + np.linspace(0, 2 * np.pi + dice.between(-0.06, 0.4), samples)
        unevenness = (0.024 if radius > 20 else 0.11) * self.style.sloppiness
        self.trace(around(centre, radius * (1 + unevenness * dice.drift(samples, 4)), angles), colour, weight)

    def arrowhead(self, tail: ArrayLike, tip: ArrayLike, colour: Colour | None = None, size: float = 10) -> None:
        dx, dy = np.asarray(tail) - tip
        angles = np.arctan2(-dy, dx) + np.array([-1, 1]) * self.dice.rng.uniform(0.35, 0.75, 2)
        barbs = around(tip, size * self.dice.rng.uniform(0.7, 1.3, 2), angles)
        self.trace(np.array([barbs[0], tip, barbs[1]]) + self.dice.rng.normal(0, 0.5, 2), colour)

    def point(self, centre: np.ndarray, shape: str, size: float, colour: Colour | None = None) -> None:
        """One data point; `size` is its radius."""
        size *= self.dice.between(0.75, 1.25)
        self.marker(centre, shape, size, colour)
        spread = size * {"speck": 0.5, "dash": 1.2, "dot": 1.7}.get(shape, 2.4)
        self.outlines.append(Outline("point", centre[None], 1, spread))

    def marker(self, centre: np.ndarray, shape: str, size: float, colour: Colour | None = None) -> None:
        dice = self.dice
        if shape == "ring":
            self.ring(centre, size * 1.2, colour, 0.9)
        elif shape == "dot":
            blob = around(centre, size * dice.rng.uniform(0.7, 1, 10), np.linspace(0, 2 * np.pi, 10))
            self.washes.append(Wash(blob, colour or self.style.ink, self.style.opacity, 0))
            self.trace(blob, colour, 0.8)
        elif shape == "speck":
            self.trace(
                centre + dice.rng.normal(0, 0.6, (2, 2)), colour, dice.between(1.2, 1.7) + 0.8 / self.style.width
            )
        elif shape == "dash":
            self.trace(around(centre, np.array([-0.7, 0.7]) * size, dice.rng.normal(0.6, 0.5)), colour, 1.25)
        elif shape in ("cross", "plus"):
            for angle in np.array([0, np.pi / 2]) + (np.pi / 4 if shape == "cross" else 0):
                self.trace(
                    around(centre, dice.rng.normal([-1.4, 1.4], 0.2) * size, dice.rng.normal(angle, 0.15)), colour
                )
        else:
            angles = np.linspace(0, 2 * np.pi, 4) + np.pi / 2 if shape == "triangle" else np.arange(1, 10, 2) * 0.785
            self.trace(around(centre, size * 1.5, angles) + dice.rng.normal(0, 0.5, (len(angles), 2)), colour, 0.9)

    def fill(self, polygon: np.ndarray, texture: str, colour: Colour) -> None:
        """Fill a shape; the texture "empty" leaves it alone."""
        dice = self.dice
        if texture == "solid":
            edge = closed(polygon) if self.style.ruled else self._wobble(closed(polygon))
            self.washes.append(Wash(edge, colour, self._wash_opacity, 0))
        elif texture in ("hatch", "backhatch", "crosshatch"):
            for turn in {"hatch": [0.0], "backhatch": [1.6], "crosshatch": [0.0, 1.6]}[texture]:
                for chord in chords(polygon, self._hatch_angle + turn + dice.rng.normal(0, 0.08), self._hatch_spacing):
                    self.strokes.append(Stroke(self._flick(chord), colour, dice.between(0.65, 0.95), shading=True))
        elif texture == "scribble":
            for zigzag in self._zigzags(polygon, self._scribble_angle, self._hatch_spacing * self._scribble_share):
                self.strokes.append(Stroke(zigzag, colour, 0.9, shading=True))
        elif texture == "highlight":
            width = dice.between(5, 9)
            inner = polygon + np.clip(polygon.mean(axis=0) - polygon, -width / 3, width / 3)
            for zigzag in self._zigzags(inner, dice.pick(self._hatch_angle, 1.5), width * 0.45):
                self.washes.append(Wash(zigzag, colour, self._wash_opacity * 0.8, width))

    def _flick(self, chord: np.ndarray) -> np.ndarray:
        """A quick hatching stroke: slightly arched, out of step with its neighbours and short of the edges."""
        shares = np.array([0, 0.5, 1]) + self.dice.rng.uniform(0, 0.08 * self.style.sloppiness, 3) * [1, 0, -1]
        points = chord[0] + shares[:, None] * (chord[1] - chord[0])
        points[1] += min(3, path_length(chord) / 35) * np.array([-0.7, -0.7])
        return points + self.dice.rng.normal(0, 0.9 * self.style.sloppiness, (3, 2)) + self.dice.rng.normal(0, 1, 2)

    def _zigzags(self, polygon: np.ndarray, angle: float, spacing: float) -> list[np.ndarray]:
        """Back-and-forth strokes; the pen lifts where it would otherwise cross a hollow of the shape."""
        runs: list[list[np.ndarray]] = []
        previous = np.full(2, np.inf)
        for turn, chord in enumerate(chords(polygon, angle + self.dice.rng.normal(0, 0.08), spacing)):
            middle = chord.mean(axis=0)
            if np.hypot(*(middle - previous)) > 6 * spacing:
                runs.append([chord[1 - turn % 2]])
            runs[-1].append(chord[turn % 2])
            previous = middle
        return [np.array(run) + self.dice.rng.normal(0, 1.5 * self.style.sloppiness, (len(run), 2)) for run in runs]

    def _wobble(self, points: np.ndarray) -> np.ndarray:
        length = path_length(points)
        mouse = self.style.tool == "mouse"
        path = resample(points, 3.5)
        sway = min(1.4, 0.2 + length / 90) * self.style.sloppiness
        tremor = self._tremor * self.style.sloppiness
        for axis in path.T:
            axis += sway * self.dice.drift(len(path), 1 + length / 130)
            axis += tremor * self.dice.drift(len(path), length / 17)
        # A mouse reports whole pixels, which shows as flat runs and small steps.
        return np.round(path / 0.8) * 0.8 if mouse else path
