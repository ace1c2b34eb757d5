"""Trains a sweep's runs, each in a process of its own, so that a crash costs one run and its memory is given back."""

import contextlib
import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import plot2api_jax
from plot2api_jax.training.sweeps.grid import Run

log = logging.getLogger(__name__)


def gpus() -> list[str]:
    """Asks the driver and not JAX, which would take their memory."""
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in named.split(",") if name not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    found = subprocess.run(["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True)
    return [] if found.returncode else found.stdout.split()


def train_all(runs: Sequence[Run], jobs: int | None) -> list[Run]:
    """One run to a GPU, or `jobs` at once without one. Returns those that failed."""
    free = [{"CUDA_VISIBLE_DEVICES": gpu} for gpu in gpus()][: jobs or None] or [{}] * (jobs or 1)
    waiting, failed = list(runs), []
    running: dict[subprocess.Popen, tuple[Run, dict[str, str]]] = {}
    with _stopped_together(running) as stop:
        while waiting or running:
            while waiting and free:
                run, variables = waiting.pop(0), free.pop(0)
                log.info(f"Run {len(runs) - len(waiting)} of {len(runs)}: {run.row}; its log is {run.log_file}")
                running[_start(run, variables)] = run, variables
            time.sleep(0.1)
            if stop.is_set():
                raise KeyboardInterrupt
            for process in [process for process in running if process.poll() is not None]:
                run, variables = running.pop(process)
                free.append(variables)
                if process.returncode:
                    failed.append(run)
                    last = run.log_file.read_text("utf-8", "replace").strip().rpartition("\n")[2]
                    cause = last if process.returncode > 0 else f"killed by signal {-process.returncode}"
                    log.warning(f"{run.folder.name} failed: {cause}")
    return failed


def _start(run: Run, variables: dict[str, str]) -> subprocess.Popen:
    run.folder.parent.mkdir(parents=True, exist_ok=True)
    # The child must run this very copy of the package, also when it is a checkout.
    paths = [str(Path(plot2api_jax.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    with run.log_file.open("ab") as output:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "plot2api_jax", *run.words],
            env=os.environ | variables | {"PYTHONPATH": os.pathsep.join(paths)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )


@contextlib.contextmanager
def _stopped_together(running: dict) -> Iterator[threading.Event]:
    """On Ctrl-C or SIGTERM, every run is asked to save, and is waited for."""
    # A flag, since an exception could fall between starting a process and noting it.
    stop = threading.Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for process in running:
            process.terminate()
        for process in running:
            process.wait()
