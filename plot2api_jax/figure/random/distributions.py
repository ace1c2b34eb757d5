"""Random panels that show how observations spread."""

import math
from typing import Any

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.figure.random.amounts import placed
from plot2api_jax.figure.random.subject import Subject, given, rounded


def histogram(s: Subject) -> Panel:
    groups, count = s.groups(s.rng.choice((1, 1, 2))), s.count(8, 20)
    variant, observed = s.maybe(0.15, "outline", "polygon"), s.chance(0.2)
    stacked = len(groups) > 1 and not (variant or observed) and s.chance(0.3)
    look: dict[str, Any] = {"variant": variant, "stacked": stacked, "lying": not variant and s.chance(0.06)}
    if not variant:
        overlaid = len(groups) > 1 and not stacked
        look |= {"opacity": 0.6 if overlaid else 1.0, "outline": s.maybe(0.5, "#ffffff", "#000000")}
    width = float(f"{s.top / count:.1g}")
    edges = [rounded(width * i, width) for i in range(count + 1)]
    series = []
    for i, group in enumerate(groups):
        middle, spread, peak = s.rng.uniform(0.3, 0.45) + 0.25 * i, s.rng.uniform(0.14, 0.22), s.rng.randint(30, 90)
        bell = [math.exp(-((((k + 0.5) / count - middle) / spread) ** 2) / 2) for k in range(count)]
        heights = [2 + round(peak * height * s.rng.uniform(0.8, 1.2)) for height in bell]
        table = {"value": s.observations(60)} if observed else {"start": edges[:-1], "end": edges[1:], "value": heights}
        series.append(given("histogram", table, **group, **look))
    return placed(series, s.measure(), Axis(label=s.rng.choice(("Count", "Frequency"))))


def _observed(s: Subject, names: list[str], count: int) -> dict[str, Any]:
    places = [name for name in names for _ in range(count)]
    return {"place": places, "value": [value for _ in names for value in s.observations(count)]}


def _summaries(s: Subject, names: list[str]) -> dict[str, Any]:
    rows = []
    for _ in names:
        middle = s.rng.uniform(0.45, 0.65)
        q1, q3 = middle - s.rng.uniform(0.04, 0.1), middle + s.rng.uniform(0.04, 0.1)
        rows.append(s.scaled((q1 - s.rng.uniform(0.06, 0.12), q1, middle, q3, q3 + s.rng.uniform(0.06, 0.12))))
    table = dict(zip(("low", "q1", "value", "q3", "high"), map(list, zip(*rows, strict=True)), strict=True))
    outliers = [s.values(s.rng.choice((0, 1, 1)), 0.95, 1.05) for _ in names] if s.chance(0.5) else []
    return {"place": names, **table, "outliers": outliers if any(outliers) else []}


def box(s: Subject) -> Panel:
    groups = s.groups(s.rng.choice((1, 1, 1, 2)))
    axis = s.categories(3, 7 if len(groups) == 1 else 4)
    observed = s.chance(0.2)
    look = {"lying": s.chance(0.25), "filled": len(groups) > 1 or s.chance(0.7)}
    tables = [_observed(s, axis.categories, 12) if observed else _summaries(s, axis.categories) for _ in groups]
    series = [given("box", table, **group, **look) for table, group in zip(tables, groups, strict=True)]
    return placed(series, axis, s.measure())


def violin(s: Subject) -> Panel:
    groups, lying = s.groups(s.rng.choice((1, 1, 1, 2))), s.chance(0.25)
    axis = s.categories(2, 5 if len(groups) == 1 else 3)
    series = [given("violin", _observed(s, axis.categories, 20), lying=lying, **group) for group in groups]
    return placed(series, axis, s.measure())


def density(s: Subject) -> Panel:
    look = s.rng.choice(({"filled": True, "opacity": 0.5}, {"filled": False}))
    series = [given("density", {"value": s.observations(40)}, **group, **look) for group in s.groups(s.count(1, 3))]
    return Panel(series=series, x=s.measure(), y=Axis(label="Density"))


def rug(s: Subject) -> Panel:
    table, look = {"value": s.observations(30)}, s.groups(1)[0]
    curve = [given("density", table, filled=False, **look)] if "density" in s.marks else []
    return Panel(series=[*curve, given("rug", table, **look)], x=s.measure(), y=Axis(label="Density" if curve else ""))


def dots(s: Subject) -> Panel:
    return Panel(series=[given("dots", {"value": s.observations(30)}, **s.groups(1)[0])], x=s.measure())


def qq(s: Subject) -> Panel:
    series = given("qq", {"value": s.observations(40)}, **s.groups(1)[0])
    return Panel(series=[series], x=Axis(label="Normal quantiles"), y=s.measure())
