"""Figures that resemble another call's usual look: very dense or very sparse data, and marks under other marks."""

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def dense_signal(p: Easel) -> str:
    """So many samples that the line becomes a filled shape."""
    n, kind = p.look.size(600, 4000), p.look.pick("burst", "burst", "noise", "spectrum", "season", "daily", "peaks")
    for i in range(p.look.pick(1, 1, 1, 2, 3)):
        if kind == "daily":
            y = np.sin(np.arange(n) / 4).clip(0) * (1 + shapes.curve(p.data, n, "bell")) * p.data.rng.uniform(0.3, 1, n)
        elif kind == "peaks":
            y = sum(shapes.curve(p.data, n, "bell") ** 40 for _ in range(4)) * p.data.rng.random(n)
        else:
            y = shapes.curve(p.data, n, kind)
        p.ax.plot(y * p.unit, color=p.colour(i), lw=p.look.pick(None, None, 0.6))
    return "plot"


def corners(p: Easel) -> str:
    """A few straight pieces, some of them flat, which are no steps."""
    n, marker = p.look.count(4, 14), p.look.pick("", "", "o")
    for i, name in enumerate(p.names(p.look.pick(1, 1, 2, 3))):
        y = p.look.pick(p.data.rng.integers(0, 3, n), p.data.rng.random(n).cumsum(), p.data.rng.normal(2 * i, 0.4, n))
        p.ax.plot(y * p.unit, color=p.colour(i), marker=marker, label=name)
    return "plot"


def ordered_points(p: Easel) -> str:
    """Points along a curve, on rings or on a lattice, or a handful with names."""
    look, rng = p.look, p.data.rng
    kind, size = look.pick("curve", "curve", "curve", "rings", "lattice", "named", "crowd"), look.pick(None, None, 12)
    for i in range(look.pick(1, 1, 2) if kind in ("curve", "rings") else 1):
        ink = {"color": p.colour(i)}
        if kind == "curve":
            n = look.size(6, 300)
            x, y = np.arange(n, dtype=float), shapes.curve(p.data, n, look.pick(*shapes.SMOOTH, "walk"))
        elif kind == "rings":
            turn = rng.uniform(0, 2 * np.pi, look.size(60, 500))
            x, y = (i + 0.4) * np.array([np.cos(turn), np.sin(turn)]) + rng.normal(0, 0.07, (2, len(turn)))
        elif kind == "named":
            x, y = rng.normal(size=(2, look.count(4, 20)))
            for name, *at in zip(words.names(look, len(x)), x, y, strict=True):
                p.ax.annotate(name, at)
        else:
            side = look.size(5, 25)
            x, y = np.indices((side, side)).reshape(2, -1) if kind == "lattice" else shapes.cloud(p.data, 3000, "moons")
            ink = {"c": np.sin(x * y) + x, "cmap": p.colour_map, "marker": look.pick("o", "s")}
        p.ax.scatter(x, y, s=size, **ink)
    return "scatter"


def odd_histogram(p: Easel) -> str:
    """Whole numbers leave gaps between the bars, and hundreds of bins give a smooth outline."""
    look = p.look
    if look.chance(0.55):
        values = p.data.rng.binomial(look.size(1, 14), p.data.between(0.1, 0.7), 500)
        p.ax.hist(values, look.pick(10, 10, 20, 30), color=p.colour(), edgecolor=look.pick(None, None, "k"))
        return "hist"
    kind, manner = look.pick("normal", "tail", "two peaks", "heavy"), look.pick("stepfilled", "stepfilled", "step")
    bins, log = look.size(60, 300), look.chance(0.25)
    for i, name in enumerate(p.names(look.pick(1, 1, 2))):
        values = shapes.sample(p.data, look.size(2000, 50000), kind) + i
        p.ax.hist(values, bins, histtype=manner, log=log, color=p.colour(i), alpha=0.8, label=name)
    return "hist"


