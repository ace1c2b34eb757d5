"""Splits validation pictures off by group."""

import collections
from collections.abc import Sequence

import numpy as np

from plot2api_jax.data.prepare import Picture

_TRIES = 30


def subset(pictures: list[Picture], count: int | None, seed: int) -> list[Picture]:
    """`count` pictures, or all, in their order. With one seed, a smaller subset lies within a larger."""
    return [pictures[index] for index in np.sort(np.random.default_rng(seed).permutation(len(pictures))[:count])]


def clusters(pictures: Sequence[Picture]) -> list[list[Picture]]:
    """Pictures that must stay together: those of one group, and copies of one another."""
    parent: dict[tuple[str, str], tuple[str, str]] = {}

    def root(key: tuple[str, str]) -> tuple[str, str]:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    for picture in pictures:
        if picture.group:
            parent[root(("digest", picture.digest))] = root(("group", picture.group))
    found = collections.defaultdict(list)
    for picture in pictures:
        found[root(("digest", picture.digest))].append(picture)
    return list(found.values())


def pick_validation(pictures: Sequence[Picture], share: float, seed: int) -> set[Picture]:
    """About `share` of the pictures, in whole clusters. Every class keeps at least half its pictures in training.

    Of several random picks, the one that comes closest to `share` of every class is taken.
    """
    groups = clusters(pictures)
    labels = sorted({label for picture in pictures for label in picture.labels})
    counts = np.array([[len(g), *(sum(label in p.labels for p in g) for label in labels)] for g in groups])
    totals = counts.sum(0)
    room = totals // 2
    room[0] = min(room[0], np.ceil(1.2 * share * totals[0]))
    random = np.random.default_rng(seed)

    def pick() -> list[int]:
        chosen, taken = [], np.zeros_like(totals)
        for index in random.permutation(len(groups)):
            if taken[0] >= share * totals[0]:
                break
            if (taken + counts[index] <= room).all():
                chosen.append(index)
                taken += counts[index]
        # With only large groups, the smallest that leaves every class in training must do.
        spare = [index for index in np.argsort(counts[:, 0], kind="stable") if (counts[index] < totals).all()]
        return chosen or spare[:1]

    def misfit(chosen: list[int]) -> float:
        return float(np.abs(np.sqrt(counts[chosen].sum(0) / totals) - np.sqrt(share)).sum())

    best = min((pick() for _ in range(_TRIES)), key=misfit) if share else []
    return {picture for index in best for picture in groups[index]}
