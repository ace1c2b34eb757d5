"""Lines, steps, stems and filled areas."""

import numpy as np

from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def lines(p: Easel) -> str:
    look = p.look
    rough, sparse = look.chance(0.5), look.chance(0.3)
    kind = look.pick(*(shapes.ROUGH if rough else shapes.SMOOTH))
    n = look.count(4, 25) if sparse else look.size(40, 900)
    x, dashed = shapes.axis(look, n), look.chance(0.2)
    marker = look.pick("", "o", "o", ".", "s", "x", "^") if sparse else ""
    width = look.pick(None, None, None, 0.8, 2, 3)
    for i, name in enumerate(p.names(look.pick(1, 1, 1, 2, 2, 3, 4, 7))):
        y = shapes.curve(p.data, n, kind) * p.unit
        style = ("-", "--", ":", "-.")[i % 4] if dashed else "-"
        p.ax.plot(x, y, color=p.colour(i), marker=marker, ls=style, lw=width, label=name)
    if kind in ("decay", "bell") and look.chance(0.4):
        p.ax.set_yscale("log")
    elif look.chance(0.06):
        p.ax.twinx().plot(x, shapes.curve(p.data, n, "walk"), color="r")
    return "plot"


def trajectory(p: Easel) -> str:
    t = np.linspace(0, p.look.between(6.3, 30), 400)
    for i in range(p.look.size(1, 4)):
        if p.look.chance(0.35):
            x, y = p.data.rng.normal(size=(2, 400)).cumsum(axis=1)
        else:
            radius = (i + 1) * np.exp(-t * p.look.pick(0, 0.1))
            x, y = radius * np.cos(t * p.look.count(1, 2)), radius * np.sin(t + p.data.between(0, 1))
        p.ax.plot(x, y, color=p.colour(i))
    return "plot"


