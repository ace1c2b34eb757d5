"""Walks a folder of documents and writes the pictures that can be labelled into a data folder."""

import contextlib
import itertools
import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image
from tqdm import tqdm

from plot2api_jax.errors import ConfigError, DataError, ImageError
from plot2api_jax.folders import write_labels
from plot2api_jax.harvest.chunks import NO_KNOWN_CALL, Chunk, Drawing, Dropped, Picture, pair
from plot2api_jax.harvest.duplicates import Duplicates
from plot2api_jax.harvest.earlier import DROPPED, IMAGES, LABELS, SUMMARY, output_folder, refuse_to_displace, source_key
from plot2api_jax.harvest.knitted import OVERWRITTEN, read_knitted
from plot2api_jax.harvest.notebooks import read_notebook
from plot2api_jax.harvest.provenance import provenance
from plot2api_jax.harvest.python_code import PythonReader
from plot2api_jax.harvest.python_figures import PHOTOGRAPH
from plot2api_jax.harvest.r_code import RReader
from plot2api_jax.images import read_image
from plot2api_jax.storage import locked

_READERS: dict[str, type[PythonReader | RReader]] = {"python": PythonReader, "r": RReader}
_SUFFIXES = (".ipynb", ".md", ".html", ".htm")
_SMALLEST_SIDE = 48
# A colour map has 256 colours, and smoothed text and edges add some hundreds.
_PHOTOGRAPH_COLOURS = 8000


@dataclass
class Summary:
    """`dropped` counts pictures by reason, and `skipped` the documents that could not be read."""

    language: str
    documents: int
    kept: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        lines = [f"Kept {self.kept} of {self.kept + self.dropped.total()} pictures in {self.documents} documents."]
        sections = {
            f"Labels ({self.language})": self.labels,
            "Dropped": self.dropped,
            "Documents skipped": self.skipped,
        }
        for title, counts in sections.items():
            if counts:
                lines += [f"{title}:", *(f"{count:7}  {name}" for name, count in counts.most_common())]
        return "\n".join(lines)


def harvest(source: Path, out: Path, *, language: str | None = None, force: bool = False) -> Summary:
    """Writes a data folder at `out`. Without `language`, it takes the one that has more pictures."""
    root, out = source.resolve(), out.resolve()
    if language not in (None, *_READERS):
        raise ConfigError(f"the language must be python or r, not {language!r}")
    if not root.is_dir():
        raise DataError(f"there is no folder at {source}")
    output = output_folder(root, out, force)
    documents = list(_documents(root))
    if not documents:
        raise DataError(f"{source} holds no notebook (.ipynb) and no knitted document (.md, .html)")
    pictures, contested = _survey(documents, root)
    summary = Summary(language or max(_READERS, key=pictures.__getitem__), len(documents))
    # A new folder needs no lock, because it appears in one step.
    with locked(out) if out.exists() else contextlib.nullcontext(), output.replacing(last=LABELS) as draft:
        _Harvest(root, draft, summary, contested).write(documents)
        if not summary.kept:
            raise DataError(f"no picture in {source} could be labelled{_reasons(summary)}")
        if not force:
            refuse_to_displace(output, draft, source_key(root, summary.language))
    return summary


def _reasons(summary: Summary) -> str:
    reasons = "; ".join(f"{count}: {reason}" for reason, count in (summary.dropped + summary.skipped).most_common(3))
    return f" ({reasons or 'the documents were saved without their figures'})"


