"""The grid that a scene's plot areas stand in."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.plot_areas import find_areas, find_colour_bars
from plot2api_jax.reading.scene import Scene


@dataclasses.dataclass(eq=False)
class Frame:
    """A plot area, and its cells in the grid or the frame that it is inset in."""

    box: Box
    rows: range = range(1)
    columns: range = range(1)
    parent: Frame | None = None


def find_frames(scene: Scene) -> tuple[list[Frame], list[Box]]:
    """The plot areas in reading order, with insets last; and the colour bars. If none is seen, the scene is one."""
    areas = find_areas(scene)
    bars = find_colour_bars(scene, areas)
    frames: list[Frame] = []
    for box in (area for area in areas if area not in bars):
        if frames and box.area < 0.035 * frames[0].box.area:
            break
        parent = next((frame for frame in frames if frame.box.shared(box) > 0.7 * box.area), None)
        if not any(frame.box.shared(box) > 0.7 * frame.box.area for frame in frames):
            frames.append(Frame(box, parent=parent and (parent.parent or parent)))
    frames = frames or [Frame(scene.box.grown(-0.08 * scene.box.width, -0.08 * scene.box.height))]
    main = [frame for frame in frames if not frame.parent]
    rows, columns = _cells([(f.box.top, f.box.bottom) for f in main]), _cells([(f.box.left, f.box.right) for f in main])
    taken: set[tuple[int, int]] = set()
    for frame, down, across in zip(main, rows, columns, strict=True):
        cells = {(row, column) for row in down for column in across}
        if cells & taken:
            frames = [other for other in frames if frame not in (other, other.parent)]
        frame.rows, frame.columns = down, across
        taken |= cells
    return sorted(frames, key=lambda frame: (bool(frame.parent), frame.rows.start, frame.columns.start)), bars


def _cells(spans: Sequence[tuple[float, float]]) -> list[range]:
    """The tracks are the narrowest spans that do not overlap, and each span covers some of them."""

    def covers(span: tuple[float, float], track: tuple[float, float]) -> float:
        return (min(span[1], track[1]) - max(span[0], track[0])) / (track[1] - track[0])

    tracks: list[tuple[float, float]] = []
    for span in sorted(spans, key=lambda span: span[1] - span[0]):
        if all(covers(span, track) < 0.3 for track in tracks):
            tracks.append(span)
    tracks.sort()
    covered = [[i for i, track in enumerate(tracks) if covers(span, track) >= 0.3] for span in spans]
    return [range(each[0], each[-1] + 1) for each in covered]


def territory(frame: Frame, frames: Sequence[Frame], scene: Scene) -> Box:
    """A panel with its words: a margin around its plot area that stops short of its neighbours."""
    box = frame.box
    left, top, right, bottom = box.grown(0.25 * box.width + 8 * scene.cell, 0.25 * box.height + 8 * scene.cell)
    for other in (other.box for other in frames if other is not frame and not other.parent):
        across, down = box.gaps(other)
        # Tick labels are to the left and below, so most of a gap belongs to the panel on its right, or above it.
        if down < 0 <= across:
            left, right = (
                (max(left, other.right + 0.15 * across), right)
                if other.x < box.x
                else (left, min(right, box.right + 0.15 * across))
            )
        elif across < 0 <= down:
            top, bottom = (
                (max(top, box.top - 0.4 * down), bottom)
                if other.y < box.y
                else (top, min(bottom, box.bottom + 0.6 * down))
            )
    return Box(*np.clip((left, top, right, bottom), 0, scene.box[2:] * 2).tolist())
