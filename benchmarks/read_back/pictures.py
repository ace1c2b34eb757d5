"""The pictures of random descriptions, and a reader's run over them."""

import io
import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from benchmarks.read_back.comparison import compare
from benchmarks.read_back.rulers import Ranges, drawn_ranges
from benchmarks.read_back.tally import Tally
from plot2api_jax.figure import Figure, Mark
from plot2api_jax.figure.random import random_figure
from plot2api_jax.writers.render import render

DPI = 110
FIRST_SEED = 9_000_000_000  # far from the seeds that training and tuning count from


@dataclass(frozen=True)
class Case:
    name: str
    truth: Figure
    ranges: list[Ranges]
    png: bytes
    folder: Path | None = None


def cases(seeds: Iterable[int], marks: Collection[Mark] | None = None, keep: Path | None = None) -> Iterator[Case]:
    """A picture that is in `keep` already is used with the truth that was saved beside it."""
    for seed in seeds:
        name = "-".join([str(seed), *sorted(marks or ())])
        if keep and (keep / f"{name}.png").exists():
            saved = json.loads((keep / f"{name}.truth.json").read_bytes())
            png = (keep / f"{name}.png").read_bytes()
            yield Case(name, Figure.model_validate(saved["figure"]), saved["ranges"], png, keep)
            continue
        truth = random_figure(seed, marks=marks)
        case = Case(name, truth, drawn_ranges(truth), render(truth, dpi=DPI), keep)
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
            saved = {"figure": truth.model_dump(exclude_defaults=True), "ranges": case.ranges}
            (keep / f"{name}.truth.json").write_text(json.dumps(saved))
            (keep / f"{name}.png").write_bytes(case.png)
        yield case


def read_back(drawn: Iterable[Case], read: Callable[[Image.Image], Figure | None]) -> dict[str, Tally]:
    """Each picture's tally. `read` finds the case's name in `picture.info["name"]`, should it cache its work."""
    tallies = {}
    for case in drawn:
        picture = Image.open(io.BytesIO(case.png)).convert("RGB")
        picture.info["name"] = case.name
        reading = read(picture)
        if case.folder:
            saved = reading.model_dump_json(exclude_defaults=True) if reading else "null"
            (case.folder / f"{case.name}.reading.json").write_text(saved, encoding="utf-8")
        tallies[case.name] = compare(case.truth, reading, case.ranges)
    return tallies
