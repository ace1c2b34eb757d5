"""Round recipes: pies and polar plots."""

from itertools import pairwise

import numpy as np

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.sketches import calls
from plot2api_jax.sources.sketches.geometry import around, bounds, closed
from plot2api_jax.sources.sketches.plot import Plot


def pie(plot: Plot) -> None:
    dice, hand, writer = plot.dice, plot.hand, plot.writer
    centre, radius = _disc(plot)
    shares = _shares(dice)
    count = len(shares)
    angles = dice.pick(np.pi / 2, np.pi / 2, 0, dice.between(0, 6.3)) + 2 * np.pi * np.r_[0, shares.cumsum()]
    hole = radius * dice.between(0.35, 0.6) if dice.chance(0.1) else 0
    hub = centre + dice.rng.normal(0, 3 * plot.style.sloppiness, 2) * (not hole)
    hand.ring(centre, radius)
    if hole:
        hand.ring(centre, hole)
    textures = plot.textures(count, empty=0.6 if plot.style.colourful else 1.1)
    captions = dice.weighted({"inside": 4, "outside": 2, "leaders": 1.5, "none": 2.5})
    role = dice.pick("x_tick", "value")
    texts = writer.names(count) if role == "x_tick" else [f"{share:.0%}" for share in shares]
    for series, (start, end) in enumerate(pairwise(angles)):
        arc, middle = np.linspace(start, end, 24), (start + end) / 2
        wedge = np.vstack([around(centre, radius, arc), around(hub, hole, arc[::-1])])
        hand.fill(wedge, textures[series], plot.colour(series))
        hand.cover("wedge", wedge)
        hand.line(wedge[-1], wedge[0])
        if captions == "inside":
            writer.write(texts[series], around(centre, 0.62 * radius + 0.3 * hole, middle), role, room=0.55 * radius)
        elif captions != "none":
            reach = radius * (1.28 if captions == "leaders" else 1.1)
            writer.write(texts[series], around(centre, reach + 5, middle), role, align=(1 - np.cos(middle)) / 2)
            if captions == "leaders" and plot.style.wordy:
                hand.line(around(centre, 0.85 * radius, middle), around(centre, reach - 5, middle), weight=0.8)
    if set(textures) != {"empty"}:
        plot.legend(count, textures=textures)
    plot.calls.add(calls.PIE)


def _shares(dice: Dice) -> np.ndarray:
    kind = dice.weighted({"any": 65, "equal": 20, "halved": 15})
    count = dice.pick(2, 3, 3, 4, 4, 5, 5, 6, 7, 8)
    if kind == "equal":
        return np.full(count := dice.pick(count, count, 4), 1 / count)
    if kind == "halved":
        eighths = dice.pick((6, 2), (4, 2, 2), (4, 2, 1, 1), (2, 2, 2, 1, 1), (4, 3, 1), (7, 1))
        return dice.rng.permutation(eighths) / 8
    return dice.rng.dirichlet(np.full(count, dice.pick(1.2, 2.5))) * 0.78 + 0.22 / count


