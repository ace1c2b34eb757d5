"""The pretrained networks: those that can be named, and how their checkpoints are laid out. Imports no JAX."""

from plot2api_jax.models.backbones.known import (
    BACKBONES,
    Architecture,
    Backbone,
    find_backbone,
    hub_folder,
    read_architecture,
)

__all__ = ["BACKBONES", "Architecture", "Backbone", "find_backbone", "hub_folder", "read_architecture"]
