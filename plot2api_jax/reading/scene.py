"""A picture at a size for reading, with the segmenter's masks of its parts."""

import dataclasses
import functools

import cv2
import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image

from plot2api_jax.figure.parts import PARTS, WORDS, canvas_for, stretched
from plot2api_jax.images.preprocess import content_box
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.colours import Colour, apart, commonest
from plot2api_jax.reading.paper import evenly_lit, has_ruled_fills, ink_alone
from plot2api_jax.reading.segmenter import segment
from plot2api_jax.reading.tilt import straightened

Pixels = UInt8[np.ndarray, "height width 3"]
Plane = Float[np.ndarray, "height width"]

_FEWEST_PIXELS, _MOST_PIXELS = 200_000, 1_800_000


@dataclasses.dataclass
class Scene:
    """`pixels` show the `region` of a picture, without its wide margins."""

    pixels: Pixels
    masks: Float[np.ndarray, "rows columns parts"]
    region: Box
    sketched: bool = False

    @property
    def box(self) -> Box:
        return Box(0, 0, self.pixels.shape[1], self.pixels.shape[0])

    @functools.cached_property
    def cell(self) -> float:
        """The side of a mask's cell, in pixels: about how far a mask may be out."""
        return float(np.sqrt(self.box.area / np.prod(self.masks.shape[:2])))

    @functools.cached_property
    def paper(self) -> Colour:
        return commonest(self.pixels[::3, ::3][self.mask("axes")[::3, ::3] < 0.5])

    @functools.cached_property
    def lettering(self) -> Plane:
        """How likely each pixel is to be in a word."""
        return cv2.resize(sum(self.coarse(role) for role in WORDS), self.pixels.shape[1::-1])

    @functools.cached_property
    def _planes(self) -> Float[np.ndarray, "parts rows columns"]:
        return np.ascontiguousarray(self.masks.transpose(2, 0, 1))

    def coarse(self, part: str) -> Float[np.ndarray, "rows columns"]:
        return self._planes[PARTS.index(part)]

    def mask(self, part: str, box: Box | None = None) -> Plane:
        """How likely each pixel of the box, or of the whole scene, is to be in the part."""
        rows, columns = (box or self.box).slices
        down, across = self.masks.shape[0] / self.pixels.shape[0], self.masks.shape[1] / self.pixels.shape[1]
        to_cells = np.array(
            [[across, 0, (columns.start + 0.5) * across - 0.5], [0, down, (rows.start + 0.5) * down - 0.5]]
        )
        size, flags = (columns.stop - columns.start, rows.stop - rows.start), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self.coarse(part), to_cells, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def in_picture(self, box: Box) -> Box:
        scale = (self.region.width / self.box.width, self.region.height / self.box.height) * 2
        return Box(*np.multiply(box, scale).tolist()).moved(self.region.left, self.region.top)

    def from_picture(self, box: Box) -> Box:
        scale = (self.box.width / self.region.width, self.box.height / self.region.height) * 2
        return Box(*np.multiply(box.moved(-self.region.left, -self.region.top), scale).tolist())


def glance_at(picture: Image.Image) -> Scene:
    """The picture as it is, whatever its paper or its tilt."""
    whole = Box(0, 0, *picture.size)
    content = Box(*(content_box(picture) or whole))
    margin = round(0.03 * max(content.width, content.height)) + 2
    region = Box(*np.clip(content.grown(margin), 0, picture.size * 2).tolist())
    scale = float(np.sqrt(np.clip(region.area, _FEWEST_PIXELS, _MOST_PIXELS) / region.area))
    size = [int(np.clip(round(side * scale), 8, 4000)) for side in (region.width, region.height)]
    pixels = np.asarray(picture.resize((size[0], size[1]), Image.Resampling.BICUBIC, region, reducing_gap=3))
    return Scene(pixels, segment(stretched(pixels, canvas_for((size[0], size[1])))), region)


def look_again(scene: Scene) -> Scene:
    """A sketch is cleaned and a photograph straightened. For any other picture, the glance stands."""
    pixels, region = scene.pixels, scene.region
    canvas = canvas_for((pixels.shape[1], pixels.shape[0]))
    # A print has flat paper, so less doubt will do where the paper is not.
    flat = (apart(pixels[::8, ::8], commonest(pixels[::8, ::8])) < 2).mean() > 0.3
    if scene.coarse("sketch").mean() > (0.25 if flat else 0.05) and not has_ruled_fills(pixels):
        # Paper and faint pencil mislead the segmenter in other ways than cleaning does, so it looks at both.
        clean = ink_alone(pixels)
        if apart(clean[::4, ::4], pixels[::4, ::4]).mean() < 1:
            return Scene(clean, scene.masks, region, sketched=True)
        return Scene(clean, 0.35 * scene.masks + 0.65 * segment(stretched(clean, canvas)), region, sketched=True)
    framed = max(scene.coarse(part).mean() for part in ("wedge", "polar", "space")) < 0.05
    if framed and (straight := straightened(pixels)) is not None:
        pixels = evenly_lit(straight) if np.median(straight[::4, ::4]) > 110 else straight
        return Scene(pixels, segment(stretched(pixels, canvas)), region)
    return scene
