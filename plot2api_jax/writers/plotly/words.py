"""Text, number formats and colours as plotly takes them."""

import re
from typing import Any

from plot2api_jax.figure.series import Series
from plot2api_jax.writers.formats import format_parts
from plot2api_jax.writers.literals import Code, call
from plot2api_jax.writers.shades import BREWER, VIRIDIS, stops

type Options = dict[str, Any]

DASHES = {"solid": None, "dashed": "dash", "dotted": "dot", "dashdot": "dashdot"}
SYMBOLS = {"triangle": "triangle-up", "down": "triangle-down", "plus": "cross", "cross": "x", "circle": None}
CYCLE = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf")
CLEAR = "rgba(0,0,0,0)"
# What would start an entity, a tag or a template's field.
_MARKUP = re.compile(r"&(?=#?\w+;)|<(?=[a-zA-Z/])|(?<=%)\{")
_ENTITIES = {"&": "&amp;", "<": "&lt;", "{": "&#123;"}


def plain(text: str) -> str:
    """Text that plotly prints as it is, where it would find HTML or, between dollar signs, mathematics."""
    text = _MARKUP.sub(lambda found: _ENTITIES[found[0]], text).replace("\n", "<br>")
    return text.replace("$", "&#36;") if text.count("$") > 1 else text


def d3(form: str) -> tuple[str, str, str]:
    """A description's format as the words before the number, its d3 format, and the words after it."""
    parts = format_parts(form)
    kind = {"": "~g" if parts["digits"] else "", "g": "~g"}.get(parts["kind"], parts["kind"])
    digits = f".{min(int(parts['digits']), 20)}" if parts["digits"] else ""
    before, after = (plain(parts[side]) for side in ("before", "after"))
    after = after.replace("$", "&#36;") if "$" in before else after
    return before, f"{parts['sign']}{parts['thousands']}{digits}{kind}", after


def template(form: str, variable: str) -> str:
    before, field, after = d3(form)
    return f"{before}%{{{variable}{':' * bool(field)}{field}}}{after}"


def rgba(colour: str, opacity: float) -> str:
    return colour if opacity == 1 else f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},{opacity:g})"


def colour_scale(series: Series) -> str | list[str] | None:
    """None is the template's, which is viridis."""
    name = series.colour_map
    if not name:
        return ["white", series.colour] if series.colour and series.mark != "point" else None
    return None if name == "viridis" else name if name.removesuffix("_r") in (*VIRIDIS, *BREWER) else stops(name)


def nested(**options: Any) -> Code | None:
    """`dict(...)`, the usual way to give a trace's part; None if it would be empty."""
    code = call("dict", **options)
    return code if code.items else None


def part(name: str, **options: Any) -> Options:
    """Keywords for a part's options: joined to its name with underscores if they are few, and otherwise in a dict."""
    given = {key: value for key, value in options.items() if value is not None}
    return {f"{name}_{key}": value for key, value in given.items()} if len(given) < 2 else {name: nested(**given)}
