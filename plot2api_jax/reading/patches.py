"""From what the detector saw to the tight outline of each line of text."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from jaxtyping import Bool

from plot2api_jax.reading.boxes import Box, around, blobs, stretches
from plot2api_jax.reading.colours import apart, commonest
from plot2api_jax.reading.ocr import Patch
from plot2api_jax.reading.scene import Pixels, Plane, Scene

MOST_LINES = 600


def find_lines(scene: Scene, found: Sequence[Patch]) -> list[Patch]:
    """The detector misses lone digits and breaks upright lines, both of which the masks mend."""
    # It also takes plain bars for giant letters, where the masks show no words at all.
    found = [
        patch
        for patch in found[:MOST_LINES]
        if cut(scene.lettering, patch).mean() > (0.1 if patch.height > 9 * scene.cell else 0.01)
    ]
    size = float(np.median([patch.height for patch in found] or [3 * scene.cell]))
    patches = [_levelled(patch, size) for patch in found]
    patches = [row for patch in patches for row in _rows(scene, patch)]
    patches = _merged([_extended(scene, patch) for patch in patches + _missed(scene, patches)[:MOST_LINES]])
    return [piece for patch in patches for piece in _pieces(scene, patch)][:MOST_LINES]


def _rows(scene: Scene, patch: Patch) -> list[Patch]:
    """Ticks that stand close over one another are detected as one upright line."""
    box = bounds(patch)
    roles = (
        [scene.mask(role, box).mean() for role in ("y_tick", "y_label", "x_tick", "value")]
        if patch.angle == 90
        else [0, 1]
    )
    if np.argmax(roles) or not scene.pixels[box.slices].size:
        return [patch]
    rows = stretches(inked(scene.pixels[box.slices]).mean(1) > 0.12)
    top = box.slices[0].start
    return [Patch(patch.x, top + (a + b) / 2, patch.height, 1.3 * (b - a), 0.0) for a, b in rows if b - a > 4] or [
        patch
    ]


def _extended(scene: Scene, patch: Patch) -> Patch:
    """As far along as the mask of words goes on."""
    if patch.length < (1.5 if patch.angle == 90 else 1.9) * patch.height:
        return patch
    longer = patch._replace(length=patch.length + 8 * patch.height, height=0.6 * patch.height)
    lettered = cut(scene.lettering, longer).mean(0) > 0.3
    first = round(4 * patch.height)
    lettered[first : len(lettered) - first] = True
    start, end = max(
        stretches(lettered, 0.3 * patch.height), key=lambda span: span[1] - span[0], default=(0, len(lettered))
    )
    return within(longer, Box(start, 0, end, round(longer.height)))._replace(height=patch.height)


def _merged(patches: Sequence[Patch]) -> list[Patch]:
    """Patches that overlap along one line become one."""
    found: list[Patch] = []
    for patch in sorted(patches, key=lambda patch: -patch.length):
        for i, other in enumerate(found):
            if math.dist(patch[:2], other[:2]) > patch.length + patch.height + other.length + other.height:
                continue
            along, across = bounds(patch).gaps(bounds(other))[:: -1 if other.angle else 1]
            alike = patch.angle == other.angle or (other.angle and patch.length < 1.5 * other.height)
            in_line = -across > 0.7 * max(min(patch.height, other.height), 0.8 * max(patch.height, other.height))
            if alike and other.angle in (0, 90) and in_line and along < (0.3 if other.angle else -0.5) * other.height:
                box = around(map(bounds, (patch, other)))
                place = (other.x, box.y, box.height) if other.angle else (box.x, other.y, box.width)
                found[i] = Patch(*place, other.height, other.angle)
                break
        else:
            found.append(patch)
    return found


def other_way(patch: Patch) -> Patch:
    return Patch(patch.x, patch.y, patch.height, patch.length, 0.0)


def _levelled(patch: Patch, size: float) -> Patch:
    """The detector's angle means little for a short word, and a degree or two is its own error."""
    slack = 3 + 45 * (patch.height / patch.length) ** 2
    if abs(patch.angle) < slack:
        return patch._replace(angle=0.0)
    if abs(patch.angle - 90) < slack:
        short = patch.length < 1.35 * size and patch.length < 2.2 * patch.height
        return other_way(patch) if short else patch._replace(angle=90.0)
    return patch


def _direction(patch: Patch) -> tuple[float, float]:
    return math.cos(math.radians(patch.angle)), math.sin(math.radians(patch.angle))


def bounds(patch: Patch) -> Box:
    cos, sin = map(abs, _direction(patch))
    reach = (patch.length * cos + patch.height * sin) / 2, (patch.length * sin + patch.height * cos) / 2
    return Box(patch.x, patch.y, patch.x, patch.y).grown(*reach)


