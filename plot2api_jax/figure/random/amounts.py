"""Random panels with a mark for each category: bars, pies, stems, intervals and schedules."""

from typing import Any

from plot2api_jax.figure.description import Axis, Legend, Panel
from plot2api_jax.figure.random.subject import Subject, given, rounded
from plot2api_jax.figure.series import Series


def placed(series: list[Series], places: Axis, values: Axis) -> Panel:
    return Panel(series=series, x=values, y=places) if series[0].lying else Panel(series=series, x=places, y=values)


def bar(s: Subject) -> Panel:
    kinds = {"plain": 8, "grouped": 6, "stacked": 4, "percent": 1.2, "diverging": 1.2, "floating": 0.5, "rose": 0.5}
    [kind] = s.rng.choices(list(kinds), list(kinds.values()))
    groups = s.groups({"grouped": s.count(2, 4), "stacked": s.count(2, 5), "percent": s.count(2, 4)}.get(kind, 1))
    if kind == "diverging" and s.chance(0.5):
        groups = s.groups(2)
    places = s.categories(5, 8) if kind == "rose" else s.categories(3, 10 if len(groups) == 1 else 6)
    count, measure = len(places.categories), s.measure()
    stacked = len(groups) > 1 and kind != "grouped"
    errors = kind in ("plain", "grouped") and s.chance(0.15)
    roomy = count * (1 if stacked else len(groups)) <= (5 if s.small else 12)
    labelled = roomy and not errors and kind not in ("percent", "floating", "rose") and s.chance(0.35)
    look: dict[str, Any] = {
        "lying": kind != "rose" and s.chance(0.28),
        "stacked": stacked,
        "percent": kind == "percent",
        "value_format": s.value_format() if labelled else None,
        "outline": s.maybe(0.15, "#000000", "#ffffff" if stacked else "#333333"),
        "width": s.maybe(0.25, 0.5, 0.6, 0.7) if kind != "grouped" else None,
    }
    hatches = s.rng.sample(["/", "\\", "x", ".", "-", "+", "o", "|"], len(groups)) if s.chance(0.08) else None
    series = []
    for i, group in enumerate(groups):
        values = s.values(count, 0.3 if stacked else 0.15)
        if kind == "plain" and s.chance(0.3):
            values.sort(reverse=True)
        if kind == "diverging":
            values = [-value if (i == 1 if stacked else k % 3 == 1) else value for k, value in enumerate(values)]
        table = {"place": places.categories, "value": values, **(s.around(values) if errors else {})}
        if kind == "floating":
            table["base"] = s.values(count)
        if kind == "plain" and count <= len(s.palette) and s.chance(0.2):
            table["colour"], group = s.palette[:count], {}
        hatch = {"hatch": hatches[i], "outline": "#000000"} if hatches else {}
        series.append(given("bar", table, **group, **look | hatch))
    if kind == "rose":
        return Panel(series=series, projection="polar", x=Axis(scale="category", categories=places.categories))
    if kind == "percent":
        measure.label = "Share (%)"
    if kind == "plain" and not look["lying"] and not labelled and s.adds("line", 0.2):
        return _with_twin(s, series[0], places, measure)
    return placed(series, places, measure)


def _with_twin(s: Subject, bars: Series, places: Axis, measure: Axis) -> Panel:
    other, colour = s.other(), s.palette[1]
    bars.name, bars.colour, bars.data.colour = s.quantity, s.palette[0], []
    table = {"place": places.categories, "value": other.trend(len(places.categories))}
    line = given("line", table, name=other.quantity, colour=colour, marker="circle", second_axis=True)
    return Panel(series=[bars, line], x=places, y=measure, y2=other.measure())


def pie(s: Subject) -> Panel:
    names = s.categories(3, 7).categories
    weights = [s.rng.uniform(1, 4) for _ in names]
    table: dict[str, Any] = {
        "place": names,
        "value": [round(100 * weight / sum(weights), 1) for weight in weights],
        "colour": s.palette[: len(names)],
    }
    hole = s.maybe(0.35, 0.4, 0.5, 0.6) or 0.0
    if not hole and s.chance(0.25):
        pulled = s.rng.choice(names)
        table["offset"] = [0.1 if name == pulled else 0 for name in names]
    look: dict[str, Any] = {"hole": hole, "outline": s.maybe(0.4, "#ffffff")}
    look |= s.rng.choice(({}, {"start_angle": 90}, {"start_angle": 90, "clockwise": True}))
    if hole and len(names) < 5 and not s.small and s.chance(0.25):
        inner = {"place": ["Home", "Abroad"], "value": [60, 40], "colour": s.palette[-2:]}
        look |= {"outline": "#ffffff"}
        rings = [given("pie", table, **look | {"hole": 0.7}), given("pie", inner, **look | {"hole": 0.4})]
        return Panel(series=rings, frame="none")
    series = given("pie", table, value_format=s.maybe(0.7, "{:.1f}%", "{:.0f}%"), **look)
    return Panel(series=[series], frame="none", legend=None if s.small else s.maybe(0.3, Legend(position="right")))


def stem(s: Subject) -> Panel:
    if s.chance(0.5):
        places, axis = s.run(s.count(8, 24))
        return placed(
            [given("stem", {"place": places, "value": s.trend(len(places))}, **s.groups(1)[0])], axis, s.measure()
        )
    axis = s.categories(4, 9)
    table = {"place": axis.categories, "value": s.values(len(axis.categories))}
    return placed([given("stem", table, lying=s.chance(0.5), **s.groups(1)[0])], axis, s.measure())


def interval(s: Subject) -> Panel:
    axis = s.categories(4, 8)
    values = s.values(len(axis.categories), 0.4, 0.8)
    variant = s.rng.choice((None, None, "caps", "crossbar"))
    middle = {"value": values} if variant == "crossbar" or s.chance(0.6) else {}
    table = {"place": axis.categories, **middle, **s.around(values)}
    return placed([given("interval", table, variant=variant, lying=s.chance(0.4), **s.groups(1)[0])], axis, s.measure())


def span(s: Subject) -> Panel:
    axis, series = s.categories(3, 6), []
    ends = dict.fromkeys(axis.categories, 0)
    for group in s.groups(s.count(1, 3)):
        lows = [ends[name] + s.rng.randint(1, 8) for name in ends]
        ends = {name: low + s.rng.randint(3, 12) for name, low in zip(ends, lows, strict=True)}
        table = {"place": axis.categories, "low": lows, "high": list(ends.values())}
        series.append(given("span", table, lying=True, **group))
    return placed(series, axis, Axis(label="Week"))


def events(s: Subject) -> Panel:
    axis = s.categories(3, 6)
    places = [name for name in axis.categories for _ in range(s.count(5, 14))]
    table = {"place": places, "value": [rounded(s.rng.uniform(0, 60), 60) for _ in places]}
    return placed([given("events", table, lying=True, **s.groups(1)[0])], axis, Axis(label="Time (s)"))
