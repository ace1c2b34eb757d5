"""Boxes, violins and tables of colours."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from plot2api_jax.sources.charts.easel import ChartEasel


def _groups(p: ChartEasel) -> tuple[list[tuple[np.ndarray, list[np.ndarray]]], float, bool]:
    """The places and samples of each series, the width of a mark, and whether the marks lie."""
    look, rng = p.look, p.data.rng
    series, lying = look.pick(1, 1, 1, 2, 3), look.chance(0.22)
    n = look.size(2, 10 // series + 1)
    width = look.pick(0.5, 0.6, 0.8) / series
    found = []
    for i in range(series):
        samples = [rng.normal(rng.uniform(0, 3), rng.uniform(0.4, 1.3), look.pick(12, 60)) * p.unit for _ in range(n)]
        found.append((np.arange(n) + (i - (series - 1) / 2) * width * 1.1, samples))
    p.name_ticks("y" if lying else "x", np.arange(n))
    return found, width, lying


def boxes(p: ChartEasel) -> str:
    look = p.look
    groups, width, lying = _groups(p)
    style: dict[str, Any] = {
        "patch_artist": look.chance(0.8),
        "notch": look.chance(0.08),
        "showfliers": look.chance(0.7),
    }
    style |= {"medianprops": {"color": look.pick(p.ink, "orange", "red")}, "showmeans": look.chance(0.1)}
    style |= {"orientation": "horizontal" if lying else "vertical", "flierprops": {"marker": look.pick("o", "o", "d")}}
    many = len(groups) == 1 and look.chance(0.6)
    for i, (at, samples) in enumerate(groups):
        drawn = p.ax.boxplot(samples, positions=at, widths=width, manage_ticks=False, label=p.names(1)[0], **style)
        for j, box in enumerate(drawn["boxes"] if style["patch_artist"] else ()):
            box.set_facecolor(p.colour(j if many else i))
    return "boxplot"


def violins(p: ChartEasel) -> str:
    look = p.look
    groups, width, lying = _groups(p)
    style = {"showmedians": look.chance(0.5), "showextrema": look.chance(0.6), "points": 40}
    alpha, edge = look.pick(0.3, 0.7, 1), look.pick("none", "k")
    for i, (at, samples) in enumerate(groups):
        drawn = p.ax.violinplot(samples, at, widths=width, orientation="horizontal" if lying else "vertical", **style)
        for j, body in enumerate(drawn["bodies"]):
            body.set(facecolor=p.colour(j if len(groups) == 1 else i), alpha=alpha, edgecolor=edge)
    return "violinplot"


def heat_maps(p: ChartEasel) -> str:
    look, rng = p.look, p.data.rng
    rows, columns = look.size(2, 12), look.size(3, 12)
    values = rng.random((rows, columns)) ** look.pick(1, 1, 3)
    if look.chance(0.2):
        values = values * 0.2 + np.eye(rows, columns) * 0.8
    shown = np.where(np.tri(rows, columns), values, np.nan) if look.chance(0.1) else values
    drawn = p.ax.imshow(shown * p.unit, cmap=p.colour_map, aspect=look.pick("auto", "auto", "equal"))
    p.ax.grid(False)
    if look.chance(0.25):
        p.ax.add_collection(_rules(rows, columns))
    if rows * columns < 70 and look.chance(0.7):
        size = min(look.pick(8, 10, 12), 17 * p.inches()[0] / columns)
        for (row, column), value in np.ndenumerate(shown):
            if np.isfinite(value):
                dark = np.dot(drawn.to_rgba(value * p.unit)[:3], (0.3, 0.6, 0.1)) < 0.5
                text = p.format.format(value * p.unit)
                p.ax.text(column, row, text, ha="center", va="center", c="w" if dark else "k", size=size, gid="value")
    p.name_ticks("x", np.arange(columns))
    p.name_ticks("y", np.arange(rows))
    if look.chance(0.12):
        p.ax.xaxis.tick_top()
    p.colour_bar(drawn, 0.75)
    return "imshow"


def _rules(rows: int, columns: int) -> LineCollection:
    across = [[(-0.5, row - 0.5), (columns - 0.5, row - 0.5)] for row in range(rows)]
    down = [[(column - 0.5, -0.5), (column - 0.5, rows - 0.5)] for column in range(columns)]
    return LineCollection(across + down, colors="white", linewidths=2)
