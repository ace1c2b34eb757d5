"""Finds the panels of a figure from its gaps and frames.

Outlines that touch make one shape. The large shapes (frames, pairs of axes, pies) are the panels' bodies, and the small
ones are labels. The figure is cut between bodies at the widest gap, so each keeps its own labels.
"""

import itertools

import numpy as np
from jaxtyping import Bool, Int, UInt8
from PIL import Image
from scipy import ndimage

PixelBox = tuple[int, int, int, int]
Boxes = Int[np.ndarray, "boxes 4"]
Grey = UInt8[np.ndarray, "height width"]
Signs = Int[np.ndarray, "height width"]
Edges = Bool[np.ndarray, "height width"]

# A figure with more is answered as a whole only: each panel costs as much as a picture.
MAX_PANELS = 16
_SIDE = 800
_NOISE = 6  # grey levels


def find_panels(picture: Image.Image) -> list[PixelBox]:
    """Boxes in reading order, or none for a single plot."""
    factor = -(-max(picture.size) // _SIDE)
    grey = np.asarray(picture.convert("L").reduce(factor))
    down, across = _changes(grey)
    edges = (down != 0) | (across != 0)
    # Labels that touch two frames join them into one shape. Long straight edges alone keep them apart.
    lines = _straight(down) | _straight(across.T).T
    frames = _bodies(lines)
    candidates = [_bodies(edges), frames] if _are_frames(frames, lines) else [_bodies(edges)]
    boxes = max((_split(bodies, edges, grey) for bodies in candidates), key=len)
    return [tuple(np.minimum(box * factor, picture.size * 2).tolist()) for box in boxes] if len(boxes) > 1 else []


def _changes(grey: Grey) -> tuple[Signs, Signs]:
    """Where it gets lighter (1) or darker (-1), downwards and across. So dark themes and shaded paper need no care."""
    values = grey.astype(np.int16)
    down, across = np.diff(values, axis=0, prepend=values[:1]), np.diff(values, axis=1, prepend=values[:, :1])
    noise = _NOISE + 3 * np.median(np.maximum(abs(down[::4, ::4]), abs(across[::4, ::4])))
    return np.sign(down) * (abs(down) > noise), np.sign(across) * (abs(across) > noise)


def _straight(signs: Signs) -> Edges:
    """Runs of one sign along a row that are longer than any in lettering."""
    length = max(15, max(signs.shape) // 30)
    whole = abs(ndimage.uniform_filter1d(signs.astype(np.float32), length, mode="constant")) > 0.8
    return ndimage.maximum_filter1d(whole, length) & (signs != 0)


def _are_frames(bodies: Boxes, lines: Edges) -> bool:
    """They are much the same size, and each has a line right along its left side and its bottom."""
    parts = [lines[top:bottom, left:right] for left, top, right, bottom in bodies]
    sizes = _sizes(bodies)
    alike = len(bodies) > 1 and (sizes.min(0) > 0.6 * sizes.max(0)).all()
    return bool(alike) and all(min(part[-10:].mean(1).max(), part[:, :10].mean(0).max()) > 0.7 for part in parts)


def _split(bodies: Boxes, edges: Edges, grey: Grey) -> list[Int[np.ndarray, " 4"]]:
    if not 2 <= len(bodies) <= MAX_PANELS or not _look_like_panels(bodies, edges):
        return []
    if all(_is_solid(body, grey) for body in bodies):
        return []
    return _cut(np.array([0, 0, *edges.shape[::-1]]), bodies, edges)


def _sizes(boxes: Boxes) -> Int[np.ndarray, "boxes 2"]:
    return boxes[:, 2:] - boxes[:, :2]


def _bodies(edges: Edges) -> Boxes:
    side = max(edges.shape)
    shapes = ndimage.find_objects(ndimage.label(edges, np.ones((3, 3)))[0])
    boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in shapes], int).reshape(-1, 4)
    boxes = _merged(boxes[_sizes(boxes).max(1) >= 0.05 * side], gap=0)
    width, height = _sizes(boxes).T
    share = width * height / (width * height).max(initial=1)
    # Colour bars and lone axes are slender. So are some panels, but then so are their neighbours.
    slender = (height > 2.5 * width) | (width > 6 * height)
    thick = (np.minimum(width, height) >= 20) & (height < 4 * width) & (width < 14 * height)
    # White grid lines cut a grey panel into cells, but are narrower than any gap between panels.
    return _merged(boxes[thick & (share >= np.where(slender, 0.5, 0.15))], gap=max(2, round(side / 200)))


