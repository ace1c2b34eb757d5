"""What every generator returns."""

from typing import NamedTuple

from PIL import Image


class Drawing(NamedTuple):
    """An RGB picture and the sorted labels of the calls that are visible in it."""

    image: Image.Image
    labels: tuple[str, ...]
