"""Where a chart is met: cropped to its ink, in a frame, on a page or a slide, or in a photograph."""

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from plot2api_jax.sources import words
from plot2api_jax.sources.charts.looks import Look
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing, Shape


def stage(drawing: Drawing, dice: Dice, look: Look) -> Drawing:
    paper = drawing.image.getpixel((0, 0))
    ink = ImageChops.difference(drawing.image, Image.new("RGB", drawing.image.size, paper)).getbbox()
    assert ink is not None
    loose = dice.chance(0.5 if look.published else 0.12)
    drawing = _framed(drawing, ink, [dice.count(8, 70) if loose else dice.count(3, 12) for _ in range(4)], paper)
    if look.name == "web" and dice.chance(0.5):
        drawing = _with_buttons(drawing, dice)
    elif look.name == "news" and dice.chance(0.7):
        for y in (2, drawing.image.height - 3):
            ImageDraw.Draw(drawing.image).line((4, y, drawing.image.width - 4, y), "#555555", 1)
    if dice.chance(0.55 if look.name == "office" else 0.03):
        drawing = _on_card(drawing, dice)
    elif dice.chance(0.06):
        drawing = _on_page(drawing, dice)
    return _photographed(drawing, dice) if dice.chance(0.03) else drawing


def _framed(drawing: Drawing, box: tuple[int, ...], margins: list[int], paper: object) -> Drawing:
    """The part in `box`, with margins to its left, top, right and bottom."""
    size = (box[2] - box[0] + margins[0] + margins[2], box[3] - box[1] + margins[1] + margins[3])
    image = Image.new("RGB", size, paper)  # type: ignore[arg-type]
    image.paste(drawing.image.crop(box), (margins[0], margins[1]))  # type: ignore[arg-type]
    shift = np.subtract(margins[:2], box[:2])
    return Drawing(
        image, drawing.labels, tuple(shape._replace(points=shape.points + shift) for shape in drawing.shapes)
    )


def _padded(drawing: Drawing, margins: list[int], paper: object) -> Drawing:
    return _framed(drawing, (0, 0, *drawing.image.size), margins, paper)


def _written(
    drawing: Drawing, place: tuple[int, int], text: str, size: int, colour: str, role: str = "note"
) -> Drawing:
    pen, font = ImageDraw.Draw(drawing.image), ImageFont.load_default(size)
    pen.text(place, text, colour, font)
    left, top, right, bottom = pen.textbbox(place, text, font)
    shape = Shape(role, np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float))
    return drawing._replace(shapes=(*drawing.shapes, shape))


def _with_buttons(drawing: Drawing, dice: Dice) -> Drawing:
    """A web page's tool bar beside the chart, and its links below."""
    drawing = _padded(drawing, [0, 0, 45, 50], drawing.image.getpixel((0, 0)))
    (width, height), pen = drawing.image.size, ImageDraw.Draw(drawing.image)
    for y in range(10, 10 + 34 * dice.count(3, 6), 34):
        pen.rounded_rectangle((width - 36, y, width - 10, y + 26), 4, outline="#e4e4e4")
        pen.regular_polygon((width - 23, y + 13, 5), dice.count(3, 7), fill="#7d8aa0")
    drawing = _written(drawing, (14, height - 20), words.sentence(dice, 3), 10, "#2a7ae2")
    return _written(drawing, (width - 110, height - dice.pick(20, 38)), words.sentence(dice, 4)[:18], 10, "#666666")


def _on_card(drawing: Drawing, dice: Dice) -> Drawing:
    (width, height), margin = drawing.image.size, dice.count(8, 40)
    card = _padded(drawing, [margin] * 4, dice.pick("white", "white", "#eeeeee", "#30343c"))
    if dice.chance(0.6):
        ImageDraw.Draw(card.image).rectangle((margin, margin + 4, margin + width, margin + height + 6), "#777777")
        card.image.paste(card.image.filter(ImageFilter.BoxBlur(margin // 4 + 1)).filter(ImageFilter.BoxBlur(3)))
        card.image.paste(drawing.image, (margin, margin))
    ImageDraw.Draw(card.image).rectangle((margin, margin, margin + width, margin + height), outline="#aaaaaa")
    return card


def _on_page(drawing: Drawing, dice: Dice) -> Drawing:
    """Among paragraphs, or beside a slide's points."""
    (width, height), size = drawing.image.size, dice.count(13, 20)
    beside, above, below = dice.pick((0, dice.count(40, 260), dice.count(40, 260)), (dice.count(200, 400), 70, 20))
    page = _padded(drawing, [30 + beside, above, 30, below], "white")
    for y in range(12, page.image.height - size, int(size * (2.4 if beside else 1.35))):
        clear = y < above - 1.5 * size or y > above + height + 6
        if letters := int(((beside + width) if clear else beside) / size * 1.9):
            page = _written(page, (24, y), words.sentence(dice, 40)[:letters], size, "#222222")
    return page


def _photographed(drawing: Drawing, dice: Dice) -> Drawing:
    size = np.array(drawing.image.size)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    moved = (corners * 0.88 + 0.06 + dice.rng.uniform(-0.035, 0.035, (4, 2))) * size
    warp = cv2.getPerspectiveTransform((corners * size).astype(np.float32), moved.astype(np.float32))
    desk = dice.pick((255, 255, 255), (120, 90, 60), (50, 50, 55))
    pixels = cv2.warpPerspective(np.asarray(drawing.image), warp, drawing.image.size, borderValue=desk)
    light = cv2.resize(dice.rng.uniform(0.65, 0.95, (2, 2, 1)) * dice.rng.uniform(0.92, 1, 3), drawing.image.size)
    shapes = (
        shape._replace(points=cv2.perspectiveTransform(shape.points[None].astype(float), warp)[0])
        for shape in drawing.shapes
    )
    return Drawing(Image.fromarray((pixels * light).astype(np.uint8)), drawing.labels, tuple(shapes))
