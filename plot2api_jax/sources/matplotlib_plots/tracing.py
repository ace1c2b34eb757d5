"""The shapes of a matplotlib figure's parts: which call made each artist, and where the renderer put it."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib import collections, patches
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.offsetbox import DrawingArea
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from plot2api_jax.figure.parts import WORDS
from plot2api_jax.sources.drawing import Shape

# For each call, the parts that its filled shapes are, and the part that its strokes are.
_CALLS: dict[str, tuple[str, str]] = {
    "bar": ("bar", "error"),
    "barh": ("lying_bar", "error"),
    "broken_barh": ("lying_bar", ""),
    "hist": ("bar histogram", "line histogram"),
    "stairs": ("bar histogram", "line histogram"),
    "pie": ("wedge", ""),
    "boxplot": ("box", "error"),
    "violinplot": ("violin", "error"),
    **dict.fromkeys(("fill_between", "fill_betweenx", "fill", "stackplot"), ("area", "line")),
    **dict.fromkeys(("plot", "step", "scatter"), ("", "line")),
    **dict.fromkeys(("errorbar", "stem", "hlines", "vlines", "eventplot"), ("", "error")),
    **dict.fromkeys(("axhline", "axvline", "axline"), ("", "reference")),
    **dict.fromkeys(("axhspan", "axvspan"), ("strip", "")),
    **dict.fromkeys(("imshow", "pcolormesh", "pcolor", "hist2d"), ("cells", "")),
    **dict.fromkeys(("contour", "contourf", "quiver", "streamplot", "hexbin"), ("field", "")),
    "bar_label": ("", ""),
}
_WHOLE_AXES = {"cells", "field"}


def watch(ax: Any) -> Any:
    """Makes each artist that the axes get carry, as its `gid`, the outermost call that made it."""
    depth = [0]

    def noting(name: str, call: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        before = len(ax._children)
        depth[0] += 1
        result = call(*args, **kwargs)
        depth[0] -= 1
        lying = name == "hist" and kwargs.get("orientation") == "horizontal"
        for artist in () if depth[0] else ax._children[before:]:
            if isinstance(artist, Text):
                numbered = name == "bar_label" or "%" in artist.get_text()
                artist.set_gid("value" if numbered else "x_tick")
            elif artist.get_gid() is None:
                artist.set_gid("lying hist" if lying else name)
        return result

    for name in _CALLS:
        setattr(ax, name, functools.partial(noting, name, getattr(ax, name)))
    twinx = ax.twinx
    ax.twinx = lambda: watch(twinx())
    return ax


def draw_traced(canvas: FigureCanvasAgg) -> list[Shape]:
    """Draws the figure, whose axes are watched, and gives its shapes in the canvas's pixels."""
    figure: Any = canvas.figure
    every = [*figure.axes, *(child for ax in figure.axes for child in ax.child_axes)]
    legends = [*figure.legends, *filter(None, (ax.get_legend() for ax in every))]
    for ax in every:
        for text in (ax.title, ax._left_title, ax._right_title):
            text.set_gid("title")
        ax.xaxis.label.set_gid("x_label")
        ax.yaxis.label.set_gid("y_label")
    for legend in legends:
        legend.get_title().set_gid("title")
    renderer = canvas.get_renderer()
    shapes = _record_words(renderer)
    canvas.draw()
    for ax in every:
        shapes += _axes(ax)
    for legend in legends:
        shapes.append(Shape("legend", _corners(legend.legendPatch.get_window_extent(renderer))))
        shapes += [Shape("key", _corners(key.get_window_extent(renderer))) for key in legend.findobj(DrawingArea)]
    height = canvas.get_width_height()[1]
    return [shape._replace(points=shape.points * (1, -1) + (0, height)) for shape in shapes if len(shape.points)]


def _record_words(renderer: Any) -> list[Shape]:
    """The list fills as the figure is drawn. The groups that the renderer is in tell each line's role."""
    shapes: list[Shape] = []
    groups: list[str] = []
    roles = {"xtick": "x_tick", "ytick": "y_tick", "legend": "entry"} | {role: role for role in WORDS}
    draw_text = renderer.draw_text

    def record(gc: Any, x: float, y: float, text: str, font: Any, angle: float, ismath: bool, mtext: Any) -> None:
        draw_text(gc, x, y, text, font, angle, ismath, mtext)
        role = next((roles[group] for group in reversed(groups) if group in roles), "note")
        width, height, descent = renderer.get_text_width_height_descent(text, font, ismath)
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) - (0, descent)
        turn = np.exp(1j * np.radians(angle)) * (corners @ (1, 1j))
        if text.strip():
            shapes.append(Shape(role, np.stack([x + turn.real, renderer.height - y + turn.imag], 1)))

    renderer.draw_text = record
    renderer.open_group = lambda name, gid=None: groups.append(gid if gid in roles else name)
    renderer.close_group = lambda name: groups.pop()
    return shapes


