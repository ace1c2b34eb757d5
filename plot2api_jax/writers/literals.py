"""Values as Python source, and source wrapped to a width. R shares `number` and `Code`'s brackets."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

WIDTH = 100
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}


class Raw(str):
    """Source, as opposed to text: it is written as it is, where a plain `str` is quoted."""

    __slots__ = ()


@dataclass(frozen=True)
class Code:
    """Items between brackets, which can break over lines. An item is its prefix, such as `color=`, and its source."""

    opening: str
    items: tuple[tuple[str, Code | str], ...]
    closing: str

    def __str__(self) -> str:
        return self.opening + ", ".join(f"{prefix}{item}" for prefix, item in self.items) + self.closing


def number(value: float) -> str:
    """As short as it is stored, without a float's noise: 3, 0.25, 1e-07."""
    return f"{value + 0.0:.15g}".replace("e+", "e")


def string(text: str) -> str:
    """A literal that holds exactly `text`, on one line, with nothing invisible in it."""
    escaped = (_ESCAPES.get(c) or (c if c.isprintable() else c.encode("unicode_escape").decode()) for c in text)
    return f'"{"".join(escaped)}"'


def comment(text: str, indent: str = "") -> str:
    """Comment lines, for Python or R, that no character of `text` can end."""
    plain = "".join(c if c.isprintable() else " " for c in text)
    return textwrap.fill(plain, WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")


def literal(value: Any) -> Code | str:
    """Source for None, a truth value, a number, text, `Raw` or `Code`, or a list, tuple or dict of them."""
    if isinstance(value, (Raw, Code)):
        return value
    if isinstance(value, str):
        return string(value)
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, dict):
        return Code("{", tuple((f"{literal(key)}: ", literal(item)) for key, item in value.items()), "}")
    if isinstance(value, tuple):
        return Code("(", _items(value), ",)" if len(value) == 1 else ")")
    if isinstance(value, list):
        return Code("[", _items(value), "]")
    return number(value)


def call(function: str, /, *arguments: Any, **keywords: Any) -> Code:
    """`function(...)` of `literal`s. A keyword that is None is left out; `Raw("None")` keeps one."""
    named = tuple((f"{key}=", literal(value)) for key, value in keywords.items() if value is not None)
    return Code(f"{function}(", _items(arguments) + named, ")")


def assign(target: str, value: Any, indent: str = "") -> str:
    """`target = value`, wrapped."""
    return wrapped(literal(value), indent, f"{target} = ")


def wrapped(code: Code | str, indent: str = "", prefix: str = "", suffix: str = "", *, step: str = "    ") -> str:
    """`code` on one line if it fits. Otherwise its items fill the lines between its brackets, a dict's one a line."""
    whole = f"{indent}{prefix}{code}{suffix}"
    if len(whole) <= WIDTH or isinstance(code, str):
        return whole
    inner = indent + step
    lines: list[str] = []
    for index, (key, item) in enumerate(code.items):
        # R allows no comma after the last argument.
        text = wrapped(item, inner, key, "," if index < len(code.items) - 1 else "", step=step)
        joined = f"{lines[-1]} {text[len(inner) :]}" if lines else ""
        if joined and len(joined) <= WIDTH and "\n" not in joined and not code.opening.endswith("{"):
            lines[-1] = joined
        else:
            lines.append(text)
    return "\n".join([f"{indent}{prefix}{code.opening}", *lines, f"{indent}{code.closing}{suffix}"])


def _items(values: Iterable[Any]) -> tuple[tuple[str, Code | str], ...]:
    return tuple(("", literal(value)) for value in values)
