"""Runs a matplotlib script in a process of its own, and notes what it draws."""

import contextlib
import io
import multiprocessing
import os
import tempfile
import warnings
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from benchmarks.redraw.calls import MEASURED, PAINTS, TYPES, Trace
from benchmarks.redraw.paints import paints
from benchmarks.redraw.values import Value, values

DPI = 110
# Children are forked from a server that has imported matplotlib and no model.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__, "networkx"])


@dataclass(frozen=True)
class Drawing:
    text: list[str] = field(default_factory=list)
    layout: list[tuple] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    colours: list[tuple[str, str]] = field(default_factory=list)  # a call's name, and a colour or a colour map
    values: list[Value] = field(default_factory=list)
    png: bytes = b""
    error: str = ""  # why the script drew nothing


def draw(script: str, seconds: float = 120, *, picture: bool = False) -> Drawing:
    """Of the script's last figure."""
    ours, theirs = _PROCESSES.Pipe(duplex=False)
    with ours, tempfile.TemporaryDirectory() as folder:
        child = _PROCESSES.Process(target=_child, args=(script, folder, picture, theirs))
        with theirs:
            child.start()
        try:
            return ours.recv() if ours.poll(seconds) else Drawing(error=f"it took more than {seconds:g} s")
        except EOFError:
            return Drawing(error="its process died")
        finally:
            child.kill()
            child.join()


def _child(script: str, folder: str, picture: bool, parent: Connection) -> None:
    os.chdir(folder)
    warnings.simplefilter("ignore")
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            drawing = _run(script, picture)
    except (Exception, SystemExit) as error:
        drawing = Drawing(error=repr(error))
    parent.send(drawing)


def _run(script: str, picture: bool) -> Drawing:
    plt.switch_backend("agg")
    trace, save = Trace(), Figure.savefig
    for owner, name in ((plt, "show"), (plt, "close"), (plt, "savefig"), (Figure, "savefig")):
        setattr(owner, name, lambda *_, **__: None)  # the figure must outlive its script, and no file is wanted
    exec(compile(script, "<script>", "exec"), {"__name__": "__main__", "__file__": str(Path("script.py").resolve())})
    figure, png = plt.gcf(), io.BytesIO()
    figure.draw_without_rendering()  # settles the limits, and the colours that come from a map
    cells = filter(None, (ax.get_subplotspec() for ax in figure.axes))
    layout = [(cell.get_gridspec().get_geometry(), cell.rowspan, cell.colspan) for cell in cells]
    types = [call.name for call in trace.outermost(TYPES)]
    colours = sorted({(call.name, paint) for call in trace.outermost(PAINTS) for paint in paints(call)})
    numbers = values(trace.outermost(MEASURED))
    if picture:
        save(figure, png, format="png", dpi=DPI, bbox_inches="tight")
    return Drawing(_text(figure), layout, types, colours, numbers, png.getvalue())


def _text(figure: Figure) -> list[str]:
    """The lines that are really drawn, once the tick labels are gone."""
    lines = []

    class Listener(RendererAgg):
        def draw_text(self, gc: Any, x: float, y: float, s: str, *_: Any, **__: Any) -> None:
            lines.append(s)

    for ax in figure.axes:
        ax.set(xticks=[], yticks=[])
    figure.draw(Listener(*figure.canvas.get_width_height(), figure.dpi))
    return lines
