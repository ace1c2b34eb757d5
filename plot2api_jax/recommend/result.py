"""The answer, for Python, JSON and HTTP alike. Boxes are left, top, right and bottom, as fractions of the picture."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import ConfigDict, PlainSerializer, TypeAdapter, WithJsonSchema, with_config

from plot2api_jax.images import Box
from plot2api_jax.recommend import display
from plot2api_jax.recommend.redrawing import Redrawing

BLANK = "the picture is blank"
# A NumPy array of rows and columns.
Heat = Annotated[
    Any,
    PlainSerializer(lambda grid: None if grid is None else grid.astype(float).round(2).tolist()),
    WithJsonSchema({"type": ["array", "null"], "items": {"type": "array", "items": {"type": "number"}}}),
]
_documented = with_config(ConfigDict(extra="forbid", use_attribute_docstrings=True))


@_documented
@dataclasses.dataclass(frozen=True)
class Api:
    """One call. The words about it come from the adapter's catalogue, and are null without one."""

    name: str
    """The adapter's label."""
    score: float
    """Confidence, from 0 to 1."""
    recommended: bool
    """Whether the script draws it."""
    call: str | None = None
    """The function's name in its library."""
    docs: str | None = None
    """The address of its documentation."""
    use: str | None = None
    """What it is for."""
    equivalent: str | None = None
    """The same in the other language."""
    seaborn: str | None = None
    """The same in seaborn."""
    plotly: str | None = None
    """The same in plotly."""
    install: str | None = None
    """How to install it, if it is in another library."""
    heat: Heat = dataclasses.field(default=None, repr=False, compare=False)
    """Where in the region it was seen: a grid from 0 to 1, top row first. In JSON only on request."""


@_documented
@dataclasses.dataclass(frozen=True)
class Answer:
    language: str | None
    """That of the names. Null for an adapter with no catalogue."""
    apis: tuple[Api, ...]
    """By falling score."""
    recommended: tuple[str, ...]
    """The names of all that the script draws, listed or not."""
    code: str | None
    """A script that runs as it is."""
    message: str | None
    """Why nothing is recommended."""
    region: Box
    """What the model saw: all but plain margins. Left, top, right and bottom, as fractions of the picture."""
    headline: str
    """The answer in one line, worded as surely as the scores allow."""

    @property
    def blank(self) -> bool:
        return self.message == BLANK

    def to_dict(self, heat: bool = False) -> dict[str, Any]:
        """Ready for JSON."""
        own = {"apis": {"__all__": {"heat"}}}
        return _json_form(type(self)).dump_python(
            self, mode="json", exclude=None if heat else {**own, "panels": {"__all__": own}}
        )


@_documented
@dataclasses.dataclass(frozen=True)
class PanelAnswer(Answer):
    box: Box
    """Where the panel lies, measured as the region is."""


@_documented
@dataclasses.dataclass(frozen=True)
class Recommendation(Answer):
    panels: tuple[PanelAnswer, ...] = ()
    """In reading order. Empty for a single plot."""
    library: str | None = None
    """That of the script."""
    figure: Redrawing | None = None
    """The description from which the script was written. Null if the script is a catalogue's own, or there is none."""

    def __str__(self) -> str:
        return display.as_text(self._shown())

    def _repr_html_(self) -> str:
        return display.as_html(self._shown())

    def _shown(self) -> dict[str, Any]:
        """A blank picture's scores mean nothing."""
        return dataclasses.replace(self, figure=None, apis=() if self.blank else self.apis).to_dict()


_json_form: Callable[[type], TypeAdapter] = functools.cache(TypeAdapter)
