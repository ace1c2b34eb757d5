"""Reads all the marks of one plot. The masks say where they are, and with the names, what they are."""

import numpy as np

from plot2api_jax.figure import Panel, Series
from plot2api_jax.reading.marks import (
    areas,
    bars,
    heat_maps,
    histograms,
    lines,
    markers,
    pies,
    points,
    radars,
    references,
    shapes,
    spreads,
)
from plot2api_jax.reading.marks.blocks import find_blocks
from plot2api_jax.reading.marks.following import find_strokes
from plot2api_jax.reading.plot import Plot

# Each family of filled marks: its masks, and the names that speak for it.
_FAMILIES = {
    "bar": ("bar lying_bar", "bar histogram"),
    "box": ("box", "box"),
    "violin": ("violin", "violin"),
    "cells": ("cells", "heatmap"),
    "wedge": ("wedge", "pie"),
    "field": ("field", "contour arrows streamlines bins map"),
    "area": ("area", "area band density polygon"),
}
_NAME_WEIGHT = 0.95  # a name outweighs the masks, unless they are nearly of one mind against it
_LEAST_CELLS = 8


def read_into(panel: Panel, plot: Plot) -> None:
    """The panel is left without series if none can be read."""
    whole = plot.width * plot.height / plot.cell**2
    if plot.amount("space") > whole * (0.05 if "3d" in plot.named else 0.5) or "surface" in plot.named:
        panel.projection = "3d"
        return
    family = _family(plot, whole)
    if family != "wedge" and plot.amount("polar") > whole * (0.2 if "polar" in plot.named else 0.55):
        radars.read_into(panel, plot)
    elif family == "wedge":
        panel.series = pies.read(plot)
    elif family == "cells":
        panel.series = heat_maps.read(plot)
    elif _may_be_free(plot, family) and (polygons := shapes.read_polygons(plot)):
        panel.series = polygons
    elif family != "field":
        found = references.find(plot) + references.find(plot.turned())
        panel.series = _marks(plot, family)
        panel.references = [references.measured(plot, each) for each in found if panel.series]


def _may_be_free(plot: Plot, family: str | None) -> bool:
    """Whether the plot has a fill that no name accounts for, between two numbered axes."""
    unnamed = family in ("area", "violin") and not {"area", "band", "density", "violin"} & set(plot.named)
    return unnamed and plot.across.numbered and plot.down.numbered and not plot.scene.sketched


def _family(plot: Plot, whole: float) -> str | None:
    """The plot's main filled mark. The segmenter splits one shape between look-alikes, so their masks are pooled."""
    amounts = {family: sum(map(plot.weight, parts.split())) for family, (parts, _) in _FAMILIES.items()}
    named = [family for family, (_, marks) in _FAMILIES.items() if set(marks.split()) & set(plot.named)]
    if not named and {"span", "rectangle"} & set(plot.named):  # floating blocks, which boxes are often taken for
        named = ["bar", "box"]
    total = sum(amounts.values())
    if total < _LEAST_CELLS * (1 if named else 8):
        return "field" if "field" in named else None
    votes = {family: amount / total + _NAME_WEIGHT * (family in named) for family, amount in amounts.items()}
    if "area" in named and any(amounts[family] > 0.15 * total for family in named if family != "area"):
        votes["area"] = 0  # a band goes with other marks
    best = max(votes, key=votes.__getitem__)
    if best not in named and plot.scene.sketched and {"line", "step", "point", "stem", "errors"} & set(plot.named):
        return None  # the segmenter takes the paper between a sketch's strokes for a hollow shape
    crowded = best == "violin" or (best == "area" and plot.weight("point") > 0.5 * amounts[best])
    if crowded and best not in named and "point" in plot.named:  # large bubbles
        plot.pool("point", ("point", best))
        return None
    if best not in named and best != "area" and amounts[best] < whole * (0.3 if best in ("cells", "field") else 0.06):
        return None
    apart = {"area", "field"} - {best} if best != "violin" or "area" in named else {"field"}
    apart |= {family for family in named if amounts[family] > 0.15 * total} - {best}
    pooled = [part for family, (parts, _) in _FAMILIES.items() if family not in apart for part in parts.split()]
    plot.pool("filled" if best == "bar" else best, pooled)
    return best


def _marks(plot: Plot, family: str | None) -> list[Series]:
    def seen(cells: float, least: float, *marks: str) -> bool:
        """A mark that the adapter does not name needs more to show for it."""
        return cells > least * (1 if set(marks) & set(plot.named) else 5)

    if not {"errors", "box", "violin", "stem", "bar", "events", "interval"} & set(plot.named) and family in (
        None,
        "area",
    ):
        plot.pool("line", ("line", "error", "reference"))  # a steep line looks like an error bar
    for part, marks in (("line", {"line", "step"}), ("area", {"area", "band"}), ("error", {"errors"})):
        if marks & set(plot.named):
            plot.boost(part)
    centres = markers.find_centres(plot)
    found: list[Series] = []
    if family == "violin":
        found += spreads.read_violins(plot.turned() if spreads.lies(plot, "violin") else plot)
    elif family == "box":
        found += spreads.read_boxes(plot.turned() if spreads.lies(plot, "box") else plot, centres)
    elif family == "bar":
        found += _bars(plot)
    filled = bool(found)
    lined = seen(plot.amount("line", 0.3), 25 if filled else 6, "line", "step", "density", "fit", "errors")
    drawn = lines.read(plot, find_strokes(plot) if lined else [], centres)
    banded = {"area", "band"} & set(plot.named) and plot.amount("area") > 0.01 * plot.width * plot.height / plot.cell**2
    if family == "area" or (family and banded):
        found += areas.read(plot)
    found += drawn
    rows = sum(series.data.length for series in drawn)
    plain = sum(centre.chance > 0.6 for centre in centres) > 4 and not any(series.marker for series in drawn)
    dotted = "point" in plot.named or (not filled and (plain or ("errors" in plot.named and len(centres) > 2)))
    if centres and (not found or (dotted and len(centres) > 0.15 * rows * any(s.marker for s in drawn))):
        found += points.read(plot, centres)
    return found


def _bars(plot: Plot) -> list[Series]:
    upright, lying = (float(plot.mask(part).sum()) for part in ("bar", "lying_bar"))
    binned = float(np.minimum(plot.mask("histogram"), plot.mask("filled")).sum() / plot.mask("filled").sum())
    binned += 0.6 * (("histogram" in plot.named) - ("bar" in plot.named))
    # Bars lie if the names say so, or the axis with the words, or the masks.
    lies = (lying - upright) / (lying + upright + 1) + 0.6 * (("lying" in plot.named) - ("upright" in plot.named))
    lies += 0.8 * (plot.across.numbered - plot.down.numbered)
    plot.boost("filled")
    plot = plot.turned() if lies > 0 else plot
    blocks = find_blocks(plot, plot.mask("filled"))
    upright_blocks = [block._replace(box=block.box.turned()) for block in blocks] if plot.lying else blocks
    reader = histograms if binned > 0.5 and (plot.across.kind != "category" or plot.scene.sketched) else bars
    return shapes.read_rectangles(plot.turned() if plot.lying else plot, upright_blocks) or reader.read(plot, blocks)
