"""What lies between ink and file: the surface, the light, the camera and compression."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches.style import Style


def capture(ink: Image.Image, style: Style, dice: Dice, photographed: bool) -> Image.Image:
    """The ink, which was rendered on white, as a screenshot, a scan or a photograph."""
    if style.tool == "mouse":
        return ink
    picture = _screen(ink, dice) if style.digital else _sheet(ink, style, dice, photographed)
    if dice.chance(0.15):
        shrink = dice.between(0.5, 0.8)
        picture = picture.resize((round(ink.width * shrink), round(ink.height * shrink)), Image.Resampling.BICUBIC)
    if dice.chance(0.3 if style.digital else 0.7):
        file = BytesIO()
        picture.save(file, "JPEG", quality=dice.count(45, 92))
        picture = Image.open(file).convert("RGB")
    return picture


def _to_image(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _screen(ink: Image.Image, dice: Dice) -> Image.Image:
    theme = dice.weighted({"white": 74, "cream": 19, "dark": 7})
    if theme == "white":
        return ink
    pixels = np.asarray(ink, np.float32)
    if theme == "cream":
        return _to_image(pixels * np.array(dice.pick((0.98, 0.97, 0.9), (0.99, 0.98, 0.94), (0.96, 0.96, 0.96))))
    # Flip lightness and keep hue, as a dark theme does.
    red, green, blue = np.moveaxis(pixels, -1, 0)
    flip = 255 - np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    return _to_image(pixels + flip[..., None] + dice.between(5, 40))


def _smooth_noise(dice: Dice, cells: int, size: tuple[int, int]) -> np.ndarray:
    coarse = Image.fromarray(dice.rng.standard_normal((cells, cells), np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def _sheet(ink: Image.Image, style: Style, dice: Dice, photographed: bool) -> Image.Image:
    shape = (ink.height, ink.width, 1)
    darkness = 1 - np.asarray(ink, np.float32) / 255
    grain = 0.45 if style.tool == "pencil" else 0.12
    darkness *= 1 + grain * (2 * dice.rng.random(shape, np.float32) - 1)
    if dice.chance(0.12):
        # Writing on the other side of the sheet shows through.
        darkness += dice.between(0.03, 0.09) * np.roll(darkness[::-1, ::-1], dice.count(0, ink.height), axis=0)
    if not photographed:
        return _to_image((1 - darkness * dice.between(1, 1.4)) * dice.pick(255, 255, 248, 238))
    light = np.full(shape[:2], dice.between(155, 225), np.float32)
    if dice.chance(0.75):
        light *= 1 + dice.between(0.02, 0.08) * _smooth_noise(dice, dice.count(2, 3), ink.size)
    if dice.chance(0.2):
        light *= 1 - dice.between(0.1, 0.28) * np.clip(dice.between(1.5, 6) * _smooth_noise(dice, 2, ink.size), 0, 1)
    cast = dice.weighted({(0.05, 0, -0.1): 3.5, (0.01, 0, -0.02): 4.5, (-0.04, 0, 0.05): 2})
    tint = (1 + np.array(cast) * dice.between(0.4, 1.4)).astype(np.float32)
    noise = (dice.rng.random(shape, np.float32) - 0.5) * dice.between(2, 12)
    picture = _to_image((1 - darkness) * light[..., None] * tint + noise)
    if dice.chance(0.17):
        _surroundings(picture, dice)
    return picture.filter(ImageFilter.GaussianBlur(dice.between(0.2, 0.7)))


def _surroundings(picture: Image.Image, dice: Dice) -> None:
    """A spiral binding or a strip of desk, kept to the edge so that it hides no mark."""
    pen, (width, height) = ImageDraw.Draw(picture), picture.size
    if dice.chance(0.45):
        x = dice.pick(0, width)
        for y in range(dice.count(0, 12), height, dice.count(14, 30)):
            pen.ellipse((x - 15, y, x + 15, y + 8), outline=(45, 45, 50), width=2)
        return
    near, far = dice.rng.uniform(0, 0.06, 2)
    strip = np.array([(0, 0), (1, 0), (1, near), (0, far)])[:, :: dice.pick(1, -1)]
    strip = (1 - strip if dice.chance(0.5) else strip) * picture.size
    pen.polygon(strip.ravel().tolist(), dice.pick((120, 85, 55), (40, 38, 38), (165, 130, 90), (95, 95, 100)))
