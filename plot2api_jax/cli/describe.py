"""Count a config's weights and FLOPs, with no data or download."""

import argparse
import json

from plot2api_jax.cli.options import add_config_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_option(parser)
    parser.add_argument("--classes", type=int, metavar="N", help="the head's outputs (default: by the config, or 13)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.training.config import load_config
    from plot2api_jax.training.describe import describe

    result = describe(load_config(args.config, args.overrides), args.classes)
    if args.json:
        print(json.dumps(result))
        return 0
    model = result["model"]
    print(f"{model['method']} on {model['blocks']} blocks of {model['backbone']}, {result['classes']} outputs")
    for kind, count in result["params"].items():
        print(f"{kind:7}{count:12,} weights")
    print(f"{result['flops'] / 1e9:.1f} GFLOPs for a picture of {model['image_size']} pixels square")
    return 0
