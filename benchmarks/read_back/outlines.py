"""What a series puts on the page, in shares of the true axes, so that two ways to draw one thing compare equal."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib import cbook
from scipy import stats

from benchmarks.read_back.rulers import Ranges, Ruler, indices
from plot2api_jax.figure import Axis, Panel, Series, Table
from plot2api_jax.writers.matplotlib.bars import BINS
from plot2api_jax.writers.places import observations, place_axis, value_axis
from plot2api_jax.writers.stacks import extents

FIVE = ("low", "q1", "value", "q3", "high")
GRIDS = ("heatmap", "contour")


@dataclass(frozen=True)
class Rulers:
    """Those of one true series."""

    place: Ruler
    value: Ruler
    row: Ruler
    shade: Ruler
    lying: bool = False

    @classmethod
    def of(cls, series: Series, panel: Panel, ranges: Ranges) -> Rulers:
        def ruler(axis: Axis | None) -> Ruler:
            name = next(name for name in ("x", "y", "y2", "z") if getattr(panel, name) is axis)
            return Ruler(axis or Axis(), ranges.get(name, (0, 1)))

        along, across = ruler(place_axis(panel, series)), ruler(value_axis(panel, series))
        shade = Ruler(Axis(), ranges.get("shade", (0, 1)))
        if series.mark == "pie":
            return cls(Ruler(Axis(scale="category", categories=series.data.place)), Ruler(Axis()), across, shade)
        value = shade if series.mark in GRIDS else ruler(panel.z) if panel.z else across
        return cls(along, value, across, shade, series.lying)

    def of_field(self, name: str) -> Ruler:
        return getattr(self, "place" if name in ("start", "end") else name, self.value)


@dataclass
class Outline:
    """`fields` are the numbers that the series states; `implied` are others that can be read off its drawing."""

    at: np.ndarray
    fields: dict[str, np.ndarray]
    implied: dict[str, np.ndarray] = field(default_factory=dict)
    joined: str = ""  # "line" or "step" if it has a value at any place, and "path" if it doubles back
    outliers: list[np.ndarray] = field(default_factory=list)


def as_drawn(panel: Panel) -> Panel:
    """A settled panel in which observations have given way to the bins, boxes, curves and points that sum them up."""
    panel = panel.model_copy(deep=True)
    counted = [value for s in panel.series if s.mark == "histogram" and not s.data.start for value in _values(s)]
    for series in panel.series:
        data, values = series.data, _values(series)
        if series.mark == "histogram" and not data.start:
            heights, edges = np.histogram(values, np.histogram_bin_edges(counted, BINS))
            series.data = _table(start=edges[:-1], end=edges[1:], value=heights)
        elif series.mark in ("box", "violin") and not data.q1:
            groups = observations(series)
            boxes = cbook.boxplot_stats([*map(np.array, groups.values())], 1.5 if series.mark == "box" else (0, 100))
            keys = zip(FIVE, ("whislo", "q1", "med", "q3", "whishi"), strict=True)
            five = {name: [box[key] for box in boxes] for name, key in keys}
            series.data = Table(place=list(groups), outliers=[box["fliers"].tolist() for box in boxes], **five)
        elif series.mark == "density" and len(set(values)) > 1:
            at = np.linspace(min(values) - 0.2 * np.ptp(values), max(values) + 0.2 * np.ptp(values), 40)
            series.data = _table(place=at, value=stats.gaussian_kde(values)(at))
        elif series.mark == "fit" and len(set(data.place)) > 3:
            curve = np.polynomial.Polynomial.fit(data.place, values, 1 if series.variant else 3)
            at, heights = curve.linspace(20)
            if series.variant:  # three lines, as one path that runs to and fro
                low, middle, high = np.quantile(values - curve(np.array(data.place)), [0.25, 0.5, 0.75])
                at, heights = np.r_[at, at[::-1], at], np.r_[heights + low, heights[::-1] + middle, heights + high]
            series.data = _table(place=at, value=heights)
        elif series.mark == "dots":
            heights, edges = np.histogram(values, BINS)
            levels = np.concatenate([np.arange(height) + 1 for height in heights])
            series.data = _table(place=np.repeat((edges[1:] + edges[:-1]) / 2, heights), value=levels)
        elif series.mark == "qq":
            at, heights = stats.probplot(values, fit=False)
            series.data = _table(place=at, value=heights)
        elif series.variant == "count":
            at, heights = zip(*dict.fromkeys(zip(data.place, data.value, strict=True)), strict=True)
            series.data = Table(place=list(at), value=list(heights))
    return panel


def _values(series: Series) -> list[float]:
    return [value for value in series.data.value if value is not None]


def _table(**columns: np.ndarray) -> Table:
    return Table(**{name: column.tolist() for name, column in columns.items()})


def outline(panel: Panel, index: int, rulers: Rulers) -> Outline:
    """Of a series of a panel that is `as_drawn`."""
    series = panel.series[index]
    data, mark = series.data, series.mark
    if mark == "pie":
        values, names = np.array(data.value, float), rulers.place.axis.categories
        at = indices(data.place, names) if names else values * np.nan
        return Outline(at, {"value": values / (np.nansum(values) or 1)})
    if not (data.place or data.start):
        at = rulers.place.shares(data.value)
        return Outline(at, {"place": at})
    if mark == "point" and series.lying != rulers.lying and not isinstance(data.place[0], str):
        at = rulers.place.shares(data.value)
        return Outline(at, {"place": at, "value": rulers.value.shares(data.place)})
    names = [name for name in (*FIVE, "base", "start", "end", "shade") if getattr(data, name)]
    fields = {name: rulers.of_field(name).shares(getattr(data, name)) for name in names}
    at = (
        rulers.place.places(data.place, place_axis(panel, series))
        if data.place
        else (fields["start"] + fields["end"]) / 2
    )
    if data.row:
        fields["row"] = rulers.row.places(data.row, value_axis(panel, series))
    if data.place:
        fields["place"] = at
    found = Outline(at, fields, outliers=[rulers.value.shares(each) for each in data.outliers])
    if mark in ("bar", "area", "histogram"):
        bases, lengths = (np.array(column, float) for column in extents(panel)[index])
        near, far = rulers.value.shares(bases), rulers.value.shares(bases + lengths)
        fields["value"] = far if mark == "area" else rulers.value.shares(lengths)
        found.implied = {"base": near, "low": np.minimum(near, far), "high": np.maximum(near, far)}
    elif mark in ("band", "span"):
        found.implied = {"base": fields["low"], "value": fields["high"]}
        if mark == "span":
            found.implied["value"] = rulers.value.shares(np.array(data.high, float) - np.array(data.low, float))
    if mark == "step" or (mark == "histogram" and series.variant != "polygon"):
        found.joined = "step"
    elif mark in ("line", "area", "band", "density", "fit", "histogram", "polygon"):
        steps = np.diff(at)
        found.joined = "line" if rulers.place.worded or (steps >= 0).all() or (steps <= 0).all() else "path"
    return found
