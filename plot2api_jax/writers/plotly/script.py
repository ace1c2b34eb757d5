"""A figure as a plotly script: one call of plotly.express where that can draw it, and otherwise a trace a series."""

from collections.abc import Callable

from plot2api_jax.figure.description import Figure, Note, Panel, panels_of
from plot2api_jax.writers.literals import Raw, call, comment
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.script import Script, variables_in
from plot2api_jax.writers.names import Names
from plot2api_jax.writers.plotly import amounts, curves, express, fields, furniture
from plot2api_jax.writers.plotly.nearest import nearest
from plot2api_jax.writers.plotly.site import Sheet, Site
from plot2api_jax.writers.plotly.spots import Spot, lay_out
from plot2api_jax.writers.plotly.words import Options, part, plain
from plot2api_jax.writers.recast import count_bins
from plot2api_jax.writers.shades import is_dark
from plot2api_jax.writers.spans import observed
from plot2api_jax.writers.stacks import extents, slots

TRACES: dict[str, Callable[[Site], None]] = {
    **{mark: getattr(amounts, mark) for mark in ("bar", "histogram", "span", "rectangle", "pie", "box", "violin")},
    **{"interval": amounts.interval, "stem": amounts.stem, "events": amounts.events, "rug": amounts.events},
    **{mark: getattr(curves, mark) for mark in ("line", "area", "band", "polygon", "point", "text", "segment", "fit")},
    **{"step": curves.line, "arrows": curves.segment, "streamlines": curves.streamlines, "map": fields.regions},
    **{mark: getattr(fields, mark) for mark in ("heatmap", "contour", "surface", "bins", "density", "dots", "qq")},
}
PIXELS = 100  # to an inch
_IMPORTS = {
    "Counter": "from collections import Counter\n",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "px": "import plotly.express as px",
    "ff": "import plotly.figure_factory as ff",
    "go": "import plotly.graph_objects as go",
    "make_subplots": "from plotly.subplots import make_subplots",
    "stats": "from scipy import stats",
}
_LOCALS = "fig table x y at end step start slope spread curve levels counts flow trace middle far"


def write(figure: Figure) -> str:
    """The script of a settled figure."""
    script = Script()
    script.names = Names([*_LOCALS.split(), *_IMPORTS])
    remarks = {id(panel): nearest(panel) for panel in panels_of(figure)}
    sheet = _sheet(figure, script)
    files.read_table(script, figure)
    making, spots = lay_out(figure)
    sites = {id(spot): _sites(sheet, spot) for spot in spots}
    layout = _layout(sheet, spots)
    first = sites[id(spots[0])]
    titles: dict[str, str] = {}
    quick = len(spots) == 1 and express.suits(first)
    if quick:
        script.lines += map(comment, remarks[id(spots[0].panel)])
        titles = express.draw(first, {key: layout.pop(key) for key in ("title", "template", "width", "height")})
        layout |= dict.fromkeys(("barmode", "boxmode", "violinmode"))
    else:
        script.add(making, "fig")
        if len(figure.panels) > 1 and any(spot.kind == "polar" and spot.panel.title for spot in spots):
            script.add("fig.update_annotations(yshift=20)  # the titles, above the labels of a polar axis")
    for spot in spots:
        if not quick:
            script.lines += [""] * (len(spots) > 1) + list(map(comment, remarks[id(spot.panel)]))
            _draw(sheet, spot, sites[id(spot)])
        _furnish(sheet, spot, titles)
    script.lines += [""] * (len(spots) > 1)
    for words in figure.notes:
        script.add(furniture.note(None, words))
    layout |= _legends(sheet, spots, titles.get("legend"), quick)
    if (update := call("fig.update_layout", **layout)).items:
        script.add(update)
    script.add("fig.show()")
    body = "\n\n".join(filter(None, ["\n".join(script.data), "\n".join(script.lines)]))
    used = variables_in(body)
    return "\n".join(line for name, line in _IMPORTS.items() if name in used) + f"\n\n{body}\n"


