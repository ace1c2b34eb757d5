"""Steps, validates and saves, from the last checkpoint to the end."""

import contextlib
import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict
from tqdm import tqdm

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.data.augment import augment
from plot2api_jax.data.corpus import Corpus
from plot2api_jax.data.pipeline import epoch_of, training_batches
from plot2api_jax.data.prepare import Picture
from plot2api_jax.errors import TrainingError
from plot2api_jax.models.classifier import Weights
from plot2api_jax.training.checkpoints import Checkpoints
from plot2api_jax.training.initial import initial_weights
from plot2api_jax.training.runner import Runner
from plot2api_jax.training.step import State, kept_weights, make_optimiser, make_step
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
        model, everywhere = self.runner.model, self.runner.devices.replicated
        shapes = {path: shape for path, shape in model.shapes().items() if not model.is_frozen(path)}
        like = jax.eval_shape(self._new_state, shapes)
        began = time.monotonic()
        saved = self.checkpoints.step("last")
        if saved != self.steps:
            self.runner.fill_cache(self.corpus.train + self.corpus.validation)
        if saved is None:
            weights = initial_weights(self.runner, self.corpus, self.epoch, self.config, start)
            state = jax.device_put(self._new_state(weights), everywhere)
        else:
            log.info(f"Resuming from step {saved} of {self.steps}")
            state = self.checkpoints.restore("last", like, everywhere)
        self.workdir.rewind(saved or 0)
        try:
            state = self._train(state, began - float(state["seconds"]))
        except OSError as error:
            raise TrainingError(f"cannot go on ({error.strerror or error}); {self.checkpoints.last_good()}") from error
        return state, self.checkpoints.restore("best", like, everywhere)

    def _new_state(self, weights: Weights) -> State:
        numbers: Any = {"step": np.int32(0), "best_score": np.float32(-np.inf), "seconds": np.float32(0)}
        average = jax.tree.map(lambda array: array.copy(), weights) if self.config.train.average else {}
        return State(weights=weights, average=average, optimiser=self.optimiser.init(weights), **numbers)

    def _example(self, picture: Picture, random: np.random.Generator) -> dict[str, Any]:
        inputs, data = self.runner.inputs(picture), self.config.data
        if data.flip or data.erase:
            inputs = augment(inputs, random, data.flip, data.erase, self.runner.model.spec.mean)
        return {"inputs": inputs, "targets": self.corpus.targets([picture])[0]}

    def _train(self, state: State, began: float) -> State:
        train, runner, first = self.config.train, self.runner, int(state["step"])
        if first == self.steps:
            return state
        take_step = make_step(runner.model, self.optimiser, runner.devices, self.config, len(self.corpus.labels))
        validations = {math.ceil(self.steps * (n + 1) / train.evaluations) for n in range(train.evaluations)}
        batches = training_batches(self.epoch, self._example, train.batch, self.config.seed, range(first, self.steps))
        bar = tqdm(None, "Training", self.steps * train.batch, initial=first * train.batch, unit="image", mininterval=1)
        last_save = time.monotonic()
        with _stop_requests() as stop, bar, contextlib.closing(batches):
            for step, batch in enumerate(batches, first + 1):
                state, loss = take_step(state, runner.frozen, batch)
                row = {"step": step, "loss": float(loss)}
                if math.isnan(row["loss"]):
                    raise TrainingError(
                        f"the loss is not finite at step {step}, so the rate is probably too high; "
                        + self.checkpoints.last_good()
                    )
                bar.set_postfix(loss=f"{row['loss']:.4f}", refresh=False)
                bar.update(train.batch)
                if step in validations:
                    row |= validate(self.corpus, runner.logits(kept_weights(state), self.corpus.validation))
                self.workdir.log(row)
                stopping = stop.is_set()
                if step in validations or stopping or time.monotonic() - last_save > train.save_seconds:
                    state = self._save(state, step, row.get("score", -math.inf), time.monotonic() - began)
                    last_save = time.monotonic()
                if stopping:
                    log.info(f"\nSaved step {step}; the same command resumes from there")
                    raise KeyboardInterrupt
        return state

    def _save(self, state: State, step: int, score: float, seconds: float) -> State:
        better = np.float32(score) > float(state["best_score"])
        numbers = {"seconds": np.float32(seconds)} | ({"best_score": np.float32(score)} if better else {})
        state = state | jax.device_put(numbers, self.runner.devices.replicated)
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
