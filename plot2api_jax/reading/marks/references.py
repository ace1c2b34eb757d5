"""Lines and shaded strips across a whole plot."""

from typing import Literal

import cv2
import numpy as np

from plot2api_jax.figure import Reference
from plot2api_jax.figure.series import Dash
from plot2api_jax.reading import colours, strokes
from plot2api_jax.reading.boxes import stretches
from plot2api_jax.reading.plot import Plot


def find(plot: Plot) -> list[Reference]:
    """Those that run across, in pixels; turn the plot for the others. They are taken out of the masks of strokes."""
    axis: Literal["x", "y"] = "x" if plot.lying else "y"
    found = []
    for row, ink, dash in _rules(plot):
        entry = plot.names([ink], ("line",), [dash])[0]
        name, colour = entry.name if entry else "", colours.code(ink)
        found.append(Reference(axis=axis, value=row + 0.5, colour=colour, dash=dash, name=name))
        plot.erase(slice(max(row - 3, 0), row + 4))
    for start, end in stretches((plot.mask("strip") > 0.4).mean(1) > 0.75, plot.cell):
        seen = colours.commonest(plot.pixels[start:end])
        if plot.cell < end - start < 0.9 * plot.height and colours.apart(seen, plot.paper) > 6:
            colour = colours.code(colours.opaque(seen, plot.paper, 0.2))
            found.append(Reference(axis=axis, value=end, until=start, colour=colour))
    return found


def measured(plot: Plot, found: Reference) -> Reference:
    """On its axis. This comes after the marks, which may turn years into categories or give a plot its scale."""
    scale = plot.across if found.axis == "x" else plot.down
    until = None if found.until is None else scale.value(found.until)
    return found.model_copy(update={"value": scale.value(found.value), "until": until})


def _rules(plot: Plot) -> list[tuple[int, colours.Colour, Dash]]:
    """Thin lines from side to side, but for the grid: those that look like others and lie at ticks."""
    pixels, reach = plot.pixels, 4
    if min(plot.height, plot.width) < 8 * reach or plot.scene.sketched:
        return []
    steps = colours.brightest(cv2.absdiff(pixels[reach:], pixels[:-reach]))
    thin = np.pad(np.minimum(steps[reach:], steps[:-reach]), ((reach, reach), (0, 0)))
    inked = (thin > 25).astype(np.uint8)
    joined = cv2.morphologyEx(inked, cv2.MORPH_CLOSE, np.ones((1, 13), np.uint8))
    side = max(plot.width // 40, 6)
    ends = np.minimum(joined[:, 3 : 3 + side].mean(1), joined[:, -3 - side : -3].mean(1))
    marked = plot.mask("reference").mean(1)
    spans = (np.maximum(joined, plot.lettered).mean(1) > np.where(marked > 0.25, 0.3, 0.75)) & (inked.mean(1) > 0.15)
    lines = []
    for start, end in stretches(spans & ((ends > 0.5) | (marked > 0.45)), 1):
        row = start + int(thin[start:end].mean(1).argmax())
        level = np.percentile(thin[row, inked[row] > 0], 55) if inked[row].any() else 0
        strong = np.abs(thin[row] - level) <= 0.2 * level
        if not (level and strong.any()):
            continue
        weight = float(thin[start:end, strong].sum(0).mean())
        dash = strokes.dash_of(thin[row] > 0.5 * level, end - start)
        ink = colours.commonest(pixels[row, strong])
        # Marks that happen to line up, with a grid line between them, are of several colours.
        if (colours.unlike(pixels[row, inked[row] > 0], ink, plot.behind[row, inked[row] > 0], 0.3) < 40).mean() > 0.6:
            lines.append((row, ink, dash, weight))
    found = []
    for row, ink, dash, weight in lines:
        at_tick = any(abs(row - place) < 4 for place in plot.down.places)
        fellows = sum(0.55 < weight / other < 1.8 and colours.apart(ink, tint) < 70 for _, tint, _, other in lines)
        grey, likely = np.ptp(ink) < 30, marked[max(row - 2, 0) : row + 3].max()
        faint = colours.apart(ink, plot.paper) < 100
        ruled = grey and (
            (fellows > 2 and likely < 0.5)
            or (at_tick and (fellows > 1 or (ink.max() > 90 and likely < 0.5)))
            or (faint and likely < 0.3)
        )
        if not ruled:
            found.append((row, colours.usual(ink, 30), dash))
    return found[:12]
