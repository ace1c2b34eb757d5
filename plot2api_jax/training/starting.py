"""What a run takes over from the adapter that it starts from, and what of that it leaves alone."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np
import optax

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.errors import ConfigError
from plot2api_jax.models.classifier import Classifier, Weights
from plot2api_jax.models.spec import ModelSpec

_CONTEXT = "params/head/context/kernel"


def grown(start: Adapter | None, units: int) -> ModelSpec:
    """The start's shape, with so many more units in its head."""
    if start is None or start.spec.head != "attention":
        raise ConfigError("train.grow needs a start with an attention head, such as python or r")
    return dataclasses.replace(start.spec, head_size=start.spec.head_size + units)


def take_over(weights: Weights, start: Adapter, outputs: tuple[str, ...]) -> None:
    """Copies an adapter's weights in, so that the outputs that both have begin with its scores."""
    for path, place, values in _places(start, outputs, weights):
        weights[path][place] = values


def keeping(
    optimiser: optax.GradientTransformation, start: Adapter, outputs: tuple[str, ...], shapes: Weights
) -> optax.GradientTransformation:
    """The optimiser, but it changes nothing that `take_over` copies."""
    free = {path: np.ones(shapes[path].shape, bool) for path in start.weights}
    for path, place, _ in _places(start, outputs, shapes):
        free[path][place] = False
    mask = optax.stateless(lambda updates, _: {path: free.get(path, True) * step for path, step in updates.items()})
    return optax.chain(mask, optimiser, mask)


def _places(start: Adapter, outputs: tuple[str, ...], shapes: Weights) -> Iterator[tuple[str, tuple[Any, ...], Any]]:
    """Of weights with a column for each output, only the outputs that both have. Added units come after the old."""
    wider = Classifier(start.spec, start.outputs + 1).shapes()
    for path, array in start.weights.items():
        if path == _CONTEXT:  # the old units do not hear the added ones
            array = np.pad(array, ((0, shapes[path].shape[0] - len(array)), (0, 0)))
        corner = tuple(map(slice, array.shape))
        if start.weights[path].shape == wider[path].shape:
            yield path, corner, array
        else:
            for name in set(outputs) & set(start.columns):
                yield path, (*corner[:-1], outputs.index(name)), array[..., start.columns.index(name)]
