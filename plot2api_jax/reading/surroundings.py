"""Which panel each word, legend and colour bar belongs to."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np

from plot2api_jax.reading import numbers
from plot2api_jax.reading.boxes import Box, around
from plot2api_jax.reading.layout import Layout
from plot2api_jax.reading.legends import Key
from plot2api_jax.reading.panels import Frame
from plot2api_jax.reading.words import Word, joined, paragraphs


@dataclasses.dataclass(eq=False)
class Surround:
    """A plot area or a colour bar, with its words by role. `y2_tick` and `y2_label` are those on its right."""

    box: Box
    words: dict[str, list[Word]] = dataclasses.field(default_factory=dict)
    keys: list[Key] = dataclasses.field(default_factory=list)
    bar: Surround | None = None

    def __getitem__(self, role: str) -> list[Word]:
        return self.words.setdefault(role, [])

    def take(self, role: str) -> Word | None:
        """The largest paragraph in that role."""
        found = paragraphs([word for word in self[role] if not word.used], 1.1)
        if not found:
            return None
        best = max(found, key=lambda word: word.box.area)
        for word in self[role]:
            word.used = word.used or word.box.shared(best.box) > 0
        return best


def surround(layout: Layout, words: Sequence[Word], keys: Sequence[Key]) -> tuple[dict[Frame, Surround], Surround]:
    """What surrounds each frame, and what belongs to the whole figure."""
    scene, frames = layout.scene, layout.frames
    own = {frame: Surround(frame.box) for frame in frames}
    main = [own[frame] for frame in frames if not frame.parent]
    whole = Surround(around(each.box for each in main))
    bars = [Surround(box) for box in layout.colour_bars]
    for bar in bars:
        min(
            main, key=lambda each: each.box.distance(bar.box) + 0.5 * bar.box.width * (each.box.x > bar.box.x)
        ).bar = bar
    for word in words:
        if not word.used:
            _check_role(word, [*own.values(), *bars])
    outside = [
        w
        for w in words
        if not w.used and w.role != "offset" and not any(each.box.holds(w.box.x, w.box.y) for each in main)
    ]
    for each in [*main, *bars] if not scene.sketched else ():
        if max(scene.mask(part, each.box).mean() for part in ("wedge", "polar", "space")) < 0.3:
            _line_up(each.box, outside)
    for word in sorted(words, key=lambda word: "tick" not in word.role):
        if not word.used:
            owner = _owner(word, list(own.values()), bars, main, whole)
            right = word.role.startswith("y_") and word.box.left > owner.box.x and owner not in bars
            owner[word.role.replace("y_", "y2_") if right else word.role].append(word)
    for key in keys:
        nearest = min(main, key=lambda each: (each.box.distance(key.box), abs(each.box.x - key.box.x)))
        overlapped = sum(
            each.box.gaps(key.box)[0] < -0.1 * key.box.width for each in main if not each.box.gaps(nearest.box)[1] > 0
        )
        beside = key.box.shared(nearest.box) < 0.5 * key.box.area
        shared = len(main) > 1 and beside and (overlapped > 1 or len(keys) == 1)
        (whole if shared else nearest).keys.append(key)
    _find_heading(main, whole)
    return own, whole


def _check_role(word: Word, owners: Sequence[Surround]) -> None:
    """Overrules the segmenter where the word's place or angle rules its role out."""
    inside = any(each.box.grown(-word.size).holds(word.box.x, word.box.y) for each in owners)
    if re.fullmatch(r"1e[-−]?\d{1,2}|[x×]10[-−]?\d", word.text) and not inside:  # noqa: RUF001
        word.role = "offset"
    elif (
        word.role in ("x_label", "title", "note")
        and abs(word.angle) == 90
        and not inside
        and not numbers.parse(word.text)
    ):
        beside = any(each.box.top < word.box.y < each.box.bottom for each in owners)
        word.role = "y_label" if beside else word.role


