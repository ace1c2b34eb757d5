"""Several processes as one run. With one process, nothing here waits or talks."""

import atexit
import contextlib
import hashlib
import logging
import os
import re
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from jax.experimental import multihost_utils
from jaxtyping import Bool
from tqdm import tqdm

from plot2api_jax.errors import ConfigError, TrainingError


@contextlib.contextmanager
def joined(coordinator: str | None, processes: int | None, process: int | None) -> Iterator[None]:
    """Joins the other processes: those at `coordinator`, or else those that Slurm or Open MPI started."""
    # The loop saves on SIGTERM itself; JAX's service would swallow the signal at all other times.
    jax.config.update("jax_enable_preemption_service", False)
    try:
        jax.distributed.initialize(
            coordinator,
            processes,
            process,
            cluster_detection_method="deactivate" if coordinator else None,
            coordinator_bind_address=coordinator,
            heartbeat_timeout_seconds=60,
            shutdown_timeout_seconds=60,
        )
    except (ValueError, RuntimeError) as error:
        raise ConfigError(f"the processes cannot be joined ({str(error).splitlines()[0]})") from error
    if not leads():
        logging.getLogger("plot2api_jax").setLevel(logging.ERROR)
    # Gloo greets on standard output, which is for results.
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
        wait()
    except Exception as error:
        # JAX's own exit handler would wait for the others, which in turn are waiting for this process.
        atexit.register(os._exit, 1)
        if isinstance(error, ValueError | RuntimeError) and re.search("Gloo|NCCL|UNAVAILABLE|[Bb]arrier", str(error)):
            raise TrainingError("another process has stopped; the same commands resume the run") from error
        raise
    finally:
        os.dup2(output, 1)
        os.close(output)


def leads() -> bool:
    """Whether this process is the one that writes logs and results."""
    return jax.process_index() == 0


def _gathered(values: np.ndarray) -> np.ndarray:
    return multihost_utils.process_allgather(values) if jax.process_count() > 1 else values[None]


def on_any(*flags: bool) -> Bool[np.ndarray, " flags"]:
    """Whether each flag is set in any process. All must decide alike, or one would wait for ever."""
    return np.asarray(_gathered(np.array(flags, bool)).any(0))


def wait() -> None:
    on_any(True)


def same_everywhere(text: str) -> bool:
    digests = _gathered(np.frombuffer(hashlib.sha256(text.encode()).digest(), np.uint8))
    return bool((digests == digests[0]).all())


def progress(title: str, total: int, **options: Any) -> tqdm:
    return tqdm(None, title, total, unit="image", mininterval=1, disable=not (total and leads()), **options)
