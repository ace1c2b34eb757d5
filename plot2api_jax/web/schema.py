"""What the endpoint takes and gives, as OpenAPI shows it."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from plot2api_jax.recommend.result import Recommendation

__all__ = ["Entry", "Error", "Language", "Options", "PictureOptions", "Recommendation", "Settings"]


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
