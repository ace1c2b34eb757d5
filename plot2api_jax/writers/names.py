"""Names for a script's variables and columns, from the chart's own words."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterable

_LONGEST = 24
_RESERVED = frozenset({*keyword.kwlist, *dir(builtins), "function", "repeat", "next"})
_SMALL_WORDS = frozenset({"the", "of", "a", "an", "in", "per", "by", "for", "to", "and", "on", "at"})


def identifier(text: str) -> str:
    """A name for Python and R, such as `sales` for "Sales (million €)"; empty if the words give none."""
    bare = re.sub(r"\(.*?\)|\[.*?\]", " ", text[:200])
    plain = "".join(c for c in unicodedata.normalize("NFKD", bare) if not unicodedata.combining(c))
    words: list[str] = []
    for word in re.findall(r"[a-z0-9]+", plain.lower()):
        if len("_".join([*words, word])) > _LONGEST:
            break
        words.append(word)
    while len(words) > 1 and words[-1] in _SMALL_WORDS and len(words[-1]) > 1:
        words.pop()
    name = "_".join(words)
    return name if name[:1].isalpha() else ""


class Names:
    """Gives each name once, and never a keyword, a builtin or one of `taken`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._reserved = _RESERVED | set(taken)
        self._given: set[str] = set()

    def allows(self, text: str) -> bool:
        """Whether `text` makes a name."""
        return identifier(text) not in {"", *self._reserved}

    def new(self, *wishes: str) -> str:
        """The first of `wishes` (any text) that makes a free name; or else the first usable one, numbered."""
        usable = [name for name in map(identifier, wishes) if name and name not in self._reserved] or ["values"]
        numbered = (f"{usable[0]}_{count}" for count in range(2, len(self._given) + 3))
        name = next(name for names in (usable, numbered) for name in names if name not in self._given)
        self._given.add(name)
        return name
