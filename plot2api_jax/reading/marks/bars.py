"""Bars: which stand together, which rest on others, and how long each is."""

import dataclasses
import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series, Table
from plot2api_jax.reading import colours, numbers, printed, scales
from plot2api_jax.reading.marks import errors, fills
from plot2api_jax.reading.marks.blocks import Block
from plot2api_jax.reading.marks.columns import find_columns
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scales import Scale
from plot2api_jax.reading.words import Word


@dataclasses.dataclass(eq=False)
class Bar:
    block: Block
    near: float  # the rows of its two ends
    far: float
    level: int  # in its stack, from the base; negative on the other side of it
    floats: bool
    slot: int = 0  # its category
    side: int = 0  # which of those that stand side by side there
    word: Word | None = None


def read(plot: Plot, blocks: Sequence[Block]) -> list[Series]:
    columns = find_columns(plot, blocks)
    if not columns:
        return []
    base = find_base(plot, columns)
    stacks = [_stack(plot, column, base) for column in columns]
    centres = _place(plot, stacks)
    bars = [bar for stack in stacks for bar in stack]
    if (
        plot.down.numbered
        and abs(plot.down.pixel(0) - base) > plot.cell
        and np.mean([s[0].floats for s in stacks]) > 0.5
    ):
        base = np.nan  # the lowest of floating bars starts at the plot's side, which is not 0
    _read_labels(plot, bars, base)
    groups = _series(plot, bars)
    stacked = any(len(stack) > 1 for stack in stacks)
    sides = max(bar.side for bar in bars) + 1
    looks = [np.median([bar.block.colour for bar in group], axis=0) for group in groups]
    entries = plot.names(looks, ("patch", "marker"))
    lines = plot.amount("line") > 15 or plot.amount("centre") > 3
    seconds = [False] * len(groups) if lines or stacked else plot.on_second(looks, alone=True)
    spacing = float(np.min(np.diff(centres))) if len(centres) > 1 else plot.width / 1.1
    share = float(np.median([bar.block.box.width for bar in bars])) * sides / spacing
    found = []
    for group, entry, second in zip(groups, entries, seconds, strict=True):
        scale = plot.second if second and plot.second else plot.down
        # The description stacks or sets side by side, so a chart that does both places each bar itself.
        at = [bar.block.box.x if stacked and sides > 1 else centres[bar.slot] for bar in group]
        places = plot.across.at(at, may_dodge=stacked and sides > 1)
        data = Table(place=places, value=[_length(scale, bar, base) for bar in group])
        if any(bar.floats for bar in bars):
            data.base = [0.0 if bar.near == base else scale.value(bar.near) for bar in group]
        series = Series(mark="bar", data=data, origin=scale.origin, name=entry.name if entry else "", lying=plot.lying)
        series.stacked, series.second_axis = stacked, second
        width = round(float(np.clip(share / (sides if stacked else 1), 0.05, 1)) * 20) / 20
        series.width = None if 0.72 < width < 0.88 else width
        fills.dress(plot, series, [bar.block for bar in group])
        if not stacked:
            errors.add_to(plot, series, [(bar.block.box.x, bar.far) for bar in group], scale)
        printed.print_on(series, [bar.word for bar in group], _slack(plot, scale))
        found.append(series)
    return found


def _slack(plot: Plot, scale: Scale) -> float:
    return abs(scale.exact(0) - scale.exact(plot.height)) * (0.1 if plot.scene.sketched else 0.02)


def _length(scale: Scale, bar: Bar, base: float) -> float:
    start = 0.0 if bar.near == base else scale.exact(bar.near)
    return numbers.rounded(scale.exact(bar.far) - start, scale.step(bar.far))


def _reach(plot: Plot) -> float:
    """How far apart two ends may be and still meet."""
    return 2.5 * plot.cell if plot.scene.sketched else max(4.0, 0.9 * plot.cell)


