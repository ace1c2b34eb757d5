"""Legends: each entry's name, and the look of its key."""

import dataclasses
from collections.abc import Sequence
from typing import Literal

import numpy as np

from plot2api_jax.figure.series import Dash
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import Box, around, clusters, stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.scene import Scene
from plot2api_jax.reading.strokes import dash_of
from plot2api_jax.reading.words import Word


@dataclasses.dataclass(eq=False)
class Entry:
    """A `label` has no key: it is a name written beside its series, in the series' colour."""

    name: str
    box: Box
    colour: Colour
    key: Literal["patch", "line", "marker", "label"]
    dash: Dash = "solid"
    used: bool = False

    @property
    def size(self) -> float:
        return self.box.height / (self.name.count("\n") + 1)


@dataclasses.dataclass(eq=False)
class Key:
    """One legend."""

    entries: list[Entry]
    box: Box
    title: str = ""

    @property
    def columns(self) -> int:
        rows = clusters((entry.box.top for entry in self.entries), 0.5 * min(e.box.height for e in self.entries))
        return max(map(len, rows))


def find_legends(scene: Scene, words: Sequence[Word]) -> list[Key]:
    entries: list[Entry] = []
    headings = []
    size = float(np.median([word.size for word in words if word.role == "entry"] or [1]))
    for word in words:
        within = scene.mask("legend", word.box).mean() > 0.6
        before = word.box._replace(left=word.box.left - 3 * word.size, right=word.box.left)
        keyed = word.box.left > 1 and np.percentile(scene.mask("key", before), 85) > 0.35 and "tick" not in word.role
        if word.angle or not (word.role == "entry" or keyed or (within and word.role != "title")):
            headings += [word] * bool(within and word.role == "title")
            continue
        entry = _entry(scene, word, words, size if size > 1 else word.size)
        above = [
            e for e in entries if abs(e.box.left - word.box.left) < size and -size < word.box.top - e.box.bottom < size
        ]
        if entry.key == "label" and above:  # a second line
            above[-1].name, above[-1].box = f"{above[-1].name}\n{word.text}", around([above[-1].box, word.box])
        elif entry.key == "label" and within:
            headings.append(word)
            continue
        elif entry.key == "label" and word.role != "entry":
            continue
        else:
            entries.append(entry)
        word.used = True
    keys = [
        Key(group, around(entry.box for entry in group).grown(1.5 * size, 0).moved(-1.5 * size, 0))
        for group in _groups(entries, size)
    ]
    for word in headings + [word for word in words if word.role == "title" and word.size < 1.3 * size]:
        for key in keys:
            over = word.box.gaps(key.box)[0] < 0 and -0.5 * size < key.box.top - word.box.bottom < 1.6 * size
            beside = word in headings and word.box.distance(key.box) < 2 * size
            if not (key.title or word.used) and (
                beside or (over and word.box.width < 1.3 * key.box.width and key.columns == 1)
            ):
                key.title, word.used = word.text, True
    return keys


def _groups(entries: Sequence[Entry], size: float) -> list[list[Entry]]:
    """Entries that follow one another down or across, each group in the order of its columns."""
    groups: list[list[Entry]] = []
    for entry in entries:

        def follows(other: Entry, entry: Entry = entry) -> bool:
            across, down = entry.box.gaps(other.box)
            return (across < 0 and down < 2.5 * size) or (down < 0 and across < 13 * size)

        near = [group for group in groups if any(map(follows, group))]
        groups = [group for group in groups if group not in near] + [[entry, *(e for group in near for e in group)]]
    return [
        [
            entry
            for column in clusters((entry.box.left for entry in group), size)
            for entry in sorted((group[i] for i in column), key=lambda entry: entry.box.top)
        ]
        for group in groups
    ]


def _entry(scene: Scene, word: Word, words: Sequence[Word], size: float) -> Entry:
    """The key is the ink to the left of the name."""
    box = word.box
    before = [other.box.right for other in words if other.box.right < box.left and other.box.gaps(box)[1] < 0]
    left = max(box.left - 5 * size, *(right + 0.3 * size for right in before), 0)
    room = Box(left, max(box.y - 0.75 * size, 0), max(box.left - 2, 1), box.y + 0.75 * size)
    crop = scene.pixels[room.slices]
    paper = colours.commonest(scene.pixels[box.grown(2).slices])
    likely = scene.mask("key", room)[: len(crop), : crop.shape[1]]
    ink = (colours.apart(crop, paper) > 14) & (likely.max(0) > min(0.3, 0.5 * likely.max()))
    spans = stretches(ink.any(0), 0.7 * size)
    if not spans or likely.max() < 0.12:
        return Entry(word.text, box, word.colour, "label")
    start, end = max(spans, key=lambda span: likely[:, span[0] : span[1]].sum())
    ink, crop = ink[:, start:end], crop[:, start:end]
    heights = ink.sum(0)
    tall = heights > 0.5 * size
    if end - start > 1.5 * size and tall.mean() < 0.75:
        thin = ink & ~tall
        colour = colours.strongest(crop[thin if thin.sum() > size else ink], paper)
        return Entry(word.text, box, colour, "line", dash_of(heights > 0, float(np.median(heights[heights > 0]))))
    rows = np.flatnonzero(ink.any(1))
    body = ink[rows[0] : rows[-1] + 1]
    square = tall.mean() >= 0.75 and (end - start > 1.5 * size or body.mean() > 0.9)
    inner = crop[rows[0] : rows[-1] + 1][
        len(body) // 5 : len(body) - len(body) // 5, (end - start) // 6 : end - start - (end - start) // 6
    ]
    colour = colours.commonest(inner)
    if colours.apart(colour, paper) < 10 and not (square and not scene.sketched):  # hollow
        colour = colours.strongest(crop[ink], paper)
    return Entry(word.text, box, colour, "patch" if square else "marker")
