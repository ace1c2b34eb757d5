"""Start-up, speed and peak memory of `recommend`: the command in new processes, and the Python call.

    python benchmarks/recommend.py --pictures 500

The folders hold N and ten times N copies of the examples, enlarged to 1056x822. Time is linear if the two rates agree,
and memory is flat if the peaks do. The backbone must be cached. Linux and macOS only.
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from plot2api_jax import storage
from plot2api_jax.cli.options import add_adapter_options
from plot2api_jax.images import read_image

EXAMPLES = Path(__file__).parents[1] / "examples"


class Command:
    """Runs `plot2api` with bytecode as pip leaves it, and a cache that starts with the backbones only."""

    def __init__(self, scratch: Path) -> None:
        self.cache = scratch / "cache"
        self.cache.mkdir()
        (self.cache / "backbones").symlink_to(storage.cache_dir("backbones"))
        self.environment = os.environ | {"PLOT2API_CACHE": str(self.cache), "PYTHONDONTWRITEBYTECODE": ""}
        self.environment.setdefault("PYTHONPYCACHEPREFIX", str(scratch / "bytecode"))

    def __call__(self, *words: str | Path) -> tuple[float, float]:
        """Seconds, and peak MB."""
        start = time.perf_counter()
        command = [sys.executable, "-m", "plot2api_jax", *map(str, words)]
        process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed")
        return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    def forget_programs(self) -> None:
        for folder in self.cache.glob("compiled-*"):
            shutil.rmtree(folder)


def fill(folder: Path, count: int) -> Path:
    """Single plots only, as each panel would cost as much as a picture."""
    folder.mkdir()
    plots = [path for path in sorted(EXAMPLES.glob("*.png")) if path.stem != "panels"]
    for number, path in zip(range(count), itertools.cycle(plots)):
        if number < len(plots):
            read_image(path).resize((1056, 822)).save(folder / f"{number}.png")
        else:
            (folder / f"{number}.png").hardlink_to(folder / f"{number % len(plots)}.png")
    return folder


def report(work: str, runs: list[tuple[float, float]], rate: str = "") -> None:
    seconds, peaks = zip(*runs, strict=True)
    print(f"| {work} | {statistics.median(seconds):.2f} | {max(peaks):.0f} | {rate} |", flush=True)


def python_call(args: argparse.Namespace, picture: Path) -> float:
    from plot2api_jax import Recommender

    recommender = Recommender(args.language, adapter=args.adapter, backbone=args.backbone)
    seconds = []
    for _ in range(1 + 3 * args.repeats):
        start = time.perf_counter()
        recommender.recommend(picture)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pictures", type=int, default=500, metavar="N", help="0 leaves the folders out")
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median")
    add_adapter_options(parser)
    args = parser.parse_args()
    chosen = [f"--{name}={value}" for name in ("language", "adapter", "backbone") if (value := getattr(args, name))]
    recommend, sketch = ["recommend", *chosen], EXAMPLES / "sketch.png"
    print("| work | seconds | peak MB | pictures/s after start-up |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        run = Command(Path(scratch))
        run(*recommend, sketch)
        run.forget_programs()
        report("`--help`", [run("--help") for _ in range(args.repeats)])
        report("one picture, the very first time (compiles)", [run(*recommend, sketch)])
        cold = [run(*recommend, sketch) for _ in range(args.repeats)]
        report("one picture, in a new process", cold)
        for count in (args.pictures, 10 * args.pictures) if args.pictures > 1 else ():
            seconds, peak = run(*recommend, "--json", fill(Path(scratch, str(count)), count))
            rate = (count - 1) / (seconds - statistics.median(first for first, _ in cold))
            report(f"a folder of {count}", [(seconds, peak)], f"{rate:.1f}")
    # Last, because a child's peak memory counts that of the process that started it.
    print(f"| `Recommender.recommend`, loaded | {python_call(args, sketch):.3f} | | |")


if __name__ == "__main__":
    main()
