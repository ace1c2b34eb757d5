"""The paper's model learning from a data folder in PyTorch, against the clock."""

import math
import time
from pathlib import Path

import numpy as np
import torch
from torchvision.transforms import v2

from peer import theirs
from peer.model import MEAN, PaperModel
from peer.race import Setup
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.evaluation.metrics import Scored, summarise
from plot2api_jax.folders import read_folder

_WARMUP_STEPS, _CHECKS = 20, 5


def learn(setup: Setup, mode: str, train: Path, test: Path, batch: int, rate: float, goal: float, limit: float) -> list:
    """(seconds, core_map) at evenly spaced checks, until the goal or the limit. The clock stops during a check.

    It has the paper's augmentation, and the help that this project's recipe has: warm-up, clipping and a prior bias.
    """
    began, tests = time.perf_counter(), read_folder(test).examples
    examples = read_folder(train).examples
    labels = sorted({label for example in examples for label in example.labels})
    torch.manual_seed(0)
    model, device = theirs.build(setup, mode, classes=len(labels)), theirs.device(setup)
    pixels = torch.stack([model.read(example.path) for example in examples])
    targets = torch.tensor(
        [[float(label in example.labels) for label in labels] for example in examples], device=device
    )
    model.head.weight.data.zero_()
    model.head.bias.data = targets.mean(0).logit(1e-4)
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.Adam(trained, fused=True)
    augment = v2.Compose([v2.RandomHorizontalFlip(), v2.RandomErasing(value=[255 * x for x in MEAN])])
    order, steps, checks = torch.empty(0, dtype=torch.long), 0, []
    for check in range(1, _CHECKS + 1):
        model.train()
        while (seconds := time.perf_counter() - began) < limit * check / _CHECKS:
            while len(order) < batch:
                order = torch.cat([order, torch.randperm(len(pixels))])
            rows, order, steps = order[:batch], order[batch:], steps + 1
            cosine = (1 + math.cos(math.pi * seconds / limit)) / 2
            optimiser.param_groups[0]["lr"] = rate * min(1, steps / _WARMUP_STEPS) * cosine
            inputs = torch.stack([augment(picture.permute(2, 0, 1)).permute(1, 2, 0) for picture in pixels[rows]])
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(model(inputs.to(device)), targets[rows]).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
        checks.append((seconds, _core_map(model, labels, tests, device)))
        print(f"PyTorch after {seconds:.0f} s and {steps} steps: core_map {checks[-1][1]:.1f}", flush=True)
        if checks[-1][1] >= goal:
            break
        began = time.perf_counter() - seconds
    return checks


@torch.no_grad()
@torch.compiler.set_stance("force_eager")
def _core_map(model: PaperModel, labels: list[str], examples: list, device: str) -> float:
    model.eval()
    logits = np.concatenate([model(model.read(example.path)[None].to(device)).cpu().numpy() for example in examples])
    scored = Scored(labels, logits, [example.labels for example in examples])
    return summarise(scored, load_catalogue("matplotlib"))["core_map"]
