"""The task of naming a picture's APIs, as the loop sees it."""

import math
from typing import Any

from ml_collections import ConfigDict

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.data.corpus import Corpus
from plot2api_jax.data.pipeline import epoch_of, example_loader, training_batches
from plot2api_jax.models.contract import Weights
from plot2api_jax.models.outputs import column_names, joined
from plot2api_jax.training.initial import initial_weights
from plot2api_jax.training.loop import Task
from plot2api_jax.training.objectives import naming_objective
from plot2api_jax.training.optimisers import tuning_optimiser
from plot2api_jax.training.runner import Runner
from plot2api_jax.training.starting import keeping
from plot2api_jax.training.validation import validate

# On a few pictures the loss creeps down for ever, which is no reason to go on.
_LEAST_GAIN = 0.02


class Naming(Task):
    def __init__(self, config: ConfigDict, corpus: Corpus, runner: Runner, start: Adapter | None) -> None:
        self.config, self.corpus, self.runner, self.start = config, corpus, runner, start
        self.model, self.devices, self.frozen = runner.model, runner.devices, runner.frozen
        self.epoch = epoch_of(corpus, config.data.balance)
        train = config.train
        self._epoch_steps = math.ceil(train.epochs * len(self.epoch) / train.batch)
        self.steps = max(train.min_steps, self._epoch_steps)
        self.objective = naming_objective(train, runner.model.auxiliary_weights)
        self.optimiser = tuning_optimiser(runner.model, train, self.steps)
        if start and train.grow:
            outputs = column_names(corpus.labels, corpus.detects_plots)
            self.optimiser = keeping(self.optimiser, start, outputs, runner.model.shapes())
        self._validations = {math.ceil(self.steps * (n + 1) / train.evaluations) for n in range(train.evaluations)}

    def begin(self, saved: int | None) -> Weights:
        runner = self.runner
        if saved != self.steps:
            runner.fill_cache(self.corpus.train + self.corpus.validation)
        if saved is None:
            weights = initial_weights(runner, self.corpus, self.epoch, self.config, self.start)
        else:
            weights = {path: shape for path, shape in runner.model.shapes().items() if not runner.model.is_frozen(path)}
        # Trained copies replace the pretrained weights that are not frozen.
        runner.backbone = runner.frozen
        return weights

    def batches(self, steps: range) -> Any:
        config = self.config
        load = example_loader(self.corpus, self.runner.inputs, config.data, self.runner.model.spec.mean)
        return training_batches(self.epoch, load, config.train.batch, config.seed, steps, self.devices.put_batch)

    def validates(self, step: int, saving: bool) -> bool:
        return step in self._validations

    def validate(self, weights: Weights, step: int) -> dict[str, Any]:
        logits = joined(self.runner.outputs(weights, self.corpus.validation))
        return validate(self.corpus, logits, self.config.train.select)

    def least_gain(self, step: int) -> float:
        return _LEAST_GAIN if self._may_stop(step) else 0.0

    def has_stalled(self, step: int, best: int) -> bool:
        since = sum(best < validated <= step for validated in self._validations)
        return step in self._validations and self._may_stop(step) and since >= self.config.train.patience

    def _may_stop(self, step: int) -> bool:
        """Only in the steps that `train.min_steps` adds, so a large run keeps its whole schedule."""
        return bool(self.config.train.patience) and step >= self._epoch_steps and self.steps > self._epoch_steps
