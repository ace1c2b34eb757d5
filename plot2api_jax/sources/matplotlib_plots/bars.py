"""Bars, timelines and pies."""

from typing import Any

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def _bars(p: Easel, *, lying: bool) -> str:
    look, call = p.look, p.ax.barh if lying else p.ax.bar
    layout = look.pick("single", "single", "single", "single", "grouped", "stacked")
    n = look.size(3 if lying else 2, 28 if layout == "single" else 10)
    series = 1 if layout == "single" else look.size(2, 4)
    order, thickness = look.pick("any", "any", "falling", "rising" if lying else "any"), look.pick(0.8, 0.8, 0.5, 0.5)
    values = np.array([shapes.amounts(p.data, n, order) for _ in range(series)]) * p.unit
    if layout == "stacked" and look.chance(0.3):
        values /= values.sum(axis=0)
    elif layout != "stacked" and look.chance(0.15):
        values -= values.mean()
    style: dict[str, Any] = {"alpha": look.pick(1, 1, 1, 0.7, 0.5), "edgecolor": look.pick(None, None, None, "k")}
    many_colours, errors = series == 1 and look.chance(0.22), layout != "stacked" and look.chance(0.12)
    by_errorbar, hatched, numbered = errors and not lying and look.chance(0.3), look.chance(0.04), look.chance(0.15)
    for i, name in enumerate(p.names(series)):
        width = thickness / series if layout == "grouped" else thickness
        at = np.arange(n) + (layout == "grouped") * (i - (series - 1) / 2) * width
        error = np.abs(values[i]) * p.data.rng.uniform(0.05, 0.3, n)
        if by_errorbar:
            p.ax.errorbar(at, values[i], error, fmt=look.pick("none", "o"), color="k", capsize=look.pick(0, 4))
        elif errors:
            style["xerr" if lying else "yerr"] = error
        base = values[:i].sum(axis=0) if layout == "stacked" else 0
        ink, hatch = p.colours(n) if many_colours else p.colour(i), ("//", "..", "xx")[i % 3] if hatched else None
        drawn = call(at, values[i], width, base, color=ink, hatch=hatch, label=name, **style)
        if numbered and n * series < 13:
            p.ax.bar_label(drawn, fmt="%.3g", label_type="center" if layout == "stacked" else "edge")
    p.name_ticks("y" if lying else "x", np.arange(n))
    if by_errorbar:
        return "bar errorbar"
    if not lying and look.chance(0.12):
        p.ax.twinx().plot(shapes.curve(p.data, n, "walk"), color=look.pick("r", "k", "C1"), marker=look.pick("", "o"))
        return "bar plot"
    return "barh" if lying else "bar"


def upright_bars(p: Easel) -> str:
    return _bars(p, lying=False)


def lying_bars(p: Easel) -> str:
    return _bars(p, lying=True)


def numbered_bars(p: Easel) -> str:
    n = p.look.size(8, 70)
    heights = np.abs(shapes.curve(p.data, n, p.look.pick("bell", "decay", "noise", "season", "walk")))
    p.ax.bar(np.arange(n), heights * p.unit, color=p.colour())
    return "bar"


def pyramid(p: Easel) -> str:
    n = p.look.count(6, 20)
    profile = shapes.curve(p.data, n, p.look.pick("bell", "decay")) + 0.1
    for i, name in enumerate(p.names(2)):
        p.ax.barh(range(n), (-1) ** i * profile * p.data.rng.uniform(0.8, 1, n), color=p.colour(i), label=name)
    return "barh"


