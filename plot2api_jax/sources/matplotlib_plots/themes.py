"""The styles of notebooks old and new, and the text and guides that carry no label."""

from typing import Any

import matplotlib as mpl
import matplotlib.style

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.matplotlib_plots.easel import Easel

_THEMES: dict[tuple[str, ...], float] = {
    (): 60,
    ("classic",): 9,
    ("seaborn-v0_8",): 6,
    ("seaborn-v0_8-darkgrid", "seaborn-v0_8-deep"): 4,
    ("seaborn-v0_8-whitegrid",): 6,
    ("seaborn-v0_8-ticks", "seaborn-v0_8-colorblind"): 2,
    ("ggplot",): 6,
    ("fivethirtyeight",): 2,
    ("bmh",): 2,
    ("dark_background",): 2.5,
    ("grayscale",): 0.5,
}
_CORNERS = ("upper right", "upper right", "upper left", "upper left", "lower right", "lower left")


def theme(dice: Dice) -> dict[Any, Any]:
    """Settings to put on top of matplotlib's defaults."""
    sheets = dice.weighted(_THEMES)
    settings: dict[Any, Any] = {}
    for sheet in sheets:
        settings.update(mpl.style.library[sheet])
    dark = sheets == ("dark_background",)
    if not dark and sheets != ("fivethirtyeight",):
        settings["figure.facecolor"] = "white"
    settings["font.size"] = dice.pick(10, 10, 10, 10, 10, 9, 12, 14)
    # Only the fonts that come with matplotlib, so that the picture does not depend on what is installed.
    settings["font.family"] = dice.weighted({"DejaVu Sans": 92, "DejaVu Serif": 4, "STIXGeneral": 4})
    # A fixed title height spares matplotlib from measuring every tick twice.
    settings["axes.titley"] = 1.0
    # Some sheets thin these until crosses, outliers and outlined histograms vanish.
    settings |= {"lines.markeredgewidth": 1.0, "patch.linewidth": 1.0}
    if dice.chance(0.1):
        settings |= {"axes.spines.top": False, "axes.spines.right": False}
    if dark:
        # Recipes ask for black ink by name, which must stay visible.
        settings["axes.facecolor"] = dice.pick("#303030", "#2b3040", "#3a3a3a")
    return settings


def decorate(p: Easel, look: Dice, *, small: bool) -> None:
    """Adds what surrounds the marks. `small` panels get less of it."""
    ax = p.ax
    if look.chance(0.55):
        text = words.title(p.data)
        ax.set_title(text[:22] if small else text, y=1.08 if ax.name == "polar" else 1.0)
    if ax.name == "rectilinear" and not ax.get_frame_on():
        return
    handles, names = ax.get_legend_handles_labels()
    if handles and look.chance((0.65 if len(handles) > 1 else 0.15) * (0.5 if small else 1)):
        outside = not small and look.chance(0.12)
        place = {"loc": (1.02, 0.4), "fontsize": 9} if outside else {"loc": look.pick(*_CORNERS)}
        ax.legend(handles, names, **place)
    if ax.name == "polar":
        return
    if look.chance(0.4 if small else 0.62):
        ax.set_xlabel(words.quantity(look))
        ax.set_ylabel(words.quantity(look))
    if ax.name == "3d":
        return
    if ax.images:
        if look.chance(0.25):
            ax.set_axis_off()
        return
    if look.chance(0.18):
        ax.grid(True, linestyle=look.pick("-", "-", "--", ":"), alpha=look.pick(1, 0.5))
    _add_guides(p, look)
    if look.chance(0.02):
        ax.set(xticks=[], yticks=[])


def _add_guides(p: Easel, look: Dice) -> None:
    ax, at = p.ax, p.data.between(0.2, 0.8)
    if look.chance(0.1):
        upright = look.chance(0.5)
        low, high = ax.get_xlim() if upright else ax.get_ylim()
        rule = ax.axvline if upright else ax.axhline
        rule(low + at * (high - low), color=look.pick("r", "k", "gray"), ls=look.pick("--", "--", "-", ":"))
    if look.chance(0.02):
        low, high = ax.get_xlim()
        ax.axvspan(low + at * (high - low), low + (at + 0.15) * (high - low), alpha=0.2, color=p.colour(2))
    if look.chance(0.06):
        arrow = {"arrowstyle": "->"} if look.chance(0.5) else None
        ax.annotate(words.quantity(look), (at, 0.5), (0.15, 0.85), xycoords="axes fraction", arrowprops=arrow)
