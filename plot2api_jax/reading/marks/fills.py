"""How a series of rectangles is filled: its colours, outline and hatching."""

from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series
from plot2api_jax.figure.series import Hatch
from plot2api_jax.reading import colours
from plot2api_jax.reading.marks.blocks import Block
from plot2api_jax.reading.plot import Plot


def dress(plot: Plot, series: Series, blocks: Sequence[Block]) -> None:
    """There is one block for each row of the series."""
    seen = [block.colour for block in blocks]
    if plot.scene.sketched:
        codes = [plot.ink_code(colour) for colour in seen]
        if max(colours.group(seen, 70)) and all(codes):
            series.data.colour = [str(code) for code in codes]
        else:
            series.colour = plot.ink_code(np.median(seen, axis=0))
        return
    if max(colours.group(seen, 10)):
        series.data.colour = [colours.code(colour) for colour in seen]
    else:
        colour, series.opacity = colours.unblend(np.median(seen, axis=0), plot.paper)
        series.colour = colours.code(colour)
    largest = max(blocks, key=lambda block: block.box.area)
    series.outline, series.hatch = outline_of(plot, largest), _hatch(plot, largest)


def outline_of(plot: Plot, block: Block) -> str | None:
    box = block.box
    sides = [box._replace(left=x - 2, right=x + 2).grown(0, -0.2 * box.height) for x in (box.left, box.right)]
    lines = [np.median(strip, axis=0) for side in sides if (strip := plot.pixels[side.slices]).size]
    darkest = [line[line.sum(1).argmin()] for line in lines]
    palest = min(block.colour.sum(), plot.paper.sum())
    if len(darkest) < 2 or max(colour.sum() for colour in darkest) > palest - 90:
        return None
    colour = min(darkest, key=lambda colour: colour.sum())
    return "#000000" if colour.max() < 0.62 * block.colour.max() else colours.code(colour)


def _hatch(plot: Plot, block: Block) -> Hatch | None:
    """From the directions in which ink inside the block goes on."""
    inner = block.box.grown(-4).slices
    ink = (colours.apart(plot.pixels[inner], block.colour) > 40) & ~plot.wordy[inner]
    ink &= (plot.mask("error")[inner] < 0.3) & (plot.mask("line")[inner] < 0.3)
    if min(block.box.width, block.box.height) < 16 or ink.mean() < 0.05 or ink.any(1).mean() < 0.15:
        return None
    core = ink[4:-4, 4:-4]
    steps = {"/": (-3, 3), "\\": (3, 3), "|": (4, 0), "-": (0, 4)}
    along = {
        name: float((core & np.roll(ink, step, (0, 1))[4:-4, 4:-4]).sum() / max(core.sum(), 1))
        for name, step in steps.items()
    }
    strong = "".join(name for name, share in along.items() if share > max(0.35, 0.7 * max(along.values())))
    if strong in ("-", "|") and ink.mean() < 0.1:  # grid lines
        return None
    named: dict[str, Hatch] = {"/": "/", "\\": "\\", "|": "|", "-": "-", "/\\": "x", "|-": "+"}
    return named.get(strong, ".")
