"""Histograms, boxes, violins and two-dimensional counts."""

from typing import Any

import numpy as np

from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def histogram(p: Easel) -> str:
    look = p.look
    kind, n = p.data.pick(*shapes.DISTRIBUTIONS), look.size(60, 8000)
    groups, fit = look.pick(1, 1, 1, 1, 2, 2, 3), look.chance(0.22)
    samples = [shapes.sample(p.data, n, kind) + i * p.data.between(0.5, 2) for i in range(groups)]
    style: dict[str, Any] = {"bins": look.pick(10, 10, 10, 15, 20, 30, 50, 80), "density": fit}
    if look.chance(0.12):
        style |= {"histtype": "step", "linewidth": look.pick(1, 1.5, 2), "cumulative": not fit and look.chance(0.15)}
    else:
        style |= {"alpha": look.pick(1, 1, 0.7) if groups == 1 else 0.55}
        if style["bins"] > 30:
            # One polygon looks the same as touching bars, and is much quicker to draw.
            style["histtype"] = "stepfilled"
        else:
            style |= {"edgecolor": look.pick(None, None, "k", "w"), "rwidth": 0.85 if look.chance(0.08) else None}
    if groups > 1 and look.chance(0.25):
        p.ax.hist(samples, 10, stacked=look.chance(0.5), color=p.colours(groups), label=p.names(groups))
        return "hist"
    for i, name in enumerate(p.names(groups)):
        p.ax.hist(samples[i], color=p.colour(i), label=name, log=kind == "tail" and not fit and n > 3000, **style)
        if fit:
            x, width = np.linspace(samples[i].min(), samples[i].max(), 100), samples[i].std() * 0.3
            density = np.exp(-0.5 * ((x[:, None] - samples[i][:500]) / width) ** 2).mean(axis=1) / (width * 2.507)
            p.ax.plot(x, density, look.pick("-", "-", "--"), color=look.pick("r", "k", p.colour(i + 1)))
    if look.chance(0.25):
        p.ax.grid(True)
    return "hist plot" if fit else "hist"


def binned_outline(p: Easel) -> str:
    look = p.look
    kind, n, bins, filled = look.pick(*shapes.DISTRIBUTIONS), look.size(200, 5000), look.size(8, 50), look.chance(0.15)
    for i, name in enumerate(p.names(look.pick(1, 1, 2, 3))):
        counts, edges = np.histogram(shapes.sample(p.data, n, kind) + i, bins)
        p.ax.stairs(counts, edges, fill=filled, color=p.colour(i), label=name, alpha=0.6 if filled else 1)
    if look.chance(0.3):
        p.ax.errorbar((edges[1:] + edges[:-1]) / 2, p.data.rng.poisson(counts), np.sqrt(counts), fmt="ko", ms=4)
        return "errorbar stairs"
    return "stairs"


def _groups(p: Easel, count: int) -> list[np.ndarray]:
    kind, n, shift = p.look.pick(*shapes.DISTRIBUTIONS), p.look.size(15, 600), p.look.scale(0.1, 2)
    spreads, centres = p.data.rng.uniform(0.5, 1.5, count), p.data.rng.normal(0, shift, count)
    return [(shapes.sample(p.data, n, kind) * s + c) * p.unit for s, c in zip(spreads, centres, strict=True)]


def boxes(p: Easel) -> str:
    look = p.look
    n, lying = look.pick(1, look.count(2, 5), look.count(2, 5), look.size(4, 16)), look.chance(0.18)
    groups, theme = _groups(p, n), look.pick("default", "default", "pandas", "pandas", "classic", "filled", "filled")
    parts = p.ax.boxplot(
        groups,
        orientation="horizontal" if lying else "vertical",
        patch_artist=theme == "filled",
        notch=look.chance(0.1),
        showmeans=look.chance(0.1),
        showfliers=look.chance(0.88),
        sym="+" if theme == "classic" else None,
    )
    inks = {"pandas": ("C0", "C2", "-"), "classic": ("b", "r", "--")}
    if theme in inks:
        outline, median, dashes = inks[theme]
        for line in parts["boxes"] + parts["whiskers"]:
            line.set(color=outline, linestyle=dashes if line in parts["whiskers"] else "-")
        for line in parts["medians"]:
            line.set_color(median)
    elif theme == "filled":
        stride = look.pick(0, 1, 1)
        for i, box in enumerate(parts["boxes"]):
            box.set_facecolor(p.colour(i * stride))
    if theme == "pandas" and look.chance(0.6):
        p.ax.grid(True)
    if look.chance(0.7):
        p.name_ticks("y" if lying else "x", np.arange(1, n + 1), upright=0.1)
    if not lying and look.chance(0.1):
        for i, group in enumerate(groups):
            p.ax.scatter(p.data.rng.normal(i + 1, 0.05, len(group[:60])), group[:60], s=12, alpha=0.5)
        return "boxplot scatter"
    if not lying and n > 2 and look.chance(0.07):
        p.ax.plot(range(1, n + 1), [group.mean() for group in groups], look.pick("-", "o-"))
        return "boxplot plot"
    return "boxplot"


def violins(p: Easel) -> str:
    groups = [group[:150] for group in _groups(p, p.look.size(1, 8))]
    lie, boxed = "horizontal" if p.look.chance(0.15) else "vertical", p.look.chance(0.15)
    parts = p.ax.violinplot(groups, orientation=lie, showmedians=p.look.chance(0.5), showextrema=p.look.chance(0.75))
    if not p.plain:
        for i, body in enumerate(parts["bodies"]):
            body.set(facecolor=p.colour(i), edgecolor="k", alpha=0.7)
    if boxed:
        p.ax.boxplot(groups, orientation=lie, widths=0.12)
    return "boxplot violinplot" if boxed else "violinplot"


def _crowd(p: Easel) -> tuple[np.ndarray, np.ndarray]:
    kind, n = p.look.pick("blobs", "trend", "trend", "skewed", "moons"), p.look.size(500, 10000)
    x, y = np.concatenate([shapes.cloud(p.data, n, kind, i) for i in range(p.look.count(1, 2))], axis=1)
    return x, y


def hexagons(p: Easel) -> str:
    style = {"gridsize": p.look.size(10, 60), "mincnt": p.look.pick(None, None, 1), "bins": p.look.pick(None, "log")}
    p.colour_bar(p.ax.hexbin(*_crowd(p), cmap=p.look.pick(p.colour_map, p.colour_map, "BuGn"), **style), 0.65)
    return "hexbin"


def squares(p: Easel) -> str:
    counts = p.ax.hist2d(*_crowd(p), bins=p.look.size(10, 80), cmap=p.colour_map, cmin=p.look.pick(None, None, 1))
    p.colour_bar(counts[-1], 0.65)
    return "hist2d"


RECIPES = (
    Recipe(histogram, 5),
    Recipe(binned_outline, 1.4),
    Recipe(boxes, 4.6),
    Recipe(violins, 1.8),
    Recipe(hexagons, 1.9, stacks=0.1),
    Recipe(squares, 1.8, stacks=0.1),
)
