"""Traces for bars, pies, boxes, violins and intervals."""

from itertools import pairwise
from typing import Any

from plot2api_jax.writers.formats import format_parts
from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.pies import radii
from plot2api_jax.writers.plotly.site import Site
from plot2api_jax.writers.plotly.words import CLEAR, Options, nested, part
from plot2api_jax.writers.recast import BINS
from plot2api_jax.writers.stacks import GROUP_WIDTH


def solid(site: Site, colour: bool = True) -> Options:
    """The look of bars."""
    series = site.series
    hollow = series.filled is False
    look = {"color": CLEAR if hollow else site.colours() if colour else None, "line_color": series.outline}
    if hollow:
        look["line_color"] = site.colour
    if series.hatch:
        look |= {"pattern_shape": series.hatch.replace("o", "."), "pattern_fillmode": "overlay"}
    return part("marker", **look, line_width=1 if look["line_color"] else None) | {"opacity": site.opacity}


def lying(site: Site) -> Options:
    return {"orientation": "h"} if site.series.lying else {}


def bar_labels(site: Site) -> Options:
    printed = site.printed() if not site.polar else {}
    if not printed:
        return {}
    if site.series.stacked:
        return printed | {"textposition": "inside", "insidetextanchor": "middle"}
    return printed | {"textposition": "outside", "cliponaxis": False}


def bar(site: Site) -> None:
    series, data, slot = site.series, site.series.data, site.slot
    options = {"x": site.column("place"), "y": _heights(site), **lying(site)}
    if data.base:
        options["base"] = site.column("base")
    bars = [one for one in site.panel.series if one.mark == "bar"]
    by_itself = site.sheet.bar_mode == "group" and slot.count == len(bars) and not site.panel.y2
    if not site.polar and not by_itself and (slot.count > 1 or (site.sheet.bar_mode == "group" and len(bars) > 1)):
        options["offsetgroup"] = slot.index + 1
    if series.width and slot.count == 1 and not site.polar and site.along.scale != "log":
        options["width"] = site.rounded(series.width * site.spacing)
    labels = bar_labels(site)
    if series.percent and "texttemplate" in labels and series.value_format:
        texts = ["" if value is None else series.value_format.format(value) for value in data.value]
        labels |= {"texttemplate": None, "text": site.declare(texts, "labels")}
    errors = {"error_y": site.errors()} if not site.polar else {}
    site.add("bar", options | solid(site) | errors | labels)


def _heights(site: Site) -> Raw:
    if site.series.percent and not site.sheet.normed:
        return site.column("value", [share and round(share, 4) for share in site.lengths], "percentages")
    return site.column("value")


def histogram(site: Site) -> None:
    series, data = site.series, site.series.data
    if not data.start:
        site.add("histogram", {"x": site.column("value"), "nbinsx": BINS, **solid(site)})
        return
    starts, counts = site.column("start"), _heights(site)
    widths: list[Any] = [float(f"{end - start:.12g}") for start, end in zip(data.start, data.end, strict=True)]  # type: ignore[operator]
    if series.variant == "polygon":
        middles = Raw(f"np.add({starts}, {site.column('end')}) / 2")
        site.add("scatter", {"x": middles, "y": counts, "mode": "lines", **site.stroke()})
    elif series.variant == "outline" and all(
        a == b for (_, a), (b, _) in pairwise(zip(data.start, data.end, strict=True))
    ):
        outline = {"x": Raw(f"[{starts}[0], *{starts}, {site.column('end')}[-1]]"), "y": Raw(f"[0, *{counts}, 0]")}
        site.add("scatter", outline | {"mode": "lines", **site.stroke(shape="vh" if series.lying else "hv")})
    else:
        even = len(set(widths)) == 1 and widths[0] > 0
        width = widths[0] * site.unit(site.along) if even else site.difference("end", "start", "widths")
        # A bar with a base stays out of the figure's stacks.
        base = 0 if site.sheet.bar_mode == "relative" and not series.stacked else None
        bins = {"x": starts, "y": counts, "width": width, "offset": 0, "base": base}
        site.add("bar", bins | lying(site) | solid(site) | bar_labels(site))


def span(site: Site) -> None:
    width = (site.series.width or GROUP_WIDTH) * site.spacing
    blocks = {"x": site.column("place"), "base": site.column("low"), "y": site.difference("high", "low", "lengths")}
    # Without an offset, series would stand side by side.
    site.add(
        "bar", blocks | {"width": site.rounded(width), "offset": site.rounded(-width / 2)} | lying(site) | solid(site)
    )


def rectangle(site: Site) -> None:
    across = {"x": site.column("start"), "width": site.difference("end", "start", "widths"), "offset": 0}
    up = {"base": site.column("low"), "y": site.difference("high", "low", "heights")}
    site.add("bar", across | up | lying(site) | solid(site))


