"""Blank pages, prose and tables."""

import textwrap

import numpy as np
from PIL import Image, ImageFilter

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Page, Size
from plot2api_jax.sources.non_plots.textures import noise, to_image


def _photographed(dice: Dice, image: Image.Image) -> Image.Image:
    """Tilted, unevenly lit and grainy."""
    image = image.rotate(dice.between(-3, 3), Image.Resampling.BILINEAR, fillcolor=image.getpixel((0, 0)))
    light = dice.between(0.58, 0.88) + dice.between(0.01, 0.06) * noise(dice, image.size, 3)
    light = light + dice.rng.normal(0, 0.012, light.shape)
    warmth = np.array([1, 0.96, 0.86]) ** dice.between(-0.4, 1.3)
    return to_image(np.asarray(image.filter(ImageFilter.GaussianBlur(0.5))) / 255 * light[..., None] * warmth)


def blank(dice: Dice, size: Size) -> Image.Image:
    page = Page(dice, size)
    if dice.chance(0.4):
        return page.image if dice.chance(0.8) else Image.new("RGB", size, dice.pick(page.tint(), page.accent()))
    ruling, gap = dice.pick("none", "none", "lines", "squares"), dice.count(14, 36)
    for at in range(gap, max(size), gap):
        if ruling != "none":
            page.pen.line((0, at, size[0], at), "#b4c4d8")
        if ruling == "squares":
            page.pen.line((at, 0, at, size[1]), "#b4c4d8")
    return _photographed(dice, page.image) if dice.chance(0.8) else page.image


def prose(dice: Dice, size: Size) -> Image.Image:
    page, slide = Page(dice, size), dice.chance(0.25)
    points, margin = dice.count(18, 28) if slide else dice.count(9, 18), dice.count(12, 60)
    columns = 2 if points < 13 and dice.chance(0.4) else 1
    font, width, top = page.font(points), (size[0] - margin) / columns, margin
    if dice.chance(0.7):
        heading = page.font(points * 1.5, bold=True)
        page.pen.text((margin, top), words.title(dice), page.ink if dice.chance(0.5) else page.accent(), heading)
        top += points * 3
    for column in range(columns):
        y, bottom, leading = float(top), (size[1] - margin) * dice.pick(1, 1, 0.7), points * dice.between(1.25, 1.6)
        while y < bottom:
            text = " ".join(words.sentence(dice, dice.count(4, 16)) for _ in range(1 if slide else dice.count(2, 6)))
            for line in textwrap.wrap("\N{BULLET} " * slide + text, int((width - margin) / (points * 0.53))):
                if y < bottom:
                    page.pen.text((margin + column * width, y), line, page.ink, font)
                y += leading
            y += leading * 0.7
    return _photographed(dice, page.image) if dice.chance(0.25) else page.image


def table(dice: Dice, size: Size) -> Image.Image:
    page, margin, points = Page(dice, size), dice.count(4, 40), dice.count(11, 19)
    height = points * dice.between(1.6, 2.5)
    columns = dice.count(3, max(3, (size[0] - 2 * margin) // (points * 6)))
    rows = max(3, int((size[1] - 2 * margin) / height * dice.between(0.6, 1)))
    width, rules = (size[0] - 2 * margin) / columns, dice.pick("grid", "grid", "stripes", "rows", "header")
    tint, rule, font, bold = (
        page.tint(),
        dice.pick(page.ink, "#aaaaaa"),
        page.font(points),
        page.font(points, bold=True),
    )
    for column, heading in enumerate(words.names(dice, columns)):
        cells = words.names(dice, rows - 1)
        if column and dice.chance(0.8):
            digits = dice.count(0, 3)
            cells = [f"{value:.{digits}f}" for value in dice.rng.random(rows - 1) * dice.scale(2, 900)]
        for row, cell in enumerate([heading, *cells]):
            x, y = margin + column * width, margin + row * height
            shaded = row % 2 if rules == "stripes" else row == 0 and rules == "grid"
            page.pen.rectangle((x, y, x + width, y + height), tint if shaded else page.paper)
            page.pen.rectangle((x, y, x + width, y + height), outline=rule if rules == "grid" else page.paper)
            if rules == "rows" or row == 1:
                page.pen.line((x, y, x + width, y), rule)
            page.pen.text((x + width - 8, y + height / 2), cell[:9], page.ink, font if row else bold, "rm")
    return _photographed(dice, page.image) if dice.chance(0.12) else page.image
