"""From names alone to a figure of sample data."""

import math
from collections.abc import Sequence

from plot2api_jax.catalogue import Catalogue
from plot2api_jax.figure import Figure, Panel
from plot2api_jax.images import Box

_IN_A_ROW = 3
_PANEL_INCHES = (4.5, 3.5)


def sample_figure(
    catalogue: Catalogue, names: Sequence[str], parts: Sequence[tuple[Box, Sequence[str]]] = ()
) -> Figure:
    """A panel for each part, in the grid of their boxes; then panels for any of `names` that those do not draw."""
    panels = [next(iter(catalogue.sample(own)), Panel()) for _, own in parts]
    rows, columns = (_cells([(box[side], box[side + 2]) for box, _ in parts]) for side in (1, 0))
    for panel, row, column in zip(panels, rows, columns, strict=True):
        (panel.row, panel.row_span), (panel.column, panel.column_span) = row, column
    drawn = {name for panel in panels for name in catalogue.names(panel)}
    faceted = [name for name in names if any(trait.facets for trait in catalogue.traits([name]))]
    more = catalogue.sample([name for name in names if name not in drawn and not (parts and name in faceted)])
    if faceted and len(more) == 1 and not parts:
        more = [more[0].model_copy(update={"title": title}, deep=True) for title in ("Group A", "Group B")]
    top = max((row + span for row, span in rows), default=0)
    width = max((column + span for column, span in columns), default=0)
    width = width or math.ceil(len(more) / math.ceil(len(more) / _IN_A_ROW))
    for number, panel in enumerate(more):
        panel.row, panel.column = top + number // width, number % width
    figure = Figure(panels=panels + more)
    if len(figure.panels) > 1:
        figure.size = _PANEL_INCHES[0] * figure.grid[1], _PANEL_INCHES[1] * figure.grid[0]
        figure.share_x = figure.share_y = bool(faceted) and all(
            p.series == figure.panels[0].series for p in figure.panels
        )
    return figure


def _cells(spans: Sequence[tuple[float, float]]) -> list[tuple[int, int]]:
    """Each span's first cell and how many it covers. A cell begins wherever spans do, give or take their labels."""
    slack = min((end - start for start, end in spans), default=0) / 2
    starts: list[float] = []
    for start, _ in sorted(spans):
        if not starts or start > starts[-1] + slack:
            starts.append(start)
    firsts = [sum(line <= start for line in starts) - 1 for start, _ in spans]
    ends = [sum(line < end - slack for line in starts) for _, end in spans]
    return [(first, max(end - first, 1)) for first, end in zip(firsts, ends, strict=True)]
