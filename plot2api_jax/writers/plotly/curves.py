"""Traces for lines, areas, points and shapes."""

import math
from collections import Counter

from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.places import grid
from plot2api_jax.writers.plotly.site import Site
from plot2api_jax.writers.plotly.words import CLEAR, Options, nested, part, rgba


def is_closed(site: Site) -> bool:
    return site.polar and bool(site.along.scale == "category" or site.series.filled or site.series.mark == "area")


def _points(site: Site) -> Options:
    if site.spot.kind == "scene":
        rows = site.column("row") if site.series.data.row else Raw(f"[0] * len({site.column('place')})")
        return {"x": site.column("place"), "y": rows, "z": site.column("value")}
    return site.xy


def _scatter(site: Site) -> str:
    return "scatter3d" if site.spot.kind == "scene" else "scatter"


def labelled(site: Site, mode: str) -> Options:
    printed = site.printed("z" if site.spot.kind == "scene" else "y")
    where = "middle right" if site.series.lying else "top center"
    return {"mode": f"{mode}+text", **printed, "textposition": where} if printed else {"mode": mode}


def line_fill(site: Site) -> Options:
    series = site.series
    if not (series.filled or series.mark == "area") or site.spot.kind == "scene":
        return {}
    fill = "toself" if site.polar else "tozerox" if series.lying else "tozeroy"
    return {"fill": fill, "fillcolor": rgba(site.colour, site.opacity or 0.25)}


def line(site: Site) -> None:
    series, at = site.series, _points(site)
    if is_closed(site):
        at = {key: Raw(f"[*{cells}, {cells}[0]]") for key, cells in at.items()}
    shape = ("vh" if series.lying else "hv") if series.mark == "step" and site.spot.kind == "xy" else None
    fill = line_fill(site)
    look = site.stroke(shape=shape, **({"color": site.colour} if fill else {}))
    look |= part("marker", symbol=site.symbol()) | fill | {"opacity": None if fill else site.opacity}
    errors = {"error_y": site.errors()} if site.spot.kind == "xy" else {}
    site.add(_scatter(site), at | labelled(site, "lines+markers" if series.marker else "lines") | look | errors)


def area(site: Site) -> None:
    series = site.series
    if site.polar:
        line(site)
        return
    fill: Options = {"fill": "tozerox" if series.lying else "tozeroy"}
    if series.stacked:
        fill = {"stackgroup": "one", "groupnorm": "percent" if series.percent else None}
        fill["orientation"] = "h" if series.lying else None
    look = {"fillcolor": rgba(site.colour, series.opacity), "line_color": series.outline or site.colour}
    site.add("scatter", site.xy | {"mode": "lines"} | fill | look | _hatch(site))


def _hatch(site: Site) -> Options:
    hatch = site.series.hatch
    return (
        {"fillpattern": nested(shape=hatch.replace("o", "."), fillmode="overlay")} if hatch and not site.polar else {}
    )


def _shape(site: Site, at: Options) -> None:
    series = site.series
    hollow = series.filled is False
    edge = series.outline or (site.colour if hollow else None)
    fill = {"fill": "toself", "fillcolor": CLEAR if hollow else rgba(site.colour, series.opacity)}
    site.add("scatter", at | {"mode": "lines" if edge else "none", "line_color": edge} | fill | _hatch(site))


def band(site: Site) -> None:
    places, low, high = map(site.column, ("place", "low", "high"))
    _shape(site, {"x": Raw(f"[*{places}, *{places}[::-1]]"), "y": Raw(f"[*{low}, *{high}[::-1]]")})


def polygon(site: Site) -> None:
    _shape(site, {key: Raw(f"[*{cells}, {cells}[0]]") for key, cells in site.xy.items()})


