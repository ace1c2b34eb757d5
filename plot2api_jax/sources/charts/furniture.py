"""What surrounds the marks: titles, labels, legends, guides and notes."""

from typing import Any

import matplotlib as mpl
from matplotlib import ticker

from plot2api_jax.sources import words
from plot2api_jax.sources.charts.easel import ChartEasel
from plot2api_jax.sources.dice import Dice

_INSIDE = ("upper right", "upper right", "upper left", "upper left", "lower right", "lower left", "upper center")


def furnish(p: ChartEasel, look: Dice, *, first: bool, last_row: bool, legend: bool, alone: bool) -> None:
    """`look` is the same for all the panels of a figure. The `first` column may be the only one with a y label."""
    ax, news = p.ax, p.style.name == "news"
    titled, labelled, sparing = look.chance(0.55 if alone else 0.8), look.chance(0.8), look.chance(0.4)
    if titled and not (news and alone):
        title = words.title(p.data) + (" " + words.sentence(p.data, 3)[:-1].lower()) * (alone and look.chance(0.4))
        raised = {"y": 1.1} if ax.name == "polar" or ax.xaxis.get_ticks_position() == "top" else {}
        ax.set_title(title[: int(p.inches()[0] * 125 / mpl.rcParams["font.size"])], **raised)
    if legend:
        _legend(p, look, alone=alone, titled=titled)
    if _round(ax):
        return
    if labelled and not news:
        if look.chance(0.8) and (last_row or not sparing):
            ax.set_xlabel(_label(p.data))
        if look.chance(0.92) and (first or not sparing):
            ax.set_ylabel(_label(p.data))
    if ax.name == "3d" or ax.images:
        return
    if sparing and not first and look.chance(0.5):
        ax.tick_params(labelleft=False)
    if isinstance(ax.yaxis.get_major_formatter(), ticker.ScalarFormatter) and look.chance(0.15):
        ax.yaxis.set_major_formatter(look.pick("{x:g}%", "${x:,g}", "{x:g}k", "{x:,g}"))
    if not p.style.published:
        _guides(p, p.data)


def crowd(p: ChartEasel, dice: Dice, *, tight: bool, first: bool, last_row: bool) -> None:
    """More guides; and where panels are `tight`, words on the outside only."""
    ax = p.ax
    if ax.name == "rectilinear" and ax.get_frame_on() and not ax.images:
        _guides(p, dice)
    for sibling in ax.get_shared_x_axes().get_siblings(ax) if tight and ax.name == "rectilinear" else ():
        if not first or sibling is not ax:
            sibling.tick_params(labelleft=False, labelright=False)
            sibling.set_ylabel("")
        if not last_row:
            sibling.tick_params(labelbottom=False)
            sibling.set_xlabel("")
    if tight and ax.figure.axes[0].get_position().y1 > ax.get_position().y1 + 0.01:
        ax.set_title("")


def _round(ax: Any) -> bool:
    """Polar axes, or a pie's."""
    return ax.name == "polar" or (ax.name == "rectilinear" and not ax.get_frame_on())


def _label(dice: Dice) -> str:
    return words.quantity(dice) if dice.chance(0.7) else words.title(dice)[:26]


def legend_style(look: Dice) -> dict[str, Any]:
    return {"title": words.quantity(look)} if look.chance(0.17) else {}


def _legend(p: ChartEasel, look: Dice, *, alone: bool, titled: bool) -> None:
    siblings = p.ax.get_shared_x_axes().get_siblings(p.ax)
    handles = [handle for ax in siblings for handle in ax.get_legend_handles_labels()[0]][:10]
    if not handles or not look.chance(0.92 if len(handles) > 1 else 0.3):
        return
    around = p.style.published or p.style.name == "ggplot" or _round(p.ax)
    place = look.weighted({"inside": 1 if around else 8, "right": 1.5 * alone, "above": 1.5, "below": 1.5 * alone})
    em = mpl.rcParams["font.size"] / 72 / p.inches()[1]
    across = look.pick(len(handles), min(len(handles), 3)) if len(handles) < 6 else 4
    styles: dict[str, dict[str, Any]] = {
        "inside": {"loc": look.pick(*_INSIDE), "ncols": look.pick(1, 1, 1, 1, 2, min(across, 3))},
        "right": {"loc": look.pick("center left", "lower left"), "bbox_to_anchor": (look.pick(1.02, 1.14), 0.5)},
        "above": {"loc": "lower center", "bbox_to_anchor": (0.5, 1 + em * 2 * titled), "ncols": across if alone else 2},
        "below": {"loc": "upper center", "bbox_to_anchor": (0.5, -em * look.pick(3.2, 4.5)), "ncols": across},
    }
    p.ax.legend(handles=handles, **styles[place], **legend_style(look))


def _guides(p: ChartEasel, dice: Dice) -> None:
    ax = p.ax

    def at(side: int, share: float) -> float:
        return float((ax.transAxes + ax.transData.inverted()).transform((share, share))[side])

    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    for side, rule, strip in ((0, ax.axvline, ax.axvspan), (1, ax.axhline, ax.axhspan)):
        for _ in range(dice.size(1, 3) * dice.chance(0.12)):
            colour = dice.pick("r", p.ink, p.ink, "gray", p.colour(dice.count(0, 4)))
            style = {"ls": dice.pick("--", "--", "--", "-", ":", "-."), "lw": dice.pick(1, 1.5, 1.5, 2)}
            rule(at(side, dice.between(0.1, 0.92)), color=colour, **style)
        if dice.chance(0.02):
            start = dice.between(0, 0.7)
            strip(at(side, start), at(side, start + dice.between(0.1, 0.3)), alpha=0.2, color=p.colour(3))
    for _ in range(dice.size(1, 3) * dice.chance(0.14)):
        place = dice.between(0.05, 0.75), dice.between(0.1, 0.92)
        arrow = {"arrowstyle": "->", "color": p.ink} if dice.chance(0.25) else None
        style = {"color": dice.pick(p.ink, p.ink, p.colour(1)), "arrowprops": arrow}
        style |= {"bbox": {"fc": mpl.rcParams["axes.facecolor"], "ec": "gray"}} if dice.chance(0.2) else {}
        ax.annotate(_label(dice), (dice.between(0.2, 0.8), 0.5), place, xycoords="axes fraction", **style)


def headline(figure: Any, dice: Dice, left: float, top: float, bottom: float, letters: int) -> None:
    """A news chart's heading and small print. Places are fractions of the figure."""

    def prose(lines: int, scale: float) -> str:
        return "\n".join(words.sentence(dice, 20)[: int(letters * scale * dice.between(0.7, 1))] for _ in range(lines))

    line, rows = mpl.rcParams["font.size"] * 1.3 / 72 / figure.get_figheight(), dice.count(0, 2)
    if rows:
        figure.text(left, top, prose(rows, 1), color="#777777", style="italic", family="STIXGeneral", va="bottom")
    top += line * (rows + 0.4)
    figure.text(left, top, prose(dice.count(1, 2), 0.7), size="large", weight="bold", va="bottom", gid="title")
    figure.text(left, bottom, prose(dice.count(1, 4), 1.1), size="small", color="#777777", va="top")
