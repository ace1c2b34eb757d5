"""Random panels put in a grid and given their titles, legends, notes and reference lines."""

from collections.abc import Callable, Collection
from random import Random
from typing import Any

from plot2api_jax.figure.description import Axis, Figure, Legend, Note, Panel, Reference
from plot2api_jax.figure.random import amounts, curves, distributions, fields
from plot2api_jax.figure.random.subject import GROUPS, PALETTES, PLACES, Subject, given, rounded
from plot2api_jax.figure.series import Mark

RECIPES: dict[Mark, tuple[Callable[[Subject], Panel], float]] = {
    "bar": (amounts.bar, 26),
    "line": (curves.line, 24),
    "point": (curves.point, 11),
    "pie": (amounts.pie, 7),
    "histogram": (distributions.histogram, 6),
    "heatmap": (fields.heatmap, 5),
    "box": (distributions.box, 5),
    "area": (curves.area, 4),
    "violin": (distributions.violin, 2),
    "interval": (amounts.interval, 2),
    "step": (curves.step, 1.5),
    "density": (distributions.density, 1.5),
    "contour": (fields.contour, 1.2),
    "bins": (curves.bins, 1.2),
    "fit": (curves.fit, 1.2),
    "segment": (fields.segment, 1.2),
    "stem": (amounts.stem, 1),
    "surface": (fields.surface, 1),
    "span": (amounts.span, 0.8),
    "map": (fields.regions, 0.8),
    "band": (curves.band, 0.6),
    "events": (amounts.events, 0.6),
    "rug": (distributions.rug, 0.6),
    "arrows": (fields.arrows, 0.6),
    "streamlines": (fields.streamlines, 0.6),
    "rectangle": (fields.rectangle, 0.6),
    "polygon": (fields.polygon, 0.6),
    "text": (curves.text, 0.6),
    "dots": (distributions.dots, 0.6),
    "qq": (distributions.qq, 0.6),
}
# Each panel's row, column, row span and column span, and how often the layout comes.
LAYOUTS = {
    ((0, 0, 1, 1),): 62,
    ((0, 0, 1, 1), (0, 1, 1, 1)): 13,
    ((0, 0, 1, 1), (1, 0, 1, 1)): 6,
    tuple((0, column, 1, 1) for column in range(3)): 4,
    tuple((*divmod(i, 2), 1, 1) for i in range(4)): 7,
    tuple((*divmod(i, 3), 1, 1) for i in range(5)): 1,
    tuple((*divmod(i, 3), 1, 1) for i in range(6)): 2,
    ((0, 0, 1, 2), (1, 0, 1, 1), (1, 1, 1, 1)): 3,
    ((0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1)): 2,
}
# The marks whose values run along one axis, where a line, a limit or a tick format makes sense.
MEASURED = ("bar", "line", "point", "area", "step", "box", "violin", "interval", "stem")
CORNERS = {"upper left": (0.2, 0.93), "upper right": (0.8, 0.93)}


def random_figure(seed: int, *, marks: Collection[Mark] | None = None) -> Figure:
    """The figure of this seed, drawn only with `marks` if they are given."""
    rng = Random(seed)
    allowed = [mark for mark in RECIPES if marks is None or mark in marks]
    palette = [f"#{colour}" for colour in rng.choice(PALETTES).split()]
    if rng.random() < 0.4:
        rng.shuffle(palette)
    [cells] = rng.choices(list(LAYOUTS), list(LAYOUTS.values()))
    subjects = [Subject(rng, palette, allowed, small=len(cells) > 1) for _ in cells]
    s = subjects[0]
    style = {"grid": rng.choice(("none", "none", "y", "both")), "frame": rng.choice(("box", "box", "open"))}
    style |= {"background": s.maybe(0.12, "#f5f5f5", "#eaeaf2", "#fdf6e3")}  # type: ignore[dict-item]
    panels = [_panel(subject, style) for subject in subjects]
    figure = Figure(panels=panels, background=s.maybe(0.06, "#fafafa", "#f0f0f0", "#fffaf0"))
    if len(cells) > 1 and len({cell[2:] for cell in cells}) == 1 and s.chance(0.35):
        _repeat_first(figure, s)
    for panel, cell in zip(figure.panels, cells, strict=True):
        panel.row, panel.column, panel.row_span, panel.column_span = cell
    rows, columns = figure.grid
    if len(cells) == 1:
        figure.size = rng.choice(((6.4, 4.8), (7, 4.5), (8, 5), (6, 5)))
    else:
        figure.size = (6.5 if columns == 1 else 2 + 3.5 * columns, 4 if rows == 1 else 3.25 * rows)
        figure.title = s.maybe(0.4, "Summary of results", "Annual report", "Survey at a glance", "Trial outcomes") or ""
        if (rows, columns) == (1, 2) and s.chance(0.15):
            figure.widths = [3, 2]
    if s.chance(0.04):
        figure.notes = [Note(text="Source: annual survey", x=0.85, y=0.015, colour="#666666")]
    return figure