def crowded_bars(p: Easel) -> str:
    """Dozens of bars, or two or three wide ones."""
    n, lying = p.look.pick(p.look.size(24, 110), p.look.size(24, 110), p.look.count(2, 3)), p.look.chance(0.25)
    values = shapes.amounts(p.data, n, p.look.pick("any", "any", "falling")) * p.unit
    (p.ax.barh if lying else p.ax.bar)(range(n), values, p.look.pick(0.8, 0.5), color=p.colour())
    if n < 50:
        p.name_ticks("y" if lying else "x", np.arange(n), upright=0.7)
    return "barh" if lying else "bar"


def shares(p: Easel) -> str:
    """Stacked lying bars of one length, which have no gaps as a timeline has."""
    n, parts = p.look.count(2, 9), p.look.count(3, 7)
    widths = p.data.rng.dirichlet(np.ones(parts), n).T
    for i, name in enumerate(p.names(parts)):
        p.ax.barh(range(n), widths[i], 0.6, left=widths[:i].sum(axis=0), color=p.colour(i), label=name)
    p.name_ticks("y", np.arange(n))
    return "barh"


def dense_stems(p: Easel) -> str:
    n = p.look.size(80, 400)
    y = shapes.curve(p.data, n, p.look.pick("sine", "noise", "spectrum", "sinc", "damped", "season"))
    p.ax.stem(y, markerfmt=p.look.pick("o", "o", ".", " "))
    return "stem"


def fine_steps(p: Easel) -> str:
    """Steps that are small, or lie over points, bars or a curve."""
    look, rng = p.look, p.data.rng
    n, under = look.size(12, 90), look.pick("", "", "plot", "plot", "scatter", "errorbar", "fill_between", "stem")
    x, y = np.arange(n), shapes.curve(p.data, n, look.pick("bell", "sigmoid", "saturate", "sine", "walk", "decay"))
    levels = np.round(y * look.count(4, 12)) if look.chance(0.4) else y * 8 + rng.normal(0, look.pick(0, 0.4), n)
    y = y * np.ptp(levels) / np.ptp(y)
    p.ax.step(x, levels, where="mid", color=p.colour(), lw=look.pick(None, None, 1, 2.5), label=p.names(1)[0])
    if under == "plot":
        p.ax.plot(x, y, look.pick("-", "--", "o"), color=p.colour(1), alpha=0.7)
    elif under == "scatter":
        p.ax.scatter(x, y + rng.normal(0, 0.5, n), s=14, color=p.colour(1))
    elif under == "errorbar":
        p.ax.errorbar(x, levels + rng.normal(0, 0.3, n), 0.6, fmt="k.")
    elif under == "fill_between":
        p.ax.fill_between(x, levels, step="mid", alpha=0.3, color=p.colour())
    elif under == "stem":
        p.ax.stem(x[::3], levels[::3], linefmt="C1-", markerfmt="C1o")
    return f"step {under}"


def counts_with_errors(p: Easel) -> str:
    """Measured counts over a filled or outlined expectation, as physicists draw them."""
    look, kind = p.look, p.look.pick("normal", "skewed", "exponential", "two peaks")
    values, manner = shapes.sample(p.data, look.size(200, 3000), kind), look.pick("stepfilled", "step")
    counts, edges, _ = p.ax.hist(values, look.count(10, 45), histtype=manner, color=p.colour(), alpha=0.7)
    centres = (edges[1:] + edges[:-1]) / 2
    p.ax.errorbar(centres, p.data.rng.poisson(counts), np.sqrt(counts) + 1, fmt=look.pick("ko", "k.", "r."), ms=4)
    if look.chance(0.3):
        p.ax.plot(centres, np.convolve(counts, (0.25, 0.5, 0.25), "same"), color=p.colour(1))
        return "errorbar hist plot"
    return "errorbar hist"


