"""Whatever a caller passes as a picture, to a file's bytes or to pixels."""

import io
import os
import re
from pathlib import Path
from typing import Any

from PIL import Image

from plot2api_jax.errors import ImageError
from plot2api_jax.images.limits import MAX_BYTES, check_length

# A path, bytes, an open file, a PIL image, an array, a matplotlib figure or axes, or a picture that IPython displays.
ImageSource = Any

# By the package of an object's class. These draw in a browser, so they hold no picture.
_HOW_TO_PASS = {
    "plotly": 'a plotly figure is not a picture; pass figure.to_image(format="png"), which needs kaleido',
    "altair": 'an Altair chart is not a picture; call chart.save("chart.png") and pass that file',
    "bokeh": "a Bokeh figure is not a picture; pass the file that bokeh.io.export_png writes",
}


def content_of(source: ImageSource) -> bytes | Image.Image:
    if isinstance(source, str | os.PathLike):
        return _file_bytes(os.fsdecode(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, io.BufferedIOBase):
        return source.read(MAX_BYTES + 1)
    if isinstance(source, Image.Image):
        return source
    packages = [kind.__module__.partition(".")[0] for kind in type(source).__mro__]
    if advice := next(filter(None, map(_HOW_TO_PASS.get, packages)), None):
        raise ImageError(advice)
    if "IPython" in packages and hasattr(source, "data"):
        return _displayed_bytes(source)
    figure: Any = getattr(source, "figure", source)
    if hasattr(figure, "savefig"):
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", dpi=100)
        return buffer.getvalue()
    if hasattr(source, "__array__"):
        from plot2api_jax.images.depth import from_array

        return from_array(source)
    raise ImageError(f"a picture is a path, bytes, a PIL image, an array or a figure, not {type(source).__name__}")


def _displayed_bytes(shown: Any) -> bytes:
    """IPython's Image holds bytes, or only an address, and its SVG holds text."""
    if shown.data is None:
        return _file_bytes(shown.url or shown.filename or "")
    return shown.data.encode() if isinstance(shown.data, str) else bytes(shown.data)


def _file_bytes(name: str) -> bytes:
    # A shell leaves ~ alone inside quotes, and Python always does.
    path = Path(name if os.path.lexists(name) else os.path.expanduser(name))  # noqa: PTH111 (Path's raises for ~nobody)
    try:
        check_length(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1) if not path.is_file() else file.read()
    except OSError as error:
        if re.match(r"(?i)[a-z][a-z\d+]+:/|www\.|data:", name):
            raise ImageError("this is an address, and nothing is downloaded; save the picture as a file") from None
        if re.search(r"[*?]", name) and not os.path.lexists(name):
            raise ImageError("no file has this name, and a pattern is not expanded; name files or a folder") from None
        if isinstance(error, FileNotFoundError):
            raise ImageError("there is no such file") from None
        raise ImageError(f"the file cannot be opened ({error.strerror})") from None
