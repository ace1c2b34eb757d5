"""Frames the recorded strokes and renders them on white, with the paper's printed lines beneath."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Shape
from plot2api_jax.sources.sketches.hand import Hand, Letter, Stroke
from plot2api_jax.sources.sketches.lettering import GLYPH_SIZE, glyph
from plot2api_jax.sources.sketches.outlines import follow_ink
from plot2api_jax.sources.sketches.style import Colour, Style

LONG_SIDE = 448
_OVERSAMPLING = 2  # Pillow does not antialias lines


class View(NamedTuple):
    """The map from the page to the oversampled picture."""

    centre: np.ndarray
    turn: np.ndarray
    perspective: np.ndarray
    scale: float
    size: tuple[int, int]
    pen_width: float

    def project(self, points: np.ndarray) -> np.ndarray:
        centred = (points - self.centre) @ self.turn
        return centred / (1 + centred @ self.perspective)[..., None] * self.scale + np.array(self.size) / 2


def render(hand: Hand, view: View, dice: Dice) -> Image.Image:
    style = hand.style
    canvas = Image.new("RGB", view.size, "white")
    pen = ImageDraw.Draw(canvas, "RGBA")
    if dice.chance({"mouse": 0, "marker": 0.1, "tablet": 0.4}.get(style.tool, 0.5)):
        _rule(pen, view, dice)
    for wash in hand.washes:
        track, colour = view.project(wash.points).ravel().tolist(), (*wash.colour, round(255 * wash.opacity))
        if wash.width:
            pen.line(track, colour, round(wash.width * view.scale))
        else:
            pen.polygon(track, colour)
    for stroke in hand.strokes:
        _stroke(pen, view.project(stroke.points), stroke, view.pen_width, style, dice)
    for letter in hand.letters:
        _letter(canvas, letter, view, style)
    return canvas.reduce(_OVERSAMPLING)


def shapes_in(hand: Hand, view: View) -> tuple[Shape, ...]:
    """The parts of what the hand drew, in the pixels of the rendered picture."""
    # Ruled strokes go exactly where they were meant to.
    strokes = [] if hand.style.ruled else [stroke.points for stroke in hand.strokes if not stroke.shading]
    ink = np.vstack([np.empty((0, 2)), *strokes])
    return tuple(
        Shape(
            outline.part,
            view.project(follow_ink(outline, ink)) / _OVERSAMPLING,
            (outline.weight * view.pen_width + outline.spread * view.scale) / _OVERSAMPLING,
        )
        for outline in hand.outlines
    )


def frame(hand: Hand, dice: Dice, photographed: bool, long_side: int = LONG_SIDE) -> View:
    letters = [letter.centre + np.array([[-0.5], [0.5]]) * letter.size for letter in hand.letters]
    points = np.vstack([stroke.points for stroke in hand.strokes] + [wash.points for wash in hand.washes] + letters)
    low, high = points.min(axis=0), points.max(axis=0)
    mouse = hand.style.tool == "mouse"
    loosest = dice.weighted({0.04: 1, 0.15: 4, 0.35: 4, 1.6: 0.8} if mouse else {0.04: 4, 0.11: 4, 0.3: 1.5})
    margins = dice.rng.uniform(0.01, loosest, (2, 2)) * (high - low) + 4
    low, high = low - margins[0], high + margins[1]
    extent = np.maximum(high - low, (high - low).max() / 3)
    if mouse and dice.chance(0.7):
        extent = np.maximum(extent, extent[::-1] * (4 / 3, 3 / 4))  # the whole board
    scale = long_side / extent.max()
    width, height = (round(side * scale) * _OVERSAMPLING for side in extent)
    tilt = np.clip(dice.rng.normal(0, 0.03 if photographed else 0.006), -0.085, 0.085)
    if hand.style.digital and hand.style.ruled:
        tilt = 0
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    perspective = dice.rng.uniform(-0.12, 0.12, 2) / extent.max() * photographed
    # People use a finer pen, relative to the picture, when they fit more into it. A mouse has only one.
    fineness = 1 if mouse else min(1, LONG_SIDE / extent.max() / 0.8) ** 0.5
    pen_width = hand.style.width * _OVERSAMPLING * fineness * long_side / LONG_SIDE
    return View((low + high) / 2, turn, perspective, scale * _OVERSAMPLING, (width, height), pen_width)


def _rule(pen: ImageDraw.ImageDraw, view: View, dice: Dice) -> None:
    kind = dice.weighted({"ruled": 4.5, "squared": 4, "dotted": 1.5})
    pitch = dice.between(20, 42) if kind == "ruled" else dice.between(13, 30)
    reach = 0.62 * max(view.size) / view.scale
    stops = np.arange(-reach, reach, pitch)
    grid = view.project(view.centre + np.stack(np.meshgrid(stops, stops), axis=-1))
    colour = (*dice.pick((90, 90, 95), (70, 110, 180), (90, 130, 160)), dice.count(30, 115))
    if kind == "dotted":
        for x, y in grid.reshape(-1, 2).tolist():
            pen.rectangle((x - 1, y - 1, x + 1, y + 1), (*colour[:3], colour[3] + 60))
        return
    width = dice.count(1, 2)
    for line in (*grid, *(grid.swapaxes(0, 1) if kind == "squared" else ())):
        pen.line(line[[0, -1]].ravel().tolist(), colour, width)
    if kind == "ruled" and dice.chance(0.25):
        pen.line(grid[[0, -1], len(stops) // 6].ravel().tolist(), (215, 70, 90, 110), 2)


def _faded(colour: Colour, opacity: float) -> Colour:
    red, green, blue = (round(255 - (255 - channel) * min(1, opacity)) for channel in colour)
    return red, green, blue


def _stroke(
    pen: ImageDraw.ImageDraw, points: np.ndarray, stroke: Stroke, width: float, style: Style, dice: Dice
) -> None:
    """Draw in short pieces, each with its own pressure."""
    piece = len(points) if style.digital else 6
    pressure = 1.0
    for start in range(0, len(points) - 1, piece):
        if not style.digital:
            pressure = 0.4 + 0.6 * pressure + dice.rng.normal(0, 0.1)
        track = points[start : start + piece + 1].tolist()
        thickness = max(1.6, width * stroke.weight * (0.5 + pressure / 2))
        colour = _faded(stroke.colour, style.opacity * pressure)
        pen.line(track, colour, round(thickness))
        if thickness > 3.4:
            # Round the ends and fill the notches that Pillow leaves between thick segments.
            radius = (round(thickness) - 1) / 2
            for x, y in track:
                pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)


def _letter(canvas: Image.Image, letter: Letter, view: View, style: Style) -> None:
    side = max(2, round(2 * letter.size * view.scale))
    mask = glyph(letter.font, letter.character)
    mask = mask.rotate(letter.degrees, Image.Resampling.BILINEAR, center=(GLYPH_SIZE, GLYPH_SIZE))
    mask = mask.resize((side, side), Image.Resampling.BILINEAR)
    x, y = view.project(letter.centre) - side / 2
    canvas.paste(_faded(letter.colour, style.opacity), (round(x), round(y)), mask)
