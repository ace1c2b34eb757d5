"""One set of axes, and the choices that most recipes make about it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_rgb

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice

_NAMED = (
    "b,r,g,k,b,r,orange,purple,c,m,gray,steelblue,skyblue,salmon,teal,navy,gold,crimson,lightgreen,coral,royalblue,"
    "darkgreen,tomato,brown,hotpink"
)
_COLOUR_MAPS = "jet,coolwarm,RdBu,plasma,Blues,gray,hot,magma,rainbow,Spectral,YlGnBu,inferno,RdYlGn,Reds,Greys"


class Easel:
    """`look` restarts for each panel of a recipe, so that siblings match in style; `data` runs on, so they differ."""

    def __init__(self, ax: Any, look: Dice, data: Dice) -> None:
        self.ax, self.look, self.data = ax, look, data
        self.unit: float = look.pick(1, 1, 1, 5, 10, 40, 100, 1000, 20000)
        self.colour_map = look.pick(*_COLOUR_MAPS.split(",")) if look.chance(0.6) else mpl.rcParams["image.cmap"]
        self.plain = look.chance(0.55)
        self._palette = self._choose_palette()

    def _choose_palette(self) -> list[Any]:
        dark = max(to_rgb(mpl.rcParams["axes.facecolor"])) < 0.5
        if self.plain or dark:
            return list(mpl.rcParams["axes.prop_cycle"].by_key()["color"])
        if self.look.chance(0.7):
            return list(dict.fromkeys(self.look.shuffled(_NAMED.split(","))))
        name = self.look.pick("Set1", "Set2", "Paired", "Dark2", "tab20", "viridis", "Spectral", "plasma")
        shades = mpl.colormaps[name](np.linspace(0.05, 0.85, 8))
        # A line in the palest shades would be labelled but not seen.
        return self.look.shuffled([tuple(shade) for shade in shades if shade[:3] @ (0.3, 0.6, 0.1) < 0.8])

    def colour(self, index: int = 0) -> Any:
        return self._palette[index % len(self._palette)]

    def colours(self, count: int) -> list[Any]:
        return [self.colour(i) for i in range(count)]

    def names(self, count: int) -> list[str]:
        return words.names(self.look, count)

    def name_ticks(self, side: Literal["x", "y"], positions: Any, *, upright: float = 0.4) -> None:
        """Names the categories along one side. `upright` is the chance of pandas' turned labels."""
        names = self.names(len(positions))
        turn = 0
        if side == "x" and (self.look.chance(upright) or sum(map(len, names)) > 50):
            turn = self.look.pick(90, 90, 45)
        stride = 1 + len(names) // 22
        getattr(self.ax, f"set_{side}ticks")(positions[::stride], names[::stride], rotation=turn)

    def colour_bar(self, mappable: Any, probability: float = 0.5) -> None:
        if self.look.chance(probability):
            box = self.ax.get_position()
            self.ax.set_position((box.x0, box.y0, box.width * 0.84, box.height))
            bar = self.ax.figure.add_axes((box.x0 + box.width * 0.88, box.y0, box.width * 0.04, box.height))
            self.ax.figure.colorbar(mappable, cax=bar)


@dataclass(frozen=True)
class Recipe:
    """One way in which people use some calls. `paint` returns their labels, separated by spaces."""

    paint: Callable[[Any], str]  # takes an easel, of the kind that its generator makes
    weight: float
    projection: str | None = None
    stacks: float = 0.2  # The chance that a figure repeats it in several panels.
