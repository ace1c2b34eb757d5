import argparse
from pathlib import Path

from benchmarks import read_back
from benchmarks.read_back.pictures import FIRST_SEED
from plot2api_jax import Recommender
from plot2api_jax.figure.random.figures import RECIPES


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.read_back", description=read_back.__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--count", type=int, default=300, help="(default: 300)")
    parser.add_argument("--seed", type=int, default=FIRST_SEED, help=f"the first (default: {FIRST_SEED})")
    parser.add_argument("--marks", nargs="+", choices=RECIPES, metavar="MARK", help="draw these alone")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="saves pictures, truths and readings, and reuses them")
    parser.add_argument("--each", type=int, nargs="?", const=20, metavar="N", help="lists the N worst (default: 20)")
    args = parser.parse_args()
    recommender = Recommender()
    drawn = read_back.cases(range(args.seed, args.seed + args.count), args.marks, args.keep)
    tallies = read_back.read_back(drawn, lambda picture: recommender.recommend(picture).figure)
    if args.each:
        print(read_back.worst(tallies, args.each), end="\n\n")
    print(read_back.report(tallies))


if __name__ == "__main__":
    main()
