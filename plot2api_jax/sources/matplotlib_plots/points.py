"""Points, with and without error bars and fitted curves."""

from typing import Any

import numpy as np

from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def points(p: Easel) -> str:
    look = p.look
    kind, n = look.pick(*shapes.CLOUDS), look.size(8, 1500)
    groups = look.count(2, 5) if kind == "blobs" else 2 if kind == "moons" else look.pick(1, 1, 1, 2, 3)
    size, alpha = look.pick(None, None, None, 20, 5, 10, 60), look.pick(1, 1, 1, 0.7, 0.4)
    edge, markers = look.pick("face", "face", "face", "k", "w"), look.pick("o", "o", "o", "o", "os^vD")
    if n < 60 or edge != "face":
        # A few tiny or faint dots would not survive shrinking.
        size, alpha = max(size or 36, 30), max(alpha, 0.7)
    if groups == 1 and look.chance(0.3):
        x, y = shapes.cloud(p.data, min(n, 300), kind)
        sizes = p.data.rng.exponential(120, len(x)) if look.chance(0.5) else size
        shade = look.pick(y, p.data.rng.random(len(x)))
        p.colour_bar(p.ax.scatter(x, y, s=sizes, c=shade, cmap=p.colour_map, alpha=alpha))
        return "scatter"
    # In notebooks about one cloud in fifteen comes from plot, most often with its small dot.
    by_plot, dot = look.chance(0.07), look.pick(".", ".", "o", "+")
    for i, name in enumerate(p.names(groups)):
        x, y = shapes.cloud(p.data, max(n // groups, 6), kind, i)
        style = {"color": p.colour(i), "alpha": alpha, "label": name}
        if by_plot:
            p.ax.plot(x, y * p.unit, dot, **style)
        else:
            p.ax.scatter(x, y * p.unit, s=size, edgecolors=edge, marker=markers[i % len(markers)], **style)
    return "plot" if by_plot else "scatter"


def fitted_points(p: Easel) -> str:
    look = p.look
    n, names = look.size(8, 400), p.names(2)
    x, y = shapes.axis(look, 200), shapes.curve(p.data, 200, look.pick("straight", *["straight"] * 6, *shapes.SMOOTH))
    at = p.data.rng.integers(0, 200, n)
    seen = y[at] + p.data.rng.normal(0, look.scale(0.02, 0.25), n)
    by_plot = look.chance(0.12)
    if by_plot:
        p.ax.plot(x[at], seen * p.unit, look.pick("o", ".", "x"), color=p.colour(), label=names[0])
    else:
        size, alpha = look.pick(None, None, 10, 20), look.pick(1, 1, 0.5)
        p.ax.scatter(x[at], seen * p.unit, s=size, alpha=alpha, color=p.colour(), label=names[0])
    ink = look.pick("r", "k", p.colour(), p.colour(1))
    p.ax.plot(x, y * p.unit, look.pick("-", "-", "--"), color=ink, label=names[1])
    return "plot" if by_plot else "plot scatter"


def marked_line(p: Easel) -> str:
    n = p.look.size(30, 400)
    x, y = shapes.axis(p.look, n), shapes.curve(p.data, n, p.look.pick(*shapes.SMOOTH, "walk", "walk", "season"))
    at = p.data.rng.integers(0, n, p.look.size(1, 15))
    p.ax.plot(x, y, color=p.colour())
    p.ax.scatter(x[at], y[at], color=p.look.pick("r", "k", p.colour(1)), s=p.look.pick(36, 60, 100), zorder=3)
    return "plot scatter"


def _error_style(p: Easel, formats: tuple[str, ...]) -> dict[str, Any]:
    return {
        "fmt": p.look.pick(*formats),
        "capsize": p.look.pick(0, 0, 0, 2, 3, 5),
        "ecolor": p.look.pick(None, None, None, None, "gray", "k", "r"),
        "ms": p.look.pick(6, 6, 4, 3),
        "elinewidth": p.look.pick(None, None, 1),
    }


def measurements(p: Easel) -> str:
    look, rng = p.look, p.data.rng
    n, kind = look.size(6, 110), look.pick("straight", "straight", "bell", "bell", "decay", *shapes.SMOOTH)
    x, style = shapes.axis(look, 200), _error_style(p, ("o", "o", "o", ".", ".", "s"))
    at = np.sort(rng.integers(0, 200, n)) if look.chance(0.35) else np.linspace(0, 199, n).astype(int)
    fit, size, sideways = look.chance(0.55), look.scale(0.035, 0.2), look.chance(0.18)
    black, names = look.chance(0.3), p.names(6)
    for i in range(look.pick(1, 1, 1, 2)):
        y = shapes.curve(p.data, 200, kind)
        error = size * (0.2 + np.sqrt(np.abs(y[at]))) * rng.uniform(0.7, 1.3, n)
        across = np.ptp(x) * 0.025 * rng.uniform(0.6, 1.6, n) if sideways else None
        ink = "k" if black and i == 0 else p.colour(i)
        p.ax.errorbar(x[at], rng.normal(y[at], error * 0.8), error, across, color=ink, label=names[i], **style)
        if fit:
            p.ax.plot(x, y, look.pick("-", "-", "--"), color=look.pick("r", p.colour(i + 1)), label=names[i + 3])
    if fit and look.chance(0.15):
        p.ax.fill_between(x, y - size, y + size, alpha=0.3, color=p.colour(1))
        return "errorbar fill_between plot"
    return "errorbar plot" if fit else "errorbar"


def means(p: Easel) -> str:
    n, kind = p.look.size(4, 30), p.look.pick("saturate", "decay", "power", "walk", "straight", "sine")
    x, style = shapes.axis(p.look, n), _error_style(p, ("-", "-", "-o", "-o", "--o", "-s"))
    size = p.look.scale(0.04, 0.2)
    for i, name in enumerate(p.names(p.look.pick(1, 1, 2, 3, 4))):
        y = shapes.curve(p.data, n, kind) + p.data.rng.normal(0, size / 3, n)
        error = size * p.data.rng.uniform(0.4, 1.4, n)
        p.ax.errorbar(x, y * p.unit, error * p.unit, color=p.colour(i), label=name, **style)
    return "errorbar"


def estimates(p: Easel) -> str:
    n, lying, style = p.look.size(2, 14), p.look.chance(0.4), _error_style(p, ("o", "o", "s", "D"))
    at = np.arange(n)
    for i in range(p.look.pick(1, 1, 2)):
        value, error = p.data.rng.normal(size=n), p.data.rng.uniform(0.2, 1.2, n)
        if lying:
            p.ax.errorbar(value, at + i / 5, xerr=error, color=p.colour(i), **style)
        else:
            p.ax.errorbar(at + i / 5, value, yerr=error, color=p.colour(i), **style)
    p.name_ticks("y" if lying else "x", at, upright=0.1)
    p.ax.margins(p.look.pick(0.05, 0.2))
    return "errorbar"


RECIPES = (
    Recipe(points, 5),
    Recipe(fitted_points, 2.2),
    Recipe(marked_line, 0.7),
    Recipe(measurements, 3.8),
    Recipe(means, 2),
    Recipe(estimates, 1.1),
)
