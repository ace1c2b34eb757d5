"""The lines of text in a scene, each with the role that the segmenter gives it."""

import dataclasses
import itertools
import re
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from plot2api_jax import images
from plot2api_jax.figure.parts import PARTS, WORDS
from plot2api_jax.reading import ocr
from plot2api_jax.reading.boxes import Box, around, blobs, stretches
from plot2api_jax.reading.colours import Colour, apart, commonest, strongest
from plot2api_jax.reading.numbers import parse
from plot2api_jax.reading.ocr import Patch
from plot2api_jax.reading.scene import Pixels, Scene

MOST_LINES = 600
_ROLES = [PARTS.index(role) for role in WORDS]
_PLAIN = str.maketrans({"（": "(", "）": ")", "，": ",", "：": ":", "％": "%", "–": "-", "—": "-", "。": "."})  # noqa: RUF001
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
    """`found` is what the detector saw. It misses lone digits, which the masks supply."""
    size = float(np.median([patch.height for patch in found] or [3 * scene.cell]))
    patches = [_levelled(patch, size) for patch in found]
    patches += _missed(scene, patches)
    pieces = [piece for patch in patches[:MOST_LINES] for piece in _pieces(scene, patch)][:MOST_LINES]
    spellings = ocr.spell([_padded(scene.pixels, piece) for piece in pieces])
    # Upright words may read downwards, and a tall patch may be one digit.
    doubted = [i for i, piece in enumerate(pieces) if abs(piece.angle) > 60 and spellings[i].confidence < 0.92]
    others = [(i, pieces[i]._replace(angle=pieces[i].angle - 180)) for i in doubted]
    others += [(i, _across(pieces[i])) for i in doubted if pieces[i].length < 2.5 * pieces[i].height]
    for (i, piece), spelling in zip(others, ocr.spell([_padded(scene.pixels, p) for _, p in others]), strict=True):
        if spelling.confidence > spellings[i].confidence:
            pieces[i], spellings[i] = piece, spelling
    words = [word for pair in zip(pieces, spellings, strict=True) for word in _words(scene, *pair)]
    return _rejoined(words)


def given_words(scene: Scene, given: Sequence[images.Word]) -> list[Word]:
    """A PDF's or an SVG's own text, which needs no spelling."""
    words = []
    for word in given[:MOST_LINES]:
        text, angle, box = word.text, round(word.angle), scene.from_picture(Box(*word.box))
        if scene.box.holds(box.x, box.y):
            size = box.height if abs(angle) < 45 else box.width
            words.append(Word(text, box, _role(scene, box)[0], size, _ink(scene.pixels[box.slices]), angle))
    return words


def _across(patch: Patch) -> Patch:
    return Patch(patch.x, patch.y, patch.height, patch.length, 0.0)


def _levelled(patch: Patch, size: float) -> Patch:
    """The detector's angle means little for a short word, and a degree or two is its own error."""
    slack = 3 + 45 * (patch.height / patch.length) ** 2
    if abs(patch.angle) < slack:
        return patch._replace(angle=0.0)
    if abs(patch.angle - 90) < slack:
        short = patch.length < 1.35 * size and patch.length < 2.2 * patch.height
        return _across(patch) if short else patch._replace(angle=90.0)
    return patch


def _bounds(patch: Patch) -> Box:
    cos, sin = abs(np.cos(np.radians(patch.angle))), abs(np.sin(np.radians(patch.angle)))
    reach = (patch.length * cos + patch.height * sin) / 2, (patch.length * sin + patch.height * cos) / 2
    return Box(patch.x, patch.y, patch.x, patch.y).grown(*reach)


def _missed(scene: Scene, patches: Sequence[Patch]) -> list[Patch]:
    rows, columns = scene.masks.shape[:2]
    scale = np.tile((scene.box.width / columns, scene.box.height / rows), 2)
    known, found = [_bounds(patch) for patch in patches], []
    for cells, _ in blobs(scene.masks[..., _ROLES].sum(2) > 0.4):
        box = Box(*(cells * scale).tolist())
        if sum(box.shared(other) for other in known) < 0.25 * box.area:
            box = box.grown(0.6 * scene.cell)
            upright = box.height > 1.8 * box.width
            found.append(
                Patch(box.x, box.y, *((box.height, box.width, 90.0) if upright else (box.width, box.height, 0.0)))
            )
    return found


