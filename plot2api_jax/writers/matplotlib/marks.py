"""The function that writes each mark."""

from collections.abc import Callable

from plot2api_jax.figure.series import Mark
from plot2api_jax.writers.matplotlib import bars, distributions, grids, lines, pies, shapes
from plot2api_jax.writers.matplotlib.group import Group

MARKS: dict[Mark, Callable[[Group], None]] = {
    "bar": bars.bar,
    "histogram": bars.histogram,
    "span": bars.span,
    "rectangle": bars.rectangle,
    "line": lines.line,
    "step": lines.step,
    "point": lines.point,
    "area": lines.area,
    "band": lines.band,
    "stem": lines.stem,
    "interval": lines.interval,
    "events": lines.events,
    "rug": lines.rug,
    "pie": pies.pie,
    "box": distributions.box,
    "violin": distributions.violin,
    "density": distributions.density,
    "dots": distributions.dots,
    "qq": distributions.qq,
    "fit": distributions.fit,
    "bins": distributions.bins,
    "heatmap": grids.heatmap,
    "contour": grids.contour,
    "surface": grids.surface,
    "streamlines": grids.streamlines,
    "arrows": shapes.arrows,
    "segment": shapes.segment,
    "polygon": shapes.polygon,
    "text": shapes.text,
    "map": shapes.regions,
}


def draw(group: Group) -> None:
    MARKS[group.first.mark](group)
