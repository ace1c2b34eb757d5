"""Contestants take turns, each in a process of its own, so that each has its own threads and peak memory.

A contestant is a generator. It sets itself up and yields its `Work`; after that each item is one turn's result.
"""

import contextlib
import dataclasses
import importlib
import multiprocessing
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

CLASSES, ADAPTER_SIZE, RATE = 13, 64, 1e-3
# Both sides draw their masks and drop nothing, so that their results can be compared.
DROPOUT = 1e-9


@dataclasses.dataclass(frozen=True)
class Setup:
    backbone: str  # the paper's, as a folder
    adapter: str  # the one that stands for the product
    scratch: Path
    gpu: bool
    dtype: str

    @property
    def paper_adapter(self) -> Path:
        return self.scratch / "paper"

    @property
    def paper_weights(self) -> str:
        return str(self.paper_adapter / "adapter_model.safetensors")

    @property
    def pictures(self) -> list[Path]:
        return sorted((self.scratch / "pictures").iterdir())


class Work(NamedTuple):
    pictures: int  # in a turn
    flops: float | None = None  # of one picture's matrix products


@dataclasses.dataclass
class Standing:
    work: Work
    seconds: list[float] = dataclasses.field(default_factory=list)  # the first turn compiles
    results: list[Any] = dataclasses.field(default_factory=list)
    megabytes: float = 0

    @property
    def rate(self) -> float:
        return self.work.pictures / statistics.median(self.seconds[1:])


def product_flops(width: int, mlp: int, tokens: int, blocks: int, adapted: int, train: bool, cls_only: bool) -> float:
    """What a contestant really computes, leaving out the head. `cls_only` is the saving in the last block."""
    qkv, rest = 6 * tokens * width**2, 2 * tokens * width * (width + 2 * mlp)
    attention, adapter = 4 * tokens**2 * width, 4 * tokens * width * ADAPTER_SIZE
    whole = blocks - cls_only
    forward = 2 * tokens * 768 * width + blocks * qkv + whole * (rest + attention) + (adapted - cls_only) * adapter
    # Frozen weights need no gradient, and the first block no backward pass.
    backward = (blocks - 1) * qkv + (whole - 1) * (rest + 2 * attention) + 2 * (adapted - cls_only) * adapter
    return forward + train * backward


def our_flops(spec: Any, train: bool = False) -> float:
    shape = spec.source.architecture
    tokens = shape.prefix_tokens + (spec.image_size // shape.patch) ** 2
    adapted = spec.blocks - spec.first_block
    return product_flops(shape.width, shape.mlp_width, tokens, spec.blocks, adapted, train, spec.head == "cls")


def random_batch(size: int, side: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.integers(0, 256, (size, side, side, 3), np.uint8), (rng.random((size, CLASSES)) < 0.2).astype(np.float32)


def command(setup: Setup, words: list[str]) -> Iterator[Any]:
    """A contestant whose turn is a whole program."""
    yield Work(1)
    while True:
        yield subprocess.run([sys.executable, *words], check=True, stdout=subprocess.PIPE).stdout


def folder(setup: Setup, dtype: str | None) -> Iterator[Any]:
    """The product as it comes. It is not among `ours`, which import JAX."""
    from plot2api_jax import Recommender

    recommender, paths = Recommender(adapter=setup.adapter, dtype=dtype), setup.pictures
    yield Work(len(paths))
    while True:
        yield [answer.recommended for answer in recommender.recommend_many(paths, code=False)]


def race(setup: Setup, entries: dict[str, tuple], rounds: int) -> dict[str, Standing]:
    """An entry is a contestant's "module.function" and its arguments."""
    with contextlib.ExitStack() as stack:
        workers = {name: stack.enter_context(_process()) for name in entries}
        standings = {name: Standing(workers[name].submit(_enter, setup, *entries[name]).result()) for name in entries}
        for turn in range(1 + rounds):
            for name in list(entries)[:: -1 if turn % 2 else 1]:
                seconds, result, standings[name].megabytes = workers[name].submit(_turn, setup.gpu).result()
                standings[name].seconds.append(seconds)
                standings[name].results.append(result)
    return standings


def apart(function: str, *arguments: Any) -> Any:
    """Calls "module.function" in a new process. This one stays small, since a child's peak memory starts at its own."""
    with _process() as worker:
        return worker.submit(_call, function, *arguments).result()


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _call(function: str, *arguments: Any) -> Any:
    module, name = function.split(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), name)(*arguments)


_contestant: Iterator[Any]


def _enter(setup: Setup, function: str, *arguments: Any) -> Work:
    global _contestant
    _contestant = _call(function, setup, *arguments)
    return next(_contestant)


def _turn(gpu: bool) -> tuple[float, Any, float]:
    start = time.perf_counter()
    result = next(_contestant)
    return time.perf_counter() - start, result, _peak_bytes(gpu) / 2**20


def _peak_bytes(gpu: bool) -> int:
    if gpu and "torch" in sys.modules:
        return sys.modules["torch"].cuda.max_memory_allocated()
    if gpu and "jax" in sys.modules:
        return sys.modules["jax"].devices()[0].memory_stats()["peak_bytes_in_use"]
    # Only a `command` works in its children; PyTorch's are its C++ compilers.
    who = resource.RUSAGE_SELF if {"jax", "torch", "onnxruntime"} & set(sys.modules) else resource.RUSAGE_CHILDREN
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
