"""Marks that sum up observations: boxes, violins, densities, fits and counts in bins."""

from collections.abc import Callable
from typing import Any

from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Raw, call, string
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.bars import BINS, side_by_side
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.labels import formatted, ink
from plot2api_jax.writers.matplotlib.lines import rug
from plot2api_jax.writers.places import observations

FIVE_NUMBERS = "# Each box: lower whisker, first quartile, median, third quartile, upper whisker."


def box(g: Group) -> None:
    summed = g.has("q1")
    if summed:
        g.has("low")
        places = g.places(array=_shifts(g))
        g.script.data.append(FIVE_NUMBERS)
        values = g.values(five_numbers)
    else:
        places, values = _samples(g)
    places, width = _widths(g, places)
    filled, apart, label = bool(g.first.filled), g.has("colour"), g.label()
    colour = g.colour(needed=g.many)
    if filled:
        look = g.fill(colour, face="facecolor")
    else:
        look = {"color": colour or g.option("outline"), "linestyle": g.dash(), "alpha": g.alpha()}
    far = any(any(series.data.outliers) for series in g.series)
    pattern = g.option("value_format")
    strokes = {"color": "white"} if ink(g) else None
    g.draw(
        "boxplot",
        values,
        positions=places,
        widths=width,
        whis=(0, 100) if summed else None,
        orientation=g.side(None, "horizontal"),
        manage_ticks=None if g.along.scale == "category" and not g.scene.polar else False,
        patch_artist=filled or None,
        boxprops={key: value for key, value in look.items() if value is not None} or strokes,
        medianprops={"color": "black"} if filled else {"color": colour} if colour else None,
        whiskerprops=strokes,
        capprops=strokes,
        flierprops={"markeredgecolor": "white"} if strokes else None,
        label=label,
        into="boxes" * (far or apart),
    )
    if apart:
        with g.each(box='boxes["boxes"]', color=g.column("colour", "colors", of=None if summed else colours_of_places)):
            g.script.add(f"box.set_{'facecolor' if filled else 'color'}(color)")
    if far:
        with g.each(flier='boxes["fliers"]', at=places, far=g.column("outliers")):
            g.script.add(call("flier.set_data", *g.xy(Raw("[at] * len(far)"), Raw("far"))))
            g.draw("update_datalim", Raw("flier.get_xydata()"))
        g.draw("autoscale_view")
    if pattern:
        with g.each(at=places, value=f"map(np.median, {values})"):
            g.draw("text", *g.xy(Raw("at"), Raw("value")), formatted(pattern, "value"), ha="center", va="bottom")


def violin(g: Group) -> None:
    places, values = _samples(g)
    places, width = _widths(g, places)
    apart, label = g.has("colour"), g.label()
    orientation = g.side(None, "horizontal")
    g.draw("violinplot", values, places, widths=width, orientation=orientation, showextrema=False, into="violins")
    look = g.fill(Raw("color") if apart else None, face="facecolor")
    look["alpha"] = look["alpha"] if look["alpha"] is not None else 1
    if apart:
        with g.each(body='violins["bodies"]', color=g.column("colour", "colors", of=colours_of_places)):
            g.script.add(call("body.set", **look))
    else:
        g.script.add(call("plt.setp", Raw('violins["bodies"]'), **look))
    if label:
        g.script.add(call('violins["bodies"][0].set_label', label))


def _shifts(g: Group) -> bool:
    return g.scene.slots[g.indices[0]].count > 1


def _widths(g: Group, places: Raw) -> tuple[Raw, Any]:
    places, width, _ = side_by_side(g, places, edges=False)
    if _shifts(g):
        return places, Raw(f"0.9 * {width}") if isinstance(width, Raw) else float(f"{0.9 * width:.3g}")
    return places, width if g.spacing() != 1 or any(series.width for series in g.series) else None


def _samples(g: Group) -> tuple[Raw, Raw]:
    """The places, and a list of observations for each."""

    def lists(series: Series) -> Any:
        if not files.in_file(series, "place", "value") or g.along.scale == "date":
            return list(observations(series).values())
        assert series.source
        place, value = (string(series.source.columns[name]) for name in ("place", "value"))
        return Raw(f"[part.to_numpy() for _, part in {g.frame(series)}.groupby({place}, sort=False)[{value}]]")

    return g.places(of=lambda series: list(observations(series)), array=_shifts(g)), g.values(lists)


def five_numbers(series: Series) -> list[list[float | None]]:
    data = series.data
    rows = zip(data.low or data.q1, data.q1, data.value, data.q3, data.high or data.q3, strict=True)
    return [list(row) for row in rows]


def colours_of_places(series: Series) -> list[str]:
    return list(dict(zip(series.data.place, series.data.colour, strict=True)).values())


def varies(g: Group, column: Callable[[Series], list] = lambda series: series.data.value, least: int = 2) -> bool:
    return all(len(set(column(series))) >= least for series in g.series)


