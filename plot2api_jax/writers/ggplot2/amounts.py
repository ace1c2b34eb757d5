"""Geoms for marks that stand at places: bars, pies, boxes, violins, intervals and their labels."""

from typing import Any

from plot2api_jax.writers.ggplot2.site import Geom, Options, Site
from plot2api_jax.writers.ggplot2.syntax import NA, call, formatted
from plot2api_jax.writers.literals import Raw
from plot2api_jax.writers.pies import radii
from plot2api_jax.writers.shades import is_dark
from plot2api_jax.writers.stacks import GROUP_WIDTH

COLUMN_WIDTH = 0.9  # ggplot2's


def solid(site: Site) -> tuple[Options, Options]:
    """The look of a shape with an outline."""
    aes, options = site.look("colour", "alpha")
    return aes, options | ({"fill": NA} if site.series.filled is False else {})


def is_column(site: Site) -> bool:
    """Whether `geom_col`, which rises from 0 (or from 1 on a log axis), draws these bars."""
    across = site.across
    rises = across.axis.scale == "linear" or (across.log and across.floor <= 1 < site.least("value"))
    return rises and not site.series.second_axis and "base" not in site.frame


def can_dodge(site: Site) -> bool:
    """`geom_text` has no orientation, so it is dodged along y only if that axis is discrete."""
    astray = site.series.lying and site.label() and not (site.worded and site.along.levels)
    return is_column(site) and not astray


def bar(site: Site) -> list[Geom]:
    series, frame, slot = site.series, site.frame, site.layer.slots[0]
    share = min(series.width, 1.0) if series.width else None
    if not is_column(site):
        bases = [base or 0 for base in site.cells("base")] or [0.0] * len(site.cells("value"))
        least = min(base + (value or 0) for base, value in zip(bases, site.cells("value"), strict=False))
        top = Raw(f"{frame['base']} + {frame['value']}") if "base" in frame else frame["value"]
        bottom = site.value("base") if "base" in frame else site.across.constant(0)
        high = site.across.number(top, least)
        geoms = [_blocks(site, {"ymin": bottom, "ymax": high}, **site.gaps("value"))]
        middle = site.across.number(f"{frame['base']} + {frame['value']} / 2", least) if "base" in frame else None
        spots: Options = {"x": site.place, "y": middle or high}
        if site.layer.dodged:
            spots["group"] = site.key
        return geoms + _on_bars(site, spots, GROUP_WIDTH, inside=bool(middle))
    width = None
    if "offset" in frame:
        width = site.along.width((share or GROUP_WIDTH) * site.spacing / slot.count)
    elif share or (site.layer.dodged and not (site.worded and site.along.levels)):
        width = site.along.width((share or COLUMN_WIDTH) * site.spacing)
    position: Any = None
    if series.stacked:
        position = call("position_fill" if series.percent else "position_stack", reverse=True)
    elif site.layer.dodged and "offset" not in frame:
        position = _beside(site, share or COLUMN_WIDTH) if site.along.downward else "dodge"
    elif "offset" in frame or not site.worded or len(set(site.cells("place"))) < len(site.cells("place")):
        position = None if site.layer.facets and site.worded and "offset" not in frame else "identity"
    gaps = site.gaps("value") if site.layer.dodged else {}
    options = {"position": position, "width": width, **site.orientation(), **gaps}
    spots = site.xy | {"group": site.key if site.layer.dodged or series.stacked else None}
    above = _on_bars(site, spots, share or COLUMN_WIDTH, inside=series.stacked)
    return [site.geom("col", site.xy, solid(site), **options), *above]


def _beside(site: Site, share: float) -> Any:
    return site.dodge(share) if site.layer.dodged and "offset" not in site.frame else None


def _blocks(site: Site, ends: Options, **options: Any) -> Geom:
    half = min(site.series.width or GROUP_WIDTH, 1) * site.spacing / site.layer.slots[0].count / 2
    if (
        site.across.axis.scale == "linear"
        and not site.series.second_axis
        and site.frame.get("base" if site.series.mark == "bar" else "low")
    ):
        low, high = ends["ymin"], ends["ymax"]
        length = site.frame["value"] if "base" in site.frame else Raw(f"{high} - {low}")
        middle = f"{low} + {length} / 2" if "base" in site.frame else f"({low} + {high}) / 2"
        thick, long = ("height", "width") if site.series.lying else ("width", "height")
        aes = {"x": site.place, "y": Raw(middle), long: length}
        return site.geom("tile", aes, solid(site), **{thick: site.along.width(2 * half)}, **options)
    offset, order = site.frame.get("offset") or "", (1, -1) if site.along.downward else (-1, 1)
    sides = [site.along.moved(site.frame["place"], site.worded, side * half, offset) for side in order]
    return site.geom("rect", {"xmin": sides[0], "xmax": sides[1], **ends}, solid(site), **options)


