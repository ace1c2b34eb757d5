"""The lines of text in a scene, each with the role that the segmenter gives it."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from plot2api_jax import images
from plot2api_jax.figure.parts import PARTS, WORDS
from plot2api_jax.reading import ocr
from plot2api_jax.reading.boxes import Box, around
from plot2api_jax.reading.colours import Colour, commonest, strongest
from plot2api_jax.reading.numbers import parse
from plot2api_jax.reading.ocr import Patch
from plot2api_jax.reading.patches import MOST_LINES, bounds, cut, find_lines, inked, other_way, padded, within
from plot2api_jax.reading.scene import Pixels, Scene

_ROLES = [PARTS.index(role) for role in WORDS]
_PLAIN = str.maketrans({"（": "(", "）": ")", "，": ",", "：": ":", "％": "%", "–": "-", "—": "-", "。": ".", "∆": "Δ"})  # noqa: RUF001
_PLAIN |= {0xFFE5: "¥", 0xFFE1: "£", 0xFF04: "$"}  # the wide forms, which few fonts have
_IDEOGRAPHS = re.compile(r"[\u2e80-\u9fff]")


@dataclasses.dataclass(eq=False)
class Word:
    """A line of text, or several that belong together. `used` is set once it has a place in the description."""

    text: str
    box: Box
    role: str
    size: float  # the height of its ink
    colour: Colour
    angle: float = 0.0
    raised: bool = False  # it ends in a superscript
    used: bool = False


def read_words(scene: Scene, found: Sequence[Patch]) -> list[Word]:
    """`found` is what the detector saw."""
    pieces = find_lines(scene, found)
    spellings = ocr.spell([padded(scene.pixels, piece) for piece in pieces])
    # Upright words may read downwards, and a tall patch may be one digit.
    doubted = [i for i, piece in enumerate(pieces) if abs(piece.angle) > 60 and spellings[i].confidence < 0.92]
    others = [(i, pieces[i]._replace(angle=pieces[i].angle - 180)) for i in doubted]
    others += [(i, other_way(pieces[i])) for i in doubted if pieces[i].length < 2.5 * pieces[i].height]
    for (i, piece), spelling in zip(others, ocr.spell([padded(scene.pixels, p) for _, p in others]), strict=True):
        if spelling.confidence > spellings[i].confidence:
            pieces[i], spellings[i] = piece, spelling
    words = [word for pair in zip(pieces, spellings, strict=True) for word in _words(scene, *pair)]
    return _rejoined(without_stray_ideographs(words))


def without_stray_ideographs(words: list[Word]) -> list[Word]:
    """Hatching and error bars pass for Chinese characters. A chart that is written in them has many."""
    letters = "".join(word.text for word in words)
    if len(_IDEOGRAPHS.findall(letters)) >= max(4, 0.05 * len(letters)):
        return words
    plain = (dataclasses.replace(word, text=_IDEOGRAPHS.sub("", word.text).strip()) for word in words)
    return [word for word in plain if word.text]


def given_words(scene: Scene, given: Sequence[images.Word]) -> list[Word]:
    """A PDF's or an SVG's own text, which needs no spelling."""
    words = []
    for word in given[:MOST_LINES]:
        text, angle, box = word.text, round(word.angle), scene.from_picture(Box(*word.box))
        if scene.box.holds(box.x, box.y):
            size = box.height if abs(angle) < 45 else box.width
            words.append(Word(text, box, _role(scene, box)[0], size, _ink(scene.pixels[box.slices]), angle))
    return words


def _role(scene: Scene, box: Box) -> tuple[str, float]:
    rows, columns = scene.masks.shape[:2]
    cells = Box(*np.multiply(box, np.tile((columns / scene.box.width, rows / scene.box.height), 2)).tolist())
    chances = scene.masks[cells.grown(0.25).slices][..., _ROLES].reshape(-1, len(WORDS))
    if not len(chances):
        return "note", 0.0
    return WORDS[int((chances**2).sum(0).argmax())], float(chances.sum(1).max())


def _ink(crop: Pixels) -> Colour:
    return strongest(crop, commonest(crop))


def _words(scene: Scene, piece: Patch, spelling: ocr.Spelling) -> Iterator[Word]:
    text = spelling.text.translate(_PLAIN).lstrip("•·●■、_")  # a legend's key
    role, likely = _role(scene, bounds(piece))
    letters = sum(character.isalnum() for character in text)
    if letters < 0.25 * len(text.replace(" ", "")):  # hatching
        return
    # Markers and hatching are read as a letter or two, of which the segmenter sees nothing.
    doubtful = (letters < 5 and likely < 0.3) or (
        bool(_IDEOGRAPHS.search(text)) and (letters < 2 or spelling.confidence < 0.9)
    )
    if not letters or doubtful or spelling.confidence < (0.75 if scene.sketched else 0.5):
        return
    crop = cut(scene.pixels, piece._replace(height=piece.height + 2))
    parts = [(text.strip(), piece)]
    tokens = list(re.finditer(r"\S+", text))
    if role in ("x_tick", "value") and len(tokens) > 1 and not parse(text) and all(parse(t[0]) for t in tokens):
        margin = 1 + round(0.3 * piece.height)  # numbers that stand a space apart
        at = np.array(spelling.places) * (piece.length + 2 * margin) - margin
        boxes = (Box(at[t.start()], 0, at[t.end() - 1], piece.height).grown(0.35 * piece.height, 0) for t in tokens)
        parts = [(token[0], within(piece, box)) for token, box in zip(tokens, boxes, strict=True)]
    for words, part in parts:
        yield Word(words, bounds(part), role, part.height, _ink(crop), part.angle, _is_raised(crop))


def _is_raised(crop: Pixels) -> bool:
    ink = inked(crop)
    left, right = (np.flatnonzero(ink[:, side].any(1)) for side in (slice(len(ink) // 2), slice(-len(ink) // 3, None)))
    return bool(len(left) and len(right) and left[-1] - right[-1] > 0.14 * len(ink))


def _rejoined(words: list[Word]) -> list[Word]:
    """Drops what was found twice, and joins the parts of one line."""
    kept: list[Word] = []
    for word in sorted(words, key=lambda word: -word.box.area):
        level = word.angle % 90 == 0
        if not any(
            level and not other.angle % 90 and word.box.shared(other.box) > 0.6 * word.box.area for other in kept
        ):
            kept.append(word)
    for upright in (False, True):
        lines = sorted(kept, key=lambda word: -word.box.bottom if upright else word.box.left)
        for first, second in itertools.combinations(lines, 2):
            if first.angle == second.angle == 90 * upright and first in kept and second in kept:
                along, across = first.box.gaps(second.box)[:: -1 if upright else 1]
                size = max(first.size, second.size)
                running = first.role == second.role and first.role not in ("x_tick", "value")
                if (
                    running
                    and across < -0.6 * min(first.size, second.size)
                    and along < size * (1.3 if "label" in first.role else 0.8)
                ):
                    first.text, first.box = f"{first.text} {second.text}", around([first.box, second.box])
                    kept.remove(second)
    return sorted(kept, key=lambda word: (word.box.top, word.box.left))


def joined(words: Sequence[Word]) -> Word:
    """Lines that lie one under the other, as one word."""
    angle = words[0].angle
    lines = sorted(words, key=lambda word: word.box.x * np.sign(angle) if abs(angle) > 60 else word.box.y)
    return dataclasses.replace(lines[0], text="\n".join(w.text for w in lines), box=around(w.box for w in lines))


def paragraphs(words: Sequence[Word], spacing: float = 0.75) -> list[Word]:
    """Joins lines that follow one another by less than `spacing` of their height."""
    groups: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.left if abs(word.angle) > 60 else word.box.top):
        for lines in groups:
            last = lines[-1]
            along, across = word.box.gaps(last.box)[:: -1 if abs(word.angle) > 60 else 1]
            size = max(word.size, last.size)
            alike = word.angle == last.angle and word.angle % 90 == 0 and min(word.size, last.size) > 0.55 * size
            if alike and along < 0 and -0.3 * size < across < spacing * size:
                lines.append(word)
                break
        else:
            groups.append([word])
    return [joined(lines) for lines in groups]
