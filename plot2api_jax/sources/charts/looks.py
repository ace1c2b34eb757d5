"""The looks of the tools that people draw with, as matplotlib settings and habits."""

import colorsys
import dataclasses
import functools
from typing import Any

import matplotlib as mpl
import matplotlib.style
import numpy as np
from matplotlib import font_manager

from plot2api_jax.sources.dice import Dice

_LOOKS = {"paper": 50, "seaborn": 6, "ggplot": 6, "web": 11, "news": 10, "office": 7, "vega": 5, "base": 3, "dark": 2}
_NO_SPINES = {f"axes.spines.{side}": False for side in ("top", "right", "left")}
_NO_TICKS = {"xtick.major.size": 0, "ytick.major.size": 0}
_OPEN = {"axes.spines.top": False, "axes.spines.right": False}
_GRID = {"axes.grid": True, "axes.axisbelow": True}
_RULES = _GRID | {"axes.grid.axis": "y"}
_SMALL_KEYS = {"legend.frameon": False, "legend.handlelength": 0.8, "legend.handletextpad": 0.4}


@dataclasses.dataclass(frozen=True)
class Look:
    name: str
    settings: dict[Any, Any]
    palette: list[Any]

    @property
    def published(self) -> bool:
        """Drawn for the public: mostly one panel of bars, lines or slices, with its values printed."""
        return self.name in ("web", "news", "office", "vega")


def choose(dice: Dice, *, plate: bool = False) -> Look:
    name = dice.weighted({"paper": 9, "seaborn": 1} if plate else _LOOKS)
    sans = dice.pick("Liberation Sans", "Liberation Sans", "DejaVu Sans", "Liberation Sans Narrow")
    font = (
        dice.weighted({"DejaVu Sans": 8, sans: 1, "STIXGeneral": 1, "DejaVu Serif": 0.5}) if name == "paper" else sans
    )
    settings: dict[Any, Any] = {
        "font.size": dice.pick(8, 9, 10, 10, 10, 10, 11, 12, 12, 14, 16),
        "font.family": font if font in _fonts() else "DejaVu Sans",
        "axes.titley": 1.0,
        "axes.titlesize": dice.pick("large", "large", "medium", "x-large"),
        "axes.labelsize": dice.pick("medium", "medium", "large"),
        "axes.titleweight": dice.pick("normal", "normal", "normal", "bold"),
        "legend.fontsize": dice.pick("medium", "medium", "small"),
        "hatch.linewidth": dice.pick(1, 1, 0.6),
    }
    return Look(name, settings | _settings(name, dice), palette(dice, dark=name == "dark"))


@functools.cache
def _fonts() -> set[str]:
    return set(font_manager.fontManager.get_font_names())


def _ink(colour: str) -> dict[str, str]:
    return dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), colour)


