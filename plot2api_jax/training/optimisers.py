"""Update rules and their schedules."""

import optax
from ml_collections import ConfigDict
from optax.contrib import MuonDimensionNumbers

from plot2api_jax.models.contract import Model, Weights

OPTIMISERS: dict[str, optax.GradientTransformation] = {"adam": optax.scale_by_adam(), "sgd": optax.trace(0.9)}


def tuning_optimiser(model: Model, train: ConfigDict, steps: int) -> optax.GradientTransformation:
    """For a pretrained model: one rate for the head and one for the rest, with a cosine decay or none."""

    def rule(rate: float) -> optax.GradientTransformation:
        warmup = min(round(train.warmup * steps), steps - 1)
        last = rate if train.schedule == "constant" else 0.0
        schedule = optax.warmup_cosine_decay_schedule(rate / (warmup + 1), rate, warmup, steps, last)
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
    return optax.chain(_clipping(train.clip), optax.partition(rules, groups))


def scratch_optimiser(train: ConfigDict) -> optax.GradientTransformation:
    """Muon for the hidden kernels and Adam for the rest. The rate is level until it falls to zero at the end."""
    falling = max(1, round(train.decay * train.steps))
    rising = optax.linear_schedule(1 / (train.warmup_steps + 1), 1.0, train.warmup_steps or 1)
    ending = optax.linear_schedule(1.0, 0.0, falling, train.steps - falling)

    def matrices(weights: Weights) -> dict[str, MuonDimensionNumbers | None]:
        return {
            path: MuonDimensionNumbers(tuple(range(array.ndim - 1)), array.ndim - 1)
            if getattr(array, "ndim", 0) > 1 and not path.startswith("params/head/")
            else None
            for path, array in weights.items()
        }

    muon = optax.contrib.muon(
        lambda step: train.rate * rising(step) * ending(step),
        weight_decay=train.weight_decay,
        adam_b2=0.99,
        muon_weight_dimension_numbers=matrices,
        consistent_rms=0.2,  # as large as Adam's updates, so that one rate serves both
    )
    return optax.chain(_clipping(train.clip), muon)


def _clipping(norm: float) -> optax.GradientTransformation:
    return optax.clip_by_global_norm(norm) if norm else optax.identity()
