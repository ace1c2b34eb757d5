"""Diagrams, logos and application screens."""

import numpy as np
from PIL import Image

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Page, Size
from plot2api_jax.sources.non_plots.textures import landscape


def _arrow(page: Page, start: np.ndarray, end: np.ndarray, half_box: np.ndarray, width: int) -> None:
    """From one box's centre to the edge of another."""
    along = (end - start) / np.linalg.norm(end - start)
    tip = end - along * np.min(half_box / np.maximum(np.abs(along), 1e-6))
    across = np.array([-along[1], along[0]]) * 5
    page.pen.line([*start, *tip], page.ink, width)
    page.pen.polygon([*tip, *(tip - 12 * along + across), *(tip - 12 * along - across)], page.ink)


def diagram(dice: Dice, size: Size) -> Image.Image:
    page, columns, rows = Page(dice, size), dice.count(2, 5), dice.count(2, 4)
    cell, width = np.array(size) / (columns, rows), dice.count(1, 3)
    half = np.minimum(cell * (0.36, 0.27), (80, 34))
    places = dice.shuffled([(column, row) for column in range(columns) for row in range(rows)])
    places = places[: dice.count(max(3, len(places) // 2), len(places))]
    centres = (np.array(places) + 0.5) * cell
    for number, centre in enumerate(centres[1:], 1):
        nearest = np.argmin(np.linalg.norm(centres[:number] - centre, axis=1))
        _arrow(page, centres[nearest], centre, half, width)
    font, filled = page.font(np.clip(half[0] / 4, 9, 18)), dice.chance(0.65)
    for (x, y), name in zip(centres, words.names(dice, len(places)), strict=True):
        box, fill = (x - half[0], y - half[1], x + half[0], y + half[1]), page.tint() if filled else page.paper
        shape = dice.pick("box", "box", "box", "oval", "diamond")
        if shape == "oval":
            page.pen.ellipse(box, fill, page.ink, width)
        elif shape == "diamond":
            page.pen.polygon([(box[0], y), (x, box[1]), (box[2], y), (x, box[3])], fill, page.ink, width)
        else:
            page.pen.rounded_rectangle(box, dice.pick(0, 8), fill, page.ink, width)
        page.pen.text((x, y), name[:11], page.ink, font, "mm")
    return page.image


def logo(dice: Dice, size: Size) -> Image.Image:
    page, radius = Page(dice, size), min(size) * dice.between(0.22, 0.36)
    x, y = size[0] / 2, size[1] * 0.42
    for _ in range(dice.count(1, 4)):
        box, shape = (x - radius, y - radius, x + radius, y + radius), dice.pick("disc", "tile", "polygon", "star")
        if shape == "disc":
            page.pen.ellipse(box, page.accent())
        elif shape == "tile":
            page.pen.rounded_rectangle(box, int(radius / 4), page.accent())
        elif shape == "polygon":
            page.pen.regular_polygon((x, y, radius), dice.count(3, 6), dice.pick(0, 30, 45), page.accent())
        else:
            turns = np.linspace(0, 2 * np.pi, 2 * dice.count(4, 9), endpoint=False)
            reach = radius * np.resize([1, 0.45], len(turns))
            corners = np.stack([x + reach * np.sin(turns), y - reach * np.cos(turns)], axis=1)
            page.pen.polygon(corners.ravel().tolist(), page.accent())
        x, radius = x + radius * dice.pick(0, 0, 0.5, -0.5), radius * dice.between(0.6, 0.9)
    name = words.title(dice).split()[0]
    if dice.chance(0.5):
        page.pen.text((x, y), name[0], "white", page.font(radius * 1.4, bold=True), "mm")
    if dice.chance(0.7):
        page.pen.text((size[0] / 2, size[1] * 0.88), name, page.ink, page.font(min(size) / 8, bold=True), "mm")
    return page.image


def screen(dice: Dice, size: Size) -> Image.Image:
    page, bar, side = Page(dice, size), dice.count(28, 50), dice.pick(0, 110, 140)
    font, accent, layout = page.font(dice.count(11, 15)), page.accent(), dice.pick("cards", "form", "list")
    page.pen.rectangle((0, 0, side, size[1]), page.tint())
    page.pen.rectangle((0, 0, size[0], bar), dice.pick(accent, (50, 54, 60)))
    page.pen.text((14, bar / 2), "     ".join(words.quantity(dice) for _ in range(4)), "white", font, "lm")
    for number in range(dice.count(4, 9) if side else 0):
        page.pen.text((10, bar + 16 + 28 * number), words.quantity(dice)[:12], page.ink, font)
    columns, pitch = (dice.count(2, 4), dice.count(130, 190)) if layout == "cards" else (1, dice.count(52, 70))
    width = (size[0] - side - 16) // columns
    for y in range(bar + 16, size[1] - 40, pitch):
        for x in range(side + 16, size[0] - width + 1, width):
            if layout == "cards":
                page.image.paste(landscape(dice, (width - 16, pitch - 50)), (x, y))
                page.pen.text((x, y + pitch - 44), words.quantity(dice)[:12], page.ink, font)
            elif layout == "list":
                page.pen.ellipse((x, y, x + 36, y + 36), page.accent())
                page.pen.text((x + 50, y), f"{words.title(dice)}\n{words.sentence(dice, 8)}", page.ink, font)
            else:
                page.pen.text((x, y), words.quantity(dice), page.ink, font)
                page.pen.rounded_rectangle((x, y + 18, x + width - 120, y + 44), 4, outline="#999999")
                if dice.chance(0.4):
                    page.pen.rounded_rectangle((x + width - 105, y + 18, x + width - 25, y + 44), 5, accent)
                    page.pen.text((x + width - 65, y + 31), dice.pick("Save", "Open", "Next"), "white", font, "mm")
    return page.image
