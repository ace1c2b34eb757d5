"""Write a trained model out as an adapter folder."""

import argparse
from pathlib import Path

from plot2api_jax.cli.options import add_adapter_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_adapter_options(parser).add_argument("--workdir", type=Path, metavar="DIR", help="use a finished run's adapter")
    parser.add_argument("--format", choices=("adapter",), default="adapter", help="(default: adapter)")
    parser.add_argument("--out", type=Path, required=True, metavar="PATH", help="where to write it")
    parser.add_argument("--half", action="store_true", help="store an adapter's weights as float16")
    parser.add_argument("--force", action="store_true", help="replace an earlier export")


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.adapters import files
    from plot2api_jax.errors import AdapterError

    if args.workdir and not (args.workdir / "adapter").is_dir():
        raise AdapterError(f"{args.workdir} holds no finished run; run its training command to the end")
    source = args.workdir or args.adapter
    folder = files.find_adapter(source) if source else files.shipped_adapter(args.language or "python")
    adapter = files.load_adapter(folder, args.backbone)
    files.save_adapter(adapter, (folder / files.CARD).read_text("utf-8"), args.out, args.force, args.half)
    print(args.out)
    return 0
