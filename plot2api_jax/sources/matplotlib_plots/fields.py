"""Images, contours, flows and surfaces."""

import numpy as np

from plot2api_jax.sources.matplotlib_plots import shapes
from plot2api_jax.sources.matplotlib_plots.easel import Easel, Recipe


def _overlay(p: Easel, labels: str, probability: float) -> str:
    """Sometimes marks points or a path on a field."""
    if not p.look.chance(probability):
        return labels
    if p.look.chance(0.5):
        x, y = p.data.rng.normal(size=(2, p.look.size(2, 100))).clip(-2.8, 2.8)
        p.ax.scatter(x, y, color=p.look.pick("r", "k", "C1"))
        return f"{labels} scatter"
    t = np.arange(p.look.count(8, 30))
    x, y = 2.6 * 0.85**t, 2.6 * 0.8**t * np.cos(t * p.data.between(0, 3))
    p.ax.plot(x, y, p.look.pick("r-", "k-", "ro-", "b.-"))
    return f"{labels} plot"


def image(p: Easel) -> str:
    look = p.look
    kind = look.pick("matrix", "matrix", "field", *shapes.RASTERS)
    n = look.size(2, 14) if kind == "matrix" else look.size(16, 120)
    z = shapes.raster(p.data, n, kind)
    colours = look.pick("gray", p.colour_map) if kind in ("texture", "sparse") else p.colour_map
    placed = {"extent": (-3, 3, -3, 3), "origin": "lower"} if kind != "matrix" and look.chance(0.25) else {}
    p.colour_bar(p.ax.imshow(z, cmap=colours, aspect=look.pick("equal", "equal", "equal", "auto"), **placed))
    if n < 11 and look.chance(0.6):
        for (row, column), value in np.ndenumerate(z):
            p.ax.text(column, row, f"{value * 90:.0f}", ha="center", va="center", color="w" if row == column else "k")
    p.ax.grid(False)
    return _overlay(p, "imshow", 0.4 if placed else 0)


def mesh(p: Easel) -> str:
    n = p.look.size(6, 100)
    x, y, z = shapes.field(p.data, n)
    z = z + p.data.rng.normal(size=z.shape) * z.std() * p.look.pick(0, 0, 0.3, 1)
    if p.look.chance(0.3):
        z = shapes.raster(p.data, n, p.look.pick("texture", "stripes", "layers"))
    bend, edges = p.look.pick(0, 0, 0, 0.3), "k" if n < 20 and p.look.chance(0.3) else "none"
    y = y + bend * np.sin(x)
    if p.look.chance(0.6):
        x, y = (x + 3) * p.look.pick(0.5, 2, 10, 100), (y + 3) * p.unit
    p.ax.grid(False)
    p.colour_bar(p.ax.pcolormesh(x, y, z, cmap=p.colour_map, edgecolors=edges, shading="nearest"), 0.65)
    return _overlay(p, "pcolormesh", 0.25 if x.min() < 0 else 0)


def contours(p: Easel) -> str:
    ink = {"colors": p.look.pick("k", "b")} if p.look.chance(0.3) else {"cmap": p.colour_map}
    drawn = p.ax.contour(*shapes.field(p.data, 50), p.look.size(5, 30), **ink)
    if len(drawn.levels) < 10 and p.look.chance(0.4):
        p.ax.clabel(drawn, fontsize=8)
    return _overlay(p, "contour", 0.45)


def filled_contours(p: Easel) -> str:
    grid, levels = shapes.field(p.data, 50), p.look.size(6, 50)
    p.colour_bar(p.ax.contourf(*grid, levels, cmap=p.colour_map, alpha=p.look.pick(1, 1, 0.7)))
    outlined = p.look.chance(0.25)
    if outlined:
        p.ax.contour(*grid, levels, colors="k", linewidths=0.6)
    return _overlay(p, "contour contourf" if outlined else "contourf", 0.25)


def decision_regions(p: Easel) -> str:
    look, classes = p.look, p.look.count(2, 3)
    x, y, z = shapes.field(p.data, 90)
    angles = 2 * np.pi * np.arange(classes) / classes + p.data.between(0, 6)
    centres = 1.4 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    bent = x + look.pick(0, 0.5, 1) * z / z.std()
    region = np.argmin([np.hypot(bent - a, y - b) for a, b in centres], axis=0)
    call, outlined = look.pick("contourf", "pcolormesh"), look.chance(0.25)
    # In notebooks, filled contours are mostly see-through and meshes mostly solid.
    alpha = look.pick(0.2, 0.3, 0.4, 0.8) if call == "contourf" else look.pick(1, 1, 1, 0.4)
    colours = look.pick("coolwarm", "RdYlBu", "Paired", "Paired", "Pastel1", "Pastel2", "Set3", "viridis", "brg")
    p.ax.grid(False)
    getattr(p.ax, call)(x, y, region, cmap=colours, alpha=alpha)
    if outlined:
        p.ax.contour(x, y, region, np.arange(classes - 1) + 0.5, colors="k", linewidths=look.pick(1, 2))
    edge, n, size = look.pick("k", "face"), look.size(15, 300), look.pick(None, None, 12)
    for i, centre in enumerate(centres):
        points = p.data.rng.normal(centre, 0.6, (n, 2)).clip(-2.9, 2.9).T
        p.ax.scatter(*points, s=size, color=p.colour(i), edgecolors=edge)
    return f"{call} scatter{' contour' * outlined}"


