"""A picture to a description, in two steps: where its panels are, and then what they hold."""

import dataclasses
from collections.abc import Sequence

import numpy as np
from PIL import Image

from plot2api_jax import images
from plot2api_jax.figure import Axis, ColourBar, Figure, Mark, Panel
from plot2api_jax.figure.samples import sample_panels
from plot2api_jax.figure.traits import Trait
from plot2api_jax.reading import axes, colours, contents, furniture, ocr
from plot2api_jax.reading.failing import or_without
from plot2api_jax.reading.layout import Layout
from plot2api_jax.reading.legends import find_legends
from plot2api_jax.reading.marks.points import PIXELS_PER_POINT
from plot2api_jax.reading.panels import Frame
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scene import Scene
from plot2api_jax.reading.surroundings import Surround, surround
from plot2api_jax.reading.words import Word, given_words, read_words

_INK_POINTS = 7.7  # the height of a line of ink at a library's usual size of type


def find_words(layout: Layout, picture: Image.Image) -> list[Word]:
    """It needs no names, so it may run beside the adapter."""
    given = images.words_of(picture)
    scene = layout.scene
    with or_without("the words"):
        return (
            given_words(scene, given)
            if len(given) > 2
            else read_words(scene, ocr.detect(scene.pixels, scene.lettering))
        )
    return []


def read_figure(layout: Layout, words: Sequence[Word], samples: Sequence[Panel]) -> Figure:
    """`samples` has, for each of the layout's panels, what its names draw. It stands in for what cannot be read."""
    with or_without("the figure"):
        return _figure(layout, words, samples)
    return Figure(
        panels=[
            _in_cell(sample.model_copy(deep=True), frame) for sample, frame in zip(samples, layout.panels, strict=True)
        ]
    )


def _in_cell(panel: Panel, frame: Frame) -> Panel:
    panel.row, panel.row_span = frame.rows.start, len(frame.rows)
    panel.column, panel.column_span = frame.columns.start, len(frame.columns)
    return panel


def _figure(layout: Layout, words: Sequence[Word], samples: Sequence[Panel]) -> Figure:
    scene, frames = layout.scene, layout.frames
    words = [dataclasses.replace(word) for word in words]
    keys = find_legends(scene, words)
    own, whole = surround(layout, words, keys)
    plots = {frame: _plot(scene, frame, frames, own, whole) for frame in frames}
    shared_x, shared_y = _share_scales(layout.panels, plots, "across"), _share_scales(layout.panels, plots, "down")
    panels: dict[Frame, Panel] = {}
    for frame in frames:
        sample = samples[layout.panels.index(frame.parent or frame)]
        # Panels mostly agree, and error bars in a small one are easy to miss.
        usual = {"errors"} if sum("errors" in _named(each) for each in samples) >= len(samples) / 2 else set()
        plots[frame].named = _named(sample) | usual
        panels[frame] = panel = _panel(plots[frame], own[frame], Panel() if frame.parent else sample)
        if frame.parent and panel.series:
            host, box = frame.parent.box, frame.box
            place = ((box.left - host.left) / host.width, (host.bottom - box.bottom) / host.height)
            panel.box = tuple(np.round([*place, box.width / host.width, box.height / host.height], 2).tolist())
            panels[frame.parent].insets.append(panel)
    figure = Figure(panels=[_in_cell(panels[frame], frame) for frame in layout.panels], size=_size(scene, words))
    figure.share_x, figure.share_y = shared_x, shared_y
    figure.widths = _proportions([(frame.columns, frame.box.width) for frame in layout.panels])
    figure.heights = _proportions([(frame.rows, frame.box.height) for frame in layout.panels])
    figure.title = title.text if (title := whole.take("title")) else ""
    if whole.keys:
        figure.legend = furniture.legend(whole.keys, whole.box)
    if colours.apart(scene.paper, np.full(3, 255)) > 12:
        figure.background = colours.code(scene.paper)
    return figure


