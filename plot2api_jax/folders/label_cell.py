"""The labels in one cell of a table: words, or a list as pandas, NumPy, R, JSON or Label Studio writes it."""

import json
import re
import unicodedata

from plot2api_jax.errors import DataError

_MISSING_VALUE = re.compile(r"#?N/?A|n/a|<NA>|NaN|nan|NULL|null|None|#[A-Z/0]+[!?]|[-\u2013\u2014?]+")
_LIST = re.compile(r"(?:array|c|list|set|frozenset)?\(.*\)|\[.*\]|\{.*\}", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_CHART = re.compile(r"(chart|graph|diagram)s?", re.IGNORECASE)


def class_name(text: str) -> str:
    """A class that is named in several words, by a sub-folder or in a list, is still one class."""
    return "_".join(unicodedata.normalize("NFC", text).split())


def read_cell(cell: str, *, spaces_separate: bool) -> list[str]:
    """The labels as they are written. Commas, semicolons, bars and line breaks always separate them."""
    if re.search(r"[\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u2060\ufeff]", cell):
        raise DataError(f"the labels cell has a control character: {cell!r}")
    if _MISSING_VALUE.fullmatch(cell):
        raise DataError(f"{cell} is a missing value, not a label; write [] for a picture that is no plot")
    is_list = cell == "character(0)" or _LIST.fullmatch(cell)
    labels = [label.strip() for label in (_listed(cell) if is_list else _words(cell, spaces_separate)) if label.strip()]
    if len(labels) > 1 and (is_list or len(labels) > 2) and set(labels) <= {"0", "1", "0.", "1.", "0.0", "1.0"}:
        raise DataError(f"{cell} is a row of zeros and ones; give each class a column of its own, or write its name")
    return labels


def _words(text: str, spaces_separate: bool) -> list[str]:
    if re.search(r"""["\u201c\u201d\u2018]|(?<!\w)'|\n.*\.\w+[,;\t]""", text):
        raise DataError("the labels cell has a stray quotation mark")
    if re.search(r"[\[\]{}]|</\w+>|&\w+;|\*\*", text):
        raise DataError(f"the labels cell has a stray bracket or markup: {text!r}")
    if not spaces_separate:
        return re.split(r"[,;|\n]", text)
    words = re.findall(r"[^\s,;|]+", text)
    if len(words) > 1 and any(_CHART.fullmatch(word) or not re.search(r"\w", word) for word in words):
        raise DataError(f"spaces separate labels, so {text!r} would be {len(words)}; join the words of one with _")
    return words


def _listed(cell: str) -> list[str]:
    try:
        value = json.loads(cell)
    except ValueError, RecursionError:
        value = None
    if isinstance(value, dict) and list(value) == ["choices"]:
        value = value["choices"]
    if isinstance(value, list) and all(type(item) in (str, int) for item in value):
        return list(map(str, value))
    inside = re.sub(r"^\w*[(\[{]+|(, dtype=.*)?[)\]}]+$", "", cell)
    outside = _QUOTED.sub("", inside)
    if value is not None or re.search(r"[:{\[]", outside):
        raise DataError(f"the labels cell is not a plain list of names: {cell[:60]}")
    if outside != inside:
        if re.sub(r"np\.str_|[\s,()\]]", "", outside):
            raise DataError(f"the labels cell is not a plain list of names: {cell[:60]}")
        return [single or double for single, double in _QUOTED.findall(inside)]
    return [] if cell == "character(0)" else _words(inside, spaces_separate="," not in inside)
