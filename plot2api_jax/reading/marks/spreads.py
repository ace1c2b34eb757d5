"""Boxes and violins."""

from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import Box, blobs, stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.marks import errors, fills
from plot2api_jax.reading.marks.blocks import Block, outlined_blocks
from plot2api_jax.reading.marks.markers import Centre
from plot2api_jax.reading.plot import Plot

_OBSERVATIONS = 25  # that stand for a violin


def lies(plot: Plot, part: str) -> bool:
    """Whether the marks lie: the axis with the numbers says so, or else which of their sides is the same for all."""
    if plot.across.numbered != plot.down.numbered:
        return plot.across.numbered
    found = [box for box, _ in blobs(plot.mask(part) > 0.5, 2 * plot.cell**2)]
    if len(found) < 2:
        ys, xs = np.nonzero(plot.mask("error" if part == "box" else part) > 0.4)
        return bool(len(xs) and np.ptp(xs) > np.ptp(ys))
    return bool(
        np.min(np.diff(sorted(box.y for box in found))) > np.min(np.diff(sorted(box.x for box in found))) + plot.cell
    )


def read_boxes(plot: Plot, centres: list[Centre]) -> list[Series]:
    """Takes the outliers from `centres`."""
    blocks: list[Block] = []
    for block in sorted(outlined_blocks(plot, plot.mask("box")), key=lambda block: block.box.x):
        last = blocks[-1].box if blocks else None
        if last and abs(block.box.x - last.x) < 0.3 * max(block.box.width, last.width):  # the median parts a box in two
            whole = Box(
                min(last.left, block.box.left),
                min(last.top, block.box.top),
                max(last.right, block.box.right),
                max(last.bottom, block.box.bottom),
            )
            blocks[-1] = Block(whole, max(blocks[-1], block, key=lambda each: each.box.area).colour)
        else:
            blocks.append(block)
    scale, found = plot.down, []
    for group, places, name in _series(plot, blocks):
        rows = []
        for box, colour in group:
            inner = plot.pixels[box.grown(-0.2 * box.width, -min(3, box.height / 3)).slices]
            line = np.median(colours.apart(inner, colour if not plot.scene.sketched else plot.paper), axis=1)
            median = (
                round(box.top + min(3, box.height / 3)) + float(np.flatnonzero(line >= 0.8 * line.max()).mean()) + 0.5
                if line.size and line.max() > 20
                else box.y
            )
            top, bottom = (errors.arm(plot, box.x, y, way, 1) or y for y, way in ((box.top, -1), (box.bottom, 1)))
            spots = [(c, *((c.y, c.x) if plot.lying else (c.x, c.y))) for c in centres]
            near = [(centre, y) for centre, x, y in spots if abs(x - box.x) < max(0.12 * box.width, plot.cell)]
            centres[:] = [centre for centre in centres if all(centre is not other for other, _ in near)]
            five = sorted(scale.value(row) for row in (top, box.top, median, box.bottom, bottom))
            rows.append((*five, sorted(scale.value(y) for _, y in near if not top - 2 <= y <= bottom + 2)))
        low, q1, value, q3, high, outliers = map(list, zip(*rows, strict=True))
        data = Table(
            place=places, low=low, q1=q1, value=value, q3=q3, high=high, outliers=outliers if any(outliers) else []
        )
        series = Series(mark="box", data=data, origin=scale.origin, name=name, lying=plot.lying)
        series.width = _share(plot, blocks)
        if any(colours.apart(block.colour, plot.paper) > 8 for block in group):
            fills.dress(plot, series, group)
            series.filled, series.hatch, series.outline = bool(series.colour or series.data.colour), None, None
        found.append(series)
    return found


