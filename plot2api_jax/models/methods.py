"""The tuning methods by name: those that ship, and the user's own."""

import dataclasses
import functools
import hashlib
import inspect
import math
import os
import runpy
import typing
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plot2api_jax.errors import ConfigError
from plot2api_jax.models.tuning.baselines import AdaptFormer, DeepPrompts, FullTuning, LinearProbe
from plot2api_jax.models.tuning.plot_adapter import PlotAdapterV1, PlotAdapterV2
from plot2api_jax.models.tuning.spgnn import Spgnn
from plot2api_jax.models.vit import Tuning

METHODS: dict[str, type[Tuning]] = {
    "linear": LinearProbe,
    "vpt": DeepPrompts,
    "adaptformer": AdaptFormer,
    "plot_adapter_v1": PlotAdapterV1,
    "plot_adapter_v2": PlotAdapterV2,
    "full": FullTuning,
    "spgnn": Spgnn,
}
# Files that register methods. Only the user names them: an adapter holds a method's name, and never a path to code.
FILES_VARIABLE = "PLOT2API_METHODS"
_own: dict[str, type[Tuning]] = {}
# A digest of the file that defines each of them, so that a program compiled before an edit is not used after it.
EDITIONS: dict[str, str] = {}


def register_method(name: str) -> Callable[[type[Tuning]], type[Tuning]]:
    """A class decorator that makes `name` a value of `model.method`."""
    if name in METHODS:
        raise ConfigError(f"the method name {name} is taken")

    def register(method: type[Tuning]) -> type[Tuning]:
        file = Path(inspect.stack(0)[1].filename)
        _own[name] = method
        EDITIONS[name] = hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else uuid.uuid4().hex
        return method

    return register


def known_methods() -> dict[str, type[Tuning]]:
    for file in filter(None, os.environ.get(FILES_VARIABLE, "").split(os.pathsep)):
        _run_once(file)
    return METHODS | _own


@functools.cache
def _run_once(file: str) -> None:
    try:
        runpy.run_path(file)
    except Exception as error:  # the user's own program
        raise ConfigError(f"{file}, named by {FILES_VARIABLE}, failed: {type(error).__name__}: {error}") from error


def option_fields(method: type[Tuning]) -> dict[str, dataclasses.Field]:
    given = {field.name for field in dataclasses.fields(Tuning)}
    return {field.name: field for field in dataclasses.fields(method) if field.name not in given}


def check_method(name: str, options: dict[str, Any]) -> None:
    """Other methods' options may stand in a config, so that the method is one value to change."""
    methods = known_methods()
    if name not in methods:
        raise ConfigError(
            f"model.method must be one of {', '.join(methods)}, not {name!r}; "
            f"for a method of your own, put its file in {FILES_VARIABLE}"
        )
    fields = {
        key: field for method in (*methods.values(), methods[name]) for key, field in option_fields(method).items()
    }
    if unknown := sorted(set(options) - set(fields)):
        raise ConfigError(f"model.options has keys that no method takes: {', '.join(unknown)}")
    for key, value in options.items():
        if rule := _broken_rule(fields[key], value):
            raise ConfigError(f"model.options.{key} must be {rule}, not {value!r}")


def _broken_rule(field: dataclasses.Field, value: Any) -> str | None:
    if typing.get_origin(field.type) is typing.Literal:
        choices = typing.get_args(field.type)
        return None if value in choices else f"one of {', '.join(map(str, choices))}"
    if field.type is float:
        low, high = {"dropout": (0, 1), "alpha": (0, math.inf)}.get(field.name, (-1e30, math.inf))
        fits = isinstance(value, int | float) and low <= value < high
        return None if fits else "a number" + " of 0 or more" * (low == 0) + ", below 1" * (high == 1)
    if field.type in (bool, int, str):
        return None if type(value) is field.type else f"of type {field.type.__name__}"  # type: ignore[union-attr]
    return None if isinstance(value, int | float | str) else "a number or text"
