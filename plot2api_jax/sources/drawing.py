"""What every generator returns."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float
from PIL import Image


class Shape(NamedTuple):
    """Where one of `figure.parts.PARTS` lies, in the picture's pixels from its top left.

    It is a filled polygon if `width` is 0, and else a stroke of that width; a stroke of one point is a disc.
    Give only the bodies: `frame`, `edge` and `centre` follow from them.
    """

    part: str
    points: Float[np.ndarray, "points 2"]
    width: float = 0.0


class Drawing(NamedTuple):
    """An RGB picture, the sorted labels of the calls that are visible in it and, on request, its parts."""

    image: Image.Image
    labels: tuple[str, ...]
    shapes: tuple[Shape, ...] = ()
