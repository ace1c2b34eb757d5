"""Numbers printed on marks. One that agrees with the measurement replaces it."""

from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series
from plot2api_jax.reading import numbers
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.words import Word


def candidates(plot: Plot) -> list[Word]:
    return [
        word
        for word in plot.words
        if not word.used
        and word.role in (("value", "note") if numbers.parse(word.text) else ("value",) * (len(word.text) > 2))
    ]


def attach(plot: Plot, costs: np.ndarray, words: Sequence[Word], most: float) -> list[Word | None]:
    """Each mark's word, cheapest pairs first. `costs` has a row for each mark and a column for each word."""
    found: list[Word | None] = [None] * len(costs)
    for flat in np.argsort(costs, axis=None)[: int((costs < most).sum())]:
        mark, index = divmod(int(flat), len(words))
        if not (found[mark] or words[index].used):
            found[mark], words[index].used = words[index], True
    return found


def beside(plot: Plot, marks: Sequence[Box], values: Sequence[float | None], slack: float) -> list[Word | None]:
    """The word on or beside each mark. Nearness decides, and then whether the word says what was measured."""
    words = candidates(plot)
    if not words or not marks or len(words) * len(marks) > 40_000:
        return [None] * len(marks)
    costs = np.empty((len(marks), len(words)))
    for j, word in enumerate(words):
        box, number = plot.place_of(word.box), numbers.parse(word.text)
        for i, mark in enumerate(marks):
            aside = max(abs(box.x - mark.x) - mark.width / 2, 0) + 0.2 * abs(box.x - mark.x) * word.size / max(
                mark.width, word.size
            )
            along = max(box.gaps(mark)[1], 0) * 0.4 + 0.3 * word.size * (not mark.top <= box.y <= mark.bottom)
            costs[i, j] = (aside + along) / word.size - agrees(number, values[i], slack)
    found = attach(plot, costs, words, 2.6)
    # A chart labels many of its marks, so a digit or two on their own are something else that was misread.
    lone = all(len(word.text) < 2 for word in found if word) and sum(map(bool, found)) < 0.5 * len(marks)
    return [None] * len(marks) if lone else found


def agrees(number: numbers.Printed | None, value: float | None, slack: float) -> bool:
    """Signs aside, since a bar to the left is often printed without one."""
    return bool(number and value is not None and abs(abs(number.value) - abs(value)) <= slack)


def print_on(series: Series, words: Sequence[Word | None], slack: float) -> None:
    """Gives the series its labels, and their numbers if they agree with its own to within `slack`."""
    if not any(words):
        return
    values, texts = list(series.data.value), [word.text if word else "" for word in words]
    read = [numbers.parse(text) if text else None for text in texts]
    agreed = [agrees(number, value, slack) for number, value in zip(read, values, strict=True)]
    for i, (number, value) in enumerate(zip(read, values, strict=True)):
        if number and value is not None and agreed[i] and series.origin != "relative":
            values[i] = (
                number.value if number.value < 0 or abs(value) <= slack / 4 else float(np.copysign(number.value, value))
            )
    series.data.value = values
    if all(agreed) and series.origin != "relative":
        series.origin = "printed"
    series.value_format = numbers.shared_format(texts, [value or 0 for value in values]) if all(words) else None
    if not series.value_format:
        series.data.label = texts