def find_base(plot: Plot, columns: Sequence[Sequence[Block]]) -> float:
    """The row that bars start from. Without a scale it is the one that most of them touch, which becomes 0."""
    if plot.down.numbered and not plot.scene.sketched:
        return plot.zero
    ends = np.array([end for column in columns for block in column for end in (block.box.top, block.box.bottom)])
    outward = ends if plot.down.slope < 0 else -ends
    touching = (np.abs(ends[:, None] - ends) <= _reach(plot) / 2).sum(1)
    # Where two pieces meet there are two ends, and at the foot of a bar only one.
    support = np.minimum(touching, len(columns))
    if plot.scene.sketched:  # a hand's base line wanders, and few sketches have bars that hang
        support = np.maximum(support, len(columns) / 2) * np.where(outward > np.median(outward), 2, 1)
    base = float(np.median(ends[np.abs(ends - ends[np.lexsort((outward, support))[-1]]) <= _reach(plot) / 2]))
    if plot.down.numbered and abs(plot.zero - base) < 0.12 * plot.height:
        return base
    longest = max(np.abs(ends - base).max(), 1)
    slope = float(np.copysign(100 / longest, plot.down.slope))
    plot.down.kind, plot.down.slope, plot.down.offset = "relative", slope, -slope * base
    return base


def _stack(plot: Plot, column: Sequence[Block], base: float) -> list[Bar]:
    reach, rising = _reach(plot), np.sign(plot.down.slope)
    blocks: list[Block] = []
    for block in sorted(column, key=lambda block: block.box.top):
        last = blocks[-1] if blocks else None
        # A word, a legend or a line may cut one bar in two.
        cut = last and colours.apart(last.colour, block.colour) < 10 and not plot.scene.sketched
        if last and cut and not (abs(block.box.top - base) <= reach and abs(last.box.bottom - base) <= reach):
            blocks[-1] = last._replace(box=last.box._replace(bottom=max(block.box.bottom, last.box.bottom)))
        else:
            blocks.append(block)
    bars = []
    for sign in (1, -1):
        own = [block for block in blocks if ((block.box.y - base) * rising >= 0) == (sign > 0)]
        reached, floats = base, False
        for level, block in enumerate(sorted(own, key=lambda block: abs(block.box.y - base))):
            near, far = (block.box.top, block.box.bottom)[:: 1 if sign * rising > 0 else -1]
            meets = abs(near - reached) <= (0.12 * plot.height if plot.scene.sketched and len(column) == 1 else reach)
            floats = floats or not meets
            bars.append(Bar(block, reached if meets else near, far, level if sign > 0 else -level - 1, floats))
            reached = far
    return bars


def _place(plot: Plot, stacks: Sequence[Sequence[Bar]]) -> list[float]:
    """Sets each bar's slot and side, names the slots on the scale if they are categories, and gives their middles."""
    scale = plot.across
    boxes = [stack[0].block.box for stack in stacks]
    middles, width = np.array([box.x for box in boxes]), float(np.median([box.width for box in boxes]))
    gaps = np.array([b.left - a.right for a, b in itertools.pairwise(boxes)])
    tints = colours.group([stack[0].block.colour for stack in stacks], 45 if plot.scene.sketched else 14)
    slots = np.arange(len(stacks))
    if len(gaps) > 1 and gaps.min() < 0.45 * width and gaps.max() > gaps.min() + 0.3 * width:
        apart = np.r_[0, np.cumsum(gaps > gaps.min() + 0.3 * min(width, gaps.max() - gaps.min()))]
        sizes = np.bincount(apart)
        if len(set(tints)) > 1 or (np.ptp(sizes) == 0 and len(sizes) > 1):
            slots = apart
    ticks = np.array(scale.places)
    if len(ticks) > 1:
        nearest = np.abs(middles[:, None] - ticks).argmin(1)
        crowds = Counter(zip(nearest, tints, strict=True))
        together = np.diff(nearest) == 0
        close = (
            together.all() or not together.any() or np.median(gaps[together]) < max(0.7 * np.median(gaps[~together]), 2)
        )
        distinct = len(crowds) > 0.85 * len(stacks) and close
        if (
            distinct
            and len(set(nearest)) >= 0.7 * len(ticks)
            and np.abs(middles - ticks[nearest]).max() < 0.55 * scale.spacing
        ):
            slots = np.unique(nearest, return_inverse=True)[1]
    centres = [
        float(middles[slots == slot].min() + middles[slots == slot].max()) / 2 for slot in range(slots.max() + 1)
    ]
    for i, stack in enumerate(stacks):
        for bar in stack:
            bar.slot, bar.side = int(slots[i]), int((slots[:i] == slots[i]).sum())
    spacing = float(np.median(np.diff(centres))) if len(centres) > 1 else plot.width
    if len(ticks) < len(centres) and not scale.numbered:
        scale.part_labels(centres)
        ticks = np.array(scale.places)
    labels = [int(np.abs(ticks - centre).argmin()) if len(ticks) else -1 for centre in centres]
    if len(ticks) == len(centres):
        labels = list(range(len(ticks)))
    else:
        labels = [
            i if i >= 0 and abs(ticks[i] - centre) < 0.5 * spacing else -1
            for i, centre in zip(labels, centres, strict=True)
        ]
    if scale.kind in ("linear", "log", "date") and labels.count(-1) > 0.25 * len(labels):
        return centres
    # A category whose bars have no length still has its place.
    empty = [i for i in range(len(ticks)) if i not in labels and np.abs(ticks[i] - centres).min() > 0.7 * spacing]
    empty = [i for i in empty if scale.kind == "category" or centres[0] < ticks[i] < centres[-1]]
    listed = sorted([*zip(centres, labels, strict=True), *((ticks[i], i) for i in empty)])
    scale.name_places([scale.names[i].rstrip() if i >= 0 else "" for _, i in listed], [at for at, _ in listed])
    return centres