def _named(sample: Panel) -> set[str]:
    found: set[str] = {sample.projection, *(series.mark for series in sample.series)}
    found |= {"lying" if series.lying else "upright" for series in sample.series if series.mark == "bar"}
    return found | {
        "errors" for series in sample.series if series.data.low and series.mark in ("bar", "line", "point", "interval")
    }


def _plot(scene: Scene, frame: Frame, frames: Sequence[Frame], own: dict[Frame, Surround], whole: Surround) -> Plot:
    mine = own[frame]
    keys = mine.keys or whole.keys or [key for other in own.values() for key in other.keys]
    every_key = [key for other in (*own.values(), whole) for key in other.keys]
    covered = [other.box.grown(2) for other in frames if other.parent is frame]
    covered += [
        entry.box._replace(left=entry.box.left - 4.5 * entry.size).grown(0.3 * entry.size)
        for key in every_key
        for entry in key.entries
        if entry.key != "label"
    ]
    round_plot = max(scene.mask(part, frame.box).mean() for part in ("wedge", "polar")) > 0.3
    across, down, second = (
        axes.read_scale(scene, Surround(mine.box) if round_plot else mine, role)
        for role in ("x_tick", "y_tick", "y2_tick")
    )
    if not down.places:  # an axis on the right alone is the first
        down, second = second, down
        mine["y_label"].extend(mine.words.pop("y2_label", []))
    plot = Plot(scene, frame.box, across, down, [word for words in mine.words.values() for word in words], [], covered)
    plot.entries = [dataclasses.replace(entry) for key in keys for entry in key.entries]
    if second.numbered and down.numbered:
        plot.second, plot.second_colour = (
            second,
            np.median([w.colour for w in mine["y2_label"] or mine["y2_tick"]], axis=0),
        )
    bar = mine.bar or next((other.bar for other in own.values() if other.bar), None)
    plot.shades = axes.read_shades(scene, dataclasses.replace(bar)) if bar else None
    return plot


def _share_scales(frames: Sequence[Frame], plots: dict[Frame, Plot], side: str) -> bool:
    """A panel without tick labels takes those of its row or column. Returns whether all then have the same."""
    track, borrowed = "columns" if side == "across" else "rows", False
    for frame in frames:
        scale = getattr(plots[frame], side)
        others = [getattr(plots[other], side) for other in frames if getattr(other, track) == getattr(frame, track)]
        lender = next(
            (
                other
                for other in others
                if len(other.places) > 1 and other.shown and abs(other.length - scale.length) < 6
            ),
            None,
        )
        if lender and len(scale.places) <= lender.numbered:  # a lone word is no scale
            setattr(plots[frame], side, dataclasses.replace(lender, shown=False))
            borrowed = True
    scales = [getattr(plots[frame], side) for frame in frames]
    alike = all(scale.kind == scales[0].kind and scale.names == scales[0].names for scale in scales)
    for scale in scales if borrowed and alike else ():
        scale.shown = True  # sharing hides the inner labels
    return borrowed and alike


def _marks(plot: Plot) -> Panel:
    with or_without("the marks of a panel"):
        panel = Panel()
        contents.read_into(panel, plot)
        return panel
    return Panel()


def _panel(plot: Plot, own: Surround, sample: Panel) -> Panel:
    panel = _marks(plot)
    if not panel.series:
        if panel.projection == "3d" != sample.projection:
            mark: Mark = "point" if "point" in plot.named else "line" if "line" in plot.named else "surface"
            sample = sample_panels([Trait(mark=mark), Trait(projection="3d")])[0]
        panel = sample.model_copy(deep=True)
        for axis in filter(None, (panel.x, panel.y, panel.z)):
            axis.label = ""
        for series in panel.series:
            series.name = ""
    elif panel.projection == "cartesian" and panel.series[0].mark not in ("pie", "map"):
        panel.x, panel.y = plot.across.axis(upright=False), plot.down.axis(upright=True)
        if plot.second and any(series.second_axis for series in panel.series):
            panel.y2 = plot.second.axis(upright=True)
        if panel.series[0].mark != "heatmap":
            furniture.dress(panel, plot)
    _add_words(panel, plot, own)
    return panel