def _documents(root: Path) -> Iterator[Path]:
    """In name order, without hidden folders such as `.ipynb_checkpoints`. Links to folders are not followed."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in _SUFFIXES and path.is_file())


def _chunks(document: Path, root: Path) -> list[Chunk]:
    if not document.resolve().is_relative_to(root):
        raise Dropped("a link that leads out of the folder")
    try:
        return read_notebook(document) if document.suffix.lower() == ".ipynb" else read_knitted(document, root)
    except OSError:
        raise Dropped("the file cannot be opened") from None


def _survey(documents: list[Path], root: Path) -> tuple[Counter[str], set[Path]]:
    """The number of pictures in each language, and the figure files that different code lays claim to."""
    pictures: Counter[str] = Counter()
    claims: defaultdict[Path, set[int]] = defaultdict(set)
    for document in tqdm(documents, desc="surveying", unit="document", disable=None, leave=False):
        try:
            chunks = _chunks(document, root)
        except Dropped:
            continue
        for chunk in chunks:
            pictures[chunk.language] += len(chunk.pictures)
            for picture in chunk.pictures:
                if isinstance(picture.content, Path):
                    claims[picture.content].add(hash("".join(chunk.code.split())))
    return pictures, {file for file, claimants in claims.items() if len(claimants) > 1}


class _Harvest:
    def __init__(self, root: Path, draft: Path, summary: Summary, contested: set[Path]) -> None:
        self._root, self._draft, self._summary, self._contested = root, draft, summary, contested
        self._duplicates = Duplicates()
        self._dropped: list[dict[str, str]] = []

    def write(self, documents: list[Path]) -> None:
        (self._draft / IMAGES).mkdir()
        progress = tqdm(documents, desc="harvesting", unit="document", disable=None, leave=False)
        write_labels(self._draft / LABELS, (row for document in progress for row in self._rows(document)))
        write_labels(self._draft / DROPPED, self._dropped, ("path", "locator", "reason"))
        record = vars(self._summary) | {"source": source_key(self._root, self._summary.language)}
        (self._draft / SUMMARY).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def _rows(self, document: Path) -> Iterator[dict[str, str]]:
        summary, path = self._summary, document.relative_to(self._root).as_posix()
        try:
            chunks = _chunks(document, self._root)
        except Dropped as reason:
            summary.skipped[str(reason)] += 1
            self._dropped.append({"path": path, "locator": "", "reason": str(reason)})
            return
        origin = provenance(document, self._root) if chunks else {}
        reader = _READERS[summary.language]()
        foreign = [Drawing(doubt=f"its code is not {summary.language}")]
        drawn = [reader.read(chunk.code) if chunk.language == summary.language else foreign for chunk in chunks]
        for index, (chunk, drawings) in enumerate(zip(chunks, drawn, strict=True)):
            if any(picture.live for picture in chunk.pictures):
                later = itertools.takewhile(lambda at: not chunks[at].pictures, range(index + 1, len(chunks)))
                if any(drawing.labels for at in later for drawing in drawn[at]):
                    drawings = [Drawing(doubt="a later cell may have drawn on its interactive figure")]
            code = reader.fingerprint(chunk.code) if drawings is not foreign and chunk.pictures else ""
            locator = str(chunk.locator) if chunk.language else ""
            for picture, drawing in zip(chunk.pictures, pair(drawings, len(chunk.pictures)), strict=True):
                try:
                    image = self._save(picture, drawing, code, document)
                except Dropped as reason:
                    summary.dropped[str(reason)] += 1
                    self._dropped.append({"path": path, "locator": locator, "reason": str(reason)})
                    continue
                summary.kept += 1
                summary.labels.update(sorted(drawing.labels))
                labels, flags = " ".join(sorted(drawing.labels)), " ".join(sorted(drawing.flags))
                yield {"image": image, "labels": labels, "flags": flags, **origin, "locator": locator}

    def _save(self, picture: Picture, drawing: Drawing, code: str, document: Path) -> str:
        if doubt := picture.doubt or drawing.doubt or ("" if drawing.labels else NO_KNOWN_CALL):
            raise Dropped(doubt)
        if isinstance(picture.content, Path) and picture.content in self._contested:
            raise Dropped(OVERWRITTEN)
        try:
            image = read_image(picture.content)
        except ImageError:
            raise Dropped("the picture cannot be read") from None
        _check_pixels(image, drawing)
        name = f"{self._duplicates.admit(image, drawing.labels, code, document)}.webp"
        image.save(self._draft / IMAGES / name, lossless=True, method=2)
        return f"{IMAGES}/{name}"


def _check_pixels(image: Image.Image, drawing: Drawing) -> None:
    if min(image.size) < _SMALLEST_SIDE or image.getcolors(1):
        raise Dropped("the picture is blank or tiny")
    if "imshow" in drawing.labels and image.getcolors(_PHOTOGRAPH_COLOURS) is None:
        raise Dropped(PHOTOGRAPH)
