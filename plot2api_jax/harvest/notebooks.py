"""The code cells of a Jupyter notebook, in nbformat 3 or 4, with their pictures."""

import base64
import json
from pathlib import Path
from typing import Any

from plot2api_jax.harvest.chunks import Chunk, Dropped, Picture

# nbformat 3 uses the short names.
_BASE64_KEYS = ("image/png", "png", "image/jpeg", "jpeg")
_SVG_KEYS = ("image/svg+xml", "svg")
_SHOWN_FILES = ("<IPython.core.display.", "<PIL.")


def read_notebook(path: Path) -> list[Chunk]:
    try:
        return _chunks(json.loads(path.read_bytes()))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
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
    pictures = [picture for output in outputs if (picture := _picture(output.get("data", output)))]
    if any(output.get("output_type") in ("error", "pyerr") for output in outputs):
        return [Picture(doubt="its cell stopped with an error")] * len(pictures)
    return pictures


def _picture(data: dict[str, Any]) -> Picture | None:
    key = next((key for key in (*_BASE64_KEYS, *_SVG_KEYS) if key in data), None)
    if key is None:
        return None
    if "".join(data.get("text/plain", data.get("text", ""))).startswith(_SHOWN_FILES):
        return Picture(doubt="a picture that the code shows but did not draw")
    text = "".join(data[key])
    try:
        return Picture(text.encode() if key in _SVG_KEYS else base64.b64decode(text))
    except ValueError:
        return Picture(doubt="the picture cannot be read")