def _add_words(panel: Panel, plot: Plot, own: Surround) -> None:
    panel.title = title.text if (title := own.take("title")) else ""
    if panel.projection == "3d":
        _label_space(panel, plot)
    for role, axis in {"x_label": panel.x, "y_label": panel.y, "y2_label": panel.y2}.items():
        if axis and (word := own.take(role)):
            axis.label = word.text
            axis.colour = colours.code(word.colour) if np.ptp(word.colour) > 60 and panel.y2 else None
    entries = [entry for entry in plot.entries if not entry.used]
    if own.keys:
        # Names that no colour matched go to the series without one, in order.
        for series, entry in zip(
            (s for s in panel.series if not s.name and s.mark not in ("pie", "band", "heatmap")), entries, strict=False
        ):
            series.name = entry.name
    named = any(series.name or series.mark == "pie" for series in panel.series) or any(r.name for r in panel.references)
    panel.legend = furniture.legend(own.keys, plot.box) if own.keys and named else None
    if own.bar and plot.shades and any(series.colour_map or series.origin == "sample" for series in panel.series):
        scale, label = plot.shades.scale, own.bar.take("y_label") or own.bar.take("x_label")
        measured = scale.numbered and panel.series[0].origin != "sample"
        limits = scale.axis(upright=False).limits if measured else None
        panel.colour_bar = ColourBar(
            label=label.text if label else "", limits=limits, lying=own.bar.box.width > own.bar.box.height
        )
    elif panel.series and panel.series[0].origin == "sample":
        panel.colour_bar = None
    loose = [word for word in plot.words if "tick" not in word.role and word.role != "offset"]
    # Beyond the axes, only a short caption is the chart's; the rest is a page's prose or small print.
    reach = plot.box.grown(0.25 * plot.box.width, 0.35 * plot.box.height)
    near = [w for w in loose if (reach if len(w.text) <= 26 else plot.box).holds(w.box.x, w.box.y)]
    panel.notes = furniture.notes(near, plot.box, plot.paper)


def _label_space(panel: Panel, plot: Plot) -> None:
    """The labels of 3D axes stand around the foot of the box and up its right side."""
    panel.z = panel.z or Axis()
    free = [
        word
        for word in plot.words
        if not word.used and sum(letter.isalpha() for letter in word.text) > len(word.text) / 2
    ]
    labels = sorted(sorted(free, key=lambda word: -len(word.text))[:3], key=lambda word: word.box.x)
    for axis, word in zip((panel.x, panel.y, panel.z), labels, strict=False):
        axis.label = word.text
    for word in plot.words:
        word.used = True


def _size(scene: Scene, words: Sequence[Word]) -> tuple[float, float]:
    """In inches: so large that words at a library's usual size take as much of it as they do of the picture."""
    sizes = [word.size for word in words if "tick" in word.role]
    per_inch = 72 * (np.percentile(sizes, 30) / _INK_POINTS if sizes and not scene.sketched else PIXELS_PER_POINT)
    size = np.array(scene.box[2:]) / per_inch
    size *= np.clip(np.sqrt(size.prod()), 4.6, 11) / np.sqrt(size.prod())
    size[0] = max(size[0], 1 + 0.1 * max((len(word.text) for word in words if word.role == "title"), default=0))
    width, height = np.clip(np.round(size * 2) / 2, 2, 24).tolist()
    return width, height


def _proportions(spans: Sequence[tuple[range, float]]) -> list[float]:
    lengths = {cells.start: length for cells, length in spans if len(cells) == 1}
    found = np.array([lengths[cell] for cell in sorted(lengths)])
    return np.round(found / found.min(), 1).tolist() if len(found) and found.max() > 1.25 * found.min() else []
