"""How large a picture may be, and which part of it a page number and a crop mean. docs/limits.md lists the values."""

import math

from plot2api_jax.errors import ImageError

MAX_BYTES = 200_000_000
MAX_PIXELS = 250_000_000
# Larger pictures are shrunk on reading, and SVG and PDF are drawn this long: small print is still legible.
MAX_SIDE = 2048

# Left, top, right, bottom: fractions of the picture if none is above 1, or else pixels.
type Box = tuple[float, float, float, float]
type Size = tuple[int, int]


def check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise ImageError(f"the file is larger than {MAX_BYTES // 10**6} MB")


def check_size(size: Size) -> None:
    if math.prod(size) > MAX_PIXELS:
        raise too_many_pixels()
    if not math.prod(size):
        raise ImageError("the picture has no pixels")


def too_many_pixels() -> ImageError:
    return ImageError(f"the picture has more than {MAX_PIXELS // 10**6} megapixels")


def check_page(page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise ImageError(f"there is no page {page}: the file has {pages}")


def scaled(size: tuple[float, float], scale: float) -> Size:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def crop_fractions(crop: Box | None, size: Size) -> Box:
    """A crop of a picture of this size, moved to whole pixels, as fractions that hold at any other size."""
    if crop is None:
        return 0, 0, 1, 1
    width, height = size
    if len(crop) == 4 and all(map(math.isfinite, crop)):
        left, top, right, bottom = crop_pixels(crop, size if max(crop) <= 1 else (1, 1))
        if 0 <= left < right <= width and 0 <= top < bottom <= height:
            return left / width, top / height, right / width, bottom / height
    raise ImageError(f"the crop {crop} is not a left, top, right, bottom box inside the {width}x{height} picture")


def crop_pixels(fractions: Box, size: Size) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(edge * side) for edge, side in zip(fractions, size * 2, strict=True))
    return left, top, right, bottom


def enlargement(fractions: Box, size: Size) -> float:
    """The scale that makes this part of a picture `MAX_SIDE` pixels long."""
    left, top, right, bottom = fractions
    return MAX_SIDE / max((right - left) * size[0], (bottom - top) * size[1])
