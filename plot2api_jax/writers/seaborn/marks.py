"""The seaborn call for each mark that it has."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from plot2api_jax.figure.series import FORMAT, Mark
from plot2api_jax.writers.literals import Raw, call, string
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.bars import BINS, edges_of, rounded
from plot2api_jax.writers.matplotlib.distributions import FIVE_NUMBERS, colours_of_places, five_numbers
from plot2api_jax.writers.matplotlib.grids import Grid
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.labels import label_bars, label_points
from plot2api_jax.writers.matplotlib.looks import MARKERS, number_format
from plot2api_jax.writers.matplotlib.script import cells
from plot2api_jax.writers.places import observations
from plot2api_jax.writers.seaborn.frames import Frame, draw
from plot2api_jax.writers.seaborn.gaps import is_categorical, stacks_as_counts
from plot2api_jax.writers.stacks import GROUP_WIDTH

_DASHES = {"solid": "", "dashed": (4, 1.5), "dotted": (1, 1.5), "dashdot": (6, 1.5, 1, 1.5)}
_VERT = 'warnings.filterwarnings("ignore", "vert: bool")  # seaborn 0.13 uses what matplotlib 3.11 deprecates'


def _categorical(g: Group, frame: Frame) -> dict[str, Any]:
    """The keywords that seaborn's calls with a category axis share."""
    look = frame.colours()
    if g.has("colour"):
        look = {"hue": frame.heads["place"], "palette": colours_of_places(g.first)}
        if g.scene.has_legend and len(g.panel.series) == 1 and not g.keys and g.first.mark == "bar":
            look["legend"] = True
            g.scene.named.add(g.ax)
    if g.along.scale != "category":
        return look | {"orient": g.side(None, "y"), "native_scale": True}
    met = list(dict.fromkeys(place for series in g.series for place in series.data.place))
    look["order"] = None if met == g.along.categories else g.scene.categories(g.along)
    g.scene.ticked.add((g.scene.ax, g.scene.letter(g.along)))
    g.scene.top_down |= g.first.lying
    if g.many and g.first.mark != "point":
        look["dodge"] = None if g.scene.slots[g.indices[0]].count > 1 else False
    return look


def _solid(g: Group, frame: Frame) -> dict[str, Any]:
    """Bars, boxes and violins, whose colours seaborn would otherwise dull."""
    look = _categorical(g, frame)
    hollow = g.first.filled is False or (g.first.mark == "box" and not g.first.filled)
    coloured = look.get("palette") or look.get("color")
    look |= {"fill": False} if hollow else {"saturation": 1 if coloured else None}
    return look | {"width": g.option("width", default=GROUP_WIDTH)}


def bar(g: Group) -> None:
    frame = Frame(g, place=None, value=None)
    if stacks_as_counts(g):
        g.scene.top_down |= g.first.lying
        where = {g.side("y", "x"): None, "weights": frame.heads["value"], "shrink": g.first.width or GROUP_WIDTH}
        frame.draw("histplot", **where, **_stacked(frame), **_filling(g))
        return
    look = g.fill(Raw("palette"))
    shape = {key: look.get(key) for key in ("hatch", "linestyle", "alpha")}
    shape["edgecolor"] = None if g.first.filled is False else look["edgecolor"]
    alone = g.indices[0] == 0
    if g.first.value_format and not alone:
        g.script.add(f"len({g.ax}.containers)", "start")
    frame.draw("barplot", **_solid(g, frame), **shape)
    if g.first.value_format:
        with g.script.block(f"for bars in {g.ax}.containers{'' if alone else '[start:]'}"):
            label_bars(g)


def _samples(g: Group) -> Frame:
    hue = bool(g.keys and g.scene.has_legend) and not g.first.data.colour
    if g.has("q1"):
        g.has("low")
        g.script.tell(g.first.origin)
        g.script.data.append(FIVE_NUMBERS)
        return Frame(g, hue=hue, nested=True, place=None, value=five_numbers)
    if all(files.in_file(series, "place", "value") for series in g.series):
        return Frame(g, hue=hue, place=None, value=None)
    return Frame(
        g,
        hue=hue,
        nested=True,
        place=lambda series: list(observations(series)),
        value=lambda series: list(observations(series).values()),
    )


def _without_label(g: Group) -> None:
    """Boxes and violins take no label, so a series whose `hue` is its places has no entry."""
    if g.first.data.colour:
        g.keys = []


