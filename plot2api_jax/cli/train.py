"""Prepare the data, train or resume, evaluate, and write an adapter."""

import argparse
import json
import logging
from pathlib import Path

from plot2api_jax.cli.options import add_config_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument("--workdir", type=Path, metavar="DIR", help="the run's folder (default: runs/CONFIG)")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.errors import MissingProgramError
    from plot2api_jax.training.config import load_config, split_name

    config = load_config(args.config, args.overrides)
    try:
        from plot2api_jax.training.evaluation import headline, table
        from plot2api_jax.training.train import train_and_evaluate
    except ModuleNotFoundError as error:
        raise MissingProgramError(f"training needs the package {error.name}; on Windows, train in WSL") from error

    workdir = args.workdir or Path("runs", Path(split_name(args.config)[0]).stem)
    results = train_and_evaluate(config, workdir)
    if args.json:
        print(json.dumps(results))
    else:
        for name, result in results.items():
            print(f"{name}: {headline(result) if name == 'validation' else table(result)}\n")
    logging.getLogger(__name__).info(f"Wrote {workdir / 'adapter'} and {workdir / 'report.html'}")
    return 0
