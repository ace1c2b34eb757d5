"""Which columns of a series run along which axis, and how far a panel's marks reach."""

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.figure.series import NEEDS, Series
from plot2api_jax.writers.places import ALONG_PLACES, place_axis, positions, value_axis
from plot2api_jax.writers.stacks import extents


def observed(series: Series) -> bool:
    """Whether its values run along the places' axis, for the library to count."""
    return series.mark in ALONG_PLACES and not series.data.start


def axes_of(panel: Panel, series: Series) -> dict[str, Axis]:
    """The axis of each used column that has one in the plane."""
    along, across = place_axis(panel, series), value_axis(panel, series)
    if series.mark == "pie":
        return {}
    if observed(series):
        return {"value": along}
    found = dict.fromkeys(("place", "start", "end"), along)
    found |= dict.fromkeys(("row",) if series.data.row else ("value", "low", "high", "q1", "q3", "base"), across)
    return {column: axis for column, axis in found.items() if getattr(series.data, column)}


def needed(series: Series) -> list[str]:
    """The columns without which a row cannot be drawn."""
    data = series.data
    more = ("low", "q1", "q3", "high") if data.q1 else ("start", "end") if series.mark == "histogram" else ("base",)
    return [column for column in dict.fromkeys((*NEEDS[series.mark].split(), *more)) if getattr(data, column)]


def whole_rows(series: Series) -> list[int]:
    columns = [getattr(series.data, column) for column in needed(series)]
    return [row for row, cells in enumerate(zip(*columns, strict=True)) if None not in cells]


def reach(panel: Panel, axis: Axis) -> tuple[float, float] | None:
    """The least and the greatest number that a mark has on `axis`; on a log axis, of the positive ones."""
    found: list[float | None] = []
    for series, (bases, lengths) in zip(panel.series, extents(panel), strict=True):
        for column, own in axes_of(panel, series).items():
            if own is not axis:
                continue
            cells = getattr(series.data, column)
            if column in ("place", "row"):
                found += positions(cells, axis)
            elif column == "value" and series.mark in ("bar", "area", "histogram", "stem") and not observed(series):
                found += [*bases, *(base + (length or 0) for base, length in zip(bases, lengths, strict=True))]
            else:
                found += cells
        if value_axis(panel, series) is axis:
            found += [outlier for outliers in series.data.outliers for outlier in outliers]
    numbers = [number for number in found if number is not None and (number > 0 or axis.scale != "log")]
    return (min(numbers), max(numbers)) if numbers else None
