"""What stands around the marks: reference lines, notes and the theme."""

import math
from typing import Any

from plot2api_jax.figure.description import Axis, Legend, Note, Panel, Reference
from plot2api_jax.writers.ggplot2.looks import DASHES, Looks
from plot2api_jax.writers.ggplot2.rulers import Ruler
from plot2api_jax.writers.ggplot2.site import Options
from plot2api_jax.writers.ggplot2.syntax import BLANK, NA, call
from plot2api_jax.writers.literals import Code, Raw
from plot2api_jax.writers.shades import is_dark

_SIDES = {"above": "top", "below": "bottom", "left": "left"}
_CORNERS = {"upper": 1, "lower": 0, "left": 0, "right": 1}
_INSIDE = 'if (packageVersion("ggplot2") >= "3.5") "inside" else '


def reference(line: Reference, x: Ruler, y: Ruler, looks: Looks, flat: bool) -> Code:
    """A line or a strip. `flat` says that the panel is not polar."""
    own, other = (x, y) if line.axis == "x" else (y, x)
    look: Options = {"colour": line.colour, "linetype": DASHES[line.dash] if line.dash != "solid" else None}
    if line.slope is not None:
        straight = all(
            r.axis.scale == "linear" and not (r.axis.limits and r.axis.limits[0] > r.axis.limits[1]) for r in (x, y)
        )
        name, at = (
            ("abline", {"intercept": line.value, "slope": line.slope}) if straight and flat else _traced(line, x, y)
        )
    elif line.until is not None:
        name, look = "rect", {"fill": line.colour or "grey", "alpha": 0.3}
        at = {f"{own.letter}min": own.constant(line.value), f"{own.letter}max": own.constant(line.until)}
        at |= {f"{other.letter}min": other.edge(-1), f"{other.letter}max": other.edge(1)}
    else:
        name, at = "vline" if own is x else "hline", {f"{own.letter}intercept": own.constant(line.value)}
    aesthetic = "fill" if name == "rect" else "linetype"
    if aesthetic == "linetype" and looks.scales.get("linetype") and looks.scales["linetype"].main != "linetype":
        aesthetic = "colour"
    if not (line.name and looks.legend) or aesthetic in looks.shaded:
        return call("annotate", name, **at, **look) if name in ("rect", "path") else call(f"geom_{name}", **at, **look)
    value = look.pop(aesthetic) or {"linetype": "solid", "colour": "black"}[aesthetic]
    key, known = line.name, looks.scales[aesthetic].values
    while known.get(key, value) != value:
        key += " "
    looks.map(aesthetic, {key: value}, [key], aesthetic)
    aes = call("aes", **{column: Raw(column) for column in at}, **{aesthetic: key})
    inherit = False if name in ("rect", "path") else None
    glyph = "path" if name in ("vline", "abline") else None
    return call(f"geom_{name}", aes, call("data.frame", **at), **look, key_glyph=glyph, inherit__aes=inherit)


def _traced(line: Reference, x: Ruler, y: Ruler) -> tuple[str, Options]:
    """A sloping line on axes that bend or turn it."""
    low, high = x.ends
    places = [low * (high / low) ** (step / 8) if x.log else low + (high - low) * step / 8 for step in range(9)]
    values = [line.value + (line.slope or 0) * place for place in places]
    return "path", {r.letter: [r.constant(float(f"{n:.6g}")) for n in own] for r, own in ((x, places), (y, values))}


def note(words: Note, x: Ruler, y: Ruler) -> Code | None:
    """A note on cartesian axes; None if it has to be laid over the plot instead."""
    if x.axis.limits and y.axis.limits:
        at = {r.letter: r.constant(_between(r, share)) for r, share in ((x, words.x), (y, words.y))}
        return call("annotate", "text", **at, label=words.text, colour=words.colour, angle=words.rotation or None)
    # Newer versions put the grob's infinite sides through the scales.
    plain = {x.axis.scale, y.axis.scale} <= {"linear", "category"}
    return call("annotation_custom", grob(words)) if plain else None


