"""Random panels of lines, areas and points."""

import datetime
import math
from typing import Any

from plot2api_jax.figure.description import Axis, ColourBar, Panel
from plot2api_jax.figure.random.subject import PLACES, Subject, given, rounded

DASHES = ("solid", "dashed", "dotted", "dashdot")
MARKERS = ("circle", "square", "triangle", "diamond", "down", "cross", "plus", "star")


def _places(s: Subject, most: int = 30) -> tuple[list[Any], Axis]:
    if s.chance(0.2):
        axis = s.categories(5, 10)
        return list(axis.categories), axis
    count = s.count(6, 12) if s.chance(0.6) else s.count(12, most)
    if not s.small and s.chance(0.12):
        first = datetime.date(s.rng.randint(2015, 2024), 1, 1)
        step = datetime.timedelta(s.rng.choice((7, 30, 91)))
        return [str(first + step * i) for i in range(count)], Axis(scale="date", label="Date")
    return s.run(count)


def _levels(s: Subject, count: int) -> list[float]:
    return s.rng.sample([0.25 + 0.6 * (i + 0.5) / count for i in range(count)], count)


def line(s: Subject) -> Panel:
    special = s.rng.choices((None, _radar, _spiral, _power_law, _twins, _path), (20, 2, 0.6, 2, 1.2, 0.6))[0]
    if special:
        return special(s)
    (places, axis), groups = _places(s), s.groups(s.count(1, 4))
    few = len(places) <= 12
    markers = s.maybe(0.6, ("circle",) * 4, s.rng.sample(MARKERS, 4)) if few else None
    dashes, width = s.maybe(0.25, DASHES), s.maybe(0.3, 1.0, 2.0, 2.5)
    bands, errors = len(groups) < 3 and s.adds("band", 0.2), few and len(groups) < 3 and s.chance(0.15)
    labelled = len(places) <= 8 and len(groups) == 1 and not (s.small or bands or errors) and s.chance(0.5)
    series = []
    for i, (group, level) in enumerate(zip(groups, _levels(s, len(groups)), strict=True)):
        values = s.trend(len(places), level)
        if bands:
            series.append(given("band", {"place": places, **s.around(values)}, colour=group["colour"], opacity=0.25))
        table = {"place": places, "value": values, **(s.around(values) if errors and not bands else {})}
        look = {"marker": markers[i] if markers else None, "dash": dashes[i] if dashes else "solid", "width": width}
        series.append(given("line", table, value_format=s.value_format() if labelled else None, **group, **look))
    return Panel(series=series, x=axis, y=s.measure())


def _radar(s: Subject) -> Panel:
    names = s.categories(5, 8).categories
    look = {"filled": s.chance(0.75), "marker": s.maybe(0.3, "circle")}
    series = [
        given("line", {"place": names, "value": s.values(len(names), 0.35)}, **group, **look)
        for group in s.groups(s.count(1, 3))
    ]
    turn = s.rng.choice(({}, {"start_angle": 90, "clockwise": True}))
    return Panel(series=series, projection="polar", x=Axis(scale="category", categories=names), **turn)


def _spiral(s: Subject) -> Panel:
    angles, lobes = list(range(0, 361, 10)), s.rng.randint(1, 4)
    values = s.scaled(0.6 + 0.3 * math.cos(lobes * math.radians(angle)) for angle in angles)
    return Panel(series=[given("line", {"place": angles, "value": values}, **s.groups(1)[0])], projection="polar")


def _power_law(s: Subject) -> Panel:
    both, marker = s.chance(0.5), s.maybe(0.6, "circle", "square")
    places = [1, 3, 10, 30, 100, 300, 1000] if both else [10 * i for i in range(7)]
    series = []
    for i, group in enumerate(s.groups(s.count(1, 3))):
        growth = s.rng.uniform(0.35, 0.45) + 0.12 * i
        values = [float(f"{2**i * 10 ** (growth * k):.3g}") for k in range(len(places))]
        series.append(given("line", {"place": places, "value": values}, marker=marker, **group))
    x = Axis(label="Input size", scale="log" if both else "linear")
    return Panel(series=series, x=x, y=Axis(label=s.rng.choice(("Time (ms)", "Operations")), scale="log"))


def _twins(s: Subject) -> Panel:
    places, axis = _places(s)
    series, axes = [], []
    for subject, colour in zip((s, s.other()), s.palette, strict=False):
        table = {"place": places, "value": subject.trend(len(places))}
        series.append(given("line", table, name=subject.quantity, colour=colour, second_axis=subject is not s))
        axes.append(Axis(label=subject.measure().label, colour=colour))
    return Panel(series=series, x=axis, y=axes[0], y2=axes[1])


def _path(s: Subject) -> Panel:
    turns = [0.4 * i for i in range(s.count(20, 36))]
    table = {"place": [round(t * math.cos(t), 2) for t in turns], "value": [round(t * math.sin(t), 2) for t in turns]}
    series = given("line", table, variant="path", **s.groups(1)[0])
    return Panel(series=[series], x=Axis(label="East (m)"), y=Axis(label="North (m)"))


