"""The one image reader."""

import contextlib
import dataclasses
import functools
import io
from collections.abc import Callable

from PIL import Image

from plot2api_jax.errors import ImageError
from plot2api_jax.images import raster, workers
from plot2api_jax.images.formats import format_of
from plot2api_jax.images.limits import Box, crop_fractions
from plot2api_jax.images.paper import on_paper
from plot2api_jax.images.sources import ImageSource, content_of
from plot2api_jax.images.words import Word

# An attribute, since Pillow would hand `info` on to crops and copies, where the boxes no longer hold.
_WORDS = "_plot2api_words"
# Grey levels between a word and its background, below which it cannot be seen.
_CONTRAST = 12


def read_image(source: ImageSource, *, page: int = 1, crop: Box | None = None) -> Image.Image:
    """An upright, opaque RGB image, at most `MAX_SIDE` pixels long. Pages count from 1.

    A crop of an SVG or PDF is drawn enlarged. What could be slow or large is decoded by a process with limits.
    """
    content = content_of(source)
    find_words: Callable[[], list[Word]] | None = None
    if isinstance(content, Image.Image):
        if page != 1:
            raise ImageError(f"there is no page {page}: only files have pages")
        image = raster.redraw(content, crop)
        if hasattr(content, _WORDS):
            find_words = functools.partial(_words_in_crop, content, crop)
    else:
        kind = format_of(content)
        if page == 1 and raster.is_quick(content, kind):
            image = raster.draw(content, kind, page, crop)
        else:
            image = workers.ask("draw", content, kind, page, crop)
        if kind in ("SVG", "PDF"):
            find_words = functools.partial(workers.ask, "find_words", content, kind, page, crop)
    picture = on_paper(image)
    if find_words:
        setattr(picture, _WORDS, find_words)
    return picture


def page_count(source: ImageSource) -> int:
    """How many pages a PDF or TIFF has, or frames an animation; 1 for all else. An open file keeps its position."""
    start = source.tell() if isinstance(source, io.BufferedIOBase) and source.seekable() else None
    content = content_of(source)
    if start is not None:
        source.seek(start)
    if isinstance(content, Image.Image) or (kind := format_of(content)) == "SVG":
        return 1
    if raster.is_quick(content, kind):
        return raster.count_pages(content, kind)
    return workers.ask("count_pages", content, kind)


def is_quick(data: bytes) -> bool:
    """Whether `read_image` reads this file's first page itself, in a moment, rather than wait for another process."""
    return raster.is_quick(data, format_of(data))


def words_of(picture: Image.Image) -> tuple[Word, ...]:
    """The visible text of the PDF or SVG that `read_image` drew as this very picture; empty for any other.

    What is there is exact, but need not be all: letters drawn as outlines or inside a photo are not text to the file.
    The words are found on the first call, so only those who ask pay for them.
    """
    words = getattr(picture, _WORDS, ())
    if callable(words):
        find_words, words = words, ()
        with contextlib.suppress(ImageError):  # past a limit, the pixels are still there to read
            words = tuple(word for word in find_words() if _shows(word, picture))
        setattr(picture, _WORDS, words)
    return words


def _shows(word: Word, picture: Image.Image) -> bool:
    left, top, right, bottom = map(round, word.box)
    if min(left, top, picture.width - right, picture.height - bottom) < -2:
        return False
    around = (max(left - 2, 0), max(top - 2, 0), min(right + 2, picture.width), min(bottom + 2, picture.height))
    bands = picture.crop(around).getextrema()
    return any(high - low >= _CONTRAST for low, high in bands)  # type: ignore[misc]


def _words_in_crop(picture: Image.Image, crop: Box | None) -> list[Word]:
    left, top, _, _ = crop_fractions(crop, picture.size)
    x, y = left * picture.width, top * picture.height
    return [
        dataclasses.replace(word, box=(word.box[0] - x, word.box[1] - y, word.box[2] - x, word.box[3] - y))
        for word in words_of(picture)
    ]
