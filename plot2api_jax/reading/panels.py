"""Where a scene's plot areas are, and the grid that they stand in."""

import dataclasses
from collections.abc import Sequence

import cv2
import numpy as np

from plot2api_jax.reading.boxes import Box, blobs
from plot2api_jax.reading.colours import apart
from plot2api_jax.reading.scene import Scene

MOST_PANELS = 36


@dataclasses.dataclass(eq=False)
class Frame:
    """A plot area, and its cells in the grid or the frame that it is inset in."""

    box: Box
    rows: range = range(1)
    columns: range = range(1)
    parent: "Frame | None" = None


def find_frames(scene: Scene) -> list[Frame]:
    """In reading order, with insets last. A scene in which none is seen is one plot area."""
    inner = (scene.mask("axes") > 0.5) & (scene.mask("frame") < 0.3)
    side = 2 * round(scene.cell) + 1
    inner = cv2.morphologyEx(inner.astype(np.uint8), cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    found = sorted(blobs(inner > 0, 0.004 * scene.box.area), key=lambda blob: -blob[0].area)[:MOST_PANELS]
    frames: list[Frame] = []
    for box, chosen in found:
        box = _bulk(box, chosen).grown(0.5 * scene.cell)
        if frames and box.area < 0.035 * frames[0].box.area:
            break
        parent = next((frame for frame in frames if frame.box.shared(box) > 0.7 * box.area), None)
        frames.append(Frame(_snapped(scene, box), parent=parent and (parent.parent or parent)))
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
    return sorted(frames, key=lambda frame: (bool(frame.parent), frame.rows.start, frame.columns.start))


def _bulk(box: Box, chosen: np.ndarray) -> Box:
    """The box without what sticks out of it."""
    rows, columns = (np.flatnonzero(share > 0.35 * share.max()) for share in (chosen.mean(1), chosen.mean(0)))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1).moved(box.left, box.top)


def _snapped(scene: Scene, box: Box) -> Box:
    """Moves each side onto the spine, or the change of background, that lies near it."""
    edges, reach = list(box), round(1.6 * scene.cell)
    for side in range(4) if not scene.sketched else ():
        pixels, along = (scene.pixels, box) if side % 2 else (scene.pixels.transpose(1, 0, 2), box.turned())
        first = max(round(edges[side]) - reach, 0)
        band = pixels[first : round(edges[side]) + reach, along.slices[1]][:, ::3]
        if len(band) > 2:
            change = np.percentile(apart(band[1:], band[:-1]), 40, axis=1)
            if change.max() > 8:
                strong = np.flatnonzero(change > 0.4 * change.max())
                strong = strong[np.abs(strong - change.argmax()) <= 4]
                edges[side] = first + 1 + float(strong[0] + strong[-1]) / 2
    left, top, right, bottom = np.clip(edges, 0, scene.box[2:] * 2).tolist()
    return Box(round(left), round(top), round(right), round(bottom))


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
