"""Points: a series for each colour, or one whose colours stand for numbers. With their error bars, or as stems."""

from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours, printed, shades, strokes
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.marks import errors, markers
from plot2api_jax.reading.marks.markers import Centre
from plot2api_jax.reading.plot import Plot

PIXELS_PER_POINT = 110 / 72  # the size that a redrawn figure is given


def read(plot: Plot, centres: Sequence[Centre]) -> list[Series]:
    seen = np.array([centre.colour for centre in centres]).reshape(-1, 3)
    if plot.shades and len(centres) > 2 and shades.are_on(seen, plot.shades):
        series = _series(plot, centres)
        series.colour_map, numbers = shades.read(seen, plot.shades)
        series.data.shade = list(numbers)
        return [series]
    known = [entry.colour for entry in plot.entries if entry.key != "patch"]
    inks = strokes.inks(seen, np.broadcast_to(plot.paper, seen.shape), max(0.035 * len(seen), 1), known)
    if not inks:
        return []
    nearest = np.argmin(
        [colours.unlike(seen, ink, plot.paper) + 0.2 * colours.apart(seen, ink) for ink in inks], axis=0
    )
    groups = [[c for c, i in zip(centres, nearest, strict=True) if i == index] for index in sorted(set(nearest))]
    if len(groups) > 10 and not plot.entries:
        series = _series(plot, centres)
        series.data.colour = [colours.code(centre.colour) for centre in sorted(centres, key=lambda centre: centre.x)]
        return [series]
    looks = [np.median([centre.colour for centre in group], axis=0) for group in groups]
    found = []
    for group, look, entry in zip(groups, looks, plot.names(looks, ("marker", "line", "patch")), strict=True):
        series = _series(plot, sorted(group, key=lambda centre: centre.x))
        colour, series.opacity = colours.unblend(look, plot.paper)
        series.name, series.colour = entry.name if entry else "", plot.ink_code(colour)
        found.append(series)
    return found


def _series(plot: Plot, centres: Sequence[Centre]) -> Series:
    points = [(centre.x, centre.y) for centre in centres]
    if plot.down.kind == "category" and plot.across.kind != "category":
        plot, points = plot.turned(), [(y, x) for x, y in points]
    xs, ys = np.transpose(points)
    scale = plot.down
    data = Table(place=plot.across.at(xs, may_dodge=len(xs) > 1 and not plot.scene.sketched), value=scale.values(ys))
    series = Series(mark="stem" if "stem" in plot.named else "point", data=data, origin=scale.origin, lying=plot.lying)
    upright = plot.turned() if plot.lying else plot
    shape, width = markers.shape_of(upright, centres)
    series.marker = None if shape == "circle" else shape
    radii = np.array([centre.radius for centre in centres])
    if (
        len(radii) > 2
        and np.percentile(radii, 90) > 2 * np.percentile(radii, 20)
        and radii.max() > 2 * plot.cell
        and len(radii) < 100
    ):
        series.data.size = [float(round((2 * radius / PIXELS_PER_POINT) ** 2)) for radius in radii]
    elif width and not 4.5 < width / PIXELS_PER_POINT < 8.5 and not plot.scene.sketched:
        series.width = max(round(width / PIXELS_PER_POINT), 2)
    if len(points) <= 60 and series.mark == "point":
        ink = np.median([centre.colour for centre in centres], axis=0)
        errors.add_to(plot, series, points, scale, hidden=width / 2, ink=ink)
        if plot.across.numbered:
            errors.add_to(plot.turned(), series, [(y, x) for x, y in points], plot.across, hidden=width / 2, ink=ink)
        slack = abs(scale.exact(0) - scale.exact(plot.height)) * 0.02
        spots = [Box(x, y, x, y).grown(2 * plot.cell, plot.cell) for x, y in points]
        if len(printed.candidates(plot)) <= 1.5 * len(points) or plot.entries:
            printed.print_on(series, printed.beside(plot, spots, data.value, slack), slack)
    return series
