"""The paper's model in PyTorch: transformers' ViT, frozen, with fused attention, and Plot-Adapter V2 beside each MLP.

As a program it answers one picture: python model.py BACKBONE WEIGHTS PICTURE
"""

import math
import sys

import numpy as np
import safetensors.torch
import torch
import transformers
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

SIZE, SCALE = 64, 0.1
MEAN, STD = (0.892, 0.894, 0.894), (0.207, 0.188, 0.196)


def xavier(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape)))


class Block(nn.Module):
    def __init__(self, layer: nn.Module, width: int, dropout: float) -> None:
        super().__init__()
        self.layer, self.drop = layer, nn.Dropout(dropout)
        self.down_C, self.down_B = xavier(1, SIZE), nn.Parameter(torch.zeros(SIZE))
        self.up_C, self.up_B = xavier(1, width), nn.Parameter(torch.zeros(width))
        self.token_mixer = nn.Conv2d(SIZE, SIZE, 3, padding=1, groups=SIZE)
        self.squeeze, self.excite = nn.Linear(SIZE, SIZE // 4), nn.Linear(SIZE // 4, SIZE)
        self.channel_in, self.channel_out = nn.Linear(SIZE, SIZE // 2), nn.Linear(SIZE // 2, SIZE)

    def forward(self, x: Tensor, shared: Tensor) -> Tensor:
        x = x + self.layer.attention(self.layer.layernorm_before(x))[0]
        normed = self.layer.layernorm_after(x)
        h = functional.linear(normed, (shared * self.down_C).T, self.down_B)
        h = torch.cat([h[:, :1], self.convolve(h[:, 1:])], 1)
        adapted = functional.linear(self.drop(h), shared * self.up_C.T, self.up_B)
        return x + self.layer.mlp(normed) + SCALE * adapted

    def convolve(self, h: Tensor) -> Tensor:
        grid = h.unflatten(1, (math.isqrt(h.shape[1]), -1)).permute(0, 3, 1, 2)
        h = h + self.token_mixer(grid).flatten(2).mT
        h = h * self.excite(self.squeeze(h.mean(1, keepdim=True)).relu()).sigmoid()
        return h + self.channel_out(functional.gelu(self.channel_in(h)))


class PaperModel(nn.Module):
    """With `half`, the backbone is bfloat16 and the rest runs under autocast."""

    def __init__(self, backbone: str, classes: int = 13, dropout: float = 0.1, half: bool = False) -> None:
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        options = {"add_pooling_layer": False, "attn_implementation": "sdpa"}
        vit = transformers.ViTModel.from_pretrained(
            backbone, dtype=torch.bfloat16 if half else torch.float32, **options
        )
        self.config, self.autocast = vit.requires_grad_(False).config, half
        width = self.config.hidden_size
        self.embeddings, self.norm = vit.embeddings, vit.layernorm
        self.blocks = nn.ModuleList(Block(layer, width, dropout) for layer in vit.layers)
        self.shared, self.head = xavier(width, SIZE), nn.Linear(width, classes)
        self.register_buffer("mean", torch.tensor(MEAN))
        self.register_buffer("std", torch.tensor(STD))

    def forward(self, pixels: Tensor) -> Tensor:
        images = ((pixels / 255 - self.mean) / self.std).permute(0, 3, 1, 2)
        with torch.autocast(pixels.device.type, torch.bfloat16, self.autocast):
            x = self.embeddings(images)
            for block in self.blocks:
                x = block(x, self.shared)
            return self.head(self.norm(x[:, 0])).float()

    def compile_blocks(self) -> None:
        """Regional compilation: the blocks share their compiled code, which takes a fraction of the time."""
        for block in self.blocks:
            block.compile(fullgraph=True, dynamic=False)

    @torch.no_grad()
    def load(self, file: str) -> PaperModel:
        """Takes the weights of one of this project's adapters."""
        stored = {path.removeprefix("params/"): array for path, array in safetensors.torch.load_file(file).items()}
        self.shared.copy_(stored.pop("tuning/Ws"))
        self.head.weight.copy_(stored.pop("head/linear/kernel").T)
        self.head.bias.copy_(stored.pop("head/bias"))
        for index, block in enumerate(self.blocks):
            for way in ("down", "up"):
                for part in "CB":
                    getattr(block, f"{way}_{part}").copy_(stored.pop(f"tuning/project_{way}_{index}/{part}"))
            for name in ("token_mixer", "squeeze", "excite", "channel_in", "channel_out"):
                layer, path = getattr(block, name), f"tuning/convolution_{index}/{name}"
                layer.weight.copy_(stored.pop(f"{path}/kernel").movedim(-1, 0).reshape(layer.weight.shape))
                layer.bias.copy_(stored.pop(f"{path}/bias"))
        if stored:
            raise ValueError(f"the peer has no place for {', '.join(stored)}")
        return self

    def read(self, path: object) -> Tensor:
        side = self.config.image_size
        return torch.from_numpy(
            np.array(Image.open(path).convert("RGB").resize((side, side), Image.Resampling.BILINEAR))
        )


if __name__ == "__main__":
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = PaperModel(sys.argv[1]).load(sys.argv[2]).to(device).eval()
    with torch.inference_mode():
        print(model(model.read(sys.argv[3])[None].to(device)).sigmoid().tolist())
