"""Outlined blocks, wherever they lie. The mask cannot always tell one from the gap beside it, but its ink can."""

import itertools

import cv2
import numpy as np
from jaxtyping import Bool

from plot2api_jax.reading.boxes import Box, around, blobs, bulk, clusters
from plot2api_jax.reading.colours import dimmest
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scene import Plane

Ink = Bool[np.ndarray, "height width"]


def ink_of(plot: Plot) -> Ink:
    """Darker than the paper's own rules, and no part of a word."""
    darkness = 255 - dimmest(plot.pixels)
    return darkness > max(0.24 * float(np.percentile(darkness[::2, ::2], 99.3)), 25)


def find_drawn(plot: Plot, mask: Plane, masked: list[Box]) -> list[Box]:
    """`masked` are the patches of the mask. One counts if there is ink all round it and no plain hollow inside it."""
    ink = ink_of(plot)
    hollows = _hollows(plot, ink, mask)
    found = []
    for box in masked:
        within = [hollow for hollow in hollows if hollow.shared(box) > 0.4 * min(hollow.area, box.area)]
        abreast = len(clusters((hollow.x for hollow in within if hollow.height > 0.4 * box.height), plot.cell)) > 1
        if (
            sum(hollow.area for hollow in within) < 0.45 * box.area
            and not abreast
            and _is_outlined(box, ink, round(plot.cell))
        ):
            hollows = [hollow for hollow in hollows if hollow not in within]
            found.append(box)
    found += hollows
    for box in _capped(plot, ink, mask):
        within = [other for other in found if other.shared(box) > 0.4 * min(other.area, box.area)]
        # It replaces fragments, and a patch of the mask that holds several bars.
        poorer = [
            other.area < 0.5 * box.area or (other.width > 1.6 * box.width and other.height < 1.6 * box.height)
            for other in within
        ]
        stacked = sum(other.area for other in within if 0.75 < other.width / box.width < 1.3) > 0.75 * box.area
        if all(poorer) and not stacked:
            found = [other for other in found if other not in within] + [box]
    usual = np.median([box.width for box in found]) if len(found) > 2 else np.inf
    return [box for box in found if box.width < 2.6 * usual]


def _capped(plot: Plot, ink: Ink, mask: Plane) -> list[Box]:
    """Two upright strokes that stand next to each other, and a stroke that joins them at the far end."""
    wobble, long = 2 * round(0.3 * plot.cell) + 1, 2 * round(1.6 * plot.cell) + 1
    hatched = cv2.blur(ink.astype(np.float32), (long, long)) > 0.36
    sides = ink & ~plot.lettered & (~hatched | (cv2.dilate(plot.mask("edge"), np.ones((3, wobble), np.uint8)) > 0.2))
    upright = cv2.morphologyEx(
        cv2.dilate(sides.astype(np.uint8), np.ones((3, wobble), np.uint8)), cv2.MORPH_OPEN, np.ones((long, 1), np.uint8)
    )
    pieces = [box for box, chosen in blobs(upright > 0) if chosen.sum() < 2.6 * plot.cell * box.height]
    posts = [around(pieces[i] for i in same) for same in clusters((box.x for box in pieces), 0.7 * plot.cell)]
    level = cv2.dilate(ink.astype(np.uint8), np.ones((2 * round(0.6 * plot.cell) + 1, 3), np.uint8))
    found = []
    for left, right in itertools.pairwise(posts):
        room = Box(left.x, max(left.top, right.top), right.x, min(left.bottom, right.bottom))
        if room.width < 1.2 * plot.cell or room.height < 2 * plot.cell:
            continue
        rows = room.grown(0, 1.2 * plot.cell).slices[0]
        joined = np.flatnonzero(level[rows, room.slices[1]].mean(1) > 0.88) + rows.start
        if len(joined):
            box = room._replace(top=joined[0] + 0.6 * plot.cell, bottom=joined[-1] - 0.6 * plot.cell)
            if box.height > max(0.4 * room.height, 1.5 * plot.cell) and mask[box.slices].mean() > 0.3:
                found.append(box)
    return found


def _hollows(plot: Plot, ink: Ink, mask: Plane) -> list[Box]:
    """Paper that ink encloses in a rectangle. Many in a column are the gaps in one bar's hatching."""
    side = 2 * round(0.45 * plot.cell) + 1
    walls = cv2.dilate((ink & ~plot.lettered).astype(np.uint8), np.ones((side, side), np.uint8))
    found = []
    for box, chosen in blobs(walls == 0, 0.8 * plot.cell**2):
        closed = box.left > 0 and box.top > 0 and box.right < plot.width and box.bottom < plot.height
        body = bulk(box, chosen)
        if closed and chosen.sum() > 0.7 * body.area and body.area > 0.6 * box.area and mask[body.slices].mean() > 0.2:
            found.append(body.grown(side / 2 + 1))
    columns = [[found[i] for i in column] for column in clusters((box.x for box in found), plot.cell)]
    return [box for column in columns for box in (column if len(column) < 5 else [around(column)])]


def _is_outlined(box: Box, ink: Ink, reach: int) -> bool:
    sides = []
    for plane, own in ((ink, box), (ink.T, box.turned())):
        for row in (own.top, own.bottom):
            strip = plane[own._replace(top=row, bottom=row).grown(-0.1 * own.width, reach + 1).slices]
            sides.append(strip.any(0).mean() if strip.size else 0)
    return min(sides[:2]) > 0.6 and min(sides[2:]) > 0.5
