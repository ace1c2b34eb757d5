"""Options that several commands share."""

import argparse


def add_adapter_options(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--language", type=str.lower, choices=("python", "r"), help="use the adapter that ships (default: python)"
    )
    choice.add_argument("--adapter", metavar="DIR", help="use this adapter folder, or hf://owner/name")
    parser.add_argument("--backbone", metavar="DIR", help="a local copy of the adapter's backbone")
    return choice


def add_dtype_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dtype",
        choices=("float32", "bfloat16"),
        help="run in JAX, in this type (default: 8 bits for the shipped adapters on a CPU, else float32)",
    )


def add_config_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        required=True,
        metavar="FILE[:a=b,c=d]",
        help="a config file, or the name of one that ships, and its arguments; --config.KEY=VALUE changes any key",
    )
