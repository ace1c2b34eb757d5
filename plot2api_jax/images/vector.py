"""Draws SVG and PDF figures. The renderers are imported on first use."""

import base64
import io
import re
import threading
import urllib.parse
from xml.etree import ElementTree

from PIL import Image

from plot2api_jax.errors import ImageError

SIDE = 1200
_EMBEDDED = re.compile(r"\s*data:image/(png|jpe?g|gif|webp);base64,")
_SVG = "{http://www.w3.org/2000/svg}"
# PDFium is not thread-safe.
_pdfium_lock = threading.Lock()


def check_page(page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise ImageError(f"there is no page {page}: the file has {pages}")


def render_pdf(data: bytes, page: int) -> Image.Image:
    import pypdfium2

    with _pdfium_lock:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            raise ImageError(f"the PDF is cut off, damaged or locked ({error})") from None
        try:
            check_page(page, len(document))
            sheet = document[page - 1]
            return sheet.render(scale=SIDE / max(sheet.get_size())).to_pil().copy()
        finally:
            document.close()


def render_svg(data: bytes) -> Image.Image:
    """Draws an SVG with every link that leaves the document removed."""
    import resvg_py

    try:
        root = ElementTree.fromstring(data.lstrip())
    except ElementTree.ParseError as error:
        raise ImageError(f"the SVG is cut off or damaged ({error})") from None
    if root.tag not in ("svg", _SVG + "svg"):
        raise ImageError("the file is not a picture: it is a document with an SVG inside")
    for element in root.iter():
        if not element.tag.startswith("{"):
            element.tag = _SVG + element.tag
        for name, link in list(element.attrib.items()):
            if name.endswith("href") and not _stays_inside(element.tag, link):
                del element.attrib[name]
    markup = ElementTree.tostring(root, encoding="unicode")
    png = resvg_py.svg_to_bytes(svg_string=markup, width=SIDE, height=SIDE, dpi=96)
    return Image.open(io.BytesIO(bytes(png)), formats=["PNG"])


def _stays_inside(tag: str, link: str) -> bool:
    # These two take even "#name" for a file name.
    if tag not in (_SVG + "image", _SVG + "feImage"):
        return link.strip().startswith("#")
    if embedded := _EMBEDDED.match(link):
        # Opening reads the header alone, and applies the limit on pixels before the renderer decodes them.
        content = base64.b64decode(urllib.parse.unquote(link[embedded.end() :]) + "==")
        Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"]).close()
    return bool(embedded)
