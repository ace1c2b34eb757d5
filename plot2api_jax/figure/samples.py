"""Panels of sample data, for when all that is known of a chart is which marks and options it has."""

import functools
from collections.abc import Sequence

from plot2api_jax.figure.description import Axis, ColourBar, Legend, Panel, Reference
from plot2api_jax.figure.sample_data import Ground, around, grounds
from plot2api_jax.figure.series import Mark, Series, Table
from plot2api_jax.figure.traits import Trait

# Two traits of one of these marks hide each other, as do two of the marks that shade the panel.
_ONCE = ("bar", "histogram", "interval", "point", "area", "surface", "pie", "map", "span")
_SHADING = ("heatmap", "bins", "contour")
_COLOURS = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728")
_TAKES_ERRORS = ("bar", "point", "line")
_TAKES_LABELS = ("bar", "pie", "heatmap")
_grounds = functools.cache(grounds)


def takes(mark: Trait, option: Trait) -> bool:
    """Whether the option shows on this mark."""
    if option.errors:
        lying = mark.mark == "bar" and bool(mark.lying)
        return mark.mark in _TAKES_ERRORS and (mark.mark != "bar" or option.errors == "xy"[not lying])
    if option.labels:
        return mark.mark in _TAKES_LABELS
    if option.projection:
        return any(ground.projection == option.projection and _key(mark, ground) for ground in _grounds())
    if option.lying:
        return mark.mark != "pie" and any(ground.turns and _key(mark, ground) for ground in _grounds())
    return mark.mark not in ("pie", "surface", "map")


def sample_panels(traits: Sequence[Trait]) -> list[Panel]:
    """As few panels as hold these traits, with the first mark in the first. Options go on the first that takes them."""
    waiting = list(dict.fromkeys(trait for trait in traits if trait.mark))
    options = [trait for trait in traits if not (trait.mark or trait.facets)]
    panels: list[Panel] = []
    while waiting or options or not panels:
        waiting = waiting or [Trait(mark=_usual_mark(options))]
        ground, marks = max(_choices(waiting, options), key=lambda choice: _merit(choice[0], choice[1], options))
        own = [option for option in options if _fits(option, ground, marks)]
        panels.append(_panel(ground, marks, own))
        waiting = [mark for mark in waiting if mark not in marks]
        # An option that not even the usual mark takes is left out.
        options = [option for option in options if option not in own and (own or marks[0] in traits)]
    return panels


def _usual_mark(options: list[Trait]) -> Mark:
    return "bar" if any(option.projection or option.lying or option.labels for option in options) else "point"


def _key(trait: Trait, ground: Ground) -> str | None:
    return next((key for key in (f"{trait.mark} {trait.variant}", trait.mark) if key in ground.tables), None)


def _choices(waiting: list[Trait], options: list[Trait]) -> list[tuple[Ground, list[Trait]]]:
    """Each ground for the first mark, with the marks that join it there."""
    asked = {option.projection for option in options} | {"cartesian"}
    asked |= {"3d" for mark in waiting if mark.mark == "surface"}
    choices = []
    for ground in _grounds():
        marks: list[Trait] = []
        for mark in waiting:
            if _key(mark, ground) and (ground.turns or not mark.lying) and not any(_clash(mark, one) for one in marks):
                marks.append(mark)
        if waiting[0] in marks and ground.projection in asked:
            choices.append((ground, marks))
    return choices


def _shades(trait: Trait) -> bool:
    return trait.mark in _SHADING and trait.filled is not False and trait.variant != "contours"


def _clash(one: Trait, other: Trait) -> bool:
    alike = one.mark == other.mark and one.mark in _ONCE and "polygon" not in (one.variant, other.variant)
    turned = {one.lying, other.lying} == {True, False}
    return alike or turned or "pie" in (one.mark, other.mark) or (_shades(one) and _shades(other))


def _fits(option: Trait, ground: Ground, marks: list[Trait]) -> bool:
    if option.projection:
        return option.projection == ground.projection
    placed = ground.turns if option.lying else ground.projection == "cartesian" or not option.reference
    return placed and any(takes(mark, option) for mark in marks)


