"""What stands around the traces: axes, legends, notes and reference lines."""

import math
import re
from typing import Any

from plot2api_jax.figure.description import Axis, Legend, Note, Panel, Reference
from plot2api_jax.writers.literals import Code, Raw, call
from plot2api_jax.writers.places import iso
from plot2api_jax.writers.plotly.site import Sheet, is_indexed
from plot2api_jax.writers.plotly.spots import WHOLE, Spot
from plot2api_jax.writers.plotly.words import CLEAR, DASHES, Options, d3, nested, part, plain
from plot2api_jax.writers.spans import axes_of, reach

_OUTSIDE = {"right": (1.02, 1), "best": (1.02, 1), "left": (-0.15, 1), "above": (0.5, 1.02), "below": (0.5, -0.32)}
_INSIDE = {"upper": 0.99, "lower": 0.01, "left": 0.01, "right": 0.99}


def axes(spot: Spot, titles: dict[str, str]) -> list[Code]:
    """The calls that set up a panel's axes. `titles` has those that plotly.express has given."""
    panel = spot.panel
    if spot.kind == "geo":
        return [spot.update("geo", {"scope": "usa"})]
    if spot.kind == "scene":
        sides = {"xaxis": panel.x, "yaxis": panel.y, "zaxis": panel.z or Axis()}
        return [spot.update("scene", {name: nested(**_scale(panel, axis)) for name, axis in sides.items()})]
    if spot.kind == "polar":
        around = {key: value for key, value in _scale(panel, panel.x, 360).items() if key not in ("title", "range")}
        around |= {"rotation": panel.start_angle % 360 if panel.start_angle or panel.clockwise else None}
        around |= {"direction": "clockwise" if panel.clockwise else None, "showgrid": True}
        parts = {
            "angularaxis": nested(**around),
            "radialaxis": nested(**_scale(panel, panel.y), showgrid=True, nticks=None if panel.y.ticks else 4),
        }
        overlay = any(s.mark == "bar" and not s.stacked for s in panel.series[1:])
        return [spot.update("polar", parts | {"barmode": "overlay" if overlay else None, "bgcolor": panel.background})]
    calls = []
    for name, axis in (("xaxis", panel.x), ("yaxis", panel.y), ("second", panel.y2)):
        if axis and spot.kind == "xy":
            options = _scale(panel, axis) | (
                _frame(panel, name[0]) if name != "second" else {"tickmode": "array" if axis.ticks else "auto"}
            )
            if name[0] in titles:
                options["title"] = None if titles[name[0]] == plain(axis.label) else plain(axis.label) or Raw("None")
            if name == "yaxis" and axis.scale == "category" and not options.get("range"):
                options["autorange"] = "reversed"
            calls.append(spot.update(name, options))
    return [code for code in calls if any(key[:-1] not in ("", "row", "col", "secondary_y") for key, _ in code.items)]


def _frame(panel: Panel, letter: str) -> Options:
    lines: dict[str, Options] = {"box": {"mirror": True}, "open": {}, "none": {"showline": False, "ticks": ""}}
    return {"showgrid": panel.grid in (letter, "both") or None, **lines[panel.frame]}


def _scale(panel: Panel, axis: Axis, turn: float = 0) -> Options:
    """`turn` is what a round axis's categories take up between them."""
    options: Options = {"title": plain(axis.label) or None, "type": "log" if axis.scale == "log" else None}
    if axis.colour and not turn:
        options["title_font_color"] = axis.colour
    if axis.limits:
        options["range"] = [_on_axis(axis, end, logarithm=True) for end in axis.limits]
    options["tickvals"] = [_on_axis(axis, tick) for tick in axis.ticks] or None
    if axis.tick_format:
        options |= dict(
            zip(("tickprefix", "tickformat", "ticksuffix"), (p or None for p in d3(axis.tick_format)), strict=True)
        )
    if axis.scale == "log" and not axis.ticks and math.log10((ends := _ends(panel, axis))[1] / ends[0]) > 1.5:
        options["dtick"] = 1
    if axis.scale == "category":
        options |= _categories(panel, axis, turn)
    options["tickangle"] = -((axis.rotation + 180) % 360 - 180) if axis.rotation else None
    return options | ({} if axis.show_ticks else {"showticklabels": False, "ticks": ""})


def _categories(panel: Panel, axis: Axis, turn: float) -> Options:
    names = [plain(name) for name in axis.categories]
    whole = [-0.5, len(names) - 0.5][:: -1 if axis is panel.y and panel.projection == "cartesian" else 1]
    span = {} if axis.limits else {"range": whole}
    if is_indexed(panel, axis):
        step = turn / len(names) if turn else 1
        return {"tickvals": [round(step * index, 3) for index in range(len(names))], "ticktext": names, **span}
    columns = [getattr(s.data, name) for s in panel.series for name, own in axes_of(panel, s).items() if own is axis]
    # plotly would take names that start with a digit for numbers or dates.
    options: Options = (
        {"type": "category"} if not columns or any(re.match(r"\W*\d|\s*$", name) for name in names) else {}
    )
    if list(dict.fromkeys(word for column in columns for word in column)) != axis.categories:
        options |= {"categoryarray": names, **span}
    return options


