"""What a panel has besides its marks: its frame, grid lines, legend and notes."""

from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Legend, Note, Panel
from plot2api_jax.figure.description import Position
from plot2api_jax.reading import colours, numbers
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.legends import Key
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.words import Word, paragraphs

_MOST_NOTES = 60


def dress(panel: Panel, plot: Plot) -> None:
    if plot.scene.sketched:
        panel.frame = "open"
        return
    top, bottom, left, right = (_has_spine(plot, side) for side in ("top", "bottom", "left", "right"))
    panel.frame = "box" if top and right and left else "open" if bottom or left else "none"
    across, down = _is_ruled(plot.turned()), _is_ruled(plot)
    panel.grid = "both" if across and down else "x" if across else "y" if down else "none"
    if colours.apart(plot.paper, np.full(3, 255)) > 6:
        panel.background = colours.code(plot.paper)


def _has_spine(plot: Plot, side: str) -> bool:
    at = getattr(plot.box, side)
    level = side in ("top", "bottom")
    strip = plot.box._replace(
        **dict(zip(("top", "bottom") if level else ("left", "right"), (at - 2, at + 2), strict=True))
    )
    pixels = plot.scene.pixels[strip.slices]
    contrast = np.minimum(colours.apart(pixels, plot.paper), colours.apart(pixels, plot.scene.paper))
    return bool(pixels.size and (contrast.max(0 if level else 1) > 60).mean() > 0.9)


def _is_ruled(plot: Plot) -> bool:
    """Whether lines run across from most of the ticks."""
    marks = plot.any_of("bar", "lying_bar", "area", "line", "box", "violin", "reference") > 0.2
    ruled = []
    for row in (round(place) for place in plot.down.places if 6 < place < plot.height - 7):
        clear = ~marks[row] & ~plot.lettered[row]
        if clear.mean() > 0.1:
            contrast = colours.apart(plot.pixels[row - 2 : row + 3], plot.pixels[row - 6]).max(0)
            ruled.append((contrast[clear] > 7).mean() > 0.35)
    return bool(ruled) and np.mean(ruled) > 0.5


def legend(keys: Sequence[Key], box: Box) -> Legend:
    key = max(keys, key=lambda key: len(key.entries))
    x, y = (key.box.x - box.left) / box.width, (key.box.y - box.top) / box.height
    position: Position = "above" if y < 0 else "below" if y > 1 else "right" if x > 1 else "left"
    if box.holds(key.box.x, key.box.y):
        before = (key.box.left - box.left, key.box.top - box.top)
        after = (box.right - key.box.right, box.bottom - key.box.bottom)
        column, row = (0 if a < 0.4 * b else 2 if b < 0.4 * a else 1 for a, b in zip(before, after, strict=True))
        name = f"{('upper', 'center', 'lower')[row]} {('left', 'center', 'right')[column]}"
        position = name.replace("center center", "center")  # type: ignore[assignment]
    return Legend(position=position, title=key.title, columns=key.columns)


def notes(words: Sequence[Word], box: Box, paper: colours.Colour) -> list[Note]:
    """The words that have no other place."""
    # Error bars, markers and hatching are read as a letter or two.
    left = [
        word
        for word in words
        if not word.used and (len(word.text) > 2 or (word.role == "value" and len(word.text) > 1))
    ]
    # A bare number that is not a value is a tick that was taken for a note.
    prose = paragraphs([word for word in left if word.role != "value" and not numbers.parse(word.text)], 0.55)
    found = []
    for word in [*prose, *(word for word in left if word.role == "value")][:_MOST_NOTES]:
        x, y = (word.box.x - box.left) / box.width, (box.bottom - word.box.y) / box.height
        plain = np.ptp(word.colour) < 50 and colours.apart(word.colour, paper) > 60
        colour = None if plain else colours.code(word.colour)
        found.append(Note(text=word.text, x=round(x, 2), y=round(y, 2), colour=colour, rotation=round(word.angle)))
    return found
