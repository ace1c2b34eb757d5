"""Charts of circles: Venn diagrams and packed circles."""

import numpy as np

from plot2api_jax.sources import words
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.unusual.board import Board

_TURN = np.exp(1j * np.linspace(0, 2 * np.pi, 72))


def _pixels(board: Board, points: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, float]:
    """Complex `points` as pixels, and the scale at which those `among` just fit the board."""
    spread = np.column_stack([among.real, among.imag])
    scale = (board.extent / np.ptp(spread, axis=0)).min()
    middle = (spread.min(axis=0) + spread.max(axis=0)) / 2
    return board.centre + (np.stack([points.real, points.imag], axis=-1) - middle) * scale, scale


def _sets(dice: Dice) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The centre, the radius and the direction of each set's ellipse, and the ratio of their axes."""
    count = dice.weighted({2: 33, 3: 47, 4: 14, 5: 6})
    outwards = np.exp(1j * (2 * np.pi * np.arange(count) / count + (count > 2) * dice.pick(1, -1) * np.pi / 2))
    if count == 4:
        centres = np.array([-0.42 + 0.15j, -0.12j, -0.12j, 0.42 + 0.15j])
        return centres, np.ones(4), np.exp(1j * np.pi / 4 * np.array([1, 1, -1, -1])), 0.55
    if count == 5:
        return 0.25 * outwards, np.ones(5), outwards * np.exp(0.5j), 0.55
    radii = np.ones(count) if dice.chance(0.6) else dice.rng.uniform(0.65, 1.15, count)
    return outwards * radii * dice.between(0.42, 0.72), radii, outwards, 1


def venn(board: Board) -> None:
    dice = board.dice
    centres, radii, directions, ratio = _sets(dice)
    board.legend(len(centres), 0.12)
    if dice.chance(0.15):
        board.box([board.low, board.high], None, board.ink)
    outlines = centres[:, None] + (radii * directions)[:, None] * (_TURN.real + 1j * ratio * _TURN.imag)
    room = outlines.ravel() * 1.22
    look, opacity = dice.weighted({"filled": 5, "both": 4, "outlined": 2}), dice.between(0.25, 0.6)
    inked, width, inside = dice.chance(0.5), dice.pick(2, 3, 5), dice.chance(0.25)
    for number, outline in enumerate(_pixels(board, outlines, room)[0]):
        if look != "outlined":
            board.polygon(outline, board.colour(number), opacity=opacity)
        if look != "filled":
            board.line(outline, board.ink if inked else board.colour(number), width)
    for outline, name in zip(outlines, words.names(dice, len(centres)), strict=True):
        tip = outline[np.abs(outline - 0.3j * (len(centres) == 4)).argmax()]
        board.text(_pixels(board, tip * (0.72 if inside else 1.14), room)[0], name, 1.25, bold=inked)
    if inside or dice.chance(0.15):
        return
    samples = dice.rng.uniform(-1.8, 1.8, 4000) + 1j * dice.rng.uniform(-1.8, 1.8, 4000)
    local = (samples[:, None] - centres) / (radii * directions)
    regions = (np.hypot(local.real, local.imag / ratio) < 1) @ 2 ** np.arange(len(centres))
    for region in np.unique(regions[regions > 0]):
        board.text(_pixels(board, samples[regions == region].mean(), room)[0], str(dice.size(1, 400)), 1.1 * ratio**0.5)


def _pack(radii: np.ndarray) -> np.ndarray:
    """Complex centres, each touching an earlier circle and as near to the middle as is free."""
    centres = np.zeros(len(radii), complex)
    for new in range(1, len(radii)):
        recent = slice(max(0, new - 24), new)
        spots = (centres[recent, None] + (radii[recent, None] + radii[new]) * _TURN[::3]).ravel()
        spots = np.append(spots, (np.abs(centres[:new]) + radii[:new]).max() + radii[new])
        free = spots[(np.abs(spots[:, None] - centres[:new]) > (radii[:new] + radii[new]) * 0.999).all(axis=1)]
        centres[new] = free[np.abs(free).argmin()]
    rims = (centres[:, None] + radii[:, None] * _TURN).ravel()
    return centres - (rims.real.min() + rims.real.max() + 1j * (rims.imag.min() + rims.imag.max())) / 2


def circlepack(board: Board) -> None:
    dice = board.dice
    levels, by_depth = dice.pick(1, 1, 2, 2, 3), dice.chance(0.5)
    board.legend(dice.count(3, 7), 0.2)
    edge, named, snug = dice.pick(None, None, board.ink, board.paper), dice.chance(0.6), dice.between(0.9, 1)
    spread, kinds, opacity = dice.between(0.15, 0.7), dice.size(1, 8), dice.pick(1, 0.75)

    def fill(centre: np.ndarray, radius: float, depth: int, group: int) -> None:
        radii = dice.rng.lognormal(0, spread, dice.size(8, 90) if levels == 1 else dice.size(3, 24 // levels + 2))
        radii = -np.sort(-radii) if dice.chance(0.7) else radii
        centres = _pack(radii)
        scale = radius * 0.97 / (np.abs(centres) + radii).max()
        for number, name in enumerate(words.names(dice, len(radii))):
            at, size = centre + scale * np.array([centres[number].real, centres[number].imag]), scale * radii[number]
            own = group if depth > 1 else dice.count(0, kinds - 1) if levels == 1 else number
            colour = board.shade(depth / (levels + 0.5)) if by_depth and levels > 1 else board.colour(own)
            parent = depth < levels and size > 24 and dice.chance(0.85)
            board.disc(at, size * snug, colour, edge, 0.35 if parent and not by_depth else opacity)
            if parent:
                fill(at, size * snug, depth + 1, own)
            elif named and size > board.points * 0.26 * len(name) + 6:
                board.text(at, name, 0.85)

    if levels > 1 and dice.chance(0.75):
        board.disc(board.centre, board.extent.min() / 2, board.shade(0.15) if by_depth else "#999999", edge, 0.4)
    fill(board.centre, board.extent.min() / 2, 1, 0)
