"""A layer on its plot: its frame, its two rulers and its looks, from which each mark builds its geoms."""

import math
from dataclasses import dataclass, field
from typing import Any

from plot2api_jax.figure.description import Panel
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.ggplot2.frames import Data, Frame
from plot2api_jax.writers.ggplot2.layers import Layer, main_aesthetic
from plot2api_jax.writers.ggplot2.looks import DASHES, DEFAULTS, POINTS, SHAPES, Looks
from plot2api_jax.writers.ggplot2.rulers import Ruler
from plot2api_jax.writers.ggplot2.syntax import NA, call, formatted
from plot2api_jax.writers.literals import Code, Raw
from plot2api_jax.writers.places import positions, spacing

type Options = dict[str, Any]
_TURNED = {"x": "y", "xmin": "ymin", "xmax": "ymax", "xend": "yend", "lower": "xlower", "middle": "xmiddle"}
_TURNED |= {"upper": "xupper"} | {turned: upright for upright, turned in _TURNED.items()}


@dataclass
class Geom:
    function: str
    frame: str
    aes: Options
    options: Options = field(default_factory=dict)


@dataclass
class Site:
    """Geoms are built as if upright; `geom` turns those of a lying layer."""

    panel: Panel
    layer: Layer
    frame: Frame
    along: Ruler
    across: Ruler
    looks: Looks
    data: Data

    @property
    def series(self) -> Series:
        return self.layer.first

    @property
    def worded(self) -> bool:
        return bool(self.series.data.place) and isinstance(self.series.data.place[0], str)

    @property
    def place(self) -> Raw:
        """The middle of each mark."""
        if "offset" in self.frame:
            return self.along.moved(self.frame["place"], self.worded, column=self.frame["offset"])
        return self.along.place(self.frame["place"], self.worded)

    @property
    def xy(self) -> Options:
        return {"x": self.place, "y": self.value()}

    @property
    def key(self) -> Raw | None:
        return self.frame.get("key")

    @property
    def spacing(self) -> float:
        return layer_spacing(self.layer, self.along)

    def cells(self, column: str) -> list[Any]:
        return [cell for series in self.layer.all_series for cell in getattr(series.data, column)]

    def least(self, column: str) -> float:
        return min((cell for cell in self.cells(column) if cell is not None), default=math.inf)

    def value(self, column: str = "value") -> Raw:
        return self.across.number(self.frame[column], self.least(column))

    def ends(self) -> Options:
        return {"ymin": self.value("low"), "ymax": self.value("high")}

    def gaps(self, *columns: str) -> Options:
        holed = any(None in (getattr(s.data, c) or [None]) for s in self.layer.all_series for c in columns)
        return {"na__rm": True} if holed else {}

    def orientation(self, ambiguous: bool = False) -> Options:
        """Said only where ggplot2 would guess wrongly."""
        guessed = self.worded and self.along.axis.scale == "category" and "offset" not in self.frame and not ambiguous
        if self.across.axis.scale == "category" or (self.series.lying and not guessed):
            return {"orientation": "y" if self.series.lying else "x"}
        return {}

    def dodge(self, share: float) -> Code:
        """`position_dodge` over this share of the room at each place. A negative width puts the first on top."""
        return call("position_dodge", self.along.width(share * self.spacing) * (-1 if self.along.downward else 1))

    def label(self) -> Code | Raw | None:
        if "label" in self.frame:
            return self.frame["label"]
        form = next(filter(None, (series.value_format for series in self.layer.series)), None)
        return formatted(form, self.frame["value"]) if form else None

    def geom(self, name: str, aes: Options, look: tuple[Options, Options] = ({}, {}), **options: Any) -> Geom:
        aes = {key: value for key, value in (aes | look[0]).items() if value is not None}
        if self.series.lying:
            aes = {_TURNED.get(key, key): value for key, value in aes.items()}
        return Geom(f"geom_{name}", self.frame.name, aes, look[1] | options)

    def look(self, *aesthetics: str, main: str | None = None) -> tuple[Options, Options]:
        """The mappings and the constants that give a geom its series' colour and these other aesthetics."""
        main = main or main_aesthetic(self.series)
        aes: Options = {}
        options: Options = {}
        self._colour(main, aes, options)
        keys = self.layer.keys
        for aesthetic in aesthetics:
            values = [_value(series, aesthetic) for series in self.layer.series]
            if aesthetic == main:
                continue
            if len(set(values)) > 1 and aesthetic not in self.looks.shaded:
                known = [DEFAULTS.get(aesthetic, NA) if value is None else value for value in values]
                self.looks.map(aesthetic, dict(zip(keys, known, strict=True)), self._named(), main)
                aes[aesthetic] = self.key
            elif values[0] is not None and values[0] != DEFAULTS.get(aesthetic):
                options[aesthetic] = values[0]
        if self.key and self.key not in aes.values():
            aes["group"] = self.key
        return aes, options

    def _named(self) -> list[str]:
        return [key for key, series in zip(self.layer.keys, self.layer.series, strict=True) if series.name]

    def _colour(self, main: str, aes: Options, options: Options) -> None:
        layer = self.layer
        if main in self.looks.shaded:
            options[main] = self.series.colour
        elif "colour" in self.frame:
            self.looks.map(main, {colour: colour for colour in self.cells("colour")}, [], main, ordered=False)
            aes[main] = self.frame["colour"]
        elif (self.looks.legend and self._named()) or len({series.colour or id(series) for series in layer.series}) > 1:
            self.looks.map(
                main, {k: s.colour for k, s in zip(layer.keys, layer.series, strict=True)}, self._named(), main
            )
            aes[main] = self.key or layer.keys[0]
        else:
            options[main] = self.series.colour


def layer_spacing(layer: Layer, along: Ruler) -> float:
    """The least distance between places: in decades on a log axis."""
    if along.axis.scale == "category" and all(isinstance(s.data.place[0], str) for s in layer.all_series):
        return 1.0
    at = [place for series in layer.all_series for place in positions(series.data.place, along.axis)]
    if along.log:
        return spacing([math.log10(place) for place in at])
    return min(spacing(at), layer.slots[0].spacing) if layer.slots[0].count > 1 else spacing(at)


def _value(series: Series, aesthetic: str) -> Any:
    if aesthetic == "shape":
        return SHAPES[series.marker] if series.marker else NA if series.mark != "point" else None
    if aesthetic == "linewidth":
        return series.width and max(round(series.width / POINTS, 1), 0.1)
    return {"linetype": DASHES[series.dash], "alpha": series.opacity, "colour": series.outline}[aesthetic]