def _line_up(box: Box, words: Sequence[Word]) -> None:
    """Words that line up along a side of the box are its ticks, and a word that is centred beyond them is its label."""
    for role, gap, along in (
        ("y_tick", lambda word: box.left - word.box.right, 1),
        ("y_tick", lambda word: word.box.left - box.right, 1),
        ("x_tick", lambda word: word.box.top - box.bottom, 0),
    ):
        beside = [
            word for word in words if word.box.gaps(box)[along] < 0.3 * word.size and -0.3 * word.size < gap(word)
        ]
        near = [word for word in beside if gap(word) < 3 * word.size and not (along and abs(word.angle) == 90)]
        near = [word for word in near if gap(word) < min(map(gap, near)) + 1.3 * word.size]
        usual = np.median([gap(word) for word in near] or [0])
        ticks = [word for word in near if abs(gap(word) - usual) < 0.5 * word.size]
        known = sum("tick" in word.role for word in ticks)
        if len(ticks) < 2 or (len(ticks) < 3 and not known):
            continue
        for word in ticks:
            word.role = role if word.role != "title" or known > len(ticks) / 2 else word.role
        foot = max(word.box.bottom for word in ticks)
        for word in beside if not along else ():
            centred = abs(word.box.x - box.x) < 0.04 * box.width and -2 < word.box.top - foot < 1.2 * word.size
            wrapped = any(abs(word.box.x - tick.box.x) < word.size and word.size < 1.25 * tick.size for tick in ticks)
            if centred and not word.angle and (word.role == "note" or (word.role == "x_tick" and not wrapped)):
                word.role = "x_label"


def _owner(word: Word, plots: list[Surround], bars: list[Surround], main: list[Surround], whole: Surround) -> Surround:
    box = word.box

    def cost(each: Surround) -> float:
        across, down = np.maximum(each.box.gaps(box), 0)
        inside = each.box.holds(box.x, box.y)
        if word.role.startswith("y_"):
            # Words on the right are rarer than words on the left, and a label lies beyond the ticks.
            right = box.x > each.box.x
            ticks = each["y2_tick" if right and each not in bars else "y_tick"]
            if word.role == "y_label" and ticks:
                across = max(around(tick.box for tick in ticks).gaps(box)[0], 0)
            depth = min(box.x - each.box.left, each.box.right - box.x) * inside
            return (
                across
                + 4 * down
                + depth
                + word.size * (right and each not in bars) * (1 if ticks else 3 if word.role == "y_label" else 0.3)
            )
        if word.role.startswith("x_"):
            depth = min(box.y - each.box.top, each.box.bottom - box.y) * inside
            return (down + depth) * (3 if box.y < each.box.y else 1) + 4 * across + 0.01 * abs(box.x - each.box.x)
        if word.role == "title":
            return (
                abs(each.box.top - box.bottom) * (1 if box.y < each.box.y else 3)
                + 4 * across
                + 0.1 * abs(box.x - each.box.x)
            )
        return float(np.hypot(across, down)) + 1e-7 * each.box.area

    lying = word.role.startswith("x_")
    fitting = [bar for bar in bars if word.role[:2] in ("x_", "y_") and (bar.box.width > bar.box.height) == lying]
    owner = min([*plots, *fitting], key=cost)
    if word.role == "title" and len(main) > 1 and owner in main:
        spanned = sum(each.box.gaps(box)[0] < 0 for each in main if each.box.gaps(owner.box)[1] < 0)
        centred = abs(box.x - whole.box.x) < 0.5 * abs(box.x - owner.box.x) and box.bottom < whole.box.top
        return whole if centred or (spanned > 1 and box.bottom < whole.box.top) else owner
    return owner


def _find_heading(main: Sequence[Surround], whole: Surround) -> None:
    """Of two titles over one of several panels, the upper is the figure's."""
    for each in main if len(main) > 1 and not whole["title"] else ():
        titles = paragraphs(each["title"], 0.6)
        if len(titles) > 1 and titles[0].box.bottom < whole.box.top:
            whole["title"].extend(word for word in each["title"] if word.box.shared(titles[0].box))
            each["title"][:] = [word for word in each["title"] if word not in whole["title"]]
            return


def tick_labels(words: Sequence[Word], *, upright: bool) -> list[Word]:
    """In order along the axis, with the lines of each joined."""
    if not upright:
        return sorted(paragraphs(words, 0.9), key=lambda word: word.box.x)
    words = sorted(words, key=lambda word: word.box.y)
    if len(words) < 2 or sum(bool(numbers.parse(word.text)) for word in words) > len(words) / 2:
        return words
    steps, size = np.diff([word.box.y for word in words]), np.median([word.size for word in words])
    # A step to the next line of a label is small, both for the letters and beside the steps between labels.
    wrapped = (steps < 1.75 * size) & (steps < 0.78 * np.percentile(steps, 80))
    return [joined(list(part)) for part in np.split(np.array(words, object), np.flatnonzero(~wrapped) + 1)]