def _series(plot: Plot, bars: Sequence[Bar]) -> list[list[Bar]]:
    """Bars of one colour are a series, unless their position says more: when each bar has a colour of its own."""
    tints = colours.group([bar.block.colour for bar in bars], 45 if plot.scene.sketched else 14)
    stacked = _is_stacked(bars)
    most = max(Counter(bar.slot for bar in bars).values())
    keyed = sum(any(colours.apart(bar.block.colour, entry.colour) < 25 for bar in bars) for entry in plot.entries)
    by_colour = keyed >= max(2, 0.7 * len(set(tints))) or (most > 1 and len(set(tints)) <= most + 1)
    groups: dict[tuple, list[Bar]] = defaultdict(list)
    seen: Counter[tuple[int, int]] = Counter()
    for bar, tint in zip(bars, tints, strict=True):
        position = (bar.side, bar.level if stacked else 0)
        groups[(tint, seen[bar.slot, tint]) if by_colour else position].append(bar)
        seen[bar.slot, tint] += 1

    def order(group: list[Bar]) -> tuple[float, float]:
        levels = [bar.level if bar.level >= 0 else -bar.level - 1.5 for bar in group]
        return round(float(np.mean([bar.side for bar in group])), 1) * (most > 1), float(np.mean(levels))

    return sorted(groups.values(), key=order)


def _is_stacked(bars: Sequence[Bar]) -> bool:
    return max(Counter((bar.slot, bar.side) for bar in bars).values()) > 1


def _read_labels(plot: Plot, bars: Sequence[Bar], base: float) -> None:
    """Gives bars their words. Where there is no scale, the printed numbers make one."""
    scale = plot.down
    values = [_length(scale, bar, base) if scale.numbered else None for bar in bars]
    words = printed.beside(plot, [bar.block.box for bar in bars], values, _slack(plot, scale))
    for bar, word in zip(bars, words, strict=True):
        bar.word = word
    if scale.numbered:
        return
    read = [numbers.parse(word.text) if word else None for word in words]
    lengths = [abs(bar.far - bar.near) for bar in bars]
    known = [0.0, *(abs(number.value) if number else None for number in read)]
    slope, offset, agree = scales.fit(
        [0.0, *lengths], known, max(3, 0.02 * max(lengths)) * (4 if plot.scene.sketched else 1)
    )
    if slope > 0 and sum(agree[1:]) >= max(0.5 * sum(map(bool, read)), 1) and (agree[0] or not _is_stacked(bars)):
        slope = float(np.copysign(slope, scale.slope))
        scale.kind, scale.slope, scale.shown = "linear", slope, False
        scale.offset = offset * (not agree[0]) - slope * base
