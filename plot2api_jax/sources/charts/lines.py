"""Lines, points, bands, areas and radars."""

from typing import Any

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.charts.easel import MARKERS, ChartEasel

_DASHES = ("-", "--", "-.", ":")


def _places(p: ChartEasel, n: int) -> np.ndarray:
    kind = p.look.weighted({"count": 4, "range": 3, "years": 1, "names": 3 * (n < 16), "log": 1})
    if kind == "names":
        p.name_ticks("x", np.arange(n))
    elif kind == "log":
        p.ax.set_xscale("log")
        return np.geomspace(1, p.look.pick(1e2, 1e3, 1e5), n)
    elif kind == "range":
        return np.linspace(0, p.look.pick(1, 10, 100, 5000), n)
    return np.arange(n) + (1990 if kind == "years" else 0.0)


def lines(p: ChartEasel) -> str:
    look, rng = p.look, p.data.rng
    n, series = look.pick(look.size(3, 12), look.size(4, 25), look.size(30, 250)), look.size(1, 7)
    x, labels = _places(p, n), {"plot"}
    marked, dashed, varied = n < 30 and look.chance(0.72), look.chance(0.3), look.chance(0.6)
    banded, errors = look.chance(0.2), n < 20 and look.chance(0.12)
    style: dict[str, Any] = {"lw": look.pick(1, 1.5, 1.5, 2, 2, 3), "ms": look.pick(4, 6, 6, 6, 8, 10)}
    style |= look.pick({"mfc": "white"}, {"mec": "k"}) if look.chance(0.2) else {}
    markers, twinned = look.shuffled(MARKERS), series > 1 and look.chance(0.1)
    for i, name in enumerate(p.names(series)):
        y, ax = p.trend(n) * p.unit, p.ax
        if twinned and i == series - 1:
            ax, y = p.ax.twinx(), y * 7
            ax.grid(False)
            ax.set_ylabel(words.quantity(look), color=p.colour(i))
            ax.tick_params(labelcolor=p.colour(i))
        own = {"color": p.colour(i), "label": name, "marker": markers[i * varied] if marked else ""}
        own["ls"] = look.pick(*_DASHES, "-", "--") if dashed else "-"
        if errors:
            ax.errorbar(x, y, rng.uniform(0.03, 0.15, n) * p.unit, capsize=look.pick(0, 3, 5), **own, **style)
            labels = {"errorbar"}
        else:
            ax.plot(x, y, **own, **style)
        if banded:
            spread = (rng.uniform(0.03, 0.15) + rng.uniform(0, 0.03, n)) * p.unit
            ax.fill_between(x, y - spread, y + spread, color=p.colour(i), alpha=look.pick(0.1, 0.2, 0.2, 0.3))
            labels.add("fill_between")
        if p.numbered and n * series < 26:
            p.print_values(x, y, look.pick(None, p.colour(i)), ax)
        if p.style.name == "news" and series > 1:
            ax.annotate(name, (x[-1], y[-1]), (6, 0), textcoords="offset points", color=p.colour(i), gid="entry")
    if look.chance(0.07):
        p.ax.set_yscale("log")
    return " ".join(labels)


