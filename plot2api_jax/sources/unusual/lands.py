"""Maps of invented lands: ragged coasts, cut into regions, with colours, bubbles or routes."""

import cv2
import numpy as np
from PIL import Image, ImageColor

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Size
from plot2api_jax.sources.non_plots.textures import noise
from plot2api_jax.sources.unusual.board import Board, Paint


def _relief(dice: Dice, size: Size, slope: float) -> np.ndarray:
    return cv2.resize(noise(dice, (256, 192), slope).astype(np.float32), size, interpolation=cv2.INTER_LINEAR)


def _land(dice: Dice, size: Size) -> np.ndarray:
    """One country, or several continents with their islands."""
    x, y = np.linspace(-1, 1, size[0], dtype=np.float32), np.linspace(-1, 1, size[1], dtype=np.float32)[:, None]
    height = (
        _relief(dice, size, dice.between(1.6, 2.1)) - dice.pick(0.3, 1.2, 2, 3.5) * (x**2 + y**2) - 3 * (x**16 + y**16)
    )
    return height > np.quantile(height[::8, ::8], dice.between(0.45, 0.68))


def _regions(dice: Dice, size: Size, count: int) -> np.ndarray:
    """For each pixel, the number of the nearest of `count` capitals, seen through a warp that roughens the borders."""
    capitals = np.ones(size[::-1], np.uint8)
    capitals[dice.rng.integers(0, size[1], count), dice.rng.integers(0, size[0], count)] = 0
    metric = dice.pick(cv2.DIST_L2, cv2.DIST_L2, cv2.DIST_L1)
    _, nearest = cv2.distanceTransformWithLabels(capitals, metric, 3)
    warp = dice.between(20, 130) / count**0.4
    y, x = ((np.indices(size[::-1])[axis] + warp * _relief(dice, size, 1.8)).astype(int) for axis in (0, 1))
    return nearest[y.clip(0, size[1] - 1), x.clip(0, size[0] - 1)]


def _rgb(colour: Paint) -> tuple[int, ...]:
    return ImageColor.getrgb(colour) if isinstance(colour, str) else colour


def geomap(board: Board) -> None:
    dice = board.dice
    content = dice.weighted({"values": 45, "groups": 12, "bubbles": 23, "routes": 8, "plain": 12})
    board.colour_bar(0.7 * (content == "values"))
    board.legend(4, 0.4 * (content in ("groups", "bubbles")))
    if dice.chance(0.2):
        board.axes()
    elif dice.chance(0.2):
        board.box([board.low, board.high], dice.pick("#cfe3f2", "#a6cae0", None), board.ink)
    size, count = (int(board.extent[0]), int(board.extent[1])), dice.size(12, 1500 if content == "values" else 160)
    land, regions = _land(dice, size), _regions(dice, size, count)
    if content == "values":
        smooth = np.bincount(regions.ravel(), _relief(dice, size, 2).ravel()) / np.bincount(regions.ravel()).clip(1)
        colours = board.ramp(0.45 + 0.17 * smooth + dice.rng.normal(0, 0.15, len(smooth)), bytes=True)[:, :3]
    else:
        ground = dice.pick("#d3d3d3", "#bbbbbb", "#e5ecf6", "#f0e6c8", board.colour(0))
        choices = [_rgb(colour) for colour in (board.palette if content == "groups" else [ground])]
        colours = dice.rng.choice(choices, count + 1).astype(np.uint8)
    pixels = colours[regions]
    border = dice.pick("white", "white", "#333333", "#888888", None if content == "values" else "#555555")
    if border:
        parts = regions * land if count < 500 else land
        edges = ((parts != np.roll(parts, 1, axis=0)) | (parts != np.roll(parts, 1, axis=1))).astype(np.uint8)
        pixels[cv2.dilate(edges, np.ones((dice.count(1, 2),) * 2, np.uint8)) > 0] = _rgb(border)
    mask = cv2.dilate(land.astype(np.uint8) * 255, np.ones((2, 2), np.uint8))
    board.image.paste(Image.fromarray(pixels), tuple(board.low.astype(int)), Image.fromarray(mask))
    if content in ("bubbles", "routes"):
        _visit(board, board.low + dice.rng.choice(np.argwhere(land.T), dice.size(4, 150)), content == "routes")


def _visit(board: Board, towns: np.ndarray, routes: bool) -> None:
    dice, along = board.dice, np.linspace(0, 1, 16)[:, None]
    largest, opacity, edge = dice.scale(6, 40), dice.between(0.4, 0.9), dice.pick(None, board.ink, "white")
    for town in towns[: 30 if routes else None]:
        if routes:
            lift = np.array([0, np.hypot(*(town - towns[0]))]) * 0.6 * along * (1 - along)
            board.line(towns[0] + (town - towns[0]) * along - lift, board.colour(1))
        board.disc(town, 4 if routes else dice.scale(4, largest), board.colour(1), edge, opacity)
