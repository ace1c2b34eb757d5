"""Steps, validates and saves, from the last checkpoint to the end."""

import contextlib
import functools
import logging
import math
import signal
import threading
import time
from collections.abc import Iterator

import jax
import numpy as np
from jaxtyping import Array
from ml_collections import ConfigDict
from tqdm import tqdm

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.data.corpus import Corpus
from plot2api_jax.data.pipeline import epoch_of, example_loader, training_batches
from plot2api_jax.training import hosts
from plot2api_jax.training.checkpoints import Checkpoints, write_failure
from plot2api_jax.training.initial import initial_weights
from plot2api_jax.training.runner import Runner
from plot2api_jax.training.step import State, kept_weights, make_optimiser, make_step, new_state
from plot2api_jax.training.validation import validate
from plot2api_jax.training.workdir import Workdir

log = logging.getLogger(__name__)


class Loop:
    def __init__(self, config: ConfigDict, corpus: Corpus, runner: Runner, workdir: Workdir) -> None:
        self.config, self.corpus, self.runner, self.workdir = config, corpus, runner, workdir
        self.checkpoints = Checkpoints(workdir.folder / "checkpoints")
        self.epoch = epoch_of(corpus, config.data.balance)
        train = config.train
        self.steps = max(train.min_steps, math.ceil(train.epochs * len(self.epoch) / train.batch))
        self.optimiser = make_optimiser(runner.model, train, self.steps)

    def run(self, start: Adapter | None) -> tuple[State, State]:
        """Returns the last and the best state."""
        model, devices = self.runner.model, self.runner.devices
        begin = functools.partial(new_state, optimiser=self.optimiser, averaged=bool(self.config.train.average))
        began = time.monotonic()
        saved = self.checkpoints.step("last")
        if saved != self.steps:
            self.runner.fill_cache(self.corpus.train + self.corpus.validation)
        if saved is None:
            weights = initial_weights(self.runner, self.corpus, self.epoch, self.config, start)
        else:
            weights = {path: shape for path, shape in model.shapes().items() if not model.is_frozen(path)}
        like = jax.eval_shape(begin, weights)
        shardings = devices.shardings(like)
        if saved is None:
            state = jax.jit(begin, out_shardings=shardings)(devices.put(weights))
        else:
            log.info(f"Resuming from step {saved} of {self.steps}")
            state = self.checkpoints.restore("last", like, shardings)
        # Trained copies have replaced the pretrained weights that are not frozen.
        del weights
        self.runner.backbone = self.runner.frozen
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
        train, runner, first = self.config.train, self.runner, int(state["step"])
        if first == self.steps:
            return state
        take_step = make_step(runner.model, self.optimiser, runner.devices, self.config, len(self.corpus.labels))
        validations = {math.ceil(self.steps * (n + 1) / train.evaluations) for n in range(train.evaluations)}
        load = example_loader(self.corpus, runner.inputs, self.config.data, runner.model.spec.mean)
        steps = range(first, self.steps)
        batches = training_batches(self.epoch, load, train.batch, self.config.seed, steps, runner.devices.put_batch)
        bar = hosts.progress("Training", self.steps * train.batch, initial=first * train.batch)
        last_save, unread = time.monotonic(), None
        with _stop_requests() as stop, bar, contextlib.closing(batches):
            for step, batch in enumerate(batches, first + 1):
                state, loss = take_step(state, runner.frozen, batch)
                # Reading a loss waits for its step, so that is put off until the device has the next to work on.
                if unread is not None:
                    self.workdir.log(self._row(step - 1, unread, bar))
                stopping, due = hosts.on_any(stop.is_set(), time.monotonic() - last_save >= train.save_seconds)
                if not (stopping or due or step in validations):
                    unread = loss
                    continue
                row = self._row(step, loss, bar)
                if step in validations:
                    row |= validate(self.corpus, runner.logits(kept_weights(state), self.corpus.validation))
                self.workdir.log(row)
                state = self._save(state, step, row.get("score", -math.inf), time.monotonic() - began)
                last_save, unread = time.monotonic(), None
                if stopping:
                    bar.close()
                    log.info(f"Saved step {step}; the same command resumes from there")
                    raise KeyboardInterrupt
        return state

    def _row(self, step: int, loss: Array, bar: tqdm) -> dict[str, float]:
        if math.isnan(value := float(loss)):
            raise self.checkpoints.stopped(f"the loss is not finite at step {step}, so the rate is probably too high")
        bar.set_postfix(loss=f"{value:.4f}", refresh=False)
        bar.update(self.config.train.batch)
        return {"step": step, "loss": value}

    def _save(self, state: State, step: int, score: float, seconds: float) -> State:
        if math.isnan(score):
            raise self.checkpoints.stopped(f"the validation scores are not finite at step {step}")
        (better,) = hosts.on_any(bool(np.float32(score) > float(state["best_score"])))
        numbers = {"seconds": seconds} | ({"best_score": score} if better else {})
        state = state | self.runner.devices.put({name: np.array(value, np.float32) for name, value in numbers.items()})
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
