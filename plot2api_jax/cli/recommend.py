"""Name the APIs that draw each picture, and give code that runs."""

import argparse
import contextlib
import dataclasses
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plot2api_jax.cli.options import add_adapter_options, add_dtype_option
from plot2api_jax.cli.process import loading_models
from plot2api_jax.errors import ConfigError, ImageError
from plot2api_jax.recommend.display import printable

if TYPE_CHECKING:
    from plot2api_jax.recommend.recommender import Recommender
    from plot2api_jax.recommend.result import Recommendation

# A picture's name, and what to read or why there is nothing to.
type Input = tuple[str, str | bytes | ImageError]
_PAGES_SEARCHED = 50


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
    parser.add_argument("--no-code", action="store_true", help="give names and panels alone, which is faster")
    parser.add_argument("--library", metavar="NAME", help="of the script: matplotlib, seaborn, plotly or ggplot2")
    parser.add_argument("--data", type=_path, metavar="TABLE.csv", help="draw this table in the picture's style")
    parser.add_argument("--table", type=_path, metavar="OUT.csv", help="write one picture's numbers")
    for option, meaning in (("with", "add this API to the answer"), ("without", "leave this API out of the answer")):
        parser.add_argument(
            f"--{option}", dest=f"{option}_apis", action="extend", type=_names, default=[], metavar="API", help=meaning
        )
    parser.add_argument("--explain", type=_path, metavar="OUT.png", help="draw where in one picture each API was seen")
    parser.add_argument("--force", action="store_true", help="let --explain and --table replace a file")
    parser.add_argument(
        "--crop", type=_box, metavar="L,T,R,B", help="read this part only, in pixels or in fractions from 0 to 1"
    )
    parser.add_argument("--page", type=_from_one, metavar="N", help="of a PDF, TIFF or GIF (default: 1)")
    parser.add_argument("--no-panels", action="store_true", help="answer a figure of several panels as a whole only")


def run(args: argparse.Namespace) -> int:
    inputs = [found for name in args.images for found in _find(name)]
    _check(args, inputs)

    with loading_models(shipped=not (args.adapter or args.dtype)):
        from plot2api_jax.recommend.recommender import Recommender

        recommender = Recommender(
            args.language, library=args.library, adapter=args.adapter, backbone=args.backbone, dtype=args.dtype
        )
    results = recommender.recommend_many(
        (source for _, source in inputs if not isinstance(source, ImageError)),
        top=None if args.all else args.top or 5,
        page=args.page or 1,
        crop=args.crop,
        panels=not args.no_panels,
        code=not args.no_code,
        data=args.data,
        with_=args.with_apis,
        without=args.without_apis,
    )
    failed = False
    counted, without_bar = _progress(inputs)
    for name, source in counted:
        result = source if isinstance(source, ImageError) else next(results)
        if not (isinstance(result, Exception) or result.recommended or args.page or args.crop):
            result = _with_other_pages(result, source, recommender, search=len(inputs) == 1)
        with without_bar():
            failed |= not _show(name, result, args, titled=len(inputs) > 1)
        if not isinstance(result, Exception):
            failed |= not _write_files(name, source, result, recommender, args)
    return int(failed)


def _progress(inputs: list[Input]) -> tuple[Iterable[Input], Callable[[], contextlib.AbstractContextManager]]:
    """The inputs, and the context to print in. Even a hidden bar would start a process, for its lock."""
    if len(inputs) == 1 or not (sys.stderr and sys.stderr.isatty()):
        return inputs, contextlib.nullcontext
    from tqdm import tqdm

    return tqdm(inputs, unit="picture", leave=False), tqdm.external_write_mode


def _find(name: str) -> Iterator[Input]:
    from plot2api_jax.images import MAX_BYTES, walk

    folder = _path(name)
    try:
        if name == "-":
            yield name, sys.stdin.buffer.read(MAX_BYTES + 1)
        elif not name or not folder.is_dir():
            yield name, name
        else:
            found = walk(folder)
            if found.note:
                print(printable(f"{name}: {found.note}"), file=sys.stderr)
            if not found.pictures:
                yield name, ImageError("the folder holds no pictures")
            yield from ((str(path), str(path)) for path in found.pictures)
    except OSError as error:
        yield name, ImageError(f"{error.filename or 'it'} cannot be opened ({error.strerror})")


