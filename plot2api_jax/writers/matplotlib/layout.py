"""The figure, its grid of axes, and the order in which each panel is written."""

import re
from collections.abc import Callable
from typing import Any

from plot2api_jax.figure.description import Figure, Panel, panels_of
from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.matplotlib import furniture
from plot2api_jax.writers.matplotlib.axes import dress
from plot2api_jax.writers.matplotlib.drawable import make_drawable
from plot2api_jax.writers.matplotlib.files import read_table
from plot2api_jax.writers.matplotlib.group import Group, groups
from plot2api_jax.writers.matplotlib.scene import Scene
from plot2api_jax.writers.matplotlib.script import Script, plain
from plot2api_jax.writers.shades import is_dark

DEFAULT_SIZE = (6.4, 4.8)
_CELL = (4.4, 3.4)  # inches for each panel of a figure that has no size
_DRESSING = re.compile(r"(ax\.(grid|spines|tick_params|[xy]axis\.set_)|plt\.setp\(ax\.get_x).*\)")
_INSET = (0.6, 0.6, 0.35, 0.35)


def size_of(figure: Figure) -> tuple[float, float]:
    # A fine grid only places its panels, which then span many cells.
    rows, columns = len({panel.row for panel in figure.panels}), len({panel.column for panel in figure.panels})
    several = (round(max(_CELL[0] * columns, DEFAULT_SIZE[0]), 1), round(_CELL[1] * rows, 1))
    return figure.size or (DEFAULT_SIZE if len(figure.panels) == 1 else several)


def compose(figure: Figure, draw: Callable[[Group], None]) -> Script:
    """The script of a settled figure, whose marks `draw` writes."""
    script = Script()
    remarks = {id(panel): make_drawable(panel) for panel in panels_of(figure)}
    read_table(script, figure)

    def write_panel(scene: Scene) -> None:
        panel = scene.panel
        script.part()
        for remark in remarks[id(panel)]:
            script.remark(remark)
        if panel.y2:
            script.add(f"{scene.ax}.twinx()", scene.twin)
        for group in groups(scene):
            group.write(draw)
        for line in panel.references:
            furniture.reference(scene, line)
        dress(scene)
        for words in panel.notes:
            furniture.note(script, scene.ax, words, panel.background or figure.background, solid=scene.solid)
        furniture.colour_bar(scene)
        furniture.legend(scene)
        for inset in panel.insets:
            name = script.names.new("inset ax")
            box = inset.box if inset.box and min(inset.box[2:]) > 0 else _INSET
            script.add("")
            script.add(call(f"{scene.ax}.inset_axes", list(box), projection=_projection(inset)), name)
            write_panel(Scene(script, figure, inset, name, script.names.new("inset twin"), inset=True))

    # The layout has to be told of what belongs to no axes.
    by_hand = bool(figure.legend or figure.notes)
    creators = _create(script, figure, None if by_hand else "tight")
    scenes = [Scene(script, figure, panel) for panel in figure.panels]
    sections = []
    for scene, creator in zip(scenes, creators, strict=True):
        start = len(script.lines)
        if creator:
            script.add("")
            script.add(creator, "ax")
        write_panel(scene)
        sections.append(script.lines[start:])
    if isinstance(creators[0], str):
        _gather_dressing(script, sections)
    if any(creators):
        script.add("")
    if figure.title:
        script.add(call("fig.suptitle", plain(figure.title), color="white" if is_dark(figure.background) else None))
    for words in figure.notes:
        furniture.note(script, "fig", words, figure.background)
    rect = _between_notes(figure, furniture.figure_legend(scenes, size_of(figure)) or (0, 0, 1, 1))
    if by_hand:
        script.add(call("fig.tight_layout", rect=None if rect == (0, 0, 1, 1) else rect))
    script.add("plt.show()")
    return script


def _gather_dressing(script: Script, sections: list[list[str]]) -> None:
    """Moves the finishing touches that every panel has into one loop."""
    common = [line for line in sections[0] if _DRESSING.fullmatch(line) and all(line in other for other in sections)]
    if len(common) * (len(sections) - 1) > 2:
        script.lines = [line for line in script.lines if line not in common]
        script.add("")
        with script.block("for ax in axes.flat"):
            for line in common:
                script.add(line)


def _between_notes(figure: Figure, rect: tuple[float, ...]) -> tuple[float, ...]:
    """Keeps the panels clear of the notes along the figure's edges, such as a source or a subtitle."""
    left, bottom, right, top = rect
    width, height = size_of(figure)
    for words in figure.notes:
        half = 0.09 * (words.text.count("\n") + 1)
        if abs(words.rotation) == 90:
            left = max(left, words.x + half / width) if words.x < 0.1 else left
        elif words.y < 0.15:
            bottom = max(bottom, words.y + half / height)
        elif words.y > 0.85:
            # `tight_layout` leaves the title's room by itself.
            top = min(top, words.y - (half - 0.3 * bool(figure.title)) / height)
    return round(min(left, 0.4), 2), round(min(bottom, 0.4), 2), round(right, 2), round(max(top, 0.6), 2)


def _projection(panel: Panel) -> str | None:
    return None if panel.projection == "cartesian" else panel.projection


def _create(script: Script, figure: Figure, layout: str | None) -> list[Any]:
    """Writes the figure. Returns what gives each panel its axes, or nothing where `ax` is there already."""
    rows, columns = figure.grid
    size = size_of(figure)
    background = None if figure.background == "#ffffff" else figure.background
    whole = {"figsize": None if size == DEFAULT_SIZE else size, "facecolor": background, "layout": layout}
    ratios = {"width_ratios": figure.widths or None, "height_ratios": figure.heights or None}
    panels = figure.panels
    cells = sorted((p.row, p.column, p.row_span, p.column_span) for p in panels)
    full = len(cells) == rows * columns and cells == [(r, c, 1, 1) for r in range(rows) for c in range(columns)]
    if full and len({panel.projection for panel in panels}) == 1:
        options: dict[str, Any] = {"subplot_kw": _projection(panels[0]) and {"projection": _projection(panels[0])}}
        if len(panels) == 1:
            script.add(call("plt.subplots", **whole, **options), "fig, ax")
            return [None]
        options |= {"sharex": figure.share_x or None, "sharey": figure.share_y or None, **ratios}
        script.add(call("plt.subplots", rows, columns, **whole, **options), "fig, axes")
        return [f"axes[{p.row}, {p.column}]" if min(rows, columns) > 1 else f"axes[{p.row + p.column}]" for p in panels]
    script.add(call("plt.figure", **whole), "fig")
    script.add(call("fig.add_gridspec", rows, columns, **ratios), "grid")
    creators = []
    for at, p in enumerate(panels):
        cell = Raw(f"grid[{_span(p.row, p.row_span, rows)}, {_span(p.column, p.column_span, columns)}]")
        x, y = (Raw("fig.axes[0]") if at and shared else None for shared in (figure.share_x, figure.share_y))
        creators.append(call("fig.add_subplot", cell, projection=_projection(p), sharex=x, sharey=y))
    return creators


def _span(start: int, length: int, count: int) -> str:
    return str(start) if length == 1 else f"{start or ''}:{start + length if start + length < count else ''}"
