"""Turn notebooks, or knitted R Markdown and Quarto documents, into a data folder."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a folder of .ipynb, .md or .html files")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the data folder to write")
    parser.add_argument("--language", choices=("python", "r"), help="whose plots (default: the one that has more)")
    parser.add_argument("--force", action="store_true", help="replace another harvest in DIR, or one that was edited")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.harvest import harvest

    print(harvest(args.source, args.out, language=args.language, force=args.force))
    return 0
