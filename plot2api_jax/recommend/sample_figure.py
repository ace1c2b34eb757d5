"""From names alone to a figure of sample data."""

import math
from collections.abc import Sequence

from plot2api_jax.catalogue import Catalogue
from plot2api_jax.figure import Figure, Panel

_IN_A_ROW = 3
_PANEL_INCHES = (4.5, 3.5)


def sample_figure(catalogue: Catalogue, names: Sequence[str]) -> Figure:
    panels = catalogue.sample(names)
    faceted = any(trait.facets for trait in catalogue.traits(names))
    if faceted and len(panels) == 1:
        panels = [panels[0].model_copy(update={"title": title}, deep=True) for title in ("Before", "After")]
    _arrange(panels, 0, math.ceil(len(panels) / math.ceil(len(panels) / _IN_A_ROW)))
    figure = Figure(panels=panels)
    if len(panels) > 1:
        figure.size = _PANEL_INCHES[0] * figure.grid[1], _PANEL_INCHES[1] * figure.grid[0]
        figure.share_x = figure.share_y = faceted and all(panel.series == panels[0].series for panel in panels)
    return figure


def with_samples(figure: Figure, catalogue: Catalogue, names: Sequence[str]) -> Figure:
    """The figure with panels below its own for `names`, which have no numbers in the picture."""
    more = catalogue.sample([name for name in names if not any(trait.facets for trait in catalogue.traits([name]))])
    if more:
        rows, columns = figure.grid
        _arrange(more, rows, columns)
        figure.panels, figure.heights, figure.share_x, figure.share_y = figure.panels + more, [], False, False
        figure.size = figure.size and (figure.size[0], min(figure.size[1] * figure.grid[0] / rows, 100))
    return figure


def _arrange(panels: Sequence[Panel], top: int, width: int) -> None:
    for number, panel in enumerate(panels):
        panel.row, panel.column = top + number // width, number % width