def _panel(s: Subject, style: dict[str, Any]) -> Panel:
    [mark] = s.rng.choices(list(s.marks), [RECIPES[mark][1] for mark in s.marks])
    panel = RECIPES[mark][0](s)
    by = s.place_name if "category" in (panel.x.scale, panel.y.scale) or mark == "pie" else s.group_name
    titles = [f"{s.quantity} by {by.lower()}", f"{s.quantity} in 2024", f"Mean {s.quantity.lower()}"]
    panel.title = s.maybe(0.75, *titles) or ""
    names = [series.name for series in panel.series if series.name]
    if names:
        outside = ("right",) if s.small else ("right", "right", "above", "below")
        position = s.rng.choice(
            outside if panel.projection == "polar" or panel.series[0].percent else ("best", *outside)
        )
        if panel.y2 or (position == "above" and panel.title):
            position = "below"
        title = s.maybe(0.3, s.group_name) if names[0] in GROUPS[s.group_name].split(",") else None
        columns = len(names) if position in ("above", "below") else 1
        panel.legend = Legend(position=position, title=title or "", columns=columns)  # type: ignore[arg-type]
    if panel.projection == "polar":
        panel.grid = "both"
    if panel.projection != "cartesian" or mark in ("pie", "map"):
        return panel
    panel.frame = style["frame"]
    if mark not in ("heatmap", "contour", "bins"):
        lying = panel.series[0].lying and style["grid"] == "y"
        panel.grid, panel.background = "x" if lying else style["grid"], style["background"]
    if sum(len(name) + 2 for name in panel.x.categories) > (28 if s.small else 50):
        panel.x.rotation = s.rng.choice((30, 45, 45, 90))
    if mark in MEASURED and not panel.y2 and not panel.series[0].percent and panel.series[0].variant in (None, "caps"):
        _furnish(s, panel)
    return panel


def _furnish(s: Subject, panel: Panel) -> None:
    """Ticks, limits and reference lines along the values, and things in the room that the limits leave above them."""
    first = panel.series[0]
    along: Any = "x" if first.lying else "y"
    axis: Axis = getattr(panel, along)
    columns = [column for series in panel.series for column in (series.data.value, series.data.low, series.data.high)]
    values = [value for column in columns for value in column if value is not None]
    if axis.scale != "linear" or min(values) < 0 or first.data.base:
        return
    if s.unit in ("%", "USD") and s.chance(0.5):
        axis.tick_format = "{:.0f}%" if s.unit == "%" else "${:,.0f}"
    if first.value_format and first.mark == "bar" and s.chance(0.2):
        axis.show_ticks, panel.frame, panel.grid = False, "none", "none"
    middle = rounded((min(values) + max(values)) / 2, s.top * 10)
    if s.chance(0.12):
        name = s.maybe(0.5, "Target", "Average") if panel.legend else None
        panel.references = [Reference(axis=along, value=middle, name=name or "", colour="#555555", dash="dashed")]
    elif s.chance(0.04):
        panel.references = [Reference(axis=along, value=middle, until=rounded(middle * 1.2, s.top), colour="#cccccc")]
    elif first.mark == "point" and panel.x.scale == "linear" and s.chance(0.15):
        slope = float(f"{max(values) / max(map(float, first.data.place)):.2g}")
        panel.references = [Reference(value=0, slope=slope, colour="#555555", dash="dashed")]
    elif first.mark == "line" and panel.x.scale == "linear" and s.chance(0.1):
        at = float(first.data.place[s.rng.randrange(1, first.data.length - 1)])
        panel.references = [Reference(axis="x", value=at, colour="#555555", dash="dotted")]
    if first.stacked or first.lying or first.data.outliers or not s.chance(0.35):
        return
    inset = first.mark == "line" and panel.x.scale == "linear" and not s.small and s.chance(0.3)
    step = float(f"{max(values) * (0.55 if inset else 0.4):.1g}")
    axis.ticks = [rounded(step * i, step) for i in range(int(max(values) * (2.1 if inset else 1.45) / step) + 2)]
    axis.limits = (0, axis.ticks[-1])
    if s.chance(0.6):
        axis.ticks = []
    corners: list[Any] = s.rng.sample(list(CORNERS), 2)
    if panel.legend and len(panel.series) <= 3:
        panel.legend = Legend(position=corners[0], title="" if s.small else panel.legend.title)
    if inset:
        detail = given("line", {"place": first.data.place[:5], "value": first.data.value[:5]}, colour=first.colour)
        panel.insets = [Panel(series=[detail], box=(0.12 if corners[1] == "upper left" else 0.62, 0.64, 0.33, 0.3))]
    elif s.chance(0.35):
        x, y = CORNERS[corners[1]]
        panel.notes = [Note(text=s.rng.choice(("n = 120", "p < 0.05", "Provisional", "Estimated")), x=x, y=y)]


def _repeat_first(figure: Figure, s: Subject) -> None:
    """Small multiples: the first panel again with other values, on shared axes and under one legend."""
    first = figure.panels[0]
    if first.projection != "cartesian" or first.y2 or first.colour_bar or first.series[0].mark not in MEASURED:
        return
    titles = (GROUPS["Team"] if s.group_name != "Team" else PLACES["Country"]).split(",")
    if first.legend:
        figure.legend = Legend(position="right", title=first.legend.title)
    first.legend, first.notes = None, []
    panels = [first.model_copy(update={"title": title}, deep=True) for title in titles[: len(figure.panels)]]
    for panel in panels[1:]:
        share = s.rng.uniform(0.55, 1)
        for series in panel.series:
            if series.variant != "count":
                for name in ("value", "base", "low", "high", "q1", "q3"):
                    setattr(series.data, name, [float(f"{value * share:.3g}") for value in getattr(series.data, name)])
    figure.panels, figure.share_x, figure.share_y = panels, True, s.chance(0.75)