def _sheet(figure: Figure, script: Script) -> Sheet:
    """plotly has one way of placing bars for a whole figure."""
    panels = list(panels_of(figure))
    flat = [panel for panel in panels if panel.projection == "cartesian"]
    bars = [[s for s in panel.series if s.mark in ("bar", "histogram", "span", "rectangle")] for panel in flat]
    every = [series for own in bars for series in own]
    grouped = any(slot.count > 1 for p in flat for s, slot in zip(p.series, slots(p), strict=True) if s.mark == "bar")
    overlaid = any(len([s for s in own if s.mark == "bar" or observed(s)]) > 1 for own in bars)
    mode = "relative" if any(s.stacked for s in every) else "overlay" if overlaid and not grouped else "group"
    sheet = Sheet(figure, script, mode, normed=bool(every) and all(series.percent for series in every))
    for panel, own in zip(flat, bars, strict=True):
        for series in own:
            # Only as plain bars can a histogram lie over others while bars elsewhere stand side by side or in stacks.
            if observed(series) and (
                (len(own) > 1 and not series.stacked and mode != "overlay") or panel.x.scale == "log"
            ):
                count_bins(series, series.data.value, panel.x.scale == "log" and min(series.data.value) > 0)  # type: ignore[type-var,operator]
    common = figure.legend is not None
    for panel in panels:
        named = any(s.name or s.mark == "pie" for s in panel.series) or any(line.name for line in panel.references)
        if named and panel.legend:
            number = len(set(sheet.legends.values()) - {"legend"}) + 1 + (common or "legend" in sheet.legends.values())
            sheet.legends[id(panel)] = f"legend{number if number > 1 else ''}"
        elif named and common:
            sheet.legends[id(panel)] = "legend"
    return sheet


def _sites(sheet: Sheet, spot: Spot) -> list[Site]:
    parts = zip(spot.panel.series, slots(spot.panel), extents(spot.panel), strict=True)
    return [Site(sheet, spot, series, slot, lengths) for series, slot, (_, lengths) in parts]


def _draw(sheet: Sheet, spot: Spot, sites: list[Site]) -> None:
    for site in sites:
        TRACES[site.series.mark](site)
    if not sites:
        # plotly draws no axes that have no trace.
        kind = {"polar": "scatterpolar", "scene": "scatter3d"}.get(spot.kind, "scatter")
        sheet.script.add(call(f"fig.add_{kind}", **spot.trace(), showlegend=False))


def _furnish(sheet: Sheet, spot: Spot, titles: dict[str, str]) -> None:
    panel = spot.panel
    calls = [furniture.reference(sheet, spot, line) for line in panel.references if spot.kind in ("xy", "polar")]
    notes = [*panel.notes, *([Note(text=panel.title, x=0.5, y=1.08)] if panel.title and spot.number > 1 else [])]
    for code in [*calls, *furniture.axes(spot, titles), *(furniture.note(spot, words) for words in notes)]:
        if code.items:
            sheet.script.add(code)


def _layout(sheet: Sheet, spots: list[Spot]) -> Options:
    figure, panels = sheet.figure, [spot.panel for spot in spots]
    titles = [plain(title) for title in (figure.title, panels[0].title if len(figure.panels) == 1 else "") if title]
    width, height = (max(round(PIXELS * side), 10) for side in figure.size) if figure.size else (None, None)
    background = next(filter(None, (panel.background for panel in panels)), None)
    modes = {
        f"{mark}mode": "group" if any(_side_by_side(panel, mark) for panel in panels) else None
        for mark in ("box", "violin")
    }
    return {
        "title": "<br>".join(titles) or None,
        "template": "simple_white",
        "width": width,
        "height": height,
        "barmode": sheet.bar_mode if sheet.bar_mode != "group" else None,
        "barnorm": "percent" if sheet.normed else None,
        **modes,
        "paper_bgcolor": figure.background,
        "plot_bgcolor": background or (figure.background if is_dark(figure.background) else None),
        "font_color": "white" if is_dark(figure.background) else None,
    }


def _side_by_side(panel: Panel, mark: str) -> bool:
    return any(slot.count > 1 and series.mark == mark for series, slot in zip(panel.series, slots(panel), strict=True))


def _legends(sheet: Sheet, spots: list[Spot], given_title: str | None, quick: bool) -> Options:
    series = [one for spot in spots for one in spot.panel.series]
    if not sheet.legends:
        unasked = (
            len(series) > 1 or any(s.mark in ("pie", "qq") for s in series) or any(s.panel.references for s in spots)
        )
        return {"showlegend": False if unasked else None}
    found: dict[str, Options] = {}
    for spot in spots:
        box = spot.panel.legend or sheet.figure.legend
        if box and id(spot.panel) in sheet.legends:
            found[sheet.legends[id(spot.panel)]] = furniture.legend(spot if spot.panel.legend else None, box)
    if given_title is not None:
        title = found["legend"]["title"]
        found["legend"]["title"] = None if title == given_title else title or Raw("None")
    # plotly hides a legend of one entry.
    few = not quick and len({entry for entry in sheet.listed if entry[0] in found and entry[1]}) <= len(found)
    return {"showlegend": few or None} | {
        key: value for name, own in found.items() for key, value in part(name, **own).items()
    }
