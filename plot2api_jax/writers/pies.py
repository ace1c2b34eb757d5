"""Pies for libraries in which they cannot share a panel with axes, nor have two slices of one name."""

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.writers.settle import distinct
from plot2api_jax.writers.thinning import rows_of


def part_pies(panel: Panel) -> list[str]:
    """Tidies a settled panel's pies in place, and moves them to an inset if it has other marks. Returns remarks."""
    remarks = []
    for series in panel.series:
        rows = [row for row, value in enumerate(series.data.value) if value is not None and value >= 0]
        if series.mark == "pie" and (len(rows) < series.data.length or not any(series.data.value)):
            remarks = ["A slice needs a number that is not negative, so some are left out."]
            vars(series).update(data=rows_of(series.data, rows if any(series.data.value[r] for r in rows) else []))
            series.source = None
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
