"""Finds an SVG's labels by drawing them alone, each in a colour of its own, so the renderer does the layout."""

import cmath
import dataclasses
import html
import math
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Comment, Element

from PIL import Image

from plot2api_jax.images.words import Word, raised

_SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "image", "use", "text"}
_UNDRAWN = {"defs", "clipPath", "symbol", "mask", "marker", "pattern"}
_SOLID = "opacity:1;fill-opacity:1;stroke:none;filter:none;text-rendering:optimizeSpeed;shape-rendering:crispEdges"
_CLEAR = re.compile(r"(?<![\w-])(?:fill-)?opacity:\s*0(?:\.0*)?\s*(?:;|$)")


@dataclasses.dataclass
class _Label:
    text: str
    angle: float
    parts: list[Element]


def find_words(root: Element, render: Callable[[Element], Image.Image]) -> list[Word]:
    """`render` draws without smoothing. The document is spoilt."""
    labels = [label for label in _labels(root, 1) if label.text]
    if not labels:
        return []
    for number, label in enumerate(labels, 1):
        for part in label.parts:
            _add_style(part, f"fill:#{_colour(number):06x};{_SOLID}")
    _add_style(root, "background-color:transparent")

    import numpy as np

    pixels = np.asarray(render(root))
    ys, xs = np.nonzero(pixels[..., 3] == 255)
    colours = pixels[ys, xs, :3] @ np.array([1 << 16, 1 << 8, 1])
    words = []
    for number, label in enumerate(labels, 1):
        if (own := colours == _colour(number)).any():
            box = (float(xs[own].min()), float(ys[own].min()), float(xs[own].max() + 1), float(ys[own].max() + 1))
            words.append(Word(label.text, box, label.angle))
    return words


def _colour(number: int) -> int:
    """Scattered, so that a blend of two is no third."""
    return number * 0x9E3779 % (1 << 24)


def _add_style(element: Element, style: str) -> None:
    element.set("style", ";".join(filter(None, [element.get("style", "").strip("; \n"), style])))


def _labels(parent: Element, outer: complex) -> Iterator[_Label]:
    """Hides all else on the way. `outer` is the direction of the parent's x axis."""
    comment = None
    for element in parent:
        style = ";".join(f"{name}:{value}" for name, value in element.items() if name.endswith("opacity"))
        direction = outer * _turn(element.get("transform", ""))
        angle = round(-math.degrees(cmath.phase(direction)), 1) + 0.0
        if element.tag is Comment or element.tag in _UNDRAWN:
            pass
        elif _CLEAR.search(f"{style};{element.get('style', '')}"):
            _add_style(element, "display:none")
        elif element.tag == "text":
            yield from _lines(element, angle)
        elif comment and parent.get("id", "").startswith("text_") and element.tag == "g":
            parts = list(element.iter("tspan")) or [element]
            yield _Label(_without_tex(comment), angle, parts)
        elif element.tag in _SHAPES:
            _add_style(element, "display:none")
        else:
            _add_style(element, "opacity:1;filter:none")
            yield from _labels(element, direction)
        comment = html.unescape(element.text or "").strip() if element.tag is Comment else None


def _turn(transform: str) -> complex:
    direction: complex = 1
    for name, arguments in re.findall(r"(rotate|matrix)\s*\(([^)]*)", transform):
        numbers = [*map(float, re.findall(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", arguments)), 0, 0]
        direction *= cmath.rect(1, math.radians(numbers[0]) if name == "rotate" else math.atan2(numbers[1], numbers[0]))
    return direction


def _lines(text: Element, angle: float) -> list[_Label]:
    """A span that sets its own x and moves up or down starts a line."""
    lines, y = [_Label(text.text or "", angle, [text])], text.get("y")
    for span in text:
        if span.tag in ("tspan", "a", "textPath"):
            if "x" in span.attrib and ("dy" in span.attrib or span.get("y", y) != y):
                lines.append(_Label("", angle, []))
                y = span.get("y", y)
            content = "".join(span.itertext())
            # plotly lifts an exponent with a negative dy.
            above = "super" in str(span.attrib) or ("x" not in span.attrib and span.get("dy", "").startswith("-0.6"))
            lines[-1].text += raised(content) if above else content
            lines[-1].parts += span.iter()
        lines[-1].text += span.tail or ""
    for line in lines:
        line.text = " ".join(line.text.replace("\N{ZERO WIDTH SPACE}", "").split())
    return lines


def _without_tex(source: str) -> str:
    """The text that matplotlib drew for this source; empty for mathematics beyond a tick's number."""
    if source.count("$") - source.count("\\$") < 2:
        return source.replace("\\$", "$")
    plain = source.replace("\\mathdefault", "").replace("\\times", "\N{MULTIPLICATION SIGN}")
    plain = re.sub(r"\^(?:\{([-+\N{MINUS SIGN}\d]+)\}|(\d))", lambda power: raised(power[1] or power[2]), plain)
    return "" if re.search(r"[\\^_]", plain) else re.sub(r"[${}]", "", plain)
