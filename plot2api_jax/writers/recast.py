"""A series recast as another mark, for a library that lacks its own or cannot work it out from these numbers."""

import math
from collections import Counter
from typing import Any

from plot2api_jax.figure.series import Series, Table
from plot2api_jax.writers.thinning import rows_of

BINS = 20


def become(series: Series, columns: dict[str, Any], **changes: Any) -> None:
    """Gives a series other fields and columns. A column is a list, or the name of one that it has."""
    table = {name: getattr(series.data, old) if isinstance(old, str) else old for name, old in columns.items()}
    source = series.source
    if source and all(isinstance(old, str) for old in columns.values()):
        source.columns = {name: source.columns[old] for name, old in columns.items() if old in source.columns}
    else:
        source = None
    # All at once: a mark is valid only with its own columns.
    vars(series).update(changes, data=Table(**table), source=source)


def own_columns(series: Series, *names: str) -> dict[str, Any]:
    """Its used columns, or those of them that are named, for `become`."""
    return {name: name for name, column in series.data if column and (not names or name in names)}


def spread(numbers: list[Any], trim: float = 0.0) -> bool:
    """Whether the numbers differ by enough to divide up, even without the `trim` share at each end."""
    ordered = sorted(numbers)
    cut = math.ceil(trim * (len(ordered) - 1))
    low, high = ordered[cut], ordered[-1 - cut]
    return bool(high - low > 1e-7 * max(abs(low), abs(high), 1e-5))


def count_bins(series: Series, values: list[Any], log: bool) -> None:
    """Turns a histogram of observations into one of bins."""
    at = [math.log10(value) for value in values] if log else values
    count = BINS if spread(at) else 1
    low, step = min(at), (max(at) - min(at)) / count if count > 1 else abs(at[0]) / 10 or 1.0
    counts = Counter(min(int((value - low) / step), count - 1) for value in at)
    edges = [float(f"{10**edge if log else edge:.9g}") for edge in (low + step * i for i in range(count + 1))]
    become(series, {"start": edges[:-1], "end": edges[1:], "value": [counts[i] for i in range(count)]})


def keep_rows(series: Series, rows: list[int]) -> bool:
    """Leaves out the other rows, and says whether there were any. The script then holds the table itself."""
    if len(rows) == series.data.length:
        return False
    vars(series).update(data=rows_of(series.data, rows), source=None)
    return True
