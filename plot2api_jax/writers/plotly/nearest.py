"""Turns what plotly lacks into the nearest thing that it draws, and says so."""

from itertools import pairwise

from plot2api_jax.figure.description import Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.pies import part_pies
from plot2api_jax.writers.recast import become, keep_rows, own_columns, spread
from plot2api_jax.writers.spans import whole_rows

_SPATIAL = ("surface", "line", "point")
_POLAR = ("bar", "line", "step", "point", "area", "band", "polygon", "text")
_GAPPED = ("bar", "line", "step", "point", "area", "heatmap", "contour", "surface", "map")  # these can skip a gap


def nearest(panel: Panel) -> list[str]:
    """Changes a settled panel in place, and returns remarks on what was changed."""
    remarks = part_pies(panel)
    marks = {series.mark for series in panel.series}
    possible = ("map",) if "map" in marks else {"3d": _SPATIAL, "polar": _POLAR}.get(panel.projection, tuple(marks))
    if marks and not marks & set(possible):
        remarks.append(f"plotly has no such marks on {panel.projection} axes, so they are drawn on plain ones.")
        panel.projection, possible = "cartesian", tuple(marks)
    if left := sorted(marks - set(possible)):
        remarks.append(f"Left out, as plotly cannot draw it in this panel: {', '.join(left)}.")
    for series in panel.series:
        if series.mark not in _GAPPED:
            keep_rows(series, whole_rows(series))
    panel.series = [s for s in panel.series if s.mark in possible and (s.data.length or s.mark == "map")]
    return list(dict.fromkeys(remarks + [remark for series in panel.series if (remark := _recast(series))]))


def _recast(series: Series) -> str:
    data = series.data
    ends: list[tuple] = (
        list(zip(data.start, data.end, strict=True)) if series.mark in ("histogram", "rectangle") else []
    )
    if any(end < start for start, end in ends):
        become(series, own_columns(series) | {"start": [min(e) for e in ends], "end": [max(e) for e in ends]})
    if series.mark in ("density", "qq") and not (data.length > 2 and spread(data.value)):
        become(series, own_columns(series, "value"), mark="rug")
        return "These numbers are too few or too alike to sum up, so they are drawn as they are."
    if series.mark == "fit" and (isinstance(data.place[0], str) or not spread(data.place)):
        become(series, own_columns(series, "place", "value"), mark="point", variant=None)
        return "A curve needs places that are different numbers, so these are drawn as points."
    if series.mark == "streamlines" and not _is_even_field(series):
        become(series, own_columns(series), mark="arrows")
        return "Streamlines need an even grid with a flow at each point, so arrows show this one."
    if series.mark == "histogram" and series.variant and not data.start:
        series.variant = None
        return "plotly draws the histogram of observations only as bars."
    return {
        "hexagons": "plotly has no hexagonal bins, so these are squares.",
        "curve": "plotly has no curved segments, so these are straight.",
        "quantile": "plotly has no quantile regression: these lines are one fit, moved to each quartile.",
    }.get(series.variant or "", "")


def _is_even_field(series: Series) -> bool:
    data = series.data
    if (
        isinstance(data.place[0], str)
        or series.lying
        or not all(map(any, zip(data.d_place, data.d_value, strict=True)))
    ):
        return False
    sides: list[list] = [sorted(set(data.place)), sorted(set(data.value))]  # type: ignore[type-var]
    steps = [[b - a for a, b in pairwise(side)] for side in sides]
    even = all(len(own) > 1 and 1e-3 < min(own) < 1e6 and max(own) - min(own) < 1e-9 for own in steps)
    cells = set(zip(data.place, data.value, strict=True))
    return even and len(cells) == data.length == len(sides[0]) * len(sides[1])
