"""VGG-16."""

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from einops import rearrange
from jaxtyping import Float

from plot2api_jax.models.backbones.convnets.layers import ConvNet
from plot2api_jax.models.depthwise import Grid, NewGrid

# Channels, and the places of the stage's convolutions in PyTorch's list of layers.
_STAGES = ((64, (0, 2)), (128, (5, 7)), (256, (10, 12, 14)), (512, (17, 19, 21)), (512, (24, 26, 28)))


class Vgg16(ConvNet):
    def grid(self, x: Grid, train: bool) -> NewGrid:
        for features, places in _STAGES[: self.stages]:
            x = self.unit(Vgg16.stage, x, features, places)
        if self.stages == len(_STAGES):
            pooling = _adaptive_pooling(x.shape[1], 7).astype(x.dtype)
            x = rearrange(jnp.einsum("ih,jw,bhwc->bijc", pooling, pooling, x), "b h w c -> b 1 1 (h w c)")
            for name in ("pre_logits.fc1", "pre_logits.fc2"):
                x = nn.Dropout(0.5)(nn.relu(self.conv(x, name, 4096, bias=True)), deterministic=not train)
        return x

    def stage(self, x: Grid, features: int, places: tuple[int, ...]) -> NewGrid:
        for place in places:
            x = nn.relu(self.conv(x, f"features.{place}", features, 3, bias=True))
        return nn.max_pool(x, (2, 2), (2, 2))


def _adaptive_pooling(old: int, new: int) -> Float[np.ndarray, "new old"]:
    """Each new cell is the mean of the old ones that it overlaps, as in PyTorch."""
    cells, places = np.arange(new)[:, None], np.arange(old)
    overlaps = (places * new < (cells + 1) * old) & ((places + 1) * new > cells * old)
    return overlaps / overlaps.sum(1, keepdims=True)
