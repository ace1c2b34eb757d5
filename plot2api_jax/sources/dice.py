"""Random choices as plain Python values, so that a recipe reads like a description."""

from collections.abc import Mapping, Sequence

import numpy as np


class Dice:
    """One stream of random choices, fixed by the integers of `key`. Arrays come from `rng`."""

    def __init__(self, *key: int) -> None:
        self.rng = np.random.default_rng(key)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def scale(self, low: float, high: float) -> float:
        """A positive number whose logarithm is uniform."""
        return float(low * (high / low) ** self.rng.random())

    def count(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int((high - low + 1) * self.rng.random())

    def size(self, low: int, high: int) -> int:
        """Like `count`, with small numbers the likelier."""
        return int(self.scale(low, high + 1))

    def pick[T](self, *options: T) -> T:
        return options[self.count(0, len(options) - 1)]

    def weighted[T](self, weights: Mapping[T, float]) -> T:
        totals = np.cumsum(list(weights.values()))
        return list(weights)[int(np.searchsorted(totals, self.between(0, totals[-1])))]

    def shuffled[T](self, options: Sequence[T]) -> list[T]:
        return [options[i] for i in self.rng.permutation(len(options)).tolist()]

    def drift(self, samples: int, turns: float) -> np.ndarray:
        """Smooth noise of about unit size that changes direction roughly `turns` times."""
        knots = self.rng.normal(size=int(turns) + 3)
        position = np.linspace(0, turns, samples) + self.rng.random()
        before = position.astype(int)
        share = position - before
        share = share * share * (3 - 2 * share)
        return knots[before] * (1 - share) + knots[before + 1] * share