def filled_signal(p: Easel) -> str:
    """One filled series, or several that overlap: neither is a stack."""
    n, kind = p.look.size(20, 500), p.look.pick("walk", "season", "sine", "decay", "bell")
    line, series = p.look.chance(0.4), p.look.pick(1, 1, 2, 4)
    for i in range(series):
        y = shapes.curve(p.data, n, kind)
        p.ax.fill_between(range(n), y, color=p.colour(i), alpha=p.look.pick(1, 0.5) if series == 1 else 0.4)
        if line:
            p.ax.plot(y, color=p.look.pick("k", p.colour(i)))
    return "fill_between plot" if line else "fill_between"


def boundary(p: Easel) -> str:
    """A classifier's border through its points: one contour, or one line."""
    x, y, z = shapes.field(p.data, 40)
    bend, n = p.look.pick(0, 0.7), p.look.size(40, 300)
    side = x + y * p.data.between(-1, 1) + bend * (z - z.mean()) / z.std()
    rows, columns = p.data.rng.integers(0, 40, (2, n))
    inks = [p.colour(int(value > 0)) for value in side[rows, columns] + p.data.rng.normal(0, 0.4, n)]
    p.ax.scatter(*(np.array([x[rows, columns], y[rows, columns]]) + p.data.rng.normal(0, 0.08, (2, n))), c=inks)
    if bend:
        p.ax.contour(x, y, side, p.look.pick([0], [-0.6, 0, 0.6]), colors=p.look.pick("k", "purple"))
        return "contour scatter"
    p.ax.plot(x[0, np.abs(side).argmin(axis=1)[[0, -1]]], y[[0, -1], 0], p.look.pick("k-", "k--", "r-"))
    return "plot scatter"


def layered_field(p: Easel) -> str:
    """Arrows or contours over colours."""
    x, y, z = shapes.field(p.data, 45)
    below, above = p.look.pick("imshow", "pcolormesh", "contourf"), p.look.pick("quiver", "quiver", "contour")
    p.ax.grid(False)
    if below == "imshow":
        p.colour_bar(p.ax.imshow(z, extent=(-3, 3, -3, 3), origin="lower", cmap=p.colour_map))
    else:
        p.colour_bar(getattr(p.ax, below)(x, y, z, cmap=p.colour_map))
    if above == "quiver":
        every = (slice(1, None, p.look.count(2, 5)),) * 2
        p.ax.quiver(x[every], y[every], *(part[every] for part in np.gradient(z)), color=p.look.pick("k", "k", "w"))
    else:
        p.ax.contour(x, y, z, colors=p.look.pick("k", "w"), linewidths=1)
    return f"{below} {above}"


def spectrogram(p: Easel) -> str:
    times, bands = np.meshgrid(np.linspace(0, 1, p.look.size(30, 150)), np.linspace(0, 1, 70))
    pitch = 0.15 + 0.2 * np.abs(shapes.curve(p.data, times.shape[1], p.look.pick("straight", "sine", "walk")))
    power = sum(np.exp(-(((bands - k * pitch) / 0.025) ** 2)) / k for k in range(1, p.look.count(2, 5)))
    power = np.log(power + p.data.rng.exponential(p.look.scale(0.005, 0.2), times.shape))
    p.ax.grid(False)
    p.colour_bar(p.ax.pcolormesh(times * 10, bands * p.unit, power, cmap=p.colour_map, shading="nearest"))
    return "pcolormesh"


RECIPES = (
    Recipe(dense_signal, 3, stacks=0.4),
    Recipe(corners, 2, stacks=0.25),
    Recipe(ordered_points, 3.5),
    Recipe(odd_histogram, 3.5, stacks=0.3),
    Recipe(crowded_bars, 2.5),
    Recipe(shares, 1, stacks=0.05),
    Recipe(dense_stems, 1.2, stacks=0.4),
    Recipe(fine_steps, 3.5, stacks=0.25),
    Recipe(counts_with_errors, 1.3),
    Recipe(filled_signal, 1.8),
    Recipe(boundary, 1.2),
    Recipe(layered_field, 1.8, stacks=0.1),
    Recipe(spectrogram, 0.7),
)