def _check(args: argparse.Namespace, inputs: list[Input]) -> None:
    """Before the model loads, so that a mistake costs no wait."""
    from plot2api_jax.storage import check_output_file

    for option in ("code", "explain", "table"):
        if getattr(args, option) and len(inputs) > 1:
            raise ConfigError(f"--{option} takes one picture, not {len(inputs)}")
    for option in ("code", "data", "table"):
        if getattr(args, option) and args.no_code:
            raise ConfigError(f"--{option} is not allowed with --no-code")
    read = [_path(inputs[0][0]), *filter(None, [args.data])]
    for option, ending in (("explain", ".png"), ("table", ".csv")):
        if path := getattr(args, option):
            if path.suffix.lower() != ending:
                raise ConfigError(f"--{option} needs the name of a {ending} file to write, not {printable(str(path))}")
            check_output_file(path, force=args.force, inputs=read)


def _with_other_pages(result: Recommendation, source: Any, recommender: Recommender, search: bool) -> Recommendation:
    """Says where else to look when a file's first page holds no plot. Among many files, it only counts the pages."""
    from plot2api_jax.images import page_count

    def holds_a_plot(page: int) -> bool:
        with contextlib.suppress(ImageError):
            return bool(recommender.recommend(source, page=page, panels=False, code=False).recommended)
        return False

    pages = 1
    with contextlib.suppress(ImageError):
        pages = page_count(source)
    if pages == 1:
        return result
    advice = "pick another with --page"
    if search:
        last = min(pages, _PAGES_SEARCHED)
        among = f" of the first {last}" if last < pages else ""
        if found := [str(page) for page in range(2, last + 1) if holds_a_plot(page)]:
            held = (
                f"page {found[0]}{among} holds a plot"
                if len(found) == 1
                else f"pages {', '.join(found)}{among} hold plots"
            )
            advice = f"{held}: use --page {found[0]}"
        else:
            advice = f"no other{among} looks like a plot; pick a figure with --page and --crop"
    message = f"{result.message}. This is page 1 of {pages} pages; {advice}"
    return dataclasses.replace(
        result, message=message, headline=f"No answer: {message}", apis=() if result.blank else result.apis
    )


def _show(name: str, result: Recommendation | Exception, args: argparse.Namespace, titled: bool) -> bool:
    """Prints one result, and says whether it is what was asked for."""
    if args.json:
        fields = {"error": str(result)} if isinstance(result, Exception) else result.to_dict()
        print(json.dumps({"image": name, **fields}), flush=True)
    elif isinstance(result, Exception):
        _complain(name, str(result))
    elif not args.code:
        print(f"==> {printable(name)} <==\n{result}\n" if titled else result, flush=True)
    elif result.code:
        print(printable(result.code, keep="\n\t"), end="")
    else:
        _complain(name, result.message or f"the adapter has no code for {', '.join(result.recommended)}")
        return False
    return not isinstance(result, Exception)


def _write_files(
    name: str, source: Any, result: Recommendation, recommender: Recommender, args: argparse.Namespace
) -> bool:
    """Says whether there was something to write for each file that was asked for."""
    from plot2api_jax import storage

    if args.explain:
        with storage.staged(args.explain) as draft:
            recommender.explain(source, page=args.page or 1, crop=args.crop).save(draft, "PNG")
    if args.table and result.figure:
        storage.write_whole(args.table, result.figure.table())
    elif args.table:
        _complain(name, f"no table was written: {result.message or 'this chart is not redrawn'}")
        return False
    return True


def _path(text: str) -> Path:
    """A shell leaves ~ alone inside quotes, and after an equals sign."""
    return Path(text if os.path.lexists(text) else os.path.expanduser(text))  # noqa: PTH111 (Path's raises for ~nobody)


def _names(text: str) -> list[str]:
    return text.split(",")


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