def _flow(p: Easel, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    x, y, z = shapes.field(p.data, n)
    dy, dx = np.gradient(z)
    u, v = p.data.pick((dx, dy), (dy, -dx), (y, -np.sin(x) - y / 4), (-y, x), (1 + y**2 / 4, np.sin(x)))
    return x, y, u, v


def arrows(p: Easel) -> str:
    if p.look.chance(0.2):
        n = p.look.count(2, 4)
        u, v = p.data.rng.uniform(-4, 4, (2, n))
        p.ax.quiver(np.zeros(n), np.zeros(n), u, v, color=p.colours(n), angles="xy", scale_units="xy", scale=1)
        p.ax.set(xlim=(-5, 5), ylim=(-5, 5))
        return "quiver"
    x, y, u, v = _flow(p, p.look.count(8, 26))
    if p.look.chance(0.25):
        p.ax.quiver(x, y, u, v, np.hypot(u, v), cmap=p.colour_map)
    else:
        p.ax.quiver(x, y, u, v, color=p.look.pick("k", "k", p.colour()))
    return _overlay(p, "quiver", 0.25)


def streamlines(p: Easel) -> str:
    x, y, u, v = _flow(p, 20)
    ink = {"color": np.hypot(u, v), "cmap": p.colour_map} if p.look.chance(0.3) else {"color": p.colour()}
    p.ax.streamplot(x, y, u, v, density=p.look.between(0.5, 0.9), linewidth=p.look.pick(1.5, 1, 0.7), **ink)
    return _overlay(p, "streamplot", 0.3)


def _turn(p: Easel) -> None:
    if p.look.chance(0.35):
        p.ax.view_init(p.look.between(10, 45), p.look.between(-150, 60))


def surface(p: Easel) -> str:
    _turn(p)
    ink = {"cmap": p.colour_map} if p.look.chance(0.75) else {"color": p.colour()}
    x, y, z = shapes.field(p.data, p.look.count(15, 36))
    alpha, manner = (
        p.look.pick(1, 1, 0.6),
        p.look.weighted({"plot_surface": 8, "contour plot_surface": 1.2, "contour": 0.8}),
    )
    if manner == "contour":
        p.ax.contour(x, y, z, p.look.count(20, 50), cmap=p.colour_map)
        return manner
    p.ax.plot_surface(x, y, z, alpha=alpha, **ink)
    if manner != "plot_surface":
        floor = z.min() - 0.7 * np.ptp(z)
        p.ax.contour(x, y, z, 10, offset=floor, cmap=p.colour_map)
        p.ax.set_zlim(floor, z.max())
    return _overlay(p, manner, 0.15)


def wireframe(p: Easel) -> str:
    _turn(p)
    p.ax.plot_wireframe(*shapes.field(p.data, p.look.count(10, 35)), color=p.colour(), lw=p.look.pick(1.5, 1, 0.5))
    return _overlay(p, "plot_wireframe", 0.15)


def space(p: Easel) -> str:
    _turn(p)
    if p.look.chance(0.35):
        t = np.linspace(0, p.data.between(8, 40), 300)
        p.ax.plot(np.cos(t) * t ** p.look.pick(0, 1), np.sin(t) * t, t, color=p.colour())
        return "plot"
    for i in range(p.look.count(1, 3)):
        p.ax.scatter(*p.data.rng.normal(p.data.rng.normal(0, 2, 3), 1, (p.look.size(20, 200), 3)).T, color=p.colour(i))
    return "scatter"


RECIPES = (
    Recipe(image, 2.2, stacks=0.3),
    Recipe(mesh, 1.5),
    Recipe(contours, 1.5, stacks=0.1),
    Recipe(filled_contours, 1.4, stacks=0.1),
    Recipe(decision_regions, 1),
    Recipe(arrows, 1.7, stacks=0.1),
    Recipe(streamlines, 1.8, stacks=0),
    Recipe(surface, 1.7, "3d", stacks=0.05),
    Recipe(wireframe, 1.8, "3d", stacks=0.05),
    Recipe(space, 0.6, "3d", stacks=0.05),
)
