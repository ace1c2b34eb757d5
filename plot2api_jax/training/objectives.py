"""What a run minimises: one number from a model's named outputs and a batch's named targets."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from jaxtyping import Array
from ml_collections import ConfigDict

from plot2api_jax.training import losses


class Target(NamedTuple):
    """`known` says which columns of each picture's `values` are known; the others give no gradient."""

    values: Any
    known: Any


Objective = Callable[[Mapping[str, Array], Any], losses.Loss]


def naming_objective(train: ConfigDict, labels: int, relation_weight: float = 0.0) -> Objective:
    def objective(outputs: Mapping[str, Array], targets: Any) -> losses.Loss:
        loss = losses.LOSSES[train.loss](outputs["logits"], targets)
        if train.softmax_weight:
            loss += train.softmax_weight * losses.ranking(outputs["logits"][:, :labels], targets[:, :labels])
        if "relation" in outputs:
            loss += relation_weight * losses.sigmoid(outputs["relation"][:, :labels], targets[:, :labels])
        return loss

    return objective


def segmenting_objective(train: ConfigDict) -> Objective:
    def objective(outputs: Mapping[str, Array], targets: Mapping[str, Target]) -> losses.Loss:
        given = (outputs["parts"], *targets["parts"])
        return train.sigmoid_weight * losses.cell_sigmoid(*given) + train.dice_weight * losses.dice(*given)

    return objective