def _merit(ground: Ground, marks: list[Trait], options: list[Trait]) -> tuple[int, int, int, bool]:
    home, fitting = ground.home.split(), [option for option in options if _fits(option, ground, marks)]
    if any(option.errors for option in fitting) and marks[0].mark == "point":
        home = ["point"] * ("band" in ground.tables and "stem" in ground.tables)  # few points, in a row
    # A variant's home counts before its mark's, and a mark that has few grounds before one that has many.
    at_home = sum(
        3 * (mark.variant in home) + (mark.mark in home) * (1 + (mark.mark not in _TAKES_ERRORS)) for mark in marks
    )
    return len(marks) + len(fitting), len(fitting), at_home, marks[0].mark in home


def _panel(ground: Ground, marks: list[Trait], options: list[Trait]) -> Panel:
    lying = any(trait.lying for trait in (*marks, *options))
    order = list(ground.tables)
    marks = sorted(marks, key=lambda mark: (order.index(_key(mark, ground) or ""), mark.filled is False))
    hosts = {option: _host(option, marks) for option in options if option.errors or option.labels}
    series = []
    for number, mark in enumerate(marks):
        own = [option for option, host in hosts.items() if host == mark]
        made = _series(mark, ground.tables[_key(mark, ground) or ""].model_copy(deep=True), own, lying)
        if len(marks) > 1 and not (_shades(mark) or mark.mark == "surface" or mark.stacked):
            made.colour = _COLOURS[number % len(_COLOURS)]
            made.opacity = 0.4 if mark.mark in ("area", "band", "rectangle", "polygon", "violin") else 1.0
        series += _stack(made) if mark.stacked else [made]
    place, value = (Axis(label=label) for label in ground.labels)
    panel = Panel(series=series, projection=ground.projection)
    if ground.projection == "polar":
        panel.start_angle, panel.clockwise = 90, True
    if marks[0].mark != "pie":
        panel.x, panel.y = (value, place) if lying else (place, value)
    panel.references = [_reference(option, ground, lying) for option in options if option.reference]
    panel.legend = Legend() if any(one.name for one in series) else None
    if any(map(_shades, marks)):
        panel.colour_bar = ColourBar()
    return panel


def _host(option: Trait, marks: list[Trait]) -> Trait:
    ranks = _TAKES_ERRORS if option.errors else _TAKES_LABELS
    return min((mark for mark in marks if takes(mark, option)), key=lambda mark: ranks.index(mark.mark))


def _series(trait: Trait, data: Table, options: list[Trait], lying: bool) -> Series:
    series = Series.model_validate(trait.model_dump(include={"mark", "filled"}) | {"data": data, "lying": lying})
    series.variant = None if trait.variant == "plain" else trait.variant
    if trait.middle is False:
        data.value = []
    for option in options:
        if option.labels:
            series.value_format = "{:.0f}%" if trait.mark == "pie" else "{:g}"
        elif option.errors == "xy"[not lying]:
            margin = max(abs(value or 0) for value in data.value) / 12
            data.low, data.high = around(data.value, margin)
        elif not isinstance(data.place[0], str):
            data.start, data.end = around([float(place) for place in data.place], 0.4)
    return series


def _stack(series: Series) -> list[Series]:
    values = [value or 0 for value in series.data.value]
    layers = {"North": values, "East": values[::-1], "South": [round(value / 2) for value in values]}
    return [
        series.model_copy(update={"name": name, "stacked": True, "data": Table(place=series.data.place, value=layer)})
        for name, layer in layers.items()
    ]


def _reference(option: Trait, ground: Ground, lying: bool) -> Reference:
    x, y = ground.spot[::-1] if lying else ground.spot
    if option.reference == "slope":
        return Reference(value=y / 2, slope=round(y / 2 / x, 4), dash="dashed")
    if option.reference == "strip":
        return Reference(axis="x", value=x, until=x + 1)
    return Reference(axis="x", value=x, dash="dashed") if option.reference == "x" else Reference(value=y, dash="dashed")
