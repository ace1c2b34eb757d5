"""Series that one geom draws from one data frame, and panels that are alike enough to be facets."""

from dataclasses import dataclass, field
from typing import Any

from plot2api_jax.figure.description import Figure, Panel
from plot2api_jax.figure.series import NEEDS, Series
from plot2api_jax.writers.ggplot2.nearest import colour_scale
from plot2api_jax.writers.settle import distinct
from plot2api_jax.writers.spans import whole_rows
from plot2api_jax.writers.stacks import SIDE_BY_SIDE, Slot

FILLED = ("bar", "area", "band", "span", "pie", "violin", "rectangle", "polygon", "dots", "histogram", "density")
# The columns that a mark may use, beyond those that it needs.
_OPTIONAL = {
    "bar": "base low high label colour",
    "histogram": "start end",
    "line": "low high label",
    "point": "low high start end size shade label colour",
    "stem": "label colour",
    "interval": "value colour",
    "pie": "place label",
    "box": "place low q1 q3 high colour",
    "violin": "place colour",
    "heatmap": "label",
    **dict.fromkeys(("span", "rectangle", "text", "events", "segment", "arrows"), "colour"),
}


@dataclass
class Layer:
    series: list[Series]
    slots: list[Slot]
    keys: list[str] = field(default_factory=list)  # what tells the series apart, in the frame and the legend
    facets: dict[str, list[Series]] = field(default_factory=dict)  # these series in each facet, by its title

    @property
    def first(self) -> Series:
        return self.series[0]

    @property
    def all_series(self) -> list[Series]:
        return [series for group in self.facets.values() for series in group] or self.series

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for series in self.all_series for column in columns_of(series)))

    @property
    def dodged(self) -> bool:
        """Whether `position_dodge` puts each series in its slot."""
        count = len(self.series)
        if (
            count == 1
            or self.first.stacked
            or [(s.index, s.count) for s in self.slots] != [(i, count) for i in range(count)]
        ):
            return False
        groups = self.facets.values() or [self.series]
        return all(len({frozenset(_drawn_places(series)) for series in group}) == 1 for group in groups)


def _drawn_places(series: Series) -> list[Any]:
    places: list[Any] = series.data.place
    return places if series.mark == "bar" else [places[row] for row in whole_rows(series)]


def columns_of(series: Series) -> list[str]:
    names = f"{NEEDS[series.mark]} {_OPTIONAL.get(series.mark, '')}".split()
    if series.mark == "box" and not (series.data.q1 and series.data.low):
        names = ["place", "value", "colour"]
    order = ("place", "row", "start", "end", "base", *(("low", "q1") if "q1" in names else ()), "value", "q3")
    return [name for name in dict.fromkeys((*order, *names)) if name in names and getattr(series.data, name)]


def main_aesthetic(series: Series) -> str:
    """The one that takes the series' colour."""
    if series.mark == "box":
        return "fill" if series.filled else "colour"
    outlined = series.mark == "histogram" and series.variant in ("outline", "polygon")
    hollow = series.filled is False and series.mark not in ("pie", "area", "band")
    return "fill" if series.mark in FILLED and not (outlined or hollow) else "colour"


def layers_of(panel: Panel, slots: list[Slot]) -> list[Layer]:
    mapped = set(map(colour_scale, panel.series))
    found: dict[Any, Layer] = {}
    for index, (series, slot) in enumerate(zip(panel.series, slots, strict=True)):
        alone = series.mark == "pie" or colour_scale(series) or main_aesthetic(series) in mapped
        layer = found.setdefault(index if alone else _kind(series), Layer([], []))
        layer.series.append(series)
        layer.slots.append(slot)
    colours: dict[tuple[str, str], str | None] = {}
    # A band without a name goes by that of the line of its colour.
    owners = {series.colour: series.name for series in panel.series if series.colour and series.name}
    for layer in found.values():
        for series in layer.series:
            key = series.name or owners.get(series.colour or "") or f"{series.mark} {len(layer.keys) + 1}"
            while (
                key in layer.keys or colours.setdefault((main_aesthetic(series), key), series.colour) != series.colour
            ):
                key += " "
            layer.keys.append(key)
    return list(found.values())


def _kind(series: Series) -> tuple:
    """What the series of one layer share. Their colours, dashes and markers may differ."""
    worded = bool(series.data.place) and isinstance(series.data.place[0], str)
    kind = (series.mark, series.lying, series.second_axis, series.stacked)
    if series.mark == "bar":
        # Those in one stack or group must be in one layer, to make room for each other.
        return (*kind, series.stacked or (worded, bool(series.data.base), series.filled is False))
    if series.stacked:
        return (*kind, bool(series.data.start), series.variant)
    sized = series.mark == "point" or series.mark in SIDE_BY_SIDE
    looks = (series.variant, series.filled, series.value_format, series.width if sized else None)
    return (*kind, worded, tuple(columns_of(series)), *looks)


def faceted(figure: Figure, layers: list[list[Layer]]) -> list[Layer] | None:
    """The layers of one plot with a facet for each panel, if the panels differ only in their titles and numbers."""
    panels, columns = figure.panels, figure.grid[1]
    titles = [panel.title for panel in panels]
    cells = [(panel.row, panel.column, panel.row_span, panel.column_span) for panel in panels]
    if len(panels) < 2 or cells != [(*divmod(i, columns), 1, 1) for i in range(len(panels))] or not layers[0]:
        return None
    if (
        not all(map(str.strip, titles))
        or distinct(titles) != titles
        or len({*figure.widths}) > 1
        or len({*figure.heights}) > 1
    ):
        return None
    if any(
        p.y2 or p.notes or p.insets or p.projection != "cartesian" or any(map(_own_scale, p.series)) for p in panels
    ):
        return None
    outlines = [_outline(panel, own) for panel, own in zip(panels, layers, strict=True)]
    labels = [{getattr(panel, letter).label for panel in panels} - {""} for letter in "xy"]
    if any(outline != outlines[0] for outline in outlines) or any(len(own) > 1 for own in labels):
        return None
    first = panels[0]
    first.x.label, first.y.label = (next(iter(own), "") for own in labels)
    first.legend = next(filter(None, (panel.legend for panel in panels)), None)
    for index, layer in enumerate(layers[0]):
        layer.facets = {title: own[index].series for title, own in zip(titles, layers, strict=True)}
    return layers[0]


def _own_scale(series: Series) -> bool:
    return bool(series.mark in ("pie", "dots", "histogram") or colour_scale(series) or series.data.colour)


def _outline(panel: Panel, layers: list[Layer]) -> tuple:
    own: Any = {
        "title": True,
        "row": True,
        "column": True,
        "series": True,
        "legend": True,
        "x": {"label"},
        "y": {"label"},
    }
    looks = [
        (layer.slots, [(s.model_dump(exclude={"data", "origin", "source"}), _kind(s)) for s in layer.series])
        for layer in layers
    ]
    return panel.model_dump(exclude=own), looks
