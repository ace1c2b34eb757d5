"""Legends, colour bars, notes and reference lines."""

import math
from typing import Any

from plot2api_jax.figure.description import Legend, Note, Reference
from plot2api_jax.writers.literals import Raw, call, number
from plot2api_jax.writers.matplotlib.axes import columns_of, position
from plot2api_jax.writers.matplotlib.looks import DASHES, colour_map
from plot2api_jax.writers.matplotlib.scene import Scene
from plot2api_jax.writers.matplotlib.script import Script, entry, plain
from plot2api_jax.writers.places import place_axis, positions
from plot2api_jax.writers.shades import is_dark

# For each place outside: the side of the legend that touches, and the point that it touches.
_OUTSIDE = {
    "above": ("lower center", (0.5, 1)),
    "below": ("upper center", (0.5, 0)),
    "right": ("center left", (1, 0.5)),
    "left": ("center right", (0, 0.5)),
}
_LINE = 0.22  # inches for a row of a legend
_CHARACTER = 0.085
_MANY_ROWS = 1000  # past which matplotlib may warn that the best place was slow to find, unless it was asked for


def reference(scene: Scene, line: Reference) -> None:
    script, panel, ax = scene.script, scene.panel, scene.ax
    if scene.solid:
        script.remark("A reference line is left out, as it cannot be drawn in 3D.")
        return
    label = entry(line.name) if line.name and scene.has_legend else None
    if label:
        scene.named.add(ax)
    axis, way = (panel.x, "v") if line.axis == "x" else (panel.y, "h")
    look = {"color": line.colour or "gray", "linestyle": DASHES[line.dash] if line.dash != "solid" else None}
    if line.slope is None and line.until is not None:
        ends = (position(scene, axis, end) for end in (line.value, line.until))
        script.add(call(f"{ax}.ax{way}span", *ends, color=look["color"], alpha=0.2, zorder=0, label=label))
    elif line.slope is None:
        script.add(call(f"{ax}.ax{way}line", position(scene, axis, line.value), **look, label=label))
    elif scene.polar or "log" in (panel.x.scale, panel.y.scale):
        reach = f"*{ax}.dataLim.intervalx" if panel.series else "1, 10"
        script.add(f"np.linspace({reach}, 500)", "at")
        values = Raw(f"{number(line.value)} + {number(line.slope)} * at")
        script.add(call(f"{ax}.plot", Raw("at"), values, **look, label=label))
    else:
        # The point that the line is drawn through stays in view, so it must be near the data.
        upright = [s for s in panel.series if place_axis(panel, s) is panel.x and s.mark != "pie"]
        at = [x for series in upright for x in positions(series.data.place, panel.x)] or [0.0]
        x = 0.0 if min(at) <= (max(at) - min(at)) / 4 and max(at) >= 0 else min(at)
        script.add(call(f"{ax}.axline", (x, line.value + line.slope * x), slope=line.slope, **look, label=label))


def note(script: Script, owner: str, words: Note, background: str | None, *, solid: bool = False) -> None:
    """A note on the axes or on the figure that `owner` names."""
    script.add(
        call(
            f"{owner}.text2D" if solid else f"{owner}.text",
            words.x,
            words.y,
            plain(words.text),
            transform=None if owner == "fig" else Raw(f"{owner}.transAxes"),
            ha="center",
            va="center",
            color=words.colour or ("white" if is_dark(background) else None),
            rotation=words.rotation or None,
        )
    )


def colour_bar(scene: Scene) -> None:
    script, panel, ax, bar = scene.script, scene.panel, scene.ax, scene.panel.colour_bar
    if not bar:
        return
    mappable: Any = Raw(scene.mappable)
    if not mappable:
        known = [colour_map(series) for series in panel.series if series.colour_map]
        mappable = call("ScalarMappable", call("Normalize", *bar.limits or (0, 1)), cmap=known[0] if known else None)
    where: dict[str, Any] = {"ax": Raw(ax)}
    if scene.inset:
        where = {"cax": call(f"{ax}.inset_axes", [0, -0.3, 1, 0.06] if bar.lying else [1.04, 0, 0.05, 1])}
    elif (not bar.lying and panel.projection != "cartesian") or (panel.y2 and not bar.lying):
        where["pad"] = 0.15
    dark = is_dark(scene.figure.background)
    orientation = "horizontal" if bar.lying else None
    label = None if dark else plain(bar.label) or None
    script.add(call("fig.colorbar", mappable, **where, orientation=orientation, label=label), "colorbar" * dark)
    if dark:
        script.add(call("colorbar.set_label", plain(bar.label), color="white"))
        script.add(call("colorbar.ax.tick_params", colors="white"))
    if panel.y2 and not scene.inset:
        script.add(f"{scene.twin}.set_subplotspec({ax}.get_subplotspec())")


