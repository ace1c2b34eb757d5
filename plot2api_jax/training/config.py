"""Reads `FILE:a=b,c=d` and `--config.key=value` into a checked config."""

import ast
import difflib
import inspect
import json
import re
import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from plot2api_jax import configs  # type: ignore[attr-defined]
from plot2api_jax.errors import ConfigError, Plot2ApiError
from plot2api_jax.models.classifier import DTYPES
from plot2api_jax.training.losses import LOSSES
from plot2api_jax.training.optimisers import OPTIMISERS

_SHIPPED = Path(configs.__file__).parent


def split_name(text: str) -> tuple[str, dict[str, str]]:
    """Values may hold colons and commas, as paths do; only `,name=` starts a new argument."""
    name, arguments = re.fullmatch(r"((?:[A-Za-z]:[\\/])?[^:]*):?(.*)", text, re.DOTALL).groups()  # type: ignore
    pairs = re.split(r",(?=\w+=)", arguments) if arguments else []
    if pairs and "=" not in pairs[0]:
        raise ConfigError(f"a config's arguments look like a=b,c=d, not {arguments!r}")
    return name, dict(pair.split("=", 1) for pair in pairs)


def load_config(text: str, overrides: Sequence[str] = ()) -> ConfigDict:
    name, arguments = split_name(text)
    path = _find(name)
    try:
        get_config = runpy.run_path(str(path))["get_config"]
        parameters = inspect.signature(get_config).parameters
        if unknown := sorted(set(arguments) - set(parameters)):
            raise ConfigError(f"{path.name} takes {', '.join(parameters) or 'no arguments'}, not {unknown[0]!r}")
        config = get_config(**{key: _parse(key, value, parameters[key].default) for key, value in arguments.items()})
        config.lock()
    except Plot2ApiError:
        raise
    except Exception as error:  # a config is the user's own program
        raise ConfigError(f"{path} gave no config: {type(error).__name__}: {error}") from error
    words = iter(overrides)
    for word in words:
        key, equals, value = word.partition("=")
        if not key.startswith("--config."):
            raise ConfigError(f"unrecognized argument {word}")
        _override(config, key.removeprefix("--config."), value if equals else next(words, ""))
    check_config(config)
    return config


def _find(name: str) -> Path:
    path = Path(name).expanduser()
    if path.is_file():
        return path
    shipped = {file.stem: file for file in sorted(_SHIPPED.glob("[!_]*.py"))}
    if path.stem in shipped and path.parent in (Path(), Path("configs")):
        return shipped[path.stem]
    raise ConfigError(f"there is no config file {name}; those that ship are {', '.join(shipped)}")


def _leaves(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    leaves: dict[str, Any] = {}
    for key, value in values.items():
        leaves |= _leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return leaves


def differing_keys(first: dict[str, Any], second: dict[str, Any]) -> list[str]:
    ones, others = _leaves(first), _leaves(second)
    return [key for key in ones | others if ones.get(key) != others.get(key)]


def _override(config: ConfigDict, key: str, text: str) -> None:
    leaves = _leaves(config.to_dict())
    if key not in leaves and re.fullmatch(r"model\.options\.\w+", key):  # the method checks its own options
        with config.unlocked():
            config.model.options[key.removeprefix("model.options.")] = _literal(text)
        return
    if key not in leaves:
        close = [leaf for leaf in leaves if leaf.endswith("." + key)] or difflib.get_close_matches(key, leaves, 1)
        raise ConfigError(f"the config has no key {key}" + (f"; did you mean {close[0]}?" if close else ""))
    config.update_from_flattened_dict({key: _parse(key, text, leaves[key])})


def _literal(text: str) -> Any:
    try:
        return value if isinstance(value := json.loads(text.lower()), int | float) else text
    except ValueError:
        return text


def _parse(key: str, text: str, like: Any) -> Any:
    """Reads `text` as the type of the value that it replaces."""
    try:
        if isinstance(like, bool):
            return {"true": True, "1": True, "false": False, "0": False}[text.lower()]
        if isinstance(like, int | float):
            return type(like)(text)
        return tuple(ast.literal_eval(text)) if isinstance(like, tuple) else text
    except KeyError, ValueError, SyntaxError, TypeError:
        raise ConfigError(f"{key} needs a value of type {type(like).__name__}, not {text!r}") from None


def is_segmenter(config: ConfigDict) -> bool:
    return bool(config.get("task") == "segmenter")


def check_config(config: ConfigDict) -> None:
    values = _leaves(config.to_dict())
    every_key = "segmenter.py" if is_segmenter(config) else "defaults.py"
    known = _leaves(runpy.run_path(str(_SHIPPED / every_key))["get_config"]().to_dict())
    if odd := sorted(key for key in set(values) ^ set(known) if not key.startswith("model.options.")):
        raise ConfigError(f"the config {'has the unknown' if odd[0] in values else 'lacks the'} key {odd[0]}")
    for keys, holds, rule in (
        ("train.epochs train.batch train.rate train.tuning_rate train.evaluations", lambda v: v > 0, "above 0"),
        ("train.steps train.validation_pictures data.workers", lambda v: v > 0, "above 0"),
        ("train.warmup_steps train.sigmoid_weight train.dice_weight", lambda v: v >= 0, "0 or more"),
        ("train.min_steps train.micro_batch train.clip train.weight_decay", lambda v: v >= 0, "0 or more"),
        ("train.softmax_weight train.save_seconds train.devices", lambda v: v >= 0, "0 or more"),
        ("train.patience train.grow data.non_plots", lambda v: v >= 0, "0 or more"),
        ("train.schedule", lambda v: v in ("cosine", "constant"), "cosine or constant"),
        ("train.select", lambda v: v in ("blend", "map"), "blend or map"),
        ("train.thresholds", lambda v: v in ("f1", "exact"), "f1 or exact"),
        ("train.warmup train.decay data.erase data.balance", lambda v: 0 <= v <= 1, "from 0 to 1"),
        ("seed", lambda v: 0 <= v < 2**31, "from 0 to 2147483647"),
        ("model.mean model.std", lambda v: all(isinstance(x, int | float) for x in v), "numbers"),
        ("train.average", lambda v: 0 <= v < 1, "at least 0 and below 1"),
        ("data.validation", lambda v: is_segmenter(config) or 0 <= v <= 0.5, "from 0 to 0.5"),
        ("train.dtype", lambda v: v in DTYPES, " or ".join(DTYPES)),
        ("train.loss", lambda v: v in LOSSES, f"one of {', '.join(LOSSES)}"),
        ("train.optimiser", lambda v: v in OPTIMISERS, f"one of {', '.join(OPTIMISERS)}"),
    ):
        for key in keys.split():
            if key in values and (not holds(values[key]) or values[key] == float("inf")):
                raise ConfigError(f"{key} must be {rule}, not {values[key]!r}")
