"""A convolutional network's weights and running statistics, from a PyTorch checkpoint."""

import re
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from flax.traverse_util import flatten_dict

from plot2api_jax.errors import BackboneError, MissingProgramError
from plot2api_jax.models.backbones import Backbone
from plot2api_jax.models.backbones.convnets.efficientnet import EfficientNetB3
from plot2api_jax.models.backbones.convnets.inception import InceptionV1
from plot2api_jax.models.backbones.convnets.layers import ConvNet
from plot2api_jax.models.backbones.convnets.resnet import ResNet50
from plot2api_jax.models.backbones.convnets.vgg import Vgg16
from plot2api_jax.models.backbones.layouts import Arrays
from plot2api_jax.models.pretrained import open_safetensors

CONVNETS: dict[str, type[ConvNet]] = {
    "efficientnet_b3": EfficientNetB3,
    "resnet50": ResNet50,
    "vgg16": Vgg16,
    "inception_v1": InceptionV1,
}
_LEAVES = {"kernel": "weight", "scale": "weight", "bias": "bias", "mean": "running_mean", "var": "running_var"}
# ImageNet's classifiers, and BatchNorm's step count.
_UNUSED = re.compile(r"(classifier|fc|head|aux\d)\..*|.*\.num_batches_tracked")


def load_convnet(backbone: Backbone, stages: int, file: str) -> Arrays:
    """By path, such as "batch_stats/bn1/mean". `file` is a checkpoint, "" for the hub's, or "none"."""
    if file == "none":
        return {}
    shape = backbone.architecture
    if file:
        source = Path(file).expanduser()
    else:
        from plot2api_jax.models.download import HubFile

        source = HubFile(backbone.id, str(backbone.revision)).fetch()
    tensors = _read(source)
    network = CONVNETS[shape.layout](stages)
    shapes = jax.eval_shape(lambda: network.init(jax.random.key(0), jnp.zeros((1, 32, 32, 3)), False))
    arrays = {}
    for (collection, layer, leaf), wanted in flatten_dict(shapes).items():
        key = f"{layer}.{_LEAVES[leaf]}"
        array = tensors.pop(key, None)
        if array is None or array.size != wanted.size or len(array) != wanted.shape[-1]:
            raise BackboneError(f"{source} is not {shape.layout}'s: {key} is missing or has another shape")
        array = array.transpose(2, 3, 1, 0) if array.ndim == 4 else array
        arrays[f"{collection}/{layer}/{leaf}"] = np.ascontiguousarray(array.reshape(wanted.shape), np.float32)
    if stages == shape.depth and (unknown := sorted(key for key in tensors if not _UNUSED.fullmatch(key))):
        raise BackboneError(f"{source} has {len(unknown)} weights that {shape.layout} has not, such as {unknown[0]}")
    return arrays


def _read(path: Path) -> Arrays:
    if not path.is_file():
        raise BackboneError(f"there is no weights file {path}")
    if path.suffix == ".safetensors":
        checkpoint = open_safetensors(path)
        return {key: checkpoint.get_tensor(key) for key in checkpoint.keys()}  # noqa: SIM118
    try:
        import torch
    except ModuleNotFoundError:
        raise MissingProgramError(f"reading {path} needs torch; install it, or give a .safetensors file") from None
    try:
        return {
            key: tensor.detach().float().numpy() for key, tensor in torch.load(path, "cpu", weights_only=True).items()
        }
    except Exception as error:  # torch raises many kinds, and refuses a file that would run code
        raise BackboneError(f"{path} is not a PyTorch state dict of plain tensors ({type(error).__name__})") from None
