"""Name the APIs that draw each picture, and give code that runs."""

import argparse
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from plot2api_jax.cli.options import add_adapter_options, add_dtype_option
from plot2api_jax.errors import ConfigError, ImageError, StorageError
from plot2api_jax.recommend.display import printable

if TYPE_CHECKING:
    from plot2api_jax.recommend.result import Recommendation

# A picture's name, and what to read or why there is nothing to.
Input = tuple[str, str | bytes | ImageError]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", metavar="IMAGE|DIR", help="pictures, folders, or - for standard input")
    add_adapter_options(parser)
    add_dtype_option(parser)
    listed = parser.add_mutually_exclusive_group()
    listed.add_argument("--top", type=_from_one, metavar="K", help="how many APIs to list (default: 5)")
    listed.add_argument("--all", action="store_true", help="list every API")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one line of JSON for each picture")
    form.add_argument("--code", action="store_true", help="print one picture's script alone")
    parser.add_argument("--explain", type=Path, metavar="OUT.png", help="draw where in one picture each API was seen")
    parser.add_argument("--force", action="store_true", help="let --explain replace a file")
    parser.add_argument(
        "--crop", type=_box, metavar="L,T,R,B", help="read this part only, in pixels or in fractions from 0 to 1"
    )
    parser.add_argument("--page", type=_from_one, default=1, metavar="N", help="of a PDF, TIFF or GIF (default: 1)")
    parser.add_argument("--no-panels", action="store_true", help="answer a figure of several panels as a whole only")


def run(args: argparse.Namespace) -> int:
    inputs = [found for name in args.images for found in _find(name)]
    _check(args, len(inputs))

    from tqdm import tqdm

    from plot2api_jax import storage
    from plot2api_jax.recommend.recommender import Recommender

    recommender = Recommender(args.language, adapter=args.adapter, backbone=args.backbone, dtype=args.dtype)
    results = recommender.recommend_many(
        (source for _, source in inputs if not isinstance(source, ImageError)),
        top=None if args.all else args.top or 5,
        page=args.page,
        crop=args.crop,
        panels=not (args.no_panels or args.code),
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    failed = False
    for name, source in tqdm(inputs, unit="picture", leave=False, disable=len(inputs) == 1 or None):
        result = source if isinstance(source, ImageError) else next(results)
        with tqdm.external_write_mode():
            failed |= not _show(name, result, args, titled=len(inputs) > 1)
        if args.explain and not isinstance(result, ImageError):
            with storage.staged(args.explain) as draft:
                recommender.explain(source, page=args.page, crop=args.crop).save(draft, "PNG")
    return int(failed)


def _find(name: str) -> Iterator[Input]:
    from plot2api_jax.images import MAX_BYTES, walk

    try:
        if name == "-":
            yield name, sys.stdin.buffer.read(MAX_BYTES + 1)
        elif not name or not Path(name).is_dir():
            yield name, name
        elif paths := list(map(str, walk(Path(name)).pictures)):
            yield from zip(paths, paths, strict=True)
        else:
            yield name, ImageError("the folder holds no pictures")
    except OSError as error:
        yield name, ImageError(f"{error.filename or 'it'} cannot be opened ({error.strerror})")


def _check(args: argparse.Namespace, pictures: int) -> None:
    """Before the model loads, so that a mistake costs no wait."""
    if pictures > 1 and (args.code or args.explain):
        raise ConfigError(f"{'--code' if args.code else '--explain'} takes one picture, not {pictures}")
    if args.explain:
        shown = printable(str(args.explain))
        if args.explain.suffix.lower() != ".png" or args.explain.is_dir():
            raise ConfigError(f"--explain needs the name of a .png file to write, not {shown}")
        if args.explain.exists() and not args.force:
            raise StorageError(f"{shown} exists; name a new file, or use --force")


def _show(name: str, result: "Recommendation | ImageError", args: argparse.Namespace, titled: bool) -> bool:
    """Prints one result, and says whether it is what was asked for."""
    if args.json:
        fields = {"error": str(result)} if isinstance(result, ImageError) else result.to_dict()
        print(json.dumps({"image": name, **fields}), flush=True)
    elif isinstance(result, ImageError):
        _complain(name, str(result))
    elif not args.code:
        print(f"==> {printable(name)} <==\n{result}\n" if titled else result, flush=True)
    elif result.code:
        print(printable(result.code, keep="\n\t"), end="")
    else:
        _complain(name, result.message or f"the adapter has no code for {', '.join(result.recommended)}")
        return False
    return not isinstance(result, ImageError)


def _complain(name: str, cause: str) -> None:
    print(printable(f"error: {name}: {cause}"), file=sys.stderr)


def _from_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def _box(text: str) -> tuple[float, float, float, float]:
    try:
        left, top, right, bottom = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs four numbers, as left,top,right,bottom, not {text!r}") from None
    if not (0 <= left < right and 0 <= top < bottom):
        raise argparse.ArgumentTypeError(f"needs 0 <= left < right and 0 <= top < bottom, not {text!r}")
    return left, top, right, bottom
