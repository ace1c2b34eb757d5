"""Draws where each API was seen."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from plot2api_jax.recommend.result import Heat, Recommendation

_SIDE, _CAPTION, _GAP, _COLUMNS = 480, 32, 12, 3
_GLOW = (255, 94, 0)


def draw_explanation(picture: Image.Image, result: Recommendation) -> Image.Image:
    """One copy of the picture for each recommended API, or else for the best, tinted where the API was seen."""
    apis = [api for api in result.apis if api.recommended] or result.apis[:1]
    scale = _SIDE / max(picture.size)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    # The picture's own colours are taken out, so that none can be mistaken for the tint.
    plain = picture.convert("L").resize(size, Image.Resampling.LANCZOS).convert("RGB")
    region = np.multiply(result.region, size * 2)
    left, top, right, bottom = (*map(math.floor, region[:2]), *map(math.ceil, region[2:]))
    columns = min(len(apis), _COLUMNS)
    width, height = max(size[0], _SIDE // 2) + _GAP, size[1] + _CAPTION + _GAP
    sheet = Image.new("RGB", (columns * width + _GAP, math.ceil(len(apis) / columns) * height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(18)
    for number, api in enumerate(apis):
        x, y = _GAP + number % columns * width, _CAPTION + number // columns * height
        sheet.paste(plain, (x, y))
        if api.heat is not None and not result.blank:
            sheet.paste(_GLOW, (x + left, y + top), _opacity(api.heat, (right - left, bottom - top)))
        caption = f"{api.name} {api.score:.0%}" if api.recommended else f"not recommended: {api.name}"
        pen.text((x, y - _CAPTION + 6), caption, "black", font)
    return sheet


def _opacity(heat: Heat, size: tuple[int, int]) -> Image.Image:
    return Image.fromarray((heat * 190).astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)