def _on_axis(axis: Axis, value: float, logarithm: bool = False) -> Any:
    if axis.scale == "date":
        return iso(min(max(value, -350_000), 2_500_000))
    return round(math.log10(value), 6) if logarithm and axis.scale == "log" else value


def _ends(panel: Panel, axis: Axis) -> tuple[float, float]:
    low, high = sorted(axis.limits or reach(panel, axis) or (1, 10))
    return low, high


def reference(sheet: Sheet, spot: Spot, line: Reference) -> Code:
    panel = spot.panel
    entry = sheet.entry(spot, line.name)
    stroke = part("line", color=line.colour or "#444444", dash=DASHES[line.dash], width=1.5)
    if spot.kind == "polar":
        low, high = (0.0, 360.0) if line.axis == "y" else (0, _ends(panel, panel.y)[1])
        along = Raw("list(range(0, 361, 5))") if line.axis == "y" else [low, high]
        fixed = Raw(f"[{line.value:.15g}] * {73 if line.axis == 'y' else 2}")
        at = {"theta": along, "r": fixed} if line.axis == "y" else {"theta": fixed, "r": along}
        return call("fig.add_scatterpolar", **at, mode="lines", **stroke, **entry, **spot.trace())
    if line.slope is not None:
        low, high = _ends(panel, panel.x)
        steps = 12 if "log" in (panel.x.scale, panel.y.scale) else 1
        at_x = [
            low * (high / low) ** (i / steps) if panel.x.scale == "log" else low + (high - low) * i / steps
            for i in range(steps + 1)
        ]
        at = {
            "x": [_on_axis(panel.x, x) for x in at_x],
            "y": [float(f"{line.value + line.slope * x:.12g}") for x in at_x],
        }
        return call("fig.add_scatter", **at, mode="lines", **stroke, **entry, **spot.trace())
    # A shape is in no legend unless it asks to be.
    entry["showlegend"] = True if line.name and sheet.legends and entry["showlegend"] is None else None
    letter, other = ("x", "y") if line.axis == "x" else ("y", "x")
    axis = getattr(panel, letter)
    ends = [_on_axis(axis, end) for end in (line.value, line.value if line.until is None else line.until)]
    strip = {"fillcolor": line.colour or "gray", "opacity": 0.3, "line_width": 0, "layer": "below"}
    look = stroke | {"opacity": 1} if line.until is None else strip
    at = {f"{letter}0": ends[0], f"{letter}1": ends[1]}
    if spot.number > 1 or panel.insets:
        refs = {f"{letter}ref": spot.own(letter), f"{other}ref": f"{spot.own(other)} domain"}
        if spot.number:
            kind = "line" if line.until is None else "rect"
            return call("fig.add_shape", type=kind, **at, **{f"{other}0": 0, f"{other}1": 1}, **refs, **look, **entry)
    function = f"fig.add_{'v' if letter == 'x' else 'h'}{'line' if line.until is None else 'rect'}"
    return call(function, *ends[: 1 if line.until is None else 2], **look, **entry, **spot.cell)


def note(spot: Spot | None, words: Note) -> Code:
    """Words on a panel or, without a spot, on the figure, whose margins lie outside plotly's fractions."""
    at = (
        spot.point(words.x, words.y)
        if spot
        else {"x": round(1.16 * words.x - 0.08, 3), "y": round(1.36 * words.y - 0.16, 3)}
    )
    centred = {"xref": "paper", "yref": "paper", "xanchor": "center", "yanchor": "middle", "showarrow": False}
    look = {"font_color": words.colour, "textangle": -((words.rotation + 180) % 360 - 180) if words.rotation else None}
    return call("fig.add_annotation", text=plain(words.text), **at, **centred, **look)


def legend(spot: Spot | None, box: Legend) -> Options:
    """The options of a panel's legend or, without a spot, of the figure's."""
    options: Options = {"title": plain(box.title) or None}
    whole = spot is None or spot.box == WHOLE
    spot = spot or Spot(Panel(), WHOLE)
    position, words = box.position, box.position.split()
    if position in ("best", "right") and whole and not (spot.panel.y2 or spot.panel.colour_bar):
        return options
    if position == "below" and whole:
        # Placed on the paper, it makes room for itself under the axis's labels.
        return options | {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 0, "yref": "container"}
    x, y = _OUTSIDE.get(position) or (_INSIDE.get(words[-1], 0.5), _INSIDE.get(words[0], 0.5))
    x += 0.15 * (x > 1 and bool(spot.panel.y2 or spot.panel.colour_bar))
    across = "center" if x == 0.5 else "left" if (x < 0.5) == (position not in _OUTSIDE) else "right"
    up = "middle" if y == 0.5 else "bottom" if position == "above" or words[0] == "lower" else "top"
    at = {letter: min(max(share, -2), 3) for letter, share in spot.point(x, y).items()}
    flat = "h" if position in ("above", "below") or box.columns > 1 else None
    return (
        options
        | at
        | {
            "xanchor": across if across != "left" else None,
            "yanchor": up,
            "orientation": flat,
            "bgcolor": CLEAR if position not in _OUTSIDE else None,
        }
    )
