"""Drawings that are no plots: faces, figures, things, scribbles and axes with nothing on them."""

import numpy as np
from PIL import Image

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.handwriting import picture_of
from plot2api_jax.sources.non_plots.page import Size
from plot2api_jax.sources.sketches import curves
from plot2api_jax.sources.sketches.geometry import around, closed, rectangle, rounded
from plot2api_jax.sources.sketches.hand import Hand
from plot2api_jax.sources.sketches.lettering import Writer
from plot2api_jax.sources.sketches.plot import Plot
from plot2api_jax.sources.sketches.style import choose_style

_TURN = np.linspace(0, 2 * np.pi, 90)


def _face(hand: Hand, at: np.ndarray, size: float) -> None:
    dice = hand.dice
    hand.ring(at, size)
    eye, apart = dice.pick("speck", "speck", "dot", "ring", "cross"), dice.between(0.25, 0.42)
    for side in (-1, 1):
        hand.marker(at + size * np.array([side * apart, -0.28]), eye, size * dice.between(0.04, 0.09))
    across = np.linspace(-1, 1, dice.pick(5, 12))
    smile = 0.42 + dice.pick(0.25, 0.25, 0.35, 0.1, -0.2) * (0.5 - across**2)
    hand.curve(at + size * np.column_stack([across * dice.between(0.3, 0.55), smile]))
    if dice.chance(0.25):
        hand.corners(at + size * np.array([(0, -0.12), (-0.1, 0.14), (0.05, 0.15)]))
    extra = dice.weighted({"nothing": 7, "hair": 2, "ears": 1})
    for angle in np.linspace(0.7, 2.4, dice.count(4, 12)) if extra == "hair" else ():
        hand.line(around(at, size * 0.95, angle), around(at, size * 1.25, angle + 0.1))
    for ear in (0.9, 2.24) if extra == "ears" else ():
        hand.corners(around(at, size * np.array([1, 1.45, 1]), ear + np.array([-0.3, 0, 0.3])))


def _person(hand: Hand, at: np.ndarray, size: float) -> None:
    _face(hand, at - (0, 0.7 * size), 0.3 * size)
    shoulders, hips = at - (0, 0.2 * size), at + np.array([0, 0.35 * size])
    hand.line(at - (0, 0.4 * size), hips)
    for joint, angle in ((shoulders, 0), (shoulders, np.pi), (hips, -1.1), (hips, -2.05)):
        hand.line(joint, around(joint, 0.6 * size, hand.dice.rng.normal(angle, 0.3)))


def _house(hand: Hand, at: np.ndarray, size: float) -> None:
    roof = np.array([(-0.9, -0.2), (0, -hand.dice.between(0.7, 1.1)), (0.9, -0.2)])
    for outline in (
        rectangle(-0.75, -0.2, 0.75, 0.9),
        roof,
        rectangle(-0.45, 0.3, -0.1, 0.9),
        rectangle(0.2, 0, 0.5, 0.3),
    ):
        hand.corners(at + size * closed(outline))


def _star(hand: Hand, at: np.ndarray, size: float) -> None:
    tips = hand.dice.pick(5, 5, 6, 8)
    angles = np.pi / 2 + np.arange(2 * tips + 1) * np.pi / tips
    hand.corners(around(at, size * np.resize([1, 0.42], len(angles)), angles), hand.style.palette[0])


def _heart(hand: Hand, at: np.ndarray, size: float) -> None:
    y = -0.8 * np.cos(_TURN) + 0.32 * np.cos(2 * _TURN) + 0.13 * np.cos(3 * _TURN)
    outline = at + size * np.column_stack([np.sin(_TURN) ** 3, y])
    hand.fill(outline, hand.dice.pick("empty", "empty", "scribble"), hand.style.palette[0])
    hand.curve(outline, hand.style.palette[0])


def _plant(hand: Hand, at: np.ndarray, size: float) -> None:
    """A flower or, with shallow lobes, a tree."""
    depth, head = hand.dice.pick(0.15, 0.6), at - (0, 0.4 * size)
    lobes = np.abs(np.sin(_TURN * hand.dice.count(5, 9) / 2))
    hand.curve(around(head, 0.6 * size * (1 - depth + depth * lobes), _TURN), hand.style.palette[0])
    if depth > 0.5:
        hand.ring(head, 0.18 * size, hand.style.palette[1])
    for x in (0,) if depth > 0.5 else (-0.1, 0.1):
        hand.line(at + size * np.array([x, 0.1]), at + size * np.array([1.5 * x, 1]))


def _sun(hand: Hand, at: np.ndarray, size: float) -> None:
    hand.ring(at, size / 2, hand.style.palette[0])
    for angle in np.linspace(0, 2 * np.pi, hand.dice.count(8, 14), endpoint=False):
        hand.line(around(at, 0.62 * size, angle), around(at, size, angle), hand.style.palette[0])


def _scribble(hand: Hand, at: np.ndarray, size: float) -> None:
    hand.curve(rounded(at + size * hand.dice.rng.uniform(-1, 1, (hand.dice.size(8, 40), 2))), hand.style.palette[0])


_SUBJECTS = {_face: 8, _person: 3, _house: 2, _star: 1.5, _heart: 1.5, _plant: 2, _sun: 1.5, _scribble: 3}


def doodle(dice: Dice, _size: Size) -> Image.Image:
    hand = Hand(dice, choose_style(dice))
    for place in range(dice.pick(1, 1, 1, 2, 3)):
        dice.weighted(_SUBJECTS)(hand, np.array([place * 270, dice.between(-40, 40)]), dice.between(80, 135))
    if dice.chance(0.2):
        writer = Writer(hand)
        writer.write(writer.phrase(3), (0, 190), scale=1.4)
    return picture_of(hand)


def bare_axes(dice: Dice, _size: Size) -> Image.Image:
    hand, width = Hand(dice, choose_style(dice)), dice.between(290, 440)
    curves.bare_axes(Plot(hand, Writer(hand), 0, 0, width, width / dice.between(0.9, 2)))
    return picture_of(hand)
