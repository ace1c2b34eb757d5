"""Finds the rectangles that bars are made of."""

from typing import NamedTuple

import cv2
import numpy as np

from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import Box, blobs, bulk, stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.marks.drawn_blocks import find_drawn
from plot2api_jax.reading.marks.standing import find_standing
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.profiles import Run, profile, runs
from plot2api_jax.reading.scene import Pixels, Plane


class Block(NamedTuple):
    box: Box
    colour: Colour


def find_blocks(plot: Plot, mask: Plane) -> list[Block]:
    """The pixels give exact edges where fills are flat. The masks alone serve for sketches and dense hatching."""
    outlined = outlined_blocks(plot, mask)
    if plot.scene.sketched:
        standing = [] if "span" in plot.named else find_standing(plot, mask)
        drawn = standing or [(box, 0.0) for box in find_drawn(plot, mask, [block.box for block in outlined])]
        found = []
        for box, drop in drawn:
            level = Box(*np.clip(box.moved(0, drop), 0, (plot.width - 1, plot.height - 1) * 2).tolist())
            found.append(Block(level, fill_of(plot, box.grown(-min(plot.cell, box.width / 3, box.height / 3)))))
        return found or outlined
    blocks = flat_blocks(plot, mask)
    if _is_hollow(plot, mask):
        boxes = find_drawn(plot, mask, [block.box for block in outlined])
        return [Block(_snapped(plot, box), plot.paper) for box in boxes] or blocks
    for block in outlined:
        if (
            sum(block.box.shared(other.box) for other in blocks) < 0.55 * block.box.area
            and block.box.width > 2 * plot.cell
        ):
            blocks = [other for other in blocks if other.box.shared(block.box) < 0.5 * other.box.area] + [block]
    return [block for block in blocks if colours.apart(block.colour, plot.paper) > 7 or _is_enclosed(plot, block.box)]


def _is_enclosed(plot: Plot, box: Box) -> bool:
    """Whether a line runs along each side. The paper above a short bar has its neighbours' sides, but no top."""
    if (box.top if plot.down.slope < 0 else plot.height - box.bottom) < 3:
        return False
    for pixels, along in ((plot.pixels, box), (plot.pixels.swapaxes(0, 1), box.turned())):
        for row in (row for row in (along.top, along.bottom) if 3 < row < len(pixels) - 3):
            inked = colours.apart(pixels[along._replace(top=row - 3, bottom=row + 3).slices], plot.paper) > 25
            if inked.mean(1).max() < 0.85:
                return False
    return True


def _is_hollow(plot: Plot, mask: Plane) -> bool:
    """Whether the bars are outlines on bare paper, hatched or not."""
    inside = plot.pixels[::2, ::2][mask[::2, ::2] > 0.7]
    return bool(len(inside) and (colours.apart(inside, plot.paper) < 8).mean() > 0.5)


def outlined_blocks(plot: Plot, mask: Plane) -> list[Block]:
    """Each patch of the mask that its edges enclose."""
    edge = plot.mask("edge")
    found = []
    for box, chosen in blobs((mask > 0.5) & (edge < 0.3), 0.6 * plot.cell**2):
        inner = bulk(box, chosen)
        if mask[inner.slices].max() > 0.75:
            outer = inner.grown(0.5 * plot.cell)
            found.append(Block(outer if plot.scene.sketched else _snapped(plot, outer), fill_of(plot, inner)))
    return found


def fill_of(plot: Plot, inner: Box) -> Colour:
    """In a sketch, the ink inside or else that of the outline; pencil is the darker, the more of it there is."""
    inside = plot.pixels[inner.slices]
    if not plot.scene.sketched:
        return colours.commonest(inside)
    for pixels in (inside, plot.pixels[inner.grown(plot.cell, -0.2 * inner.height).slices]):
        tint = colours.brightest(pixels) - colours.dimmest(pixels)
        if (tint > 40).mean() > 0.06:
            return colours.middle(pixels[tint >= np.median(tint[tint > 40])])
    return np.full(3, 255 - 100 * np.digitize((inside.mean(2) < 200).mean(), (0.12, 0.75)), float)


def _snapped(plot: Plot, box: Box) -> Box:
    edges, reach = list(box), round(plot.cell)
    for side in range(4):
        pixels, along = (plot.pixels, box) if side % 2 else (plot.pixels.swapaxes(0, 1), box.turned())
        first = max(round(edges[side]) - reach, 0)
        band = pixels[first : round(edges[side]) + reach + 1, along.slices[1]]
        if len(band) > 1 and band.size:
            edges[side] = first + 1 + int(np.percentile(colours.apart(band[1:], band[:-1]), 30, axis=1).argmax())
    return Box(*edges) if edges[2] > edges[0] and edges[3] > edges[1] else box


