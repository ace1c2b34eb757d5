"""Prepare the data, train or resume, evaluate, and write an adapter or a segmenter."""

import argparse
import contextlib
import json
import logging
import re
from pathlib import Path
from typing import Any

from plot2api_jax.cli.options import add_config_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument("--workdir", type=Path, metavar="DIR", help="the run's folder (default: runs/CONFIG)")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--force", action="store_true", help="replace an adapter or a report that was edited in DIR")
    several = parser.add_argument_group("several hosts", "Run the same command on each, with a shared workdir.")
    several.add_argument("--distributed", action="store_true", help="join the processes of a Slurm or Open MPI job")
    several.add_argument("--coordinator", metavar="IP:PORT", help="or by hand: where process 0 listens")
    several.add_argument("--processes", type=int, metavar="N", help="how many processes there are")
    several.add_argument("--process", type=int, metavar="I", help="which one this is, from 0")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.errors import ConfigError, MissingProgramError
    from plot2api_jax.training.config import is_segmenter, load_config, split_name

    config = load_config(args.config, args.overrides)
    by_hand = (args.coordinator, args.processes, args.process)
    if any(value is not None for value in by_hand) and (None in by_hand or not re.fullmatch(r".+:\d+", by_hand[0])):
        raise ConfigError("--coordinator IP:PORT, --processes N and --process I go together")
    try:
        from plot2api_jax.evaluation.scoring import headline, table
        from plot2api_jax.training import hosts
        from plot2api_jax.training.train import train_and_evaluate
    except ModuleNotFoundError as error:
        raise MissingProgramError(f"training needs the package {error.name}; on Windows, train in WSL") from error

    workdir = args.workdir or Path("runs", Path(split_name(args.config)[0]).stem)
    with hosts.joined(*by_hand) if args.distributed or args.coordinator else contextlib.nullcontext():
        if is_segmenter(config):
            return _train_segmenter(config, workdir, args.json, args.force)
        results = train_and_evaluate(config, workdir, args.force)
    if not hosts.leads():
        return 0
    if args.json:
        print(json.dumps(results))
    else:
        for name, result in results.items():
            print(f"{name}: {headline(result) if name == 'validation' else table(result)}\n")
    logging.getLogger(__name__).info(f"See {workdir / 'adapter'} and {workdir / 'report.html'}")
    return 0


def _train_segmenter(config: Any, workdir: Path, as_json: bool, force: bool) -> int:
    from plot2api_jax.training import hosts
    from plot2api_jax.training.segmenting import train_segmenter

    figures = train_segmenter(config, workdir, force)
    if hosts.leads():
        rows = (f"{part:<12}{100 * iou:5.1f}" for part, iou in (figures["iou"] | {"mean": figures["score"]}).items())
        print(json.dumps(figures) if as_json else "\n".join(["part          IoU", *rows]))
        logging.getLogger(__name__).info(f"Wrote {workdir / 'segmenter'}")
    return 0
