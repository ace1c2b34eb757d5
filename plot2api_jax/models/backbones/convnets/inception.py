"""Inception-V1 as torchvision's weights need it: with BatchNorm, and 3x3 kernels where the paper has 5x5."""

import flax.linen as nn
import jax.numpy as jnp

from plot2api_jax.models.backbones.convnets.layers import ConvNet
from plot2api_jax.models.depthwise import Grid, NewGrid

# The side of the pooling that opens a stage, and for each module the channels of its six convolutions.
_STAGES = (
    (3, {"3a": (64, 96, 128, 16, 32, 32), "3b": (128, 128, 192, 32, 96, 64)}),
    (
        3,
        {
            "4a": (192, 96, 208, 16, 48, 64),
            "4b": (160, 112, 224, 24, 64, 64),
            "4c": (128, 128, 256, 24, 64, 64),
            "4d": (112, 144, 288, 32, 64, 64),
            "4e": (256, 160, 320, 32, 128, 128),
        },
    ),
    (2, {"5a": (256, 160, 320, 32, 128, 128), "5b": (384, 192, 384, 48, 128, 128)}),
)


class InceptionV1(ConvNet):
    epsilon = 1e-3

    def grid(self, x: Grid, train: bool) -> NewGrid:
        x = _halved(self.layer(x, "conv1", 64, 7, train, stride=2), 3)
        x = self.layer(self.layer(x, "conv2", 64, 1, train), "conv3", 192, 3, train)
        for side, modules in _STAGES[: self.stages]:
            x = _halved(x, side)
            for name, channels in modules.items():
                x = self.unit(InceptionV1.branches, x, f"inception{name}.branch", channels, train)
        return x

    def layer(self, x: Grid, name: str, features: int, side: int, train: bool, stride: int = 1) -> NewGrid:
        return nn.relu(self.norm(self.conv(x, f"{name}.conv", features, side, stride), f"{name}.bn", train))

    def branches(self, x: Grid, name: str, channels: tuple[int, ...], train: bool) -> NewGrid:
        outputs = [self.layer(x, f"{name}1", channels[0], 1, train)]
        for branch, (reduced, features) in ((2, channels[1:3]), (3, channels[3:5])):
            h = self.layer(x, f"{name}{branch}.0", reduced, 1, train)
            outputs.append(self.layer(h, f"{name}{branch}.1", features, 3, train))
        outputs.append(self.layer(nn.max_pool(x, (3, 3), padding="SAME"), f"{name}4.1", channels[5], 1, train))
        return jnp.concatenate(outputs, axis=-1)


def _halved(x: Grid, side: int) -> NewGrid:
    """Max pooling that keeps a last, partial window."""
    return nn.max_pool(x, (side, side), (2, 2), ((0, (x.shape[1] - side) % 2),) * 2)