def density(g: Group) -> None:
    if not varies(g):
        g.remark("A density needs different values, so these are drawn as a rug.")
        rug(g)
        return
    values = g.values()
    g.script.add(f"0.2 * np.ptp({values})", "spread")
    g.script.add(f"np.linspace(min({values}) - spread, max({values}) + spread, 200)", "at")
    g.script.add(f"stats.gaussian_kde({values})(at)", "density")
    if g.first.filled is False:
        g.draw("plot", *g.xy(Raw("at"), Raw("density")), **g.stroke(), label=g.label())
    else:
        look = g.fill(face="facecolor")
        g.draw(g.side("fill_between", "fill_betweenx"), Raw("at"), Raw("density"), **look, label=g.label())


def dots(g: Group) -> None:
    g.script.add(f"np.histogram({g.values()}, {BINS})", "counts, bins")
    g.script.add("np.repeat((bins[:-1] + bins[1:]) / 2, counts)", "at")
    g.script.add("np.concatenate([np.arange(1, value + 1) for value in counts])", "levels")
    _scatter(g, Raw("at"), Raw("levels"))


def qq(g: Group) -> None:
    g.script.add(f"stats.probplot({g.values()}, fit=False)", "at, levels")
    _scatter(g, Raw("at"), Raw("levels"))


def _scatter(g: Group, places: Raw, values: Raw) -> None:
    g.draw("scatter", *g.xy(places, values), color=g.colour(), marker=g.marker("o"), alpha=g.alpha(), label=g.label())


def fit(g: Group) -> None:
    places, values = g.places(array=True), g.values()
    different = min(len(set(series.data.place)) for series in g.series)
    if different < 2:
        g.remark("A fit needs different places, so these are drawn as points.")
        _scatter(g, places, values)
        return
    quantiles = g.first.variant == "quantile"
    degree = 1 if quantiles else min(3, different - 1)
    if quantiles:
        g.remark("matplotlib has no quantile regression: this is a straight fit, moved to its residuals' quartiles.")
    else:
        g.remark("matplotlib has no smoother, so this is a polynomial fit.")
    g.script.add(f"np.polynomial.Polynomial.fit({places}, {values}, {degree})", "curve")
    if not quantiles:
        g.draw("plot", Raw(f"*curve.linspace(){g.side('', '[::-1]')}"), **g.stroke(), label=g.label())
        return
    g.script.add(f"np.quantile({values} - curve({places}), [0.25, 0.5, 0.75])", "levels")
    where = g.xy(Raw("curve.domain"), Raw("np.add.outer(curve(curve.domain), levels)"))
    label = g.label()
    g.draw("plot", *where, **g.stroke(g.colour(needed=True)), into="lines" if label else "")
    if label:
        g.script.add(call("lines[0].set_label", label))


def bins(g: Group) -> None:
    x, y = g.xy(g.places(), g.values())
    if g.first.variant == "contours" and not is_straight(g):
        g.script.add(f"np.mgrid[min({x}) : max({x}) : 60j, min({y}) : max({y}) : 60j]", "points")
        g.script.add(f"stats.gaussian_kde([{x}, {y}])(points.reshape(2, -1)).reshape(60, 60)", "density")
        draw_contours(g, Raw("*points"), Raw("density"), filled=bool(g.first.filled))
    elif g.first.variant == "hexagons":
        g.draw("hexbin", x, y, gridsize=BINS, mincnt=1, alpha=g.alpha(), **g.mapped())
    else:
        if g.first.variant == "contours":
            g.remark("Points in a line have no density contours, so they are counted in squares.")
        look = g.mapped()
        g.draw("hist2d", x, y, bins=BINS, cmin=1, alpha=g.alpha(), **look | {"into": look["into"] and "*_, image"})


def is_straight(g: Group) -> bool:
    """Whether the points lie in one line."""
    columns: list[list] = [g.positions(g.first), g.first.data.value]
    x, y = ([(v - sum(c) / len(c)) / (max(c) - min(c) or 1) for v in c] for c in columns)
    xx, yy, xy = (sum(a * b for a, b in zip(p, q, strict=True)) for p, q in ((x, x), (y, y), (x, y)))
    return xx * yy - xy**2 <= 1e-6 * xx * yy or not (varies(g) and varies(g, g.positions))


def draw_contours(g: Group, *grid: Raw, filled: bool) -> None:
    look = g.mapped()
    if filled:
        g.draw("contourf", *grid, alpha=g.alpha(), **look)
        return
    if g.first.colour and not g.first.colour_map:
        look |= {"cmap": None, "colors": g.first.colour}
    pattern = g.option("value_format")
    look["into"] = look["into"] or "image" * bool(pattern)
    g.draw("contour", *grid, linestyles=g.dash(), linewidths=g.option("width"), alpha=g.alpha(), **look)
    if pattern:
        g.draw("clabel", Raw("image"), fmt=Raw(f"lambda value: {formatted(pattern, 'value')}"))
