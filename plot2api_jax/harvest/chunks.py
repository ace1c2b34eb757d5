"""A piece of code with the pictures that follow it, and the figures that the code is read to draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


class Dropped(Exception):
    """A picture or a document is left out. The message is the reason, worded to follow a count."""


@dataclass(frozen=True)
class Picture:
    """Embedded bytes or a file; or neither, and the reason why. A `live` one shows what later cells add to it."""

    content: bytes | Path = b""
    doubt: str = ""
    live: bool = False


@dataclass
class Chunk:
    """`locator` is the place in the document: a notebook's cell, or a knitted document's code block, from 0."""

    language: str
    code: str
    locator: int
    pictures: list[Picture] = field(default_factory=list)


@dataclass(frozen=True)
class Drawing:
    """One figure, or with `repeated` any number of figures of one kind."""

    labels: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    doubt: str = ""
    repeated: bool = False


NO_KNOWN_CALL = "drawn by no call that has a label"
UNKNOWN_CODE = "drawn in part by another library or by code that is not shown"
UNKNOWN_BRANCH = "depends on a condition that only running the code would settle"
UNREADABLE_CODE = "its code does not parse, or is too involved to follow"
ONLY_SHOWN = "a picture that the code shows but did not draw"
UNPAIRED = "the code draws another number of figures than the document shows"


def pair(drawings: Sequence[Drawing], count: int) -> list[Drawing]:
    """The drawing behind each of a chunk's `count` pictures."""
    if len(drawings) == count:
        return list(drawings)
    kinds = {(drawing.labels, drawing.flags, drawing.doubt) for drawing in drawings}
    if len(kinds) == 1 and count > len(drawings) and any(drawing.repeated for drawing in drawings):
        return [drawings[0]] * count
    doubt = next((drawing.doubt for drawing in drawings if drawing.doubt), UNPAIRED if drawings else NO_KNOWN_CALL)
    return [Drawing(doubt=doubt)] * count