def read_violins(plot: Plot) -> list[Series]:
    """A violin is given as observations whose spread has its outline."""
    mask = plot.mask("violin")
    blocks: list[Block] = []
    shapes = {}
    for box, chosen in blobs(cv2.dilate(mask, np.ones((round(plot.cell), 1), np.uint8)) > 0.4, 6 * plot.cell**2):
        weight = chosen.sum(0)
        for start, end in stretches(
            weight
            > np.minimum(
                0.5 * cv2.dilate(weight[None].astype(np.float32), np.ones((1, 41), np.uint8))[0], 2 * plot.cell
            ),
            2,
        ):
            part = Box(box.left + start, box.top, box.left + end, box.bottom)
            inside = chosen[:, start:end]
            colour = colours.commonest(plot.pixels[part.slices][inside])
            painted = (
                inside
                if plot.scene.sketched or colours.apart(colour, plot.paper) < 8
                else inside & (colours.apart(plot.pixels[part.slices], plot.paper) > 6)
            )
            if painted.sum() > 4 * plot.cell**2:
                part, widths = _with_tails(plot, part, colour, painted.sum(1))
                if not any(part.shared(other.box) > 0.5 * min(part.area, other.box.area) for other in blocks):
                    blocks.append(Block(part, colour))
                    shapes[part] = widths
    scale, found = plot.down, []
    for group, places, name in _series(plot, sorted(blocks, key=lambda block: block.box.x)):
        values: list[float | None] = []
        for box, _ in group:
            totals = np.cumsum(shapes[box]) / shapes[box].sum()
            shares = np.clip(np.linspace(0, 1, _OBSERVATIONS), 0.002, 0.998)
            values += sorted(scale.value(box.top + 0.5 + row) for row in np.searchsorted(totals, shares))
        data = Table(place=[place for place in places for _ in range(_OBSERVATIONS)], value=values)  # type: ignore[arg-type]
        series = Series(mark="violin", data=data, origin=scale.origin, name=name, lying=plot.lying)
        fills.dress(plot, series, [block for block in group for _ in range(_OBSERVATIONS)])
        series.hatch = series.outline = None
        found.append(series)
    return found


def _with_tails(plot: Plot, box: Box, colour: Colour, widths: np.ndarray) -> tuple[Box, np.ndarray]:
    """A violin's box and its width in each row, as far as its fill goes on. A thin tail is too fine for the mask."""
    if plot.scene.sketched or colours.apart(colour, plot.paper) < 30:
        return box, widths
    rows, columns = box.slices
    own = colours.unlike(plot.pixels[:, columns], colour, plot.paper, 0.8) < 10
    whole = np.where(own[:, Box(*[box.width / 2] * 4).grown(3).slices[1]].any(1), own.sum(1), 0)
    whole[rows] = widths
    top, bottom = max(stretches(whole > 0, plot.cell), key=lambda run: min(run[1], box.bottom) - max(run[0], box.top))
    return box._replace(top=top, bottom=bottom), whole[top:bottom]


def _share(plot: Plot, blocks: Sequence[Block]) -> float:
    """How much of the room between places the marks take."""
    share = sum(block.box.width for block in blocks) / len(plot.across.places) / plot.across.spacing
    return float(np.clip(round(share, 1), 0.1, 0.9))


def _series(plot: Plot, blocks: Sequence[Block]) -> list[tuple[list[Block], list, str]]:
    """The marks of each series, their places and its name. `blocks` run from left to right."""
    if not blocks:
        return []
    scale, middles = plot.across, np.array([block.box.x for block in blocks])
    ticks = np.array(scale.places)
    count = len(ticks) if len(ticks) and len(blocks) % len(ticks) == 0 else len(blocks)
    slots = np.arange(len(blocks)) // (len(blocks) // count)
    if 1 < len(ticks) < len(blocks) and count == len(blocks) and scale.kind == "category":
        slots = np.unique(np.abs(middles[:, None] - ticks).argmin(1), return_inverse=True)[1]
    centres = [float(middles[slots == slot].mean()) for slot in range(slots.max() + 1)]
    if len(ticks) == len(centres):
        names = [name.rstrip() for name in scale.names]
    else:
        reach = 0.5 * min(np.diff(centres), default=plot.width)
        names = [
            next((n.rstrip() for n, t in zip(scale.names, ticks, strict=True) if abs(t - at) < reach), "")
            for at in centres
        ]
    scale.name_places(names, centres)
    sides = [int((slots[:i] == slot).sum()) for i, slot in enumerate(slots)]
    tints = colours.group([block.colour for block in blocks], 14)
    keys = tints if max(sides) == 0 and len(plot.entries) >= max(tints) + 1 > 1 else sides
    groups = [[i for i, key in enumerate(keys) if key == each] for each in sorted(set(keys))]
    entries = plot.names([blocks[group[0]].colour for group in groups], ("patch", "marker", "line"))
    return [
        ([blocks[i] for i in group], [scale.names[slots[i]] for i in group], entry.name if entry else "")
        for group, entry in zip(groups, entries, strict=True)
    ]
