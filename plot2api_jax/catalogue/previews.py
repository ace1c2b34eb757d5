"""Runs a catalogue's examples and stores a small picture of each: `python -m plot2api_jax.catalogue.previews DIR`."""

import argparse
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
from PIL import Image

from plot2api_jax.catalogue import Catalogue, load_catalogue
from plot2api_jax.errors import CatalogueError, MissingProgramError, Plot2ApiError
from plot2api_jax.storage import staged

_PIXELS = (240, 180)
_INCHES = (4, 3)
_DPI = 120
_R_PROGRAM = f"""
for (script in commandArgs(TRUE)) {{
  png(paste0(script, ".png"), width = {_INCHES[0]}, height = {_INCHES[1]}, units = "in", res = {_DPI})
  set.seed(0)
  source(script, local = new.env(), print.eval = TRUE)
  dev.off()
}}
"""


def draw_previews(catalogue: Catalogue) -> None:
    """Writes `previews/LABEL.webp` in the catalogue's folder for each entry."""
    renderers = {"python": _render_python, "r": _render_r}
    if catalogue.language not in renderers:
        raise CatalogueError(f"previews can be drawn for python and r, not for {catalogue.language}")
    with tempfile.TemporaryDirectory() as scratch:
        scripts = {label: Path(scratch, str(number)) for number, label in enumerate(catalogue.entries)}
        for label, script in scripts.items():
            script.write_text(catalogue.entries[label].example, encoding="utf-8")
        renderers[catalogue.language](list(scripts.values()))
        for label, script in scripts.items():
            with Image.open(f"{script}.png") as image, staged(catalogue.folder / "previews" / f"{label}.webp") as draft:
                image.convert("RGB").resize(_PIXELS, Image.Resampling.LANCZOS).save(draft, quality=80, method=6)


def _render_python(scripts: Sequence[Path]) -> None:
    matplotlib.use("agg")
    for script in scripts:
        with matplotlib.rc_context({"figure.figsize": _INCHES}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
            runpy.run_path(str(script))
            plt.savefig(f"{script}.png", dpi=_DPI)
        plt.close("all")


def _render_r(scripts: Sequence[Path]) -> None:
    rscript = shutil.which(os.environ.get("PLOT2API_RSCRIPT", "Rscript"))
    if rscript is None:
        raise MissingProgramError("Rscript was not found; install R, or set PLOT2API_RSCRIPT to it")
    if subprocess.run([rscript, "-", *scripts], input=_R_PROGRAM, text=True, check=False).returncode:
        raise CatalogueError("an example failed in R, with the message above")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds catalogue.toml")
    try:
        draw_previews(load_catalogue(parser.parse_args().folder))
    except Plot2ApiError as error:
        sys.exit(f"error: {error}")
