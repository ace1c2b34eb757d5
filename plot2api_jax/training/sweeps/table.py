"""Gathers finished runs into cells, and writes those as Markdown and CSV."""

import csv
import dataclasses
import functools
import io
import math
import re
import statistics

from plot2api_jax.adapters.files import WEIGHTS
from plot2api_jax.models.pretrained import open_safetensors
from plot2api_jax.training.sweeps.grid import Run, Sweep


@dataclasses.dataclass
class Cell:
    planned: int = 0
    finished: int = 0
    values: list[float] = dataclasses.field(default_factory=list)
    intervals: list[list[float]] = dataclasses.field(default_factory=list)
    published: float | None = None
    tuned_weights: int | None = None  # without the head, as the papers count
    head_weights: int | None = None

    @property
    def mean(self) -> float | None:
        return statistics.mean(self.values) if self.values else None

    @property
    def spread(self) -> float | None:
        return statistics.stdev(self.values) if len(self.values) > 1 else None

    @property
    def interval(self) -> list[float]:
        return [statistics.mean(ends) for ends in zip(*self.intervals, strict=True)]

    def text(self) -> str:
        parts = ["undefined" if self.finished else "not run"] if self.planned else []
        if self.values:
            parts = [f"{self.mean:.1f}" + ("" if self.spread is None else f" ± {self.spread:.1f}")]
        if self.intervals:
            parts.append("({:.1f} to {:.1f})".format(*self.interval))
        if 0 < self.finished < self.planned:
            parts.append(f"from {self.finished} of {self.planned} seeds")
        return " ".join(parts + ([] if self.published is None else [f"*{self.published:g}*"]))


class Table:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.columns = list(dict.fromkeys(column for run in sweep.runs for column in run.columns))
        rows = dict.fromkeys([*(run.row for run in sweep.runs), *sweep.published])
        cells = {
            row: {column: Cell(published=sweep.published.get(row, {}).get(column)) for column in self.columns}
            for row in rows
        }
        from_scratch = set()
        for run in sweep.runs:
            results = run.results()
            for column in run.columns:
                _add(cells[run.row][column], run, column, results)
            if results and results["validation"]["from_scratch"]:
                from_scratch.add(run.row)
        self.rows = {row + " (from scratch)" * (row in from_scratch): cells[row] for row in rows}

    def markdown(self) -> str:
        lines = [["", "tuned weights", *self.columns]]
        for row, cells in self.rows.items():
            counts = dict.fromkeys(f"{cell.tuned_weights:,}" for cell in cells.values() if cell.finished)
            lines.append([_escaped(row), " / ".join(counts), *(cell.text() for cell in cells.values())])
        lines[0] = list(map(_escaped, lines[0]))
        lines.insert(1, ["---", *["--:"] * (len(self.columns) + 1)])
        cells_ = [cell for row in self.rows.values() for cell in row.values()]
        key = {
            "One seed.": all(cell.planned <= 1 for cell in cells_),
            "Mean ± standard deviation over seeds.": any(cell.spread is not None for cell in cells_),
            "In brackets, a 95% interval over test pictures.": any(cell.intervals for cell in cells_),
            "In italics, the published figure.": any(cell.published is not None for cell in cells_),
            "Tuned weights leave out the head.": True,
        }
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        legend = " ".join(sentence for sentence, needed in key.items() if needed)
        return f"# {self.sweep.title}\n\n{self.sweep.note}\n\n{table}\n\n{legend}\n"

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["row", "column", "seeds", "mean", "spread", "low", "high", "published", "tuned_weights"])
        for row, cells in self.rows.items():
            for column, cell in cells.items():
                if cell.planned or cell.published is not None:
                    low, high = cell.interval or (None, None)
                    figures = [cell.mean, cell.spread, low, high, cell.published]
                    rounded = [figure and round(figure, 3) for figure in figures]
                    writer.writerow([_inert(row), _inert(column), len(cell.values), *rounded, cell.tuned_weights])
        return text.getvalue()


def _add(cell: Cell, run: Run, column: str, results: dict[str, dict] | None) -> None:
    cell.planned += 1
    if results is None:
        return
    cell.finished += 1
    split, path = run.columns[column]
    figures = results[split] if isinstance(split, str) else list(results.values())[1 + split]
    *parents, name = path.split("/")
    figures = functools.reduce(lambda inner, key: inner.get(key) or {}, parents, figures)
    if figures.get(name) is not None:
        cell.values.append(figures[name])
        cell.intervals += filter(None, [figures.get(f"{name}_interval")])
    file = open_safetensors(run.folder / "adapter" / WEIGHTS)
    sizes = {key: math.prod(file.get_slice(key).get_shape()) for key in file.keys() if key.startswith("params/")}  # noqa: SIM118
    cell.head_weights = sum(size for key, size in sizes.items() if key.startswith("params/head/"))
    cell.tuned_weights = sum(sizes.values()) - cell.head_weights


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*_<\[`]", r"\\\g<0>", " ".join(text.split()))


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) else text
