"""A figure of one panel whose series are alike, as one call of plotly.express on a data frame."""

from typing import Any

from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Code, Raw, call, literal
from plot2api_jax.writers.plotly import amounts, curves
from plot2api_jax.writers.plotly.site import Site, in_runs, is_indexed
from plot2api_jax.writers.plotly.words import DASHES, Options, colour_scale, plain
from plot2api_jax.writers.recast import BINS
from plot2api_jax.writers.settle import distinct
from plot2api_jax.writers.spans import observed

_FUNCTIONS = {"step": "line", "point": "scatter"}
_MARKS = ("bar", "line", "step", "area", "point", "pie", "histogram", "box", "violin")


def suits(sites: list[Site]) -> bool:
    if not sites or len({id(site.spot) for site in sites}) > 1:
        return False
    first, panel = sites[0].series, sites[0].panel
    own: Any = {"data", "name", "colour"}
    allowed = {"place", "value", *(["colour", "offset"] if first.mark == "pie" else [])}
    allowed |= {"shade"} if first.mark == "point" and len(sites) == 1 and panel.colour_bar else set()
    names = [site.series.name for site in sites]
    return (
        first.mark in _MARKS
        and all(site.series.model_dump(exclude=own) == first.model_dump(exclude=own) for site in sites)
        and all({name for name, column in site.series.data if column} <= allowed for site in sites)
        and all(any(value is not None for value in site.series.data.value) for site in sites)
        and None not in first.data.shade
        and (len(sites) == 1 or (all(names) and len(set(names)) == len(names) and first.mark != "pie"))
        and len({bool(site.series.colour) for site in sites}) == 1
        and not (first.source or first.variant in ("jitter", "count") or (first.percent and first.value_format))
        and not (first.mark == "area" and (first.opacity not in (0.5, 1) or first.hatch))
        and not (first.mark == "histogram" and first.data.place)
        and not (len(sites) == 1 and first.name and sites[0].sheet.legends)
        and (panel.projection == "cartesian" and not panel.y2 and not is_indexed(panel, sites[0].along))
        and sites[0].across.scale in ("linear", "log")
        and all(site.slot.count in (1, len(sites)) for site in sites)
        and not (first.filled is not None and first.mark not in ("box", "violin"))
    )


def draw(sites: list[Site], options: Options) -> dict[str, str]:
    """Writes the frame and the calls. Returns the titles that they give, by "x", "y" and "legend"."""
    site, series = sites[0], sites[0].series
    along, across = "yx" if series.lying else "xy"
    heads = _headings(site)
    tables = [
        {heads[name]: _cells(one.series, name) for name in heads if name != "series" and getattr(one.series.data, name)}
        for one in sites
    ]
    names = [plain(one.series.name) for one in sites]
    titles = {along: heads["value"]} if observed(series) else {along: heads["place"], across: heads["value"]}
    where: Options = dict(sorted(titles.items()))
    shared = series.mark in ("bar", "line", "step", "area") and all(
        one.series.data.place == series.data.place for one in sites
    )
    if len(sites) == 1:
        frame = _frame(tables[0])
    elif (
        shared
        and not {heads["place"], "value", "variable"} & set(names)
        and heads["place"] not in ("value", "variable")
    ):
        wide = {name: table[heads["value"]] for name, table in zip(names, tables, strict=True)}
        frame = _frame({heads["place"]: tables[0][heads["place"]], **wide})
        where[across], titles[across], titles["legend"] = names, "value", "variable"
    else:
        parts = (_frame({heads["series"]: name, **table}) for name, table in zip(names, tables, strict=True))
        frame = Code("pd.concat([", tuple(("", part) for part in parts), "])")
        where["color"] = titles["legend"] = heads["series"]
    data = site.script.declare(frame, site.across.label if not observed(series) else "", "data", origin=series.origin)
    colours = [one.series.colour for one in sites] if series.colour else None
    if series.mark == "pie":
        where, titles = {"names": heads["place"], "values": heads["value"], "hole": series.hole or None}, {}
        colours = series.data.colour or None  # type: ignore[assignment]
        where["color"] = heads["place"] if colours else None
    elif series.data.shade:
        bar = site.panel.colour_bar
        where |= {"color": heads["shade"], "color_continuous_scale": colour_scale(series)}
        where["range_color"], colours = bar and bar.limits, None
    own, changes = _options(site)
    function = f"px.{_FUNCTIONS.get(series.mark, series.mark)}"
    site.script.add(call(function, data, **where, **own, color_discrete_sequence=colours, **options), "fig")
    if series.mark == "area" and series.opacity == 1:
        site.script.add("fig.for_each_trace(lambda trace: trace.update(fillcolor=trace.line.color))")
    if (update := call("fig.update_traces", **changes)).items:
        site.script.add(update)
    return titles


