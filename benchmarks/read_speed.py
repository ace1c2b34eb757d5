"""Time and peak memory of a whole script, for typical charts and for three hard pictures, each in a new process.

    python -m benchmarks.read_speed --charts FOLDER
    python -m benchmarks.read_speed --count 5 --repeats 1    # in under a minute

| row | measures |
| typical | the median over `--count` pictures of `--charts`, or of random descriptions, once loaded |
| panels | a figure of 12 panels |
| large | a picture of 20 megapixels |
| cloud | a cloud of 50,000 points, whose script should stay short |
| start | the command, from a new process to its first script |

Large files are decoded in a process of their own, whose peak is added. against_deplot.py times a chart's table beside
google/deplot. Linux only.
"""

import argparse
import multiprocessing
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from benchmarks.recommend import EXAMPLES, Command, report
from plot2api_jax import Recommender
from plot2api_jax.images import walk

ROWS = {
    "typical": "a typical chart",
    "panels": "12 panels",
    "large": "20 megapixels",
    "cloud": "50,000 points",
    "start": "a new process to its first script",
}


def make_pictures(folder: Path, rows: list[str], count: int) -> dict[str, list[Path]]:
    import numpy as np
    from matplotlib.figure import Figure as Canvas

    from plot2api_jax.figure import Figure
    from plot2api_jax.figure.random import random_figure
    from plot2api_jax.writers.render import render

    paths = {row: [folder / f"{row}-{k}.png" for k in range(count if row == "typical" else 1)] for row in rows}
    for seed, path in enumerate(paths.get("typical", ())):
        path.write_bytes(render(random_figure(seed), dpi=110))
    for path in paths.get("panels", ()):
        panels = [random_figure(seed, marks=("bar", "line", "point", "box")).panels[0] for seed in range(12)]
        for number, panel in enumerate(panels):
            (panel.row, panel.column), panel.row_span, panel.column_span = divmod(number, 4), 1, 1
        path.write_bytes(render(Figure(panels=panels, size=(22, 12)), dpi=110))
    for row in {"large", "cloud"} & set(rows):  # drawn directly, as `render` stops at 16 megapixels and thins clouds
        canvas, rng = Canvas((8, 5), layout="tight"), np.random.default_rng(0)
        ax = canvas.add_subplot(title="Yield by dose", xlabel="Dose (mg)", ylabel="Yield (t/ha)")
        if row == "cloud":
            ax.scatter(*rng.multivariate_normal((50, 20), ((100, 25), (25, 16)), 50_000).T, s=4, alpha=0.4)
        else:
            ax.plot(rng.normal(1, 1, (12, 3)).cumsum(0), marker="o", label=["North", "South", "East"])
            ax.legend()
        canvas.savefig(paths[row][0], dpi=708 if row == "large" else 110)
    return paths


def peak_megabytes() -> float:
    """The sum of the peaks of this process and its living children, which need not have come at once."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    statuses = "".join(Path(f"/proc/{process.pid}/status").read_text() for process in family)
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", statuses))) / 2**10


def measure(pictures: list[Path]) -> tuple[list[tuple[float, float]], str]:
    """Each picture's seconds with the peak MB, and what was found."""
    recommender = Recommender()
    recommender.recommend(EXAMPLES / "curves.png")
    seconds, results = [], []
    for picture in pictures:
        start = time.perf_counter()
        result = recommender.recommend(picture)
        seconds.append(time.perf_counter() - start)
        results.append((len(result.figure.panels) if result.figure else 0, len(result.code or "")))
    peak = peak_megabytes()
    panels, length = map(statistics.median_low, zip(*results, strict=True))
    spread = f"median of {len(seconds)}; {min(seconds):.2f} to {max(seconds):.2f}"
    return [(second, peak) for second in seconds], f"{spread}; panels found: {panels}; {length:,} characters of script"


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process. This one stays small, because a child's peak memory counts its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="(default: all)")
    parser.add_argument("--charts", type=Path, metavar="DIR", help="(default: random descriptions)")
    parser.add_argument("--count", type=int, default=40, help="typical charts, evenly spaced (default: 40)")
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each other median (default: 5)")
    args = parser.parse_args()
    charts = sorted(walk(args.charts).pictures) if args.charts else []
    if args.charts and not charts:
        parser.error(f"{args.charts} holds no picture")
    run, command = Command(), ("recommend", EXAMPLES / "curves.png")
    run(*command)  # the very first run converts the models
    print("| work | seconds | peak MB | |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        made = [row for row in args.rows if row != "start" and not (row == "typical" and charts)]
        pictures = apart(make_pictures, Path(scratch), made, args.count)
        pictures.setdefault("typical", charts[:: max(1, len(charts) // args.count)][: args.count])
        for row in args.rows:
            if row == "start":
                report(ROWS[row], [run(*command) for _ in range(args.repeats)])
            else:
                report(ROWS[row], *apart(measure, pictures[row] * (1 if row == "typical" else args.repeats)))


if __name__ == "__main__":
    main()
