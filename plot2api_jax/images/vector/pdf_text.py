"""Joins the letters of a PDF page into lines and labels. Points are complex numbers, so a turn is a product."""

import cmath
import ctypes
import dataclasses
import math
import unicodedata
from collections.abc import Callable, Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from plot2api_jax.images.limits import Box
from plot2api_jax.images.words import Word, raised

_UNKNOWN = "\N{REPLACEMENT CHARACTER}"
# Gaps in font sizes: a space is wider than the first, and labels stand further apart than the second.
_SPACE, _APART = 0.2, 0.5


@dataclasses.dataclass
class _Letter:
    text: str
    origin: complex
    direction: complex
    size: float
    corners: tuple[complex, complex]
    run: int | None
    """Which of the page's text objects drew it."""

    @property
    def end(self) -> complex:
        """Where the next letter would start: as far past the middle of the ink as the origin is before it."""
        return self.origin + 2 * self.offset(sum(self.corners) / 2, self.origin).real * self.direction

    def offset(self, point: complex, start: complex) -> complex:
        """Along the line of writing, and up from it."""
        return (point - start) / self.direction


def find_words(sheet: pypdfium2.PdfPage, place: tuple[int, int, int, int]) -> list[Word]:
    """`place` is the page's left, top, width and height in the picture."""
    letters = list(_letters(sheet.get_textpage()))
    for outline in _outlined_letters(sheet) if letters else ():
        index, nearest = min(enumerate(letters), key=lambda item: abs(item[1].origin - outline.origin))
        if abs(nearest.origin - outline.origin) < 2 * nearest.size:
            letters.insert(index + (nearest.offset(outline.origin, nearest.origin).real > 0), outline)
    lines: list[list[_Letter]] = []
    for letter in letters:
        if lines and _continues(lines[-1], letter):
            lines[-1].append(letter)
        else:
            lines.append([letter])
    to_picture = _mapping(sheet, place)
    words = (_word(line, to_picture) for line in lines)
    return [word for word in words if _UNKNOWN not in word.text]


def _letters(text: pypdfium2.PdfTextPage) -> Iterator[_Letter]:
    matrix, x, y, font = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    colour = [ctypes.c_uint() for _ in range(4)]
    for index in range(text.count_chars()):
        code, run = pdfium.FPDFText_GetUnicode(text, index), pdfium.FPDFText_GetTextObject(text, index)
        character = "-" if code == 2 else chr(min(code, 0x10FFFF))  # PDFium's mark for a hyphen that ends a line
        if character.isspace() or pdfium.FPDFTextObj_GetTextRenderMode(run) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
            continue
        pdfium.FPDFText_GetFontInfo(text, index, font, len(font), None)
        clear = pdfium.FPDFText_GetFillColor(text, index, *colour) and colour[3].value == 0
        if clear or b"Dingbats" in font.value:  # R can draw its points as letters of that font
            continue
        if pdfium.FPDFText_HasUnicodeMapError(text, index) or unicodedata.category(character).startswith("C"):
            character = _UNKNOWN
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        left, bottom, right, top = text.get_charbox(index)
        size = pdfium.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d)
        yield _Letter(
            character,
            complex(x.value, y.value),
            cmath.rect(1, math.atan2(matrix.b, matrix.a)),
            max(size, right - left, top - bottom, 1e-6),
            (complex(left, bottom), complex(right, top)),
            ctypes.cast(run, ctypes.c_void_p).value,
        )


def _outlined_letters(sheet: pypdfium2.PdfPage) -> Iterator[_Letter]:
    """matplotlib before 3.11 draws letters past Latin-1 as forms. Without them, minus one would read as one."""
    for form in sheet.get_objects(filter=[pdfium.FPDF_PAGEOBJ_FORM]):
        matrix, (left, bottom, right, top) = form.get_matrix(), form.get_bounds()
        corners, axis = [complex(left, bottom), complex(right, top)], complex(matrix.a, matrix.b)
        origin, outer = complex(matrix.e, matrix.f), form.container
        if not 0 < abs(axis) < 0.1:  # a glyph is drawn at a thousand units to the font's size
            continue
        while outer is not None:
            move = outer.get_matrix().on_point
            origin, tip, *corners = (complex(*move(at.real, at.imag)) for at in (origin, origin + axis, *corners))
            axis, outer = tip - origin, outer.container
        extent = (corners[1] - corners[0]) / axis
        is_minus = abs(extent.real) > 4 * abs(extent.imag) and 400 < abs(extent.real) < 800
        text = "\N{MINUS SIGN}" if is_minus else _UNKNOWN
        yield _Letter(text, origin, axis / abs(axis), 1000 * abs(axis), (corners[0], corners[1]), None)


def _continues(line: list[_Letter], letter: _Letter) -> bool:
    first, last = line[0], line[-1]
    size = max(first.size, letter.size)
    gap, rise = last.offset(letter.origin, last.end).real / size, first.offset(letter.origin, first.origin).imag / size
    # Only a smaller letter may leave the baseline, as an exponent or index does.
    level = abs(rise) < (0.7 if min(first.size, letter.size) < 0.9 * size else 0.15)
    # Within one run, a gap may also hold the space that justifies a line, or those around a sign.
    widest = 1.5 * _APART if letter.run == last.run else _APART
    # The letters of a ligature share one origin.
    follows = -0.5 < gap < widest or letter.origin == last.origin
    return abs(letter.direction - last.direction) < 0.02 and level and follows


def _word(line: list[_Letter], to_picture: Callable[[complex], complex]) -> Word:
    base, text = max(line, key=lambda letter: round(letter.size, 1)), ""
    for last, letter in zip([line[0], *line], line, strict=False):
        above = base.offset(letter.origin, base.origin).imag > 0.2 * base.size
        if not above and last.offset(letter.origin, last.end).real > _SPACE * base.size:
            text += " "
        text += raised(letter.text) if above else letter.text
    corners = [to_picture(corner) for letter in line for corner in letter.corners]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    box: Box = (min(xs), min(ys), max(xs), max(ys))
    heading = to_picture(base.direction) - to_picture(0)
    return Word(unicodedata.normalize("NFC", text), box, round(-math.degrees(cmath.phase(heading)), 1) + 0.0)


def _mapping(sheet: pypdfium2.PdfPage, place: tuple[int, int, int, int]) -> Callable[[complex], complex]:
    """From the page to the picture, with the page's turn and margins. Only PDFium's inverse has fractions."""
    left, top, width, height = place

    def on_page(across: int, down: int) -> complex:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDF_DeviceToPage(sheet, *place, 0, left + across, top + down, x, y)
        return complex(x.value, y.value)

    corner = on_page(0, 0)
    across, down = on_page(width, 0) - corner, on_page(0, height) - corner
    return lambda at: complex(left + width * ((at - corner) / across).real, top + height * ((at - corner) / down).real)
