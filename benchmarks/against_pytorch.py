"""This project beside the paper's model in PyTorch (ViT-B/16, V2-64, frozen, fused attention), in turns in one run.

    python benchmarks/against_pytorch.py
    python benchmarks/against_pytorch.py --rows folder --precisions float32 bfloat16 int8
    python benchmarks/against_pytorch.py --rows learning --train TRAIN --data TEST

It needs the torch extra, and Linux or macOS. With a GPU, both sides use one, in bfloat16, and PyTorch also
runs as the paper ran it, in eager float32. Speed-ups and memory shares are against PyTorch's fastest mode. Where both
sides run the same model, their results must agree or the run stops. On a CPU, `--dtype` sets both sides of those rows.
In the folder row ours has its default settings, and PyTorch runs in each float precision that suits the machine.

Columns: `turns` is the slowest and fastest turn; `peak MB` is the process's resident memory or, on a GPU, the device
memory in use; `compile s` is what the first turn took beyond the others; `matmul share` is the rate of the matrix
products that the contestant really computes, over the best rate of one large product.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from peer.race import Setup, Standing, apart, race

from plot2api_jax import storage
from plot2api_jax.cli.options import add_dtype_option
from plot2api_jax.models.backbones import find_backbone
from plot2api_jax.runtime.sessions import cores

ROWS = ("training", "inference-1", "inference-32", "folder", "cold", "learning")
# The peer's batch where the choice is its own.
PEER_BATCH = 8


class Benchmark:
    def __init__(self, args: argparse.Namespace, setup: Setup) -> None:
        self.args, self.setup = args, setup
        self.half = setup.dtype == "bfloat16"
        self.modes = args.modes or ["eager", "compiled", *["float32"] * self.half]
        # A GPU needs many steps for a turn that is long enough to time.
        self.repeats = 30 if setup.gpu else 1
        size = (8192, 30) if setup.gpu else (2048, 3)
        products = race(setup, {side: (f"{side}.matmul", *size) for side in ("ours", "theirs")}, 3)
        self.matmul = max(s.work.pictures * s.work.flops / min(s.seconds[1:]) for s in products.values())

    def row(self, title: str, ours: tuple, theirs: tuple, same_model: bool = False) -> None:
        peers = {f"PyTorch {mode}": (theirs[0], mode, *theirs[1:]) for mode in self.modes}
        standings = race(self.setup, {"ours": ours, **peers}, self.args.rounds)
        self.show(title, standings, self.difference(standings) if same_model else "")

    def difference(self, standings: dict[str, Standing]) -> str:
        """Of logits or, in training, of the losses and of Adam's mean gradient for Ws, which every block adds to."""
        ours, *peers = (standing.results[: 1 if self.half else None] for standing in standings.values())
        worst = np.max(
            [
                np.linalg.norm(one - other) / np.linalg.norm(other)
                for results in peers
                for turn in zip(ours, results, strict=True)
                for one, other in zip(*turn, strict=True)
            ]
        )
        if not worst < (0.1 if self.half else 1e-3):
            sys.exit(f"the two sides do not compute the same: their results differ by a relative {worst:.1e}")
        return f", same to {worst:.0e}"

    def show(self, title: str, standings: dict[str, Standing], agreement: str = "") -> None:
        ours, *peers = standings.values()
        best = max(peers, key=lambda standing: standing.rate)
        verdict = f"**{ours.rate / best.rate:.2f}x**, {ours.megabytes / best.megabytes:.2f} of its memory{agreement}"
        for name, standing in standings.items():
            (pictures, flops), (first, *later) = standing.work, standing.seconds
            cells = [
                title,
                name,
                f"{standing.rate:.2f}",
                f"{pictures / max(later):.2f} to {pictures / min(later):.2f}",
                f"{standing.megabytes:.0f}",
                f"{max(0, first - pictures / standing.rate):.1f}",
                f"{standing.rate * flops / self.matmul:.0%}" if flops else "",
                verdict if standing is ours else f"ours is {ours.rate / standing.rate:.2f}x",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)

    def training(self) -> None:
        size = (32, self.repeats)
        self.row("training step, batch 32", ("ours.training", *size), ("theirs.training", *size), same_model=True)

    def inference(self, batch: str) -> None:
        size = (int(batch), self.repeats * max(1, 8 // int(batch)))
        self.row(f"inference, batch {batch}", ("ours.inference", *size), ("theirs.inference", *size), same_model=True)

    def folder(self) -> None:
        """Our default against each of the peer's precisions and modes."""
        setup, args = self.setup, self.args
        precisions = args.precisions or apart("theirs.useful_precisions", setup)
        peers = {
            f"PyTorch {mode} {precision}": ("theirs.folder", mode, precision, PEER_BATCH)
            for precision in precisions
            for mode in self.modes
            if mode == "eager" or (mode == "compiled" and precision != "int8")
        }
        self.show("names for a folder", race(setup, {"ours": ("race.folder", args.dtype), **peers}, args.rounds))

    def cold(self) -> None:
        setup, picture = self.setup, str(self.setup.pictures[0])
        ours = ["-m", "plot2api_jax", "recommend", "--no-code", "--adapter", setup.adapter, picture]
        theirs = [str(Path(__file__).parent / "peer" / "model.py"), setup.backbone, setup.paper_weights, picture]
        entries = {"ours": ("race.command", ours), "PyTorch eager": ("race.command", theirs)}
        self.show("cold start to an answer", race(setup, entries, self.args.rounds))

    def learning(self) -> str:
        """Our time is the whole command's, with nothing cached, and includes scoring the test folder."""
        args, began = self.args, time.perf_counter()
        words = ["--config", f"finetune:train={args.train},test={args.data}", *args.overrides, "--json"]
        command = [sys.executable, "-m", "plot2api_jax", *words, "--workdir", self.setup.scratch / "run"]
        results = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        seconds = time.perf_counter() - began
        (reached,) = (result["core_map"] for name, result in results.items() if name != "validation")
        line = f"finetune: core_map {reached:.1f} after {seconds:.0f} s"
        print(line, flush=True)
        if reached < args.goal:
            return f"{line}, which misses the goal of {args.goal:g}."
        mode = "compiled" if "compiled" in self.modes else self.modes[0]
        recipe = (args.peer_batch, args.peer_rate, args.goal, 5 * seconds)
        checks = apart("learning.learn", self.setup, mode, args.train, args.data, *recipe)
        below = max((when for when, score in checks if score < args.goal), default=0)
        trace = ", ".join(f"{score:.1f} after {when:.0f} s" for when, score in checks)
        verdict = f"ours is at least {below / seconds:.1f}x sooner to {args.goal:g}"
        return f"{line}. PyTorch {mode} at rate {args.peer_rate:g}: {trace}. So {verdict}."


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS[:-1], help="(default: all but learning)")
    parser.add_argument("--rounds", type=int, default=2, help="timed turns, after one to compile (default: 2)")
    parser.add_argument("--modes", nargs="+", choices=("eager", "compiled", "float32"), help="PyTorch's (default: all)")
    parser.add_argument("--cpu", action="store_true", help="leave any GPU unused")
    add_dtype_option(parser)
    parser.add_argument(
        "--precisions", nargs="+", choices=("float32", "bfloat16", "int8"), help="PyTorch's, in the folder row"
    )
    parser.add_argument("--pictures", type=int, help="in the folder (default: 32, or 256 on a GPU)")
    parser.add_argument("--backbone", default="in21k", help="of the paper's model; or a ViTModel's folder")
    parser.add_argument("--adapter", default="python", help="for the folder and cold rows (default: python)")
    learning = parser.add_argument_group("the learning row", "--config.KEY=VALUE changes our side's config.")
    learning.add_argument("--train", type=Path, help="a training folder of matplotlib plots")
    learning.add_argument("--data", type=Path, help="a test folder of them")
    learning.add_argument("--goal", type=float, default=80, help="the core_map to reach (default: 80)")
    learning.add_argument("--peer-rate", type=float, default=5e-3, help="(default: 5e-3)")
    learning.add_argument("--peer-batch", type=int, default=16, help="(default: 16)")
    args, overrides = parser.parse_known_args()
    if strange := [word for word in overrides if not word.startswith("--config.")]:
        parser.error(f"unrecognized arguments: {' '.join(strange)}")
    if "learning" in args.rows and not (args.train and args.data):
        parser.error("the learning row needs --train and --data")
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    args.overrides = overrides
    return args


def backbone_folder(name: str) -> str:
    import huggingface_hub

    source = find_backbone(name)
    if source.revision is None:
        return source.id
    files = ("config.json", "model.safetensors")
    paths = [huggingface_hub.hf_hub_download(source.id, file, revision=source.revision) for file in files]
    return str(Path(paths[0]).parent)


def main() -> None:
    args = parse()
    gpu = not args.cpu and bool(shutil.which("nvidia-smi"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Training finds nothing cached but the backbones, and the two libraries share one GPU.
        (scratch / "cache").mkdir()
        for kept in ("backbones", "onnx"):
            (scratch / "cache" / kept).symlink_to(storage.cache_dir(kept))
        os.environ["PLOT2API_CACHE"] = str(scratch / "cache")
        os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(scratch / "inductor"))
        os.environ.update(XLA_PYTHON_CLIENT_PREALLOCATE="false", PYTHONDONTWRITEBYTECODE="")
        if not gpu:
            os.environ.update(CUDA_VISIBLE_DEVICES="", JAX_PLATFORMS="cpu")
        dtype = "bfloat16" if gpu else args.dtype or "float32"
        setup = Setup(backbone_folder(args.backbone), args.adapter, scratch, gpu, dtype)
        device = apart("ours.prepare", setup, args.pictures or (32 if gpu else 4) * PEER_BATCH)
        benchmark = Benchmark(args, setup)
        print(f"{device}, {cores()} cores: one large product runs at {benchmark.matmul / 1e9:.0f} GFLOP/s.\n")
        print("| work | side | images/s | turns | peak MB | compile s | matmul share | result |\n" + "|---" * 8 + "|")
        notes = [getattr(benchmark, kind)(*size) for kind, *size in (row.split("-") for row in args.rows)]
    print("".join(f"\n{note}" for note in notes if note))


if __name__ == "__main__":
    main()
