"""EfficientNet-B3."""

import flax.linen as nn

from plot2api_jax.models.backbones.convnets.layers import ConvNet, DepthwiseConv
from plot2api_jax.models.depthwise import Grid, NewGrid

# Units, output channels, kernel side, first stride and expansion.
_STAGES = (
    (2, 24, 3, 1, 1),
    (3, 32, 3, 2, 6),
    (3, 48, 5, 2, 6),
    (5, 96, 3, 2, 6),
    (5, 136, 5, 1, 6),
    (6, 232, 5, 2, 6),
    (2, 384, 3, 1, 6),
)


class EfficientNetB3(ConvNet):
    def grid(self, x: Grid, train: bool) -> NewGrid:
        x = nn.silu(self.norm(self.conv(x, "conv_stem", 40, 3, 2), "bn1", train))
        for stage, (units, features, side, stride, expansion) in enumerate(_STAGES[: self.stages]):
            for unit in range(units):
                settings = (f"blocks.{stage}.{unit}", features, side, 1 if unit else stride, expansion, train)
                x = self.unit(EfficientNetB3.inverted_residual, x, *settings)
        if self.stages == len(_STAGES):
            x = nn.silu(self.norm(self.conv(x, "conv_head", 1536), "bn2", train))
        return x

    def inverted_residual(
        self, x: Grid, name: str, features: int, side: int, stride: int, expansion: int, train: bool
    ) -> NewGrid:
        norms = (f"{name}.bn{number}" for number in (1, 2, 3))
        h, inputs = x, x.shape[-1]
        if expansion > 1:
            h = nn.silu(self.norm(self.conv(h, f"{name}.conv_pw", expansion * inputs), next(norms), train))
        h = nn.silu(self.norm(DepthwiseConv(side, stride, name=f"{name}.conv_dw")(h), next(norms), train))
        squeezed = nn.silu(self.conv(h.mean((1, 2), keepdims=True), f"{name}.se.conv_reduce", inputs // 4, bias=True))
        h *= nn.sigmoid(self.conv(squeezed, f"{name}.se.conv_expand", h.shape[-1], bias=True))
        h = self.norm(self.conv(h, f"{name}.conv_{'pwl' if expansion > 1 else 'pw'}", features), next(norms), train)
        return x + h if stride == 1 and inputs == features else h
