"""Gathers finished runs into cells, and writes those as Markdown and CSV."""

import csv
import dataclasses
import functools
import io
import json
import math
import statistics
from collections.abc import Iterator

import numpy as np

from plot2api_jax.adapters.files import WEIGHTS
from plot2api_jax.evaluation.metrics import centred_interval
from plot2api_jax.export.card import interval_text
from plot2api_jax.export.markdown import markdown_text
from plot2api_jax.models.pretrained import open_safetensors
from plot2api_jax.training.sweeps.grid import Run, Sweep
from plot2api_jax.training.sweeps.search import Search


@dataclasses.dataclass
class Cell:
    planned: int = 0
    finished: int = 0
    values: list[float] = dataclasses.field(default_factory=list)
    intervals: list[list[float]] = dataclasses.field(default_factory=list)
    resamples: list[list[float]] = dataclasses.field(default_factory=list)  # for each seed
    pictures: set[str] = dataclasses.field(default_factory=set)  # says which test pictures those are of
    apis: dict[str, list[float]] = dataclasses.field(default_factory=dict)  # each one's AP, for each seed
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
        if interval := interval_text(self.interval):
            parts.append(interval)
        if 0 < self.finished < self.planned:
            parts.append(f"from {self.finished} of {self.planned} seeds")
        return " ".join(parts + ([] if self.published is None else [f"*{self.published:g}*"]))

    def gain_over(self, other: "Cell") -> str:
        if self.mean is None or other.mean is None:
            return ""
        gain, interval = self.mean - other.mean, None
        if all(len(cell.resamples) == len(cell.values) for cell in (self, other)) and self.pictures == other.pictures:
            interval = centred_interval(gain, np.mean(self.resamples, 0) - np.mean(other.resamples, 0))
        return f"{gain:+z.1f} {interval_text(interval)}".rstrip()


class Table:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.columns = list(dict.fromkeys(column for run in sweep.runs for column in run.columns))
        rows = dict.fromkeys([*(run.row for run in sweep.runs), *sweep.published])
        cells = {
            row: {column: Cell(published=sweep.published.get(row, {}).get(column)) for column in self.columns}
            for row in rows
        }
        self.search = Search(sweep.runs)
        from_scratch = set()
        for run in filter(self.search.is_reported, sweep.runs):
            results = run.results() if self.search.is_decided(run) else None
            for column in run.columns:
                _add(cells[run.row][column], run, column, results)
            if results and results["validation"]["from_scratch"]:
                from_scratch.add(run.row)
        self._baseline = cells.get(sweep.baseline, {})
        self.rows = {row + " (from scratch)" * (row in from_scratch): cells[row] for row in rows}

    def markdown(self) -> str:
        lines = []
        for row, cells in self.rows.items():
            counts = dict.fromkeys(f"{cell.tuned_weights:,}" for cell in cells.values() if cell.finished)
            lines.append([row, " / ".join(counts), *(cell.text() for cell in cells.values())])
        cells_ = [cell for row in self.rows.values() for cell in row.values()]
        key = {
            "One seed.": all(cell.planned <= 1 for cell in cells_),
            "Mean ± standard deviation over seeds.": any(cell.spread is not None for cell in cells_),
            "In brackets, a 95% interval over test pictures.": any(cell.intervals for cell in cells_),
            "In italics, the published figure.": any(cell.published is not None for cell in cells_),
            "Tuned weights leave out the head.": True,
        }
        parts = [
            f"# {markdown_text(self.sweep.title)}",
            markdown_text(self.sweep.note),
            _markdown_table(["", "tuned weights", *self.columns], lines),
            " ".join(sentence for sentence, needed in key.items() if needed),
            *self._differences(),
            *self._searched(),
            *self._by_api(),
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _differences(self) -> Iterator[str]:
        if not (columns := [column for column, cell in self._baseline.items() if cell.resamples]):
            return
        others = {row: cells for row, cells in self.rows.items() if cells is not self._baseline}
        lines = [[row, *(cells[c].gain_over(self._baseline[c]) for c in columns)] for row, cells in others.items()]
        yield f"## Gain over {markdown_text(self.sweep.baseline)}"
        yield _markdown_table(["", *columns], lines)
        yield "Of the means over seeds. In brackets, a paired 95% interval: both rows on the same resampled pictures."

    def _searched(self) -> Iterator[str]:
        if lines := [[row, markdown_text(column), markdown_text(text)] for row, column, text in self.search.outcomes()]:
            yield "## Chosen by validation mAP, with seed 0"
            yield _markdown_table(["", "for", "value"], lines)

    def _by_api(self) -> Iterator[str]:
        for column in self.columns if self.sweep.by_api else ():
            if scored := {row: cells[column].apis for row, cells in self.rows.items() if cells[column].apis}:
                lines = [
                    [api, *(f"{statistics.mean(aps[api]):.1f}" if api in aps else "-" for aps in scored.values())]
                    for api in sorted(set().union(*scored.values()))
                ]
                yield f"## AP of each API: {markdown_text(column)}"
                yield _markdown_table(["", *scored], lines)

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
    source = split if isinstance(split, str) else list(results)[1 + split]
    figures = results[source]
    *parents, name = path.split("/")
    figures = functools.reduce(lambda inner, key: inner.get(key) or {}, parents, figures)
    if figures.get(name) is not None:
        cell.values.append(figures[name])
        cell.intervals += filter(None, [figures.get(f"{name}_interval")])
    for api, scored in figures.get("classes", {}).items():
        if scored["ap"] is not None:
            cell.apis.setdefault(api, []).append(scored["ap"])
    # Validation pictures differ from seed to seed, and a run of 0.1.0 has no resamples.
    if isinstance(split, int) and (file := run.folder / "resamples.json").exists():
        cell.resamples += filter(None, [json.loads(file.read_bytes())[source].get(path)])
        cell.pictures.add(json.dumps(run.config.data.test[split], sort_keys=True))
    weights = open_safetensors(run.folder / "adapter" / WEIGHTS)
    paths = filter(lambda key: key.startswith("params/"), weights.keys())
    sizes = {key: math.prod(weights.get_slice(key).get_shape()) for key in paths}
    cell.head_weights = sum(size for key, size in sizes.items() if key.startswith("params/head/"))
    cell.tuned_weights = sum(sizes.values()) - cell.head_weights


def _markdown_table(header: list[str], rows: list[list[str]]) -> str:
    """The header and each row's first cell are people's words."""
    lines = [list(map(markdown_text, header)), ["---", *["--:"] * (len(header) - 1)]]
    lines += [[markdown_text(first), *rest] for first, *rest in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) else text