def task_chart(p: Easel) -> str:
    """One bar to a row, which people draw with either call, more often `barh(left=)`."""
    n, broken = p.look.size(4, 18), p.look.chance(0.35)
    lengths = p.data.rng.uniform(1, 8, n)
    starts = np.cumsum(np.roll(lengths, 1) * p.data.rng.uniform(0.1, 1, n))
    height, inks = p.look.pick(0.8, 0.5, 0.4), p.colours(p.look.pick(1, 3, n))
    for row in range(n):
        ink = inks[row * len(inks) // n]
        if broken:
            p.ax.broken_barh([(starts[row], lengths[row])], (row - height / 2, height), facecolors=ink)
        else:
            p.ax.barh(row, lengths[row], height, left=starts[row], color=ink)
    p.name_ticks("y", np.arange(n))
    if p.look.chance(0.6):
        p.ax.invert_yaxis()
    return "broken_barh" if broken else "barh"


def timeline(p: Easel) -> str:
    look, rng = p.look, p.data.rng
    kind = look.pick("sparse", "sparse", "sparse", "schedule", "schedule", "dense", "turns")
    rows, height = look.size(2, 12 if kind != "sparse" else 6), look.pick(0.9, 0.9, 0.8, 0.6, 0.4, 1)
    colouring = look.pick("row", "row", "piece", "piece", "same") if kind != "schedule" else "piece"
    edge, numbered = look.pick("none", "none", "none", "k", "w"), look.chance(0.25)
    most = {"sparse": 4, "schedule": 8, "dense": 40, "turns": 6}[kind]
    turns = np.cumsum(rng.uniform(1, 6, rows * 3 + 1))
    owners = rng.permutation(np.arange(rows * 3) % rows)
    for row in range(rows):
        n = p.data.count(max(most // 3, 2 - row % 2), most)
        spans = rng.gamma(2 if kind != "dense" else 0.8, size=(n, 2)) + 0.05
        spans[:, 0] *= rng.random(n) < (0.4 if kind == "schedule" else 1)
        edges = spans.cumsum().reshape(n, 2) / spans.sum() * p.data.between(70, 100)
        if kind == "turns":
            edges = np.stack([turns[:-1], turns[1:]], axis=1)[owners == row]
        inks = {"row": [p.colour(row)], "same": [p.colour()], "piece": p.data.shuffled(p.colours(6))}[colouring]
        pieces = [(start, end - start) for start, end in edges]
        p.ax.broken_barh(pieces, (row - height / 2, height), facecolors=inks, edgecolor=edge)
        if numbered and kind != "dense" and rows < 6:
            for number, centre in enumerate(edges.mean(axis=1)):
                p.ax.text(centre, row, f"J{number}", ha="center", va="center", color=look.pick("w", "k"))
    p.name_ticks("y", np.arange(rows))
    if look.chance(0.4):
        p.ax.set(ylim=(-look.between(0.7, 1.5), rows + look.between(-0.3, 1)), xlim=(0, None))
    if look.chance(0.4):
        p.ax.grid(True)
    return "broken_barh"


def pie(p: Easel) -> str:
    look = p.look
    n = look.size(2, 7) if look.chance(0.8) else look.count(8, 18)
    values = shapes.amounts(p.data, n, look.pick("any", "falling")) ** look.pick(1, 1, 1.8)
    ring, names = look.chance(0.2), p.names(n)
    wedge: dict[str, Any] = {"edgecolor": look.pick("none", "none", "none", "w", "k")}
    if ring:
        wedge["width"] = look.between(0.25, 0.5)
    explode = look.pick(None, None, None, (np.arange(n) == look.count(0, n - 1)) * 0.12, np.full(n, 0.05))
    p.ax.pie(
        values,
        labels=names if look.chance(0.8) else None,
        colors=p.colours(n),
        autopct=look.pick("%1.1f%%", "%1.1f%%", "%.0f%%", None),
        explode=explode,
        shadow=look.chance(0.2),
        startangle=look.pick(0, 0, 90, 140),
        wedgeprops=wedge,
    )
    if ring and look.chance(0.3):
        p.ax.pie(shapes.amounts(p.data, 6, "any"), radius=1 - wedge["width"], wedgeprops=wedge)
    if look.chance(0.25):
        p.ax.legend(names[:8], loc=look.pick("upper right", "upper left", (1, 0.4)))
    if look.chance(0.2):
        p.ax.set_ylabel(words.quantity(look))
    if look.chance(0.1):
        # Before matplotlib 3 a pie stretched with its axes.
        p.ax.set_aspect("auto")
    return "pie"


RECIPES = (
    Recipe(upright_bars, 4.2, stacks=0.15),
    Recipe(lying_bars, 3.8, stacks=0.15),
    Recipe(numbered_bars, 0.9),
    Recipe(pyramid, 0.25),
    Recipe(task_chart, 1.1, stacks=0.03),
    Recipe(timeline, 4.6, stacks=0.1),
    Recipe(pie, 4),
)