def point(site: Site) -> None:
    series, data = site.series, site.series.data
    if series.variant == "jitter" and site.spot.kind == "xy":
        site.script.remark("Scattered points are those of a box that is not drawn.")
        hidden = {"boxpoints": "all", "pointpos": 0, "jitter": 0.6, "fillcolor": CLEAR, "line_color": CLEAR}
        site.add("box", site.xy | {"orientation": "h" if series.lying else None, "marker_color": site.colour} | hidden)
        return
    marker: Options = {"color": site.colours(), "symbol": site.symbol(), "opacity": site.opacity}
    marker["size"] = round(series.width * 4 / 3, 1) if series.width else 4 if site.spot.kind == "scene" else None
    at, given = None, _points(site)
    if series.variant == "count" and site.spot.kind == "xy":
        places, values = site.xy.values()
        site.script.add(f"Counter(zip({places}, {values}))", "counts")
        at = {"x": Raw("[x for x, _ in counts]"), "y": Raw("[y for _, y in counts]")}
        most = max(Counter(zip(data.place, data.value, strict=True)).values())
        marker |= {"size": Raw("list(counts.values())"), "sizemode": "area", "sizeref": site.rounded(most / 300)}
    elif data.size:
        sizes = [max(size or 0, 0) for size in data.size]
        # An area in square points, where plotly's is half the square of the width in pixels.
        marker |= {
            "size": site.column("size", sizes if sizes != data.size else None),
            "sizemode": "area",
            "sizeref": 1.1,
        }
    if data.shade and not at:
        shades = [Raw("np.nan") if shade is None else shade for shade in data.shade] if None in data.shade else None
        label = site.panel.colour_bar.label if site.panel.colour_bar else ""
        colours = site.declare(shades, label, "shades") if shades else site.column("shade", wish="shades")
        marker |= {"color": colours, "showscale": True, **site.shaded(), **site.limits("c")}
    if series.outline:
        marker["line"] = nested(color=series.outline, width=1)
    errors = {}
    if site.spot.kind == "xy" and not at:
        errors = {"error_y": site.errors(), "error_x": site.errors("start", "place", "end")}
    site.add(_scatter(site), (at or given) | labelled(site, "markers") | part("marker", **marker) | errors)


def text(site: Site) -> None:
    site.add("scatter", site.xy | {"mode": "text", **site.printed(), "textfont_color": site.colours()})


def segment(site: Site) -> None:
    """One trace, broken by a gap after each segment."""
    at = {}
    for letter, start, step in (("x", "place", "d_place"), ("y", "value", "d_value")):
        dated = start == "place" and site.along.scale == "date"
        starts = site.column(start, site.numbers(start) if dated else None)
        steps = site.column(step) if not dated else site.column("place", site.numbers(step), "steps")
        at[letter] = Raw(f"[end for at, step in zip({starts}, {steps}) for end in (at, at + step, None)]")
    look = {"mode": "lines", **site.stroke(), "opacity": site.opacity}
    if site.series.mark == "arrows":
        heads = nested(
            symbol="arrow", angleref="previous", size=Raw(f"[0, 8, 0] * len({starts})"), opacity=1, line_width=0
        )
        look |= {"mode": "lines+markers", "marker": heads}
    site.add("scatter", at | look)


def streamlines(site: Site) -> None:
    places, rows, across = grid(site.series, "d_place")
    field = [site.declare(places, site.along.label, "places"), site.declare(rows, site.across.label, "rows")]
    field += [site.declare(across, "flow x"), site.declare(grid(site.series, "d_value")[2], "flow y")]
    heads = site.rounded(math.dist((places[0], rows[0]), (places[-1], rows[-1])) / 60)
    site.script.add(call("ff.create_streamline", *field, arrow_scale=heads), "flow")
    site.add("scatter", {"x": Raw("flow.data[0].x"), "y": Raw("flow.data[0].y"), "mode": "lines", **site.stroke()})


def fit(site: Site) -> None:
    places, values = site.xy.values()
    quantile = site.series.variant == "quantile"
    degree = 1 if quantile or len(set(site.series.data.place)) < 12 else 3
    site.script.add(call("np.polynomial.Polynomial.fit", places, values, degree), "curve")
    site.script.add("curve.linspace()", "x, y")
    look = {"mode": "lines", **site.stroke(color=site.colour)}
    if not quantile:
        site.add("scatter", {"x": Raw("x"), "y": Raw("y"), **look})
        return
    site.script.add(f"np.quantile({values} - curve(np.array({places})), [0.25, 0.5, 0.75])", "levels")
    ends = {
        "x": Raw("[x[0], x[-1], None] * 3"),
        "y": Raw("[end for at in levels for end in (y[0] + at, y[-1] + at, None)]"),
    }
    site.add("scatter", ends | look)
