"""A description as a picture: its matplotlib script, run without pyplot and its global state."""

import io
import math
import threading
from typing import Any

from matplotlib import artist, font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text

from plot2api_jax.errors import Plot2ApiError
from plot2api_jax.figure.description import Figure
from plot2api_jax.writers.matplotlib.layout import DEFAULT_SIZE, compose
from plot2api_jax.writers.matplotlib.marks import draw
from plot2api_jax.writers.matplotlib.script import CJK_FONTS
from plot2api_jax.writers.settle import settled

FORMATS = ("png", "svg", "pdf")
MOST_PIXELS = 16_000_000  # a larger figure is drawn at a lower resolution
# matplotlib's font cache and its parser of tick labels are shared between threads.
_DRAWING = threading.Lock()


class _Pyplot:
    """The part of pyplot that scripts call. Its figures belong to no window."""

    setp = staticmethod(artist.setp)

    def figure(self, figsize: tuple[float, float] = DEFAULT_SIZE, **options: Any) -> Canvas:
        self.canvas = Canvas(figsize, min(100, math.sqrt(MOST_PIXELS / math.prod(figsize))), **options)
        FigureCanvasAgg(self.canvas)
        return self.canvas

    def subplots(self, *grid: int, **options: Any) -> tuple[Canvas, Any]:
        canvas = self.figure(**{key: options.pop(key) for key in ("figsize", "facecolor", "layout") if key in options})
        return canvas, canvas.subplots(*grid, **options)

    def show(self) -> None:
        pass


def render(figure: Figure, format: str = "png", dpi: float = 100) -> bytes:
    """The picture's file. It draws the rows that the description holds, and never opens `data_file`."""
    if format not in FORMATS:
        raise Plot2ApiError(f"A figure cannot be drawn as {format!r}. The formats are {', '.join(FORMATS)}.")
    script = compose(settled(figure.model_copy(update={"data_file": None})), draw)
    code = compile(script.source(pyplot=False), "<figure>", "exec")
    pyplot, picture = _Pyplot(), io.BytesIO()
    with _DRAWING:
        exec(code, {"plt": pyplot})  # written from a validated description, whose text is only ever quoted
        canvas = pyplot.canvas
        if script.needs_fonts():
            fonts = ["DejaVu Sans", *sorted(set(CJK_FONTS) & set(font_manager.get_font_names()))]
            for text in canvas.findobj(Text):
                text.set_fontfamily(fonts)
        if layout := canvas.get_layout_engine():  # done here, as `savefig` would draw everything twice for it
            layout.execute(canvas)
            canvas.set_layout_engine(None)
        dpi = min(dpi, math.sqrt(MOST_PIXELS / math.prod(canvas.get_size_inches())))
        canvas.savefig(picture, format=format, dpi=dpi)
    return picture.getvalue()
