"""A page with the colours of some charting tool, and the guides that go around a chart."""

import matplotlib as mpl
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Page, Size
from plot2api_jax.sources.sketches.geometry import closed

Paint = str | tuple[int, ...]

_TOOL_PALETTES = (
    "#4c78a8 #f58518 #e45756 #72b7b2 #54a24b #eeca3b #b279a2 #ff9da6 #9d755d #bab0ac",  # Vega
    "#636efa #ef553b #00cc96 #ab63fa #ffa15a #19d3f3 #ff6692 #b6e880",  # plotly
    "#f8766d #b79f00 #00ba38 #00bfc4 #619cff #f564e3",  # ggplot2
    "#4472c4 #ed7d31 #a5a5a5 #ffc000 #5b9bd5 #70ad47",  # Excel
    "#df536b #61d04f #2297e6 #28e2e5 #cd0bbc #f5c710 #9e9e9e",  # base R
)
_LISTED = ("tab10", "tab10", "tab20", "tab20c", "Set1", "Set2", "Set3", "Dark2", "Paired", "Pastel1")
_RAMPS = ("viridis", "Blues", "Blues", "YlGnBu", "YlOrRd", "RdBu", "RdYlGn", "magma", "Greens", "Spectral", "Greys")


class Board(Page):
    """A chart fills the box from `low` to `high`, which shrinks as guides are added."""

    def __init__(self, dice: Dice, size: Size) -> None:
        # Mostly plain, as the other plots are, so that the paper does not give these kinds away.
        super().__init__(dice, size, plain=dice.chance(0.7))
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.points = dice.between(11, 22)
        self.ramp = mpl.colormaps[dice.pick(*_RAMPS)]
        self.palette = self._choose_palette()
        margins = np.array(size) * dice.pick(0.01, 0.04, 0.04, 0.09, 0.16) * dice.rng.uniform(0.5, 1.3, 2)
        self.low, self.high = margins, size - margins
        if dice.chance(0.4):
            x, anchor = dice.pick((self.low[0], "la"), (size[0] / 2, "ma"))
            self.text((x, self.low[1]), words.title(dice), dice.between(1.2, 1.6), anchor, bold=dice.chance(0.4))
            self.inset(top=self.points * 2.6)

    @property
    def extent(self) -> np.ndarray:
        return self.high - self.low

    @property
    def centre(self) -> np.ndarray:
        return (self.low + self.high) / 2

    def at(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """Pixels for shares of the box, from its top left."""
        return self.low + np.stack(np.broadcast_arrays(x, y), axis=-1) * self.extent

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> None:
        self.low, self.high = self.low + np.array([left, top]), self.high - (right, bottom)

    def colour(self, series: int) -> Paint:
        return self.palette[series % len(self.palette)]

    def shade(self, share: float) -> Paint:
        return tuple(int(channel) for channel in self.ramp(float(share), bytes=True)[:3])

    def line(self, points: ArrayLike, colour: Paint, width: float = 2, opacity: float = 1) -> None:
        self.pen.line(np.ravel(points).tolist(), _veiled(colour, opacity), max(1, round(width)))

    def polygon(self, points: np.ndarray, fill: Paint | None, edge: Paint | None = None, opacity: float = 1) -> None:
        if fill:
            self.pen.polygon(points.ravel().tolist(), _veiled(fill, opacity))
        if edge:
            self.line(closed(points), edge)

    def box(self, corners: ArrayLike, fill: Paint | None, edge: Paint | None = None, opacity: float = 1) -> None:
        """A rectangle between two opposite corners."""
        self.pen.rectangle(np.sort(corners, axis=0).ravel().tolist(), _veiled(fill, opacity) if fill else None, edge, 2)

    def disc(self, at: np.ndarray, radius: float, fill: Paint, edge: Paint | None = None, opacity: float = 1) -> None:
        self.pen.ellipse([*(at - radius), *(at + radius)], _veiled(fill, opacity), edge, 2 if radius > 6 else 1)

    def text(
        self,
        at: ArrayLike,
        text: str,
        scale: float = 1,
        anchor: str = "mm",
        *,
        colour: Paint | None = None,
        degrees: float = 0,
        bold: bool = False,
    ) -> None:
        font, (x, y) = self.font(max(6, self.points * scale), bold=bold), np.asarray(at)
        if not degrees:
            self.pen.text((x, y), text, colour or self.ink, font, anchor)
            return
        reach = int(np.abs(font.getbbox(text, anchor=anchor)).max() * 1.2) + 4
        mask = Image.new("L", (2 * reach, 2 * reach))
        ImageDraw.Draw(mask).text((reach, reach), text, 255, font, anchor)
        self.image.paste(colour or self.ink, (round(x) - reach, round(y) - reach), mask.rotate(degrees))

    def legend(self, count: int, probability: float) -> None:
        """Sometimes take room for a key, to the right or below."""
        if not self.dice.chance(probability):
            return
        beside, pitch = count > 5 or self.dice.chance(0.65), self.points * 1.5
        self.inset(right=self.points * 7 * beside, bottom=pitch * 1.6 * (not beside))
        first = self.at(1, self.dice.pick(0.03, 0.3)) + np.array([pitch, 0]) if beside else self.at(0.1, 1) + pitch
        step = np.array([0, pitch] if beside else [min(pitch * 4.5, self.extent[0] * 0.85 / count), 0])
        for series, name in enumerate(words.names(self.dice, count)):
            key = first + series * step
            self.box([key - self.points / 2, key + self.points / 2], self.colour(series))
            self.text(key + np.array([self.points, 0]), name[:8], anchor="lm")

    def colour_bar(self, probability: float) -> None:
        if not self.dice.chance(probability):
            return
        self.inset(right=self.points * 5)
        (x, top), length = self.at(1, 0.1) + np.array([18, 0]), self.extent[1] * self.dice.pick(0.35, 0.8)
        for share in np.linspace(0, 1, 32):
            self.box([(x, top + share * length), (x + 18, top + (share + 1 / 31) * length)], self.shade(1 - share))
        for tick in range(5):
            self.text((x + 24, top + length * (1 - tick / 4)), str(tick * 20), 0.9, "lm")

    def axes(self, *, dated: bool = False, across: bool = True, upwards: bool = True) -> None:
        """Take room for scales, and draw them with the plot area's background."""
        dice, points = self.dice, self.points
        self.inset(left=points * 4.5 * upwards, bottom=points * 3.5 * across)
        look = dice.pick("frame", "frame", "corner", "grid", "grid", "grey")
        if look == "grey" and not self.dark:
            self.box([self.low, self.high], dice.pick("#ebebeb", "#e5ecf6"))
        if look in ("frame", "corner"):
            self.line(self.at([0, 0, 1, 1, 0], [0, 1, 1, 0, 0])[: 5 if look == "frame" else 3], self.ink)
        grid = {"grey": "white", "grid": "#555555" if self.dark else "#dddddd"}.get(look)
        start, step = dice.pick((0, 1), (0, 0.5), (20, 5), (100, 20), (2400, 50))
        for place, share in enumerate(np.linspace(0.95, 0.08, dice.count(4, 8)) if upwards else ()):
            self.line(self.at([0, 1] if grid else [-0.01, 0], share), grid or self.ink)
            self.text(self.at(-0.02, share), f"{start + place * step:g}", 0.9, "rm")
        month, form = dice.count(1, 5), dice.pick("{:02}/15", "2021-{:02}", "20{:02}", "{}0")
        ticks = range(month, month + dice.count(4, 7) * across)
        names = [form.format(tick) if dated else str(tick * 5) for tick in ticks]
        for share, name in zip(np.linspace(0.07, 0.93, len(names)), names, strict=True):
            self.line(self.at(share, [0, 1] if grid else [1, 1.012]), grid or self.ink)
            self.text(self.at(share, 1.025), name[:7], 0.9, "ma")
        if upwards and dice.chance(0.6):
            self.text(self.at(0, 0.5) - (points * 4, 0), words.quantity(dice), degrees=90)

    def _choose_palette(self) -> list[Paint]:
        dice = self.dice
        kind = dice.weighted({"listed": 45, "tool": 30, "ramp": 13, "single": 12})
        if kind == "listed":
            listed = mpl.colormaps[dice.pick(*_LISTED)]
            return [mpl.colors.to_hex(listed(number)) for number in range(listed.N)]
        if kind == "ramp":
            return [self.shade(share) for share in dice.rng.permutation(np.linspace(0.2, 0.95, 7))]
        colours: list[Paint] = [*dice.pick(*_TOOL_PALETTES).split()]
        return colours if kind == "tool" else [dice.pick(*colours)]


def _veiled(colour: Paint, opacity: float) -> tuple[int, ...]:
    return (*(ImageColor.getrgb(colour) if isinstance(colour, str) else colour)[:3], round(255 * opacity))
