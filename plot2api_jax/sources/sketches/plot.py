"""One plot's place on the page, with its axes and legend."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from plot2api_jax.figure.parts import MARKS
from plot2api_jax.sources.sketches.calls import Calls
from plot2api_jax.sources.sketches.geometry import bounds, closed, rectangle, resample
from plot2api_jax.sources.sketches.hand import Hand
from plot2api_jax.sources.sketches.lettering import Writer
from plot2api_jax.sources.sketches.style import Colour

_TEXTURES = ("empty", "hatch", "scribble", "backhatch", "solid", "crosshatch")


class Plot:
    """Recipes draw in the unit square, y upwards, and add the calls for what they drew to `calls`."""

    def __init__(self, hand: Hand, writer: Writer, left: float, top: float, width: float, height: float) -> None:
        self.hand, self.writer, self.dice, self.style = hand, writer, hand.dice, hand.style
        self.left, self.top, self.width, self.height = left, top, width, height
        self.calls: set[Calls] = set()
        self.has_axes = False
        self._first_outline = len(hand.outlines)
        # Without a ruler, a whole drawing leans and bows, and not just its single strokes.
        looseness = 0 if self.style.ruled else self.style.sloppiness
        self._lean, self._bow = (
            self.dice.rng.normal(0, 0.016 * looseness, 2),
            self.dice.rng.normal(0, 2.2 * looseness, 2),
        )
        self._phases = self.dice.rng.uniform(0, 2 * np.pi, 2)

    def at(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """Page positions of points of the plot."""
        across, up = np.broadcast_arrays(x, y)
        offsets = np.stack([across * self.width, (1 - up) * self.height], axis=-1)
        waves = np.sin(np.stack([5 * across + 3 * up, 5 * across - 3 * up], axis=-1) + self._phases)
        return np.array([self.left, self.top]) + offsets + offsets[..., ::-1] * self._lean + waves * self._bow

    def box(self, left: float, bottom: float, right: float, top: float) -> np.ndarray:
        return self.at([left, left, right, right], [bottom, top, top, bottom])

    def cover_area(self, low: float = 0, high: float = 1) -> None:
        """Note that the plot area reaches from `low` to `high` in both directions."""
        border = resample(closed(rectangle(low, low, high, high)), (high - low) / 6.01)
        self.hand.cover("axes", self.at(*border.T))

    def finish(self) -> None:
        """A plot with no axes has the bounds of its marks for its area."""
        outlines = self.hand.outlines[self._first_outline :]
        if all(outline.part != "axes" for outline in outlines):
            self.hand.cover("axes", bounds(np.vstack([o.points for o in outlines if o.part in MARKS]), 3))

    def colour(self, series: int) -> Colour:
        return self.style.palette[series % len(self.style.palette)]

    def textures(self, count: int, empty: float = 0.42) -> list[str]:
        """A fill for each series: colours tell them apart where there are any, and patterns otherwise."""
        dice = self.dice
        mouse = self.style.tool == "mouse"
        if dice.chance(0.8 if mouse and empty else empty if count == 1 else empty / 2):
            return ["empty"] * count
        if self.style.colourful or count == 1:
            flat = 3 if self.style.tool == "tablet" else 0.7
            weights = {"hatch": 3, "scribble": 2.5, "solid": flat, "highlight": 2.5, "crosshatch": 0.3}
            return [dice.pick("scribble", "scribble", "hatch") if mouse else dice.weighted(weights)] * count
        first = dice.count(0, 2)
        return [_TEXTURES[(first + series) % len(_TEXTURES)] for series in range(count)]

    def axes(
        self,
        *,
        x_names: ArrayLike = (),
        y_names: ArrayLike = (),
        origin: tuple[float, float] = (0, 0),
        omit_y: float = 0.03,
        optional: bool = True,
    ) -> None:
        """Draw axes that cross at `origin`, with categories at the positions given and numbers elsewhere."""
        dice, hand = self.dice, self.hand
        if optional and dice.chance(0.16 if self.style.tool == "mouse" else 0.02) and origin == (0, 0):
            return
        self.has_axes = True
        self.cover_area(0, 1.035)
        overhang = dice.pick(0, 0, 0, 0.04)
        reach = np.linspace(-overhang, 1.035, 12)
        x_axis, y_axis = self.at(reach, origin[1]), self.at(origin[0], reach)
        drawn = [x_axis] if dice.chance(omit_y) else [x_axis, y_axis]
        if len(drawn) == 2 and origin == (0, 0) and dice.chance(0.07):
            hand.curve(np.vstack([y_axis[::-1], x_axis, self.at(1.035, 1.035), y_axis[-1]]))
        else:
            self._axis_lines(drawn, joined=origin == (0, 0) and not overhang)
        ticked, numbered = dice.chance(0.12 if self.style.tool == "mouse" else 0.45), dice.chance(0.5)
        self._x_scale(np.asarray(x_names), origin[1], ticked, numbered)
        if len(drawn) == 2:
            self._y_scale(np.asarray(y_names), origin[0], ticked, numbered and dice.chance(0.8))
        if dice.chance(0.04):
            for level in np.linspace(0.2, 0.95, dice.count(3, 5)):
                hand.line(self.at(0, level), self.at(1, level), (165, 165, 170), 0.5)

    def legend(self, count: int, *, textures: Sequence[str] = (), shapes: Sequence[str] = ()) -> None:
        """Sometimes add a key: swatches of `textures`, markers of `shapes`, or else short lines."""
        dice, hand = self.dice, self.hand
        if count < 2 or not self.style.wordy or not dice.chance(0.55):
            return
        pitch = self.writer.size * 1.25
        corner = self.at(dice.between(1.05, 1.12), dice.between(0.6, 1))
        if dice.chance(0.3):
            corner = self.at(dice.between(0.75, 0.95), 1.03) - (0, pitch * (count - 1))
        first_stroke, first_outline = len(hand.strokes), len(hand.outlines)
        for series, name in enumerate(self.writer.names(count)):
            x, y = corner[0], corner[1] + series * pitch
            swatch = rectangle(x, y - 6, x + 14, y + 6)
            hand.cover("key", swatch)
            if textures:
                hand.fill(swatch, textures[series], self.colour(series))
                hand.corners(closed(swatch), self.colour(series))
            elif shapes:
                hand.marker(np.array([x + 8, y]), shapes[series], 3.5, self.colour(series))
            else:
                hand.line((x - 3, y), (x + 16, y), self.colour(series))
            self.writer.write(name, (x + 22, y), "entry", align=0, scale=0.8, room=58)
        framed = dice.chance(0.35)
        ink = [stroke.points for stroke in hand.strokes[first_stroke:]]
        frame = bounds(np.vstack(ink + [outline.points for outline in hand.outlines[first_outline:]]), 3 + 5 * framed)
        hand.cover("legend", frame)
        if framed:
            hand.corners(closed(frame))

    def _axis_lines(self, axes: list[np.ndarray], joined: bool) -> None:
        dice, hand = self.dice, self.hand
        weight = dice.pick(1, 1, 1.25)
        stroke = hand.corners if self.style.ruled else hand.curve
        in_one_go = len(axes) == 2 and joined and dice.chance(0.5)
        for path in [np.vstack([axes[1][::-1], axes[0]])] if in_one_go else axes:
            stroke(path, weight=weight)
        if dice.chance(0.2 if self.style.tool == "mouse" else 0.37):
            size = dice.between(7, 15)
            for axis in axes:
                hand.arrowhead(axis[0], axis[-1], size=size)

    def _x_scale(self, names: np.ndarray, level: float, ticked: bool, numbered: bool) -> None:
        dice, writer = self.dice, self.writer
        stops = names if names.size else np.linspace(dice.between(0.03, 0.15), 0.93, dice.count(3, 9))
        texts = writer.names(len(stops)) if names.size and dice.chance(0.8) else writer.numbers(len(stops))
        labelled = dice.chance(0.85) if names.size else numbered
        slant = dice.pick(40, 60, 90) if names.size and dice.chance(0.15) else 0
        for point, text in zip(self.at(stops, level), texts, strict=True):
            x, y = point
            if ticked:
                self.hand.line((x, y - 4), (x, y + 5))
            if labelled:
                room = 45 if slant else 0.82 * self.width / len(stops)
                writer.write(
                    text, (x, y + 15), "x_tick", align=1 if slant else 0.5, scale=0.8, degrees=slant, room=room
                )
        if level == 0 and dice.chance(0.65):
            drop = 20 + labelled * (42 if slant else 19)
            writer.write(
                writer.phrase(3), self.at(dice.between(0.4, 0.6), 0) + np.array([0, drop]), "x_label", room=self.width
            )
        elif dice.chance(0.6):
            writer.write(
                writer.symbol() if dice.chance(0.6) else writer.phrase(),
                self.at(1.06, level - 0.04),
                "x_label",
                align=0,
            )

    def _y_scale(self, names: np.ndarray, level: float, ticked: bool, numbered: bool) -> None:
        dice, writer = self.dice, self.writer
        stops = names if names.size else np.linspace(dice.between(0.05, 0.25), 0.92, dice.count(2, 6))
        texts = writer.names(len(stops)) if names.size else writer.numbers(len(stops))
        labelled = dice.chance(0.85) if names.size else numbered
        for point, text in zip(self.at(level, stops), texts, strict=True):
            x, y = point
            if ticked:
                self.hand.line((x - 5, y), (x + 4, y))
            if labelled:
                writer.write(text, (x - 9, y), "y_tick", align=1, scale=0.8, room=55 if names.size else 28)
        beside = self.at(0, dice.between(0.45, 0.65)) - (18 + labelled * (55 if names.size else 26), 0)
        place = dice.weighted({"turned": 3.5, "level": 2.5, "top": 2, "nowhere": 2}) if level == 0 else "top"
        if place == "turned":
            writer.write(writer.phrase(3), beside, "y_label", degrees=90, room=self.height)
        elif place == "level":
            for row in range(dice.count(1, 2)):
                writer.write(
                    writer.phrase(), (beside[0] + 6, beside[1] + row * writer.size), "y_label", align=1, room=70
                )
        elif place == "top":
            text = writer.symbol() if dice.chance(0.6) else writer.phrase()
            writer.write(text, self.at(level - 0.03, 1.04) - (0, 14), "y_label")
