"""Colours, dashes and markers: constant where a layer has one, and otherwise mapped through a scale with a legend."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from plot2api_jax.figure.description import ColourBar, Legend
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.ggplot2.syntax import NULL, call, named
from plot2api_jax.writers.literals import Code, Raw
from plot2api_jax.writers.shades import BREWER, VIRIDIS, stops

DASHES = {"solid": "solid", "dashed": "dashed", "dotted": "dotted", "dashdot": "dotdash"}
SHAPES = {"circle": 19, "square": 15, "triangle": 17, "down": 6, "diamond": 18, "plus": 3, "cross": 4, "star": 8}
POINTS = 2.134  # to one of ggplot2's `size` or `linewidth`
DEFAULTS: dict[str, Any] = {"linetype": "solid", "shape": 19, "linewidth": 0.5, "alpha": 1}
_SPARE = ("#f8766d", "#00bfc4", "#7cae00", "#c77cff", "#e68613", "#00a9ff", "#ff61cc", "#7f7f7f")


@dataclass
class Scale:
    values: dict[str, Any] = field(default_factory=dict)  # by key
    shown: list[str] = field(default_factory=list)  # the keys in the legend
    uses: int = 0
    ordered: bool = True  # whether the data's own order is that of the keys
    main: str = ""  # the aesthetic whose legend it joins


@dataclass
class Looks:
    legend: Legend | None
    colour_bar: ColourBar | None
    scales: dict[str, Scale] = field(default_factory=lambda: defaultdict(Scale))
    shaded: dict[str, Series] = field(default_factory=dict)  # the aesthetics that have a colour map
    extra: list[Code] = field(default_factory=list)

    def map(
        self, aesthetic: str, values: dict[str, Any], shown: Sequence[str], main: str, ordered: bool = True
    ) -> None:
        scale = self.scales[aesthetic]
        scale.uses += not set(values) <= set(scale.values) or not scale.uses
        scale.values |= values
        scale.shown += [key for key in shown if self.legend and key not in scale.shown]
        scale.main, scale.ordered = scale.main or main, scale.ordered and ordered

    def terms(self) -> tuple[list[Code], dict[str, Any], dict[str, Any]]:
        """The scales, then what `labs()` and `guides()` should say of each aesthetic."""
        terms = list(self.extra)
        titles: dict[str, Any] = {}
        guides: dict[str, Any] = {}
        title = self.legend.title if self.legend else ""
        listed = [scale.shown for scale in self.scales.values() if scale.shown]
        for aesthetic, scale in self.scales.items():
            joined = scale.shown and scale.shown == self.scales.get(scale.main, scale).shown
            terms += filter(None, [_manual(aesthetic, scale)])
            if not joined or not self.legend:
                guides[aesthetic] = "none"
                continue
            titles[aesthetic] = title if title and scale.shown == listed[0] else NULL
            flat = self.legend.position in ("above", "below")
            if 1 < self.legend.columns < len(scale.shown) or (self.legend.columns > 1 and not flat):
                guides[aesthetic] = call("guide_legend", ncol=self.legend.columns)
        for aesthetic, series in self.shaded.items():
            terms.append(self._gradient(aesthetic, series))
            if self.colour_bar:
                titles[aesthetic] = self.colour_bar.label or NULL
            else:
                guides[aesthetic] = "none"
        return terms, titles, guides

    def _gradient(self, aesthetic: str, series: Series) -> Code:
        limits = self.colour_bar and self.colour_bar.limits
        options = {"limits": limits, "oob": Raw("scales::squish")} if limits else {}
        if series.mark == "heatmap" and None in series.data.value:
            options["na__value"] = "transparent"
        if series.colour and not series.colour_map and series.mark != "point":
            return call(f"scale_{aesthetic}_gradient", low="white", high=series.colour, **options)
        full = series.colour_map or "viridis"
        name, backward = full.removesuffix("_r"), full.endswith("_r")
        if name in VIRIDIS:
            option = name if name != "viridis" else None
            return call(f"scale_{aesthetic}_viridis_c", option=option, direction=-1 if backward else None, **options)
        if name in BREWER:
            return call(f"scale_{aesthetic}_distiller", palette=name, direction=None if backward else 1, **options)
        return call(f"scale_{aesthetic}_gradientn", colours=stops(full), **options)


def _manual(aesthetic: str, scale: Scale) -> Code | None:
    plain = scale.uses == 1 and scale.ordered and scale.shown in ([], list(scale.values))
    breaks = scale.shown if scale.shown and not plain and (len(scale.values) > 1) else None
    if aesthetic == scale.main and aesthetic in ("fill", "colour"):
        if not any(scale.values.values()):
            return call(f"scale_{aesthetic}_discrete", breaks=breaks) if breaks else None
        if all(key == value for key, value in scale.values.items()):
            return call(f"scale_{aesthetic}_identity")
        spare = (colour or _SPARE[index % len(_SPARE)] for index, colour in enumerate(scale.values.values()))
        scale.values = dict(zip(scale.values, spare, strict=True))
    values = list(scale.values.values()) if plain or len(scale.values) == 1 else named(scale.values)
    return call(f"scale_{aesthetic}_manual", values=values, breaks=breaks)