def points(p: ChartEasel) -> str:
    look, rng = p.look, p.data.rng
    series, n = look.size(1, 8), look.pick(1, look.size(2, 15), look.size(5, 40), look.size(30, 300))
    n = max(n, 6 // series)
    style = {"alpha": look.pick(1, 1, 0.7, 0.5), "edgecolors": look.pick(None, None, None, "k", "w")}
    # A cross is all edge, so a white edge would hide it.
    markers = look.shuffled([marker for marker in MARKERS if marker not in "x+" or not style["edgecolors"]])
    varied, bubbles = look.chance(0.5), n < 40 and look.chance(0.2)
    size, slope, labels = look.pick(12, 20, 36, 36, 60, 100, 160) / (1 + n / 100), look.pick(0, 0, 1, -1), "scatter"
    for i, name in enumerate(p.names(series)):
        x = rng.normal(rng.uniform(0, 4), rng.uniform(0.3, 1.5), n)
        y = (rng.normal(rng.uniform(0, 4), rng.uniform(0.3, 1), n) + slope * x) * p.unit
        sizes = rng.uniform(20, 600, n) if bubbles else size
        if series == 1 and look.chance(0.25):
            p.colour_bar(p.ax.scatter(x, y, sizes, rng.random(n), cmap=p.colour_map, **style), 0.9)
        else:
            p.ax.scatter(x, y, sizes, color=p.colour(i), marker=markers[i * varied], label=name, **style)
        if n * series < 14 and p.numbered:
            for point, text in zip(zip(x, y, strict=True), p.names(n), strict=True):
                p.ax.annotate(text, point, (5, 5), textcoords="offset points")
        if slope and n > 4 and series < 4 and p.unit != 10:
            p.ax.plot(np.sort(x), np.polyval(np.polyfit(x, y, 1), np.sort(x)), look.pick("-", "--"), color=p.colour(i))
            labels = "plot scatter"
    return labels


def estimates(p: ChartEasel) -> str:
    look, rng = p.look, p.data.rng
    n, series, lying = look.size(3, 12), look.size(1, 3), look.chance(0.4)
    style = {"capsize": look.pick(0, 3, 5), "ms": look.pick(5, 6, 9), "ecolor": look.pick(None, None, p.ink)}
    for i, name in enumerate(p.names(series)):
        at, value = np.arange(n) + (i - (series - 1) / 2) * 0.2, rng.uniform(0, 1, n) * p.unit
        error = {"xerr" if lying else "yerr": rng.uniform(0.03, 0.25, (2, n)) * p.unit}
        x, y = (value, at) if lying else (at, value)
        p.ax.errorbar(x, y, fmt=look.pick(*"ooos^D"), color=p.colour(i), label=name, **error, **style)
        if p.numbered and n * series < 14:
            p.print_values(x, y)
    p.name_ticks("y" if lying else "x", np.arange(n))
    return "errorbar"


def areas(p: ChartEasel) -> str:
    look, series = p.look, p.look.size(1, 5)
    if look.chance(0.5):
        n = look.size(5, 40)
        values = np.abs([p.trend(n) for _ in range(series)]) * p.unit
        values = values / values.sum(0) if series > 1 and look.chance(0.25) else values
        p.ax.stackplot(_places(p, n), values, colors=p.colours(series), labels=p.names(series), alpha=look.pick(1, 0.7))
        p.ax.margins(x=look.pick(0, 0.05))
        return "stackplot"
    x, alpha, lined = np.linspace(-4, 8, 120), look.pick(0.2, 0.4, 0.6), look.chance(0.6)
    for i, name in enumerate(p.names(series)):
        y = sum(np.exp(-((x - p.data.between(-2, 6)) ** 2) / p.data.between(0.4, 4)) for _ in range(look.size(1, 2)))
        p.ax.fill_between(x, y, color=p.colour(i), alpha=alpha, label=name)
        if lined:
            p.ax.plot(x, y, color=p.colour(i))
    return "fill_between" + " plot" * lined


def radars(p: ChartEasel) -> str:
    look, n = p.look, p.look.size(4, 11)
    angles = np.linspace(0, 2 * np.pi, n + 1)
    filled, marker, alpha = look.chance(0.7), look.pick("", "", "o", "s"), look.pick(0.1, 0.25, 0.25)
    for i, name in enumerate(p.names(look.size(1, 4))):
        values = np.resize(p.data.rng.uniform(look.pick(0.2, 0.5), 1, n), n + 1) * p.unit
        p.ax.plot(angles, values, look.pick("-", "-", "--"), color=p.colour(i), marker=marker, label=name)
        if filled:
            p.ax.fill(angles, values, color=p.colour(i), alpha=alpha)
    p.ax.set_xticks(angles[:-1], p.names(n))
    p.ax.tick_params(pad=look.pick(4, 10, 18))
    p.ax.grid(True, axis="both")
    if look.chance(0.5):
        p.ax.set(theta_offset=np.pi / 2, theta_direction=-1)
    if look.chance(0.2):
        p.ax.set_yticklabels([])
    return "plot polar"