def _options(site: Site) -> tuple[Options, Options]:
    """The keywords of the call, and those that it has to leave to `update_traces`."""
    series = site.series
    lying = amounts.lying(site)
    if series.mark == "pie":
        return {}, amounts.pie_look(site)
    if series.mark in ("bar", "histogram"):
        mode = site.sheet.bar_mode if site.sheet.bar_mode != "relative" and len(site.panel.series) > 1 else None
        own = {"barmode": mode} | ({"nbins": BINS} if series.mark == "histogram" else lying)
        width = (
            site.rounded(series.width * site.spacing)
            if series.width and site.slot.count == 1 and series.mark == "bar"
            else None
        )
        return own, amounts.solid(site, colour=False) | amounts.bar_labels(site) | {"width": width}
    if series.mark in ("box", "violin"):
        overlaid = {f"{series.mark}mode": "overlay"} if site.slot.count < len(site.panel.series) else {}
        hollow = series.filled is False or (series.filled is None and series.mark == "box")
        return lying | overlaid | ({"points": False} if series.mark == "violin" else {}), {
            "fillcolor": "white" if hollow else None
        }
    if series.mark == "area":
        own = lying | {"groupnorm": "percent" if series.percent else None}
        return own, {} if series.stacked else {
            "stackgroup": Raw("None"),
            "fill": "tozerox" if series.lying else "tozeroy",
        }
    printed = curves.labelled(
        site, "markers" if series.mark == "point" else "lines+markers" if series.marker else "lines"
    )
    changes = (printed if len(printed) > 1 else {}) | {"marker_symbol": site.symbol()}
    if series.mark == "point":
        return {"opacity": site.opacity}, changes | {"marker_size": series.width and round(series.width * 4 / 3, 1)}
    own = {
        "markers": bool(series.marker) or None,
        "line_shape": ("vh" if series.lying else "hv") if series.mark == "step" else None,
    }
    return own, changes | {"line_dash": DASHES[series.dash], "line_width": series.width, "opacity": site.opacity}


def _headings(site: Site) -> dict[str, str]:
    series, panel = site.series, site.panel
    legend = panel.legend or site.sheet.figure.legend
    place = (
        "category" if series.mark == "pie" else {"category": "category", "date": "date"}.get(site.along.scale, "place")
    )
    words = {
        "place": site.along.label or place,
        "value": (site.along if observed(series) else site.across).label or "amount",
        "series": (legend and legend.title) or "series",
        "shade": (panel.colour_bar and panel.colour_bar.label) or "shade",
    }
    if observed(series):
        del words["place"]
    return dict(zip(words, distinct(map(plain, words.values())), strict=True))


def _cells(series: Series, name: str) -> Any:
    return in_runs([plain(cell) if isinstance(cell, str) else cell for cell in getattr(series.data, name)])


def _frame(columns: dict[str, Any]) -> Code:
    return Code(
        "pd.DataFrame({", tuple((f"{literal(head)}: ", literal(cells)) for head, cells in columns.items()), "})"
    )
