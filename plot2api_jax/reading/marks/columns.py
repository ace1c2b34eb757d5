"""Blocks as the columns of a bar chart, each read again now that the chart's fills are known."""

from collections.abc import Sequence

import numpy as np

from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import Box, around, stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.marks.blocks import Block
from plot2api_jax.reading.plot import Plot

_SAME_FILL = 16


def find_columns(plot: Plot, blocks: Sequence[Block]) -> list[list[Block]]:
    """Blocks that stand over one another, from left to right."""
    columns: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: block.box.x):
        last = max(columns[-1], key=lambda each: each.box.area).box if columns else None
        if last and -block.box.gaps(last)[0] > 0.6 * min(block.box.width, last.width):
            columns[-1].append(block)
        else:
            columns.append([block])
    if not plot.scene.sketched:
        columns = _rejoined(plot, columns)
    widths = np.array([around(block.box for block in column).width for column in columns])
    usual = np.percentile(widths, 70) if len(widths) else 0
    least = (0.3 if plot.scene.sketched else 0.4) * usual
    columns = [column for column, width in zip(columns, widths, strict=True) if width > least]
    if plot.scene.sketched:
        return _as_meant(plot, columns)
    fills = _fills(plot, columns)
    columns = _unstacked(plot, [_reread(plot, column, fills) or column for column in columns])
    return [under_legends(plot, column) for column in columns]


def _unstacked(plot: Plot, columns: list[list[Block]]) -> list[list[Block]]:
    """Where few columns have several pieces, those are words and hatching, unless they are in a series' colour."""
    alone = [column[0].colour for column in columns if len(column) == 1]
    if len(alone) < 0.6 * len(columns) or not alone:
        return columns
    known = np.array(alone + [entry.colour for entry in plot.entries if entry.key == "patch"])
    found = []
    for column in columns:
        main = max(column, key=lambda block: block.box.area)
        if any(
            colours.apart(known, colour).min() < _SAME_FILL <= colours.apart(colour, main.colour)
            and plot.lettered[box.slices].mean() < 0.6
            for box, colour in column
        ):
            found.append(column)
            continue
        low, high = sorted((plot.zero, main.box.y))
        own = [b.box for b in column if low < b.box.y < high or colours.apart(b.colour, main.colour) < _SAME_FILL]
        found.append([Block(around(own), main.colour)])
    return found


def under_legends(plot: Plot, column: list[Block]) -> list[Block]:
    """A bar that ends at a legend goes on for as long as its colour shows through."""
    column = sorted(column, key=lambda block: block.box.top)
    for at, side, way in ((0, "top", -1), (-1, "bottom", 1)):
        box, colour = column[at]
        rows = np.arange(round(getattr(box, side)) - (way < 0), plot.height if way > 0 else -1, way)
        columns = box.grown(-min(1.5, box.width / 4), 0).slices[1]
        if len(rows) and plot.veiled[rows[:8], columns].any() and colours.apart(colour, plot.paper) > 20:
            pixels = plot.pixels[rows, columns]
            own = colours.apart(pixels, colours.veiled(colour, plot.paper)) < 4
            shown = (own | (colours.apart(pixels, colour) < 4)).mean(1) > 0.3
            start, end = next(iter(stretches(shown, 3 * plot.cell)), (0, 0))
            if start < 3 * plot.cell and end - start > 2:
                column[at] = Block(box._replace(**{side: getattr(box, side) + way * end}), colour)
    return column


def _as_meant(plot: Plot, columns: Sequence[list[Block]]) -> list[list[Block]]:
    """A sketch's bars stand on one line, and either most of them are stacked or none is."""
    if not columns:
        return []
    bounds = [around(block.box for block in column) for column in columns]
    tops, bottoms = (np.array([getattr(box, side) for box in bounds]) for side in ("top", "bottom"))
    foot = np.median(bottoms if plot.down.slope < 0 else tops)
    standing = np.minimum(np.abs(tops - foot), np.abs(bottoms - foot)) < 3 * plot.cell + 0.04 * plot.height
    kept = [i for i in range(len(columns)) if standing[i] or standing.mean() < 0.5]
    if np.mean([len(columns[i]) > 1 for i in kept]) > 0.55:
        return [columns[i] for i in kept]
    return [[Block(bounds[i], max(columns[i], key=lambda block: block.box.area).colour)] for i in kept]