def _settings(name: str, dice: Dice) -> dict[Any, Any]:
    bold = {"axes.titleweight": "bold", "axes.labelweight": "bold"}
    if name == "paper":
        found: dict[Any, Any] = {"legend.frameon": dice.chance(0.65)}
        found |= _OPEN if dice.chance(0.2) else {}
        found |= _NO_TICKS if dice.chance(0.12) else {}
        found |= {"xtick.direction": "in", "ytick.direction": "in"} if dice.chance(0.08) else {}
        found |= {"axes.facecolor": dice.pick("#f5f5f5", "#eaeaf2", "#f0f0f0", "#fdf6e3")} if dice.chance(0.1) else {}
        if dice.chance(0.45):
            found |= {"axes.grid": True, "axes.axisbelow": dice.chance(0.6), "grid.linewidth": dice.pick(0.5, 0.8, 1)}
            found |= {"axes.grid.axis": dice.pick("both", "both", "y", "x")}
            found |= {"grid.linestyle": dice.pick("-", "--", "--", ":"), "grid.alpha": dice.pick(1, 1, 0.6)}
            found |= {"grid.color": dice.pick("#b0b0b0", "#b0b0b0", "gray", "#dddddd")}
        return found
    if name == "seaborn":
        sheet = mpl.style.library[dice.pick("seaborn-v0_8-darkgrid", "seaborn-v0_8-whitegrid")]
        return {key: value for key, value in sheet.items() if not key.startswith("font")}
    if name == "ggplot":
        paper, rule = dice.pick(("#ebebeb", "white"), ("#e5ecf6", "white"), ("white", "#ebebeb"))
        found = _GRID | _NO_SPINES | _SMALL_KEYS | _ink("#444444") | {"axes.spines.bottom": False}
        return found | {"axes.facecolor": paper, "grid.color": rule, "axes.titlelocation": "left"}
    if name == "web":
        paper = dice.pick("white", "white", "#f8f9fa", "#fff1e5")
        found = _RULES | _NO_SPINES | _NO_TICKS | _SMALL_KEYS | _ink(dice.pick("#666666", "#888888", "#333333"))
        found |= {"grid.color": "#dddddd", "grid.linestyle": dice.pick("-", ":", "--"), "font.size": dice.pick(7, 8, 9)}
        return found | {"axes.facecolor": paper, "figure.facecolor": paper, "axes.titlelocation": "left"}
    if name == "news":
        return _NO_SPINES | _NO_TICKS | _SMALL_KEYS | {"axes.spines.bottom": dice.chance(0.3), "font.size": 12}
    if name == "office":
        found = _RULES | (_OPEN if dice.chance(0.6) else _NO_SPINES | _NO_TICKS) | _SMALL_KEYS
        found |= {"grid.color": dice.pick("#888888", "#d9d9d9"), "axes.edgecolor": "#888888", "lines.linewidth": 2.6}
        return (
            found
            | (bold if dice.chance(0.6) else {})
            | {"font.size": dice.pick(11, 13, 15), "legend.handlelength": 1.3}
        )
    if name == "vega":
        found = _GRID | _SMALL_KEYS | bold | {"grid.color": "#dddddd", "axes.edgecolor": "#aaaaaa"}
        return found | {"axes.grid.axis": dice.pick("y", "both"), "font.size": dice.pick(11, 14, 17)}
    if name == "base":
        return (_OPEN if dice.chance(0.5) else {}) | {
            "axes.titleweight": "bold",
            "xtick.major.size": 6,
            "axes.labelpad": 14,
        }
    paper = dice.pick("black", "#1e1e1e", "#111827")
    found = _ink("#dddddd") | {"figure.facecolor": paper, "axes.facecolor": paper, "axes.edgecolor": "#999999"}
    return found | (_GRID | {"grid.color": "#444444"} if dice.chance(0.5) else {})


def palette(dice: Dice, *, dark: bool = False) -> list[Any]:
    kind = dice.weighted({"tab10": 2, "named": 2, "listed": 2, "any": 5, "ramp": 1.6, "shades": 1})
    if kind == "tab10":
        return [mpl.colormaps["tab10"](i) for i in range(10)]
    if kind == "named":
        names = [
            "blue",
            "red",
            "green",
            "orange",
            "purple",
            "gray",
            "skyblue",
            "salmon",
            "teal",
            "gold",
            "brown",
            "pink",
            "lightgreen",
            "navy",
            "black",
        ]
        return dice.shuffled(names[:-2] if dark else names)
    if kind == "listed":
        shades = mpl.colormaps[dice.pick("Set1", "Set2", "Set3", "Pastel1", "Paired", "Dark2", "tab20", "Accent")]
        return [shades(i) for i in range(8)]
    if kind == "ramp":
        shades = mpl.colormaps[dice.pick("Blues", "Reds", "Greens", "viridis", "coolwarm", "YlOrRd", "plasma", "Greys")]
        return [shades(at) for at in np.linspace(0.25, 0.9, dice.count(4, 7))][:: dice.pick(1, -1)]
    hue, pale = dice.between(0, 1), dice.chance(0.4)
    if kind == "shades":
        return [colorsys.hls_to_rgb(hue, light, 0.5) for light in dice.shuffled((0.15 + 0.2 * dark, 0.4, 0.6, 0.8))]
    hues = hue + np.arange(9) * dice.between(0.13, 0.42)
    lights = (0.62, 0.88) if pale else (0.3, 0.68)
    return [colorsys.hls_to_rgb(h % 1, dice.between(*lights), dice.between(0.3, 0.95)) for h in hues]
