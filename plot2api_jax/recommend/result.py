"""What a recommendation holds. Boxes are left, top, right and bottom, as fractions of the picture after any crop."""

import dataclasses
from typing import Any

import numpy as np
from jaxtyping import Float

from plot2api_jax.images import Box
from plot2api_jax.recommend import display

Heat = Float[np.ndarray, "rows columns"]
BLANK = "the picture is blank"


@dataclasses.dataclass(frozen=True)
class Api:
    """`call`, `docs`, `use` and `equivalent` come from the adapter's catalogue, and are None without one.

    `heat` says where in its answer's `region` the API was seen, from 0 to 1. Some heads cannot tell, and leave it None.
    """

    name: str
    score: float
    recommended: bool
    call: str | None = None
    docs: str | None = None
    use: str | None = None
    equivalent: str | None = None
    heat: Heat | None = dataclasses.field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "heat"}


@dataclasses.dataclass(frozen=True)
class Answer:
    """The best APIs by falling score, and a script that draws the `recommended` ones, whether listed or not."""

    language: str | None
    apis: tuple[Api, ...]
    recommended: tuple[str, ...]
    code: str | None
    message: str | None  # why nothing is recommended
    region: Box  # what the model saw: the picture or panel without its plain margins

    @property
    def blank(self) -> bool:
        return self.message == BLANK

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {key: _plain(value) for key, value in vars(self).items()}


@dataclasses.dataclass(frozen=True)
class Panel(Answer):
    """The answer for one panel of a figure. `box` and `region` are both fractions of the whole figure."""

    box: Box


@dataclasses.dataclass(frozen=True)
class Recommendation(Answer):
    """The answer for the whole picture. `panels` is in reading order, and empty for a single plot."""

    panels: tuple[Panel, ...]

    def __str__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.to_dict() if isinstance(value, Api | Answer) else value
