"""The code cells of a Jupyter notebook, in nbformat 3 or 4, with their pictures."""

import base64
import itertools
import json
import re
from pathlib import Path
from typing import Any

from plot2api_jax.harvest.chunks import ONLY_SHOWN, Chunk, Dropped, Picture

# nbformat 3 uses the short names.
_BASE64_KEYS = ("image/png", "png", "image/jpeg", "jpeg")
_SVG_KEYS = ("image/svg+xml", "svg")
_SHOWN_FILES = ("<IPython.core.display.", "<PIL.")
_NBAGG_FIGURE = re.compile(r"""\s*<img src=["']data:image/png;base64,([^"']+)["'][^>]*>\s*""")


def read_notebook(path: Path) -> list[Chunk]:
    try:
        return _chunks(json.loads(path.read_bytes()))
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise Dropped("not a notebook in nbformat 3 or 4") from None


def _chunks(notebook: dict[str, Any]) -> list[Chunk]:
    metadata = notebook.get("metadata", {})
    language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name", "python")
    if notebook["nbformat"] == 3:
        cells, source = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]], "input"
    else:
        cells, source = notebook["cells"], "source"
    return [
        Chunk(language.lower().rstrip("23"), "".join(cell.get(source, "")), number, _pictures(cell.get("outputs", [])))
        for number, cell in enumerate(cells)
        if cell["cell_type"] == "code"
    ]


def _pictures(outputs: list[dict[str, Any]]) -> list[Picture]:
    shown: list[dict[str, Any]] = [{}, *(output.get("data", output) for output in outputs)]
    found = (_nbagg_picture(data, before) or _picture(data) for before, data in itertools.pairwise(shown))
    pictures = [picture for picture in found if picture]
    if any(output.get("output_type") in ("error", "pyerr") for output in outputs):
        return [Picture(doubt="its cell stopped with an error")] * len(pictures)
    return pictures


def _nbagg_picture(data: dict[str, Any], before: dict[str, Any]) -> Picture | None:
    """`%matplotlib notebook` saves a figure as a script, and then as HTML that is one picture."""
    html = "".join(data.get("text/html", data.get("html", "")))
    if not {"application/javascript", "javascript"} & before.keys() or not (match := _NBAGG_FIGURE.fullmatch(html)):
        return None
    return _decoded(match[1], live=True)


def _picture(data: dict[str, Any]) -> Picture | None:
    key = next((key for key in (*_BASE64_KEYS, *_SVG_KEYS) if key in data), None)
    if key is None:
        return None
    if "".join(data.get("text/plain", data.get("text", ""))).startswith(_SHOWN_FILES):
        return Picture(doubt=ONLY_SHOWN)
    text = "".join(data[key])
    return Picture(text.encode(errors="replace")) if key in _SVG_KEYS else _decoded(text)


def _decoded(text: str, live: bool = False) -> Picture:
    try:
        return Picture(base64.b64decode(text), live=live)
    except ValueError:
        return Picture(doubt="the picture cannot be read")
