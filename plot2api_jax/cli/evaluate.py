"""Score an adapter on a data folder: mAP, top-1, exact answers and each class's AP."""

import argparse
import json
from pathlib import Path

from plot2api_jax.cli.options import add_adapter_options, add_dtype_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="a data folder or its archive")
    add_adapter_options(parser)
    add_dtype_option(parser)
    parser.add_argument(
        "--labels-in",
        choices=("python", "r"),
        help="the folder's language, if it is not the adapter's: scores the shared APIs, and the first answer's fit",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.evaluation import scoring
    from plot2api_jax.recommend.recommender import Recommender

    recommender = Recommender(args.language, adapter=args.adapter, backbone=args.backbone, dtype=args.dtype)
    adapter = recommender.adapter
    logits, truths = scoring.score_folder(recommender.scorer, args.data)
    result = scoring.evaluate(adapter, logits, truths, args.labels_in)
    print(json.dumps(result) if args.json else scoring.table(result))
    return 0
