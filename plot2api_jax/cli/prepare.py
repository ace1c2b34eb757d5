"""Build a TFDS data set and print its class counts."""

import argparse
import collections
import logging
from pathlib import Path

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=("python13", "r32", "r14", "hdpy13", "folder"), help="the data set")
    parser.add_argument("--source", type=Path, metavar="DIR", help="its folder, or a zip or tar archive of it")
    parser.add_argument(
        "--size", type=int, default=224, choices=range(16, 1025), metavar="PIXELS", help="(default: 224)"
    )


def run(args: argparse.Namespace) -> int:
    from plot2api_jax.data.prepare import in_both, prepare
    from plot2api_jax.images import Preprocessing
    from plot2api_jax.tfds_builders.papers import PAPER_BUILDERS

    paper = PAPER_BUILDERS.get(args.name)
    # As the recipes will ask for it: the paper's does not trim margins, and the tuned one does.
    splits = prepare(args.name, args.source, Preprocessing(args.size, trim=paper is None))
    counts = {
        name: collections.Counter(label for picture in pictures for label in picture.labels)
        for name, pictures in splits.items()
    }
    totals = sum(counts.values(), collections.Counter[str]())
    labels = paper.columns if paper else sorted(totals)
    width = max(map(len, [*labels, "pictures"]))
    print(" " * width + "".join(f"{name:>8}" for name in splits))
    for label in labels:
        print(f"{label:{width}}" + "".join(f"{count[label]:8}" for count in counts.values()))
    print(f"{'pictures':{width}}" + "".join(f"{len(pictures):8}" for pictures in splits.values()))
    if paper:
        for picture in in_both(splits["train"], splits["test"]):
            log.warning(f"{picture.name} is in both train and test; training will leave it out")
        published = zip(paper.columns, paper.totals, strict=False)
        if odd := [f"{label} {totals[label]} (published {n})" for label, n in published if totals[label] != n]:
            log.warning(f"Some totals are not the published ones, so check the column order: {', '.join(odd)}")
    return 0
