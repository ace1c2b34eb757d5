"""Polar axes, labelled `polar` beside the call that drew on them."""

import numpy as np

from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def polar_curves(p: Easel) -> str:
    t = np.linspace(0, 2 * np.pi, p.look.pick(400, 400, 400, 36))
    kind = p.look.pick("rose", "spiral", "heart", "antenna", "measured")
    for i, name in enumerate(p.names(p.look.pick(1, 1, 2, 3))):
        k = p.data.count(1, 6)
        radius = {
            "rose": np.abs(np.cos(k * t)),
            "spiral": t,
            "heart": 1 + p.data.between(0.3, 1) * np.cos(t + i),
            "antenna": np.log10(np.abs(np.sinc(k * np.sin(t))) + 0.02) + 1.7,
            "measured": 2 + np.sin(k * t) / 3 + p.data.rng.normal(0, 0.1, len(t)),
        }[kind]
        p.ax.plot(t * k if kind == "spiral" else t, radius, color=p.colour(i), label=name)
    if p.look.chance(0.25):
        p.ax.set(theta_zero_location="N", theta_direction=-1)
    if p.look.chance(0.1):
        p.ax.set_thetamax(180)
    return "plot polar"


def radar(p: Easel) -> str:
    n = p.look.count(4, 10)
    t, marker, alpha = np.linspace(0, 2 * np.pi, n + 1), p.look.pick("", "o"), p.look.pick(0, 0.1, 0.25, 0.25, 0.4)
    for i, name in enumerate(p.names(p.look.size(1, 4))):
        radius = np.resize(p.data.rng.uniform(0.25, 1, n), n + 1) * p.unit
        p.ax.plot(t, radius, color=p.colour(i), marker=marker, label=name)
        p.ax.fill(t, radius, color=p.colour(i), alpha=alpha)
    p.ax.set_xticks(t[:-1], p.names(n))
    if p.look.chance(0.5):
        p.ax.set(theta_offset=np.pi / 2, yticklabels=[])
    return "plot polar"


def wind_rose(p: Easel) -> str:
    n, layers = p.look.pick(8, 12, 16, 24, 36), p.look.pick(1, 1, 3)
    t, base = np.linspace(0, 2 * np.pi, n, endpoint=False), np.full(n, p.look.pick(0.0, 0.0, 0.0, 1.0))
    profile, width = shapes.amounts(p.data, n, p.look.pick("any", "any", "rising")), p.look.between(5, 6.28) / n
    edge, alpha = p.look.pick(None, "k", "w"), p.look.pick(1, 0.6)
    for i in range(layers):
        ink = p.colours(n) if layers == 1 and p.look.chance(0.4) else p.colour(i)
        p.ax.bar(t, profile / (i + 1), width, base, color=ink, edgecolor=edge, alpha=alpha)
        base = base + profile / (i + 1)
    return "bar polar"


def polar_points(p: Easel) -> str:
    turn, radius = p.data.rng.random((2, p.look.size(15, 400)))
    ink = {"c": turn, "cmap": p.look.pick("hsv", p.colour_map)} if p.look.chance(0.5) else {"color": p.colour()}
    p.ax.scatter(turn * 2 * np.pi, radius, s=p.look.pick(200 * radius**2, 36, 20), alpha=0.75, **ink)
    return "polar scatter"


def polar_field(p: Easel) -> str:
    x, y, z = shapes.field(p.data, 40)
    call = p.look.pick("pcolormesh", "contourf")
    getattr(p.ax, call)((x + 3) * np.pi / 3, y + 3, z, cmap=p.colour_map)
    return f"{call} polar"


RECIPES = (
    Recipe(polar_curves, 1.9, "polar", stacks=0.12),
    Recipe(radar, 1.5, "polar", stacks=0.12),
    Recipe(wind_rose, 1, "polar", stacks=0.1),
    Recipe(polar_points, 0.7, "polar", stacks=0.1),
    Recipe(polar_field, 0.25, "polar", stacks=0.1),
)
