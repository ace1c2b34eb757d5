"""What matplotlib cannot draw is taken out of a panel, and said."""

from plot2api_jax.figure.description import Panel
from plot2api_jax.figure.series import NEEDS, Series
from plot2api_jax.writers.matplotlib.group import WHOLE_ROWS
from plot2api_jax.writers.thinning import rows_of

_IN_SPACE = ("line", "point", "surface", "contour")
_KEEP_EMPTY = ("bar", "line", "point", "map")  # these still have their entry in the legend


def make_drawable(panel: Panel) -> list[str]:
    """Changes a settled panel in place, and returns the comments that say how."""
    remarks = []
    marks = {series.mark for series in panel.series}
    if marks == {"pie"}:
        panel.projection = "cartesian"
    if panel.projection == "3d" and marks and not marks & set(_IN_SPACE):
        panel.projection = "cartesian"
        remarks.append("These marks are drawn flat, not in 3D.")
    kept = []
    for series in panel.series:
        if panel.projection == "3d" and series.mark not in _IN_SPACE:
            remarks.append(f"The {series.mark} is left out, as it cannot be drawn in 3D.")
        elif series.mark == "pie" and len(marks) > 1:
            remarks.append("The pie is left out, as it cannot share axes with other marks.")
        elif _drop_gaps(series, remarks):
            kept.append(series)
    panel.series = kept
    return remarks


def _drop_gaps(series: Series, remarks: list[str]) -> bool:
    """Removes the rows that the series' call could not skip. Returns whether anything is left to draw."""
    data = series.data
    extras = {"box": "low high q1 q3", "histogram": "start end"}.get(series.mark, "")
    columns = [getattr(data, name) for name in f"{NEEDS[series.mark]} {extras}".split() if getattr(data, name)]
    whole = [row for row, cells in enumerate(zip(*columns, strict=True)) if None not in cells]
    if series.mark == "pie":
        shown = [row for row in whole if (data.value[row] or 0) >= 0]
        if shown != whole:
            remarks.append("A pie cannot show negative numbers, so they are left out.")
        whole, series.source = shown if any(data.value[row] for row in shown) else [], None
    if series.mark in WHOLE_ROWS and 0 < len(whole) < data.length:
        series.data = rows_of(data, whole)
        if extras.startswith("start") and data.start or len(columns) > 3:
            series.source = None
    return bool(whole) or series.mark in _KEEP_EMPTY