def _on_bars(site: Site, spots: Options, share: float, inside: bool) -> list[Geom]:
    geoms, position = [], _beside(site, share)
    if "low" in site.frame:
        width = site.along.width(0.2 * site.spacing / (site.layer.slots[0].count if "offset" in site.frame else 1))
        aes = {"x": spots["x"], **site.ends(), "group": spots.get("group") if position else None}
        options = {"position": position, "width": width, **site.orientation(), **site.gaps("low", "high")}
        geoms.append(site.geom("errorbar", aes, **options))
    if site.series.stacked:
        position = call("position_fill" if site.series.percent else "position_stack", vjust=0.5, reverse=True)
    elif position and site.along.downward:
        # Text has no width of its own, and ggplot2 warns if it gets a negative one, so its groups are reversed instead.
        position, spots = site.dodge(-share), spots | {"group": Raw(f"-as.integer({site.key})")}
    white = inside and all(is_dark(series.colour) for series in site.layer.series)
    return geoms + labels(site, spots, inside=inside, position=position, colour="white" if white else None)


def labels(site: Site, spots: Options, inside: bool = False, **options: Any) -> list[Geom]:
    """The values, printed just beyond their marks or `inside` them."""
    label = site.label()
    if label is None:
        return []
    aes = spots | {"label": label}
    if not inside:
        name, beyond, before = ("hjust", -0.2, 1.2) if site.series.lying else ("vjust", -0.5, 1.5)
        if site.series.mark != "bar":
            options[name] = beyond * 2
        elif site.least("value") < 0:
            aes[name] = call("ifelse", Raw(f"{site.frame['value']} < 0"), before, beyond)
        else:
            options[name] = beyond
    if site.looks.scales.get("colour"):
        options["show__legend"] = False
    return [site.geom("text", aes, size=3, **options, **({} if site.series.stacked else site.gaps("value")))]


def span(site: Site) -> list[Geom]:
    return [_blocks(site, site.ends())]


def pie(site: Site) -> list[Geom]:
    """One ring, in a disc of radius 1."""
    outer, inner = radii(site.panel, site.series)
    series, frame = site.series, site.frame
    names = [str(place) for place in series.data.place]
    colours: list[Any] = list(series.data.colour) or [series.colour if len(names) == 1 else None] * len(names)
    site.looks.map("fill", dict(zip(names, colours, strict=True)), [name for name in names if name.strip()], "fill")
    middle = round((outer + inner) / 2, 4)
    aes = {"x": middle, "y": frame["value"], "fill": frame["place"]}
    options: Options = {"colour": series.outline, "alpha": series.opacity if series.opacity < 1 else None}
    stack = call("position_fill", reverse=True)
    geoms = [site.geom("col", aes, position=stack, width=round(outer - inner, 4), **options)]
    centred = call("position_fill", vjust=0.5, reverse=True)
    percent = f"100 * {frame['value']} / sum({frame['value']})"
    label = frame["label"] if "label" in frame else series.value_format and formatted(series.value_format, percent)
    words = [(middle if inner else round(0.62 * outer, 2), label)]
    if not site.looks.legend and any(map(str.strip, names)):
        if outer == 1:
            words.append((1.25, frame["place"]))
        else:
            words = [(middle, call("paste", frame["place"], label, sep="\n") if label else frame["place"])]
    for x, text in words:
        aes = {"x": x, "y": frame["value"], "label": text, "group": frame["place"]}
        if text and x < 1 and any(map(is_dark, colours)):
            geoms.append(site.geom("label", aes, position=centred, fill="white", size=3))
        elif text:
            geoms.append(site.geom("text", aes, position=centred, size=3))
    return geoms


def _grouped(site: Site) -> Options:
    """A box or violin for each place and series, which ggplot2 sees by itself only in words."""
    if site.worded and site.along.levels and "offset" not in site.frame and "colour" not in site.frame:
        return {}
    return {"group": call("interaction", site.frame["place"], site.key) if site.key else site.frame["place"]}


