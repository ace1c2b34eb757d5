"""The optimiser and the one jitted training step."""

from collections.abc import Callable
from typing import Any, TypedDict

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array
from ml_collections import ConfigDict

from plot2api_jax.models.classifier import Classifier, Outputs, Weights
from plot2api_jax.training import losses
from plot2api_jax.training.devices import Devices

OPTIMISERS: dict[str, optax.GradientTransformation] = {"adam": optax.scale_by_adam(), "sgd": optax.trace(0.9)}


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


def make_optimiser(model: Classifier, train: ConfigDict, steps: int) -> optax.GradientTransformation:
    def rule(rate: float) -> optax.GradientTransformation:
        warmup = min(round(train.warmup * steps), steps - 1)
        schedule = optax.warmup_cosine_decay_schedule(rate / (warmup + 1), rate, warmup, steps)
        decay = optax.add_decayed_weights(train.weight_decay, decayed)
        return optax.chain(OPTIMISERS[train.optimiser], decay, optax.scale_by_learning_rate(schedule))

    def decayed(weights: Weights) -> dict[str, bool]:
        return {path: path.endswith(("kernel", "Ws")) for path in weights}

    def groups(weights: Weights) -> dict[str, str]:
        return {
            path: "fixed" if not model.is_trained(path) else "head" if path.startswith("params/head/") else "tuning"
            for path in weights
        }

    # Not `optax.masked`, which would pass the raw gradient on as the update of the other leaves.
    rules = {"head": rule(train.rate), "tuning": rule(train.tuning_rate), "fixed": optax.set_to_zero()}
    clip = optax.clip_by_global_norm(train.clip) if train.clip else optax.identity()
    return optax.chain(clip, optax.partition(rules, groups))


def make_step(
    model: Classifier, optimiser: optax.GradientTransformation, devices: Devices, config: ConfigDict, labels: int
) -> Callable[[State, Weights, Any], tuple[State, Array]]:
    """The step returns the loss, or NaN if the loss or any new weight is not finite."""
    train = config.train
    parts = 1 if model.whole_batch else train.batch // devices.micro_batch

    def forward(weights: Weights, inputs: Any, keys: Array) -> Outputs:
        if model.whole_batch:
            return model.forward(weights, inputs, keys[0])
        # Each picture has its own key, so that dropout does not depend on how the batch is divided.
        alone = jax.tree.map(lambda x: x[:, None], inputs)
        return jax.tree.map(lambda x: x[:, 0], jax.vmap(model.forward, (None, 0, 0))(weights, alone, keys))

    def part_loss(trained: Weights, others: Weights, part: Any) -> tuple[Array, Weights]:
        outputs, targets = forward(devices.gathered(others | trained), part["inputs"], part["keys"]), part["targets"]
        loss = losses.LOSSES[train.loss](outputs.logits, targets)
        if train.softmax_weight:
            loss += train.softmax_weight * losses.ranking(outputs.logits[:, :labels], targets[:, :labels])
        if (relations := outputs.relation_logits) is not None:
            loss += model.auxiliary_weight * losses.sigmoid(relations[:, :labels], targets[:, :labels])
        return loss / parts, outputs.state

    def step(state: State, frozen: Weights, batch: Any) -> tuple[State, Array]:
        before = state["weights"]
        trained = {path: array for path, array in before.items() if model.is_trained(path)}

        def accumulate(total: Any, part: Any) -> tuple[Any, Weights]:
            (loss, measured), gradients = jax.value_and_grad(part_loss, has_aux=True)(trained, frozen | before, part)
            return optax.tree.add(total, (loss, gradients)), measured

        keys = jax.random.split(jax.random.fold_in(jax.random.key(config.seed), state["step"]), train.batch)
        batch = jax.lax.with_sharding_constraint(batch | {"keys": keys}, devices.split)
        # Strided parts, so that each device already holds its share of every one.
        split = jax.tree.map(lambda x: jnp.swapaxes(x.reshape(-1, parts, *x.shape[1:]), 0, 1), batch)
        (loss, gradients), measured = jax.lax.scan(accumulate, (jnp.zeros(()), optax.tree.zeros_like(trained)), split)
        updates, moments = optimiser.update(optax.tree.zeros_like(before) | gradients, state["optimiser"], before)
        weights = optax.apply_updates(before, updates) | {
            path: measured[path][-1] for path in measured if path in before
        }
        count = state["step"] + 1
        # Bias-corrected: the steps' shares add up to one, so the untrained weights have none.
        share = (1 - train.average) / (1 - train.average**count)
        average = {path: old + share * (weights[path] - old) for path, old in state["average"].items()}
        state = state | {"step": count, "weights": weights, "average": average, "optimiser": moments}
        finite = jnp.isfinite(loss) & jnp.isfinite(optax.tree.norm(weights))
        return jax.lax.with_sharding_constraint(state, devices.shardings(state)), jnp.where(finite, loss, jnp.nan)

    return jax.jit(step, donate_argnums=0)
