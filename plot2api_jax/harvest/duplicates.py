"""Spots a picture that has been seen already: by its pixels, by its look, or by the code that drew it."""

import hashlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from plot2api_jax.harvest.chunks import Dropped

_SIDE = 24
# Rescaling and JPEG move the thumbnail's cells by a few grey levels; one moved point or bar moves some by far more.
_GREY_LEVELS = 10
# Shorter code, such as `df.plot()`, is written independently for any data.
_DISTINCTIVE_CODE = 120


def picture_name(image: Image.Image) -> str:
    return hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:16]


class Duplicates:
    def __init__(self) -> None:
        self._pixels: set[str] = set()
        self._thumbnails: defaultdict[frozenset[str], bytearray] = defaultdict(bytearray)
        self._code: dict[bytes, Path] = {}

    def admit(self, image: Image.Image, labels: frozenset[str], code: str, document: Path) -> str:
        """Remembers a new picture and returns a name for it; raises Dropped for a duplicate."""
        name = picture_name(image)
        thumbnail = image.convert("L").resize((_SIDE, _SIDE), Image.Resampling.BILINEAR).tobytes()
        if name in self._pixels or self._looks_familiar(thumbnail, labels):
            raise Dropped("a duplicate of another picture")
        if len(code) >= _DISTINCTIVE_CODE:
            first_seen_in = self._code.setdefault(hashlib.sha256(code.encode(errors="replace")).digest(), document)
            if first_seen_in != document:
                raise Dropped("drawn by a copy of another document's code")
        self._pixels.add(name)
        self._thumbnails[labels] += thumbnail
        return name

    def _looks_familiar(self, thumbnail: bytes, labels: frozenset[str]) -> bool:
        seen = np.frombuffer(self._thumbnails[labels], np.uint8).reshape(-1, _SIDE, _SIDE)
        new = np.frombuffer(thumbnail, np.uint8).reshape(_SIDE, _SIDE).astype(np.int16)
        # The middle row alone rules out nearly all, at a fraction of the cost.
        near = seen[np.abs(seen[:, _SIDE // 2] - new[_SIDE // 2]).max(axis=1) <= _GREY_LEVELS]
        return bool((np.abs(near - new).max(axis=(1, 2)) <= _GREY_LEVELS).any())