def _between(ruler: Ruler, share: float) -> float:
    assert ruler.axis.limits
    low, high = ruler.axis.limits
    share = min(max(share, -1), 2)
    return float(f"{low * (high / low) ** share if ruler.log else low + share * (high - low):.6g}")


def grob(words: Note) -> Code:
    colour = call("grid::gpar", col=words.colour) if words.colour else None
    return call(
        "grid::textGrob", words.text, x=round(words.x, 3), y=round(words.y, 3), rot=words.rotation or None, gp=colour
    )


def angle(degrees: float) -> Any:
    """Degrees as radians, in terms of pi where that is short."""
    quarters = degrees % 360 / 90
    known = {0: None, 1: Raw("pi / 2"), 2: Raw("pi"), 3: Raw("-pi / 2")}
    return known[int(quarters)] if quarters in known else round(math.radians(degrees % 360), 3)


def legend_options(legend: Legend | None, inside: bool = True) -> Options:
    position = legend.position if legend else "best"
    if position in ("best", "right") or position in _SIDES:
        return {"legend__position": _SIDES.get(position)}
    words = position.split()
    if not inside:
        return {"legend__position": {"upper center": "top", "lower center": "bottom"}.get(position)}
    corner = [_CORNERS.get(words[-1], 0.5), _CORNERS.get(words[0], 0.5)]
    # Version 3.5 renamed this place, and each version warns of the other's name.
    place = Raw(_INSIDE + str(call("c", *corner)))
    return {"legend__position": place, "legend__justification": corner, "legend__background": BLANK}


def paper(colour: str | None) -> Options:
    if not colour or colour == "#ffffff":
        return {}
    white = call("element_text", colour="white") if is_dark(colour) else None
    return {"plot__background": call("element_rect", fill=colour, colour=NA), "text": white}


def theme(panel: Panel, background: str | None, options: Options, bare: bool) -> list[Code]:
    """The nearest complete theme, and what differs from it. A `bare` panel has no axes."""
    options = options | paper(background)
    if "plot__background" in options and not bare:
        options |= {"legend__background": BLANK, "legend__key": BLANK, "axis__text": options["text"]}
    polar = panel.projection == "polar"
    base = "void" if bare else "minimal" if polar else {"box": "bw", "open": "classic", "none": "minimal"}[panel.frame]
    fill = panel.background or (background if is_dark(background) else None)
    if fill and fill != "#ffffff":
        options["panel__background"] = call("element_rect", fill=fill, colour=NA)
    if not bare:
        options |= {} if polar else _grid(panel, base)
        for name, axis in (("x", panel.x), ("y", panel.y), ("y__right", panel.y2)):
            options |= _axis(name, axis, polar) if axis else {}
    changes = call("theme", **options)
    return [call(f"theme_{base}"), *([changes] if changes.items else [])]


def _grid(panel: Panel, base: str) -> Options:
    colour = "white" if panel.background and panel.background != "#ffffff" and not is_dark(panel.background) else None
    if panel.grid == "none":
        return {} if base == "classic" else {"panel__grid": BLANK}
    if base == "classic":
        lines = "panel__grid__major" + ("" if panel.grid == "both" else f"__{panel.grid}")
        return {lines: call("element_line", colour=colour or "grey92")}
    options: Options = {"panel__grid": call("element_line", colour=colour)} if colour else {}
    if panel.grid != "both":
        options[f"panel__grid__major__{'y' if panel.grid == 'x' else 'x'}"] = BLANK
    return options | {"panel__grid__minor": BLANK}


def _axis(name: str, axis: Axis, polar: bool) -> Options:
    options: Options = {}
    if not axis.show_ticks:
        options = {f"axis__text__{name}": BLANK, f"axis__ticks__{name}": BLANK}
    elif axis.rotation % 180 and not polar:
        turn = (axis.rotation + 90) % 180 - 90 if axis.rotation % 180 != 90 else 90
        sides = {"hjust": int(turn > 0), "vjust": 0.5 if turn == 90 else None} if name == "x" else {"hjust": 0.5}
        options[f"axis__text__{name}"] = call("element_text", angle=turn, **sides)
    if axis.colour and axis.label:
        options[f"axis__title__{name}"] = call("element_text", colour=axis.colour)
    return options
