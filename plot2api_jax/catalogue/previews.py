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
from PIL import Image, ImageOps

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
  tryCatch(
    source(script, local = new.env(), print.eval = TRUE, encoding = "UTF-8"),
    error = function(error) writeLines(conditionMessage(error), paste0(script, ".error"))
  )
  dev.off()
}}
"""


def draw_previews(catalogue: Catalogue) -> None:
    """Writes `previews/LABEL.webp` in the catalogue's folder for each entry that has code of its own.

    An example that fails stops no other, and is named at the end.
    """
    renderers = {"python": _render_python, "r": _render_r}
    if catalogue.language not in renderers:
        raise CatalogueError(f"previews can be drawn for python and r, not for {catalogue.language}")
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        examples = {label: entry.example for label, entry in catalogue.entries.items() if entry.example}
        scripts = {label: Path(scratch, str(number)) for number, label in enumerate(examples)}
        for label, script in scripts.items():
            script.write_text(examples[label], encoding="utf-8")
        renderers[catalogue.language](list(scripts.values()))
        for label, script in scripts.items():
            if (fault := Path(f"{script}.error")).exists() or not Path(f"{script}.png").exists():
                cause = fault.read_text("utf-8", errors="replace") if fault.exists() else "it drew nothing"
                faults.append(f"{label} ({' '.join(cause.split())})")
            elif Path(label).name != label:
                faults.append(f"{label} (a file cannot have this name)")
            else:
                target = catalogue.folder / "previews" / f"{label}.webp"
                with Image.open(f"{script}.png") as image, staged(target) as draft:
                    small = ImageOps.pad(image.convert("RGB"), _PIXELS, Image.Resampling.LANCZOS, color="white")
                    small.save(draft, quality=80, method=6)
    if faults:
        raise CatalogueError(f"no preview was drawn for {', '.join(faults)}")


def _render_python(scripts: Sequence[Path]) -> None:
    matplotlib.use("agg")
    for script in scripts:
        with matplotlib.rc_context({"figure.figsize": _INCHES}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
            try:
                runpy.run_path(str(script))
                if plt.get_fignums():
                    plt.savefig(f"{script}.png", dpi=_DPI)
            except Exception as error:  # an example is anybody's code
                missing = isinstance(error, ModuleNotFoundError)
                cause = f"{error}; install it with pip" if missing else f"{type(error).__name__}: {error}"
                Path(f"{script}.error").write_text(cause, encoding="utf-8")
        plt.close("all")


def _render_r(scripts: Sequence[Path]) -> None:
    rscript = shutil.which(os.environ.get("PLOT2API_RSCRIPT", "Rscript"))
    if rscript is None:
        raise MissingProgramError("Rscript was not found; install R, or set PLOT2API_RSCRIPT to it")
    if subprocess.run([rscript, "-", *scripts], input=_R_PROGRAM, text=True, check=False).returncode:
        raise CatalogueError("R stopped, with the message above")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds catalogue.toml")
    try:
        draw_previews(load_catalogue(parser.parse_args().folder))
    except (Plot2ApiError, OSError) as error:
        sys.exit(f"error: {error}")
