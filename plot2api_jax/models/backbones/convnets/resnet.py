"""ResNet-50, with the stride on the 3x3 convolution."""

import flax.linen as nn

from plot2api_jax.models.backbones.convnets.layers import ConvNet
from plot2api_jax.models.depthwise import Grid, NewGrid


class ResNet50(ConvNet):
    def grid(self, x: Grid, train: bool) -> NewGrid:
        x = nn.relu(self.norm(self.conv(x, "conv1", 64, 7, 2), "bn1", train))
        x = nn.max_pool(x, (3, 3), (2, 2), ((1, 1), (1, 1)))
        for stage, units in enumerate((3, 4, 6, 3)[: self.stages]):
            for unit in range(units):
                stride = 2 if stage and not unit else 1
                x = self.unit(ResNet50.bottleneck, x, f"layer{stage + 1}.{unit}", 64 << stage, stride, train)
        return x

    def bottleneck(self, x: Grid, name: str, width: int, stride: int, train: bool) -> NewGrid:
        h = nn.relu(self.norm(self.conv(x, f"{name}.conv1", width), f"{name}.bn1", train))
        h = nn.relu(self.norm(self.conv(h, f"{name}.conv2", width, 3, stride), f"{name}.bn2", train))
        h = self.norm(self.conv(h, f"{name}.conv3", 4 * width), f"{name}.bn3", train)
        if x.shape[-1] != 4 * width:
            x = self.norm(self.conv(x, f"{name}.downsample.0", 4 * width, 1, stride), f"{name}.downsample.1", train)
        return nn.relu(x + h)
