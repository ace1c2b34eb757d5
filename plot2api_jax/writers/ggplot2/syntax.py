"""Values as R source."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from plot2api_jax.writers.formats import format_parts
from plot2api_jax.writers.literals import Code, Raw, number, wrapped

NULL = Raw("NULL")
NA = Raw("NA")
BLANK = Raw("element_blank()")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n"}
# As a name in `c()`, each of these would be a syntax error or an option.
_KEYWORDS = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_.*)?")
_OPTIONS = ("recursive", "use.names")


def string(text: str) -> str:
    """A literal with nothing invisible in it. R refuses the two last characters of the basic plane."""
    text = re.sub("[\ufffe\uffff]", "\ufffd", text)
    return '"' + "".join(_ESCAPES.get(c) or (c if c.isprintable() else f"\\U{{{ord(c):04x}}}") for c in text) + '"'


def literal(value: Any) -> Code | str:
    """Source for a truth value, a number, text, `Raw` or `Code`, or a vector of them. None is a gap."""
    if isinstance(value, (Raw, Code)):
        return value
    if isinstance(value, str):
        return Raw(string(value))
    if value is None or isinstance(value, bool):
        return Raw({None: "NA", True: "TRUE", False: "FALSE"}[value])
    if isinstance(value, (list, tuple)):
        return literal(value[0]) if len(value) == 1 else call("c", *value)
    return Raw(number(value))


def call(function: str, /, *arguments: Any, **keywords: Any) -> Code:
    """`function(...)` of `literal`s. A keyword that is None is left out, and `__` in one stands for a dot."""
    named = [(f"{key.replace('__', '.')} = ", literal(value)) for key, value in keywords.items() if value is not None]
    return Code(f"{function}(", (*(("", literal(value)) for value in arguments), *named), ")")


def named(values: Mapping[str, Any]) -> Code:
    """A named vector. R translates an argument's name to the locale, so only plain ones are written that way."""
    if not all(key and key.isascii() and len(key) < 200 and key not in _OPTIONS for key in values):
        return call("setNames", list(values.values()), list(values))
    keys = (
        key if re.fullmatch(r"[A-Za-z]\w*", key) and not _KEYWORDS.fullmatch(key) else string(key) for key in values
    )
    items = zip(keys, values.values(), strict=True)
    return Code("c(", tuple((f"{key} = ", literal(value)) for key, value in items), ")")


def sequence(values: Sequence[Any]) -> Code | str:
    """A vector, as `1:9` or `seq()` if it is one of whole numbers."""
    if len(values) > 3 and all(isinstance(v, (int, float)) and v == int(v) and abs(v) < 1e9 for v in values):
        steps = {b - a for a, b in pairwise(values)}
        if steps == {1}:
            return Raw(f"{number(values[0])}:{number(values[-1])}")
        if len(steps) == 1 and 0 not in steps:
            return call("seq", values[0], values[-1], by=steps.pop())
    return literal(list(values))


def plus(source: str, amount: float) -> Raw:
    return Raw(f"{source} {'-' if amount < 0 else '+'} {number(float(f'{abs(amount):.12g}'))}" if amount else source)


def grouped(source: str) -> str:
    """`source`, safe to multiply."""
    return f"({source})" if re.search(r" [-+] ", source) else source


def formatted(form: str, source: str) -> Code:
    """The text that `form`, a format of the description's, makes of each number in `source`."""
    return call(*_sprintf(form, source)) if (labeller := _comma(form)) is None else call(str(labeller), Raw(source))


def formatter(form: str, scale: float = 1) -> Code | str:
    """A function for a scale's `labels`."""
    source = "x" if scale == 1 else f"{number(scale)} * x"
    return (scale == 1 and _comma(form)) or Raw(f"function(x) {formatted(form, source)}")


def _comma(form: str) -> Code | None:
    """`sprintf` cannot group thousands."""
    parts = format_parts(form)
    if not parts["thousands"] or parts["kind"] == "e":
        return None
    digits = min(int(parts["digits"] or 6), 12) if parts["kind"] in ("f", "%") else None
    percent = parts["kind"] == "%"
    return call(
        "scales::label_comma",
        accuracy=None if digits is None else 10.0**-digits,
        scale=100 if percent else None,
        prefix=parts["before"] or None,
        suffix="%" * percent + parts["after"] or None,
        style_positive="plus" if parts["sign"] else None,
    )


def _sprintf(form: str, source: str) -> tuple:
    parts = format_parts(form)
    percent = parts["kind"] == "%"
    digits = f".{parts['digits']}" if parts["digits"] else "" if parts["kind"] else ".15"
    field = f"%{parts['sign']}{digits}{'f%%' if percent else parts['kind'] or 'g'}"
    numbers = Raw(f"100 * {grouped(source)}" if percent else source)
    if len(form) > 1000:  # sprintf limits its format's length
        return "paste0", parts["before"], call("sprintf", field, numbers), parts["after"]
    return "sprintf", parts["before"].replace("%", "%%") + field + parts["after"].replace("%", "%%"), numbers


def statement(code: Code | str, prefix: str = "", indent: str = "", suffix: str = "") -> str:
    return wrapped(code, indent, prefix, suffix, step="  ")


def summed(terms: Iterable[Code | str], prefix: str = "") -> str:
    """Terms joined by `+`, one a line."""
    first, *others = terms
    lines = [statement(first, prefix, suffix=" +" if others else "")]
    lines += [statement(term, indent="  ", suffix=" +" * (i < len(others))) for i, term in enumerate(others, 1)]
    return "\n".join(lines)
