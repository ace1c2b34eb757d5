"""Error bars and whiskers: how far a thin stroke goes up and down from a point."""

from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import Box, stretches
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scales import Scale


def stroked(plot: Plot, x: float) -> np.ndarray:
    """The rows in which the segmenter sees an error bar at `x`, and the pixels there differ from those beside them."""
    middle, reach = round(x), max(round(0.4 * plot.cell), 2)
    if not reach + 4 <= middle < plot.width - reach - 4:
        return np.zeros(plot.height, bool)
    core = plot.pixels[:, middle - reach : middle + reach + 1]
    sides = [colours.apart(core, plot.pixels[:, [column]]) for column in (middle - reach - 4, middle + reach + 3)]
    contrast = np.maximum(np.minimum(*sides), colours.apart(core, plot.behind[:, [middle]])).max(1)
    return (plot.mask("error")[:, middle - reach : middle + reach + 1].max(1) > 0.2) & (contrast > 22)


def places(plot: Plot) -> list[float]:
    """The columns that have error bars."""
    lengths = (plot.mask("error") > 0.3).sum(0)
    found = stretches(lengths > 2.5 * plot.cell, 1)
    return [
        start + 0.5 + float(np.average(np.arange(end - start), weights=lengths[start:end] ** 4.0 + 1))
        for start, end in found
    ]


def extent(plot: Plot, x: float, y: float, reach: float) -> tuple[float, float] | None:
    """The top and bottom of the stroke through a point, which a marker may hide for `reach` around it."""
    inked = stroked(plot, x)
    around = Box(0, y - reach, 1, y + reach).slices[0]
    found = [(top, end) for top, end in stretches(inked, 3) if top < around.stop + 2 and end > around.start - 2]
    if not found or plot.mask("error")[found[0][0] : found[-1][1], round(x)].max() < 0.25:
        return None
    if found[-1][1] - found[0][0] > 0.97 * plot.height:  # a grid line
        return None
    return min(found[0][0] + 0.5, y), max(found[-1][1] - 0.5, y)


def add_to(
    plot: Plot, series: Series, points: Sequence[tuple[float, float]], scale: Scale, *, symmetric: bool = False
) -> None:
    """If most of the points have error bars, the series gets them: `start` and `end` if the plot is turned against it.

    On a dark bar only the outer half may show, so `symmetric` mirrors it.
    """
    expected = "errors" in plot.named or symmetric  # the adapter has no name for a bar's own errors
    if plot.amount("error", 0.35 if expected else 0.65) < (0.3 if expected else 2) * len(points):
        return
    found = [extent(plot, x, y, 0.3 * plot.cell if symmetric else 1.2 * plot.cell) for x, y in points]
    if sum(map(bool, found)) < (0.3 if "errors" in plot.named else 0.5 if symmetric else 0.8) * len(points):
        return
    ends = []
    for (_, y), span in zip(points, found, strict=True):
        top, bottom = span or (y, y)
        longer = max(y - top, bottom - y)
        if min(y - top, bottom - y) > 0.8 * longer - 2 or symmetric:
            top, bottom = y - longer, y + longer
        ends.append(sorted((scale.value(top), scale.value(bottom))))
    names = ("low", "high") if plot.lying == series.lying else ("start", "end")
    series.data = series.data.model_copy(update=dict(zip(names, map(list, zip(*ends, strict=True)), strict=True)))
