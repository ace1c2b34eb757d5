"""Valid descriptions that make little sense, as a misread picture can give."""

from random import Random
from typing import get_args

from plot2api_jax.figure import Axis, ColourBar, Figure, Legend, Note, Panel, Reference, Series, Table
from plot2api_jax.figure.description import Position
from plot2api_jax.figure.series import NEEDS, Dash, Hatch, Marker, Origin

WORDS = ("A", "A", "B", "", "2020", "_x", "$1 to $2", "x", "value", "series", "nan")
COLOURS = ("#112233", "#ffcc00", "#ffffff")
VARIANTS = {
    **{"point": ("jitter", "count"), "line": ("path",), "histogram": ("outline", "polygon"), "fit": ("quantile",)},
    **{"interval": ("caps", "crossbar"), "heatmap": ("mesh",), "segment": ("curve",), "bins": ("hexagons", "contours")},
}
EXTRAS = {
    "bar": ("low high", "base"),
    "line": ("low high", "row", "size"),
    "point": ("low high", "start end", "row", "size"),
    "histogram": ("start end",) * 3,
    "interval": ("value",),
    "pie": ("place", "place", "offset"),
    "box": ("place", "place q1 q3 low high", "place q1 q3 outliers"),
    "violin": ("place",),
}


def messy_figure(seed, words=WORDS):
    rng = Random(seed)

    def maybe(*options, chance=0.25, otherwise=None):
        return rng.choice(options) if rng.random() < chance else otherwise

    def flag(chance=0.2):
        return rng.random() < chance

    def word(chance=0.5):
        return maybe(*words, chance=chance, otherwise="")

    def places(count):
        dates = [f"2024-{rng.choice((1, 1, 3, 7)):02}-{day + 1:02}" for day in range(count)]
        kinds = (rng.choices(words, k=count), [*"ABCDEFGHI"[:count]], dates, [*range(count)], numbers(count, gaps=0))
        return rng.choice(kinds)

    def numbers(count, gaps=0.05):
        pool = rng.choice(
            ((1, 2, 3, 4.5, 7), (1, 2, 3, 4.5, 7), (-2, 0, 0.5, 3), (5,), (0,), (1e-9, 3e-9), (2e12, 5e12))
        )
        return [None if flag(gaps) else rng.choice(pool) for _ in range(count)]

    def column(name, count):
        if name in ("place", "row"):
            return places(count)
        if name in ("label", "colour"):
            return rng.choices(words if name == "label" else COLOURS, k=count)
        return [numbers(rng.randrange(3), gaps=0) for _ in range(count)] if name == "outliers" else numbers(count)

    def family():
        mark = rng.choice([*NEEDS, *["bar", "line", "point", "area", "histogram", "box", "pie"] * 3])
        extra = [maybe(*EXTRAS.get(mark, ("",)), chance=0.6), maybe("label", "colour", "shade")]
        count = rng.choice((1, 2, 4, 4, 9))
        table = {name: column(name, count) for name in " ".join([NEEDS[mark], *filter(None, extra)]).split()}
        if mark == "histogram" and "start" in table and flag(0.7):
            table |= {"start": [*range(count)], "end": [*range(1, count + 1)]}
        shared = {
            **{"mark": mark, "origin": rng.choice(get_args(Origin)), "lying": flag(), "second_axis": flag(0.1)},
            **{
                "stacked": flag(0.3),
                "percent": flag(0.1),
                "filled": maybe(True, False),
                "hole": maybe(0.5, otherwise=0),
            },
            "variant": maybe(*VARIANTS.get(mark, (None,)), chance=0.4),
            "value_format": maybe("{}", "{:.0f}% d", "${:,.1f}$", "{{{:.0%}}}"),
            "colour_map": maybe("Blues", "unknown", chance=0.15),
        }
        named, varied = flag(0.7), flag(0.3)
        for _ in range(rng.choice((1, 1, 2, 3))):
            own = {name: column(name, count) for name in table if name == "value" or flag(0.15)}
            look = {"colour": maybe(*COLOURS, chance=0.7), "name": rng.choice(words) if named else ""}
            if varied:
                look |= {"marker": maybe(*get_args(Marker)), "hatch": maybe(*get_args(Hatch)), "width": maybe(0.5, 3)}
                look |= {
                    "dash": rng.choice(get_args(Dash)),
                    "outline": maybe(*COLOURS),
                    "opacity": rng.choice((1, 0.5)),
                }
            yield Series(data=Table(**table | own), **shared, **look)

    def axis():
        return Axis(
            scale=maybe("log", "date", "category", chance=0.4, otherwise="linear"),
            label=word(),
            limits=maybe((0, 5), (5, -1), (1, 1), (1e-9, 1e12)),
            categories=maybe([*"ABC"], rng.choices(words, k=4), otherwise=[]),
            ticks=maybe([0, 1, 2.5], [3], chance=0.15, otherwise=[]),
            tick_format=maybe("{:.0f}%", "${}$", chance=0.15),
            rotation=maybe(45, 90, -30, chance=0.15, otherwise=0),
            show_ticks=not flag(0.1),
            colour=maybe(*COLOURS, chance=0.1),
        )

    def legend(chance):
        return maybe(Legend(position=rng.choice(get_args(Position)), title=word()), chance=chance)

    def notes():
        return [Note(text=word(1), x=rng.random(), y=rng.random())] * flag()

    def panel(**where):
        line = {"value": rng.choice((0, 2)), "until": maybe(3), "slope": maybe(1), "axis": rng.choice("xy")}
        return Panel(
            series=[series for _ in range(rng.choice((0, 1, 1, 1, 1, 2, 2))) for series in family()],
            **{"x": axis(), "y": axis(), "y2": maybe(axis(), chance=0.05), "z": maybe(axis())},
            **{"title": word(), "legend": legend(0.6), "notes": notes(), "background": maybe(*COLOURS)},
            projection=maybe("polar", "3d", chance=0.15, otherwise="cartesian"),
            grid=rng.choice(("none", "x", "y", "both")),
            frame=rng.choice(("box", "open", "none")),
            colour_bar=maybe(ColourBar(label=word(), limits=maybe((0, 1), (2, 2)), lying=flag()), chance=0.15),
            references=[Reference(name=word(), **line)] * flag(),
            insets=[panel(box=maybe((0.1, 0.5, 0.3, 0.3), chance=0.8))] if flag(0.05) else [],
            **where,
        )

    return Figure(
        panels=[panel(), *([panel(column=rng.choice((0, 1, 1, 2)))] if flag() else [])],
        **{"title": word(0.2), "legend": legend(0.15), "notes": notes(), "background": maybe(*COLOURS)},
        **{"share_x": flag(0.4), "share_y": flag(0.4), "widths": maybe([2, 1], otherwise=[])},
    )