def pie_look(site: Site) -> Options:
    """All but its data, colours and hole."""
    series, data = site.series, site.series.data
    # Turning anticlockwise, plotly starts at the end of the first slice.
    first = 0 if series.clockwise else 360 * (data.value[0] or 0) / sum(filter(None, data.value))
    options: Options = {"sort": False, "direction": "clockwise" if series.clockwise else None}
    options["rotation"] = round((90 - series.start_angle - first + 180) % 360 - 180) or None
    fields = ["%{label}"] * (id(site.panel) not in site.sheet.legends and any(str(p).strip() for p in data.place))
    if data.label or series.value_format:
        parts = format_parts(series.value_format or "{}")
        if not data.label and (parts["before"], parts["kind"], parts["after"]) == ("", "f", "%") and parts["digits"]:
            fields.append(f"%{{percent:.{parts['digits']}%}}")
        else:
            shares = [100 * (value or 0) / sum(filter(None, data.value)) for value in data.value]
            options["text"] = site.declare(data.label or [str(series.value_format).format(s) for s in shares], "labels")
            fields.append("%{text}")
    options |= {"texttemplate": "<br>".join(fields)} if fields else {"textinfo": "none"}
    if any(data.offset):
        options["pull"] = [min(max(offset or 0, 0), 1) for offset in data.offset]
    edge = nested(color=series.outline, width=1) if series.outline else None
    return options | {"marker_line": edge, "opacity": site.opacity}


def pie(site: Site) -> None:
    data, spot = site.series.data, site.spot
    outer, inner = radii(site.panel, site.series)
    options: Options = {
        "labels": site.column("place"),
        "values": site.column("value"),
        "hole": round(inner / outer, 3) or None,
    }
    options |= {"marker_colors": site.colours() if data.colour else None, **pie_look(site)}
    legend = site.sheet.legends.get(id(site.panel))
    options |= {
        "legend": legend if legend != "legend" else None,
        "showlegend": False if site.sheet.legends and not legend else None,
    }
    where = spot.trace() if outer == 1 else {"domain": nested(**spot.domain(outer))}
    site.script.add(call("fig.add_pie", **options, **where))


def shape_look(site: Site) -> Options:
    """Of boxes and violins."""
    series = site.series
    if series.filled or (series.mark == "violin" and series.filled is None):
        ink = series.outline or "#333333"
        return {
            "fillcolor": site.colour,
            "line": nested(color=ink, width=1.5),
            "marker_color": ink,
            "opacity": site.opacity,
        }
    return {"fillcolor": CLEAR, "marker_color": series.colour}


def _beside(site: Site) -> Options:
    kin = [series for series in site.panel.series if series.mark == site.series.mark]
    return lying(site) | ({"offsetgroup": site.slot.index + 1} if site.slot.count < len(kin) else {})


def box(site: Site) -> None:
    data = site.series.data
    if not data.q1:
        site.add("box", site.xy | _beside(site) | shape_look(site))
        return
    names = {"lowerfence": "low", "q1": "q1", "median": "value", "q3": "q3", "upperfence": "high"}
    wishes = {"value": "medians", "q1": "lower quartiles", "q3": "upper quartiles"}
    options: Options = {"x": site.column("place")}
    options |= {key: site.column(name, wish=wishes.get(name, "")) for key, name in names.items() if getattr(data, name)}
    if any(data.outliers):
        site.script.remark("plotly wants a sample for each box, and marks those of it that lie beyond the fences.")
        pairs = f"zip({options['median']}, {site.declare(data.outliers, 'outliers')})"
        options |= {"y": Raw(f"[[middle, *far] for middle, far in {pairs}]"), "boxpoints": "outliers"}
    site.add("box", options | _beside(site) | shape_look(site))


def violin(site: Site) -> None:
    site.add("violin", site.xy | _beside(site) | shape_look(site) | {"points": False})


def interval(site: Site) -> None:
    series, data = site.series, site.series.data
    middle = "value" if data.value and None not in data.value else "low"
    at = {"x": site.column("place"), "y": site.column(middle)}
    if series.variant == "crossbar":
        ends = {"q1": site.column("low"), "median": site.column(middle), "q3": site.column("high")}
        site.add(
            "box", {"x": site.column("place"), **ends, **lying(site), "fillcolor": CLEAR, "line_color": series.colour}
        )
        return
    look: Options = {"color": site.colour, "width": None if series.variant == "caps" else 0, "thickness": series.width}
    if middle == "value":
        marker, errors = part("marker", color=site.colours() or site.colour, size=8), site.errors(**look)
    else:
        marker = part("marker", color=site.colour, opacity=0)
        errors = nested(
            array=site.difference("high", "low", "lengths"), arrayminus=Raw(f"[0] * len({site.column('low')})"), **look
        )
    site.add("scatter", at | {"mode": "markers", **marker, "error_y": errors})


def stem(site: Site) -> None:
    site.script.remark("Each stem is an error bar that reaches zero.")
    values = site.xy["y"]
    stems = nested(
        array=Raw(f"np.negative({values})"), arrayminus=Raw(f"[0] * len({values})"), width=0, color=site.colour
    )
    marker = part("marker", color=site.colours() or site.colour, size=9, symbol=site.symbol())
    site.add("scatter", site.xy | {"mode": "markers", **marker, "error_y": stems})


def events(site: Site) -> None:
    """Also a rug, which has no places."""
    data = site.series.data
    at = site.xy if site.series.mark == "events" else {"x": site.column("value")}
    at.setdefault("y", Raw(f"[0] * len({at['x']})"))
    upright = site.series.lying == (site.series.mark == "events")
    colour = site.colours() if data.colour else site.series.colour
    marker = part("marker", color=colour, symbol=f"line-{'ns' if upright else 'ew'}-open", size=16)
    site.add("scatter", at | {"mode": "markers", **marker})
