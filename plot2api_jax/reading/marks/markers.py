"""Markers: where their middles are, and their colours, shapes and sizes."""

import dataclasses
from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.figure.series import Marker
from plot2api_jax.reading import colours, strokes
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.plot import Plot

MOST_MARKERS = 600


@dataclasses.dataclass(eq=False)
class Centre:
    x: float
    y: float
    colour: Colour
    radius: float
    chance: float


def find_centres(plot: Plot) -> list[Centre]:
    """The peaks of the mask, each moved to the middle of the ink around it."""
    chance, side = plot.mask("centre"), 2 * round(0.8 * plot.cell) + 1
    smooth = cv2.GaussianBlur(chance, (0, 0), 0.25 * plot.cell)
    ys, xs = np.nonzero((smooth >= cv2.dilate(smooth, np.ones((side, side), np.uint8))) & (chance > 0.22))
    if not len(xs):
        return []
    contrast = colours.apart(plot.pixels, plot.behind)
    room = cv2.distanceTransform((plot.mask("point") > 0.4).astype(np.uint8), cv2.DIST_L2, 3)
    found: list[Centre] = []
    for i in np.linspace(0, len(xs) - 1, min(len(xs), MOST_MARKERS)).astype(int):
        x, y, radius = float(xs[i]) + 0.5, float(ys[i]) + 0.5, max(float(room[ys[i], xs[i]]), 0.5 * plot.cell)
        core = Box(x, y, x, y).grown(max(0.5 * radius, 1.5)).slices
        window = Box(x, y, x, y).grown(radius + 2).slices
        pixels, inked = plot.pixels[window], contrast[window] > 20
        if not inked.any() or (plot.lettered[ys[i], xs[i]] and chance[ys[i], xs[i]] < 0.5):
            continue
        solid = (contrast[core] > 20).mean() > 0.7
        colour = colours.commonest(plot.pixels[core]) if solid else colours.strongest(pixels[inked], plot.paper)
        rows, columns = np.nonzero(colours.unlike(pixels, colour, plot.paper) < 25)
        if len(rows):
            x, y = (x + columns.mean() + window[1].start + 0.5) / 2, (y + rows.mean() + window[0].start + 0.5) / 2
        if not any(abs(x - other.x) + abs(y - other.y) < 0.6 * plot.cell for other in found[-30:]):
            found.append(Centre(float(x), float(y), colour, radius, float(chance[ys[i], xs[i]])))
    barred = "errors" in plot.named or plot.amount("error") > 2 * len(found)
    return _without_caps(plot, found) if barred and found and not plot.scene.sketched else found


def _without_caps(plot: Plot, centres: list[Centre]) -> list[Centre]:
    """The caps and crossings of error bars raise peaks too, but have no body beside their level and upright strokes."""
    bodies, side = [], 2 * round(max(centre.radius for centre in centres[:50]) + 2) + 1
    for centre in centres:
        crop = cv2.getRectSubPix(plot.pixels, (side, side), (centre.x - 0.5, centre.y - 0.5))
        behind = plot.behind[min(int(centre.y), plot.height - 1), min(int(centre.x), plot.width - 1)]
        inked = (colours.apart(crop, behind) > 0.5 * colours.apart(centre.colour, behind)).astype(np.uint8)
        thick = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((4, 4), np.uint8))
        straight = [cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, 7), (7, 1))]
        body = thick | (inked & ~straight[0] & ~straight[1])
        bodies.append(body[Box(*[side / 2] * 4).grown(centre.radius + 1).slices].sum())
    least = max(0.4 * np.percentile(bodies, 85), 6)
    return [centre for centre, body in zip(centres, bodies, strict=True) if body >= least]


def shape_of(plot: Plot, centres: Sequence[Centre]) -> tuple[Marker, float]:
    """The markers' shape, and their width in pixels."""
    side = 2 * round(float(np.median([centre.radius for centre in centres])) * 1.5 + 2) + 1
    crops = [cv2.getRectSubPix(plot.pixels, (side, side), (centre.x - 0.5, centre.y - 0.5)) for centre in centres[:25]]
    inked = [colours.unlike(crop, centre.colour, plot.paper) < 40 for crop, centre in zip(crops, centres, strict=False)]
    shape, width = strokes.marker_of(np.array(inked))
    return "circle" if plot.scene.sketched else shape, width
