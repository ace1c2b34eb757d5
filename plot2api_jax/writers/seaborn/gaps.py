"""What seaborn cannot draw as it is described."""

from plot2api_jax.writers.matplotlib.bars import adjoin, is_whole_stack
from plot2api_jax.writers.matplotlib.distributions import is_straight, varies
from plot2api_jax.writers.matplotlib.group import Group

_NO_SUCH_MARK = {
    **{"area": "area chart", "band": "band between given ends", "stem": "stem plot", "interval": "given intervals"},
    **{"span": "spans", "events": "event plot", "pie": "pie chart", "contour": "contours of a grid"},
    **{"surface": "3D plots", "arrows": "arrows", "streamlines": "streamlines", "segment": "segments"},
    **{"rectangle": "rectangles", "polygon": "polygons", "text": "text marks", "dots": "dot plot"},
    **{"qq": "Q-Q plot", "map": "maps"},
}
_NO_SUCH_VARIANT = {"count": "count plot of points", "hexagons": "hexagons on given axes", "quantile": "quantile lines"}
CATEGORICAL = ("bar", "box", "violin")


def lacking(g: Group) -> str | None:
    """The words for what seaborn lacks, or None if it can draw the group."""
    if g.first.mark in _NO_SUCH_MARK:
        return _NO_SUCH_MARK[g.first.mark]
    if g.panel.projection != "cartesian":
        return "polar plots" if g.scene.polar else "3D plots"
    tests = _of_any_mark(g) | _OF_MARK.get(g.first.mark, lambda _: {})(g)
    return next((words for words, lacks in tests.items() if lacks), _NO_SUCH_VARIANT.get(g.first.variant or ""))


def is_categorical(g: Group) -> bool:
    """Whether seaborn's call puts the categories on the axis itself."""
    strip = g.first.variant == "jitter" and g.first.mark == "point"
    return g.first.mark in CATEGORICAL or strip


def _differ(g: Group, *options: str) -> bool:
    return any(getattr(series, option) != getattr(g.first, option) for series in g.series for option in options)


def _of_any_mark(g: Group) -> dict[str, bool]:
    data, mark = g.first.data, g.first.mark
    worded = bool(data.place) and isinstance(data.place[0], str)
    known = g.scene.native(g.along) or (g.scene.ax, g.scene.letter(g.along)) in g.scene.ticked
    categories = g.along.scale == "category"
    return {
        "error bars of given lengths": bool((data.low and mark != "box") or (data.start and mark != "histogram")),
        "labels of its own for each mark": bool(data.label) and mark != "heatmap",
        "separate outline, hatching or width for each series": _differ(g, "opacity", "outline", "hatch", "width"),
        "way to mix these places on one axis": (
            not (categories and worded) and (categories or g.along.scale == "date" or mark != "bar")
            if is_categorical(g)
            else categories and mark != "heatmap" and not (worded and known)
        ),
        "numbers on an axis of words": g.across.scale in ("category", "date") and mark != "heatmap",
    }


def _side_by_side(g: Group) -> dict[str, bool]:
    slots = [g.scene.slots[index] for index in g.indices]
    in_turn = [(slot.index, slot.count) for slot in slots] == [(i, len(slots)) for i in range(len(slots))]
    data = g.first.data
    every = list(dict.fromkeys(data.place)) == g.along.categories
    return {
        "way to set these side by side with the others": not in_turn and slots[0].count > 1,
        "separate colours within a series here": bool(data.shade or (data.colour and (g.many or not every))),
        "separate dashes for each series": _differ(g, "dash"),
    }


def stacks_as_counts(g: Group) -> bool:
    """Whether stacked bars can be a histogram of their categories, weighted by their values."""
    first = g.first
    plain = not (first.percent or first.value_format or first.data.colour or first.data.shade or first.filled is False)
    counts = all(value is not None and value >= 0 for series in g.series for value in series.data.value)
    alone = len(g.series) == len(g.panel.series) and g.scene.native(g.along) and not any(_own_legend(g).values())
    return is_whole_stack(g) and plain and counts and alone and first.dash == "solid"


def _bar(g: Group) -> dict[str, bool]:
    if stacks_as_counts(g):
        return {}
    stacked = any(any(g.scene.extents[index][0]) for index in g.indices) or g.first.percent
    return {
        "floating bars": bool(g.first.data.base),
        "stacked bars like these": stacked,
        "two bars at one place": any(len(set(s.data.place)) < s.data.length for s in g.series),
        "bars without values": not all(any(v is not None for v in s.data.value) for s in g.series),
        "one-sided groups on a numbered axis": g.many and g.along.scale != "category",
    } | _side_by_side(g)


