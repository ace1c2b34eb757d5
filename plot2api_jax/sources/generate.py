"""Fills a data folder with generated pictures: seeded, parallel and resumable."""

import collections
import contextlib
import dataclasses
import functools
import importlib
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from tqdm import tqdm

from plot2api_jax.errors import ConfigError, Plot2ApiError, StorageError
from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.drawing import Drawing
from plot2api_jax.sources.generated_folder import claimed, encode
from plot2api_jax.writers import LIBRARIES

LANGUAGES = ("python", "r")
STYLES = ("plot", "sketch", "non-plot", "described", "chart", "plate", "unusual")
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Pictures in flight for each worker: enough that one slow picture starves nobody, few enough to bound memory.
_AHEAD = 8
_MIXING_STREAM = 99

type Encoded = tuple[bytes, tuple[str, ...]]


@dataclasses.dataclass(frozen=True)
class Series:
    """An endless numbered series of pictures. A folder holds the start of one."""

    language: str
    style: str
    seed: int
    non_plots: float
    library: str | None = None

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise ConfigError(f"the language must be one of {', '.join(LANGUAGES)}, not {self.language!r}")
        if self.style not in STYLES:
            raise ConfigError(f"the style must be one of {', '.join(STYLES)}, not {self.style!r}")
        if self.library is not None and (self.style != "described" or self.library not in LIBRARIES):
            raise ConfigError(f"the library must be one of {', '.join(LIBRARIES)}, and goes with the style 'described'")
        if self.style in ("chart", "plate") and self.language != "python":
            raise ConfigError(
                "charts are labelled in python, since their calls leave some geoms unknown; "
                "an R adapter learns from such a source with 'labels_in': 'python'"
            )
        if not 0 <= self.non_plots <= 1:
            raise ConfigError(f"the share of non-plots must be from 0 to 1, not {self.non_plots}")
        if self.seed < 0:
            raise ConfigError(f"the seed must be 0 or more, not {self.seed}")

    def draw(self, index: int) -> Drawing:
        if self.style == "non-plot" or Dice(self.seed, index, _MIXING_STREAM).chance(self.non_plots):
            return _generator("non_plots")(self.seed, index)
        if self.style == "described":
            library = self.library or ("ggplot2" if self.language == "r" else "matplotlib")
            return _generator("described")(self.seed, index, library, self.language)
        if self.style in ("chart", "plate"):
            return _generator("charts")(self.seed, index, plate=self.style == "plate")
        if self.style == "unusual":
            return _generator("unusual")(self.seed, index)
        if self.style == "sketch":
            return _generator("sketches")(self.seed, index, self.language)
        return _generator("ggplot_plots" if self.language == "r" else "matplotlib_plots")(self.seed, index)


def _generator(name: str) -> Callable[..., Drawing]:
    """Imported on first use, so that a run pays only for the generators that it needs."""
    return importlib.import_module(f"plot2api_jax.sources.{name}").draw


def generate(
    out: Path,
    *,
    language: str,
    style: str,
    count: int,
    seed: int,
    workers: int,
    non_plots: float = 0.04,
    library: str | None = None,
    force: bool = False,
    mix_editions: bool = True,
) -> None:
    """Makes `out` a data folder of `count` pictures, drawing only those that it lacks.

    `non_plots` is the share of pictures without a plot. `force` starts afresh, replacing what `generate` wrote.
    `library` draws the style "described"; the language's own does by default.
    `mix_editions` lets a folder that another release's generators began grow, with a warning.
    Workers are spawned, so a script that asks for more than one needs an `if __name__ == "__main__"` guard.
    """
    series = Series(language, style, seed, non_plots, library)
    settings = {name: value for name, value in dataclasses.asdict(series).items() if value is not None}
    for name, value in (("count", count), ("workers", workers)):
        if value < 1:
            raise ConfigError(f"{name} must be 1 or more, not {value}")
    try:
        with claimed(out, settings, count, force=force, extend=mix_editions) as folder:
            with (
                contextlib.closing(_pictures(series, folder.missing(), workers)) as pictures,
                tqdm(total=count, initial=count - sum(1 for _ in folder.missing()), unit="picture") as progress,
            ):
                for index, (content, labels) in pictures:
                    folder.add(index, content, labels)
                    progress.update()
            folder.publish()
    except OSError as error:
        raise StorageError(f"cannot write to {out} ({error.strerror or error})") from error


def _render(series: Series, index: int) -> Encoded:
    image, labels, _ = series.draw(index)
    return encode(image), labels


def _pictures(series: Series, indices: Iterator[int], workers: int) -> Generator[tuple[int, Encoded]]:
    """Yields in order. Workers only draw; the process that holds the folder's lock does all the writing."""
    render = functools.partial(_render, series)
    if workers == 1:
        yield from ((index, render(index)) for index in indices)
        return
    # Forking a process that has JAX's threads can deadlock.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_start_worker)
    pending: collections.deque[tuple[int, Future[Encoded]]] = collections.deque()
    try:
        while True:
            for index in itertools.islice(indices, workers * _AHEAD - len(pending)):
                with _one_thread_each():
                    pending.append((index, pool.submit(render, index)))
            if not pending:
                return
            index, result = pending.popleft()
            yield index, result.result()
    except BrokenProcessPool:
        raise Plot2ApiError("a worker died, perhaps for lack of memory; run the command again to resume") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _one_thread_each() -> Iterator[None]:
    """BLAS reads these as it loads, before any initializer runs, and the pool starts its workers in `submit`."""
    before = {name: os.environ[name] for name in _THREAD_LIMITS if name in os.environ}
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    try:
        yield
    finally:
        for name in _THREAD_LIMITS:
            del os.environ[name]
        os.environ.update(before)


def _start_worker() -> None:
    """Leaves Ctrl-C to the parent, and ends the worker if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
