"""Marks on a grid: heat maps, contours, surfaces and streamlines."""

from itertools import pairwise
from typing import Any

from plot2api_jax.figure.description import Axis
from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.matplotlib import files
from plot2api_jax.writers.matplotlib.bars import rounded
from plot2api_jax.writers.matplotlib.distributions import draw_contours
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.labels import formatted
from plot2api_jax.writers.matplotlib.script import cells as as_data
from plot2api_jax.writers.matplotlib.shapes import arrows
from plot2api_jax.writers.places import grid, positions


class Grid:
    """A series' cells, in the order of the axes. `across` and `down` are the positions of its columns and rows."""

    def __init__(self, g: Group, column: str = "value") -> None:
        self.g = g
        places, rows, _ = grid(g.first, column)
        self.places, self.rows = _in_order(places, g.along), _in_order(rows, g.across)
        self.across, self.down = positions(self.places, g.along), positions(self.rows, g.across)

    def cells(self, column: str = "value") -> list[list]:
        places, rows, table = grid(self.g.first, column)
        found = {row: dict(zip(places, line, strict=True)) for row, line in zip(rows, table, strict=True)}
        return [[found.get(row, {}).get(place) for place in self.places] for row in self.rows]

    def matrix(self) -> Raw:
        """Declares the values. Its rows run along y, as matplotlib takes them."""
        g = self.g
        name = g.values(lambda series: self.read(series) or call("np.array", as_data(self.cells())))
        return Raw(f"{name}.T") if g.first.lying else name

    def axes(self) -> tuple[Raw, Raw]:
        return self.g.xy(self.g.places(of=lambda _: self.places), self.g.places("row", of=lambda _: self.rows))

    def read(self, series: Series) -> Any:
        g = self.g
        if not files.in_file(series, "place", "row", "value") or "date" in (g.along.scale, g.across.scale):
            return None
        assert series.source
        heads = series.source.columns
        table = call(
            f"{g.frame(series)}.pivot_table", heads["value"], heads["row"], heads["place"], "last", dropna=False
        )
        index, columns = (names if isinstance(names[0], str) else None for names in (self.rows, self.places))
        return Raw(
            f"{call(f'{table}.reindex', index=index, columns=columns) if index or columns else table}.to_numpy(float)"
        )


def _in_order(places: list, axis: Axis) -> list:
    if not isinstance(places[0], str):
        return places
    return axis.categories if axis.scale == "category" else sorted(places)


def is_even(at: list[float]) -> bool:
    steps = [b - a for a, b in pairwise(at)]
    return not steps or max(steps) - min(steps) <= 0.02 * max(steps)


def heatmap(g: Group) -> None:
    cells = Grid(g)
    labelled = bool(g.first.data.label or g.first.value_format)
    even = is_even(cells.across) and is_even(cells.down) and not {g.along.scale, g.across.scale} & {"log", "date"}
    narrow = min(len(cells.across), len(cells.down)) == 1
    meshed = g.scene.polar or (not narrow and (not even or g.first.variant == "mesh" or bool(g.first.outline)))
    indexed = all(isinstance(names[0], str) for names in (cells.places, cells.rows)) and even
    where: Any = cells.axes() if meshed or (labelled and not indexed) else None
    g.script.tell(g.first.origin)
    for axis in (g.along, g.across):
        if axis.scale == "category":
            g.scene.categories(axis)
    matrix, look = cells.matrix(), g.mapped() | {"alpha": g.alpha()}
    look["into"] = look["into"] or "image" * labelled
    if meshed:
        g.draw("pcolormesh", *where, matrix, edgecolors=g.option("outline"), **look)
    elif indexed:
        g.draw("imshow", matrix, aspect="auto", **look)
        g.scene.top_down = True
    else:
        extent = [end for at in g.xy(cells.across, cells.down) for end in _ends(at)]
        g.draw("imshow", matrix, extent=tuple(extent), origin="lower", aspect="auto", **look)
    if labelled:
        _print_cells(g, cells, matrix, where)