def _corners(box: Bbox) -> np.ndarray:
    return box.corners()[[0, 1, 3, 2]]


def _axes(ax: Any) -> Iterator[Shape]:
    if ax.get_label() == "<colorbar>" or hasattr(ax, "_colorbar"):
        yield Shape("colour_bar", _corners(ax.bbox))
        return
    flat = ax.name != "3d"
    marks = [shape for artist in ax._children if flat and artist.get_visible() for shape in _marks(artist, ax)]
    wedges = [shape.points for shape in marks if shape.part == "wedge"]
    if wedges:
        yield Shape("axes", _corners(Bbox([np.concatenate(wedges).min(0), np.concatenate(wedges).max(0)])))
        yield from marks
        return
    yield Shape("axes", _corners(ax.bbox))
    if ax.name == "polar":
        yield Shape("polar", ax.patch.get_verts())
    elif not flat:
        yield Shape("space", _corners(ax.bbox))
    for shape in marks:
        points = shape.points[np.isfinite(shape.points).all(1)]
        inside = np.clip(points, ax.bbox.min, ax.bbox.max)
        if len(points) != 1 or np.allclose(points, inside, atol=1):
            yield shape._replace(points=inside)


def _marks(artist: Any, ax: Any) -> Iterator[Shape]:
    call = artist.get_gid()
    filled, stroked = ("lying_bar histogram", "line histogram") if call == "lying hist" else _CALLS.get(call, ("", ""))
    points = ax.figure.dpi / 72
    if filled in _WHOLE_AXES:
        yield Shape(filled, _corners(artist.get_window_extent() if isinstance(artist, AxesImage) else ax.bbox))
    elif isinstance(artist, Line2D):
        yield from _line(artist, call, stroked, points)
    elif isinstance(artist, collections.PathCollection):
        centres: np.ndarray = artist.get_offset_transform().transform(np.ma.filled(artist.get_offsets(), np.nan))[:3000]
        sizes = np.resize(np.sqrt(artist.get_sizes()) * points, len(centres))
        yield from (Shape("point", centre[None], size + 1) for centre, size in zip(centres, sizes, strict=True))
    elif isinstance(artist, collections.Collection):
        parts, width = (stroked, points) if isinstance(artist, collections.LineCollection) else (filled, 0)
        for path in artist.get_paths():
            outline: Any = artist.get_transform().transform(path.vertices)
            yield from (Shape(part, outline, width) for part in parts.split())
    elif isinstance(artist, patches.Patch) and not isinstance(artist, patches.Shadow):
        hollow = not artist.get_fill() and call in ("hist", "stairs") and not isinstance(artist, patches.Rectangle)
        for outline in artist.get_transform().transform_path(artist.get_path()).to_polygons(closed_only=False):
            if np.ptp(outline, axis=0).min() > 0.3:
                yield from (Shape(part, outline, points * hollow) for part in (stroked if hollow else filled).split())


def _line(line: Any, call: str, stroked: str, points: float) -> Iterator[Shape]:
    marker = line.get_marker()
    if line.get_linestyle() != "None" and line.get_linewidth():
        path = line.get_transform().transform_path(line.get_path()).vertices
        if call == "boxplot" and len(path) > 4:
            yield Shape("box", path)
        else:
            part = "line" if call == "errorbar" else stroked
            yield from (Shape(each, path, line.get_linewidth() * points) for each in part.split() if len(path) > 1)
    if marker not in ("None", "none", "", " ", None):
        cap = marker in ("_", "|") and call != "plot"
        size = line.get_markersize() * points * (0.5 if marker == "." else 1)
        every = line.get_markevery() if isinstance(line.get_markevery(), int) else 1
        for centre in line.get_transform().transform(line.get_xydata()[::every][:3000]):
            reach = np.array((size / 2, 0) if marker == "_" else (0, size / 2))
            yield (
                Shape("error", np.array([centre - reach, centre + reach]), 1)
                if cap
                else Shape("point", centre[None], size + 1)
            )
