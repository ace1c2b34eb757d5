"""Chooses among a row's trials by their validation mAP with seed 0. Only the chosen one gets the other seeds."""

import collections
import math
from collections.abc import Iterator, Sequence

from plot2api_jax.training.sweeps.grid import Run


class Search:
    """What the finished runs have decided so far."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._trials: dict[tuple[str, str], list[Run]] = collections.defaultdict(list)
        for run in runs:
            if run.trial and not run.seed:
                self._trials[run.cell].append(run)
        self._chosen: dict[tuple[str, str], str] = {}
        for cell, trials in self._trials.items():
            scores = {run.trial: score for run in trials if (score := _score(run)) is not None}
            if len(scores) == len(trials) and max(scores.values()) > -math.inf:
                self._chosen[cell] = max(scores, key=scores.__getitem__)

    def is_needed(self, run: Run) -> bool:
        return not (run.trial and run.seed) or self._chosen.get(run.cell) == run.trial

    def is_decided(self, run: Run) -> bool:
        return not run.trial or run.cell in self._chosen

    def is_reported(self, run: Run) -> bool:
        """Until a search is decided, its first trial holds its place in the table."""
        return not run.trial or run.trial == self._chosen.get(run.cell, self._trials[run.cell][0].trial)

    def outcomes(self) -> Iterator[tuple[str, str, str]]:
        for cell, trials in self._trials.items():
            chosen = self._chosen.get(cell, "not all trials have finished")
            at_end = chosen in (trials[0].trial, trials[-1].trial)
            yield *cell, chosen + ", an end of the range, so a better value may lie beyond" * at_end


def diverged(run: Run) -> bool:
    """Whether a trial ended on a loss that is not finite. That is its result, and no failure of the sweep."""
    if not run.trial or run.seed or not run.log_file.exists():
        return False
    return "not finite" in run.log_file.read_text("utf-8", "replace").strip().rpartition("\n")[2]


def _score(run: Run) -> float | None:
    if results := run.results():
        return float(results["validation"]["map"] or 0)
    return -math.inf if diverged(run) else None
