"""The rings of a pie, and pies that share no panel with axes and have no two slices of one name."""

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.recast import keep_rows
from plot2api_jax.writers.settle import distinct


def radii(panel: Panel, ring: Series) -> tuple[float, float]:
    """Of a ring's outer and inner edges. One that has no hole leaves equal shares to the rings inside it."""
    rings = [series for series in panel.series if series.mark == "pie"]
    outer = inner = 1.0
    for index, series in enumerate(rings):
        outer, inner = inner, inner * (series.hole or 1 - 1 / (len(rings) - index))
        if series is ring:
            break
    return outer, inner


def part_pies(panel: Panel) -> list[str]:
    """Tidies a settled panel's pies in place, and moves them to an inset if it has other marks. Returns remarks."""
    remarks = []
    for series in panel.series:
        rows = [row for row, value in enumerate(series.data.value) if value is not None and value >= 0]
        if series.mark == "pie" and keep_rows(series, rows if any(series.data.value[row] for row in rows) else []):
            remarks = ["A slice needs a positive number, so some are left out."]
    panel.series = [series for series in panel.series if series.data.length or series.mark == "map"]
    pies = [series for series in panel.series if series.mark == "pie"]
    names = iter(distinct(str(place) for series in pies for place in series.data.place))
    for series in pies:
        places = [next(names) for _ in series.data.place]
        if places != series.data.place:
            series.data.place, series.source = places, None
        series.lying = series.second_axis = False
    if 0 < len(pies) < len(panel.series):
        panel.series = [series for series in panel.series if series.mark != "pie"]
        panel.insets.append(Panel(series=pies, box=(0.6, 0.55, 0.4, 0.45)))
    elif pies:
        panel.projection, panel.y2, panel.references = "cartesian", None, []
        panel.x, panel.y = Axis(), Axis()
    return remarks