def _cut(plane: np.ndarray, patch: Patch) -> np.ndarray:
    """The patch, level."""
    size = max(round(patch.length), 1), max(round(patch.height), 1)
    cos, sin = np.cos(np.radians(patch.angle)), np.sin(np.radians(patch.angle))
    turn = np.array([[cos, sin], [-sin, cos]])
    corner = np.array([patch.x, patch.y]) - 0.5 - turn @ (np.subtract(size, 1) / 2)
    if patch.angle % 90 == 0:
        corner = np.round(corner)  # whole pixels need no smoothing
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, np.c_[turn, corner], size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _part(patch: Patch, box: Box) -> Patch:
    """The box, which is in the level patch's pixels, as a patch."""
    along, down = box.x - round(patch.length) / 2, box.y - round(patch.height) / 2
    cos, sin = np.cos(np.radians(patch.angle)), np.sin(np.radians(patch.angle))
    return Patch(
        patch.x + along * cos + down * sin, patch.y - along * sin + down * cos, box.width, box.height, patch.angle
    )


def _inked(crop: Pixels) -> np.ndarray:
    contrast = apart(crop, commonest(crop))
    return contrast > max(0.4 * float(np.percentile(contrast, 98)), 14)


def _pieces(scene: Scene, patch: Patch) -> Iterator[Patch]:
    """The ink of a patch, without legend keys or passing lines, and parted where a gap is wider than a space."""
    spare = 0.35 * patch.height  # the detector often leaves a minus sign out
    patch = patch._replace(length=patch.length + 2 * spare)
    ink = _inked(_cut(scene.pixels, patch))
    height, length = ink.shape
    core = np.zeros(ink.shape, bool)
    core[Box(0, 0, length, height).grown(-spare - 0.2 * height, -0.2 * height).slices] = True
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    left, top, wide, tall, area = stats.T
    passing = (left == 0) | (left + wide == length) | (top == 0) | (top + tall == height)
    passing &= np.bincount(labels[core], minlength=len(area)) < 0.3 * area
    ink &= ~passing[labels] | (_cut(scene.lettering, patch) > 0.6)
    ink[ink.mean(1) > 0.92] = False
    ink[:, ink.mean(0) > 0.95] &= scene.sketched
    if not patch.angle:
        box = _bounds(patch)
        keys, text = (scene.mask(part, box.moved(-min(box.left, 0), 0)).mean(0) for part in ("key", "entry"))
        ink[:, np.resize((keys > 0.2) & (keys > text), length)] = False
    bands = [
        band for band in stretches(ink.any(1), 0.1 * height) if band[0] < 0.65 * height and band[1] > 0.35 * height
    ]
    if not bands:
        return
    first, last = bands[0][0], bands[-1][1]
    for start, end in stretches(ink[first:last].any(0), (1.6 if scene.sketched else 0.85) * (last - first)):
        rows = np.flatnonzero(ink[first:last, start:end].any(1)).tolist()
        if end > spare and start < length - spare and rows[-1] - rows[0] >= 3:
            yield _part(patch, Box(start, first + rows[0], end, first + rows[-1] + 1))


def _padded(pixels: Pixels, piece: Patch) -> Pixels:
    """The piece with a plain margin, so that nothing beside it is read."""
    crop = _cut(pixels, piece._replace(length=piece.length + 2, height=piece.height + 2))
    paper = commonest(_cut(pixels, piece._replace(length=piece.length + 6, height=piece.height + 6))).tolist()
    down, across = round(0.2 * piece.height), round(0.3 * piece.height)
    return cv2.copyMakeBorder(crop, down, down, across, across, cv2.BORDER_CONSTANT, value=paper)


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
    text = spelling.text.translate(_PLAIN)
    role, likely = _role(scene, _bounds(piece))
    letters = sum(character.isalnum() for character in text)
    # Markers and hatching are read as a letter or two, of which the segmenter sees nothing.
    doubtful = letters < 3 and (likely < 0.25 or (bool(_IDEOGRAPHS.search(text)) and spelling.confidence < 0.95))
    if not letters or doubtful or spelling.confidence < (0.75 if scene.sketched else 0.5):
        return
    crop = _cut(scene.pixels, piece._replace(height=piece.height + 2))
    parts = [(text.strip(), piece)]
    tokens = list(re.finditer(r"\S+", text))
    if role in ("x_tick", "value") and len(tokens) > 1 and not parse(text) and all(parse(t[0]) for t in tokens):
        margin = 1 + round(0.3 * piece.height)  # numbers that stand a space apart
        at = np.array(spelling.places) * (piece.length + 2 * margin) - margin
        boxes = (Box(at[t.start()], 0, at[t.end() - 1], piece.height).grown(0.35 * piece.height, 0) for t in tokens)
        parts = [(token[0], _part(piece, box)) for token, box in zip(tokens, boxes, strict=True)]
    for words, part in parts:
        yield Word(words, _bounds(part), role, part.height, _ink(crop), part.angle, _is_raised(crop))


def _is_raised(crop: Pixels) -> bool:
    ink = _inked(crop)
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
