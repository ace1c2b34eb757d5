"""Serve a page to draw on, and its JSON endpoint."""

import argparse
import contextlib

from plot2api_jax.cli.options import add_adapter_options, add_dtype_option
from plot2api_jax.cli.process import loading_models


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets your whole network in (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 takes a free one (default: 8000)")
    add_adapter_options(parser)
    add_dtype_option(parser)


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.web.listener import listen, page_url

    # The port comes first: a clash should not wait for the model to load.
    with listen(args.host, args.port) as listener:
        with loading_models(shipped=not (args.adapter or args.dtype)):
            from plot2api_jax.web.server import load_recommenders, serve

            recommenders = load_recommenders(args.language, args.adapter, args.backbone, args.dtype)
        with contextlib.suppress(KeyboardInterrupt):
            serve(recommenders, listener, args.host, ready=f"Ready at {page_url(listener)} (Ctrl+C stops it)")
    return 0
