"""A panel's scales, ticks, titles, grid and frame."""

import math
from typing import Any

from plot2api_jax.figure.description import Axis
from plot2api_jax.writers.literals import WIDTH, Raw, call, number
from plot2api_jax.writers.matplotlib.looks import number_format
from plot2api_jax.writers.matplotlib.scene import Scene
from plot2api_jax.writers.matplotlib.script import plain
from plot2api_jax.writers.places import iso, place_axis, positions, value_axis
from plot2api_jax.writers.shades import is_dark

# From how many days on matplotlib ticks years, months, days and minutes.
_DATE_FORMATS = ((1830, None), (155, "%b\n%Y"), (5, "%d %b\n%Y"), (0.01, "%H:%M\n%d %b"))
_ENDS = {"x": "bottom", "y": "left", "z": "left"}


def position(scene: Scene, axis: Axis, value: float) -> Any:
    """A number of the description, as a call on this axis takes it."""
    if axis.scale == "date" and -350_000 < value < 2_500_000:
        return Raw(str(call("np.datetime64", iso(value))))
    if scene.polar and axis is scene.panel.x:
        degrees = 360 * value / len(axis.categories) if axis.scale == "category" else value
        return Raw(f"np.radians({number(degrees)})")
    return value


def dress(scene: Scene) -> None:
    panel, script, ax = scene.panel, scene.script, scene.ax
    ink = "white" if is_dark(scene.figure.background) else None
    bare = bool(panel.series) and all(series.mark == "pie" for series in panel.series)
    settings: dict[str, Any] = {}
    if panel.title:
        over = panel.legend and panel.legend.position == "above" and scene.named
        pad = 14 + 17 * legend_rows(scene) if over else None
        if ink or pad:
            script.add(call(f"{ax}.set_title", plain(panel.title), pad=pad, color=ink))
        else:
            settings["title"] = plain(panel.title)
    later: list[Any] = []
    for letter, axis in (("x", panel.x), ("y", panel.y), ("z", panel.z if scene.solid else None)):
        if axis and bare:
            settings[f"{letter}label"] = plain(axis.label) or None
        elif axis:
            settings |= _axis(scene, ax, letter, axis, later)
    if scene.polar:
        settings["theta_offset"] = Raw(f"np.radians({number(panel.start_angle)})") if panel.start_angle else None
        settings["theta_direction"] = -1 if panel.clockwise else None
    if not bare:
        background = panel.background or (scene.figure.background if ink else None)
        settings["facecolor"] = None if background == "#ffffff" else background
        settings["axisbelow"] = True if panel.grid != "none" and _has_patches(scene) else None
    _apply(scene, ax, settings, later)
    if panel.y2 and not bare:
        later = []
        _apply(scene, scene.twin, _axis(scene, scene.twin, "y", panel.y2, later), later)
    if not bare:
        _grid(scene)
        _frame(scene, ink)


def legend_rows(scene: Scene) -> int:
    legend = scene.panel.legend
    assert legend
    return math.ceil(len(scene.entries()) / columns_of(legend, scene.entries())) + bool(legend.title)


