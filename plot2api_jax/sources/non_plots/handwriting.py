"""Handwritten notes with no plot, so that ink on paper is not enough to pass for a sketch."""

from PIL import Image

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Size
from plot2api_jax.sources.sketches.hand import Hand
from plot2api_jax.sources.sketches.ink import frame, render
from plot2api_jax.sources.sketches.lettering import Writer
from plot2api_jax.sources.sketches.paper import capture
from plot2api_jax.sources.sketches.style import choose_style


def notes(dice: Dice, size: Size) -> Image.Image:
    while not (style := choose_style(dice)).wordy:
        pass
    hand = Hand(dice, style)
    writer, sums, width = Writer(hand), dice.chance(0.5), dice.between(180, 420)
    leading = writer.size * dice.between(1.5, 2.4)
    for row in range(dice.size(2, 9)):
        terms = [dice.pick(writer.symbol(), str(dice.count(2, 40))) for _ in range(dice.count(2, 5))]
        formula = f"{writer.symbol()} = " + dice.pick(" + ", " - ", " / ").join(terms)
        left, top = dice.between(0, 25), row * leading
        writer.write(formula if sums else writer.phrase(7), (left, top), align=0, room=width)
        if row == 0 or dice.chance(0.15):
            hand.line((left, top + writer.size * 0.7), (left + dice.between(40, 140), top + writer.size * 0.7))
    return picture_of(hand).resize(size)


def picture_of(hand: Hand) -> Image.Image:
    """What the hand drew, as a screenshot, a scan or a photograph."""
    dice = hand.dice
    photographed = not hand.style.digital and dice.chance(0.8)
    return capture(render(hand, frame(hand, dice, photographed), dice), hand.style, dice, photographed)
