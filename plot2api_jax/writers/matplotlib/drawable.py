"""What matplotlib cannot draw is taken out of a panel, and said."""

from plot2api_jax.figure.description import Panel
from plot2api_jax.figure.series import NEEDS, Series
from plot2api_jax.writers.matplotlib.bars import rounded
from plot2api_jax.writers.matplotlib.group import WHOLE_ROWS
from plot2api_jax.writers.places import ALONG_PLACES
from plot2api_jax.writers.settle import settle_range
from plot2api_jax.writers.thinning import rows_of

_LARGEST_BUBBLE = 40_000
_MOST_DEGREES = 100_000
_IN_SPACE = ("line", "point", "surface", "contour")
_KEEP_EMPTY = ("bar", "line", "point", "map")  # these still have their entry in the legend


def make_drawable(panel: Panel) -> list[str]:
    """Changes a settled panel in place, and returns the comments that say how."""
    remarks = []
    marks = {series.mark for series in panel.series}
    if marks == {"pie"}:
        panel.projection, panel.y2, panel.references = "cartesian", None, []
        for series in panel.series:
            series.second_axis = False
    if panel.projection == "3d" and marks and not marks & set(_IN_SPACE):
        panel.projection = "cartesian"
        remarks.append("These marks are drawn flat, not in 3D.")
    kept = []
    for series in panel.series:
        if panel.projection == "3d" and series.mark not in _IN_SPACE:
            remarks.append(f"The {series.mark} is left out, as it cannot be drawn in 3D.")
        elif series.mark == "pie" and len(marks) > 1:
            remarks.append("The pie is left out, as it cannot share axes with other marks.")
        elif panel.projection == "polar" and _winds_too_far(series):
            remarks.append(f"The {series.mark} is left out, as its places are no angles.")
        elif _drop_gaps(series, remarks, polar=panel.projection == "polar"):
            kept.append(series)
    panel.series = kept
    for series in kept:
        if series.dash != "solid" and series.mark not in ("line", "step") and _is_far_out(series, panel):
            series.dash = "solid"
            remarks.append("Dashes are left out, as matplotlib would draw them all the way beyond the limits.")
    for axis in filter(None, (panel.x, panel.y, panel.y2, panel.z)):
        settle_range(axis, panel)
    largest = max((size or 0 for series in kept for size in series.data.size), default=0)
    if largest > _LARGEST_BUBBLE:
        remarks.append("The sizes are scaled down, since a size is a marker's area in square points.")
        for series in kept:
            series.data.size = [size and rounded(size * 2000 / largest) for size in series.data.size]
            series.source = None if series.data.size else series.source
    return list(dict.fromkeys(remarks))


def _is_far_out(series: Series, panel: Panel) -> bool:
    numbers = (abs(cell) for _, column in series.data for cell in column if isinstance(cell, float))
    spans = [abs(axis.limits[1] - axis.limits[0]) for axis in (panel.x, panel.y, panel.y2) if axis and axis.limits]
    return bool(spans) and max(numbers, default=0) > 1e4 * min(spans)


def _winds_too_far(series: Series) -> bool:
    data = series.data
    angles = (
        *data.place,
        *data.start,
        *data.end,
        *data.d_place,
        *(data.value if series.mark in ALONG_PLACES and not data.start else ()),
    )
    return any(isinstance(angle, float) and abs(angle) > _MOST_DEGREES for angle in angles)


def _drop_gaps(series: Series, remarks: list[str], *, polar: bool) -> bool:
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
    rose = polar and series.mark == "bar"  # polar axes fail on a bar without a length
    if (rose or series.mark in WHOLE_ROWS) and 0 < len(whole) < data.length:
        series.data = rows_of(data, whole)
        if rose or len(columns) > 2:
            series.source = None
    return bool(whole) or (series.mark in _KEEP_EMPTY and not rose)
