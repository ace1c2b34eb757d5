"""All that decides what a model computes, as plain values."""

import dataclasses
import functools
from typing import Any

from plot2api_jax.errors import ConfigError
from plot2api_jax.images import Preprocessing
from plot2api_jax.models.backbones import Backbone, find_backbone
from plot2api_jax.models.heads import HEADS
from plot2api_jax.models.methods import METHODS
from plot2api_jax.models.vit import Tuning


@dataclasses.dataclass(frozen=True)
class ModelSpec:
    """The `model` section of a config, which `configs/defaults.py` explains."""

    backbone: str
    blocks: int
    image_size: int
    trim: bool
    mean: tuple[float, ...]
    std: tuple[float, ...]
    method: str
    size: int
    first_block: int
    options: tuple[tuple[str, Any], ...]
    head: str
    head_size: int
    head_dropout: float

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "ModelSpec":
        hashable = {"mean": tuple(values["mean"]), "std": tuple(values["std"])}
        spec = cls(**values | hashable | {"options": tuple(sorted(values["options"].items()))})
        spec = dataclasses.replace(spec, backbone=spec.source.id, blocks=spec.blocks or spec.source.architecture.depth)
        if spec.first_block < 0:
            spec = dataclasses.replace(spec, first_block=max(0, spec.blocks + spec.first_block))
        spec._check()
        return spec

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"options": dict(self.options)}

    @functools.cached_property
    def source(self) -> Backbone:
        return find_backbone(self.backbone)

    @property
    def preprocessing(self) -> Preprocessing:
        return Preprocessing(self.image_size, self.trim)

    def tuning(self) -> Tuning:
        """The method's module, given those of the options that it has."""
        options = {name: value for name, value in self.options if name in _fields(METHODS[self.method])}
        return METHODS[self.method](
            self.source.architecture, self.blocks, self.first_block, self.size, parent=None, **options
        )

    def _check(self) -> None:
        shape = self.source.architecture
        unknown = {name for name, _ in self.options}.difference(*map(_fields, METHODS.values()))
        for holds, rule in (
            (self.method in METHODS, f"method must be one of {', '.join(METHODS)}, not {self.method!r}"),
            (self.head in HEADS, f"head must be one of {', '.join(HEADS)}, not {self.head!r}"),
            (not unknown, f"options has keys that no method takes: {', '.join(sorted(unknown))}"),
            (1 <= self.blocks <= shape.depth, f"blocks must be from 1 to {shape.depth}, not {self.blocks}"),
            (self.first_block < self.blocks, f"first_block must be below the {self.blocks} blocks kept"),
            (self.head != "cls" or shape.prefix_tokens, f"head cannot be 'cls': {self.backbone} has no CLS token"),
            (min(self.size, self.head_size) > 0, "size and head_size must be above 0"),
            (0 <= self.head_dropout < 1, "head_dropout must be at least 0 and below 1"),
            (len(self.mean) == len(self.std) == 3 and min(self.std) > 0, "mean and std need 3 values, std above 0"),
            (
                0 < self.image_size <= 1024 and self.image_size % shape.patch == 0,
                f"image_size must be a multiple of {shape.patch} up to 1024, not {self.image_size}",
            ),
        ):
            if not holds:
                raise ConfigError(f"model.{rule}")


def _fields(method: type[Tuning]) -> set[str]:
    return {field.name for field in dataclasses.fields(method)} - {field.name for field in dataclasses.fields(Tuning)}