def band(p: Easel) -> str:
    look = p.look
    n, kind = look.size(8, 200), look.pick(*shapes.SMOOTH, "walk", "season", "learning")
    x, line, alpha = shapes.axis(look, n), look.chance(0.8), look.between(0.15, 0.5)
    marker = look.pick("", "o") if n < 20 else ""
    for i, name in enumerate(p.names(look.pick(1, 1, 2, 3))):
        y = shapes.curve(p.data, n, kind) + 0.2 * i
        spread = look.between(0.05, 0.2) * (1 + np.abs(shapes.curve(p.data, n, "cubic")))
        p.ax.fill_between(x, y - spread, y + spread, color=p.colour(i), alpha=alpha if line else 2 * alpha)
        if line:
            p.ax.plot(x, y, color=p.colour(i), marker=marker, label=name)
    if line and look.chance(0.2):
        p.ax.scatter(x[:: 1 + n // 30], p.data.rng.normal(y, spread)[:: 1 + n // 30], c=look.pick("k", "r"), s=16)
        return "fill_between plot scatter"
    return "fill_between plot" if line else "fill_between"


def area_under(p: Easel) -> str:
    kind, line = p.look.pick("bell", "bell", "sine", "walk", "saturate"), p.look.chance(0.75)
    x = shapes.axis(p.look, 120)
    part = slice(p.look.count(0, 50), p.look.count(65, 120)) if line and p.look.chance(0.5) else slice(None)
    for i in range(p.look.pick(1, 1, 2, 3)):
        y = shapes.curve(p.data, 120, kind)
        p.ax.fill_between(x[part], y[part], color=p.colour(i), alpha=p.look.between(0.2, 0.7))
        if line:
            p.ax.plot(x, y, color=p.colour(i))
    return "fill_between plot" if line else "fill_between"


def steps(p: Easel) -> str:
    look, rng = p.look, p.data.rng
    kind = look.pick("ecdf", "ecdf", "survival", "digital", "levels", "levels", "sampled", "sampled", "roc", "counts")
    n, where, marker = look.size(6, 70), look.pick("pre", "post", "mid"), look.pick("", "", "", "", "o")
    x, series = np.arange(n, dtype=float), look.pick(1, 1, 1, 2, 2, 3)
    for i, name in enumerate(p.names(series)):
        if kind in ("ecdf", "survival"):
            x = np.sort(shapes.sample(p.data, n, "normal" if kind == "ecdf" else "exponential")) * (1 + i / 2)
            y = np.linspace(0, 1, n) if kind == "ecdf" else np.linspace(1, p.data.between(0, 0.4), n)
        elif kind == "roc":
            x, y = np.sort(rng.random(n) ** 3), np.sort(rng.random(n) ** 0.4)[:: look.pick(1, -1)]
        elif kind == "digital":
            y = (np.arange(n) + rng.integers(0, 2, n).cumsum()) % 2 + 1.5 * i
        elif kind == "counts":
            x, y = rng.exponential(size=n).cumsum(), rng.choice([1, 1, look.pick(1, -1)], n).cumsum(dtype=float)
        else:
            shape = look.pick(*shapes.SMOOTH) if kind == "sampled" else look.pick("walk", "noise", "season")
            y = shapes.curve(p.data, n, shape) * p.unit
        p.ax.step(x, y, where=where, color=p.colour(i), marker=marker if n < 25 else "", label=name)
    if kind in ("ecdf", "sampled", "roc") and look.chance(0.4):
        smooth = np.polyval(np.polyfit(x, y, 1 if kind == "roc" else min(n - 2, 5)), x)
        p.ax.plot(x, smooth, look.pick("-", "--"), color=p.colour(series))
        return "plot step"
    if kind == "survival" and look.chance(0.3):
        p.ax.fill_between(x, y * 0.85, y * 0.85 + 0.15, step=where, alpha=0.25, color=p.colour(series - 1))
        return "fill_between step"
    return "step"


def explained_variance(p: Easel) -> str:
    n = p.look.size(4, 30)
    share = shapes.amounts(p.data, n, "falling") ** 1.5
    share /= share.sum()
    names = p.names(2)
    p.ax.bar(range(n), share, alpha=p.look.pick(0.5, 0.5, 1), color=p.colour(), label=names[0])
    if p.look.chance(0.3):
        p.ax.plot(share.cumsum(), "o-", color=p.colour(1), label=names[1])
        return "bar plot"
    p.ax.step(range(n), share.cumsum(), where="mid", color=p.colour(p.look.count(0, 1)), label=names[1])
    return "bar step"


def stems(p: Easel) -> str:
    look = p.look
    n = look.size(7, 90)
    kind = p.data.pick(*shapes.SMOOTH, "sine", "sinc", "noise", "noise", "spectrum", "spectrum", "pulse")
    x = np.arange(n) - look.pick(0, 0, n // 2)
    y = (np.abs(x - x[n // 3]) < p.data.size(1, n // 2)) * 1.0 if kind == "pulse" else shapes.curve(p.data, n, kind)
    ink, base = look.pick("b", "r", "k", "g", "C1", "C0"), look.pick("C3-", "k-", " ")
    if p.plain or look.chance(0.3):
        p.ax.stem(x, y, label=p.names(1)[0])
    else:
        head = look.pick(ink, ink, "r") + look.pick("o", "o", "o", ".", "D", "x", "^")
        lying = "horizontal" if look.chance(0.06) else "vertical"
        p.ax.stem(x, y, linefmt=ink + look.pick("-", "-", "--"), markerfmt=head, basefmt=base, orientation=lying)
        if lying == "horizontal":
            return "stem"
    if look.chance(0.1):
        p.ax.stem(x + 0.3, shapes.curve(p.data, n, "damped"), linefmt="C1-", markerfmt="C1o")
    elif look.chance(0.25):
        p.ax.plot(x, y, look.pick("-", "--"), color=look.pick("C1", "g", "r", "gray"))
        return "plot stem"
    return "stem"


def stacked_areas(p: Easel) -> str:
    look, rng = p.look, p.data.rng
    n, layers = look.pick(look.count(4, 12), look.size(10, 200)), look.size(2, 9)
    kind = look.pick("jagged", "jagged", "growing", "drifting", "drifting", "waves")
    y = np.exp(rng.normal(size=(layers, n)).cumsum(axis=1) / np.sqrt(n) * 0.7 + rng.normal(0, 0.5, (layers, 1)))
    if kind == "jagged":
        y = y * rng.uniform(look.between(0.1, 0.8), 1, (layers, n))
    elif kind == "growing":
        y = y * np.linspace(look.pick(0, 0.5), 1, n) ** rng.uniform(0.7, 3, (layers, 1))
    elif kind == "waves":
        y = np.array([shapes.curve(p.data, n, look.pick("bell", "sigmoid")) + 0.02 for _ in range(layers)])
    baseline = look.pick("wiggle", "sym", "weighted_wiggle") if look.chance(0.1) else "zero"
    y = y / y.sum(axis=0) if baseline == "zero" and look.chance(0.2) else y * p.unit
    x, alpha = shapes.axis(look, n), look.pick(1, 1, 1, 0.8, 0.5)
    areas = p.ax.stackplot(x, y, labels=p.names(layers), colors=p.colours(layers), alpha=alpha, baseline=baseline)
    if look.chance(0.3):
        # pandas outlines each layer in its own colour.
        for i, area in enumerate(areas):
            area.set(edgecolor=p.colour(i), linewidth=1.5)
    if look.chance(0.35):
        p.ax.margins(x=0)
    return "stackplot"


def events(p: Easel) -> str:
    rows, n = p.look.size(1, 30), p.look.size(10, 100)
    kind = p.look.pick("uniform", "uniform", "skewed", "normal")
    p.ax.eventplot(
        [shapes.sample(p.data, p.data.count(n // 2, n), kind) for _ in range(rows)],
        colors=p.colours(rows) if p.look.chance(0.4) else [p.look.pick("k", p.colour())],
        linelengths=p.look.pick(1, 0.8, 0.5),
        orientation="vertical" if p.look.chance(0.15) else "horizontal",
    )
    return "eventplot"


RECIPES = (
    Recipe(lines, 7, stacks=0.3),
    Recipe(trajectory, 0.6),
    Recipe(band, 2),
    Recipe(area_under, 1.3),
    Recipe(steps, 6.5, stacks=0.25),
    Recipe(explained_variance, 0.8, stacks=0.05),
    Recipe(stems, 5, stacks=0.4),
    Recipe(stacked_areas, 5, stacks=0.12),
    Recipe(events, 1.9),
)
