"""Start-up, speed and peak memory of `recommend`: the command in new processes, and the Python call.

    python benchmarks/recommend.py --charts FOLDER
    python benchmarks/recommend.py --rows first folders --pictures 500

| row | measures |
| first | the very first run, which converts the models; its peak is that of the converting process |
| start | a new process to its first names, and to its first script |
| loaded | the Python call on pictures of `--charts`, for names and for a whole script |
| folders | names for N and ten times N copies of the examples at 1056x822: memory is flat if the peaks agree |

The backbone must be cached. Linux and macOS only.
"""

import argparse
import itertools
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from plot2api_jax import Recommender, storage
from plot2api_jax.cli.options import add_adapter_options, add_dtype_option
from plot2api_jax.images import read_image, walk

EXAMPLES = Path(__file__).parents[1] / "examples"
ROWS = ("first", "start", "loaded", "folders")
_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of ru_maxrss


class Command:
    """Runs `plot2api` with bytecode as pip leaves it. A `cache` replaces the user's, but for its backbones."""

    def __init__(self, cache: Path | None = None) -> None:
        self.environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        if cache:
            cache.mkdir()
            (cache / "backbones").symlink_to(storage.cache_dir("backbones"))
            self.environment["PLOT2API_CACHE"] = str(cache)

    def __call__(self, *words: str | Path) -> tuple[float, float]:
        """Seconds, and peak MB."""
        start = time.perf_counter()
        command = [sys.executable, "-m", "plot2api_jax", *map(str, words)]
        process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed")
        return time.perf_counter() - start, usage.ru_maxrss / _MEGABYTE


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


def report(work: str, runs: list[tuple[float, float]], note: str = "") -> None:
    seconds, peaks = zip(*runs, strict=True)
    print(f"| {work} | {statistics.median(seconds):.2f} | {max(peaks):.0f} | {note} |", flush=True)


def loaded(args: argparse.Namespace) -> None:
    recommender = Recommender(args.language, adapter=args.adapter, backbone=args.backbone, dtype=args.dtype)
    pictures = sorted(walk(args.charts).pictures)
    pictures = pictures[:: max(1, len(pictures) // args.count)][: args.count]
    for work, code in (("names", False), ("a whole script", True)):
        recommender.recommend(pictures[0], code=code)
        seconds = []
        for picture in pictures:
            start = time.perf_counter()
            recommender.recommend(picture, code=code)
            seconds.append(time.perf_counter() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MEGABYTE
        spread = f"median of {len(seconds)}; {min(seconds):.2f} to {max(seconds):.2f}"
        report(f"{work}, once loaded", [(second, peak) for second in seconds], spread)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS[1:3], help="(default: start loaded)")
    parser.add_argument("--repeats", type=int, default=5, help="new processes behind each median (default: 5)")
    parser.add_argument("--charts", type=Path, default=EXAMPLES, metavar="DIR", help="(default: the examples)")
    parser.add_argument("--count", type=int, default=30, help="charts to time, evenly spaced (default: 30)")
    parser.add_argument("--pictures", type=int, default=500, metavar="N", help="(default: 500)")
    add_adapter_options(parser)
    add_dtype_option(parser)
    args = parser.parse_args()
    options = ("language", "adapter", "backbone", "dtype")
    script = ["recommend", *(f"--{name}={value}" for name in options if (value := getattr(args, name)))]
    names, picture, run = [*script, "--no-code"], EXAMPLES / "curves.png", Command()
    print("| work | seconds | peak MB | |\n|---|--:|--:|---|")
    run(*script, picture)
    with tempfile.TemporaryDirectory() as scratch:
        if "first" in args.rows:
            report("a script, the very first time", [Command(Path(scratch, "cache"))(*script, picture)])
        if "start" in args.rows:
            report("`--help`", [run("--help") for _ in range(args.repeats)])
            for work, words in (("names", names), ("script", script)):
                report(f"a new process to its first {work}", [run(*words, picture) for _ in range(args.repeats)])
        for count in (args.pictures, 10 * args.pictures) if "folders" in args.rows else ():
            seconds, peak = run(*names, "--json", fill(Path(scratch, str(count)), count))
            report(f"names for a folder of {count}", [(seconds, peak)], f"{count / seconds:.1f} pictures/s")
    if "loaded" in args.rows:  # last, because a child's peak memory counts that of the process that started it
        loaded(args)


if __name__ == "__main__":
    main()
