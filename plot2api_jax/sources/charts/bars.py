"""Bars, histograms and pies, with what is printed on them."""

from typing import Any

import matplotlib as mpl
import numpy as np

from plot2api_jax.sources.charts.easel import MARKERS, ChartEasel

_HATCHES = ("/", "\\\\", "x", "..", "//", "-", "+", "o", "xx", "|", "*", "///")


def bars(p: ChartEasel) -> str:
    look, rng = p.look, p.data.rng
    lying = look.chance(0.7 if p.style.name == "news" else 0.38)
    layout = look.weighted({"single": 4, "grouped": 3.5, "stacked": 3, "diverging": 0.8, "floating": 0.25})
    series = {"single": 1, "floating": 1}.get(layout) or look.size(2, 6)
    n = look.size(2, 26 if series == 1 else 14 if layout != "grouped" else max(3, 36 // series))
    values = rng.uniform(look.pick(0.02, 0.1, 0.5), 1, (series, n)) ** look.pick(1, 1, 2.5)
    if look.chance(0.3):
        values = values[:, np.argsort(values[0] * look.pick(1, -1))]
    if layout == "stacked" and look.chance(0.4):
        values /= values.sum(0)
    elif layout in ("single", "grouped") and look.chance(0.18):
        values -= look.pick(values.mean(), 1.05)
    values *= p.unit
    bases = np.cumsum(values, 0) - values if layout in ("stacked", "diverging") else np.zeros_like(values)
    if layout == "diverging":
        bases -= bases[series // 2].copy()
    elif layout == "floating":
        bases = rng.uniform(0, 1.5, values.shape) * p.unit
    width = look.pick(0.8, 0.8, 0.8, 0.7, 0.6, 0.5, 0.4, 0.9) / (series if layout == "grouped" else 1)
    style: dict[str, Any] = {"alpha": look.pick(1, 1, 1, 1, 0.7), "edgecolor": look.pick(None, None, None, "k", "w")}
    hatches = look.shuffled(_HATCHES) if look.chance(0.14) and not p.style.published else None
    many, errors = series == 1 and look.chance(0.35), layout in ("single", "grouped") and look.chance(0.25)
    caps, slim = look.pick(0, 3, 5), look.pick(1, 1, 1, 0.88)
    for i, name in enumerate(p.names(series)):
        at = np.arange(n) + (layout == "grouped") * (i - (series - 1) / 2) * width
        if errors and not p.style.published:
            style |= {"xerr" if lying else "yerr": rng.uniform(0.02, 0.15, n) * p.unit, "capsize": caps}
        if hatches:
            style |= {"hatch": hatches[i], "edgecolor": style["edgecolor"] or "k"}
        call = p.ax.barh if lying else p.ax.bar
        drawn = call(
            at, values[i], width * slim, bases[i], color=p.colours(n) if many else p.colour(i), label=name, **style
        )
        if p.numbered and n * series < 50:
            _label(p, drawn, i, inside=layout in ("stacked", "diverging"), crowded=not lying and n * series > 14)
    p.name_ticks("y" if lying else "x", np.arange(n))
    measure = p.ax.xaxis if lying else p.ax.yaxis
    if p.style.name == "news" or (p.numbered and look.chance(0.12)):
        measure.set_ticks([])
        p.ax.margins(0.02)
    else:
        p.ax.margins(**{"x" if lying else "y": look.pick(0.05, 0.1, 0.25)})
        if layout in ("single", "grouped") and values.min() > 0 and look.chance(0.06):
            p.ax.set(**{"xscale" if lying else "yscale": "log"})
    if not lying and look.chance(0.13):
        twin = p.ax.twinx() if look.chance(0.75) else p.ax
        twin.grid(False)
        twin.plot(
            p.trend(n) * p.unit, color=look.pick(p.ink, p.colour(series)), marker=look.pick(*MARKERS), label="rate"
        )
        twin.set_ylabel(p.names(1)[0])
        return "bar plot"
    return "barh" if lying else "bar"


def _label(p: ChartEasel, drawn: Any, index: int, *, inside: bool, crowded: bool) -> None:
    inside = inside or p.inside
    dark = np.dot(mpl.colors.to_rgb(p.colour(index)), (0.3, 0.6, 0.1)) < 0.55
    style: dict[str, Any] = {
        "color": "white" if inside and dark else p.ink,
        "fontsize": "small" if crowded else "medium",
    }
    if p.style.name == "web":
        style["fontweight"] = "bold"
        if inside:
            style |= {"color": "white", "bbox": {"fc": "k", "pad": 0.5, "lw": 0, "alpha": 0.6}}
    turn = 90 if crowded and len(p.format.format(p.unit)) > 3 else 0
    p.ax.bar_label(
        drawn, fmt=p.format, label_type="center" if inside else "edge", padding=2 - 2 * inside, rotation=turn, **style
    )


def histograms(p: ChartEasel) -> str:
    look, rng = p.look, p.data.rng
    series, bins = look.size(1, 3), look.size(6, 60)
    samples = [
        look.pick(rng.normal, rng.normal, rng.gumbel)(i * rng.uniform(0.5, 3), rng.uniform(0.6, 1.4), 800) * p.unit
        for i in range(series)
    ]
    style: dict[str, Any] = {"edgecolor": look.pick(None, None, "k", "w"), "bins": bins, "density": True}
    if look.chance(0.08):
        style["orientation"] = "horizontal"
    if series > 1 and look.chance(0.3):
        p.ax.hist(samples, stacked=True, color=p.colours(series), label=p.names(series), **style)
        return "hist"
    alpha = look.pick(0.5, 0.6, 0.7) if series > 1 else look.pick(1, 0.7)
    for i, name in enumerate(p.names(series)):
        p.ax.hist(samples[i], alpha=alpha, color=p.colour(i), label=name, **style)
    if "orientation" in style or look.chance(0.75):
        return "hist"
    for i, sample in enumerate(samples):
        x = np.linspace(sample.min(), sample.max(), 60)
        p.ax.plot(x, np.exp(-0.5 * ((x - sample.mean()) / sample.std()) ** 2) / sample.std() / 2.5, color=p.colour(i))
    return "hist plot"


def pies(p: ChartEasel) -> str:
    look, n = p.look, p.look.size(2, 9)
    values, names = p.data.rng.uniform(0.15, 1, n) ** look.pick(1, 2), p.names(n)
    style: dict[str, Any] = {"startangle": look.pick(0, 90, 90, 140), "counterclock": look.chance(0.6)}
    wedges: dict[str, Any] = {"edgecolor": look.pick("none", "none", "w", "w", "k")}
    if look.chance(0.3):
        wedges["width"] = look.between(0.25, 0.55)
        style["pctdistance"] = 1 - wedges["width"] / 2
    if look.chance(0.22):
        style["explode"] = look.pick(np.full(n, 0.06), 0.12 * (np.arange(n) == 0))
    labelled, numbered = look.chance(0.55), look.chance(0.75)
    if labelled and p.style.name in ("web", "news") and look.chance(0.7):
        names = [f"{name} {share:.0%}" for name, share in zip(names, values / values.sum(), strict=True)]
        numbered, style["labeldistance"] = False, look.pick(1.1, 1.25)
    style |= {"autopct": look.pick("%1.1f%%", "%1.0f%%")} if numbered else {}
    p.ax.pie(
        values,
        labels=names,
        colors=p.colours(n),
        wedgeprops=wedges,
        **style | ({} if labelled else {"labeldistance": None}),
    )
    if "width" in wedges and look.chance(0.25):
        inner = p.data.rng.uniform(0.2, 1, n)
        p.ax.pie(inner, radius=1 - wedges["width"], colors=p.colours(n + 2)[2:], wedgeprops=wedges | {"width": 0.25})
    return "pie"
