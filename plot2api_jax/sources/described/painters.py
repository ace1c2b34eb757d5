"""Runs a description's script and takes its picture. R and Chromium each start once in a process."""

import atexit
import base64
import functools
import importlib.util
import io
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from PIL import Image

from plot2api_jax import writers
from plot2api_jax.errors import MissingProgramError
from plot2api_jax.figure.description import Figure
from plot2api_jax.sources.ggplot_plots.renderer import RejectedPlotError, Renderer

SIZE = (6.4, 4.8)  # inches, for a description that has none
_MODULES = {"seaborn": ("seaborn",), "plotly": ("pandas", "plotly", "playwright")}


def paint(figure: Figure, library: str, dpi: int = 100) -> Image.Image:
    """What the library's own script draws."""
    if missing := [name for name in _MODULES.get(library, ()) if not importlib.util.find_spec(name)]:
        raise MissingProgramError(
            f"{library} pictures need {', '.join(missing)}: pip install 'plot2api-jax[described]'"
        )
    script, size = writers.write(figure, library), figure.size or SIZE
    if writers.language(library) == "r":
        return _r(os.getpid()).paint(script, size, dpi)
    with Image.open(io.BytesIO(_browsed(script, size, dpi) if library == "plotly" else _saved(script, dpi))) as image:
        return image.convert("RGB")


def figure_of(script: str) -> Any:
    """A Python script's `fig`, without its last line, which shows it."""
    variables: dict[str, Any] = {}
    exec(script.rstrip().rpartition("\n")[0], variables)  # written from a description, whose text is only ever quoted
    return variables["fig"]


def _saved(script: str, dpi: int) -> bytes:
    import matplotlib.pyplot as plt

    picture = io.BytesIO()
    with plt.rc_context(), plt.ioff():
        canvas = figure_of(script)
        try:
            canvas.savefig(picture, format="png", dpi=dpi)
        finally:
            plt.close(canvas)
    return picture.getvalue()


class _RPainter(Renderer):
    server = Path(__file__).with_name("painter.R")

    def paint(self, script: str, size: tuple[float, float], dpi: int) -> Image.Image:
        with self._lock:
            status, *fields = self._exchange(f"{size[0]} {size[1]} {dpi} {script.encode().hex()}\n")
            if status == "rejected":
                raise RejectedPlotError(" ".join(fields))
            with Image.open(fields[0]) as image:
                return image.convert("RGB")


@functools.cache
def _r(process: int) -> _RPainter:
    """By process, so that a forked child does not talk over its parent's pipes."""
    painter = _RPainter()
    atexit.register(painter.close)
    return painter


def _browsed(script: str, size: tuple[float, float], dpi: int) -> bytes:
    figure = figure_of(script)
    # A map's borders would have to be fetched.
    figure.data = [trace for trace in figure.data if trace.type != "choropleth"]
    options = {"format": "png", "width": 100 * size[0], "height": 100 * size[1], "scale": dpi / 100}
    taking = "([figure, options]) => Plotly.toImage(JSON.parse(figure), options)"
    address = _browser(os.getpid()).submit(_page_call, taking, [figure.to_json(), options]).result()
    return base64.b64decode(address.partition(",")[2])


@functools.cache
def _browser(process: int) -> ThreadPoolExecutor:
    """Playwright takes over the event loop of the thread that starts it, so it gets one of its own."""
    return ThreadPoolExecutor(1)


def _page_call(function: str, argument: Any) -> Any:
    return _page(os.getpid()).evaluate(function, argument)


@functools.cache
def _page(process: int) -> Any:
    """An offline page with plotly.js. The browser ends with this process, when its driver's input closes."""
    from playwright.sync_api import Error, sync_playwright
    from plotly.offline import get_plotlyjs

    playwright = sync_playwright().start()
    try:
        # Without a graphics card, 3D needs the software renderer.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
    except Error:
        playwright.stop()
        raise MissingProgramError(
            "plotly pictures need Chromium: install it, or run `playwright install chromium`"
        ) from None
    page = browser.new_page(offline=True)
    page.add_script_tag(content=get_plotlyjs())
    return page
