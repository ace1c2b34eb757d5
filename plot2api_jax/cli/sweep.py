"""Train a grid of runs, and write their table."""

import argparse
import logging
import re
import shlex
from pathlib import Path

from plot2api_jax.cli.options import add_config_option


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,2}", text):
        raise argparse.ArgumentTypeError(f"must be from 1 to 999, not {text!r}")
    return int(text)


def _shard(text: str) -> slice:
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or int(parts[1]) >= int(parts[2]):
        raise argparse.ArgumentTypeError(f"must be I/N, with I from 0 to N-1, not {text!r}")
    return slice(int(parts[1]), None, int(parts[2]))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument("--workdir", type=Path, metavar="DIR", help="the sweep's folder (default: runs/CONFIG)")
    parser.add_argument(
        "--seeds", type=_count, metavar="N", help="train each run N times (default: by the config, or 1)"
    )
    parser.add_argument("--shard", type=_shard, default=slice(None), metavar="I/N", help="take every Nth run, from I")
    parser.add_argument("--jobs", type=_count, metavar="N", help="runs at once (default: one for each GPU, or one)")
    parser.add_argument("--force", action="store_true", help="replace a table or a plot that was edited in DIR")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--list", action="store_true", help="only print each run's training command")
    only.add_argument("--table", action="store_true", help="only write the table of the runs that have finished")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.training.config import split_name
    from plot2api_jax.training.sweeps.folder import claim, write_table
    from plot2api_jax.training.sweeps.freshness import check_data
    from plot2api_jax.training.sweeps.grid import load_sweep
    from plot2api_jax.training.sweeps.launch import train_all
    from plot2api_jax.training.sweeps.search import Search, diverged
    from plot2api_jax.training.sweeps.table import Table

    folder = (args.workdir or Path("runs", Path(split_name(args.config)[0]).stem)).expanduser()
    sweep = load_sweep(args.config, args.overrides, args.seeds, folder)
    runs = sweep.runs[args.shard]
    if args.list:
        for one in filter(Search(sweep.runs).is_needed, runs):
            print(shlex.join(["plot2api", *one.words]))
        return 0
    claim(folder, sweep.title)
    check_data(sweep.runs)
    failed = []
    tried: set[Path] = set()
    # A search comes first, and then the other seeds of what it chose.
    while not args.table:
        needed = filter(Search(sweep.runs).is_needed, runs)
        if not (waiting := [one for one in needed if one.folder not in tried and one.results() is None]):
            break
        tried |= {one.folder for one in waiting}
        failed += [one for one in train_all(waiting, args.jobs) if not diverged(one)]
    table = Table(sweep)
    write_table(folder, table, args.force)
    print(table.markdown(), end="")
    retry = f"; {len(failed)} of the runs failed, and the same command tries them again" if failed else ""
    logging.getLogger(__name__).info(f"See table.md, table.csv and plot.png in {folder}{retry}")
    return 1 if failed else 0
