"""Numbers and dates as charts print them."""

import contextlib
import itertools
import math
import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)\s?(?P<before>[$€£¥₹]?)\s?(?P<late_sign>-?)"
    r"(?P<digits>\d{1,3}(?:[, ']\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3}){2,}|\d*[.,]?\d+)(?P<power>[eE][-+]?\d{1,2})?"
    r"(?P<after>\s?(?:%|[kKMBTG]|bn|[$€£x×°]|ms?|s)?)\*{0,3}"  # noqa: RUF001
)
_POWER = re.compile(r"(?:(?P<times>\d(?:\.\d+)?)\s?[x×]\s?)?(?P<base>10|2)\^?(?P<power>-?\d{1,2})")  # noqa: RUF001
_PLAIN = str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "---0123456789")  # noqa: RUF001
_LOOK_ALIKES = str.maketrans("OoIl|", "00111")
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "B": 1e9, "bn": 1e9, "T": 1e12}
_DATES = ("%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%b %Y", "%B %Y", "%b %d, %Y", "%d %b %Y", "%m/%d/%Y", "%b-%Y", "%b '%y")
EPOCH = datetime(1970, 1, 1)


class Printed(NamedTuple):
    """`format` prints `figures` as they were. `value` differs from them by a multiple, such as the k of 12k."""

    value: float
    figures: float
    format: str


def parse(text: str) -> Printed | None:
    text = text.translate(_PLAIN).strip()
    if text in "Oo" or any(character.isdigit() for character in text):
        text = text.translate(_LOOK_ALIKES)
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    digits = match["digits"]
    grouped = re.fullmatch(r"[1-9]\d{0,2}(?:([, '])\d{3})+(?:\.\d+)?|\d{1,3}(?:(\.)\d{3}){2,}", digits)
    digits = digits.replace(grouped[1] or grouped[2], "") if grouped else digits.replace(",", ".")
    try:
        figures = float(digits + (match["power"] or "")) * (-1 if "-" in match["sign"] + match["late_sign"] else 1)
    except ValueError:  # as "0 123"
        return None
    if abs(figures) > 1e50:
        return None
    style = "+" * (match["sign"] == "+") + "," * bool(grouped) + f".{len(digits.partition('.')[2])}f"
    form = f"{match['before']}{{:{'g' if match['power'] else style}}}{match['after']}"
    return Printed(figures * _MULTIPLES.get(match["after"].strip(), 1), figures, form)


def run_on(text: str) -> list[str]:
    """Tick labels that were read as one, such as 0.00.51.0, if they are three or more numbers at even steps."""
    text = text.translate(_PLAIN)
    for form in (
        *(rf"-?\d+\.\d{{{decimals}}}" for decimals in (1, 2, 3)),
        r"-?\d+",
        *(rf"\d{{{n}}}" for n in (4, 3, 5)),
    ):
        parts = re.findall(form, text)
        steps = {round(float(b) - float(a), 6) for a, b in itertools.pairwise(parts)}
        if len(parts) > 2 and len(steps) == 1 and 0 not in steps and not re.sub(form, "", text).strip(" ,"):
            return parts
    return []


def power(text: str) -> float | None:
    """The value of a power whose exponent was read as if on the line: 103 for a thousand."""
    match = _POWER.fullmatch(
        text.translate(_PLAIN).translate(_LOOK_ALIKES).replace("°", "0").replace("º", "0").replace(" ", "")
    )
    return float(match["times"] or 1) * float(match["base"]) ** int(match["power"]) if match else None


def days(text: str) -> float | None:
    """A date, as days since 1970."""
    for form in _DATES:
        with contextlib.suppress(ValueError):
            return float((datetime.strptime(text.replace("\n", " "), form) - EPOCH).days)
    return None


def rounded(value: float, step: float) -> float:
    """With no more digits than a measurement that is good to `step` deserves."""
    return round(float(value), -math.floor(math.log10(max(step, 1e-300)) + 0.3)) + 0.0


def shared_format(texts: Sequence[str], values: Sequence[float]) -> str | None:
    """A format that prints each value as its text, if there is one."""
    forms = [printed.format for printed in map(parse, texts) if printed]
    forms += [re.sub(r"\.\d+f", "g", form) for form in forms[:1]]
    for form in dict.fromkeys(forms):
        if all(form.format(value) == text.translate(_PLAIN) for value, text in zip(values, texts, strict=True)):
            return form
    return None
