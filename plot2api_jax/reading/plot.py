"""One plot area as its marks are read: pixels, masks, scales and words, all from its own top left corner."""

import dataclasses
import functools
from collections.abc import Collection, Sequence

import cv2
import numpy as np
from jaxtyping import Bool

from plot2api_jax.figure.parts import MARKS
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.legends import Entry
from plot2api_jax.reading.scales import Scale
from plot2api_jax.reading.scene import Pixels, Plane, Scene
from plot2api_jax.reading.words import Word


@dataclasses.dataclass
class Shades:
    """A colour bar: its colours from one end to the other, and the scale along it."""

    colours: np.ndarray
    scale: Scale


@dataclasses.dataclass(eq=False)
class Plot:
    """Places run across and values up or down. `turned` gives the same for marks that lie."""

    scene: Scene
    box: Box
    across: Scale
    down: Scale
    words: list[Word]  # in the scene's pixels: see `place_of`
    entries: list[Entry]
    covered: list[Box]  # by legends and insets
    named: Collection[str] = ()  # the marks that the adapter sees
    second: Scale | None = None
    second_colour: Colour | None = None  # of the second axis's words
    shades: Shades | None = None
    lying: bool = False
    inks: list[Colour] = dataclasses.field(default_factory=list)  # of the strokes that have been read
    _masks: dict[str, Plane] = dataclasses.field(default_factory=dict)

    def turned(self) -> Plot:
        return dataclasses.replace(self, across=self.down, down=self.across, second=None, lying=not self.lying)

    def _upright(self, plane: np.ndarray) -> np.ndarray:
        return cv2.transpose(plane) if self.lying else plane

    @functools.cached_property
    def pixels(self) -> Pixels:
        return self._upright(self.scene.pixels[self.box.slices])

    @property
    def height(self) -> int:
        return self.pixels.shape[0]

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    @property
    def cell(self) -> float:
        return self.scene.cell

    def mask(self, part: str) -> Plane:
        if part not in self._masks:
            plane = self._masks[part] = self.scene.mask(part, self.box)
            for box in self.covered if part in MARKS else ():
                if box.shared(self.box):
                    plane[box.moved(-self.box.left, -self.box.top).slices] = 0
        return self._masks[part].T if self.lying else self._masks[part]

    def any_of(self, *parts: str) -> Plane:
        return np.minimum(functools.reduce(np.add, map(self.mask, parts)), 1)

    def pool(self, name: str, parts: Sequence[str]) -> None:
        """Moves the parts' masks into one."""
        total = self.any_of(*parts)  # the plot is not turned yet
        if name != "filled":
            self._masks.update(dict.fromkeys(parts, np.zeros_like(total)))
        self._masks[name] = total

    def boost(self, part: str) -> None:
        """The adapter names this mark, so the likeliest places are it, however faint the mask is."""
        plane = self.mask(part)
        self._masks[part] = np.minimum(plane * np.clip(0.75 / max(np.percentile(plane[::2, ::2], 99.7), 0.01), 1, 3), 1)

    def erase(self, rows: slice) -> None:
        """Takes a level line out of the masks of strokes."""
        for part in ("line", "error", "reference"):
            self.mask(part)[rows] = 0

    def amount(self, part: str, sure: float = 0.5) -> float:
        """How many cells of the masks the part covers."""
        return int(np.count_nonzero(self.mask(part) > sure)) / self.cell**2

    def weight(self, part: str) -> float:
        """Like `amount`, with each cell counting by how likely it is."""
        some = self.mask(part)[::2, ::2]
        return float(some[some > 0.1].sum()) * 4 / self.cell**2

    def place_of(self, box: Box) -> Box:
        """A box of the scene, in the plot's own pixels."""
        own = box.moved(-self.box.left, -self.box.top)
        return own.turned() if self.lying else own

    @functools.cached_property
    def lettered(self) -> Bool[np.ndarray, "height width"]:
        """Where words, legends and insets hide the marks."""
        return self._within([*(word.box for word in self.words if word.angle % 90 == 0), *self.covered], 1)

    @functools.cached_property
    def veiled(self) -> Bool[np.ndarray, "height width"]:
        """Where a legend or an inset may lie over the marks, with its margin."""
        return self._within(self.covered, 3 * self.cell)

    def _within(self, boxes: Sequence[Box], margin: float) -> Bool[np.ndarray, "height width"]:
        inside = np.zeros(self.pixels.shape[:2], bool)
        for box in boxes:
            if box.shared(self.box):
                inside[self.place_of(box).grown(margin).slices] = True
        return inside

    @functools.cached_property
    def wordy(self) -> Bool[np.ndarray, "height width"]:
        """Like `lettered`, with the words that were seen but not read."""
        return self.lettered | (self._upright(self.scene.lettering[self.box.slices]) > 0.5)

    @functools.cached_property
    def paper(self) -> Colour:
        marks = sum(
            self.scene.coarse(part) for part in ("bar", "lying_bar", "wedge", "area", "cells", "box", "violin", "strip")
        )
        size = self.scene.pixels.shape[1::-1]
        clear = cv2.resize(marks, size, interpolation=cv2.INTER_NEAREST)[self.box.slices][::2, ::2] < 0.2
        pixels = self.scene.pixels[self.box.slices][::2, ::2].reshape(-1, 3).compress(clear.ravel(), axis=0)
        # A pale fill that the mask misses can outnumber the paper, which is mostly the whole figure's.
        if clear.mean() < 0.02 or (colours.apart(pixels[::7], self.scene.paper) < 3).mean() > 0.25:
            return self.scene.paper
        return colours.commonest(pixels)

    @functools.cached_property
    def behind(self) -> Pixels:
        """What each pixel would show without the strokes and markers on it."""
        fills = self.any_of("bar", "lying_bar", "area", "strip", "violin", "box") > 0.3
        found = np.tile(self.paper.astype(np.uint8), (self.width, 1))[None].repeat(self.height, axis=0)
        if fills.any():
            small = cv2.medianBlur(self.pixels[::2, ::2], 9)
            smooth = cv2.resize(small, self.pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
            cv2.copyTo(smooth, fills.astype(np.uint8), found)
        return found

    @property
    def zero(self) -> float:
        """The row that bars and areas rise from: that of 0, or else the side of the plot that is nearest to it."""
        return float(np.clip(self.down.pixel(0), 0, self.height))

    def names(self, seen: Sequence[Colour], keys: Sequence[str], dashes: Sequence[str] = ()) -> list[Entry | None]:
        """The legend's entry for each colour. `keys` are the kinds of key that suit the mark, best first."""
        costs = []
        for i, colour in enumerate(seen):
            for entry in self.entries:
                unlike = min(
                    float(colours.unlike(a, b, self.paper, 0.6))
                    for a, b in ((colour, entry.colour), (entry.colour, colour))
                )
                cost = unlike + 0.25 * float(colours.apart(colour, entry.colour))
                cost += 6 * keys.index(entry.key) if entry.key in keys else 22
                cost += 8 * bool(dashes and entry.key == "line" and entry.dash != dashes[i])
                costs.append((cost, i, self.entries.index(entry)))
        found: list[Entry | None] = [None] * len(seen)
        for cost, i, j in sorted(costs):
            if cost < 55 and not found[i] and not self.entries[j].used:
                found[i], self.entries[j].used = self.entries[j], True
        return found

    def on_second(self, seen: Sequence[Colour], *, alone: bool) -> list[bool]:
        """Which series the second axis measures: those in its colour, else all but the first family's first half."""
        if not self.second or not seen:
            return [False] * len(seen)
        if self.second_colour is not None:
            gaps = colours.apart(np.array(seen), self.second_colour)
            if gaps.min() < 70 and np.ptp(self.second_colour) > 30:
                return (gaps <= gaps.min() + 15).tolist()
        return [not alone or i >= (len(seen) + 1) // 2 for i in range(len(seen))]

    def ink_code(self, colour: Colour) -> str | None:
        """A sketch's pencil stands for no colour in particular."""
        return None if self.scene.sketched and np.ptp(colour) < 45 else colours.code(colour)
