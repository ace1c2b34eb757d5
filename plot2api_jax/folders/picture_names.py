"""Finds the file that a table's row means."""

import collections
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from plot2api_jax.errors import DataError

_ELSEWHERE = re.compile(r"/|\w+:/")
# Label Studio puts eight random digits before the name of an uploaded file.
_UPLOAD = re.compile(r"^/data/upload/\d+/(?:[0-9a-f]{8}-)?")


class PictureNames:
    """A name is a path from the table's folder.

    Only a table in which no name is one, such as Kaggle's ids or the paths of another machine, is matched by how its
    names end. Otherwise a missing picture could be taken for its namesake in another folder.
    """

    def __init__(self, table: Path, names: Iterable[str], pictures: list[Path]) -> None:
        self._folder = table.parent
        self._by_name: dict[str, list[Path]] = collections.defaultdict(list)
        if not any(os.path.isfile(self._as_written(name)) for name in names):  # noqa: PTH113
            # `train.csv` speaks of `train_images/`, whose ids may recur in `test_images/`.
            word = re.split(r"[\W_]", table.stem.lower())[0]
            own = [path for path in pictures if word and word in str(path.parent.relative_to(self._folder)).lower()]
            for path in own or pictures:
                for key in (path.name, path.stem):
                    self._by_name[_joined(key)].append(path)

    def find(self, name: str) -> Path:
        for spelling in dict.fromkeys([name, unquote(name.rpartition("?d=")[2]), _UPLOAD.sub("", unquote(name))]):
            parts = PurePosixPath(_joined(spelling)).parts
            alike = self._by_name.get(parts[-1], []) if parts else []
            scores = {path: self._agreement(path, parts[:-1], bool(_ELSEWHERE.match(name))) for path in alike}
            best = [path for path, score in scores.items() if score == max(0, *scores.values())]
            if len(best) > 1:
                raise DataError(f"{name} could be {best[0]} or {best[1]}; write its path from {self._folder}")
            if best:
                return best[0]
        return self._as_written(name)

    def _agreement(self, path: Path, folders: tuple[str, ...], from_elsewhere: bool) -> int:
        """How many of the folders that a name gives, from the innermost, are the picture's; -1 if one contradicts."""
        actual = tuple(map(_joined, path.absolute().parent.parts))
        same = len(os.path.commonprefix([folders[::-1], actual[::-1]]))  # noqa: RUF071
        return same if from_elsewhere or same == len(folders) else -1

    def _as_written(self, name: str) -> Path:
        """macOS stores accents in file names apart from their letters; a typed name has them joined."""
        spellings = [name, _joined(name), unicodedata.normalize("NFD", name)]
        # Unlike `Path.exists`, this does not raise for a name that no file can have.
        return next(filter(os.path.exists, (self._folder / spelling for spelling in spellings)), self._folder / name)


def _joined(name: str) -> str:
    return unicodedata.normalize("NFC", name)
