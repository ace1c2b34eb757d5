"""Where a scene's plot areas and colour bars are: by the masks, and by their spines where those are drawn."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.figure.parts import MARKS
from plot2api_jax.reading.boxes import Box, around, blobs, bulk, stretches
from plot2api_jax.reading.colours import apart
from plot2api_jax.reading.scene import Scene

MOST_PANELS = 36
_FAINTER = 0.15


def find_areas(scene: Scene) -> list[Box]:
    """Largest first."""
    walls = np.maximum(scene.mask("frame") / 0.3, (1 - scene.mask("axes")) / 0.5)
    inner = walls < 1
    side = 2 * round(scene.cell) + 1
    inner = cv2.morphologyEx(inner.astype(np.uint8), cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    whole = [bulk(*blob) for blob in blobs(inner > 0, 0.004 * scene.box.area)]
    found = sorted((part for box in whole for part in _parted(box, walls, scene.cell)), key=lambda box: -box.area)
    found = _surest(scene, found[:MOST_PANELS])
    seen = [
        _snapped(scene, box.grown(0.5 * scene.cell)) for box in (_with_bars(scene, found) if scene.sketched else found)
    ]
    seen = _rejoined(seen, scene.cell)
    spined = [] if scene.sketched else _spined(scene)
    seen = [
        box
        for box in seen
        if all(box.shared(other) < 0.3 * box.area or _is_inset(box, other, scene.cell) for other in spined)
        and sum(box.shared(other) for other in spined if other.area < box.area) < 0.5 * box.area
    ]
    marks = cv2.resize(sum(scene.coarse(part) for part in (*MARKS, "space", "polar")), scene.pixels.shape[1::-1])
    largest = max((box.area for box in seen + spined), default=0)
    seen = [
        box for box in seen if box.area > 0.4 * largest or (marks[box.grown(-scene.cell).slices] > 0.5).mean() > 0.02
    ]
    # Bars, slices or tiles with no axes each look like a small plot. Panels have words, spines or whole pies.
    wordless = (scene.lettering[::2, ::2] > 0.5).mean() < 0.0005 and not (spined or scene.sketched)
    if wordless and not all(_is_disc(marks[box.slices] > 0.5) for box in seen):
        return [Box(*np.round(scene.box.grown(-0.01 * scene.box.width, -0.01 * scene.box.height)).tolist())]
    return sorted(seen + spined, key=lambda box: -box.area)[:MOST_PANELS]


def find_colour_bars(scene: Scene, areas: Sequence[Box]) -> list[Box]:
    """Those that the mask shows, and those that it takes for plot areas."""
    found = [box for box, _ in blobs(scene.mask("colour_bar") > 0.4, 10 * scene.cell**2)]
    found = [box for box in found if max(box.width, box.height) > 3 * min(box.width, box.height)]
    taken = [box for box in areas if _is_colour_bar(scene, box)]
    return taken + [box for box in found if not any(box.shared(other) for other in taken)]


def _is_colour_bar(scene: Scene, box: Box) -> bool:
    """A long box that is the same all across, and changes smoothly along."""
    pixels = scene.pixels[box.grown(-0.12 * min(box.width, box.height) - 2).slices]
    pixels = pixels if box.height > box.width else pixels.swapaxes(0, 1)
    if max(box.width, box.height) < 3 * min(box.width, box.height) or min(pixels.shape[:2]) < 2:
        return False
    steps = apart(pixels[1:, 0], pixels[:-1, 0])
    return bool(apart(pixels[:, 0], pixels[:, -1]).mean() < 4 and steps.max() < 25 and (steps > 0).mean() > 0.25)


def _is_disc(filled: np.ndarray) -> bool:
    corners = cv2.resize(filled.astype(np.float32), (9, 9), interpolation=cv2.INTER_AREA)[::8, ::8]
    return bool(filled.mean() > 0.45 and corners.max() < 0.2)


def _surest(scene: Scene, boxes: Sequence[Box]) -> list[Box]:
    """Shadows and notes leave patches in the mask, but fainter ones than a larger plot's. Give the largest first."""
    chances = np.array([scene.mask("axes", box).mean() for box in boxes])
    sure = chances > np.maximum.accumulate(chances) - _FAINTER
    # A hand draws its panels about equally large.
    return [box for box in itertools.compress(boxes, sure) if not scene.sketched or box.area > 0.25 * boxes[0].area]