def _missed(scene: Scene, patches: Sequence[Patch]) -> list[Patch]:
    known, found = np.reshape([bounds(patch) for patch in patches], (-1, 4)), []
    for half, _ in blobs(scene.lettering[::2, ::2] > 0.45, scene.cell**2 / 4):
        box = Box(*(2 * edge for edge in half))
        overlaps = np.minimum(known[:, 2:], box[2:]) - np.maximum(known[:, :2], box[:2])
        if np.maximum(overlaps, 0).prod(1).sum() < 0.25 * box.area:
            box = box.grown(0.6 * scene.cell)
            upright = box.height > 1.8 * box.width
            found.append(
                Patch(box.x, box.y, *((box.height, box.width, 90.0) if upright else (box.width, box.height, 0.0)))
            )
    return found


def cut(plane: np.ndarray, patch: Patch) -> np.ndarray:
    """The patch, level."""
    size = max(round(patch.length), 1), max(round(patch.height), 1)
    cos, sin = _direction(patch)
    turn = np.array([[cos, sin], [-sin, cos]])
    corner = np.array([patch.x, patch.y]) - 0.5 - turn @ (np.subtract(size, 1) / 2)
    if patch.angle % 90 == 0:
        corner = np.round(corner)  # whole pixels need no smoothing
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, np.column_stack([turn, corner]), size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def within(patch: Patch, box: Box) -> Patch:
    """The box, which is in the level patch's pixels, as a patch."""
    along, down = box.x - round(patch.length) / 2, box.y - round(patch.height) / 2
    cos, sin = _direction(patch)
    return Patch(
        patch.x + along * cos + down * sin, patch.y - along * sin + down * cos, box.width, box.height, patch.angle
    )


def inked(crop: Pixels) -> np.ndarray:
    contrast = apart(crop, commonest(crop))
    return contrast > max(0.4 * float(np.percentile(contrast, 98)), 14)


def _pieces(scene: Scene, patch: Patch) -> Iterator[Patch]:
    """The ink of a patch, without legend keys or passing lines, and parted where a gap is wider than a space."""
    spare = 0.35 * patch.height  # the detector often leaves a minus sign out
    patch = patch._replace(length=patch.length + 2 * spare)
    ink = inked(cut(scene.pixels, patch))
    height, length = ink.shape
    core = np.zeros(ink.shape, bool)
    core[Box(0, 0, length, height).grown(-spare - 0.2 * height, -0.2 * height).slices] = True
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    left, top, wide, tall, area = stats.T
    passing = (left == 0) | (left + wide == length) | (top == 0) | (top + tall == height)
    passing &= np.bincount(labels[core], minlength=len(area)) < 0.3 * area
    lettering = cut(scene.lettering, patch)
    ink &= ~passing[labels] | (lettering > 0.6)
    ink[ink.mean(1) > 0.92] = False
    ink[:, ink.mean(0) > 0.95] &= scene.sketched
    if not patch.angle:
        # The mask may stop short of a last digit, but that is neither as flat as a tick's mark nor as tall as its axis.
        ruled = (tall < 0.2 * height) | (top == 0) | (top + tall == height)
        ink &= ~_strays(scene, bounds(patch), lettering, ruled[labels])
    bands = [
        band for band in stretches(ink.any(1), 0.1 * height) if band[0] < 0.65 * height and band[1] > 0.35 * height
    ]
    if not bands:
        return
    first, last = bands[0][0], bands[-1][1]
    for start, end in stretches(ink[first:last].any(0), (1.6 if scene.sketched else 0.85) * (last - first)):
        rows = np.flatnonzero(ink[first:last, start:end].any(1)).tolist()
        if end > spare and start < length - spare and rows[-1] - rows[0] >= 3:
            yield within(patch, Box(start, first + rows[0], end, first + rows[-1] + 1))


def _strays(scene: Scene, box: Box, lettering: Plane, ruled: Bool[np.ndarray, "_ _"]) -> Bool[np.ndarray, "..."]:
    """Where a level patch holds a legend's key, or what stands beside a tick label: its mark and title."""
    keys, ticks, titles = (
        np.resize(scene.mask(part, box.moved(-min(box.left, 0), 0)).mean(0), lettering.shape[1])
        for part in ("key", "y_tick", "y_label")
    )
    strays = keys > np.maximum(lettering.mean(0), 0.2)
    if ticks.sum() > max(titles.sum(), 0.5 * lettering.mean(0).sum()):
        return strays | (titles > np.maximum(ticks, 0.1)) | (ruled & (lettering.max(0) < 0.3))
    return strays


def padded(pixels: Pixels, piece: Patch) -> Pixels:
    """The piece with a plain margin, so that nothing beside it is read."""
    crop = cut(pixels, piece._replace(length=piece.length + 2, height=piece.height + 2))
    paper = commonest(cut(pixels, piece._replace(length=piece.length + 6, height=piece.height + 6))).tolist()
    down, across = round(0.2 * piece.height), round(0.3 * piece.height)
    return cv2.copyMakeBorder(crop, down, down, across, across, cv2.BORDER_CONSTANT, value=paper)
