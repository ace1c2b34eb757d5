"""The convolutional networks of the SPGNN paper. Their layers have the names that timm and torchvision give them."""

from plot2api_jax.models.backbones.convnets.weights import CONVNETS, load_convnet

__all__ = ["CONVNETS", "load_convnet"]
