"""Draw labelled plots, sketches or non-plots into a data folder."""

import argparse
import os
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to make, resume or extend")
    parser.add_argument("--language", choices=("python", "r"), default="python", help="whose APIs (default: python)")
    styles = ("plot", "sketch", "non-plot", "described", "chart", "plate", "unusual")
    parser.add_argument("--style", choices=styles, default="plot", help="(default: plot)")
    parser.add_argument("--library", help="what draws --style described: matplotlib, seaborn, plotly or ggplot2")
    parser.add_argument("--count", type=int, default=1000, metavar="N", help="pictures in all (default: 1000)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="fixes every picture (default: 0)")
    parser.add_argument("--workers", type=int, metavar="N", help="processes (default: one a core, up to 8)")
    parser.add_argument(
        "--non-plots", type=float, default=0.04, metavar="SHARE", help="the share with no plot (default: 0.04)"
    )
    parser.add_argument("--force", action="store_true", help="start afresh, replacing what generate wrote in DIR")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.sources.generate import generate

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    generate(
        args.out,
        language=args.language,
        style=args.style,
        count=args.count,
        seed=args.seed,
        workers=min(cores, 8) if args.workers is None else args.workers,
        non_plots=args.non_plots,
        library=args.library,
        force=args.force,
    )
    print(f"{args.count} pictures are ready: see {args.out / 'labels.csv'} and {args.out / 'contact_sheet.jpg'}")
    return 0
