"""Name the APIs that draw each picture."""

import argparse
import json
from pathlib import Path

from plot2api_jax.cli.options import add_adapter_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE|DIR")
    add_adapter_options(parser)
    parser.add_argument("--top", type=int, default=5, metavar="K", help="how many APIs to list (default: 5)")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.recommend.recommender import Recommender

    recommender = Recommender(args.language, adapter=args.adapter, backbone=args.backbone)
    for path in args.images:
        print(json.dumps({"image": str(path), **recommender.recommend(path, top=args.top).to_dict()}))
    return 0
