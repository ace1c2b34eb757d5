"""Draws an SVG as a browser would, but with nothing that lies outside the file."""

import base64
import importlib.util
import io
import re
import urllib.parse
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image

from plot2api_jax.errors import ImageError
from plot2api_jax.images import formats, limits, raster
from plot2api_jax.images.limits import MAX_BYTES, MAX_SIDE, Box
from plot2api_jax.images.vector import svg_text
from plot2api_jax.images.words import Word

_SVG = "{http://www.w3.org/2000/svg}"
# resvg knows the CSS of SVG 1.1. Files without any of this skip the rewriting, and its imports.
_NEWER_CSS = re.compile(
    rb"(?i)\b(?:var|(?:ok)?l(?:ch|ab)|hwb|color|color-mix|light-dark|drop-shadow)\("
    rb"|(?:rgb|hsl)a?\([^,)]*\)|background\s*:|@(?:media|layer|supports)|:(?:root|where|is|not|nth)"
)
# The whole picture is drawn before it is cropped, so this bounds the cost.
_MAX_ENLARGEMENT = 2


def draw(data: bytes, kind: str, page: int, crop: Box | None) -> Image.Image:
    limits.check_page(page, 1)
    return _render(_parse(data), crop, smooth=True)


def find_words(data: bytes, kind: str, page: int, crop: Box | None) -> list[Word]:
    return svg_text.find_words(_parse(data), lambda root: _render(root, crop, smooth=False))


def _render(root: Element, crop: Box | None, smooth: bool) -> Image.Image:
    markup = _markup(root)
    # Filters work pixel by pixel, and are slow at full size.
    coarse = smooth and root.find(".//filter") is not None
    image = _rasterise(markup, MAX_SIDE // 2 if coarse else MAX_SIDE, smooth)
    whole = limits.scaled(image.size, MAX_SIDE / max(image.size))
    fractions = limits.crop_fractions(crop, whole)
    scale = min(limits.enlargement(fractions, whole), _MAX_ENLARGEMENT)
    if scale > 1:
        image = _rasterise(markup, round(max(image.size) * scale), smooth)
    image = image.crop(limits.crop_pixels(fractions, image.size))
    size = limits.scaled(image.size, min(2 if coarse else 1, MAX_SIDE / max(image.size)))
    return image.resize(size, Image.Resampling.BICUBIC if smooth else Image.Resampling.NEAREST)


def _rasterise(markup: str, side: int, smooth: bool) -> Image.Image:
    # resvg falls back on the serif font, and drops the text if there is none. matplotlib brings one.
    matplotlib = importlib.util.find_spec("matplotlib")
    fonts = Path(str(matplotlib and matplotlib.origin)).parent / "mpl-data" / "fonts" / "ttf"
    png = resvg_py.svg_to_bytes(
        svg_string=markup,
        width=side,
        height=side,
        dpi=96,
        font_dirs=[str(fonts)],
        serif_family="DejaVu Serif",
        shape_rendering="geometric_precision" if smooth else "crisp_edges",
        text_rendering="optimize_legibility" if smooth else "optimize_speed",
    )
    return Image.open(io.BytesIO(bytes(png)), formats=["PNG"]).convert("RGBA")


def _parse(data: bytes) -> Element:
    """The document without namespaces on its tags, links that leave it, or shadows."""
    if formats.is_gzip(data):
        data = formats.gunzip(data, MAX_BYTES + 1)
        limits.check_length(len(data))
    root = _tree(data)
    for element in root.iter():
        if isinstance(element.tag, str):
            element.tag = element.tag.removeprefix(_SVG)
    if root.tag != "svg":
        raise ImageError("the file is not a picture: it is a document with an SVG inside")
    for element in root.iter():
        for name in [name for name in element.attrib if name.endswith("href")]:
            if link := _inner_link(element.tag, element.attrib.pop(name)):
                element.set("href", link)
    for sheet in root.iter("style"):
        sheet.text = (sheet.text or "") + "".join(comment.tail or "" for comment in sheet)
        del sheet[:]
    if _NEWER_CSS.search(data.replace(b"\0", b"")):
        from plot2api_jax.images.vector.css import simplify

        simplify(root)
    _drop_shadows(root)
    return root


def _tree(data: bytes) -> Element:
    document: str | bytes = data.lstrip(b" \t\r\n")
    # Expat itself knows few encodings.
    if declared := re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]{1,40})""", data):
        name = declared[1].decode()
        try:
            # Windows programs declare UTF-16 whatever they write; true UTF-16 does not match above.
            document = data.decode("utf-8" if name.lower() == "utf-16" else name).lstrip()
        except LookupError, UnicodeError:
            raise ImageError(f'the SVG cannot be read in its encoding, "{name}"; save it as UTF-8') from None
    # matplotlib draws letters as outlines, and gives the text in a comment.
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    try:
        return ElementTree.fromstring(document, parser)
    except ElementTree.ParseError as error:
        raise ImageError(f"the SVG is cut off or damaged ({error})") from None


def _markup(root: Element) -> str:
    root.set("xmlns", _SVG.strip("{}"))
    return ElementTree.tostring(root, encoding="unicode")


def _inner_link(tag: str, link: str) -> str | None:
    # These two take even "#name" for a file name.
    if tag not in ("image", "feImage"):
        return link if link.strip().startswith("#") else None
    header, _, body = link.strip().partition(",")
    if not header.lower().startswith("data:"):
        return None
    content = urllib.parse.unquote_to_bytes(body)
    if header.lower().endswith("base64"):
        content = base64.b64decode(content + b"==")
    try:
        kind = formats.format_of(content)
    except ImageError:
        return None
    if kind == "SVG":
        kind, content = "svg+xml", _markup(_parse(content)).encode()
    elif kind == "PDF":
        return None
    elif not raster.is_quick(content, kind):  # resvg knows only those formats, and has no limit on pixels
        encoded = io.BytesIO()
        raster.draw(content, kind, 1, None).save(encoded, "PNG", compress_level=1)
        kind, content = "png", encoded.getvalue()
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}"


def _drop_shadows(root: Element) -> None:
    """A shadow is no part of the chart, and a few dozen take seconds to draw."""
    shadows = set()
    for parent in root.findall(".//filter/.."):
        for effect in parent.findall("filter"):
            steps = {step.tag for step in effect}
            if "feDropShadow" in steps or ("feOffset" in steps and steps & {"feMerge", "feBlend", "feComposite"}):
                shadows.add(effect.get("id"))
                parent.remove(effect)

    def unlink(text: str) -> str:
        return re.sub(r"""url\(["']?#([^"')]*)["']?\)""", lambda url: "none" if url[1] in shadows else url[0], text)

    for element in root.iter() if shadows else ():
        element.attrib.update(
            {name: unlink(element.get(name, "")) for name in ("filter", "style") & element.attrib.keys()}
        )
        if element.tag == "style":
            element.text = unlink(element.text or "")
