"""Random choices in the few forms that the sketches need."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice(np.random.Generator):
    """An independent random stream for each key."""

    def __init__(self, *key: int) -> None:
        super().__init__(np.random.PCG64(key))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def count(self, least: int, most: int) -> int:
        return int(self.integers(least, most + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.count(0, len(options) - 1)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        totals = np.cumsum(list(weights.values()))
        return list(weights)[int(np.searchsorted(totals, self.random() * totals[-1], side="right"))]

    def drift(self, samples: int, turns: float) -> np.ndarray:
        """Smooth noise of about unit size that changes direction roughly `turns` times."""
        knots = self.normal(size=int(turns) + 3)
        position = np.linspace(0, turns, samples) + self.random()
        before = position.astype(int)
        share = position - before
        share = share * share * (3 - 2 * share)
        return knots[before] * (1 - share) + knots[before + 1] * share