def _box(g: Group) -> dict[str, bool]:
    return {
        "box of given quartiles and outliers": any(any(series.data.outliers) for series in g.series),
        "printed medians": bool(g.first.value_format),
        "hatched boxes": bool(g.first.hatch),
        "two boxes at one place": bool(g.first.data.q1) and g.first.data.length > len(set(g.first.data.place)),
    } | _side_by_side(g)


def _mixes_markers(g: Group) -> bool:
    return len({{None: 0, "plus": 1, "cross": 1}.get(series.marker, 2) for series in g.series}) > 1


def _line(g: Group) -> dict[str, bool]:
    data = g.first.data
    return {
        "gaps in lines": any(None in series.data.value for series in g.series),
        "filled lines": bool(g.first.filled),
        "separate colours or sizes along a line": bool(data.colour or data.shade or data.size),
        "such markers on lines": _mixes_markers(g) or any(s.marker in ("plus", "cross") for s in g.series),
        "lying steps": g.first.mark == "step" and g.first.lying,
    }


def _point(g: Group) -> dict[str, bool]:
    data, strip = g.first.data, is_categorical(g)
    columns = [column for s in g.series for column in (s.data.value, s.data.size, s.data.shade)]
    sizes = [size for series in g.series for size in series.data.size]
    return {
        "gaps among points": any(None in column for column in columns),
        "hollow points": g.first.filled is False,
        "given colour for each point": bool(data.colour or (data.shade and (g.many or strip))),
        "bubbles without a legend of their sizes": bool(sizes) and (g.many or strip or min(s or 0 for s in sizes) < 0),
        "mix of these markers": _mixes_markers(g) or (strip and _differ(g, "marker")),
        "printed values on jittered points": strip and bool(g.first.value_format),
    }


def _own_legend(g: Group) -> dict[str, bool]:
    """These calls draw a legend for `hue` that nothing else can join."""
    others = len(g.scene.entries()) > len(g.series) or g.scene.figure.legend or g.panel.y2
    return {
        "legend that these could share": g.many and bool(g.keys) and g.scene.has_legend and bool(others),
        "separate dashes for each series": _differ(g, "dash"),
    }


def _histogram(g: Group) -> dict[str, bool]:
    data = g.first.data
    alike = all((series.data.start, series.data.end) == (data.start, data.end) for series in g.series)
    part = g.first.stacked and not is_whole_stack(g) and any(any(g.scene.extents[index][0]) for index in g.indices)
    return {
        "histogram of such bins": bool(data.start) and not (alike and adjoin(g.first) and data.length > 1),
        "histogram stacked like this": g.first.percent or part,
        "separate colours or printed values for bins": bool(data.colour or g.first.value_format or data.base),
        "histogram of these values": g.along.scale == "log" and min(data.start or data.value) <= 0,  # type: ignore[type-var,operator]
    } | _own_legend(g)


def _heatmap(g: Group) -> dict[str, bool]:
    data = g.first.data
    return {
        "heat map on numbered axes": {g.along.scale, g.across.scale} != {"category"}
        or not all(isinstance(column[0], str) for column in (data.place, data.row)),
        "heat map that shares its axes": len(g.panel.series) > 1
        or bool(g.panel.references or g.panel.y2 or g.scene.inset)
        or g.scene.figure.share_x
        or g.scene.figure.share_y,
    }


def _fit(g: Group) -> dict[str, bool]:
    numbers = g.along.scale in ("linear", "log")
    return {"fit like this": g.many or g.first.lying or not numbers or not varies(g, g.positions)}


_OF_MARK = {
    "bar": _bar,
    "box": _box,
    "violin": lambda g: {"hatched violins": bool(g.first.hatch)} | _side_by_side(g),
    "line": _line,
    "step": _line,
    "point": _point,
    "histogram": _histogram,
    "density": lambda g: {"density of equal values": not varies(g)} | _own_legend(g),
    "rug": lambda g: {"legend for rugs": bool(g.keys) and g.scene.has_legend, "separate dashes": _differ(g, "dash")},
    "heatmap": _heatmap,
    "fit": _fit,
    "bins": lambda g: {"counts of these points": is_straight(g) or g.along.scale != "linear"},
}
