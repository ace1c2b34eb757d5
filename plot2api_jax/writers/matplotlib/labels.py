"""Numbers and words printed on marks."""

from typing import Any

from plot2api_jax.writers.literals import Raw, string
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.looks import formatter, number_format
from plot2api_jax.writers.shades import is_dark


def formatted(text: str, variable: str) -> Raw:
    """Source for `variable` in a description's format."""
    written = string(number_format(text, variable))
    return Raw(f"f{written}")


def label_points(g: Group, places: Any, values: Any, rows: Any = None, *, tops: Any = None) -> None:
    """Prints each row's label or value beside its point. matplotlib leaves out those at gaps."""
    columns = {"at": places, "value": values, **({"end": tops} if tops else {})}
    if g.has("label"):
        columns["text"], text = g.column("label", "labels"), Raw("text")
    elif pattern := g.option("value_format"):
        text = formatted(pattern, "value")
    else:
        return
    if g.scene.solid:
        with g.each(**columns, row=rows or f"np.zeros(len({values}))"), g.script.block("if np.isfinite(value)"):
            g.draw("text", *map(Raw, ("at", "row", "value") if rows else ("at", "value", "row")), text)
        return
    beside = g.side({"xytext": (0, 6), "ha": "center"}, {"xytext": (6, 0), "va": "center"})
    with g.each(**columns):
        g.draw(
            "annotate",
            text,
            g.xy(Raw("at"), Raw("end" if tops else "value")),
            textcoords="offset points",
            **beside,
            color=ink(g),
        )


def label_bars(g: Group, *, inside: bool = False, words: bool = True) -> None:
    """Labels the container `bars`."""
    text: dict[str, str] = {"labels": g.column("label", "labels")} if words and g.has("label") else {}
    pattern = g.option("value_format")
    if not text and pattern != "{:g}":
        text = {"fmt": formatter(pattern)}
    if inside:
        colour = g.option("ink", lambda s: "white" if is_dark(s.colour) and s.opacity > 0.7 else "black", "black")
        g.draw("bar_label", Raw("bars"), **text, label_type="center", color=colour)
    else:
        g.draw("bar_label", Raw("bars"), **text, padding=2, color=ink(g))


def is_labelled(g: Group) -> bool:
    return bool(g.first.data.label or g.first.value_format)


def ink(g: Group) -> str | None:
    """The colour of words on the panel's background, if black would not show."""
    return "white" if is_dark(g.panel.background or g.scene.figure.background) else None
