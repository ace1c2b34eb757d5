"""Pictures a second that the input pipeline gives after preparation: read, flipped, erased, batched and on the device.

    python benchmarks/pipeline.py

The sources are generated plots, saved at 1056x822 pixels, and the recipe is the paper's. Nothing is left on disk.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import jax
from PIL import Image

from plot2api_jax.data.corpus import load_corpus
from plot2api_jax.data.pipeline import epoch_of, example_loader, training_batches
from plot2api_jax.data.prepare import Picture
from plot2api_jax.images import read_image, walk
from plot2api_jax.sources.generate import generate
from plot2api_jax.training.config import load_config
from plot2api_jax.training.devices import Devices
from plot2api_jax.training.train import model_spec

SOURCE_SIZE = (1056, 822)


def draw_sources(folder: Path, count: int) -> None:
    generate(folder, language="python", style="plot", count=count, seed=0, workers=2, non_plots=0)
    for path in walk(folder).pictures:
        read_image(path).resize(SOURCE_SIZE, Image.Resampling.LANCZOS).save(path)


def measure(folder: Path, steps: int, repeats: int) -> None:
    config = load_config(f"paper:train={folder}")
    spec, batch = model_spec(config)[0], config.train.batch
    began = time.perf_counter()
    corpus = load_corpus(config.data, spec.preprocessing, folder, config.seed)
    print(f"preparation, once: {len(corpus.train + corpus.validation) / (time.perf_counter() - began):.0f} pictures/s")
    load, place = example_loader(corpus, Picture.pixels, config.data, spec.mean), Devices(batch).put_batch
    for seed in range(repeats):
        began, cpu = time.perf_counter(), time.process_time()
        for placed in training_batches(epoch_of(corpus, 0), load, batch, seed, range(steps), place):
            jax.block_until_ready(placed)
        seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
        print(f"pipeline: {steps * batch / seconds:.0f} pictures/s, {1000 * cpu / steps / batch:.2f} ms of CPU each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a data folder to use in place of generated plots")
    parser.add_argument("--count", type=int, default=500, help="plots to generate")
    parser.add_argument("--steps", type=int, default=200, help="batches in each measurement")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PLOT2API_CACHE"] = str(Path(scratch, "cache"))
        if args.data is None:
            draw_sources(Path(scratch, "plots"), args.count)
        measure(args.data or Path(scratch, "plots"), args.steps, args.repeats)


if __name__ == "__main__":
    main()
