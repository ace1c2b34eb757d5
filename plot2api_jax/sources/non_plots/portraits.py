"""Stand-ins for photographs and avatars of people: a head and shoulders before a backdrop."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Page, Size
from plot2api_jax.sources.non_plots.textures import clouds, exposed

_SKINS = ((250, 218, 195), (232, 184, 150), (198, 140, 100), (150, 98, 66), (96, 62, 44))
_HAIRS = ((24, 20, 18), (70, 46, 30), (130, 84, 44), (208, 176, 112), (176, 176, 178), (150, 62, 30))


def portrait(dice: Dice, size: Size) -> Image.Image:
    page, flat = Page(dice, size), dice.chance(0.25)
    image = page.image if flat else clouds(dice, size).filter(ImageFilter.BoxBlur(6))
    pen, unit = ImageDraw.Draw(image, "RGBA"), min(size) * dice.between(0.14, 0.3)
    centre = np.array(size) * (dice.between(0.4, 0.6), dice.between(0.38, 0.5))

    def oval(x: float, y: float, across: float, down: float, colour: tuple[int, ...]) -> None:
        pen.ellipse(
            (centre + unit * np.array([(x - across, y - down), (x + across, y + down)])).ravel().tolist(), colour
        )

    skin, hair, turned = dice.pick(*_SKINS), dice.pick(*_HAIRS), dice.between(-0.15, 0.15)
    length = dice.pick(0, 0, dice.between(0.3, 0.8))
    oval(0, length - 0.4, 1.05 + length / 3, 1.05 + length, hair)
    oval(0, 3.9, dice.between(2, 2.7), 2.5, page.accent() if dice.chance(0.5) else dice.pick(*_HAIRS))
    oval(0, 1.2, 0.45, 0.65, tuple(round(channel * 0.85) for channel in skin))
    oval(0, 0, dice.between(0.82, 0.95), 1.2, skin)
    oval(dice.between(-0.2, 0.2), -1, 0.8, dice.between(0.25, 0.45), hair)
    for x in (turned - 0.37, turned + 0.37):
        oval(x, -0.16, 0.27, 0.19, (60, 30, 20, 35))
        oval(x, -0.36, 0.22, 0.04, hair)
        oval(x, -0.14, 0.16, 0.075, (238, 232, 228))
        oval(x, -0.14, 0.075, 0.075, (44, 34, 30))
    oval(turned * 1.4, 0.3, 0.16, 0.09, (70, 30, 20, 70))
    oval(turned, 0.65, dice.between(0.22, 0.36), dice.between(0.05, 0.12), (150, 66, 66))
    if flat:
        return image
    oval(dice.pick(-0.55, 0.55), 0.1, 0.4, 1, (0, 0, 0, 30))
    return exposed(dice, image.filter(ImageFilter.BoxBlur(unit / 50)))
