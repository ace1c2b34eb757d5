"""From a description and its edits to all that the page shows of it: the picture, the script and the table."""

import base64
from collections.abc import Mapping

from plot2api_jax import writers
from plot2api_jax.catalogue import Catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.figure import Figure
from plot2api_jax.figure.description import panels_of
from plot2api_jax.recommend.redrawing import Redrawing
from plot2api_jax.recommend.scripts import library_for
from plot2api_jax.web import schema
from plot2api_jax.web.edits import edited
from plot2api_jax.writers.matplotlib.layout import DEFAULT_SIZE
from plot2api_jax.writers.render import render

MAX_BODY = 10_000_000
# Charts are drawn one at a time, so none may take long. Past these, only the script and the table are given.
MOST_PANELS = 36
MOST_ROWS = 50_000
MOST_ARTISTS = 3_000
MOST_CHARACTERS = 30_000
# These are one artist however many rows they have, unless each row has a label or a colour.
_WHOLE = ("line", "step", "point", "area", "band", "heatmap", "contour", "bins", "fit", "density", "rug", "arrows")


def chart(request: schema.ChartRequest, catalogues: Mapping[str, Catalogue | None]) -> schema.Chart:
    library = library_for(None, request.library)
    result = edited(request.figure, request.edits, request.panel)
    figure = Redrawing(**dict(result.figure))
    if request.panel is not None:
        if request.panel >= len(figure.panels):
            raise ConfigError(f"there is no panel {request.panel}: they count from 0 to {len(figure.panels) - 1}")
        figure = figure.alone(request.panel)
    catalogue = catalogues.get(writers.language(library))
    answer = schema.Chart(
        grids=result.grids,
        words=result.words,
        names=catalogue.names(figure) if catalogue else [],
        problem=result.mistake or result.misfit,
    )
    if result.mistake:
        return answer
    answer.code, answer.table = figure.script(library), figure.table()
    if not _is_too_large(figure):
        png = render(figure, dpi=request.side / max(figure.size or DEFAULT_SIZE))
        answer.png = base64.b64encode(png).decode()
    return answer


def _is_too_large(figure: Figure) -> bool:
    panels = list(panels_of(figure))
    series = [one for panel in panels for one in panel.series]
    axes = [axis for panel in panels for axis in (panel.x, panel.y, panel.y2, panel.z) if axis]
    notes = figure.notes + [note for panel in panels for note in panel.notes]
    artists = sum(
        1 if one.mark in _WHOLE and not (one.value_format or one.data.label) else one.data.length + 1 for one in series
    )
    artists += len(notes) + sum(len(panel.references) for panel in panels)
    artists += sum(len(axis.ticks) + len(axis.categories) for axis in axes)
    places = {place for one in series for place in (*one.data.place, *one.data.row) if isinstance(place, str)}
    artists += 0 if any(axis.scale == "date" for axis in axes) else len(places)
    texts = [figure.title, *(note.text for note in notes)]
    texts += [one.name + "".join(one.data.label) for one in series] + [axis.label for axis in axes]
    return (
        len(panels) > MOST_PANELS
        or sum(one.data.length for one in series) > MOST_ROWS
        or artists > MOST_ARTISTS
        or sum(map(len, texts)) + sum(len(panel.title) for panel in panels) > MOST_CHARACTERS
    )