def flat_blocks(plot: Plot, mask: Plane) -> list[Block]:
    """Cuts the plot into strips at every upright edge, and each strip into runs of one colour."""
    pixels, near = _unhatched(plot, mask), cv2.dilate(mask, np.ones((5, 5), np.uint8)) > 0.25
    steps = (colours.apart(pixels[:, 1:], pixels[:, :-1]) > 9) & near[:, 1:] & ~plot.wordy[:, 1:]
    upright = cv2.morphologyEx(steps.astype(np.uint8), cv2.MORPH_OPEN, np.ones((4, 1), np.uint8)).sum(0)
    cuts = upright >= 4
    # What crosses a bar, such as a marker, has short sides too, and may leave no strip between them.
    cuts &= upright >= 0.25 * cv2.dilate(upright.astype(np.float32)[None], np.ones((1, 7), np.uint8))[0]
    strips = [(start, end + 1) for start, end in stretches(~cuts) if near[:, start : end + 1].any()]
    edge = plot.mask("edge")
    blocks: list[Block] = []
    open_blocks: list[int] = []
    for start, end in strips:
        line = profile(pixels[:, start:end], plot.wordy[:, start:end])
        likely = mask[:, start:end].mean(1)
        still_open = []
        for run in runs(line, bridge=max(6, 1.5 * plot.cell)):
            hidden = plot.wordy[run.span, start:end].mean() > 0.5 and colours.apart(run.colour, plot.paper) <= 7
            if _is_bar(plot, run, likely, end - start) and not hidden:
                box = Box(start, run.start, end, run.end)
                same = next(
                    (i for i in open_blocks if _continues(plot, pixels, blocks[i], Block(box, run.colour), edge)), None
                )
                if same is None:
                    blocks.append(Block(box, run.colour))
                else:
                    wider = max(blocks[same], Block(box, run.colour), key=lambda block: block.box.width)
                    blocks[same] = Block(wider.box._replace(left=blocks[same].box.left, right=end), wider.colour)
                still_open.append(len(blocks) - 1 if same is None else same)
        open_blocks = still_open + [i for i in open_blocks if blocks[i].box.right > end - 5 and i not in still_open]
    usual = _weighted_median([block.box.width for block in blocks], [block.box.area for block in blocks])
    return [block._replace(box=block.box.grown(0.5, 0)) for block in blocks if block.box.width >= max(0.3 * usual, 2)]


def _unhatched(plot: Plot, mask: Plane) -> Pixels:
    """The pixels with any hatching smoothed away, and the bars' outlines kept."""
    side = 2 * round(0.5 * plot.cell) + 3
    inside = (cv2.erode(mask, np.ones((side, side), np.uint8)) > 0.6) & ~plot.wordy & (plot.mask("edge") < 0.3)
    steps = colours.apart(plot.pixels[1::2, 1:], plot.pixels[:-1:2, :-1])[: plot.height // 2] > 40
    rough = cv2.blur(steps.astype(np.float32), (3 * side, 2 * side))[inside[1::2, 1:]]
    if not len(rough) or (rough > 0.13).mean() < 0.15:
        return plot.pixels
    dark = (colours.brightest(plot.pixels) < 90).astype(np.uint8)
    long = 2 * round(1.5 * plot.cell) + 1
    straight = sum(cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, long), (long, 1)))
    outline = (straight > 0) & (plot.mask("edge") > 0.2)
    # Dark hatching is the usual kind, and closing removes it however dense it is.
    pale = np.median(colours.brightest(plot.pixels[inside])) > 110
    smooth = cv2.morphologyEx(plot.pixels, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) if pale else plot.pixels
    return np.where(outline[..., None], plot.pixels, cv2.medianBlur(smooth, 5 if pale else 7))


def _weighted_median(values: list[float], weights: list[float]) -> float:
    order = np.argsort(values)
    totals = np.cumsum(np.take(weights, order))
    return float(np.take(values, order)[np.searchsorted(totals, totals[-1] / 2)]) if values else 0.0


def _is_bar(plot: Plot, run: Run, likely: np.ndarray, width: int) -> bool:
    """A run in the paper's own colour is a hollow bar only if the mask is sure of all of it."""
    mean = float(likely[run.span].mean())
    if colours.apart(run.colour, plot.paper) > 7:
        return mean > (0.4 if min(run.end - run.start, width) > 1.5 * plot.cell else 0.2)
    return mean > 0.8 and min(run.end - run.start, width) > 2 * plot.cell and run.end - run.start < 0.99 * len(likely)


def _continues(plot: Plot, pixels: Pixels, before: Block, block: Block, edge: Plane) -> bool:
    """Whether only a grid line, an error bar or hatching parts the two."""
    a, b = before.box, block.box
    if b.left - a.right > 6 or colours.apart(before.colour, block.colour) > 12:
        return False
    narrow = min(a.width, b.width) < plot.cell
    if abs(a.top - b.top) + abs(a.bottom - b.bottom) > (3 if not narrow else 0.9 * plot.cell):
        return False
    seam = Box(a.right - 1, b.top, b.left + 1, b.bottom).grown(0, -min(plot.cell, b.height / 3))
    line = pixels[seam.slices][~plot.wordy[seam.slices].any(1)]
    if not len(line):
        return True
    parted = (colours.apart(line, block.colour).max(1) > 12).mean() > 0.85
    papery = (colours.apart(line, plot.paper).min(1) < 10).mean() > 0.85 and b.left - a.right > 2
    return not papery and not (parted and edge[seam.slices].mean() > 0.25 and b.height > 2 * plot.cell)