def _rejoined(plot: Plot, columns: Sequence[list[Block]]) -> list[list[Block]]:
    """Words and error bars can slit a bar along its length."""
    found: list[list[Block]] = []
    usual = np.median([around(block.box for block in column).width for column in columns] or [0])
    for column in columns:
        if found:
            a, b = (around(block.box for block in each) for each in (found[-1], column))
            main = max(column, key=lambda block: block.box.area).colour
            same = any(colours.apart(main, block.colour) < _SAME_FILL for block in found[-1])
            slit = a.gaps(b)[0] <= 1.5 and (a.width < 0.7 * b.width or b.width < 0.7 * a.width or len(column) > 1)
            halved = a.gaps(b)[0] <= 3 and any(abs(a.right - tick) < 3 for tick in plot.across.places)
            slit = slit or b.right - a.left < 1.25 * usual or (halved and plot.across.kind == "category")
            if same and slit and abs(a.top - b.top) + abs(a.bottom - b.bottom) < 5:
                found[-1] += column
                continue
        found.append(list(column))
    return found


def _fills(plot: Plot, columns: Sequence[Sequence[Block]]) -> list[Colour]:
    """The colours of the blocks that are as wide as their column and are not just a word."""
    whole = [
        block
        for column in columns
        for block in column
        if block.box.width > 0.6 * around(each.box for each in column).width or block.box.height > 4 * plot.cell
        if (block.box.height > plot.cell and plot.wordy[block.box.slices].mean() < 0.75) or len(column) == 1
    ]
    over = plot.any_of("line", "point")
    whole = [block for block in whole if over[block.box.slices].mean() < 0.35]
    whole.sort(key=lambda block: -block.box.area)
    tints = colours.group([block.colour for block in whole], 10)
    return [whole[tints.index(tint)].colour for tint in sorted(set(tints))]


def _reread(plot: Plot, column: Sequence[Block], fills: Sequence[Colour]) -> list[Block]:
    """Each row takes the fill that most of its pixels have. That finds thin pieces, and reads round words."""
    bounds = around(block.box for block in column)
    if not fills or any(
        colours.apart(block.colour, plot.paper) <= 7 for block in column if block.box.area > 0.2 * bounds.area
    ):
        return []
    columns = bounds.grown(-min(1.5, bounds.width / 4), 0).slices[1]
    gaps = np.stack([colours.apart(plot.pixels[:, columns], colour) for colour in (*fills, plot.paper)])
    nearest, plain = gaps.argmin(0), gaps.min(0) < _SAME_FILL
    hidden = plot.wordy[:, columns] | (np.maximum(plot.mask("line")[:, columns], plot.mask("point")[:, columns]) > 0.5)
    weights = plain * np.where(hidden, 0.15, 1)
    votes = np.stack([((nearest == index) * weights).mean(1) for index in range(len(gaps))])
    votes[-1] *= 0.5  # white words and hatching look like paper
    likely = plot.mask("filled")[:, columns].mean(1)
    chosen = np.where(votes.max(0) > 0.06, votes.argmax(0), -1)
    runs = sorted((*span, index) for index in range(len(fills)) for span in stretches(chosen == index))
    blocks: list[Block] = []
    for start, end, index in runs:
        word = plot.wordy[start:end, columns].mean() > 0.7 and end - start < 3 * plot.cell
        # A smoothed edge is a pixel or two of any colour between its sides'.
        if (
            end - start < 2
            or (end - start < 3 and votes[index, start:end].min() < 0.6)
            or word
            or likely[start:end].max() < 0.15
        ):
            continue
        block = Block(Box(bounds.left, start, bounds.right, end), fills[index])
        if (
            blocks
            and not (chosen[int(blocks[-1].box.bottom) : start] == len(fills)).sum() > 2
            and start - blocks[-1].box.bottom < 6 * plot.cell
        ):
            last = blocks[-1]
            if last.colour is block.colour and not last.box.bottom - 2 <= plot.zero <= start + 2:
                blocks[-1] = last._replace(box=last.box._replace(bottom=end))
                continue
            middle = (last.box.bottom + start) / 2
            blocks[-1], block = (
                last._replace(box=last.box._replace(bottom=middle)),
                block._replace(box=block.box._replace(top=middle)),
            )
        blocks.append(block)
    blocks = [block for block in blocks if block.box.gaps(bounds)[1] < 2 * plot.cell]
    if not blocks or sum(block.box.height for block in blocks) < 0.7 * sum(b.box.area for b in column) / bounds.width:
        return []
    # An outline belongs to its bar, and the first reading has it.
    for at, side in ((0, "top"), (-1, "bottom")):
        if abs(getattr(blocks[at].box, side) - getattr(bounds, side)) < 3:
            blocks[at] = blocks[at]._replace(box=blocks[at].box._replace(**{side: getattr(bounds, side)}))
    return blocks
