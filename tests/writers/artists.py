"""Runs a matplotlib or seaborn script, and reads what it drew from the figure's artists."""

import warnings
from unittest import mock

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import collections, patches
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.container import BarContainer
from matplotlib.contour import ContourSet
from matplotlib.lines import AxLine
from matplotlib.quiver import Quiver

from tests.writers.drawn import Drawn, DrawnPanel, Item

# The marks whose shapes the library works out, by the artists that may show them.
WORKED_OUT = {
    "contour": (ContourSet,),
    "surface": (collections.PolyCollection, collections.LineCollection),
    "streamlines": (collections.LineCollection,),
    "density": (collections.PolyCollection, mpl.lines.Line2D),
    "dots": (collections.PathCollection,),
    "qq": (collections.PathCollection,),
    "fit": (mpl.lines.Line2D,),
    "bins": (ContourSet, collections.QuadMesh, collections.PolyCollection),
    "map": (patches.Polygon,),
}


def run(script, *, excused=()):
    """The script's figure, drawn with warnings as errors. Its `printed` are the lines that reached the canvas."""
    plt.switch_backend("agg")
    real_bxp, printed = Axes.bxp, []

    def bxp(ax, *args, **kwargs):
        parts = real_bxp(ax, *args, **kwargs)
        ax.boxes = [*getattr(ax, "boxes", []), parts]
        return parts

    with (
        warnings.catch_warnings(),
        mpl.rc_context(),
        mock.patch.object(plt, "show"),
        mock.patch.object(Axes, "bxp", bxp),
        mock.patch.object(RendererAgg, "draw_text", lambda self, gc, x, y, text, *_, **__: printed.append(text)),
    ):
        warnings.simplefilter("error")
        for message in excused:
            warnings.filterwarnings("ignore", message)
        try:
            exec(compile(script, "script", "exec"), {})
            figure = plt.gcf()
            printed.clear()
            figure.draw(figure.canvas.get_renderer())
        finally:
            plt.close("all")
    figure.printed = printed
    return figure


def read(figure, description):
    panels = []
    for panel in description.panels:
        own = [ax for ax in figure.axes if ax.get_label() != "<colorbar>" and _cell(ax) == (panel.row, panel.column)]
        panels += _panels(own, panel)
    return Drawn(panels, figure.printed)


def _cell(ax):
    spec = ax.get_subplotspec().get_topmost_subplotspec()
    return spec.rowspan[0], spec.colspan[0]


def _panels(axes, panel):
    ax = axes[0]
    marks = {series.mark for series in panel.series}
    items = [item for one in axes for item in _items(one, marks)]
    limits = ax.get_xlim(), ax.get_ylim()
    if ax.name == "polar":
        turn = len(panel.x.categories) or 360
        for item in items:
            item.x = tuple(x * turn / (2 * np.pi) for x in item.x)
            item.slack = (1e-3, 0)
        limits = np.degrees(limits[0]), limits[1]
    cell = _cell(ax) if ax.get_subplotspec() else None
    yield DrawnPanel(items, [], cell, (ax.get_xscale() == "log", ax.get_yscale() == "log"), tuple(map(tuple, limits)))
    for inset, described in zip(ax.child_axes, panel.insets, strict=False):
        yield from _panels([inset], described)


def _hex(colour):
    rgba = mpl.colors.to_rgba_array(colour)
    return mpl.colors.to_hex(rgba[0]) if len(rgba) and rgba[0, 3] else None


def _colour(artist):
    if isinstance(artist, mpl.lines.Line2D):
        return _hex(artist.get_color())
    return _hex(artist.get_facecolor()) or _hex(artist.get_edgecolor())


def _items(ax, marks):
    for mark in marks & set(WORKED_OUT):
        shown = (artist for artist in ax.get_children() if isinstance(artist, WORKED_OUT[mark]))
        yield from (Item(mark, _colour(artist)) for artist in shown)
    yield from _bars(ax, marks)
    yield from _boxes(ax)
    for artist in ax.lines:
        yield from _line(ax, artist)
    for artist in ax.patches:
        yield from _patch(ax, artist)
    for artist in ax.collections:
        if not (isinstance(artist, collections.QuadMesh) and "bins" in marks):
            yield from _collection(ax, artist, marks)
    for image in ax.images:
        left, right, bottom, top = image.get_extent()
        cells = image.get_array()
        down = (top, bottom) if image.origin == "upper" else (bottom, top)
        yield from _cells(np.linspace(left, right, cells.shape[1] + 1), np.linspace(*down, len(cells) + 1), cells)
    for text in ax.texts:
        if hasattr(text, "xy"):
            yield Item(
                "text", _hex(text.get_color()), (ax.convert_xunits(text.xy[0]),), (ax.convert_yunits(text.xy[1]),)
            )


def _cells(across, down, cells):
    for (row, column), value in np.ma.ndenumerate(np.ma.masked_invalid(cells)):
        yield Item("cell", None, (across[column : column + 2].mean(),), (down[row : row + 2].mean(),), (value,))


