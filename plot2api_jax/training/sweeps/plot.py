"""Each column of a sweep's table against the number of trained weights."""

import io
import math
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from plot2api_jax.training.sweeps.table import Table

_MARKERS = "osD^vP"


def plot(table: Table) -> bytes:
    """A PNG. A bar is the interval over pictures or, where there is none, the spread over seeds."""
    across = 2 if len(table.columns) == 4 else min(len(table.columns), 3)
    down = math.ceil(len(table.columns) / across)
    marks: dict[str, Any] = {}
    with matplotlib.rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure(figsize=(3.6 * across + 2.8, max(3 * down, 0.25 * len(table.rows)) + 0.4), layout="constrained")
        for place, column in enumerate(table.columns, 1):
            axes = figure.add_subplot(down, across, place, xscale="log", xlim=(1e3, 3e8))
            axes.set(xlabel="trained weights, with the head", ylabel="score, in %", title=column)
            axes.set_xticks([1e3, 1e4, 1e5, 1e6, 1e7, 1e8], ["1k", "10k", "100k", "1M", "10M", "100M"])
            axes.grid(alpha=0.3)
            for index, (row, cells) in enumerate(table.rows.items()):
                if (mean := (cell := cells[column]).mean) is None:
                    continue
                bar = [[abs(end - mean)] for end in cell.interval] or cell.spread
                weights = (cell.tuned_weights or 0) + (cell.head_weights or 0)
                marks[row] = axes.errorbar(weights, mean, bar, fmt=_MARKERS[index % len(_MARKERS)], color=f"C{index}")
                axes.set_xlim(left=min(axes.get_xlim()[0], weights / 2))
        figure.legend(marks.values(), marks, loc="outside right center", frameon=False)
        figure.suptitle(table.sweep.title)
        figure.savefig(png := io.BytesIO(), format="png", dpi=130)
    return png.getvalue()