def legend(scene: Scene) -> None:
    panel, chosen = scene.panel, scene.panel.legend
    if not chosen or not scene.named:
        return
    handles = None
    if panel.y2 and scene.named != {scene.twin}:
        both = " + ".join(f"{ax}.get_legend_handles_labels()[0]" for ax in (scene.ax, scene.twin) if ax in scene.named)
        scene.script.add(both, "handles")
        handles = Raw("handles")
    where: dict[str, Any] = {"loc": chosen.position}
    if chosen.position in _OUTSIDE:
        side, anchor = _OUTSIDE[chosen.position]
        where = {"loc": side, "bbox_to_anchor": anchor, "borderaxespad": _clearance(scene, chosen.position) or None}
    elif chosen.position == "best" and sum(series.data.length for series in panel.series) < _MANY_ROWS:
        where = {}
    contents = _contents(chosen, scene.entries())
    if scene.legend_call:
        where = {"loc": "best"} | where | contents | {"title": contents["title"] or ""}
        scene.script.add(call(scene.legend_call, Raw(scene.ax), **where))
        return
    # The second axes are drawn over the first.
    owner = scene.twin if panel.y2 else scene.ax
    scene.script.add(call(f"{owner}.legend", handles=handles, **where, **contents))


def _contents(chosen: Legend, entries: list[str]) -> dict[str, Any]:
    columns = columns_of(chosen, entries)
    return {"title": plain(chosen.title) or None, "ncols": columns if columns > 1 else None}


def _clearance(scene: Scene, side: str) -> float:
    """The room that ticks and labels take on one side of the axes, in font sizes."""
    panel = scene.panel
    if all(series.mark == "pie" for series in panel.series):
        return 0
    if panel.projection != "cartesian":
        return 0 if side == "above" else 3
    axis = {"below": panel.x, "left": panel.y, "right": panel.y2}.get(side)
    room = 0.0
    if axis:
        length = 0.6 * max(map(len, axis.categories), default=5)
        turn = math.radians(axis.rotation + 90 * (side != "below"))
        room = 1 + axis.show_ticks * (length * abs(math.sin(turn)) + abs(math.cos(turn))) + 1.6 * bool(axis.label)
    if panel.colour_bar and side == ("below" if panel.colour_bar.lying else "right"):
        room += 8
    return round(room, 1)


def figure_legend(scenes: list[Scene], size: tuple[float, float]) -> tuple[float, ...] | None:
    """Writes the legend that the panels share. Returns the part of the figure that it leaves them, if not all."""
    script, figure = scenes[0].script, scenes[0].figure
    chosen = figure.legend
    if not chosen or not any(scene.named for scene in scenes):
        return None
    entries = list(dict.fromkeys(name for scene in scenes for name in scene.entries()))
    contents = _contents(chosen, entries)
    columns = contents["ncols"] or 1
    side = "right" if chosen.position == "best" else chosen.position
    height = (_LINE * (math.ceil(len(entries) / columns) + bool(chosen.title)) + 0.15) / size[1]
    longest = max(map(len, [*entries, chosen.title]))
    width = (columns * (_CHARACTER * longest + 0.6) + 0.1) / size[0]
    height, width = round(min(height, 0.4), 2), round(min(width, 0.4), 2)
    location, rect = {
        "above": ("upper center", (0, 0, 1, 1 - height)),
        "below": ("lower center", (0, height, 1, 1)),
        "right": ("center right", (0, 0, 1 - width, 1)),
        "left": ("center left", (width, 0, 1, 1)),
    }.get(side, (side, None))
    anchor = (0.5, round(1 - 0.33 / size[1], 2)) if side == "above" and figure.title else None
    arguments: list[Raw] = []
    if len(scenes) > 1:
        script.remark("One entry for each name, whichever panels have it.")
        script.add("[handle for ax in fig.axes for handle in ax.get_legend_handles_labels()[0]]", "handles")
        script.add("{handle.get_label(): handle for handle in handles}", "handles")
        arguments = [Raw("handles.values()"), Raw("handles.keys()")]
    script.add(call("fig.legend", *arguments, loc=location, bbox_to_anchor=anchor, **contents))
    return rect
