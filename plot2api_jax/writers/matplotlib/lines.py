"""Marks with a value or a range at each place: lines, points, areas and their kin."""

from typing import Any

from plot2api_jax.writers.literals import Raw, call, number
from plot2api_jax.writers.matplotlib.bars import is_whole_stack, rounded, stack, total_of
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.labels import label_points
from plot2api_jax.writers.places import observations

RADAR_OPACITY = 0.25


def line(g: Group) -> None:
    places, rows, values = g.places(), _rows(g), g.values()
    where = (places, rows, values) if rows else g.xy(places, values)
    dotted = g.first.data.colour or g.first.data.shade or g.first.data.size
    look = g.stroke(g.colour(needed=True) if dotted or (g.first.filled and not g.scene.polar) else None)
    look |= {"marker": None if dotted else g.marker(), "markeredgecolor": g.option("outline", plural="edgecolors")}
    look["label"] = g.label()
    shading = g.option("opacity", lambda s: s.opacity if s.opacity < 1 else RADAR_OPACITY) if g.first.filled else None
    if g.first.filled:
        look["alpha"] = None
    if not g.scene.solid and (errors := _errors(g)):
        g.draw("errorbar", *where, **errors, capsize=3, **look)
    elif g.scene.polar and (g.first.filled or g.along.scale == "category"):
        g.draw("plot", *(Raw(f"[*{column}, {column}[0]]") for column in where), **look)
    else:
        g.draw("plot", *where, **look)
    if g.first.filled and not g.scene.solid:
        method = "fill" if g.scene.polar else g.side("fill_between", "fill_betweenx")
        g.draw(method, places, values, color=look["color"], alpha=shading)
    if dotted:
        g.draw("scatter", *where, **_dots(g, line=True), zorder=3)
    label_points(g, places, values, rows)


def step(g: Group) -> None:
    places, values = g.places(), g.values()
    look = g.stroke(g.colour(needed=bool(g.first.filled)))
    g.draw("step", *g.xy(places, values), where=g.side("post", None), **look, marker=g.marker(), label=g.label())
    if g.first.filled:
        method = g.side("fill_between", "fill_betweenx")
        g.draw(method, places, values, step="post", color=look["color"], alpha=RADAR_OPACITY)
    label_points(g, places, values)


def point(g: Group) -> None:
    places, rows, values = g.places(), _rows(g), g.values()
    data, counted = g.first.data, g.first.variant == "count" and not rows
    if g.first.variant == "jitter":
        g.before("np.random.default_rng(0)", "rng")
        reach = number(rounded(0.2 * g.spacing(), 2))
        g.script.add(f"{places} + rng.uniform(-{reach}, {reach}, len({values}))", "spread")
        places = Raw("spread")
    where = (places, rows, values) if rows else g.xy(places, values)
    errors = {} if g.scene.solid else _errors(g)
    if counted and not (data.colour or data.shade or data.size or errors):
        g.script.add(
            f"np.unique(np.column_stack([{where[0]}, {where[1]}]), axis=0, return_counts=True)", "points, counts"
        )
        g.draw("scatter", Raw("*points.T"), **_dots(g) | {"s": Raw("20 * counts")}, label=g.label())
    elif errors and not (data.colour or data.shade or data.size):
        look = {"color": g.colour(), "markersize": g.option("width", plural="sizes"), "alpha": g.alpha()}
        look["markerfacecolor"] = "none" if g.first.filled is False else None
        look["markeredgecolor"] = g.option("outline", plural="edgecolors")
        g.draw("errorbar", *where, **errors, fmt=g.marker("o") or "o", capsize=3, **look, label=g.label())
    else:
        if errors:
            g.draw("errorbar", *where, **errors, fmt="none", color="gray", capsize=3, zorder=0.9)
        g.draw("scatter", *where, **_dots(g), label=g.label())
    label_points(g, places, values, rows)


def _rows(g: Group) -> Raw | None:
    return g.places("row") if g.scene.solid and g.first.data.row else None


def _errors(g: Group) -> dict[str, Any]:
    found = {g.side("yerr", "xerr"): g.errors(lambda series: series.data.value)}
    if g.first.data.start and not g.scene.polar:
        found[g.side("xerr", "yerr")] = g.errors(g.positions, "start", "end")
    return {key: errors for key, errors in found.items() if errors}


def _dots(g: Group, *, line: bool = False) -> dict[str, Any]:
    """The keywords of `scatter`."""
    look: dict[str, Any] = {}
    if g.has("size"):
        sound = all(size is not None and size >= 0 for series in g.series for size in series.data.size)
        look["s"] = g.column("size", "sizes", of=None if sound else lambda s: [max(v or 0, 0) for v in s.data.size])
    elif not line:
        look["s"] = g.option("width", lambda s: rounded((s.width or 6) ** 2, 3), 36, "sizes")
    # A plus or a cross is all edge.
    strokes = any(series.marker in ("plus", "cross") for series in g.series)
    if g.has("shade") and not g.has("colour"):
        look["c"] = g.column("shade", g.panel.colour_bar.label if g.panel.colour_bar else "", "shades")
        look |= g.mapped()
    elif g.first.filled is False and not strokes:
        look |= {"facecolors": "none", "edgecolors": g.colours() or g.colour(needed=True)}
    else:
        look["color"] = g.colours()
    if not strokes and "edgecolors" not in look:
        look["edgecolors"] = g.option("outline", plural="edgecolors")
    return look | {"marker": g.marker("o"), "alpha": g.alpha()}


