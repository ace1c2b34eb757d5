"""Reads all the marks of one plot. The masks say what is there, and the names settle what they cannot."""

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
    spreads,
)
from plot2api_jax.reading.marks.blocks import find_blocks
from plot2api_jax.reading.plot import Plot

# What only sample data can stand for.
_FIELDS = {"contour", "surface", "arrows", "streamlines", "bins", "map"}


def read_into(panel: Panel, plot: Plot) -> None:
    """The panel is left without series if none can be read."""
    whole = plot.width * plot.height / plot.cell**2

    def share(part: str) -> float:
        return plot.amount(part) / whole

    if share("space") > (0.2 if "3d" in plot.named else 0.7):
        return
    if share("polar") > 0.3 and share("polar") > share("wedge"):
        radars.read_into(panel, plot)
    elif share("wedge") > (0.1 if "pie" in plot.named else 0.25):
        panel.series = pies.read(plot)
    elif share("cells") + share("field") > 0.45 and not (_FIELDS & set(plot.named) and "heatmap" not in plot.named):
        panel.series = (
            heat_maps.read(plot) if share("cells") > share("field") or "heatmap" in plot.named else _marks(plot)
        )
    elif not (_FIELDS & set(plot.named) and share("cells") + share("field") > 0.2):
        panel.series = _marks(plot)
    if panel.series and panel.projection == "cartesian" and panel.series[0].mark not in ("pie", "heatmap"):
        panel.references = references.read(plot) + references.read(plot.turned())


def _marks(plot: Plot) -> list[Series]:
    def seen(cells: float, least: float, *marks: str) -> bool:
        """A mark that the adapter does not name needs more to show for it."""
        return cells > least * (1 if set(marks) & set(plot.named) else 4)

    amounts = {part: plot.amount(part) for part in ("bar", "lying_bar", "box", "violin", "area")}
    rectangles = amounts["bar"] + amounts["lying_bar"]
    centres = markers.find_centres(plot)
    found: list[Series] = []
    if seen(amounts["violin"], 15, "violin") and amounts["violin"] > max(0.5 * rectangles, amounts["area"]):
        found += spreads.read_violins(plot.turned() if spreads.lies(plot, "violin") else plot)
    elif seen(amounts["box"], 6, "box") and amounts["box"] > (0.3 if "box" in plot.named else 1) * rectangles:
        found += spreads.read_boxes(plot.turned() if spreads.lies(plot, "box") else plot, centres)
    elif seen(rectangles, 10, "bar", "histogram", "span") and rectangles > 0.3 * amounts["area"]:
        found += _bars(plot, lying=amounts["lying_bar"] > amounts["bar"], cells=rectangles)
    filled = bool(found)
    strokes = (
        lines.find_strokes(plot)
        if seen(plot.amount("line", 0.4), 25 if filled else 8, "line", "step", "density", "fit")
        else []
    )
    drawn = lines.read(plot, strokes, centres)
    if seen(amounts["area"], 20, "area", "band", "density") and amounts["area"] > 0.3 * rectangles * filled:
        found += areas.read(plot)
    found += drawn
    if centres and (
        not found
        or (seen(len(centres), 2.5, "point", "interval", "stem") and "point" in plot.named)
        or (len(centres) > 10 + 0.3 * sum(len(s.data.place) for s in drawn) and not filled)
    ):
        found += points.read(plot, centres)
    return found


def _bars(plot: Plot, *, lying: bool, cells: float) -> list[Series]:
    mask = plot.mask("bar") + plot.mask("lying_bar")
    plot, mask = (plot.turned(), mask.T.copy()) if lying else (plot, mask)
    blocks = find_blocks(plot, mask.clip(0, 1))
    binned = plot.amount("histogram") / cells + 0.35 * (("histogram" in plot.named) - ("bar" in plot.named))
    if binned > 0.5 and (plot.across.kind != "category" or plot.scene.sketched):
        return histograms.read(plot, blocks)
    return bars.read(plot, blocks)
