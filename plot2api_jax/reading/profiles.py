"""A band of pixels as a line of colours, and that line as runs of one colour.

The median across a band is blind to whatever covers less than half of it: hatching, words, error bars and markers.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Shaped

from plot2api_jax.reading.boxes import stretches
from plot2api_jax.reading.colours import Colour, apart, middle


class Run(NamedTuple):
    start: float
    end: float
    colour: Colour

    @property
    def span(self) -> slice:
        return slice(int(self.start), max(int(np.ceil(self.end)), int(self.start) + 1))


def profile(
    band: Shaped[np.ndarray, "length width 3"], hidden: Bool[np.ndarray, "length width"] | None = None
) -> Float[np.ndarray, "length 3"]:
    """The median colour of each row, leaving out the `hidden` pixels of those rows that have others."""
    columns = np.unique(np.linspace(0, band.shape[1] - 1, 31).astype(int))
    values = band[:, columns].astype(np.float32)
    unseen = np.zeros(values.shape[:2], bool) if hidden is None else hidden[:, columns]
    unseen[(~unseen).sum(1) < 2] = False
    values[unseen] = np.inf
    values.sort(axis=1)
    return values[np.arange(len(values)), (~unseen).sum(1) // 2]


def runs(
    line: Float[np.ndarray, "length 3"], *, shortest: int = 3, bridge: float = 6, tolerance: float = 7
) -> list[Run]:
    """Runs under `shortest` are borders or grid lines. Their neighbours share them, and join if they are alike."""
    even = apart(line[1:], line[:-1]) <= tolerance * 0.6
    found: list[Run] = []
    for start, last in stretches(even):
        if last + 1 - start < shortest:
            continue
        run = Run(start, last + 1, middle(line[start : last + 1]))
        before = found[-1] if found else None
        if before and start - before.end <= bridge:
            if apart(before.colour, run.colour) <= tolerance:
                longer = before if before.end - before.start > run.end - run.start else run
                found[-1] = Run(before.start, run.end, longer.colour)
                continue
            border = (before.end + start) / 2
            found[-1], run = before._replace(end=border), run._replace(start=border)
        found.append(run)
    return found
