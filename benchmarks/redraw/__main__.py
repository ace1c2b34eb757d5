import argparse
import contextlib
import json
import sys
import tokenize
from collections.abc import Callable
from pathlib import Path

from benchmarks import redraw
from benchmarks.redraw.drawing import Drawing, draw
from benchmarks.redraw.scores import FIGURES, Scores, means, score

type Answerer = Callable[[Path, Path | bytes], str | None]  # a script's path and its picture, to the answer's code


def recommended() -> Answerer:
    from plot2api_jax import Recommender
    from plot2api_jax.errors import ImageError

    recommender = Recommender()

    def answer(script: Path, picture: Path | bytes) -> str | None:
        try:
            return recommender.recommend(picture).code
        except ImageError as error:
            print(f"{script.name}: {error}", file=sys.stderr)
            return None

    return answer


def saved(path: Path) -> Answerer:
    with path.open(encoding="utf-8") as lines:
        codes = {Path(row["image"]).stem: row.get("code") for row in map(json.loads, filter(str.strip, lines))}
    return lambda script, _: codes.get(script.stem)


def row(name: str, scores: Scores) -> str:
    return " | ".join([f"| {name}", *("" if scores[key] is None else f"{scores[key]:.1f}" for key in FIGURES)]) + " |"


def arguments(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.redraw", description=redraw.__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="of .py files")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--answers", type=Path, metavar="JSONL", help="scores these, as `recommend --json` writes them")
    source.add_argument("--save", type=Path, metavar="JSONL", help="writes the answers to this new file")
    parser.add_argument("--count", type=int, metavar="N", help="so many scripts, evenly spaced (default: all)")
    parser.add_argument("--seconds", type=float, default=120, help="the limit for each script (default: 120)")
    parser.add_argument("--each", action="store_true", help="gives each picture's figures too")
    args = parser.parse_args(words)
    if not any(args.folder.glob("*.py")):
        parser.error(f"{args.folder} holds no .py file")
    if args.answers and not args.answers.is_file():
        parser.error(f"there is no file {args.answers}")
    if args.save and args.save.exists():
        parser.error(f"{args.save} exists already")
    return args


def main(words: list[str] | None = None) -> None:
    args = arguments(words)
    scripts = sorted(args.folder.glob("*.py"))
    count = min(args.count or len(scripts), len(scripts))
    answer, found = saved(args.answers) if args.answers else recommended(), []
    print(f"| | {' | '.join(FIGURES)} |\n|---{'|--:' * len(FIGURES)}|")
    with args.save.open("x", encoding="utf-8") if args.save else contextlib.nullcontext() as answers:
        for script in (scripts[k * len(scripts) // count] for k in range(count)):
            png = script.with_suffix(".png")
            with tokenize.open(script) as source:
                true = draw(source.read(), args.seconds, picture=not (args.answers or png.exists()))
            if true.error or not (true.layout or true.types):
                print(f"{script.name} is left out: {true.error or 'it draws nothing'}", file=sys.stderr)
                continue
            code = answer(script, true.png or png)
            if answers:
                print(json.dumps({"image": png.name, "code": code}), file=answers, flush=True)
            drawn = draw(code, args.seconds) if code else Drawing(error="there is none")
            if drawn.error:
                print(f"The answer for {script.name} scores 0: {drawn.error}", file=sys.stderr)
            found.append(score(true, drawn, network=script.stem.startswith("graph")))  # as ChartMimic names them
            if args.each:
                print(row(script.stem, found[-1]), flush=True)
    print(row(f"{len(found)} of {count} scripts", means(found)))


if __name__ == "__main__":
    main()
