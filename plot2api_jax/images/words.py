"""The text that a PDF or SVG holds as text."""

import dataclasses

from plot2api_jax.images.limits import Box

_RAISED = str.maketrans("0123456789-\N{MINUS SIGN}+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


@dataclasses.dataclass(frozen=True)
class Word:
    """One line of text, or one label that stands alone."""

    text: str
    """As the file has it, so a minus sign may be U+2212. Raised digits are Unicode's: 10⁻³."""
    box: Box
    """Left, top, right and bottom of its ink, in the picture's pixels."""
    angle: float
    """Degrees anticlockwise, from -180 to 180: 0 is level, and 90 reads upwards."""


def raised(text: str) -> str:
    return text.translate(_RAISED)
