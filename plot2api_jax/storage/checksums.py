"""Quick checksums, by which a cache notices that an entry was damaged."""

import zlib
from collections.abc import Iterable
from pathlib import Path


def checksum(paths: Iterable[Path]) -> str:
    value = 0
    for path in paths:
        with path.open("rb") as file:
            while chunk := file.read(2**18):
                value = zlib.crc32(chunk, value)
    return f"{value:08x}"
