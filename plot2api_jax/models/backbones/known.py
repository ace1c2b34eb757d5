"""The networks that can be named, and the architecture of a ViT in a local folder."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from plot2api_jax import storage
from plot2api_jax.errors import BackboneError


@dataclasses.dataclass(frozen=True)
class Architecture:
    layout: str  # whose names the checkpoint uses: vit, vit_mae, siglip, timm, or a convolutional network's
    width: int = 768
    depth: int = 12
    heads: int = 12
    mlp_width: int = 3072
    patch: int = 16
    epsilon: float = 1e-6
    tanh_gelu: bool = False
    prefix_tokens: int = 1

    @property
    def convolutional(self) -> bool:
        """Such a network has `depth` stages in place of blocks, and its pooled output in place of a CLS token."""
        return self.layout not in ("vit", "vit_mae", "siglip", "timm")


@dataclasses.dataclass(frozen=True)
class Backbone:
    """`id` is a hub id when there is a revision, and otherwise a local folder or a network that the hub lacks."""

    id: str
    revision: str | None
    architecture: Architecture


BACKBONES = {
    "siglip": Backbone(
        "google/siglip-base-patch16-224",
        "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
        Architecture("siglip", tanh_gelu=True, prefix_tokens=0),
    ),
    "in21k": Backbone(
        "google/vit-base-patch16-224-in21k",
        "b4569560a39a0f1af58e3ddaf17facf20ab919b0",
        Architecture("vit", epsilon=1e-12),
    ),
    "mae": Backbone(
        "facebook/vit-mae-base",
        "25b184bea5538bf5c4c852c79d221195fdd2778d",
        Architecture("vit_mae", epsilon=1e-12),
    ),
    "small": Backbone(
        "timm/vit_small_patch16_224.augreg_in21k",
        "e92009a28e352478c6e975418e05faa03b337559",
        Architecture("timm", width=384, heads=6, mlp_width=1536),
    ),
    "efficientnet_b3": Backbone(
        "timm/efficientnet_b3.ra2_in1k",
        "0366a75518620e0f2077789202073759f2d61393",
        Architecture("efficientnet_b3", width=1536, depth=7, patch=1),
    ),
    "resnet50": Backbone(
        "timm/resnet50.a1_in1k",
        "767268603ca0cb0bfe326fa87277f19c419566ef",
        Architecture("resnet50", width=2048, depth=4, patch=1),
    ),
    "vgg16": Backbone(
        "timm/vgg16.tv_in1k",
        "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
        Architecture("vgg16", width=4096, depth=5, patch=1),
    ),
    "inception_v1": Backbone("inception_v1", None, Architecture("inception_v1", width=1024, depth=3, patch=1)),
}
_TIMM_WIDTHS = {"vit_tiny_patch16_224": 192, "vit_small_patch16_224": 384, "vit_base_patch16_224": 768}


def find_backbone(name: str) -> Backbone:
    """Takes a short name, a hub id from `BACKBONES`, or a folder with `config.json` and `model.safetensors`."""
    for short, backbone in BACKBONES.items():
        if name in (short, backbone.id):
            return backbone
    path = Path(name).expanduser().resolve() / "config.json"
    if not path.is_file():
        raise BackboneError(f"the backbone {name!r} is not one of {', '.join(BACKBONES)} or a folder with config.json")
    try:
        return Backbone(str(path.parent), None, read_architecture(json.loads(path.read_bytes())))
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise BackboneError(f"{path} does not describe a ViT, MAE, SigLIP or timm ViT ({error})") from None


def hub_folder(repository: str, revision: str) -> Path:
    return storage.cache_dir("backbones", repository.replace("/", "--"), revision)


def read_architecture(config: dict[str, Any]) -> Architecture:
    """Reads a hub `config.json`, whose absent keys have the defaults of its model type."""
    if "architecture" in config:
        width = _TIMM_WIDTHS[config["architecture"]]
        return Architecture("timm", width=width, heads=width // 64, mlp_width=4 * width)
    layout = {"vit": "vit", "vit_mae": "vit_mae", "siglip": "siglip", "siglip_vision_model": "siglip"}[
        config["model_type"]
    ]
    siglip = layout == "siglip"
    config = config.get("vision_config", config)
    activation = config.get("hidden_act", "gelu_pytorch_tanh" if siglip else "gelu")
    return Architecture(
        layout,
        width=config.get("hidden_size", 768),
        depth=config.get("num_hidden_layers", 12),
        heads=config.get("num_attention_heads", 12),
        mlp_width=config.get("intermediate_size", 3072),
        patch=config.get("patch_size", 16),
        epsilon=config.get("layer_norm_eps", 1e-6 if siglip else 1e-12),
        tanh_gelu={"gelu": False, "gelu_pytorch_tanh": True, "gelu_new": True}[activation],
        prefix_tokens=0 if siglip else 1,
    )
