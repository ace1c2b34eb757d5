"""Draws descriptions in every library, side by side on contact sheets; or checks that every script runs.

python benchmarks/sheet.py --out sheets --count 24
plot2api recommend charts --json > answers.jsonl
python benchmarks/sheet.py --out sheets --answers answers.jsonl
python benchmarks/sheet.py --answers answers.jsonl --count 500

Without --out nothing is kept. A warning counts as a failure, and any failure makes the exit status 1.
"""

import argparse
import itertools
import json
import sys
import textwrap
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from plot2api_jax import writers
from plot2api_jax.figure import Figure
from plot2api_jax.figure.random import random_figure
from plot2api_jax.images import read_image
from plot2api_jax.sources.described.painters import figure_of, paint

CELL = (480, 340)
CAPTION = 14
ROWS = 6  # to a sheet


def descriptions(args: argparse.Namespace) -> Iterator[tuple[str, Figure, Path | None]]:
    """Each with its name, and the picture that it was read from if that is still there."""
    if not args.answers:
        seeds = args.seeds or itertools.count(args.first)
        yield from ((f"seed {seed}", random_figure(seed), None) for seed in seeds)
        return
    with args.answers.open(encoding="utf-8") as lines:
        for number, answer in enumerate(map(json.loads, itertools.islice(lines, args.first, None)), args.first + 1):
            if answer.get("figure"):
                picture = Path(answer.get("image") or f"line {number}")
                yield picture.name, Figure.model_validate(answer["figure"]), picture if picture.is_file() else None


def attempt(figure: Figure, library: str, keep: bool) -> Image.Image | str:
    """The picture, or why there is none."""
    try:
        with warnings.catch_warnings(action="error"):
            if library == "plotly" and not keep:
                figure_of(writers.write(figure, library))  # the browser is not part of the script
                return Image.new("RGB", (1, 1))
            return paint(figure, library, dpi=round(CELL[0] / (figure.size or (6.4,))[0]) + 15 if keep else 30)
    except Exception as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"


def sheet(rows: list[list[tuple[str, Image.Image | str]]]) -> Image.Image:
    page = Image.new("RGB", (CELL[0] * max(map(len, rows)), (CELL[1] + CAPTION) * len(rows)), "#dddddd")
    pen = ImageDraw.Draw(page)
    for row, cells in enumerate(rows):
        for column, (caption, picture) in enumerate(cells):
            left, top = column * CELL[0], row * (CELL[1] + CAPTION)
            pen.text((left + 4, top + 1), caption, fill="black")
            if isinstance(picture, str):
                pen.text((left + 4, top + 2 * CAPTION), textwrap.fill(picture, 70), fill="darkred")
            else:
                page.paste(
                    ImageOps.contain(picture, (CELL[0] - 4, CELL[1]), Image.Resampling.LANCZOS), (left, top + CAPTION)
                )
    return page


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the sheets and the scripts go")
    parser.add_argument("--answers", type=Path, metavar="FILE", help="JSON lines from `recommend --json`")
    parser.add_argument("--seeds", type=int, nargs="+", metavar="N", help="these random descriptions")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="the first seed, or the answers to skip")
    parser.add_argument("--count", type=int, default=24, metavar="N", help="at most so many (default: 24)")
    parser.add_argument("--libraries", nargs="+", choices=writers.LIBRARIES, default=writers.LIBRARIES)
    args = parser.parse_args()
    failures: Counter[str] = Counter()
    rows, done = [], 0
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
    for done, (name, figure, picture) in enumerate(itertools.islice(descriptions(args), args.count), 1):
        row: list[tuple[str, Image.Image | str]] = [(name, read_image(picture))] if picture and args.out else []
        for library in args.libraries:
            row.append((f"{name}, {library}", attempt(figure, library, keep=bool(args.out))))
            if isinstance(row[-1][1], str):
                failures[library] += 1
                print(": ".join(map(str, row[-1])))
            elif args.out:
                ending = "R" if writers.language(library) == "r" else "py"
                (args.out / f"{done}-{library}.{ending}").write_text(writers.write(figure, library), encoding="utf-8")
        rows = [*rows, row] if (done - 1) % ROWS else [row]
        if args.out:
            sheet(rows).save(args.out / f"sheet-{(done - 1) // ROWS + 1}.png", compress_level=1)
    print(*(f"{library}: {done - failures[library]} of {done} ran" for library in args.libraries), sep="\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
