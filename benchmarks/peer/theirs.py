"""PyTorch's contestants. A mode is "eager", "compiled" or, for the paper's own set-up beside bfloat16, "float32"."""

import dataclasses
import itertools
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

from peer.model import PaperModel
from peer.race import DROPOUT, RATE, Setup, Work, product_flops, random_batch


def build(setup: Setup, mode: str, **options: Any) -> PaperModel:
    model = PaperModel(setup.backbone, half=setup.dtype == "bfloat16" and mode != "float32", **options)
    if mode == "compiled":
        model.compile_blocks()
    return model.to(device(setup))


def device(setup: Setup) -> str:
    return "cuda" if setup.gpu else "cpu"


def flops(model: PaperModel, train: bool = False) -> float:
    config, blocks = model.config, len(model.blocks)
    tokens = 1 + (config.image_size // config.patch_size) ** 2
    return product_flops(config.hidden_size, config.intermediate_size, tokens, blocks, blocks, train, cls_only=False)


def matmul(setup: Setup, side: int, repeats: int) -> Iterator[Any]:
    matrix = torch.randn(side, side, device=device(setup), dtype=getattr(torch, setup.dtype))
    yield Work(repeats, 2 * side**3)
    while True:
        for _ in range(repeats):
            product = matrix @ matrix
        yield product[0, 0].item()


def training(setup: Setup, mode: str, batch: int, repeats: int) -> Iterator[Any]:
    model = build(setup, mode, dropout=DROPOUT).load(setup.paper_weights)
    optimiser = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], RATE, fused=True)
    pixels, targets = (torch.from_numpy(a).to(device(setup)) for a in random_batch(batch, model.config.image_size))
    yield Work(batch * repeats, flops(model, train=True))
    while True:
        losses = []
        for _ in range(repeats):
            optimiser.zero_grad()
            loss = torch.nn.functional.binary_cross_entropy_with_logits(model(pixels), targets)
            loss.backward()
            optimiser.step()
            losses.append(loss.detach())
        yield torch.stack(losses).cpu().numpy(), optimiser.state[model.shared]["exp_avg"].cpu().numpy()


@torch.inference_mode()
def inference(setup: Setup, mode: str, batch: int, repeats: int) -> Iterator[Any]:
    model = build(setup, mode).load(setup.paper_weights).eval()
    pixels = torch.from_numpy(random_batch(batch, model.config.image_size)[0]).to(device(setup))
    yield Work(batch * repeats, flops(model))
    while True:
        for _ in range(repeats):
            logits = model(pixels).cpu().numpy()
        yield (logits,)


@torch.inference_mode()
def useful_precisions(setup: Setup) -> list[str]:
    """Those in which a ViT's product takes at most twice the best time. The others would only lengthen the run."""
    seconds = {}
    for precision in ("float32", "bfloat16"):
        options: dict[str, Any] = {"device": device(setup), "dtype": getattr(torch, precision)}
        x, matrix, turns = torch.randn(394, 768, **options), torch.randn(3072, 768, **options), []
        for _ in range(3):
            start = time.perf_counter()
            torch.nn.functional.linear(x, matrix)[0, 0].item()
            turns.append(time.perf_counter() - start)
        seconds[precision] = min(turns)
    return [precision for precision in seconds if seconds[precision] <= 2 * min(seconds.values())]


@torch.inference_mode()
def folder(setup: Setup, mode: str, precision: str, batch: int) -> Iterator[Any]:
    setup = dataclasses.replace(setup, dtype="float32" if precision == "int8" else precision)
    model, paths = build(setup, mode).load(setup.paper_weights).eval(), setup.pictures
    if precision == "int8":
        for block in model.blocks:
            torch.ao.quantization.quantize_dynamic(block.layer, {torch.nn.Linear}, inplace=True)
    yield Work(len(paths), flops(model))
    with ThreadPoolExecutor(2) as decoders:
        while True:
            decoded = decoders.map(model.read, paths)
            batches = iter(lambda: list(itertools.islice(decoded, batch)), [])  # noqa: B023
            yield [model(torch.stack(part).to(device(setup))).sigmoid().tolist() for part in batches]
