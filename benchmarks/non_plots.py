"""Writes a data folder of 200 pictures that are no plots, none of them made by the project's generators.

    python benchmarks/non_plots.py OUT && plot2api evaluate --data OUT

120 are crops of the photographs that come with scikit-image and scikit-learn. 80 are screenshots, taken in Chromium, of
Python's standard library: its code, highlighted, and its manual. It needs both packages, Playwright and `chromium`.
"""

import argparse
import html
import inspect
import random
import shutil
import textwrap
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from pydoc_data.topics import topics

import pygments
import skimage.data
from PIL import Image
from playwright.sync_api import sync_playwright
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sklearn.datasets import load_sample_images

PHOTOGRAPHS = (
    "astronaut brick camera cell chelsea clock coffee coins grass gravel hubble_deep_field immunohistochemistry moon "
    "page retina rocket text"
)
STYLES = ("default", "monokai", "friendly", "solarized-light", "github-dark", "vs")


def photographs(dice: random.Random, count: int) -> Iterator[Image.Image]:
    arrays = [getattr(skimage.data, name)() for name in PHOTOGRAPHS.split()]
    arrays += [skimage.data.stereo_motorcycle()[0], *load_sample_images().images]
    for index in range(count):
        image = Image.fromarray(arrays[index % len(arrays)]).convert("RGB")
        width, height = (round(side * dice.uniform(0.5, 1)) for side in image.size)
        left, top = dice.randint(0, image.width - width), dice.randint(0, image.height - height)
        yield image.crop((left, top, left + width, top + height))


def code_page(dice: random.Random) -> str:
    lines = inspect.getsource(dice.choice((argparse, inspect, random, shutil, textwrap))).splitlines()
    start = dice.randrange(len(lines) - 60)
    formatter = HtmlFormatter(style=dice.choice(STYLES), noclasses=True, linenos=dice.choice((False, "inline")))
    return pygments.highlight("\n".join(lines[start : start + 60]), PythonLexer(), formatter)


def text_page(dice: random.Random) -> str:
    heading, *paragraphs = dice.choice([text for text in topics.values() if len(text) > 2000]).split("\n\n")
    body = "".join(f"<p>{html.escape(paragraph)}" for paragraph in paragraphs)
    font = f"{dice.randint(13, 20)}px {dice.choice(('serif', 'sans-serif'))}"
    return f'<div style="font: {font}; margin: 2em"><h2>{html.escape(heading.splitlines()[0])}</h2>{body}</div>'


def screenshots(dice: random.Random, count: int) -> Iterator[Image.Image]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for index in range(count):
            page.set_viewport_size({"width": dice.randint(500, 1100), "height": dice.randint(300, 700)})
            page.set_content('<body style="margin: 0">' + (code_page, text_page)[index % 2](dice))
            yield Image.open(BytesIO(page.screenshot())).convert("RGB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="a new folder")
    out, dice = parser.parse_args().out, random.Random(0)
    out.mkdir(parents=True)
    rows = ["image,labels"]
    for index, image in enumerate([*photographs(dice, 120), *screenshots(dice, 80)]):
        image.save(out / f"{index:03}.png", compress_level=1)
        rows.append(f"{index:03}.png,")
    (out / "labels.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
