"""One set of axes in a published look, with the longer names and the printed numbers of real charts."""

from typing import Any, Literal

import matplotlib as mpl
import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.charts.looks import Look
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.matplotlib_plots.easel import Easel

_SYLLABLES = "Res,Net,GPT,LLa,MA,Vi,T,BERT,Fed,Avg,Co,Mix,Opt,Lo,RA,X,Gen,Dis,til,Q,Mo,E,SG,D,Ad,am,Py,ra,mid,Wi,ki"
MARKERS = "oooss^^vDd*xPp+.h"


class ChartEasel(Easel):
    def __init__(self, ax: Any, look: Dice, data: Dice, style: Look) -> None:
        self.style = style
        super().__init__(ax, look, data)
        self.unit = look.pick(1, 1, 1, 10, 50, 100, 100, 100, 1000, 0.1, 40000)
        self.ink = mpl.rcParams["text.color"]
        digits = look.pick(1, 2, 2, 3) if self.unit <= 1 else look.pick(0, 0, 1, 1, 2) * (self.unit < 1000)
        self.format = look.pick("", "", "", "", "$") + f"{{:,.{digits}f}}" + look.pick("", "", "%" * (self.unit <= 100))
        self.numbered = look.chance({"news": 0.95, "web": 0.85}.get(style.name, 0.35))
        self.inside = look.chance(0.15)

    def _choose_palette(self) -> list[Any]:
        return self.style.palette

    def names(self, count: int) -> list[str]:
        look, kind = self.look, self.look.weighted({"plain": 5, "coined": 3, "phrase": 2, "years": 1})
        if kind == "plain":
            return super().names(count)
        if kind == "years":
            start = look.count(1980, 2020)
            return [str(start + i) for i in range(count)]
        if kind == "phrase":
            return [words.sentence(look, look.count(1, 3))[:-1] for _ in range(count)]
        coined = ["".join(look.pick(*_SYLLABLES.split(",")) for _ in range(look.count(2, 3))) for _ in range(count)]
        return [name + look.pick("", "", "", "-7B", " (ours)", "-v2", " 50") for name in coined]

    def inches(self) -> tuple[float, float]:
        return tuple(self.ax.bbox.size / self.ax.figure.dpi)

    def name_ticks(self, side: Literal["x", "y"], positions: Any, *, upright: float = 0.1) -> None:
        """Turns, wraps or thins the names so that they mostly fit."""
        names, em = self.names(len(positions)), mpl.rcParams["font.size"] / 72
        room = self.inches()[side == "y"] / len(names) / em
        style: dict[str, Any] = {}
        if ((side == "y" and room > 2.6) or side == "x") and self.look.chance(0.4):
            names = [name.replace(" ", "\n", 1) for name in names]
        longest = max(len(line) for name in names for line in name.split("\n"))
        if side == "x" and (0.58 * longest > room or self.look.chance(upright)):
            turn = self.look.pick(45, 45, 45, 30, 90, 90, 20, -45)
            style = {"rotation": turn, "ha": self.look.pick("right", "center") if 0 < turn < 90 else "center"}
            names = [name.replace("\n", " ")[:16] for name in names]
        stride = int(1.1 / room) + 1
        getattr(self.ax, f"set_{side}ticks")(positions[::stride], names[::stride], **style)
        if side == "y" and mpl.rcParams["axes.grid"] and self.style.published:
            self.ax.grid(False, axis="y")
            self.ax.grid(True, axis="x")

    def print_values(self, x: Any, y: Any, colour: Any = None, ax: Any = None) -> None:
        style = {"color": colour or self.ink, "fontsize": self.look.pick("small", "medium"), "gid": "value"}
        rise = self.look.pick(5, 7, -13)
        for point in zip(x, y, strict=True):
            text = self.format.format(point[1])
            (ax or self.ax).annotate(text, point, (0, rise), textcoords="offset points", ha="center", **style)

    def trend(self, count: int) -> np.ndarray:
        """A series of about unit size, as experiments and surveys give."""
        rng, at = self.data.rng, np.linspace(0, 1, count)
        shape = self.look.pick(at, 1 - at, 1 - np.exp(-5 * at), np.exp(-4 * at), np.sin(6 * at) / 2 + 0.5, 0 * at)
        walk = np.cumsum(rng.normal(size=count)) / np.sqrt(count) * self.look.pick(0.02, 0.1, 0.25)
        noise = rng.normal(size=count) * self.look.pick(0, 0, 0.01, 0.04, 0.1 if count < 40 else 0.02)
        return rng.uniform(0.1, 0.7) + rng.uniform(0.2, 1) * shape + walk + noise
