"""Redraws a picture, and puts the two side by side. The README's picture and script come from it.

python examples/demo.py [PICTURE] [--out runs/demo]
"""

import argparse
import io
from pathlib import Path

from PIL import Image, ImageOps

from plot2api_jax import Recommender
from plot2api_jax.images import read_image
from plot2api_jax.storage import OutputFolder
from plot2api_jax.writers.render import render

HEIGHT, GAP = 420, 24


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", nargs="?", type=Path, default=Path(__file__).with_name("chart.png"))
    parser.add_argument("--out", type=Path, default=Path("runs/demo"))
    args = parser.parse_args()
    result = Recommender().recommend(args.picture)
    print(result)
    if not (result.figure and result.code):
        return
    pictures = (read_image(args.picture), read_image(render(result.figure)))
    left, right = (ImageOps.expand(ImageOps.contain(each, (4 * HEIGHT, HEIGHT)), 1, "silver") for each in pictures)
    both = Image.new("RGB", (left.width + GAP + right.width, left.height), "white")
    both.paste(left)
    both.paste(right, (left.width + GAP, 0))
    file = io.BytesIO()
    both.save(file, "PNG", optimize=True)
    folder = OutputFolder(args.out, "demo")
    folder.write("redrawn.png", file.getvalue())
    folder.write("chart.py", result.code)
    print(f"The picture beside its redrawing, and the script, are in {args.out}")


if __name__ == "__main__":
    main()
