"""Renames and reshapes a PyTorch ViT checkpoint into this project's parameters, one part at a time."""

import math
import re
from collections.abc import Callable, Iterable

import numpy as np
from einops import rearrange
from jaxtyping import Float

from plot2api_jax.errors import BackboneError
from plot2api_jax.models.backbones import Architecture

Arrays = dict[str, np.ndarray]

_VIT = {
    "patches": "embeddings.patch_embeddings.projection",
    "positions": "embeddings.position_embeddings",
    "cls": "embeddings.cls_token",
    "final_norm": "layernorm",
    "block": "encoder.layer",
    "attention_norm": "layernorm_before",
    "qkv": "attention.attention.query attention.attention.key attention.attention.value",
    "attention_out": "attention.output.dense",
    "mlp_norm": "layernorm_after",
    "mlp_in": "intermediate.dense",
    "mlp_out": "output.dense",
}
_NAMES = {
    "vit": _VIT,
    "vit_mae": _VIT,
    "siglip": {
        "patches": "embeddings.patch_embedding",
        "positions": "embeddings.position_embedding.weight",
        "final_norm": "post_layernorm",
        "block": "encoder.layers",
        "attention_norm": "layer_norm1",
        "qkv": "self_attn.q_proj self_attn.k_proj self_attn.v_proj",
        "attention_out": "self_attn.out_proj",
        "mlp_norm": "layer_norm2",
        "mlp_in": "mlp.fc1",
        "mlp_out": "mlp.fc2",
    },
    "timm": {
        "patches": "patch_embed.proj",
        "positions": "pos_embed",
        "cls": "cls_token",
        "final_norm": "norm",
        "block": "blocks",
        "attention_norm": "norm1",
        "qkv": "attn.qkv",
        "attention_out": "attn.proj",
        "mlp_norm": "norm2",
        "mlp_in": "mlp.fc1",
        "mlp_out": "mlp.fc2",
    },
}
_BLOCK_LAYERS = ("attention_norm", "qkv", "attention_out", "mlp_norm", "mlp_in", "mlp_out")
_WRAPPER = re.compile(r"^(vit|vision_model)\.")
# The parts of a checkpoint that are not its image encoder.
_UNUSED = re.compile(r"(text_model|decoder|pooler|head|classifier)\.|logit_(scale|bias)$")


def part_names(blocks: int) -> list[str]:
    return ["ends", *(f"block_{index}" for index in range(blocks))]


def _sources(architecture: Architecture, part: str) -> dict[str, list[str]]:
    """For each parameter path of a part, the checkpoint keys that are joined into it."""
    names = _NAMES[architecture.layout]
    if part == "ends":
        sources: dict[str, list[str]] = {name: [names[name]] for name in ("positions", "cls") if name in names}
        layers = {name: [names[name]] for name in ("patches", "final_norm")}
    else:
        sources, block = {}, f"{names['block']}.{part.removeprefix('block_')}"
        layers = {f"{part}/{name}": [f"{block}.{key}" for key in names[name].split()] for name in _BLOCK_LAYERS}
    for path, keys in layers.items():
        sources[path + ("/scale" if path.endswith("norm") else "/kernel")] = [f"{key}.weight" for key in keys]
        sources[path + "/bias"] = [f"{key}.bias" for key in keys]
    return sources


def plan(architecture: Architecture, keys: Iterable[str]) -> dict[str, dict[str, list[str]]]:
    """Part, to parameter path, to the checkpoint's keys. Fails on any key that is missing or not accounted for."""
    spelling = {_WRAPPER.sub("", key): key for key in keys}
    parts = {part: _sources(architecture, part) for part in part_names(architecture.depth)}
    wanted = {key for sources in parts.values() for joined in sources.values() for key in joined}
    if missing := sorted(wanted - set(spelling)):
        raise BackboneError(f"the checkpoint lacks {len(missing)} weights of its architecture, such as {missing[0]}")
    if unknown := sorted(key for key in set(spelling) - wanted if not _UNUSED.match(key)):
        raise BackboneError(f"the checkpoint has {len(unknown)} weights that a plain ViT has not, such as {unknown[0]}")
    return {
        part: {path: [spelling[key] for key in joined] for path, joined in sources.items()}
        for part, sources in parts.items()
    }


def convert(sources: dict[str, list[str]], read: Callable[[str], np.ndarray]) -> Arrays:
    arrays = {}
    for path, keys in sources.items():
        array = np.concatenate([read(key) for key in keys], dtype=np.float32)
        if path in ("positions", "cls"):
            array = array.reshape(-1, array.shape[-1])
        elif array.ndim == 4:
            array = rearrange(array, "out c p q -> (p q c) out")
        else:
            array = array.T
        arrays[path] = np.ascontiguousarray(array)
    return arrays


def resize_positions(
    positions: Float[np.ndarray, "tokens width"], prefix: int, side: int
) -> Float[np.ndarray, "new_tokens width"]:
    """Bicubic resizing as PyTorch does it (a = -0.75, clamped edges), which `jax.image.resize` does not match."""
    old = math.isqrt(len(positions) - prefix)
    if old == side:
        return positions
    centres = (np.arange(side) + 0.5) * old / side - 0.5
    taps = np.floor(centres).astype(int)[:, None] + np.arange(-1, 3)
    d = np.abs(centres[:, None] - taps)
    cubic = np.where(d <= 1, (1.25 * d - 2.25) * d * d + 1, ((-0.75 * d + 3.75) * d - 6) * d + 3)
    matrix = np.zeros((side, old), np.float32)
    np.add.at(matrix, (np.arange(side)[:, None], taps.clip(0, old - 1)), cubic)
    grid = np.einsum("ia,jb,abc->ijc", matrix, matrix, positions[prefix:].reshape(old, old, -1), optimize=True)
    return np.concatenate([positions[:prefix], grid.reshape(side * side, -1)])
