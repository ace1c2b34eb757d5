"""Where a picture's panels are. This much of reading is needed for names too, so it leaves the words alone."""

import dataclasses
import math

from PIL import Image

from plot2api_jax.reading import segmenter
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.failing import or_without
from plot2api_jax.reading.panels import Frame, find_frames, territory
from plot2api_jax.reading.scene import Scene, Segment, look_at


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


def survey(picture: Image.Image, segment: Segment = segmenter.segment) -> Layout:
    scene = look_at(picture, segment)
    with or_without("the panels"):
        return Layout(scene, *find_frames(scene))
    return Layout(scene, [Frame(scene.box)], [])
