"""Pictures a second and peak memory of each generator, start-up and writing included.

    python benchmarks/generate.py --counts 1000 10000 --workers 2

Memory is flat if the peaks hardly move between the counts. Linux and macOS only.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from plot2api_jax.errors import MissingProgramError
from plot2api_jax.sources.generate import generate

GENERATORS = {"matplotlib": ("python", "plot"), "ggplot2": ("r", "plot"), "sketch": ("python", "sketch")}


def measure(name: str, count: int, workers: int, keep: Path | None) -> tuple[float, float, float]:
    """The rate, and the peak MB of this process and of the largest one below it that has ended."""
    language, style = GENERATORS[name]
    with tempfile.TemporaryDirectory() as scratch:
        (out := (keep or Path(scratch)) / f"{name}-{count}").mkdir(parents=True)
        start = time.perf_counter()
        generate(out, language=language, style=style, count=count, seed=1, workers=workers, non_plots=0)
        rate = count / (time.perf_counter() - start)
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    own, below = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return rate, own / per_megabyte, below / per_megabyte


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--generators", nargs="+", choices=GENERATORS, default=list(GENERATORS))
    parser.add_argument("--counts", nargs="+", type=int, default=[1000, 10000])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder to leave the pictures in")
    args = parser.parse_args()
    print("| generator | pictures | pictures/s | main process, MB | largest child, MB |\n|---|---|---|---|---|")
    for name in args.generators:
        for count in args.counts:
            # A peak never falls, so each measurement needs a new process.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                try:
                    rate, own, below = fresh.submit(measure, name, count, args.workers, args.keep).result()
                except MissingProgramError as error:
                    print(f"skipped {name}: {error}", file=sys.stderr)
                    break
            print(f"| {name} | {count} | {rate:.1f} | {own:.0f} | {below:.0f} |", flush=True)


if __name__ == "__main__":
    main()
