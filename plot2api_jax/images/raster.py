"""Decodes the formats that hold pixels, with one full-size copy in memory at most."""

import contextlib
import io
import math
import struct
import warnings
from collections.abc import Callable, Iterator

from PIL import Image, ImageOps, UnidentifiedImageError

from plot2api_jax.errors import ImageError
from plot2api_jax.images import limits
from plot2api_jax.images.limits import MAX_PIXELS, MAX_SIDE, Box

_DECODER_ERRORS = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, OverflowError, struct.error)
# Within these, decoding takes a moment whatever the file holds, so it needs no process of its own.
_QUICK_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_QUICK_BYTES = 8_000_000
_QUICK_PIXELS = 13_000_000
_QUICK_SCANS = 200
# A JPEG can be decoded at a half, a quarter or an eighth, which makes it at most four times this large.
_DRAFT_PIXELS = 16_000_000
_STRIP_PIXELS = 4_000_000

# Pillow's own limit is below a 200-megapixel phone photo, and up to twice that limit it only warns.
if Image.MAX_IMAGE_PIXELS is not None and Image.MAX_IMAGE_PIXELS < MAX_PIXELS:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    warnings.filterwarnings("error", category=Image.DecompressionBombWarning)


@contextlib.contextmanager
def decoding() -> Iterator[None]:
    """Words Pillow's many errors as one."""
    try:
        yield
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        raise limits.too_many_pixels() from None
    except UnidentifiedImageError:
        raise ImageError("the file is cut off or damaged") from None
    except _DECODER_ERRORS as error:
        raise ImageError(f"the file is cut off or damaged ({' '.join(str(error).split())})") from error


def is_quick(data: bytes, kind: str) -> bool:
    if kind not in _QUICK_FORMATS or len(data) > _QUICK_BYTES:
        return False
    if kind == "JPEG" and data.count(b"\xff\xda") > _QUICK_SCANS:
        return False
    with decoding():
        return math.prod(_open(data, kind).size) <= _QUICK_PIXELS


@decoding()
def count_pages(data: bytes, kind: str) -> int:
    # A JPEG's further frames are a phone's previews and depth maps.
    return 1 if kind == "JPEG" else getattr(_open(data, kind), "n_frames", 1)


@decoding()
def draw(data: bytes, kind: str, page: int, crop: Box | None) -> Image.Image:
    image = _open(data, kind)
    if page != 1:
        limits.check_page(page, count_pages(data, kind))
        image.seek(page - 1)
        limits.check_size(image.size)
    if kind == "JPEG":
        size = image.size[::-1] if _orientation(image) > 4 else image.size
        crop = limits.crop_fractions(crop, size)
        # A little under the limit will do, so that a 4032-pixel photo is decoded at a half.
        scale = min(0.9 * limits.enlargement(crop, size), math.sqrt(_DRAFT_PIXELS / math.prod(size)))
        image.draft(None, limits.scaled(image.size, scale))
    elif _lost_its_low_bits(image):
        image = _deep_colour(data, page, image)
    ImageOps.exif_transpose(image, in_place=True)
    return _shrink(image, crop)


@decoding()
def redraw(image: Image.Image, crop: Box | None) -> Image.Image:
    """As `draw`, for a caller's own image, which stays as it is."""
    limits.check_size(image.size)
    return _shrink(image if _orientation(image) == 1 else ImageOps.exif_transpose(image), crop)


def _open(data: bytes, kind: str) -> Image.Image:
    if kind == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener()
    image = Image.open(io.BytesIO(data), formats=[kind])
    limits.check_size(image.size)
    return image


def _orientation(image: Image.Image) -> int:
    return image.getexif().get(0x0112, 1)


def _lost_its_low_bits(image: Image.Image) -> bool:
    """Pillow keeps the high byte of 16-bit colour, which is nearly empty if only 10, 12 or 14 bits are in use."""
    if image.mode not in ("RGB", "RGBA") or ";16" not in str(getattr(image, "tile", [])[:1]):
        return False
    return not any(count for index, count in enumerate(image.histogram()[:768]) if index % 256 >= 64)


def _deep_colour(data: bytes, page: int, shallow: Image.Image) -> Image.Image:
    import cv2
    import numpy as np

    from plot2api_jax.images.depth import from_array

    done, pages = cv2.imdecodemulti(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED, range=(page - 1, page))
    if not done or pages[0].ndim != 3:
        return shallow
    image = from_array(pages[0][..., [2, 1, 0, 3][: pages[0].shape[2]]])
    image.info = shallow.info
    return image


def _shrink(image: Image.Image, crop: Box | None) -> Image.Image:
    """The crop as RGB or RGBA, at most `MAX_SIDE` long. It goes in strips, as each conversion makes a copy."""
    left, top, right, bottom = limits.crop_pixels(limits.crop_fractions(crop, image.size), image.size)
    width, height = right - left, bottom - top
    factor = max(1, max(width, height) // MAX_SIDE)
    rows = factor * max(1, _STRIP_PIXELS // (width * factor))
    boxes = [(left, y, right, min(y + rows, bottom)) for y in range(top, bottom, rows)]
    mode = "RGBA" if image.has_transparency_data else "RGB"
    convert = _deep_converter(image, boxes) if image.mode.startswith(("I", "F")) else lambda strip: strip
    result = Image.new(mode, (math.ceil(width / factor), math.ceil(height / factor)))
    for box in boxes:
        strip = convert(image.crop(box))
        strip = strip if strip.mode == mode else strip.convert(mode)
        result.paste(strip.reduce(factor) if factor > 1 else strip, (0, (box[1] - top) // factor))
    if max(result.size) <= MAX_SIDE:
        return result
    return result.resize(limits.scaled((width, height), MAX_SIDE / max(width, height)), Image.Resampling.BICUBIC)


def _deep_converter(image: Image.Image, boxes: list[tuple[int, int, int, int]]) -> Callable[[Image.Image], Image.Image]:
    import numpy as np

    from plot2api_jax.images.depth import eight_bits, white_of

    strips = (np.asarray(image.crop(box)) for box in boxes)
    white = white_of(np.array([(strip.min(), strip.max()) for strip in strips]))

    def convert(strip: Image.Image) -> Image.Image:
        values = np.asarray(strip)
        alpha = np.where(values == image.info.get("transparency", np.nan), np.uint8(0), np.uint8(255))
        return Image.fromarray(np.dstack([eight_bits(values, white), alpha]))

    return convert
