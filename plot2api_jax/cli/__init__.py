"""The command line. A command is a module with `add_arguments` and `run`, and imports heavy libraries in `run`."""

import argparse
import errno
import importlib
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from plot2api_jax import __version__
from plot2api_jax.errors import Plot2ApiError

COMMANDS = (
    "recommend",
    "apis",
    "serve",
    "train",
    "sweep",
    "evaluate",
    "export",
    "describe",
    "prepare",
    "generate",
    "harvest",
    "cache",
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(
        prog="plot2api",
        description="Names the calls that draw a plot or a sketch, and writes a script that redraws it.",
        epilog="With --config and no command, it trains.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = importlib.import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0].startswith(("--config", "--workdir")):
        words.insert(0, "train")
    parser = build_parser()
    args, rest = parser.parse_known_args(words or ["--help"])
    if rest and not (hasattr(args, "config") and rest[0].startswith("--config.")):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    args.overrides = rest
    _log_to_stderr()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may hold what the terminal's encoding does not
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = args.run(args)
        sys.stdout.flush()
        return status
    except Plot2ApiError as error:
        print(f"error: {error}", file=sys.stderr)
    except ModuleNotFoundError as error:
        if sys.platform != "win32" or error.name not in ("array_record", "grain", "tensorflow_datasets"):
            raise
        print("error: this command needs ArrayRecord, which has no Windows build; run it under WSL", file=sys.stderr)
    except BrokenPipeError:
        # The reader has gone, as `head` does; Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or str(error)
        print(f"error: {cause}" + (f": {error.filename}" if error.filename else ""), file=sys.stderr)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    return 1


def _log_to_stderr() -> None:
    log = logging.getLogger("plot2api_jax")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("absl").setLevel(logging.ERROR)
    # A damaged picture gets one line, without Pillow's remarks on the way there.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
