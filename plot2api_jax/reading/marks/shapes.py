"""Free shapes, which stand on no axis: polygons and rectangles."""

from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import blobs
from plot2api_jax.reading.marks import fills
from plot2api_jax.reading.marks.blocks import Block
from plot2api_jax.reading.plot import Plot

_MOST_CORNERS = 10


def read_polygons(plot: Plot) -> list[Series]:
    """Nothing unless they explain nearly all that is filled. Polygons that share their borders are a map's regions."""
    filled = cv2.morphologyEx(
        (colours.apart(plot.pixels, plot.paper) > 5).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)
    ).astype(bool)
    filled &= ~plot.lettered | (plot.mask("area") > 0.5)
    left, found, covered = filled.copy(), [], np.zeros(filled.shape, np.uint8)
    for _ in range(8):
        if left.sum() <= 0.05 * filled.sum():
            break
        colour = colours.commonest(plot.pixels[left])
        own = left & (colours.apart(plot.pixels, colour) < 8)
        left &= ~own
        whole = cv2.morphologyEx(own.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        whole = cv2.medianBlur(whole, 5)
        for box, chosen in blobs(whole > 0, 0.01 * filled.size):
            outline = max(
                cv2.findContours(chosen.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len
            )
            corners = _corners(outline[:, 0] + box[:2])
            if len(corners) and not _stands(corners):
                found.append((corners, colour))
                cv2.fillPoly(covered, [corners.round().astype(np.int32)], 1)
    explained = covered[filled].mean() if found else 0
    if explained > 0.5 and len(blobs(cv2.dilate(covered, np.ones((7, 7), np.uint8)) > 0)) < 0.6 * len(found):
        return [Series(mark="map", colour_map="viridis")]
    if explained < 0.9:
        return []
    series = []
    for (corners, colour), entry in zip(found, plot.names([colour for _, colour in found], ("patch",)), strict=True):
        data = Table(place=plot.across.at(corners[:, 0]), value=plot.down.values(corners[:, 1]))
        polygon = Series(mark="polygon", data=data, origin=plot.down.origin, name=entry.name if entry else "")
        own, polygon.opacity = colours.unblend(colour, plot.paper)
        polygon.colour = colours.code(own)
        series.append(polygon)
    return series


def _corners(outline: np.ndarray) -> np.ndarray:
    """None if the outline is curved: it then needs more corners the more closely it is followed."""
    rough, fine = (cv2.approxPolyDP(outline.astype(np.float32), slack, True)[:, 0] for slack in (4, 2))
    return rough + 0.5 if 3 <= len(rough) <= _MOST_CORNERS and len(fine) <= len(rough) + 2 else rough[:0]


def _stands(corners: np.ndarray) -> bool:
    """An area, a band and a bar are cut off upright at both their ends."""
    steps = np.abs(corners - np.roll(corners, 1, axis=0))
    ends = [np.abs(corners[:, 0] - end) < 3 for end in (corners[:, 0].min(), corners[:, 0].max())]
    return all((end & (steps[:, 0] < 3)).any() for end in ends)


def read_rectangles(plot: Plot, blocks: Sequence[Block]) -> list[Series]:
    """Blocks are no bars if both axes have numbers, and they differ both in width and in where they start."""
    if len(blocks) < 2 or not (plot.across.numbered and plot.down.numbered) or plot.scene.sketched:
        return []
    boxes = sorted((block.box for block in blocks), key=lambda box: box.x)
    lefts, tops, rights, bottoms = np.transpose(boxes)
    standing = np.minimum(np.abs(tops - plot.zero), np.abs(bottoms - plot.zero)) < plot.cell
    widths = rights - lefts
    if standing.mean() > 0.6 or widths.max() < 1.4 * widths.min() or (lefts[1:] < rights[:-1] + plot.cell).any():
        return []
    (start, end), (high, low) = map(plot.across.values, (lefts, rights)), map(plot.down.values, (tops, bottoms))
    series = Series(mark="rectangle", data=Table(start=start, end=end, low=low, high=high), origin=plot.down.origin)
    fills.dress(plot, series, sorted(blocks, key=lambda block: block.box.x))
    return [series]