def box(g: Group) -> None:
    frame = _samples(g)
    _without_label(g)
    g.script.add(_VERT)
    props = {key: value for key, value in {"alpha": g.alpha(), "linestyle": g.dash()}.items() if value is not None}
    look = _solid(g, frame) | {"whis": (0, 100) if g.first.data.q1 else None, "boxprops": props or None}
    frame.draw("boxplot", **look, linecolor=g.option("outline") if g.first.filled else None)


def violin(g: Group) -> None:
    frame = _samples(g)
    _without_label(g)
    look = {"linecolor": g.option("outline"), "linestyle": g.dash(), "alpha": g.alpha()}
    frame.draw("violinplot", **_solid(g, frame), **look, inner=Raw("None"))


def _styles(g: Group, frame: Frame, default: str | None) -> dict[str, Any]:
    """Markers and dashes, through `style` where the series differ in them."""
    g.uses("marker", *["dash"] * (default is None))
    markers = [MARKERS.get(series.marker or "", default) for series in g.series]
    dashes = [_DASHES[series.dash] for series in g.series] if default is None else []
    look: dict[str, Any] = {"style": frame.heads["series"]} if max(len(set(markers)), len(set(dashes))) > 1 else {}
    if len(set(markers)) > 1 or (look and markers[0]):
        look["markers"] = markers
    elif markers[0] != default:
        look["marker"] = markers[0]
    if dashes and look.get("style"):
        look["dashes"] = dashes if any(dashes) else False
    elif dashes:
        look["linestyle"] = g.dash()
    return look


def line(g: Group) -> None:
    frame = Frame(g, place=None, value=None)
    steps = [b - a for series in g.series for a, b in pairwise(g.positions(series))]
    repeats = any(len(set(series.data.place)) < series.data.length for series in g.series)
    frame.draw(
        "lineplot",
        **frame.colours(),
        **_styles(g, frame, None),
        orient=g.side(None, "y"),
        sort=False if any(step <= 0 for step in steps) else None,
        estimator=Raw("None") if repeats or any(step < 0 for step in steps) else None,
        drawstyle="steps-post" if g.first.mark == "step" else None,
        linewidth=g.option("width"),
        markeredgecolor=g.option("outline"),
        alpha=g.alpha(),
    )
    label_points(g, frame["place"], frame["value"])


def point(g: Group) -> None:
    strokes = g.first.marker in ("plus", "cross")
    look = {"edgecolor": None if strokes else g.option("outline"), "alpha": g.alpha()}
    if is_categorical(g):
        frame = _samples(g)
        edge = 1 if strokes or g.first.outline else None
        look |= {"marker": g.marker("o"), "size": g.option("width"), "linewidth": edge}
        frame.draw("stripplot", **_categorical(g, frame), **look, jitter=0.2)
        return
    extras: dict[str, Any] = dict.fromkeys(name for name in ("size", "shade") if g.has(name))
    frame = Frame(g, place=None, value=None, **extras)
    colours = frame.colours()
    if g.has("shade"):
        palette, ends = g.colour_map() or "viridis", g.shade_range()
        colours = {"hue": frame.heads["shade"], "palette": palette, "hue_norm": ends}
        g.scene.mappable = str(call("ScalarMappable", call("Normalize", *ends), palette))
    look["s"] = frame["size"] if g.has("size") else g.first.width and rounded(g.first.width**2, 3)
    frame.draw("scatterplot", **colours, **_styles(g, frame, "o"), **look)
    label_points(g, frame["place"], frame["value"])


def _log_scale(g: Group) -> bool | None:
    positive = all((value or 0) > 0 for series in g.series for value in series.data.value)
    return True if g.along.scale == "log" and positive and not g.first.data.start else None


def _stacked(frame: Frame) -> dict[str, Any]:
    """seaborn puts the first of its series on top."""
    look = frame.colours()
    return look | {
        "palette": look["palette"] and look["palette"][::-1],
        "hue_order": frame.keys[::-1],
        "multiple": "stack",
    }


def _filling(g: Group) -> dict[str, Any]:
    look = g.fill(Raw("palette"))
    return {"hatch": look["hatch"], "edgecolor": look["edgecolor"], "alpha": g.first.opacity}


def histogram(g: Group) -> None:
    bins: dict[str, Any]
    if g.has("start"):
        frame = Frame(g, place=lambda series: series.data.start, value=None)
        bins = {"weights": frame.heads["value"], "bins": g.script.declare(edges_of(g.first), "edges", shared=True)}
    else:
        frame, bins = Frame(g, value=None), {"bins": BINS, "log_scale": _log_scale(g)}
    look = _stacked(frame) if g.first.stacked and g.many else frame.colours()
    element = {"outline": "step", "polygon": "poly"}.get(g.first.variant or "")
    filled = bool(g.first.filled) if element else g.first.filled is not False
    if filled:
        look |= _filling(g)
    else:
        look |= {"fill": False, "alpha": g.alpha()}
    share = g.first.width if not element and g.first.width and g.first.width < 1 else None
    frame.draw("histplot", **bins, **look, element=element, shrink=share, linestyle=g.dash())


