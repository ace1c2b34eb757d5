"""Marks that are blocks: bars, histograms, spans and rectangles."""

from itertools import pairwise
from typing import Any

from plot2api_jax.figure.series import Numbers, Series
from plot2api_jax.writers.literals import Raw, call, number
from plot2api_jax.writers.matplotlib.group import Group, difference
from plot2api_jax.writers.matplotlib.labels import ink, is_labelled, label_bars, label_points
from plot2api_jax.writers.matplotlib.script import entries
from plot2api_jax.writers.stacks import GROUP_WIDTH

BINS = 20


def rounded(value: float, digits: int = 4) -> float:
    return float(f"{value:.{digits}g}")


def bar(g: Group) -> None:
    g.script.tell(g.first.origin)
    places = g.places(array=g.scene.slots[g.indices[0]].count > 1)
    lengths, bottom, rest = stack(g, len_of=places)
    places, width, align = side_by_side(g, places)
    errors = g.errors(lambda series: _tips(g, series))
    g.draw(
        g.side("bar", "barh"),
        places,
        lengths,
        *[width] * (width != GROUP_WIDTH),
        **{g.side("bottom", "left"): bottom, g.side("yerr", "xerr"): errors},
        capsize=3 if errors else None,
        ecolor=ink(g) if errors else None,
        align=align,
        **g.fill(g.colours()),
        label=g.label() or _names_of_colours(g),
        into="bars" * is_labelled(g),
    )
    if is_labelled(g):
        label_bars(g, inside=bool(bottom))
    for statement in rest:
        g.script.add(statement)


def side_by_side(g: Group, places: Raw, *, edges: bool = True) -> tuple[Raw, Any, str | None]:
    """The positions, the width and the alignment of bars or boxes that make room for those of other series."""
    slots = {id(series): g.scene.slots[index] for series, index in zip(g.series, g.indices, strict=True)}
    slot, unit = slots[id(g.first)], g.unit()
    whole = rounded(slot.thickness(g.first.width) * slot.count * unit)
    in_turn = [(s.index, s.count) for s in slots.values()] == [(i, len(slots)) for i in range(len(slots))]
    if g.many and in_turn and len({series.width for series in g.series}) == 1:
        g.share("width", f"{number(whole)} / len({g.lead})")
        step = "i" if edges else "(i + 0.5)"
        return Raw(f"{places} - {number(whole / 2)} + {step} * width"), Raw("width"), "edge" if edges else None
    width = g.option("width", lambda s: rounded(slots[id(s)].thickness(s.width) * unit))
    offset = g.option("offset", lambda s: rounded(slots[id(s)].offset(s.width) * unit), 0)
    if isinstance(offset, float):
        return Raw(f"{places} {'-' if offset < 0 else '+'} {number(abs(offset))}"), width, None
    return Raw(f"{places} + {offset}") if offset else places, width, None


def is_whole_stack(g: Group) -> bool:
    """Whether the group is all of its stack, with the same places, so that the script can do the stacking."""
    first = g.first
    kin = [
        s
        for s in g.panel.series
        if s.stacked and (s.mark, s.lying, s.second_axis) == (first.mark, first.lying, first.second_axis)
    ]
    same = all((s.data.place, s.data.start) == (first.data.place, first.data.start) for s in g.series)
    return first.stacked and g.many and len(kin) == len(g.series) and same


def extent(g: Group, series: Series) -> tuple[list[float], Numbers]:
    return next(g.scene.extents[index] for index, s in zip(g.indices, g.series, strict=True) if s is series)


def stack(g: Group, len_of: str) -> tuple[Raw, Raw | None, list[str]]:
    """The lengths of a series' marks, where they start, and the statements that then raise the stack."""
    if not is_whole_stack(g):
        scaled = (lambda s: [v and rounded(v) for v in extent(g, s)[1]]) if g.first.percent else None
        lengths = g.values(scaled)
        if g.has("base") or any(any(extent(g, series)[0]) for series in g.series):
            return lengths, g.column("base", "bases", of=lambda s: [rounded(b, 12) for b in extent(g, s)[0]]), []
        return lengths, None, []
    lengths = g.values()
    numbers = [value for series in g.series for value in series.data.value]
    gaps, negative = None in numbers, any(value and value < 0 for value in numbers)
    if g.first.percent:
        g.before(total_of(g), "total")
        g.script.add(f"100 * np.array({lengths}) / total", "shares")
        lengths = Raw("shares")
    if negative and g.first.mark == "bar":
        g.before(f"np.zeros((2, len({len_of})))", "below, above")
        rises = [f"below += np.fmin({lengths}, 0)", f"above += np.fmax({lengths}, 0)"]
        return lengths, Raw(f"np.where(np.less({lengths}, 0), below, above)"), rises
    g.before(f"np.zeros(len({len_of}))", "bottom")
    return lengths, Raw("bottom"), [f"bottom += np.nan_to_num({lengths})" if gaps else f"bottom += {lengths}"]


