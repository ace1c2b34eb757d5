"""A chart's table: this project beside google/deplot in transformers, once both are loaded.

    python benchmarks/against_deplot.py --data TEST --charts 16

TEST is a data folder whose labels.csv has a column `numbers`: each chart's own values, with spaces between. The score
is the F1 of a table's values against them, signs aside, within 2% of the largest. Sample numbers count as none.
It needs the torch extra, and downloads 1.1 GB.
"""

import argparse
import csv
import re
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from scipy.optimize import linear_sum_assignment

from plot2api_jax import Recommender
from plot2api_jax.images import read_image

type Reader = Callable[[Path], list[float]]
DEPLOT, REVISION = "google/deplot", "6e76d62430da16986be3426bae32301fb9115397"
PROMPT = "Generate underlying data table of the figure below:"


def ours() -> Reader:
    recommender = Recommender()

    def read(path: Path) -> list[float]:
        figure = recommender.recommend(path).figure
        series = [one for panel in (figure.panels if figure else []) for one in panel.series if one.origin != "sample"]
        return [value for one in series for value in one.data.value if value is not None]

    return read


def deplot(dtype: str) -> Reader:
    import torch
    import transformers
    from torchvision.transforms.functional import pil_to_tensor

    processor = transformers.Pix2StructProcessor.from_pretrained(DEPLOT, revision=REVISION)
    model = transformers.Pix2StructForConditionalGeneration.from_pretrained(DEPLOT, revision=REVISION, dtype=dtype)
    # The prompt is drawn above the chart. Liberation Sans has the widths of the Arial that the model learnt with.
    font = font_manager.findfont(font_manager.FontProperties(family=["Arial", "Liberation Sans", "DejaVu Sans"]))

    @torch.inference_mode()
    def read(path: Path) -> list[float]:
        headed = processor.image_processor.render_header(pil_to_tensor(read_image(path)), PROMPT, font_path=font)
        inputs = processor.image_processor(headed, is_vqa=False, return_tensors="pt")
        tokens = model.generate(**inputs.to(model.dtype), max_new_tokens=512, use_cache=True)
        return table_values(processor.decode(tokens[0], skip_special_tokens=True))

    return read


def table_values(text: str) -> list[float]:
    """All but the title, the headings and the first column."""
    rows = [row.split("|")[1:] for row in text.split("<0x0A>") if not row.strip().startswith("TITLE")]
    found = (re.search(r"\d*\.?\d+", cell.replace(",", "")) for row in rows[1:] for cell in row)
    return [float(number[0]) for number in found if number]


def f1(found: list[float], wanted: list[float]) -> float:
    near = abs(np.abs(found)[:, None] - np.abs(wanted)) <= 0.02 * np.abs(wanted).max()
    return 2 * near[linear_sum_assignment(near, maximize=True)].sum() / (len(found) + len(wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--charts", type=int, default=16, help="so many, evenly spaced (default: 16)")
    parser.add_argument("--dtype", choices=("float32", "bfloat16"), default="float32", help="DePlot's")
    args = parser.parse_args()
    with (args.data / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row.get("numbers")]
    rows = [rows[index] for index in np.unique(np.linspace(0, len(rows) - 1, args.charts).astype(int))]
    paths = [args.data / row["image"] for row in rows]
    own = ours()
    for path in paths:  # each size of canvas is converted on its first use
        own(path)
    print(f"| {len(rows)} charts | median seconds | mean seconds | `numbers` |\n|---|--:|--:|--:|")
    for name, read in {"ours": own, DEPLOT: deplot(args.dtype)}.items():
        seconds, scores = [], []
        for path, row in zip(paths, rows, strict=True):
            start = time.perf_counter()
            found = read(path)
            seconds.append(time.perf_counter() - start)
            scores.append(100 * f1(found, [float(number) for number in row["numbers"].split()]))
        cells = f"{statistics.median(seconds):.2f} | {statistics.mean(seconds):.2f} | {statistics.mean(scores):.1f}"
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
