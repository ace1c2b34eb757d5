"""The code blocks of a knitted R Markdown or Quarto document, in Markdown or HTML, with the figures after each."""

import base64
import os
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from markdown_it import MarkdownIt

from plot2api_jax.harvest.chunks import ONLY_SHOWN, Chunk, Dropped, Picture

OVERWRITTEN = "its figure file was overwritten by another build"
_OUTSIDE = "a link that leads out of the folder"
# knitr numbers a chunk's figures. Early versions left a lone one without, but it still lies in knitr's folder.
_CHUNK_FIGURE = re.compile(r"-\d+\.\w+$|(^|/)figure(-\w+)?/[^/]+$")
_PANDOC_MARKUP = re.compile(r"^\s*(:::.*|\{.*\})\s*$", re.MULTILINE)
_NOT_PROSE = ("script", "style", "button", "summary", "figcaption")
# knitr writes the figures before the document, and a checkout or a copy writes both within minutes.
_SAME_BUILD_SECONDS = 3600


def read_knitted(path: Path, root: Path) -> list[Chunk]:
    try:
        text = path.read_text(encoding="utf-8")
    except UnicodeDecodeError:
        raise Dropped("not UTF-8 text") from None
    page = _Page(path, root)
    try:
        page.feed(MarkdownIt("commonmark").render(text) if path.suffix.lower() == ".md" else text)
        page.close()
    except AssertionError:  # How HTMLParser refuses a malformed declaration.
        raise Dropped("not valid HTML") from None
    return page.chunks if any(chunk.language for chunk in page.chunks) else []


class _Page(HTMLParser):
    """A figure belongs to the code block before it only when no prose stands between the two."""

    def __init__(self, path: Path, root: Path) -> None:
        super().__init__()
        self.chunks = [Chunk("", "", -1)]
        self._path, self._root = path, root
        self._classes: list[str] = []
        self._block: list[str] | None = None
        self._skipping = ""
        self._after_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        classes = re.findall(r"\w+", attributes.get("class", "").lower())
        if tag == "pre":
            self._block, self._classes = [], classes
        elif tag == "code" and self._block is not None:
            self._classes += classes
        elif tag == "img":
            picture = self._picture(attributes.get("src", ""), attributes.get("alt", ""))
            if self._after_code:
                self.chunks[-1].pictures.append(picture)
            else:
                self.chunks[0].pictures.append(Picture(picture.content, "no code is shown just before it"))
        elif not self._skipping and (tag in _NOT_PROSE or (tag == "p" and "caption" in classes)):
            self._skipping = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._skipping:
            self._skipping = ""
        if tag == "pre" and self._block is not None:
            if language := next((name for name in ("r", "python") if name in self._classes), ""):
                self.chunks.append(Chunk(language, "".join(self._block), len(self.chunks) - 1))
                self._after_code = True
            self._block = None

    def handle_data(self, data: str) -> None:
        if self._skipping:
            return
        if self._block is not None:
            self._block.append(data)
        elif _PANDOC_MARKUP.sub("", data).strip():
            self._after_code = False

    def _picture(self, link: str, alt: str) -> Picture:
        try:
            if link.startswith("data:"):
                header, _, payload = link.partition(",")
                content = unquote_to_bytes(payload)
                return Picture(base64.b64decode(content) if header.endswith(";base64") else content)
            return self._figure_file(link, alt)
        except FileNotFoundError:
            return Picture(doubt="its figure file is missing")
        except ValueError, OSError:
            return Picture(doubt="the picture cannot be read")

    def _figure_file(self, link: str, alt: str) -> Picture:
        if re.match(r"[\w+.-]+:|[/\\]", link):
            return Picture(doubt=_OUTSIDE)
        file = Path(os.path.realpath(self._path.parent / unquote(re.split(r"[?#]", link)[0])))
        if not file.is_relative_to(self._root):
            return Picture(doubt=_OUTSIDE)
        if not (_CHUNK_FIGURE.search(file.relative_to(self._root).as_posix()) or alt.startswith("plot of chunk ")):
            return Picture(doubt=ONLY_SHOWN)
        if not file.is_file():
            raise FileNotFoundError
        newer_by = file.stat().st_mtime - self._path.stat().st_mtime
        return Picture(file, OVERWRITTEN if newer_by > _SAME_BUILD_SECONDS else "")