def total_of(g: Group) -> str:
    """Source for the size of a whole stack at each place."""
    rows = f"list({g.lead}.values())" if g.keys else str(g.lead)
    places = list(zip(*(series.data.value for series in g.series), strict=True))
    numbers = [value for place in places for value in place]
    rows = f"np.abs({rows})" if any(value and value < 0 for value in numbers) else rows
    total = f"np.{'nansum' if None in numbers else 'sum'}({rows}, axis=0)"
    return total if all(map(any, places)) else f"np.maximum({total}, 1e-300)"


def _tips(g: Group, series: Series) -> Numbers:
    """What a bar's error bar is measured from: its end on the axis if that lies within, and otherwise its value."""
    data = series.data
    tips = [None if v is None else rounded(base + v, 12) for base, v in zip(*extent(g, series), strict=True)]
    rows = [row for row in zip(data.low, tips, data.high, strict=True) if None not in row]
    return tips if data.base or all(low <= tip <= high for low, tip, high in rows) else data.value  # type: ignore[operator]


def _names_of_colours(g: Group) -> Raw | None:
    """A lone series of many colours puts its places in the legend."""
    data = g.first.data
    if not (g.scene.has_legend and data.colour and len(g.panel.series) == 1 and isinstance(data.place[0], str)):
        return None
    g.scene.named.add(g.ax)
    return g.column("place", "names", of=lambda s: entries(s.data.place), shared=True)


def histogram(g: Group) -> None:
    if not g.has("start"):
        _count(g)
        return
    if not all(map(adjoin, g.series)):
        _loose_bins(g)
        return
    edges = g.column("start", "edges", of=edges_of, shared=True)
    edges = Raw(f"np.radians({edges})") if g.scene.polar else edges
    counts, bottom, rest = stack(g, len_of=f"{edges}[1:]")
    orientation = g.side(None, "horizontal")
    if g.first.variant == "polygon":
        g.script.add(f'np.convolve({edges}, [0.5, 0.5], "valid")', "positions")
        tops = Raw(f"np.add({bottom}, {counts})") if bottom else counts
        g.draw("plot", *g.xy(Raw("positions"), tops), **g.stroke(), marker=g.marker(), label=g.label())
        label_points(g, "positions", tops)
    elif g.first.variant == "outline":
        tops = Raw(f"np.add({bottom}, {counts})") if bottom else counts
        look = g.fill(face="facecolor") | {"fill": True} if g.first.filled else g.stroke()
        base = Raw(f"np.array({bottom})") if bottom and g.first.filled else None
        g.draw("stairs", tops, edges, baseline=base, orientation=orientation, **look, label=g.label())
    else:
        apart = g.has("colour")
        g.draw(
            "hist",
            Raw(f"{edges}[:-1]"),
            bins=edges,
            weights=counts,
            bottom=bottom and Raw(f"np.array({bottom})"),
            **_bin_look(g),
            into="*_, bars" * (apart or is_labelled(g)),
        )
        if apart:
            with g.each(bar="bars", color=g.column("colour", "colors")):
                g.script.add("bar.set_facecolor(color)")
        if is_labelled(g):
            label_bars(g, inside=bool(bottom))
    for statement in rest:
        g.script.add(statement)


def edges_of(series: Series) -> list:
    return [*series.data.start, series.data.end[-1]]


def adjoin(series: Series) -> bool:
    """Whether each bin starts where the last one ends."""
    return series.data.start[1:] == series.data.end[:-1] and all(a < b for a, b in pairwise(edges_of(series)))


def _bin_look(g: Group) -> dict[str, Any]:
    share = g.option("width", lambda s: s.width if s.width and s.width < 1 else None)
    return {"orientation": g.side(None, "horizontal"), "rwidth": share, **g.fill(), "label": g.label()}


