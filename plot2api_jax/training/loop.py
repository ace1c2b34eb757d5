"""Steps, validates and saves, from the last checkpoint to the end."""

import abc
import contextlib
import functools
import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
import optax
from jaxtyping import Array
from ml_collections import ConfigDict
from tqdm import tqdm

from plot2api_jax.errors import ConfigError
from plot2api_jax.models.contract import Model, Weights
from plot2api_jax.training import hosts
from plot2api_jax.training.checkpoints import Checkpoints, write_failure
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.objectives import Objective
from plot2api_jax.training.step import State, kept_weights, make_step, new_state
from plot2api_jax.training.workdir import Workdir

log = logging.getLogger(__name__)


class Task(abc.ABC):
    """All that is particular to a model and its data."""

    model: Model
    objective: Objective
    optimiser: optax.GradientTransformation
    devices: Devices
    frozen: Weights  # on the devices, and in no checkpoint
    steps: int

    @abc.abstractmethod
    def begin(self, saved: int | None) -> Weights:
        """The weights that are not frozen. When a step is `saved` already, their shapes are enough."""

    @abc.abstractmethod
    def batches(self, steps: range) -> Any:
        """An iterator with `close`. A batch must follow from its step alone, for a resumed run to see the same."""

    @abc.abstractmethod
    def validates(self, step: int, saving: bool) -> bool:
        """True for the last step at least."""

    @abc.abstractmethod
    def validate(self, weights: Weights, step: int) -> dict[str, Any]:
        """Figures for the log. The highest `score` marks the best checkpoint."""

    def least_gain(self, step: int) -> float:
        """By how much a score has to beat the best to take its place."""
        return 0.0

    def has_stalled(self, step: int, best: int) -> bool:
        """Whether the run ends here, given the step of the best checkpoint. So a resumed run decides the same."""
        return False


class Loop:
    def __init__(self, config: ConfigDict, task: Task, workdir: Workdir) -> None:
        self.config, self.task, self.workdir = config, task, workdir
        self.checkpoints = Checkpoints(workdir.folder / "checkpoints")

    def run(self) -> tuple[State, State]:
        """Returns the last and the best state."""
        task, devices = self.task, self.task.devices
        begin = functools.partial(new_state, optimiser=task.optimiser, averaged=bool(self.config.train.average))
        began = time.monotonic()
        saved = self.checkpoints.step("last")
        if (saved or 0) > task.steps:
            raise ConfigError(f"{self.workdir.folder} is at step {saved} already, so it cannot end at {task.steps}")
        weights = task.begin(saved)
        like = jax.eval_shape(begin, weights)
        shardings = devices.shardings(like)
        if saved is None:
            state = jax.jit(begin, out_shardings=shardings)(devices.put(weights))
        else:
            log.info(f"Resuming from step {saved} of {task.steps}")
            state = self.checkpoints.restore("last", like, shardings)
        del weights
        self.workdir.rewind(saved or 0)
        try:
            state = self._train(state, began - float(state["seconds"]))
        except OSError as error:
            raise self.checkpoints.stopped(write_failure(error)) from error
        except jax.errors.JaxRuntimeError as error:
            if "RESOURCE_EXHAUSTED" not in str(error):
                raise
            cause = "the device is out of memory, so lower train.micro_batch, or set train.remat or train.shard"
            raise self.checkpoints.stopped(cause) from error
        return state, self.checkpoints.restore("best", like, shardings)

    def _train(self, state: State, began: float) -> State:
        train, task, first = self.config.train, self.task, int(state["step"])
        if first == task.steps or self._has_stalled(first):
            return state
        take_step = make_step(task.model, task.objective, task.optimiser, task.devices, self.config.seed, train.average)
        batches = task.batches(range(first, task.steps))
        bar = hosts.progress("Training", task.steps * train.batch, initial=first * train.batch)
        last_save, unread = time.monotonic(), None
        with _stop_requests() as stop, bar, contextlib.closing(batches), self.workdir.logging_events(first + 1):
            for step, batch in enumerate(batches, first + 1):
                state, loss = take_step(state, task.frozen, batch)
                # Reading a loss waits for its step, so that is put off until the device has the next to work on.
                if unread is not None:
                    self.workdir.log(self._row(step - 1, unread, bar))
                stopping, due = hosts.on_any(stop.is_set(), time.monotonic() - last_save >= train.save_seconds)
                validating = task.validates(step, stopping or due)
                if not (stopping or due or validating):
                    unread = loss
                    continue
                row = self._row(step, loss, bar)
                if validating:
                    row |= task.validate(kept_weights(state), step)
                self.workdir.log(row)
                state = self._save(state, step, row.get("score", -math.inf), time.monotonic() - began)
                last_save, unread = time.monotonic(), None
                if stopping:
                    bar.close()
                    log.info(f"Saved step {step}; the same command resumes from there")
                    raise KeyboardInterrupt
                if step < task.steps and self._has_stalled(step):
                    bar.close()
                    log.info(f"Stopping at step {step} of {task.steps}, since validation has stopped improving")
                    break
        return state

    def _has_stalled(self, step: int) -> bool:
        return bool(hosts.on_any(self.task.has_stalled(step, self.checkpoints.step("best") or 0))[0])

    def _row(self, step: int, loss: Array, bar: tqdm) -> dict[str, Any]:
        if math.isnan(value := float(loss)):
            raise self.checkpoints.stopped(f"the loss is not finite at step {step}, so the rate is probably too high")
        bar.set_postfix(loss=f"{value:.4f}", refresh=False)
        bar.update(self.config.train.batch)
        return {"step": step, "loss": value}

    def _save(self, state: State, step: int, score: float, seconds: float) -> State:
        if math.isnan(score):
            raise self.checkpoints.stopped(f"the validation scores are not finite at step {step}")
        (better,) = hosts.on_any(bool(np.float32(score) > float(state["best_score"]) + self.task.least_gain(step)))
        numbers = {"seconds": seconds} | ({"best_score": score} if better else {})
        state = state | self.task.devices.put({name: np.array(value, np.float32) for name, value in numbers.items()})
        # The best goes first: once the last is saved, this step is not visited again.
        if better:
            self.checkpoints.save("best", step, state)
        self.checkpoints.save("last", step, state)
        return state


@contextlib.contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turns Ctrl-C and SIGTERM into a flag, so that the step in hand can finish and be saved."""
    stop = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
