"""How far each number of one outline is from the other outline."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.read_back.outlines import Outline, Rulers

TOLERANCE = 0.02
FAR = 1e3  # the error of a number that has nothing to be compared with


def errors(stated: Outline, other: Outline, rulers: Rulers) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """For each field of `stated`, its numbers and their errors. A category is no number, and is left out.

    Nor is a place on a curve, where any place will do: it decides which value is right.
    """
    offered = other.implied | other.fields
    if other.joined in ("line", "step"):
        wanted = {name: _on_curve(name, stated, other) for name in stated.fields if name in offered and name != "place"}
        names = [name for name in stated.fields if name != "place"]
    else:
        if other.joined == "path":
            steps = np.linspace(0, len(other.at) - 1, 20 * len(other.at))
            offered = {name: np.interp(steps, np.arange(len(other.at)), column) for name, column in offered.items()}
        rows = _partners(stated, offered, other, rulers)
        wanted = {name: np.append(column, np.nan)[rows] for name, column in offered.items()}
        names = list(stated.fields)
    found = {}
    for name in names:
        numbers = stated.fields[name]
        if not rulers.of_field(name).worded:
            given = np.isfinite(numbers) | (name in ("place", "row"))
            found[name] = numbers[given], np.nan_to_num(numbers - wanted.get(name, np.nan), nan=FAR)[given]
    if any(map(len, stated.outliers)):
        misses = []
        for at, outliers in zip(stated.at, stated.outliers, strict=True):
            there = [
                x for near, each in zip(other.at, other.outliers, strict=False) if abs(near - at) < 0.5 for x in each
            ]
            misses += [min((outlier - x for x in there), key=abs, default=FAR) for outlier in outliers]
        found["outliers"] = np.concatenate(stated.outliers), np.array(misses)
    return found


def _partners(stated: Outline, offered: dict[str, np.ndarray], other: Outline, rulers: Rulers) -> np.ndarray:
    """For each row, the other's row that is nearest and in the same category, or -1. Each is used once."""
    there = offered.get("place", other.at)
    pairs = {"place": (stated.at, there)}
    pairs |= {name: (column, offered[name]) for name, column in stated.fields.items() if name in offered}
    costs = np.zeros((len(stated.at), len(there)))
    for name, (own, theirs) in pairs.items():
        apart = np.nan_to_num(np.abs(own[:, None] - theirs), nan=1)
        if rulers.of_field(name).worded:
            costs += FAR * (apart >= 0.5)
        else:  # capped, so that one stray row does not push the others off their partners
            costs += np.minimum(apart, 0.1) * (3 if name in ("place", "row") else 1)
    if other.joined == "path":
        return costs.argmin(1)
    rows, columns = linear_sum_assignment(costs)
    found = np.full(len(stated.at), -1)
    found[rows] = np.where(costs[rows, columns] < FAR, columns, -1)
    return found


def _on_curve(name: str, stated: Outline, curve: Outline) -> np.ndarray:
    """The curve's own number at each of the stated places."""
    numbers, column = stated.fields[name], (curve.implied | curve.fields)[name]
    if name in ("start", "end"):
        return _nearest(numbers, np.tile(np.r_[curve.fields["start"], curve.fields["end"]], (len(numbers), 1)))
    known = np.flatnonzero(np.isfinite(column) & np.isfinite(curve.at))
    if not len(known):
        return numbers * np.nan
    known = known[np.argsort(curve.at[known], kind="stable")]
    binned = "start" in curve.fields and curve.joined == "step"
    at, column = (curve.fields["start"] if binned else curve.at)[known], column[known]
    last = np.nanmax(curve.fields["end"]) if binned else at[-1]
    if curve.joined == "line":
        found = np.interp(stated.at, at, column)
    else:  # a jump may be placed a little to either side; the middle of a bin needs no such allowance
        around = stated.at[:, None] + np.array([-1, 0, 1]) * TOLERANCE * ("start" not in stated.fields)
        found = _nearest(numbers, column[np.maximum(np.searchsorted(at, around, "right") - 1, 0)])
    return np.where((at[0] - TOLERANCE <= stated.at) & (stated.at <= last + TOLERANCE), found, np.nan)


def _nearest(numbers: np.ndarray, choices: np.ndarray) -> np.ndarray:
    return choices[np.arange(len(numbers)), np.nan_to_num(np.abs(choices - numbers[:, None]), nan=FAR).argmin(1)]