def _shaped(site: Site, default: float) -> tuple[tuple[Options, Options], Options]:
    """The look of boxes or violins, and the options that place them."""
    aes, options = site.look("colour", "alpha")
    by_hand = "offset" in site.frame
    if "group" in aes or _grouped(site):
        aes |= _grouped(site) or {"group": call("interaction", site.frame["place"], site.key)}
    share = min(site.series.width or (GROUP_WIDTH if by_hand else default), 1)
    width = site.along.width(share * site.spacing / (site.layer.slots[0].count if by_hand else 1))
    position = site.dodge(share) if site.layer.dodged and not by_hand else None
    if by_hand or not (site.worded and site.along.levels):
        orientation = {"orientation": "y" if site.series.lying else "x"}
        return (aes, options), {"position": position or "identity", "width": width, **orientation}
    return (aes, options), {"position": position, "width": width if width != default else None, **site.orientation()}


def box(site: Site) -> list[Geom]:
    if "q1" not in site.frame:
        look, options = _shaped(site, 0.75)
        return [site.geom("boxplot", site.xy, look, **options)]
    look, options = _shaped(site, 0.9)
    options["width"] = options["width"] or (None if site.layer.dodged else 0.6)
    if any(len(set(series.data.place)) < series.data.length for series in site.layer.all_series):
        look[0]["group"] = call("seq_along", site.frame["place"])
    five = {"ymin": "low", "lower": "q1", "middle": "value", "upper": "q3", "ymax": "high"}
    aes = {"x": site.place} | {aesthetic: site.value(column) for aesthetic, column in five.items()}
    geoms = [site.geom("boxplot", aes, look, stat="identity", **options)]
    share = min(site.series.width or (0.9 if site.layer.dodged else GROUP_WIDTH), 1)
    parts: list[Any] = []
    for index, series in enumerate(site.layer.all_series):
        slot = site.layer.slots[index % len(site.layer.slots)]
        pairs = zip(series.data.place, series.data.outliers, strict=False)
        rows = [(place, value) for place, own in pairs for value in own if value > 0 or not site.across.log]
        parts.append({"place": [place for place, _ in rows], "value": [value for _, value in rows]})
        if slot.count > 1:
            offset = (slot.index - (slot.count - 1) / 2) * share * site.spacing / slot.count
            parts[-1]["offset"] = [float(f"{offset:.4g}")] * len(rows)
    if any(part["place"] for part in parts):
        frame = site.data.table(site.panel, site.layer, parts, "outliers")
        outliers = Site(site.panel, site.layer, frame, site.along, site.across, site.looks, site.data)
        geoms.append(outliers.geom("point", outliers.xy))
    return geoms


def violin(site: Site) -> list[Geom]:
    look, options = _shaped(site, 0.9)
    return [site.geom("violin", site.xy, look, **options)]


def interval(site: Site) -> list[Geom]:
    variant, middle = site.series.variant, "value" in site.frame
    aes = {"x": site.place, **site.ends()}
    look, turned = site.look("linetype", "linewidth", "alpha"), site.orientation()
    if variant == "crossbar":
        y = site.value() if middle else site.value("low")
        options = {"width": site.along.width(0.5 * site.spacing), **turned, **(site.gaps("value") if middle else {})}
        return [site.geom("crossbar", aes | {"y": y}, look, **options)]
    if variant != "caps" and middle and not site.gaps("value"):
        return [site.geom("pointrange", aes | {"y": site.value()}, look, **turned)]
    caps = {"width": site.along.cap} if variant == "caps" else {}
    geoms = [site.geom("errorbar" if caps else "linerange", aes, look, **caps, **turned)]
    return geoms + ([site.geom("point", site.xy, site.look(), size=2, **site.gaps("value"))] if middle else [])


def stem(site: Site) -> list[Geom]:
    aes = site.xy | {"xend": site.place, "yend": site.across.constant(0)}
    heads = site.look("shape") if all(series.marker for series in site.layer.series) else site.look()
    geoms = [
        site.geom("segment", aes, site.look("linetype", "linewidth")),
        site.geom("point", site.xy, heads, size=2.5),
    ]
    return geoms + labels(site, site.xy)


def events(site: Site) -> list[Geom]:
    half = 0.4 * site.spacing
    sides = [site.along.moved(site.frame["place"], site.worded, side * half) for side in (-1, 1)]
    aes = {"x": sides[0], "y": site.value(), "xend": sides[1], "yend": site.value()}
    return [site.geom("segment", aes, site.look("linewidth", "alpha"))]
