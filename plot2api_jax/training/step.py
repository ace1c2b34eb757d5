"""The optimiser and the one jitted training step."""

from collections.abc import Callable
from typing import Any, TypedDict

import jax
import jax.numpy as jnp
import optax
from einops import rearrange
from jaxtyping import Array, Float
from ml_collections import ConfigDict

from plot2api_jax.models.classifier import Classifier, Weights
from plot2api_jax.training.devices import Devices


class State(TypedDict):
    """All that a checkpoint holds. `weights` has no frozen ones."""

    step: Array
    weights: Weights
    average: Weights  # empty unless `train.average` is set
    optimiser: optax.OptState
    best_score: Array
    seconds: Array


def kept_weights(state: State) -> Weights:
    """Those that are validated and exported."""
    return state["average"] or state["weights"]


def make_optimiser(model: Classifier, train: ConfigDict, steps: int) -> optax.GradientTransformation:
    def adam(rate: float) -> optax.GradientTransformation:
        warmup = min(round(train.warmup * steps), steps - 1)
        schedule = optax.warmup_cosine_decay_schedule(rate / (warmup + 1), rate, warmup, steps)
        return optax.adamw(schedule, weight_decay=train.weight_decay, mask=decayed)

    def decayed(weights: Weights) -> dict[str, bool]:
        return {path: path.endswith(("kernel", "Ws")) for path in weights}

    def groups(weights: Weights) -> dict[str, str]:
        return {
            path: "fixed" if not model.is_trained(path) else "head" if path.startswith("params/head/") else "tuning"
            for path in weights
        }

    # Not `optax.masked`, which would pass the raw gradient on as the update of the other leaves.
    rules = {"head": adam(train.rate), "tuning": adam(train.tuning_rate), "fixed": optax.set_to_zero()}
    return optax.chain(optax.clip_by_global_norm(train.clip or jnp.inf), optax.partition(rules, groups))


def loss_of(
    logits: Float[Array, "batch outputs"], targets: Float[Array, "batch outputs"], labels: int, softmax_weight: float
) -> Float[Array, ""]:
    """Mean sigmoid cross-entropy, plus a softmax term over the labels that spreads its mass on the true ones."""
    loss = optax.sigmoid_binary_cross_entropy(logits, targets).mean()
    if softmax_weight:
        shares = targets[:, :labels] / jnp.maximum(targets[:, :labels].sum(1, keepdims=True), 1)
        loss += softmax_weight * optax.softmax_cross_entropy(logits[:, :labels], shares).mean()
    return loss


def make_step(
    model: Classifier, optimiser: optax.GradientTransformation, devices: Devices, config: ConfigDict, labels: int
) -> Callable[[State, Weights, Any], tuple[State, Array]]:
    """The step returns the loss, or NaN if the loss or any new weight is not finite."""
    train = config.train

    def step(state: State, frozen: Weights, batch: Any) -> tuple[State, Array]:
        weights = state["weights"]
        trained = {path: array for path, array in weights.items() if model.is_trained(path)}
        key = jax.random.fold_in(jax.random.key(config.seed), state["step"])
        parts = train.batch // devices.micro_batch

        def part_loss(trained: Weights, part: Any, key: Array) -> Array:
            logits = model.apply(frozen | weights | trained, part["inputs"], key).logits
            return loss_of(logits, part["targets"], labels, train.softmax_weight) / parts

        def accumulate(total: Any, part_and_key: Any) -> tuple[Any, None]:
            return optax.tree.add(total, jax.value_and_grad(part_loss)(trained, *part_and_key)), None

        # Strided parts, so that each device already holds its share of every one.
        split = jax.tree.map(lambda x: rearrange(x, "(micro parts) ... -> parts micro ...", parts=parts), batch)
        zeros = (jnp.zeros(()), optax.tree.zeros_like(trained))
        (loss, gradients), _ = jax.lax.scan(accumulate, zeros, (split, jax.random.split(key, parts)))
        updates, moments = optimiser.update(optax.tree.zeros_like(weights) | gradients, state["optimiser"], weights)
        weights = optax.apply_updates(weights, updates)
        finite = jnp.isfinite(loss) & jnp.isfinite(optax.tree.norm(weights))
        count = state["step"] + 1
        # Bias-corrected: the steps' shares add up to one, so the untrained weights have none.
        share = (1 - train.average) / (1 - train.average**count)
        average = {path: old + share * (weights[path] - old) for path, old in state["average"].items()}
        state = state | {"step": count, "weights": weights, "average": average, "optimiser": moments}
        return state, jnp.where(finite, loss, jnp.nan)

    everywhere = devices.replicated
    return jax.jit(
        step, in_shardings=(everywhere, everywhere, devices.split), out_shardings=everywhere, donate_argnums=0
    )