def _with_bars(scene: Scene, boxes: Sequence[Box]) -> list[Box]:
    """A hand's bars may run past the ends of its axes, or have none."""
    bars = [box for box, _ in blobs(scene.mask("bar") + scene.mask("lying_bar") > 0.6, 6 * scene.cell**2)]
    return [around([box, *(bar for bar in bars if bar.shared(box) > 0.4 * bar.area)]) for box in boxes]


def _rejoined(boxes: Sequence[Box], cell: float) -> list[Box]:
    """Panels that touch have spines to part them. Without, it is one plot that the edge of a mark has cut."""
    found: list[Box] = []
    for box in boxes:
        for other in [other for other in found if max(other.gaps(box)) < 1.2 * cell]:
            both = around([box, other])
            if box.shared(other) < 0.3 * min(box.area, other.area) and both.area < 1.12 * (box.area + other.area):
                found.remove(other)
                box = both
        found.append(box)
    return found


def _spined(scene: Scene) -> list[Box]:
    """Plot areas by their drawn spines, which part close panels more surely than a mask does."""
    grey = cv2.cvtColor(scene.pixels, cv2.COLOR_RGB2GRAY)
    dark = (cv2.absdiff(grey, np.full_like(grey, scene.paper @ (0.3, 0.59, 0.11))) > 110).astype(np.uint8)
    long = 2 * round(3 * scene.cell) + 1
    level, upright = (
        cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, long), (long, 1))
    )
    found = []
    for box, chosen in blobs((level | upright) > 0, 30 * scene.cell):
        rows, columns = np.flatnonzero(chosen.mean(1) > 0.93), np.flatnonzero(chosen.mean(0) > 0.93)
        if not (len(rows) and len(columns)) or chosen.mean() > 0.9 or min(box.width, box.height) < 7 * scene.cell:
            continue
        # The left spine and the bottom one are enough. Ticks stick out beyond them.
        if columns[0] > 2 * scene.cell or rows[-1] < box.height - 2 * scene.cell:
            continue
        top = rows[0] + 1 if rows[0] < 2 * scene.cell else 0
        right = columns[-1] if columns[-1] > box.width - 2 * scene.cell else box.width
        area = Box(int(columns[0]) + 1, int(top), int(right), int(rows[-1])).moved(box.left, box.top)
        near = cv2.dilate(scene.mask("frame", area), np.ones((long // 3, long // 3), np.uint8))
        sides = sorted(float(side.mean()) for side in (near[0], near[-1], near[:, 0], near[:, -1]))
        if (
            sides[1] > (0.12 if top and right < box.width else 0.3)
            and scene.mask("axes", area).mean() > 0.6 > 2 * scene.mask("legend", area).mean()
        ):
            found.append(area)
    return found


def _is_inset(box: Box, host: Box, cell: float) -> bool:
    return (
        box.area < 0.4 * host.area
        and (np.abs(np.subtract(box, host)) < 2 * cell).sum() < 2
        and box.shared(host) > 0.9 * box.area
    )


def _parted(box: Box, walls: np.ndarray, cell: float) -> list[Box]:
    """Cuts the box where a wall runs through the whole of it, though it may have holes."""
    for turned in (False, True):
        own = box.turned() if turned else box
        along = np.minimum((walls.T if turned else walls)[own.slices], 1.5).mean(0)
        rooms = [(start, end) for start, end in stretches(along < 0.75) if end - start > 7 * cell]
        if len(rooms) > 1:
            parts = [own._replace(left=own.left + start, right=own.left + end) for start, end in rooms]
            return [each for part in parts for each in _parted(part.turned() if turned else part, walls, cell)]
    return [box]


def _snapped(scene: Scene, box: Box) -> Box:
    """Moves each side onto the spine, or the change of background, that lies near it."""
    # A hand draws its axes and marks around the box, not on it.
    edges, reach = list(box.grown(2.5 * scene.cell * scene.sketched)), round(1.6 * scene.cell)
    for side in range(4) if not scene.sketched else ():
        pixels, along = (scene.pixels, box) if side % 2 else (scene.pixels.transpose(1, 0, 2), box.turned())
        first = max(round(edges[side]) - reach, 0)
        band = pixels[first : round(edges[side]) + reach, along.slices[1]][:, ::3]
        if len(band) > 2:
            change = np.percentile(apart(band[1:], band[:-1]), 40, axis=1)
            if change.max() > 8:
                strong = np.flatnonzero(change > 0.4 * change.max())
                strong = strong[np.abs(strong - change.argmax()) <= 4]
                edges[side] = first + 1 + float(strong[0] + strong[-1]) / 2
    left, top, right, bottom = np.clip(edges, 0, scene.box[2:] * 2).tolist()
    return Box(round(left), round(top), round(right), round(bottom))
