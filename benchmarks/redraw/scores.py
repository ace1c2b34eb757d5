"""How like one drawing is another."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from matplotlib.colors import to_rgb
from scipy.optimize import linear_sum_assignment
from skimage.color import deltaE_ciede2000, rgb2lab

from benchmarks.redraw.drawing import Drawing
from benchmarks.redraw.values import Value

LOW_LEVEL = ("text", "layout", "type", "colour")
FIGURES = ("runs", *LOW_LEVEL, "low_level", "values")
NEAR_PLACE = 0.04
MOST_COLOURS, SAME_SHADE = 10, 0.7  # among more colours than that, those more alike than this count once

type Scores = dict[str, float | None]


def score(true: Drawing, answer: Drawing, *, network: bool = False) -> Scores:
    """In percent. `values` is None if the true figure has none to read. A `network`'s axes only have to be there."""
    layouts = ([None] * len(one.layout) if network else one.layout for one in (true, answer))
    parts = {
        "text": _overlap(true.text, answer.text),
        "layout": _overlap(*layouts),
        "type": _overlap(true.types, answer.types),
        "colour": _colours(true.colours, answer.colours),
    }
    readable = any(value.tolerance for value in true.values)
    return {
        "runs": 0.0 if answer.error else 100.0,
        **parts,
        "low_level": float(np.mean([*parts.values()])),
        "values": _values(true.values, answer.values) if readable else None,
    }


def means(scores: Sequence[Scores]) -> Scores:
    columns = {name: [each[name] for each in scores if each[name] is not None] for name in FIGURES}
    return {name: float(np.mean(column)) if column else None for name, column in columns.items()}


def _overlap(true: Sequence[Hashable], answer: Sequence[Hashable]) -> float:
    return 200 * (Counter(true) & Counter(answer)).total() / max(len(true) + len(answer), 1)


def _paired(credit: np.ndarray) -> float:
    """The F1 of the one-to-one pairing of rows and columns that earns the most."""
    return 200 * float(credit[linear_sum_assignment(credit, maximize=True)].sum()) / max(sum(credit.shape), 1)


def _colours(true: Sequence[tuple[str, str]], answer: Sequence[tuple[str, str]]) -> float:
    if not true or not answer:
        return 0.0
    calls, paints = map(np.array, zip(*true, *answer, strict=True))
    plain = np.char.startswith(paints, "#")
    lab = rgb2lab(
        np.array([to_rgb(paint if is_plain else "black") for paint, is_plain in zip(paints, plain, strict=True)])
    )
    distances = deltaE_ciede2000(*np.broadcast_arrays(lab[:, None], lab[None]))
    likeness = np.where(plain[:, None] & plain, np.maximum(1 - distances / 100, 0), paints[:, None] == paints)
    rows, columns = (_distinct(likeness, side) for side in np.split(np.arange(len(paints)), [len(true)]))
    return _paired((likeness * (calls[:, None] == calls))[np.ix_(rows, columns)])


def _distinct(likeness: np.ndarray, indices: np.ndarray) -> list[int]:
    if len(indices) <= MOST_COLOURS:
        return indices.tolist()
    kept = []
    while len(indices):
        kept.append(indices[0])
        indices = indices[likeness[indices, indices[0]] <= SAME_SHADE]
    return kept


def _values(true: Sequence[Value], answer: Sequence[Value]) -> float:
    if not answer:
        return 0.0
    kinds, places, ends = (np.array([value[column] for value in answer]) for column in range(3))
    with np.errstate(all="ignore"):
        decades = np.log10(ends)
        credit = np.array([(kinds == value.kind) & (np.abs(places - value.place) <= NEAR_PLACE) for value in true])
        for row, value in zip(credit, true, strict=True):
            if value.tolerance:
                apart = decades - np.log10(value.ends) if value.log else ends - value.ends
                row &= (np.abs(apart) <= value.tolerance).all(1)
    return _paired(credit)
