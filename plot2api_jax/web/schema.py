"""What the endpoint takes and gives, as OpenAPI shows it."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Box = tuple[float, float, float, float]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class PictureOptions(Model):
    page: Annotated[int, Field(ge=1)] = 1
    """The page of a PDF or TIFF."""


class Options(PictureOptions):
    language: str | None = None
    """One of the languages in /api/settings. The first is the default."""
    top: Annotated[int, Field(ge=1)] = 5
    """How many APIs to list."""
    crop: str | None = None
    """LEFT,TOP,RIGHT,BOTTOM: fractions of the picture if none is above 1, or else pixels."""
    panels: bool = True
    """Whether to answer for each panel of a figure too."""
    heat: bool = False
    """Whether to say where each API was seen."""
    occlude: bool = False
    """As heat, but a model that cannot say has one part after another covered, which takes seconds."""


class Api(Model):
    name: str
    """The adapter's label."""
    score: float
    """Confidence, from 0 to 1."""
    recommended: bool
    """Whether the script draws it."""
    call: str | None
    """The function's name in its library."""
    docs: str | None
    """The address of its documentation."""
    use: str | None
    """What it is for."""
    equivalent: str | None
    """The same in the other language."""
    heat: list[list[float]] | None = None
    """With heat=true: a grid over the region, top row first, from 0 to 1."""


class Answer(Model):
    language: str | None
    """Null for an adapter with no catalogue."""
    apis: list[Api]
    """By falling score."""
    recommended: list[str]
    """The labels that the script draws."""
    code: str | None
    """A script that runs as it is."""
    message: str | None
    """Why nothing is recommended."""
    region: Box
    """What the model saw: left, top, right and bottom, as fractions of the picture after any crop."""


class Panel(Answer):
    box: Box
    """Where the panel lies, measured as the region is."""


class Recommendation(Answer):
    panels: list[Panel]
    """In reading order. Empty for a single plot."""


class Entry(Model):
    preview: str | None
    """The address of a small picture of the API."""
    example: str
    """A script that draws this API alone."""


class Language(Model):
    id: str
    """The value for the language parameter."""
    library: str | None
    """The name of the catalogue."""
    entries: dict[str, Entry]
    """By label."""


class Settings(Model):
    languages: list[Language]
    """The default comes first."""
    max_bytes: int
    """The largest upload."""


class Error(Model):
    error: str
    """The cause, in one line."""
