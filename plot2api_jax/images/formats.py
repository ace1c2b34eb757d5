"""Tells a file's format from its content, and names what is not read with a way on."""

import re
import zlib

from plot2api_jax.errors import ImageError
from plot2api_jax.images.limits import check_length

_HEAD = 65536
_GAP = rb"(?:\s|#[^\n]*+\n)++"
# Pillow is given one decoder to try, so EPS never starts Ghostscript. Each pattern is too strict for text to match.
_READ = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8",
    "GIF": rb"GIF8[79]a",
    "WEBP": rb"RIFF....WEBP",
    "BMP": rb"BM....\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(?:avi[fs]|m[is]f1.{4,24}avi[fs])",
    "HEIF": rb"....ftyp(?:he[iv].|m[is]f1)",
    "PPM": rb"P[4-6f](?:%b\d++){2}\s|P[1-3](?:%b\d++){2}(?:%b|\d)++\Z" % (_GAP, _GAP, _GAP),
}
_SAVE = "save the figure as PDF, SVG or PNG"
_OFFICE = "right-click the chart and choose Save as Picture, or save the file as PDF"
_UNREAD = {
    rb"%!PS|\xc5\xd0\xd3\xc6": f"PostScript and EPS are not read; {_SAVE}",
    rb"\x01\0\0\0.{36} EMF": f"EMF is not read; {_SAVE}",
    rb"\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0\0[\x01\x03]": f"WMF is not read; {_SAVE}",
    rb"8BPS\0": f"Photoshop files are not read; {_SAVE}",
    rb"\xff\x0a|\0\0\0\x0cJXL ": f"JPEG XL is not read; {_SAVE}",
    rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ": f"JPEG 2000 is not read; {_SAVE}",
    rb"\0\0\x01\0[^\0]\0": f"icon files are not read; {_SAVE}",
    rb"MATLAB \d\.\d MAT-file": f"MATLAB figures are not read; {_SAVE}",
    rb"\xd0\xcf\x11\xe0": f"older Word, Excel and PowerPoint files are not read; {_OFFICE}",
    rb"\{\\rtf": f"RTF documents are not read; {_OFFICE}",
    rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI ": "videos are not read; take a screenshot of the chart",
    rb"version https://git-lfs": "the file is a Git LFS pointer, not a picture; fetch it with git lfs pull",
}
# By a name in the archive.
_ZIPPED = {
    b"word/document": f"Word documents (DOCX) are not read; {_OFFICE}",
    b"ppt/presentation": f"PowerPoint presentations (PPTX) are not read; {_OFFICE}",
    b"xl/workbook": f"Excel workbooks (XLSX) are not read; {_OFFICE}",
    b"application/vnd.oasis.opendocument": "OpenDocument files are not read; export the file as PDF",
    b"Index/Document.iwa": "Keynote, Numbers and Pages files are not read; export the file as PDF",
    b"": "the file is a ZIP archive, not a picture; unpack it first",
}
_UNKNOWN = "the file is not a picture (PNG, JPEG, WebP, GIF, BMP, TIFF, HEIC, AVIF, SVG or PDF)"


def format_of(data: bytes) -> str:
    """SVG, PDF, or Pillow's name for a decoder."""
    if not data:
        raise ImageError("the file is empty")
    check_length(len(data))
    head = data[:_HEAD]
    for name, pattern in _READ.items():
        if re.match(pattern, head, re.DOTALL):
            return name
    if head.startswith(b"PK\3\4"):
        raise ImageError(next(message for name, message in _ZIPPED.items() if name in data))
    if is_gzip(data):
        head = gunzip(data, _HEAD)
    elif b"%PDF-" in head[:1024]:
        return "PDF"
    for pattern, message in _UNREAD.items():
        if re.match(pattern, head, re.DOTALL):
            raise ImageError(message)
    # Without its zeros, UTF-16 markup reads as ASCII.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if text.startswith(b"{") and (b'"cells"' in text or b'"nbformat"' in text):
        raise ImageError("the file is a notebook, not a picture; save its figure, or collect all with plot2api harvest")
    if re.search(rb"(?i)<!doctype html|<html", text.partition(b"<svg")[0]):
        raise ImageError("the file is a web page, not a picture; save the chart from it, or take a screenshot")
    if text.startswith(b"<") and re.search(rb"[<:]svg\b", text):
        return "SVG"
    raise ImageError(_UNKNOWN)


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def gunzip(data: bytes, most: int) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(data, most)
    except zlib.error:
        raise ImageError("the file is cut off or damaged") from None
