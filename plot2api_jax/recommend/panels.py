"""Finds the panels of a figure from its gaps and frames."""

from PIL import Image

PixelBox = tuple[int, int, int, int]


def find_panels(picture: Image.Image) -> list[PixelBox]:
    return []
