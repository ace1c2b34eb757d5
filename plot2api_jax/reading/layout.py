"""Where a picture's panels are. This much of reading is needed for names too, so it leaves the words alone."""

import dataclasses
import math

import numpy as np

from plot2api_jax.reading.boxes import Box, blobs, bulk
from plot2api_jax.reading.failing import or_without
from plot2api_jax.reading.panels import Frame, find_frames, territory
from plot2api_jax.reading.scene import Scene, look_again

_FAINTEST, _WALL = 0.35, 0.2  # chances, of a plot area and of a wall; both below those that `find_areas` acts on
_SPECK, _LEAST_AREA = 0.002, 0.2  # of the scene
_RIM = 6  # cells, too few for a panel


@dataclasses.dataclass
class Layout:
    scene: Scene
    frames: list[Frame]
    colour_bars: list[Box]

    @property
    def panels(self) -> list[Frame]:
        """The frames that are not insets, in reading order."""
        return [frame for frame in self.frames if not frame.parent]

    def boxes(self) -> list[tuple[int, ...]]:
        """Each panel with its words, in the picture's pixels."""
        boxes = (self.scene.in_picture(territory(frame, self.frames, self.scene)) for frame in self.panels)
        return [(*map(math.floor, box[:2]), *(math.ceil(edge - 1e-6) for edge in box[2:])) for box in boxes]


def shows_one_plot(glance: Scene) -> bool:
    """Whether the masks plainly show one large plot area with no wall in it. False means that `lay_out` must tell."""
    axes = glance.coarse("axes")
    patches = blobs(axes > _FAINTEST, _SPECK * axes.size)
    if len(patches) != 1:
        return False
    area = bulk(*patches[0])
    if area.area < max(_LEAST_AREA * axes.size, 0.9 * patches[0][1].sum()) or min(area.width, area.height) <= 2 * _RIM:
        return False
    walls = np.maximum(glance.coarse("frame"), 1 - axes)[area.grown(-_RIM).slices]
    return bool(max(walls.mean(0).max(), walls.mean(1).max()) < _WALL)


def lay_out(glance: Scene) -> Layout:
    scene = look_again(glance)
    with or_without("the panels"):
        return Layout(scene, *find_frames(scene))
    return Layout(scene, [Frame(scene.box)], [])