def polar(plot: Plot) -> None:
    dice, hand = plot.dice, plot.hand
    centre, radius = _disc(plot)
    content = dice.weighted({"curve": 5, "radar": 2.5, "points": 1.3, "wedges": 1, "nothing": 0.7})
    spokes = dice.count(5, 8) if content == "radar" else dice.pick(4, 4, 8, 8, 12)
    angles = np.pi / 2 + np.arange(spokes) * 2 * np.pi / spokes
    _polar_grid(plot, centre, radius, angles, content)
    hand.cover("polar", around(centre, radius, np.linspace(0, 2 * np.pi, 40)))
    colour = plot.colour(0)
    if content == "curve":
        with hand.drawing("line"):
            hand.curve(around(centre, *_polar_curve(plot, radius)), colour, 1.35)
        plot.calls.add(calls.LINE)
    elif content == "radar":
        for series in range(dice.count(1, 2)):
            outline = around(centre, radius * dice.rng.uniform(0.35, 0.95, spokes), angles)
            with hand.drawing("line"):
                hand.corners(closed(outline), plot.colour(series), 1.35)
        plot.calls.add(calls.LINE)
    elif content == "points":
        many, shape = dice.count(6, 25), dice.pick("dot", "dot", "cross")
        for point in around(centre, radius * dice.rng.uniform(0.2, 0.95, many), dice.rng.uniform(0, 6.3, many)):
            hand.point(point, shape, 3.3, colour)
        plot.calls.add(calls.POINTS)
    elif content == "wedges":
        texture = plot.textures(1, empty=0)[0]
        for start, end in pairwise(np.linspace(0, 2 * np.pi, dice.count(7, 12))):
            wedge = np.vstack([centre, around(centre, radius * dice.between(0.3, 0.95), np.linspace(start, end, 5))])
            hand.fill(wedge, texture, colour)
            hand.cover("wedge", wedge)
            hand.curve(closed(wedge), colour)
        plot.calls.add(calls.BARS)
    plot.calls.add(calls.POLAR_GRID)


def _disc(plot: Plot) -> tuple[np.ndarray, float]:
    """The largest comfortable circle; the plot narrows to it, so that titles and legends stay close."""
    diameter = min(0.85 * plot.width, 1.1 * plot.height)
    plot.left, plot.top = plot.at(0.5, 0.5) - diameter * 0.55
    plot.width = plot.height = diameter * 1.1
    centre = plot.at(0.5, 0.5)
    plot.hand.cover("axes", bounds(centre[None], diameter / 2))
    return centre, diameter / 2


def _polar_grid(plot: Plot, centre: np.ndarray, radius: float, angles: np.ndarray, content: str) -> None:
    dice, hand = plot.dice, plot.hand
    rings = dice.count(1 if content == "curve" else 2, 4)
    colour, weight = dice.pick(None, None, (130, 130, 135)), dice.between(0.6, 1)
    webbed, dashed = content == "radar" and dice.chance(0.5), dice.chance(0.15)
    for ring in np.arange(1, rings + 1) * radius / rings:
        if webbed:
            hand.corners(closed(around(centre, ring, angles)), colour, weight)
        elif dashed:
            hand.dashes(around(centre, ring, np.linspace(0, 2 * np.pi, 40)), colour, weight)
        else:
            hand.ring(centre, ring, colour, weight)
    reach, labelled = radius * dice.pick(1, 1.08, 1.2), dice.chance(0.6)
    arrowed = len(angles) == 4 and reach > radius and dice.chance(0.5)
    for angle in angles:
        tip = around(centre, reach, angle)
        hand.line(centre, tip, colour, weight)
        if arrowed:
            hand.arrowhead(centre, tip, colour)
        if labelled:
            text = plot.writer.phrase() if content == "radar" else str(round(np.degrees(angle)) % 360)
            plot.writer.write(
                text, around(centre, reach + 11, angle), "x_tick", align=(1 - np.cos(angle)) / 2, scale=0.75
            )


def _polar_curve(plot: Plot, radius: float) -> tuple[np.ndarray, np.ndarray]:
    dice = plot.dice
    angles = np.linspace(0, 2 * np.pi, 120)
    kind = dice.weighted({"petals": 3, "heart": 3, "spiral": 1.5, "lobes": 2, "blob": 1.5})
    if kind == "spiral":
        return angles / 6.6 * radius, angles * dice.between(1.3, 3)
    distances = {
        "petals": np.abs(np.cos(angles * dice.pick(1, 1.5, 2, 2.5))),
        "heart": (dice.between(0.5, 1.3) + np.cos(angles)),
        "lobes": np.abs(np.sinc((angles - np.pi) * dice.between(0.8, 1.4))) ** 0.7,
        "blob": 3 + np.sin(2 * angles + dice.between(0, 6)) + 0.6 * np.sin(3 * angles),
    }[kind]
    return distances / distances.max() * radius * 0.93, angles + dice.count(0, 3) * np.pi / 2