def area(g: Group) -> None:
    places = g.places()
    looks = {(s.opacity, s.outline, s.dash) for s in g.series}
    alone = g.first.stacked and not g.first.percent and sum(s.stacked for s in g.panel.series) == 1
    plainly = not (g.first.lying or g.first.filled is False or g.first.value_format or g.first.data.label)
    if (is_whole_stack(g) or alone) and len(looks) == 1 and plainly:
        _stackplot(g, places)
        return
    values, bottom, rest = stack(g, len_of=places)
    ends = (bottom, Raw(f"np.add({bottom}, {values})")) if bottom else (values,)
    g.draw(g.side("fill_between", "fill_betweenx"), places, *ends, **g.fill(face="facecolor"), label=g.label())
    label_points(g, places, values, tops=ends[-1] if bottom else None)
    for statement in rest:
        g.script.add(statement)


def _stackplot(g: Group, places: Raw) -> None:
    values = g.values()
    g.at_once()
    layers = f"{g.lead}.values()" if g.many and g.keys else str(g.lead or values)
    gaps = any(None in series.data.value for series in g.series)
    if gaps or g.first.percent:
        layers = f"np.{'nan_to_num' if gaps else 'array'}({f'list({layers})' if g.many and g.keys else layers})"
    if g.first.percent:
        g.before(total_of(g), "total")
        layers = f"100 * {layers} / total"
    look = g.fill(face="colors")
    colours, hatch = look["colors"], look["hatch"]
    look["colors"] = Raw(colours.removesuffix("[i]")) if isinstance(colours, Raw) else colours and [colours]
    look["hatch"] = Raw(hatch.removesuffix("[i]")) if isinstance(hatch, Raw) else hatch
    labels = g.label() and (Raw(f"{g.lead}.keys()") if g.many else g.keys)
    g.draw("stackplot", places, Raw(layers), labels=labels, **look)


def band(g: Group) -> None:
    places, lows, highs = g.places(), g.column("low", "lows"), g.column("high", "highs")
    g.draw(g.side("fill_between", "fill_betweenx"), places, lows, highs, **g.fill(face="facecolor"), label=g.label())


def stem(g: Group) -> None:
    places, values = g.places(), g.values()
    width = g.option("width", lambda series: series.width or 1.5, 1.5, "linewidths")
    look = {"color": g.colour(needed=g.many), "linestyle": g.dash(), "linewidth": width, "alpha": g.alpha()}
    marker = g.marker("o")
    styled = any(value is not None for key, value in look.items() if key != "linestyle")
    g.draw(
        "stem",
        places,
        values,
        linefmt=look.pop("linestyle"),
        markerfmt=marker,
        basefmt="k-",
        orientation=g.side(None, "horizontal"),
        label=g.label(),
        into="stems" * styled,
    )
    if styled:
        g.script.add(call("plt.setp", Raw("stems[:2]"), **look))
    label_points(g, places, values)


def interval(g: Group) -> None:
    places, label = g.places(), g.label()
    values = g.values() if g.has("value") else None
    if g.first.variant == "crossbar":
        lows, highs = g.column("low", "lows"), g.column("high", "highs")
        width, colour = rounded(0.5 * g.spacing()), g.colour(needed=True)
        look = g.fill(colour) if g.first.filled else {"fill": False, "edgecolor": colour, "alpha": g.alpha()}
        lengths, start = Raw(f"np.subtract({highs}, {lows})"), {g.side("bottom", "left"): lows}
        g.draw(g.side("bar", "barh"), places, lengths, width, **start, **look | {"linestyle": g.dash()}, label=label)
        if values:
            ends = (Raw(f"np.{change}({places}, {number(width / 2)})") for change in ("subtract", "add"))
            g.draw(g.side("hlines", "vlines"), values, *ends, color="black" if g.first.filled else colour)
    elif values or g.first.variant == "caps":
        middles = values or g.column("low", "lows")
        errors = {g.side("yerr", "xerr"): g.errors(lambda s: s.data.value or s.data.low)}
        look = {"color": g.colour(), "elinewidth": g.option("width", plural="linewidths"), "alpha": g.alpha()}
        fmt = (g.marker("o") or "o") if values else "none"
        capsize = 4 if g.first.variant == "caps" else None
        g.draw("errorbar", *g.xy(places, middles), **errors, fmt=fmt, capsize=capsize, **look, label=label)
    else:
        look = g.stroke(g.colours() or g.colour(needed=g.many))
        g.draw(
            g.side("vlines", "hlines"), places, g.column("low", "lows"), g.column("high", "highs"), **look, label=label
        )
    if values:
        label_points(g, places, values)


def events(g: Group) -> None:
    places = g.places(of=lambda series: list(observations(series)))
    values = g.values(lambda series: list(observations(series).values()))
    label = g.label()
    look = g.stroke(g.colour(needed=g.many))
    look["linestyles"] = look.pop("linestyle")
    lengths, orientation = rounded(0.8 * g.spacing()), g.side("vertical", None)
    g.draw(
        "eventplot",
        values,
        lineoffsets=places,
        linelengths=lengths,
        orientation=orientation,
        **look,
        into="lines" if label else "",
    )
    if label:
        g.script.add(call("lines[0].set_label", label))


def rug(g: Group) -> None:
    transform = Raw(f"{g.ax}.get_{g.side('x', 'y')}axis_transform()")
    values, look = g.values(), g.stroke(g.colour(needed=g.many))
    g.draw(g.side("vlines", "hlines"), values, 0, 0.03, transform=transform, **look, label=g.label())
