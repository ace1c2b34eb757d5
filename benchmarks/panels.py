"""How well figures are split into panels, on a labelled data folder.

    python benchmarks/panels.py --data DIR --multi-panel LIST --figures 80 --sheet split.png

Labels do not say which pictures have several panels, so LIST names those, one file name a line; all others count as
single plots. Without it, every split counts as a mistake. To make one, look through the folder; --sheet shows only the
pictures that count as mistakes. Then single plots are put together into 2x2 figures, and the first answer for each
panel is set against that for the same plot alone. Each figure costs nine pictures' time; --figures 0 needs no model.
"""

import argparse
import math
import random
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw
from tqdm import tqdm

from plot2api_jax import Recommender
from plot2api_jax.cli.options import add_adapter_options
from plot2api_jax.folders import Example, read_folder
from plot2api_jax.images import Box, read_image
from plot2api_jax.reading.layout import lay_out
from plot2api_jax.reading.scene import glance_at
from plot2api_jax.recommend.result import Answer

CENTRES = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)]


def find_panels(picture: Image.Image) -> list[tuple[int, ...]]:
    boxes = lay_out(glance_at(picture)).boxes()
    return boxes if len(boxes) > 1 else []


def share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.1%})" if total else "no pictures"


def report_splits(singles: Sequence[Example], several: Sequence[Example], sheet: Path | None) -> None:
    mistakes = [example for example in singles if find_panels(read_image(example.path))]
    found = sum(bool(find_panels(read_image(example.path))) for example in several)
    print(f"| single plots split by mistake | {share(len(mistakes), len(singles))} |")
    print(f"| figures of several panels that are split | {share(found, len(several))} |", flush=True)
    if sheet and mistakes:
        page = Image.new("RGB", (5 * 300, math.ceil(len(mistakes) / 5) * 240), "silver")
        for number, example in enumerate(mistakes):
            picture, x, y = read_image(example.path), number % 5 * 300, number // 5 * 240
            for box in find_panels(picture):
                ImageDraw.Draw(picture).rectangle(box, outline="magenta", width=2)
            picture.thumbnail((296, 220))
            page.paste(picture, (x, y + 16))
            ImageDraw.Draw(page).text((x, y + 2), example.path.name, "black")
        page.save(sheet)


def two_by_two(plots: Sequence[Image.Image], gap: float) -> Image.Image:
    """Each plot is centred in a cell as large as the largest, with a gap of that share of the cell's width around."""
    width, height = max(plot.width for plot in plots), max(plot.height for plot in plots)
    extra = round(gap * width)
    figure = Image.new("RGB", (2 * (width + extra), 2 * (height + extra)), "white")
    for plot, (x, y) in zip(plots, CENTRES, strict=True):
        figure.paste(plot, (round(x * figure.width - plot.width / 2), round(y * figure.height - plot.height / 2)))
    return figure


def centres_in(box: Box) -> list[tuple[float, float]]:
    return [(x, y) for x, y in CENTRES if box[0] <= x < box[2] and box[1] <= y < box[3]]


def report_answers(recommender: Recommender, singles: Sequence[Example], args: argparse.Namespace) -> None:
    """Top-1 is among the catalogue's core APIs, as in `evaluate`. A plot that got no panel of its own is a miss."""
    adapter = recommender.adapter
    core = set(adapter.labels).intersection((adapter.catalogue and adapter.catalogue.core) or adapter.labels)
    pool = [example for example in singles if core.intersection(example.labels)]
    chosen = random.Random(args.seed).sample(pool, 4 * min(args.figures, len(pool) // 4))

    def is_right(answer: Answer, example: Example) -> bool:
        return next(api.name for api in answer.apis if api.name in core) in example.labels

    alone = as_panel = separated = 0
    for start in tqdm(range(0, len(chosen), 4), unit="figure", disable=None):
        examples = chosen[start : start + 4]
        plots = [read_image(example.path) for example in examples]
        panels = recommender.recommend(two_by_two(plots, args.gap), top=None).panels
        for example, plot, centre in zip(examples, plots, CENTRES, strict=True):
            own = [panel for panel in panels if centres_in(panel.box) == [centre]]
            alone += is_right(recommender.recommend(plot, top=None, panels=False), example)
            separated += bool(own)
            as_panel += any(is_right(panel, example) for panel in own)
    print(f"| plots in 2x2 figures that get their own panel | {share(separated, len(chosen))} |")
    print(f"| top-1 as a panel | {share(as_panel, len(chosen))} |")
    print(f"| top-1 of the same plots alone | {share(alone, len(chosen))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--multi-panel", type=Path, metavar="LIST")
    parser.add_argument("--sheet", type=Path, metavar="OUT.png")
    parser.add_argument("--figures", type=int, default=80)
    parser.add_argument("--gap", type=float, default=0.04)
    parser.add_argument("--seed", type=int, default=0)
    add_adapter_options(parser)
    args = parser.parse_args()
    listed = set(args.multi_panel.read_text().splitlines()) if args.multi_panel else set()
    examples = read_folder(args.data).examples
    singles = [example for example in examples if example.path.name not in listed]
    print("| measure | result |\n|---|---|")
    report_splits(singles, [example for example in examples if example.path.name in listed], args.sheet)
    if args.figures:
        report_answers(Recommender(args.language, adapter=args.adapter, backbone=args.backbone), singles, args)


if __name__ == "__main__":
    main()
