"""A background with inks and a typeface that suit it."""

import colorsys
import io
from pathlib import Path

import matplotlib as mpl
from PIL import Image, ImageDraw, ImageFont

from plot2api_jax.sources.dice import Dice

type Size = tuple[int, int]
type Colour = tuple[int, int, int]


class Page:
    def __init__(self, dice: Dice, size: Size, *, plain: bool = False) -> None:
        """A `plain` page is white, with a sans-serif typeface."""
        self.dice, self.dark = dice, not plain and dice.chance(0.18)
        self.ink = dice.pick("#ffffff", "#d0d4d8") if self.dark else dice.pick("#000000", "#222222", "#1b2a49")
        papers = ("#000000", "#1e1e1e", "#22283a") if self.dark else ("white", "white", "white", "#f4f4f4", "#fbf6e6")
        self.paper = "white" if plain else dice.pick(*papers)
        self.image = Image.new("RGB", size, self.paper)
        self.pen = ImageDraw.Draw(self.image)
        self._face = "DejaVuSans" if plain else dice.pick("DejaVuSans", "DejaVuSans", "DejaVuSerif", "STIXGeneral")

    def font(self, size: float, *, bold: bool = False) -> ImageFont.FreeTypeFont:
        """One of the fonts that come with matplotlib, so that no system font is needed."""
        weight = ("Bol" if self._face == "STIXGeneral" else "-Bold") if bold else ""
        path = Path(mpl.get_data_path()) / "fonts" / "ttf" / f"{self._face}{weight}.ttf"
        return ImageFont.truetype(path, round(size), layout_engine=ImageFont.Layout.BASIC)

    def tint(self) -> Colour:
        """A fill that the ink can be read on."""
        return self._colour(self.dice.between(0, 0.3), 0.3 if self.dark else 0.94)

    def accent(self) -> Colour:
        return self._colour(self.dice.between(0.5, 0.95), self.dice.between(0.5, 0.95))

    def _colour(self, saturation: float, value: float) -> Colour:
        red, green, blue = colorsys.hsv_to_rgb(self.dice.between(0, 1), saturation, value * 255)
        return int(red), int(green), int(blue)


def shrunk(image: Image.Image, dice: Dice) -> Image.Image:
    """At the size of the generated plots, and sometimes grey or saved as a JPEG."""
    image.thumbnail((384, 384), Image.Resampling.LANCZOS)
    if dice.chance(0.12):
        image = image.convert("L")
    if dice.chance(0.3):
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=dice.count(40, 92))
        image = Image.open(encoded)
    return image.convert("RGB")
