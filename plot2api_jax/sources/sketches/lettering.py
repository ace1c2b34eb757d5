"""Handwriting: jittered letters from a font, or squiggles. No word depends on the kind of plot."""

from functools import cache
from importlib.resources import files
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from plot2api_jax.sources.sketches.geometry import rectangle, rounded
from plot2api_jax.sources.sketches.hand import Hand, Letter
from plot2api_jax.sources.sketches.style import Colour

GLYPH_SIZE = 32
# Each font's size is scaled so that their letters come out about equally tall.
_FONT_SCALES = {"Breip.ttf": 1.15, "Humor-Sans.ttf": 0.95, "Kristi.ttf": 1.35, "YuseiMagic-ASCII.ttf": 0.9}
_VOCABULARY = (
    "time year age price count value score rate total mean group type region sales cost size level income weight "
    "height month day city state people number speed temp energy rating users games species change average percent "
    "country season error model data high low other before after male female length depth amount share output"
)
_WORDS = _VOCABULARY.split()
_LINKS = ("of", "by", "vs", "per", "and", "in", "for", "over")
_SYMBOLS = ("x", "y", "t", "n", "f(x)", "x[n]", "%", "#", "k", "y(t)", "p", "$", "N", "w")


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    data = BytesIO((files("plot2api_jax.sources.sketches") / "fonts" / name).read_bytes())
    return ImageFont.truetype(data, round(GLYPH_SIZE * _FONT_SCALES[name]), layout_engine=ImageFont.Layout.BASIC)


@cache
def glyph(font: str, character: str) -> Image.Image:
    """A character's mask, centred in a square with room to rotate it."""
    mask = Image.new("L", (2 * GLYPH_SIZE, 2 * GLYPH_SIZE))
    ImageDraw.Draw(mask).text((GLYPH_SIZE, 1.3 * GLYPH_SIZE), character, 255, _font(font), anchor="ms")
    return mask


class Writer:
    """One person's handwriting."""

    def __init__(self, hand: Hand) -> None:
        dice = hand.dice
        self._hand = hand
        self._font = dice.weighted(dict(zip(_FONT_SCALES, (4, 2, 1.5, 3), strict=True)))
        self._squiggles = dice.chance(0.6 if hand.style.tool == "mouse" else 0.1)
        self._case = dice.pick(str.lower, str.capitalize, str.capitalize, str.title, str.upper)
        self._spacing = dice.between(0.95, 1.2)
        self.size = dice.between(12, 22)

    def phrase(self, most_words: int = 1) -> str:
        dice = self._hand.dice
        words = [dice.pick(*_LINKS if place % 3 == 1 else _WORDS) for place in range(dice.count(1, most_words))]
        if words[-1] in _LINKS:
            words[-1] = dice.pick(*_WORDS)
        return self._case(" ".join(words))

    def symbol(self) -> str:
        return self._hand.dice.pick(*_SYMBOLS)

    def numbers(self, count: int) -> list[str]:
        start, step = self._hand.dice.pick((0, 1), (1, 1), (0, 5), (10, 10), (0, 20), (2010, 2), (0, 0.1), (0, 50))
        return [f"{start + step * place:g}" for place in range(count)]

    def names(self, count: int) -> list[str]:
        dice = self._hand.dice
        if dice.chance(0.3):
            return [chr(ord("A") + place % 26) for place in range(count)]
        letters = dice.pick(3, 5, 8)
        return [self.phrase()[:letters] for _ in range(count)]

    def write(
        self,
        text: str,
        at: ArrayLike,
        role: str = "note",
        *,
        align: float = 0.5,
        scale: float = 1,
        degrees: float = 0,
        room: float = 420,
        colour: Colour | None = None,
    ) -> None:
        """Write with the share `align` of the text before `at`, smaller if it would be longer than `room`."""
        hand, dice = self._hand, self._hand.dice
        if not hand.style.wordy:
            return
        advances = np.array([_font(self._font).getlength(letter) for letter in text]) * self._spacing / GLYPH_SIZE
        size = min(self.size * scale, room / advances.sum())
        length = advances.sum() * size
        degrees += dice.rng.normal(0, 1.6 * hand.style.sloppiness)
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turn = np.array([(cos, -sin), (sin, cos)])
        start = np.asarray(at) - turn[0] * length * align
        if self._squiggles:
            along = np.linspace(0, length, 4 + int(length / 4.5))
            across = (-1) ** np.arange(len(along)) * dice.rng.uniform(0.05, 0.4, len(along)) * size
            wave = np.column_stack([along + dice.rng.normal(0, 2, len(along)), across])
            hand.trace(start + rounded(wave, 2) @ turn, colour, 0.8)
            return
        hand.cover(role, start + rectangle(-1, -0.5 * size, length + 1, 0.5 * size) @ turn)
        for character, middle in zip(text, (advances.cumsum() - advances / 2) * size, strict=True):
            if character != " ":
                centre = start + turn[0] * middle + dice.rng.normal(0, 0.035 * size, 2)
                height, tilt = size * dice.between(0.88, 1.14), degrees + dice.rng.normal(0, 5)
                hand.letters.append(Letter(character, self._font, centre, height, tilt, colour or hand.style.ink))
