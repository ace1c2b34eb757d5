"""What a run minimises: one number from a model's named outputs and a batch's named targets."""

from collections.abc import Callable, Mapping

from jaxtyping import Array
from ml_collections import ConfigDict

from plot2api_jax.models.outputs import Target, joined, joined_targets
from plot2api_jax.training import losses

Objective = Callable[[Mapping[str, Array], Mapping[str, Target]], losses.Loss]


def naming_objective(train: ConfigDict, auxiliary_weights: Mapping[str, float]) -> Objective:
    def objective(outputs: Mapping[str, Array], targets: Mapping[str, Target]) -> losses.Loss:
        loss = losses.LOSSES[train.loss](joined(outputs), *joined_targets(targets))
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