def step(s: Subject) -> Panel:
    (places, axis), groups = s.run(s.count(6, 14)), s.groups(s.count(1, 3))
    series = [
        given("step", {"place": places, "value": s.trend(len(places), level)}, **group)
        for group, level in zip(groups, _levels(s, len(groups)), strict=True)
    ]
    return Panel(series=series, x=axis, y=s.measure())


def area(s: Subject) -> Panel:
    (places, axis), groups = _places(s, 20), s.groups(s.count(1, 4))
    stacked = len(groups) > 2 or (len(groups) == 2 and s.chance(0.6))
    look = {"stacked": stacked, "percent": stacked and s.chance(0.2), "opacity": 1.0 if stacked else 0.5}
    series = [given("area", {"place": places, "value": s.trend(len(places))}, **group, **look) for group in groups]
    return Panel(series=series, x=axis, y=Axis(label="Share (%)") if look["percent"] else s.measure())


def band(s: Subject) -> Panel:
    places, axis = _places(s, 20)
    table = {"place": places, **s.around(s.trend(len(places)))}
    return Panel(series=[given("band", table, opacity=0.5, **s.groups(1)[0])], x=axis, y=s.measure())


def _cloud(s: Subject, other: Subject, count: int) -> dict[str, Any]:
    slope, level = s.rng.uniform(-0.6, 0.6), s.rng.uniform(0.4, 0.7)
    shares = [s.rng.uniform(0.1, 1) for _ in range(count)]
    values = s.scaled(level + slope * (share - 0.55) + s.rng.gauss(0, 0.07) for share in shares)
    return {"place": other.scaled(shares), "value": values}


def point(s: Subject) -> Panel:
    kinds = {"plain": 12, "bubbles": 2, "shades": 2, "errors": 1, "jitter": 1.2, "count": 0.9, "space": 0.8}
    [kind] = s.rng.choices(list(kinds), list(kinds.values()))
    other, look = s.other(), s.groups(1)[0]
    panel = Panel(x=other.measure(), y=s.measure())
    table = _cloud(s, other, s.count(6, 12) if kind in ("bubbles", "errors") else s.count(15, 40))
    count = len(table["place"])
    if kind == "plain":
        markers = s.maybe(0.3, s.rng.sample(MARKERS, 3))
        panel.series = [
            given("point", _cloud(s, other, s.count(8, 24)), marker=markers[i] if markers else None, **group)
            for i, group in enumerate(s.groups(s.count(1, 3)))
        ]
        return panel
    if kind == "bubbles":
        table["size"], look["opacity"] = [s.rng.randint(4, 25 if s.small else 60) * 10 for _ in range(count)], 0.6
    elif kind == "shades":
        third = s.other()
        table["shade"], look = third.values(count), {"colour_map": s.rng.choice(("viridis", "plasma", "cividis"))}
        panel.colour_bar = ColourBar(label=third.quantity)
    elif kind == "errors":
        table |= s.around(table["value"])
        if s.chance(0.4):
            table["start"], table["end"] = other.around(table["place"]).values()
    elif kind == "jitter":
        panel.x = s.categories(3, 5)
        table = {"place": [name for name in panel.x.categories for _ in range(10)]}
        table["value"], look["variant"] = [v for _ in panel.x.categories for v in s.observations(10)], "jitter"
    elif kind == "count":
        table = {column: [s.rng.randint(1, 4) for _ in range(40)] for column in ("place", "value")}
        panel.x, panel.y, look["variant"] = Axis(label="First rating"), Axis(label="Second rating"), "count"
    else:
        table["row"] = [round(s.rng.uniform(0, 10), 1) for _ in range(count)]
        panel.projection, panel.y, panel.z = "3d", Axis(label="Depth"), panel.y
    panel.series = [given("point", table, **look)]
    return panel


def fit(s: Subject) -> Panel:
    other = s.other()
    table = _cloud(s, other, s.count(25, 40))
    series = [given("point", table, colour=s.palette[0])] if "point" in s.marks else []
    series.append(given("fit", table, variant=s.maybe(0.3, "quantile"), colour=s.palette[1]))
    return Panel(series=series, x=other.measure(), y=s.measure())


def bins(s: Subject) -> Panel:
    other, variant = s.other(), s.rng.choice((None, "hexagons", "contours"))
    table = {"place": other.observations(150), "value": s.observations(150)}
    series = given("bins", table, variant=variant, colour_map=s.rng.choice(("viridis", "plasma")))
    colour_bar = None if variant == "contours" else ColourBar(label="Count")
    return Panel(series=[series], x=other.measure(), y=s.measure(), colour_bar=colour_bar)


def text(s: Subject) -> Panel:
    other, names = s.other(), PLACES["Country"].split(",")[: s.count(4, 8)]
    # One word to each height, so that none hides another.
    heights = s.rng.sample([(i + 1) / len(names) for i in range(len(names))], len(names))
    table = {"place": other.values(len(names)), "value": s.scaled(heights), "label": names}
    x = Axis(label=other.measure().label, limits=(0, rounded(1.2 * other.top, other.top)))
    y = Axis(label=s.measure().label, limits=(0, rounded(1.2 * s.top, s.top)))
    return Panel(series=[given("text", table, **s.groups(1)[0])], x=x, y=y)
