"""The one image reader."""

import io
import os
import struct
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from plot2api_jax.errors import ImageError
from plot2api_jax.images import vector

MAX_BYTES = 200_000_000
MAX_PIXELS = 250_000_000
# Larger pictures are shrunk on reading. The model sees far fewer pixels, even of one panel.
MAX_SIDE = 2048
# Pillow is told which decoders it may try, so that EPS never starts Ghostscript.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "PPM")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8", b"GIF8", b"RIFF", b"BM", b"II*\0", b"MM\0*")
_DECODER_ERRORS = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, OverflowError, struct.error)

# Left, top, right, bottom: fractions of the picture if none is above 1, or else pixels.
Box = tuple[float, float, float, float]
# A path, bytes, an open file, a PIL image, an array, or a matplotlib figure or axes.
ImageSource = Any

pillow_heif.register_heif_opener()
# Pillow's own limit is below a 200-megapixel phone photo, and up to twice that limit it only warns.
if Image.MAX_IMAGE_PIXELS is not None and Image.MAX_IMAGE_PIXELS < MAX_PIXELS:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    warnings.filterwarnings("error", category=Image.DecompressionBombWarning)


def read_image(source: ImageSource, *, page: int = 1, crop: Box | None = None) -> Image.Image:
    """An upright, opaque RGB image, at most `MAX_SIDE` pixels long. Pages count from 1."""
    try:
        image = _open(source, page)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if not image.width * image.height:
            raise ImageError("the picture has no pixels")
        if crop is None and image is not source:
            image.draft(None, _fit(image.size, MAX_SIDE // 2))
        if image.getexif().get(0x0112, 1) != 1:
            image = ImageOps.exif_transpose(image)
        if crop is not None:
            image = image.crop(_crop_pixels(crop, image.size))
        image = _opaque_rgb(image)
        return image.resize(_fit(image.size, MAX_SIDE), Image.Resampling.BICUBIC, reducing_gap=2)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise ImageError(f"the picture has more than {MAX_PIXELS // 10**6} megapixels") from None
    except _DECODER_ERRORS as error:
        raise ImageError(f"the file is cut off or damaged ({' '.join(str(error).split())})") from error


def _open(source: ImageSource, page: int) -> Image.Image:
    if isinstance(source, str | os.PathLike):
        return _decode(_file_bytes(Path(source)), page)
    if isinstance(source, bytes | bytearray | memoryview):
        return _decode(bytes(source), page)
    if isinstance(source, io.BufferedIOBase):
        return _decode(source.read(MAX_BYTES + 1), page)
    if page != 1:
        raise ImageError(f"there is no page {page}: only files have pages")
    if isinstance(source, Image.Image):
        return source
    figure: Any = getattr(source, "figure", source)
    if hasattr(figure, "savefig"):
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", dpi=100)
        return _decode(buffer.getvalue(), 1)
    if hasattr(source, "__array__"):
        return _from_array(np.asarray(source))
    raise ImageError(f"a picture is a path, bytes, a PIL image, an array or a figure, not {type(source).__name__}")


def _file_bytes(path: Path) -> bytes:
    try:
        _check_length(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1) if not path.is_file() else file.read()
    except FileNotFoundError:
        raise ImageError("there is no such file") from None
    except OSError as error:
        raise ImageError(f"the file cannot be opened ({error.strerror})") from None


def _check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise ImageError(f"the file is larger than {MAX_BYTES // 10**6} MB")


def _decode(data: bytes, page: int) -> Image.Image:
    if not data:
        raise ImageError("the file is empty")
    _check_length(len(data))
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        return _render(data, page)
    if page != 1:
        vector.check_page(page, getattr(image, "n_frames", 1))
        image.seek(page - 1)
    return image


def _render(data: bytes, page: int) -> Image.Image:
    if b"%PDF-" in data[:1024]:
        return vector.render_pdf(data, page)
    if b"<svg" in data[:65536] or b":svg" in data[:65536]:
        vector.check_page(page, 1)
        return vector.render_svg(data)
    if data.startswith((b"%!PS", b"\xc5\xd0\xd3\xc6")):
        raise ImageError("PostScript and EPS are not read; save the figure as PDF, SVG or PNG")
    if data.startswith(_SIGNATURES) or data[4:8] == b"ftyp":
        raise ImageError("the file is cut off or damaged")
    raise ImageError("the file is not a picture (PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF, SVG or PDF)")


def _from_array(array: np.ndarray) -> Image.Image:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))) or array.dtype.kind not in "buif":
        raise ImageError(f"an array holds numbers as (height, width[, 3 or 4]), not {array.dtype} {array.shape}")
    if not array.size:
        raise ImageError("the picture has no pixels")
    return Image.fromarray(_eight_bits(array))


def _eight_bits(array: np.ndarray) -> np.ndarray:
    """Rescales from 0..1, 0..255 or 0..65535, whichever is the least that holds the values."""
    if array.dtype == np.uint8:
        return array
    top = array.max()
    if not 0 <= array.min() <= top <= 65535:
        raise ImageError("pixel values must be finite and lie between 0 and 1, 255 or 65535")
    white = 1 if top <= 1.001 else 255 if top <= 255 else 65535
    return np.rint(array.astype(np.float32) * (255 / white)).astype(np.uint8)


def _opaque_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        clear = values == image.info.get("transparency", -1)
        image = Image.fromarray(np.where(clear, np.uint8(255), _eight_bits(values)))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    on_white = _on_paper(layer, "white")
    return _on_paper(layer, "black") if _is_light_ink(layer, on_white) else on_white


def _on_paper(layer: Image.Image, colour: str) -> Image.Image:
    paper = Image.new("RGB", layer.size, colour)
    paper.paste(layer, mask=layer)
    return paper


def _is_light_ink(layer: Image.Image, on_white: Image.Image) -> bool:
    """A dark theme saved without its background: sparse ink, some of it white and none of it dark."""
    grey = np.asarray(on_white.convert("L"))
    if grey.min() < 128:
        return False
    inked = np.asarray(layer.getchannel("A")) >= 128
    return bool(inked.mean() < 0.5 and (grey[inked] >= 250).any())


def _fit(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(1, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _crop_pixels(crop: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    width, height = size
    if len(crop) == 4 and np.isfinite(crop).all():
        scales = (width, height) * 2 if max(crop) <= 1 else (1, 1) * 2
        left, top, right, bottom = (round(edge * scale) for edge, scale in zip(crop, scales, strict=True))
        if 0 <= left < right <= width and 0 <= top < bottom <= height:
            return left, top, right, bottom
    raise ImageError(f"the crop {crop} is not a left, top, right, bottom box inside the {width}x{height} picture")