def columns_of(legend: Any, entries: list[str]) -> int:
    """A legend above or below its axes runs in a row, unless it has more than one column already."""
    lies = legend.position in ("above", "below") and legend.columns == 1
    return max(1, min(len(entries), 60 // (max(map(len, entries), default=0) + 6))) if lies else legend.columns


def _has_patches(scene: Scene) -> bool:
    return any(series.mark not in ("line", "step") for series in scene.panel.series)


def _apply(scene: Scene, ax: str, settings: dict[str, Any], later: list[Any]) -> None:
    """One `set` if it fits a line; otherwise the words get their own."""
    settings = {key: value for key, value in settings.items() if value is not None}
    calls = [settings]
    if len(str(call(f"{ax}.set", **settings))) > WIDTH:
        words = {key: value for key, value in settings.items() if key == "title" or key.endswith("label")}
        calls = [words, {key: value for key, value in settings.items() if key not in words}]
    for keywords in filter(None, calls):
        scene.script.add(call(f"{ax}.set", **keywords))
    for statement in later:
        scene.script.add(statement)


def _axis(scene: Scene, ax: str, letter: str, axis: Axis, later: list[Any]) -> dict[str, Any]:
    """The keywords of `set` for one axis. What cannot be set so is added to `later`."""
    angular = scene.polar and letter == "x"
    ink = "white" if is_dark(scene.figure.background) else None
    found: dict[str, Any] = {}
    if axis.label and (axis.colour or ink):
        later.append(call(f"{ax}.set_{letter}label", plain(axis.label), color=axis.colour or ink))
    elif axis.label or ax in scene.mislabelled:
        found[f"{letter}label"] = plain(axis.label)
    if axis.scale == "log" and not angular:
        found[f"{letter}scale"] = "log"
    if axis.show_ticks:
        found |= _ticks(scene, ax, letter, axis, later)
    if axis.limits and not (angular and axis.scale == "category"):
        found[f"{letter}lim"] = tuple(position(scene, axis, end) for end in axis.limits)
    elif axis.scale == "category" and not angular:
        if not scene.panel.series:
            ends = (-0.5, len(axis.categories) - 0.5)
            found[f"{letter}lim"] = ends[::-1] if letter == "y" else ends
        elif letter == "y" and scene.panel.projection == "cartesian" and not scene.top_down:
            later.append(f"{ax}.yaxis.set_inverted(True)")
    elif _has_labels_at_ends(scene, axis):
        found[f"{letter}margin"] = 0.15 if letter == "x" else 0.1
    look: dict[str, Any] = {"colors": ink, "labelcolor": axis.colour if scene.panel.y2 and letter == "y" else None}
    if not axis.show_ticks and axis.scale != "log" and scene.panel.grid not in (letter, "both"):
        found[f"{letter}ticks"] = []
    elif not axis.show_ticks:
        end = "right" if axis is scene.panel.y2 else _ENDS[letter]
        look = {"which": "both" if axis.scale == "log" else None, "length": 0, f"label{end}": False}
    elif letter == "x" and 0 < abs(axis.rotation) < 80 and scene.panel.projection == "cartesian":
        side = "right" if axis.rotation > 0 else "left"
        later.append(call("plt.setp", Raw(f"{ax}.get_xticklabels()"), rotation=axis.rotation, ha=side))
    else:
        look["labelrotation"] = axis.rotation or None
    if any(value is not None for value in look.values()):
        later.append(call(f"{ax}.tick_params", axis=letter, **look))
    return found


def _has_labels_at_ends(scene: Scene, axis: Axis) -> bool:
    labelled = (s for s in scene.panel.series if s.value_format or s.data.label)
    marks = ("bar", "histogram", "line", "point", "stem")
    flat = scene.panel.projection == "cartesian"
    return flat and any(s.mark in marks and not s.stacked and value_axis(scene.panel, s) is axis for s in labelled)


def _ticks(scene: Scene, ax: str, letter: str, axis: Axis, later: list[Any]) -> dict[str, Any]:
    angular = scene.polar and letter == "x"
    if axis.scale == "category":
        if scene.native(axis) or (scene.ax, letter) in scene.ticked:
            return {}
        names = scene.categories(axis)
        at = Raw(f"range(len({names}))")
        if angular or scene.has_index(axis):
            at, value = scene.index(axis)
            if value:
                scene.script.add(value, at)
        return {f"{letter}ticks": at, f"{letter}ticklabels": names}
    found: dict[str, Any] = {}
    if axis.ticks:
        ticks = [position(scene, axis, tick) for tick in axis.ticks]
        found[f"{letter}ticks"] = Raw(str(call("np.radians", axis.ticks))) if angular else ticks
    setter = f"{ax}.{letter}axis.set_major_formatter"
    if axis.scale == "date":
        if not scene.native(axis):
            scene.script.add(f"{ax}.{letter}axis.axis_date()")
        if letter == "x" and not axis.rotation and (short := _date_format(scene, axis)):
            later.append(call(setter, call("mdates.DateFormatter", short)))
    elif axis.tick_format and not angular:
        later.append(call(setter, number_format(axis.tick_format, "x")))
    elif axis.scale == "log" and any(math.log10(tick) % 1 for tick in axis.ticks):
        later.append(call(setter, Raw("ScalarFormatter()") if axis.ticks[0] >= 1 else "{x:g}"))
    if axis.scale == "log" and (axis.ticks or axis.tick_format):
        later.append(call(f"{ax}.tick_params", axis=letter, which="minor", **_no_labels(letter)))
    return found


def _date_format(scene: Scene, axis: Axis) -> str | None:
    """Two short lines for each tick, where matplotlib's own dates would run into each other."""
    places = [s.data.place for s in scene.panel.series if place_axis(scene.panel, s) is axis and s.mark != "pie"]
    days = axis.limits or [day for column in places for day in positions(column, axis)] or [0]
    return next((short for least, short in _DATE_FORMATS if max(days) - min(days) >= least), None)


def _no_labels(letter: str) -> dict[str, bool]:
    return {"labelbottom": False} if letter == "x" else {"labelleft": False, "labelright": False}


def _grid(scene: Scene) -> None:
    grid, flat = scene.panel.grid, scene.panel.projection == "cartesian"
    if flat and grid != "none":
        scene.script.add(call(f"{scene.ax}.grid", axis=None if grid == "both" else grid, alpha=0.4))
    # Polar and 3D axes start with a grid.
    elif not flat and grid == "none":
        scene.script.add(call(f"{scene.ax}.grid", False))
    elif scene.polar and grid != "both":
        scene.script.add(call(f"{scene.ax}.grid", False, axis="y" if grid == "x" else "x"))


def _frame(scene: Scene, ink: str | None) -> None:
    panel = scene.panel
    if scene.solid or (scene.polar and panel.frame == "open"):
        return
    for ax in [scene.ax, scene.twin] if panel.y2 else [scene.ax]:
        if panel.frame != "box":
            sides = ":" if panel.frame == "none" else '"top"' if panel.y2 else '["top", "right"]'
            scene.script.add(f"{ax}.spines[{sides}].set_visible(False)")
        if ink and panel.frame != "none":
            scene.script.add(call(f"{ax}.spines[:].set_color", ink))