def _ends(at: list[float]) -> tuple[float, float]:
    half = (at[-1] - at[0]) / (len(at) - 1) / 2 if len(at) > 1 else max(0.5, abs(at[0]) * 1e-6)
    return rounded(at[0] - half, 12), rounded(at[-1] + half, 12)


def _print_cells(g: Group, cells: Grid, matrix: Raw, where: tuple[Raw, Raw] | None) -> None:
    pattern = g.option("value_format")
    if g.has("label"):
        words = g.column("label", "labels", of=lambda _: [[cell or "" for cell in row] for row in cells.cells("label")])
        text = Raw(f"{words}[{g.side('row][column', 'column][row')}]")
    else:
        text = formatted(pattern, "value")
    at = (f"{where[0]}[column]", f"{where[1]}[row]") if where else ("column", "row")
    gaps = any(None in row for row in cells.cells())
    every = f"np.ma.ndenumerate(np.ma.masked_invalid({matrix}))" if gaps else f"np.ndenumerate({matrix})"
    with g.script.block(f"for (row, column), value in {every}"):
        g.script.add('"white" if np.dot(image.to_rgba(value), [0.3, 0.6, 0.1, 0]) < 0.5 else "black"', "color")
        g.draw("text", *map(Raw, at), text, ha="center", va="center", color=Raw("color"))


def is_field(cells: Grid) -> bool:
    """Whether there is anything to draw contours of."""
    values = {value for row in cells.cells() for value in row} - {None}
    return len(values) > 1 and min(len(cells.across), len(cells.down)) > 1


def contour(g: Group) -> None:
    cells = Grid(g)
    if is_field(cells):
        draw_contours(g, *cells.axes(), cells.matrix(), filled=g.first.filled is not False)
    elif g.scene.solid:
        surface(g)
    else:
        g.remark("These values have no contours, so they are drawn as a heat map.")
        heatmap(g)


def surface(g: Group) -> None:
    cells = Grid(g)
    where = Raw(f"*{call('np.meshgrid', *cells.axes())}"), cells.matrix()
    if g.first.filled is False:
        g.draw("plot_wireframe", *where, **g.stroke(), label=g.label())
        return
    plain = g.first.colour and not g.first.colour_map
    look = {"color": g.first.colour} if plain else g.mapped() | {"cmap": g.colour_map() or "viridis"}
    g.draw("plot_surface", *where, **look, edgecolor=g.option("outline"), alpha=g.alpha())


def streamlines(g: Group) -> None:
    steps = (g.first.data.d_place, g.first.data.d_value)
    cells = None if None in g.first.data.value or g.scene.polar else Grid(g, "d_place")
    if (
        not cells
        or min(map(len, (cells.across, cells.down))) < 2
        or not (is_even(cells.across) and is_even(cells.down))
        or not any(map(any, steps))
    ):
        g.remark("Streamlines need a flow on an even grid, so this one is drawn as arrows.")
        arrows(g)
        return

    def evenly(at: list[float], axis: Axis) -> Raw:
        return g.column(
            "place", axis.label, "places", of=lambda _: call("np.linspace", at[0], at[-1], len(at)), shared=True
        )

    def flow(name: str) -> str:
        return g.column(name, "flow", of=lambda _: call("np.array", as_data(cells.cells(name)))) + g.side("", ".T")

    places, rows = evenly(cells.across, g.along), evenly(cells.down, g.across)
    flows = flow("d_place"), flow("d_value")
    look = {"color": g.colour(), "linewidth": g.option("width")}
    if g.first.colour_map:
        look |= {"color": Raw(f"np.hypot({flows[0]}, {flows[1]})"), "cmap": g.colour_map()}
    shown = bool(g.first.colour_map and g.panel.colour_bar)
    label = g.label()
    g.draw("streamplot", *g.xy(places, rows), *map(Raw, g.xy(*flows)), **look, into="curve" * bool(shown or label))
    if shown:
        g.scene.mappable = "curve.lines"
    if label:
        g.script.add(call("curve.lines.set_label", label))
