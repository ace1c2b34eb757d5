"""The task of naming a picture's APIs, as the loop sees it."""

import math
from typing import Any

from ml_collections import ConfigDict

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.data.corpus import Corpus
from plot2api_jax.data.pipeline import epoch_of, example_loader, training_batches
from plot2api_jax.models.contract import Weights
from plot2api_jax.models.outputs import joined
from plot2api_jax.training.initial import initial_weights
from plot2api_jax.training.loop import Task
from plot2api_jax.training.objectives import naming_objective, naming_targets
from plot2api_jax.training.optimisers import tuning_optimiser
from plot2api_jax.training.runner import Runner
from plot2api_jax.training.validation import validate


class Naming(Task):
    def __init__(self, config: ConfigDict, corpus: Corpus, runner: Runner, start: Adapter | None) -> None:
        self.config, self.corpus, self.runner, self.start = config, corpus, runner, start
        self.model, self.devices, self.frozen = runner.model, runner.devices, runner.frozen
        self.epoch = epoch_of(corpus, config.data.balance)
        train = config.train
        self.steps = max(train.min_steps, math.ceil(train.epochs * len(self.epoch) / train.batch))
        self.objective = naming_objective(train, runner.model.auxiliary_weights)
        self.optimiser = tuning_optimiser(runner.model, train, self.steps)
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

        def place(share: dict[str, Any]) -> Any:
            return self.devices.put_batch(
                share | {"targets": naming_targets(share["targets"], len(self.corpus.labels))}
            )

        return training_batches(self.epoch, load, config.train.batch, config.seed, steps, place)

    def validates(self, step: int, saving: bool) -> bool:
        return step in self._validations

    def validate(self, weights: Weights, step: int) -> dict[str, Any]:
        return validate(self.corpus, joined(self.runner.outputs(weights, self.corpus.validation)))