def density(g: Group) -> None:
    frame = Frame(g, value=None)
    filled = g.first.filled is not False
    g.uses("opacity")
    look = {"fill": True, "alpha": g.first.opacity} if filled else {"linewidth": g.option("width"), "alpha": g.alpha()}
    look |= {"common_norm": False if g.many else None, "log_scale": _log_scale(g), "linestyle": g.dash()}
    frame.draw("kdeplot", **frame.colours(), **look)


def rug(g: Group) -> None:
    frame = Frame(g, value=None)
    frame.draw("rugplot", **frame.colours(), linestyle=g.dash(), linewidth=g.option("width"), alpha=g.alpha())


def fit(g: Group) -> None:
    frame = Frame(g, place=None, value=None)
    order = min(3, len(set(g.first.data.place)) - 1)
    stroke = {key: value for key, value in g.stroke().items() if value is not None and key != "color"}
    g.remark("seaborn's smoother needs statsmodels, so this is a polynomial fit.")
    frame.draw(
        "regplot",
        **frame.colours(),
        order=order if order > 1 else None,
        ci=Raw("None"),
        scatter=False,
        line_kws=stroke or None,
    )


def bins(g: Group) -> None:
    frame = Frame(g, place=None, value=None)
    g.keys = []
    look = {"cmap": g.colour_map() or "viridis"} if g.first.colour_map or not g.first.colour else frame.colours()
    look |= _colour_bar(g) | {"alpha": g.alpha()}
    if g.first.variant == "contours":
        frame.draw("kdeplot", **look, fill=g.first.filled or None)
    else:
        frame.draw("histplot", **look, bins=BINS)


def _colour_bar(g: Group) -> dict[str, Any]:
    """Has seaborn draw the panel's colour bar."""
    bar = g.panel.colour_bar
    if not bar or g.scene.inset:
        return {}
    g.panel.colour_bar = None
    options = {"label": cells(bar.label), "orientation": "horizontal" * bar.lying}
    low, high = bar.limits or (None, None)
    return {"cbar": True, "cbar_kws": {k: v for k, v in options.items() if v} or None, "vmin": low, "vmax": high}


def heatmap(g: Group) -> None:
    grid = Grid(g)
    g.script.tell(g.first.origin)
    names = {"index": g.scene.categories(g.across), "columns": g.scene.categories(g.along)}
    frame = g.values(lambda series: call("pd.DataFrame", grid.read(series) or cells(grid.cells()), **names))
    look: dict[str, Any] = {"cmap": g.colour_map() or "viridis", "cbar": False} | _colour_bar(g)
    look["cbar"] = None if look["cbar"] else False
    turn = g.side("", ".T")
    pattern = g.option("value_format")
    if g.has("label"):
        words = g.column("label", "labels", of=lambda _: [[c or "" for c in row] for row in grid.cells("label")])
        look |= {"annot": Raw(f"np.array({words}){turn}"), "fmt": ""}
    elif pattern and (parts := FORMAT.fullmatch(pattern)) and not (parts["before"] or parts["after"]):
        look |= {"annot": True, "fmt": number_format(pattern)[2:-1]}
    elif pattern:
        look |= {"annot": Raw(f"{frame}{turn}.map({string(number_format(pattern))}.format)"), "fmt": ""}
    if outline := g.option("outline"):
        look |= {"linewidths": 1, "linecolor": outline}
    draw(g, "heatmap", Raw(frame + turn), **look, alpha=g.alpha(), xticklabels=True, yticklabels=True)
    # seaborn has set the axes, with each category half a cell on, and has turned the names of the rows.
    g.panel.x.limits = g.panel.y.limits = None
    g.scene.ticked |= {(g.ax, "x"), (g.ax, "y")}
    g.scene.top_down = True
    if not g.panel.y.rotation:
        g.draw("tick_params", axis="y", labelrotation=0)


MARKS: dict[Mark, Callable[[Group], None]] = {
    "bar": bar,
    "box": box,
    "violin": violin,
    "line": line,
    "step": line,
    "point": point,
    "histogram": histogram,
    "density": density,
    "rug": rug,
    "fit": fit,
    "bins": bins,
    "heatmap": heatmap,
}
