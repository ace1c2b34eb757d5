"""Reads a sweep's config into runs, each of which is a plain training command."""

import dataclasses
import json
import re
import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from plot2api_jax.configs import sweeps as shipped
from plot2api_jax.errors import ConfigError, Plot2ApiError
from plot2api_jax.models.spec import ModelSpec
from plot2api_jax.training.config import differing_keys, load_config, split_name
from plot2api_jax.training.upgrade import as_begun, completed
from plot2api_jax.training.workdir import FREE_KEYS

# A test source's place in `data.test`, or "validation"; and a path into that split's results, such as "classes/bar/ap".
Figure = tuple[int | str, str]


@dataclasses.dataclass(frozen=True)
class Run:
    row: str
    seed: int
    columns: dict[str, Figure]
    folder: Path
    config_name: str
    overrides: tuple[str, ...]
    config: ConfigDict
    trial: str = ""  # its values of the keys that are searched

    @property
    def cell(self) -> tuple[str, str]:
        return self.row, next(iter(self.columns))

    @property
    def log_file(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.log")

    @property
    def words(self) -> list[str]:
        """The arguments that make `plot2api` train it."""
        return ["--config", self.config_name, *self.overrides, "--workdir", str(self.folder)]

    def results(self) -> dict[str, dict] | None:
        """None unless this very config has been run to its end."""
        try:
            stored = json.loads((self.folder / "config.json").read_bytes())["config"]
            results = json.loads((self.folder / "results.json").read_bytes())
        except OSError, ValueError, KeyError:
            return None
        asked = json.loads(as_begun(self.config, self.folder).to_json_best_effort())
        return None if set(differing_keys(completed(stored), asked)) - set(FREE_KEYS) else results


@dataclasses.dataclass(frozen=True)
class Sweep:
    title: str
    runs: list[Run]
    note: str = ""
    published: dict[str, dict[str, float]] = dataclasses.field(default_factory=dict)
    baseline: str = ""  # the row that the others are compared with
    by_api: bool = False


def load_sweep(text: str, overrides: Sequence[str], seeds: int | None, workdir: Path) -> Sweep:
    """`overrides` change every run. Each run's config is checked now, so that no mistake waits for its turn."""
    if any(word.partition("=")[0] == "--config.seed" for word in overrides):
        raise ConfigError("a sweep sets each run's seed; use --seeds")
    name, arguments = split_name(text)
    path = _find(name)
    try:
        declared = runpy.run_path(str(path))["get_config"](**arguments)
        usual = declared.pop("seeds", 1)
        entries = [trial for entry in declared["runs"] for trial in _trials(**entry)]
        runs = [_run(seed, overrides, workdir, **entry) for seed in range(seeds or usual) for entry in entries]
        sweep = Sweep(**declared | {"runs": runs})
    except Plot2ApiError:
        raise
    except Exception as error:  # a config is the user's own program
        raise ConfigError(f"{path} gave no sweep: {type(error).__name__}: {error}") from error
    cells = [(run.row, column, run.seed, run.trial) for run in runs for column in run.columns]
    if not runs or len(set(cells)) < len(cells) or len({run.folder for run in runs}) < len(runs):
        raise ConfigError(f"{path} must give runs that differ in their row's letters and digits, or in their columns")
    if sweep.baseline and sweep.baseline not in (run.row for run in runs):
        raise ConfigError(f"{path} names the baseline {sweep.baseline!r}, which is none of its rows")
    if searched := {run.trial.partition("=")[0] for run in runs} & {
        w.partition("=")[0].removeprefix("--config.") for w in overrides
    } - {""}:
        raise ConfigError(f"the sweep searches {', '.join(sorted(searched))}, so that cannot be changed in every run")
    return dataclasses.replace(
        sweep, note=sweep.note + f" Changed in every run: {' '.join(overrides)}" * bool(overrides)
    )


def _find(name: str) -> Path:
    path = Path(name).expanduser()
    files = {file.stem: file for file in sorted(Path(shipped.__file__).parent.glob("[!_]*.py"))}
    if path.is_file():
        return path
    if path.stem in files and path.parent in (Path(), Path("configs/sweeps")):
        return files[path.stem]
    raise ConfigError(f"there is no sweep {name}; those that ship are {', '.join(files)}")


def _trials(*, search: tuple[str, Sequence[Any]] | None = None, **entry: Any) -> list[dict[str, Any]]:
    if search is None:
        return [entry]
    key, values = search
    return [entry | {"set": entry.get("set", {}) | {key: value}, "trial": f"{key}={value}"} for value in values]


def _run(
    seed: int,
    overrides: Sequence[str],
    workdir: Path,
    *,
    row: str,
    config: str,
    columns: dict[str, str | Figure],
    arguments: dict[str, Any] | None = None,
    set: dict[str, Any] | None = None,
    trial: str = "",
) -> Run:
    name = f"{config}:{','.join(f'{key}={value}' for key, value in (arguments or {}).items())}".removesuffix(":")
    changes = (*(f"--config.{key}={value}" for key, value in {**(set or {}), "seed": seed}.items()), *overrides)
    loaded = load_config(name, changes)
    ModelSpec.from_dict(loaded.model.to_dict())
    figures = {title: (0, figure) if isinstance(figure, str) else figure for title, figure in columns.items()}
    for title, (split, _) in figures.items():
        if split not in ("validation", *range(len(loaded.data.test))):
            raise ConfigError(f"the column {title} of {row} needs test source {split}, which that run has not")
    folder = "-".join(re.findall(r"\w+", f"{row} {next(iter(columns))} {trial.partition('=')[2]} seed {seed}".lower()))
    return Run(row, seed, figures, workdir / "runs" / folder, name, changes, loaded, trial)
