"""Who draws a sketch, and with what."""

from typing import NamedTuple

from plot2api_jax.sources.dice import Dice

type Colour = tuple[int, int, int]

BLACK: Colour = (18, 18, 22)
_PENS: list[Colour] = [BLACK, BLACK, BLACK, (45, 45, 55), (25, 40, 130), (30, 65, 185)]
_COLOURS: list[Colour] = [
    (220, 40, 40),
    (30, 100, 220),
    (35, 155, 70),
    (245, 145, 25),
    (140, 60, 190),
    (235, 95, 165),
    (30, 175, 195),
    (235, 195, 30),
]
# The pens of the project's own page.
_BOARD_INK: Colour = (34, 38, 43)
_BOARD_COLOURS: list[Colour] = [(31, 111, 208), (216, 55, 47), (36, 147, 74), (238, 138, 18), _BOARD_INK]
# Ranges of stroke width, in pixels of the finished picture, and of opacity.
_TOOLS = {
    "tablet": ((0.8, 3.0), (0.95, 1.0)),
    "pen": ((0.9, 2.1), (0.75, 1.0)),
    "pencil": ((1.0, 2.2), (0.45, 0.85)),
    "marker": ((2.0, 4.2), (0.7, 1.0)),
    "mouse": ((1.5, 4.2), (1.0, 1.0)),
}


class Style(NamedTuple):
    tool: str
    width: float
    opacity: float
    sloppiness: float
    ruled: bool  # straight lines come from a ruler, or are snapped by the tablet
    wordy: bool
    ink: Colour
    palette: tuple[Colour, ...]  # one colour a series; all the same for a single ink

    @property
    def digital(self) -> bool:
        return self.tool in ("tablet", "mouse")

    @property
    def colourful(self) -> bool:
        return len(set(self.palette)) > 1


def choose_style(dice: Dice) -> Style:
    tool = dice.weighted({"tablet": 33, "pen": 19, "pencil": 12, "marker": 5, "mouse": 31})
    widths, opacities = _TOOLS[tool]
    ink = (50, 50, 54) if tool == "pencil" else _BOARD_INK if tool == "mouse" else dice.pick(*_PENS)
    if tool in ("tablet", "marker") and dice.chance(0.1):
        ink = dice.pick(*_COLOURS[:5])
    palette = [ink] * len(_COLOURS)
    if dice.chance({"tablet": 0.65, "marker": 0.6}.get(tool, 0.3)):
        colours = _BOARD_COLOURS if tool == "mouse" else _COLOURS
        order = sorted(range(len(colours)), key=lambda rank: rank + dice.rng.normal(0, 2.5))
        palette = [colours[rank] for rank in order]
    return Style(
        tool=tool,
        width=widths[0] + (widths[1] - widths[0]) * dice.rng.beta(1.3, 2),
        opacity=dice.between(*opacities),
        sloppiness=dice.between(0.3, 2) if tool == "mouse" else dice.between(0.5, 1.9),
        ruled=dice.chance({"tablet": 0.35, "mouse": 0.04, "marker": 0.04}.get(tool, 0.18)),
        wordy=dice.chance(0.08 if tool == "mouse" else 0.94),
        ink=ink,
        palette=tuple(palette),
    )
