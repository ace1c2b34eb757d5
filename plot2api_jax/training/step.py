"""The one jitted training step, for any model and objective."""

from collections.abc import Callable
from typing import Any, TypedDict

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array

from plot2api_jax.models.contract import Model, Outputs, Weights
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.objectives import Objective


class State(TypedDict):
    """All that a checkpoint holds. `weights` has no frozen ones."""

    step: Array
    weights: Weights
    average: Weights  # empty unless `train.average` is set
    optimiser: optax.OptState
    best_score: Array
    seconds: Array


def new_state(weights: Weights, optimiser: optax.GradientTransformation, averaged: bool = False) -> State:
    return State(
        step=jnp.int32(0),
        weights=weights,
        average=jax.tree.map(jnp.copy, weights) if averaged else {},
        optimiser=optimiser.init(weights),
        best_score=jnp.float32(-jnp.inf),
        seconds=jnp.float32(0),
    )


def kept_weights(state: State) -> Weights:
    """Those that are validated and exported."""
    return state["average"] or state["weights"]


def make_step(
    model: Model,
    objective: Objective,
    optimiser: optax.GradientTransformation,
    devices: Devices,
    seed: int = 0,
    decay: float = 0.0,
) -> Callable[[State, Weights, Any], tuple[State, Array]]:
    """A batch has `inputs` and named `targets`. `decay` is that of the weights' moving average.

    The step returns the loss, or NaN if the loss or any new weight is not finite.
    """
    parts = 1 if model.whole_batch else devices.batch // devices.micro_batch

    def forward(weights: Weights, inputs: Any, keys: Array) -> Outputs:
        if model.whole_batch:
            return model.forward(weights, inputs, keys[0])
        # Each picture has its own key, so that dropout does not depend on how the batch is divided.
        alone = jax.tree.map(lambda x: x[:, None], inputs)
        return jax.tree.map(lambda x: x[:, 0], jax.vmap(model.forward, (None, 0, 0))(weights, alone, keys))

    def part_loss(trained: Weights, others: Weights, part: Any) -> tuple[Array, Weights]:
        outputs = forward(devices.gathered(others | trained), part["inputs"], part["keys"])
        return objective(outputs.named, part["targets"]) / parts, outputs.measured

    def step(state: State, frozen: Weights, batch: Any) -> tuple[State, Array]:
        before = state["weights"]
        trained = {path: array for path, array in before.items() if model.is_trained(path)}

        def accumulate(total: Any, part: Any) -> tuple[Any, Weights]:
            (loss, measured), gradients = jax.value_and_grad(part_loss, has_aux=True)(trained, frozen | before, part)
            return optax.tree.add(total, (loss, gradients)), measured

        keys = jax.random.split(jax.random.fold_in(jax.random.key(seed), state["step"]), devices.batch)
        batch = jax.lax.with_sharding_constraint(batch | {"keys": keys}, devices.split)
        nothing = (jnp.zeros(()), optax.tree.zeros_like(trained))
        if model.whole_batch:
            # Even in a loop of one turn, XLA has only naive CPU code for a convolution's gradients.
            (loss, gradients), measured = accumulate(nothing, batch)
        else:
            # Strided parts, so that each device already holds its share of every one.
            split = jax.tree.map(lambda x: x.reshape(devices.micro_batch, parts, *x.shape[1:]).swapaxes(0, 1), batch)
            (loss, gradients), measured = jax.lax.scan(accumulate, nothing, split)[0], {}
        updates, moments = optimiser.update(optax.tree.zeros_like(before) | gradients, state["optimiser"], before)
        weights = optax.apply_updates(before, updates) | {path: measured[path] for path in measured if path in before}
        count = state["step"] + 1
        # Bias-corrected: the steps' shares add up to one, so the untrained weights have none.
        share = (1 - decay) / (1 - decay**count)
        average = {path: old + share * (weights[path] - old) for path, old in state["average"].items()}
        state = state | {"step": count, "weights": weights, "average": average, "optimiser": moments}
        finite = jnp.isfinite(loss) & jnp.isfinite(optax.tree.norm(weights))
        return jax.lax.with_sharding_constraint(state, devices.shardings(state)), jnp.where(finite, loss, jnp.nan)

    return jax.jit(step, donate_argnums=0)
