"""The axes as they were drawn, against which both the truth and a reading are measured."""

import difflib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from plot2api_jax import writers
from plot2api_jax.figure import Axis, Figure, Panel
from plot2api_jax.writers.places import positions

type Ranges = dict[str, list[float]]  # the ends of a panel's "x", "y", "y2", "z" and "shade"


def drawn_ranges(figure: Figure) -> list[Ranges]:
    """For each of `panels_of(figure)`, the limits that matplotlib gave it."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    exec(writers.write(figure).replace("plt.show()", ""), {})  # the project's own script, of a validated description
    canvas = plt.gcf()
    plt.close(canvas)
    cells: dict[tuple[int, int], list[Any]] = {}
    for ax in canvas.axes:
        if ax.get_subplotspec() and ax.get_label() != "<colorbar>":
            cell = ax.get_subplotspec().get_topmost_subplotspec()
            cells.setdefault((cell.rowspan.start, cell.colspan.start), []).append(ax)
    return [found for panel in figure.panels for found in _ranges(panel, *cells[panel.row, panel.column])]


def _ranges(panel: Panel, ax: Any, twin: Any = None) -> Iterator[Ranges]:
    found = {"x": (0, 360) if ax.name == "polar" else ax.get_xlim(), "y": ax.get_ylim()}
    if twin:
        found["y2"] = twin.get_ylim()
    if ax.name == "3d":
        found["z"] = ax.get_zlim()
    for artist in (*ax.images, *ax.collections):
        if artist.get_array() is not None and None not in artist.get_clim():
            found["shade"] = artist.get_clim()
    yield {name: sorted(map(float, ends)) for name, ends in found.items()}
    for inset, child in zip(panel.insets, ax.child_axes, strict=False):
        yield from _ranges(inset, child)


@dataclass(frozen=True)
class Ruler:
    """Turns numbers into shares of a true axis. Categories stay indices, and only an equal one is near."""

    axis: Axis
    ends: Sequence[float] = (0, 1)

    @property
    def worded(self) -> bool:
        return self.axis.scale == "category"

    def shares(self, numbers: Any) -> np.ndarray:
        numbers, ends = np.array(numbers, float), np.array(self.ends, float)
        if self.worded:
            return numbers
        if self.axis.scale == "log":
            numbers, ends = np.log10(np.maximum(numbers, 1e-300)), np.log10(ends)
        return (numbers - ends[0]) / (ends[1] - ends[0] or 1)

    def number(self, share: float) -> float:
        low, high = self.ends
        if self.worded:
            return share
        return low * (high / low) ** min(share, 9) if self.axis.scale == "log" else low + share * (high - low)

    def places(self, places: Sequence[Any], own: Axis) -> np.ndarray:
        """`own` is the axis that the places are given on: years may be words on one and numbers on the other."""
        at = np.array(positions(places, own))
        if own.scale == "category":
            true = indices(own.categories, self.axis.categories) if self.worded else map(as_number, own.categories)
            return self.shares(np.array([*true], float)[np.clip(np.round(at), 0, len(own.categories) - 1).astype(int)])
        if self.worded:
            numbers = np.array([as_number(name) for name in self.axis.categories])
            if len(numbers) > 1 and (np.diff(numbers) > 0).all():
                return np.interp(at, numbers, np.arange(len(numbers)))
            distinct, ranks = np.unique(at, return_inverse=True)
            return ranks.astype(float) if len(distinct) == len(numbers) else at * math.nan
        return self.shares(at)


def as_number(word: str) -> float:
    try:
        return float(word.replace(",", ""))
    except ValueError:
        return math.nan


def indices(read: Sequence[str], true: Sequence[str]) -> np.ndarray:
    """Which true category each read one stands for: by its spelling, or else by its order. NaN if there is none."""
    likeness = np.array([[difflib.SequenceMatcher(None, a.strip(), b).ratio() for b in true] for a in read])
    apart = np.abs(np.linspace(0, 1, len(read))[:, None] - np.linspace(0, 1, len(true)))
    rows, columns = linear_sum_assignment(apart - 3 * (likeness > 0.75) * likeness**4)
    found = np.full(len(read), math.nan)
    found[rows] = columns
    return found