def _bars(ax, marks):
    for bars in ax.containers:
        for bar in bars if isinstance(bars, BarContainer) else ():
            x, y = map(tuple, bar.get_bbox().get_points().T)
            if np.isfinite([x, y]).all():
                x, y = (x, (np.mean(y),)) if bars.orientation == "horizontal" else ((np.mean(x),), y)
                yield Item("range" if marks == {"interval"} else "bar", _colour(bar), x, y)


def _boxes(ax):
    for parts in getattr(ax, "boxes", []):
        for at, (box, median) in enumerate(zip(parts["boxes"], parts["medians"], strict=True)):
            middle = median.get_xydata().mean(axis=0)
            value = int(np.ptp(median.get_ydata()) == 0)
            ends = [end for line in parts["whiskers"][2 * at : 2 * at + 2] for end in line.get_xydata()[:, value]]
            where = (middle[1 - value],), (*ends, middle[value])
            yield Item("box", _colour(box), *(where if value else where[::-1]))


def _line(ax, line):
    colour = _colour(line)
    if isinstance(line, AxLine):
        (x, y), slope = line.get_xy1(), line.get_slope()
        yield Item("sloped", colour, z=(y - slope * x, slope))
    elif line.get_transform() == ax.get_yaxis_transform("grid"):
        yield Item("reference", colour, y=(line.get_xydata()[0, 1],))
    elif line.get_transform() == ax.get_xaxis_transform("grid"):
        yield Item("reference", colour, x=(line.get_xydata()[0, 0],))
    else:
        points = np.transpose(line.get_data_3d()) if ax.name == "3d" else line.get_xydata()
        kinds = ["vertex"] * (line.get_linestyle() != "None") + ["point"] * (
            line.get_marker() not in ("None", "", None)
        )
        yield from (Item(kind, colour, *((at,) for at in point)) for kind in kinds for point in points)
        if len(points) == 2:
            yield Item("segment", colour, *map(tuple, points.T))


def _patch(ax, patch):
    colour = _colour(patch)
    if isinstance(patch, patches.Wedge):
        yield Item("wedge", colour, z=((patch.theta2 - patch.theta1) / 360,))
    elif isinstance(patch, patches.FancyArrowPatch):
        yield Item("segment", colour, *zip(*patch._posA_posB, strict=True))
    elif isinstance(patch, patches.Polygon | patches.StepPatch):
        yield from (Item("vertex", colour, (x,), (y,)) for x, y in patch.get_path().vertices)
    elif isinstance(patch, patches.Rectangle) and patch.get_data_transform() != ax.transData:
        x, y = map(tuple, patch.get_bbox().get_points().T)
        across = patch.get_data_transform() == ax.get_yaxis_transform("grid")
        yield Item("reference", colour, **{"y": y} if across else {"x": x})


def _collection(ax, artist, marks):
    colour = _colour(artist)
    if isinstance(artist, Quiver):
        for x, y, dx, dy in zip(artist.X, artist.Y, artist.U, artist.V, strict=True):
            yield Item("segment", colour, (x, x + dx), (y, y + dy))
    elif isinstance(artist, collections.PathCollection):
        points = np.transpose(artist._offsets3d) if ax.name == "3d" else artist.get_offsets()
        faces = artist.get_facecolor() if len(artist.get_facecolor()) else artist.get_edgecolor()
        for at, point in enumerate(np.ma.filled(points, np.nan)):
            yield Item("point", _hex(faces[at % len(faces)]), *((number,) for number in point))
    elif isinstance(artist, collections.QuadMesh):
        corners = artist.get_coordinates()
        # seaborn puts a category's name half a cell on.
        shift = 0.5 if ax.get_xticks()[0] == 0.5 and corners[0, 0, 0] == 0 else 0
        yield from _cells(corners[0, :, 0] - shift, corners[:, 0, 1] - shift, artist.get_array())
    elif isinstance(artist, collections.LineCollection) and ax.name != "3d":
        yield from _strokes(artist, colour, marks)
    elif isinstance(artist, collections.PolyCollection) and ax.name != "3d":
        for path in artist.get_paths():
            yield from _shape(path.vertices, colour, marks)


def _strokes(artist, colour, marks):
    for ends in artist.get_segments():
        if len(ends) == 2:
            x, y = (tuple(dict.fromkeys(side)) for side in ends.T)
            yield Item("range", colour, x, y)
            if "events" in marks:
                yield Item("tick", colour, (np.mean(x),), (np.mean(y),))
            if "rug" in marks:
                yield Item("tick", colour, **{"x": x} if len(x) == 1 else {"y": y})


def _shape(corners, colour, marks):
    x, y = corners.T
    if "violin" in marks:
        yield Item("violin", colour, ((x.min() + x.max()) / 2,), ((y.min() + y.max()) / 2,))
    if "span" in marks:
        yield Item("bar", colour, (x.min(), x.max()), ((y.min() + y.max()) / 2,))
    if marks & {"area", "band"}:
        yield from (Item("area", colour, (at,), (y[x == at].min(), y[x == at].max())) for at in set(x))
        yield from (Item("area", colour, (x[y == at].min(), x[y == at].max()), (at,)) for at in set(y))
