"""All that decides what a model computes, as plain values."""

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

from plot2api_jax.errors import ConfigError
from plot2api_jax.images import Preprocessing
from plot2api_jax.models.backbones import Backbone, find_backbone

# Methods and heads bring Flax with them, which the adapters that ship can run without.
if TYPE_CHECKING:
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
    def from_dict(cls, values: dict[str, Any], check: bool = True) -> "ModelSpec":
        hashable: dict[str, Any] = {"mean": tuple(values["mean"]), "std": tuple(values["std"])}
        hashable["options"] = tuple(sorted(values["options"].items()))
        spec = cls(**values | hashable)
        spec = dataclasses.replace(spec, backbone=spec.source.id, blocks=spec.blocks or spec.source.architecture.depth)
        if spec.first_block < 0:
            spec = dataclasses.replace(spec, first_block=max(0, spec.blocks + spec.first_block))
        if check:
            spec._check()
        return spec

    def __str__(self) -> str:
        """A key for caches, which also tells editions of a user's own method apart."""
        from plot2api_jax.models.methods import EDITIONS

        return repr(self) + EDITIONS.get(self.method, "")

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"options": dict(self.options)}

    @functools.cached_property
    def source(self) -> Backbone:
        return find_backbone(self.backbone)

    @property
    def preprocessing(self) -> Preprocessing:
        return Preprocessing(self.image_size, self.trim)

    @property
    def weights_file(self) -> str:
        """Where a convolutional network starts: a file, "none" for scratch, or "" for the hub's weights."""
        return dict(self.options).get("weights") or ("" if self.source.revision else "none")

    @property
    def from_scratch(self) -> bool:
        return self.source.architecture.convolutional and self.weights_file == "none"

    def tuning(self) -> "Tuning":
        """The method's module, given those of the options that it has."""
        from plot2api_jax.models.methods import known_methods, option_fields

        method = known_methods()[self.method]
        options = {name: value for name, value in self.options if name in option_fields(method)}
        return method(self.source.architecture, self.blocks, self.first_block, self.size, parent=None, **options)

    def _check(self) -> None:
        from plot2api_jax.models.heads import HEADS
        from plot2api_jax.models.methods import check_method

        shape, options = self.source.architecture, dict(self.options)
        weights = options.pop("weights", "")
        check_method(self.method, options)
        smallest = 32 if shape.convolutional else shape.patch
        whole = self.method in ("full", "spgnn") and self.first_block == 0 and self.head == "cls"
        for holds, rule in (
            (self.head in HEADS, f"head must be one of {', '.join(HEADS)}, not {self.head!r}"),
            (
                whole or not shape.convolutional,
                f"backbone {shape.layout} is tuned whole: it needs method full or spgnn, first_block 0 and head cls, "
                "which the spgnn config sets",
            ),
            (isinstance(weights, str), f"options.weights must be a file's name or 'none', not {weights!r}"),
            (shape.convolutional or not weights, "options.weights is for convolutional networks; a ViT takes a folder"),
            (1 <= self.blocks <= shape.depth, f"blocks must be from 1 to {shape.depth}, not {self.blocks}"),
            (self.first_block < self.blocks, f"first_block must be below the {self.blocks} blocks kept"),
            (self.head != "cls" or shape.prefix_tokens, f"head cannot be 'cls': {self.backbone} has no CLS token"),
            (min(self.size, self.head_size) > 0, "size and head_size must be above 0"),
            (0 <= self.head_dropout < 1, "head_dropout must be at least 0 and below 1"),
            (len(self.mean) == len(self.std) == 3 and min(self.std) > 0, "mean and std need 3 values, std above 0"),
            (smallest <= self.image_size <= 1024, f"image_size must be from {smallest} to 1024, not {self.image_size}"),
            (
                self.image_size % shape.patch == 0,
                f"image_size must be a multiple of {shape.patch}, not {self.image_size}",
            ),
        ):
            if not holds:
                raise ConfigError(f"model.{rule}")
