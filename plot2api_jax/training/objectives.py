"""What a run minimises: one number from a model's named outputs and a batch's named targets."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Array, Float
from ml_collections import ConfigDict

from plot2api_jax.models.outputs import joined, named
from plot2api_jax.training import losses


class Target(NamedTuple):
    """`known` says which columns of each picture's `values` are known; the others give no gradient."""

    values: Any
    known: Any


Objective = Callable[[Mapping[str, Array], Mapping[str, Target]], losses.Loss]


def naming_targets(columns: Float[np.ndarray, "batch outputs"], labels: int) -> dict[str, Target]:
    """For pictures of which everything is known."""
    return {name: Target(values, np.ones(values.shape, bool)) for name, values in named(columns, labels).items()}


def naming_objective(train: ConfigDict, auxiliary_weights: Mapping[str, float]) -> Objective:
    def objective(outputs: Mapping[str, Array], targets: Mapping[str, Target]) -> losses.Loss:
        values, known = (joined({name: target[field] for name, target in targets.items()}) for field in (0, 1))
        loss = losses.LOSSES[train.loss](joined(outputs), values, known)
        if train.softmax_weight:
            loss += train.softmax_weight * losses.ranking(outputs["apis"], *targets["apis"])
        for name, weight in auxiliary_weights.items():
            loss += weight * losses.sigmoid(outputs[name], *targets["apis"])
        return loss

    return objective


def segmenting_objective(train: ConfigDict) -> Objective:
    def objective(outputs: Mapping[str, Array], targets: Mapping[str, Target]) -> losses.Loss:
        given = (outputs["parts"], *targets["parts"])
        return train.sigmoid_weight * losses.cell_sigmoid(*given) + train.dice_weight * losses.dice(*given)

    return objective
