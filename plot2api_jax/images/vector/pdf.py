"""Draws a page of a PDF."""

import contextlib
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from plot2api_jax.errors import ImageError
from plot2api_jax.images import limits
from plot2api_jax.images.limits import Box, Size
from plot2api_jax.images.vector import pdf_text
from plot2api_jax.images.words import Word


def count_pages(data: bytes, kind: str) -> int:
    with _opened(data) as document:
        return len(document)


def draw(data: bytes, kind: str, page: int, crop: Box | None) -> Image.Image:
    """Without paper, so that light ink can be told from none."""
    with _opened(data) as document:
        sheet, place, size = _view(document, page, crop)
        bitmap = pypdfium2.PdfBitmap.new_native(*size, pdfium.FPDFBitmap_BGRA)
        bitmap.fill_rect((0, 0, 0, 0), 0, 0, *size)
        pdfium.FPDF_RenderPageBitmap(bitmap, sheet, *place, 0, pdfium.FPDF_ANNOT)
        return bitmap.to_pil().copy()


def find_words(data: bytes, kind: str, page: int, crop: Box | None) -> list[Word]:
    with _opened(data) as document:
        sheet, place, _ = _view(document, page, crop)
        return pdf_text.find_words(sheet, place)


@contextlib.contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise ImageError("the PDF is locked with a password; save a copy without it, or a screenshot") from None
        raise ImageError("the PDF is cut off or damaged") from None
    with contextlib.closing(document):
        yield document


def _view(
    document: pypdfium2.PdfDocument, page: int, crop: Box | None
) -> tuple[pypdfium2.PdfPage, tuple[int, int, int, int], Size]:
    """The page; its left, top, width and height in the picture; and the picture's size."""
    limits.check_page(page, len(document))
    sheet = document[page - 1]
    whole = limits.scaled(sheet.get_size(), limits.MAX_SIDE / max(sheet.get_size()))
    fractions = limits.crop_fractions(crop, whole)
    enlarged = limits.scaled(whole, limits.enlargement(fractions, whole))
    left, top, right, bottom = limits.crop_pixels(fractions, enlarged)
    size = min(right - left, limits.MAX_SIDE), min(bottom - top, limits.MAX_SIDE)
    return sheet, (-left, -top, *enlarged), size