def _merged(boxes: Boxes, gap: int) -> Boxes:
    """Joins boxes that are less than `gap` apart, such as a frame and all inside it."""
    done = np.empty((0, 4), int)
    for box in boxes[np.argsort(-_sizes(boxes).prod(1))]:
        while (hit := ((done[:, :2] < box[2:] + gap) & (box[:2] < done[:, 2:] + gap)).all(1)).any():
            box, done = _hull(np.vstack([done[hit], box])), done[~hit]
        done = np.vstack([done, box])
    return done


def _hull(boxes: Boxes) -> Int[np.ndarray, " 4"]:
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def _look_like_panels(bodies: Boxes, edges: Edges) -> bool:
    sizes, span = _sizes(bodies), _sizes(_hull(bodies)[None])[0]
    areas = sizes.prod(1)
    likeness = sizes.min(0) / sizes.max(0)
    one_row = bodies[:, 1].max() < bodies[:, 3].min()
    ruled_paper = (sizes >= np.array(edges.shape[::-1]) - 1).any()
    legend_beside_plot = np.sort(areas)[-2] < 0.35 * areas.max() and len(bodies) == 2
    tall = np.count_nonzero(sizes[:, 1] > 2 * sizes[:, 0]) > 1
    bars_without_axes = one_row and (likeness[1] < 0.7 or (tall and likeness.min() < 0.85))
    scattered_marks = areas.sum() < 0.3 * span.prod() or areas.sum() < 0.12 * edges.size
    return not (ruled_paper or legend_beside_plot or bars_without_axes or scattered_marks)


def _is_solid(body: Int[np.ndarray, " 4"], grey: Grey) -> bool:
    """A bar, a tile or a slice has one flat colour in its middle, which is not the paper's."""
    inset = (body[2:] - body[:2]) * 3 // 10
    (left, top), (right, bottom) = body[:2] + inset, body[2:] - inset
    middle = grey[top:bottom, left:right]
    return bool(np.ptp(middle) <= _NOISE < abs(middle.mean() - np.median(grey[0])))


def _cut(box: Int[np.ndarray, " 4"], bodies: Boxes, edges: Edges) -> list[Int[np.ndarray, " 4"]]:
    """Cuts into rows if no body is in the way, or else into columns, and then each part again."""
    for axis in (1, 0):
        ordered = bodies[np.argsort(bodies[:, axis])]
        reach = np.maximum.accumulate(ordered[:, axis + 2])
        breaks = np.flatnonzero(reach[:-1] <= ordered[1:, axis])
        if len(breaks):
            ink = edges[box[1] : box[3], box[0] : box[2]].sum(axis)
            start = box[axis]
            cuts = [reach[i] + _emptiest(ink[reach[i] - start : ordered[i + 1, axis] - start + 1]) for i in breaks]
            spans = itertools.pairwise([start, *cuts, box[axis + 2]])
            panels = []
            for span, inside in zip(spans, np.split(ordered, breaks + 1), strict=True):
                part = box.copy()
                part[axis::2] = span
                panels += _cut(part, inside, edges)
            return panels
    return [box]


def _emptiest(ink: Int[np.ndarray, " lines"]) -> int:
    """The middle of the widest run of lines with the least ink."""
    starts, ends = np.flatnonzero(np.diff(ink == ink.min(), prepend=False, append=False)).reshape(-1, 2).T
    widest = np.argmax(ends - starts)
    return int(starts[widest] + ends[widest]) // 2