def _loose_bins(g: Group) -> None:
    g.remark("These bins do not adjoin, so they are drawn as bars.")
    starts = g.column("start", "starts", shared=True)
    counts, bottom, rest = stack(g, len_of=starts)
    _blocks(g, starts, counts, bottom)
    for statement in rest:
        g.script.add(statement)


def _count(g: Group) -> None:
    """A histogram of observations."""
    values, bins = g.values(), BINS
    observed = f"np.concatenate(list({g.lead}.values()))" if g.keys else f"np.concatenate({g.lead})"
    if g.along.scale == "log" and all(value > 0 for s in g.series for value in s.data.value):  # type: ignore[operator]
        g.before(f"10 ** np.histogram_bin_edges(np.log10({observed if g.many else values}), {BINS})", "bins")
        g.before("bins[[0, -1]] *= 1 - 1e-9, 1 + 1e-9  # rounding must not leave out the extremes")
        bins = Raw("bins")  # type: ignore[assignment]
    elif g.many:
        g.before(f"np.histogram_bin_edges({observed}, {BINS})", "bins")
        bins = Raw("bins")  # type: ignore[assignment]
    if g.first.variant == "polygon":
        g.script.add(call("np.histogram", values, bins), "counts, at")
        g.draw("plot", *g.xy(Raw("(at[:-1] + at[1:]) / 2"), Raw("counts")), **g.stroke(), label=g.label())
        return
    stacked = g.first.stacked and g.many
    weights = None
    if stacked:
        g.before(f"np.zeros({BINS})", "bottom")
    if stacked and g.first.percent:
        g.before(f"np.histogram({observed}, bins)[0]", "total")
        weights = Raw(f"100 / total[np.digitize({values}, bins[1:-1])]")
    if g.first.variant == "outline":
        look = {"orientation": g.side(None, "horizontal"), "histtype": "step", **g.stroke(), "label": g.label()}
    else:
        look = _bin_look(g)
    labelled = bool(g.first.value_format) and g.first.variant != "outline"
    into = f"{'counts' if stacked else '_'}, _, {'bars' if labelled else '_'}" * (stacked or labelled)
    g.draw("hist", values, bins=bins, weights=weights, bottom=Raw("bottom") if stacked else None, **look, into=into)
    if labelled:
        label_bars(g, inside=stacked, words=False)
    if stacked:
        g.script.add("bottom = bottom + counts")


def span(g: Group) -> None:
    places = g.places()
    starts, ends = g.column("low", "starts"), g.column("high", "ends")
    thickness = rounded((g.first.width or GROUP_WIDTH) * g.spacing())
    if not g.first.lying or is_labelled(g):
        lengths = Raw(f"np.subtract({ends}, {starts})")
        look = g.fill(g.colours()) | {"label": g.label(), "into": "bars" * is_labelled(g)}
        g.draw(g.side("bar", "barh"), places, lengths, thickness, **{g.side("bottom", "left"): starts}, **look)
        if is_labelled(g):
            label_bars(g, inside=True)
        return
    apart = {"color": g.colours()} if g.first.data.colour or g.first.data.shade else {}
    look, label = g.fill(Raw("color") if apart else None, face="facecolor"), g.label()
    with g.each(at=places, start=starts, end=ends, **apart):
        extents = [(Raw("start"), Raw("end - start"))], (Raw(f"at - {number(thickness / 2)}"), thickness)
        g.draw("broken_barh", *extents, **look, into="blocks" if label else "")
    if label:
        g.script.add(call("blocks.set_label", label))


def rectangle(g: Group) -> None:
    starts = g.column("start", "starts")
    lows, highs = g.column("low", "lows"), g.column("high", "highs")
    _blocks(g, starts, Raw(f"np.subtract({highs}, {lows})"), lows)


def _blocks(g: Group, starts: Raw, lengths: Raw, bottom: Raw | None) -> None:
    widths = g.column("end", "widths", of=lambda s: list(map(difference, s.data.end, s.data.start, strict=True)))
    if g.scene.polar:
        starts, widths = Raw(f"np.radians({starts})"), Raw(f"np.radians({widths})")
    look = g.fill(g.colours()) | {"label": g.label(), "into": "bars" * is_labelled(g)}
    g.draw(g.side("bar", "barh"), starts, lengths, widths, **{g.side("bottom", "left"): bottom}, align="edge", **look)
    if is_labelled(g):
        label_bars(g, inside=True)
