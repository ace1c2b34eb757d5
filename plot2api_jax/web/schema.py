"""What the endpoints take and give, as OpenAPI shows it. A recommendation is defined in `recommend/result.py`."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from plot2api_jax.figure import Figure, Origin


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class PictureOptions(Model):
    page: Annotated[int, Field(ge=1)] = 1
    """The page of a PDF or TIFF."""
    crop: Annotated[str | None, Field(examples=["0,0,0.5,1"])] = None
    """LEFT,TOP,RIGHT,BOTTOM: fractions of the picture if none is above 1, or else pixels."""


class Options(PictureOptions):
    language: str | None = None
    """That of the names. The default is the library's, or else the first in /api/settings."""
    library: str | None = None
    """That of the script. The default is the language's own."""
    top: Annotated[int, Field(ge=1)] = 5
    """How many APIs to list."""
    code: bool = True
    """Whether to read the picture and write its script. Without, the names come sooner."""
    with_: Annotated[list[str], Field(alias="with", examples=[["errorbar"]])] = []
    """An API to draw although it was not recommended. Repeat it for several."""
    without: Annotated[list[str], Field(examples=[["plot"]])] = []
    """An API to leave out. Repeat it for several."""
    panels: bool = True
    """Whether to answer for each panel of a figure too."""
    heat: bool = False
    """Whether to say where each API was seen."""
    occlude: bool = False
    """As heat, but a model that cannot say has one part after another covered, which takes seconds."""


class Pages(Model):
    pages: int
    """How many the file has."""
    first_plot: int | None
    """The first page that holds a plot, of the first 30. Null if none does, or there is only one."""


class Cells(Model):
    panel: int
    """As in Grid."""
    before: list[list[str]]
    """A grid's rows as they were read. The edit holds only while they are."""
    after: list[list[str]]
    """The rows to draw, with the same columns."""


class Edits(Model):
    pasted: dict[Annotated[int, Field(ge=0)], str] = {}
    """By panel, from 0: the text of a table that replaces its numbers, as for --data."""
    cells: Annotated[list[Cells], Field(max_length=100)] = []
    """Changes to single cells and rows."""
    words: dict[str, Annotated[str, Field(max_length=1000)]] = {}
    """New text, by the key in Words."""


class ChartRequest(Model):
    figure: Figure
    """A description, as /api/recommend gives it."""
    library: str = "matplotlib"
    """That of the script. The picture is matplotlib's, whichever it is."""
    panel: Annotated[int | None, Field(ge=0)] = None
    """To draw one panel alone: its number, from 0."""
    edits: Edits = Edits()
    """What to change first."""
    side: Annotated[int, Field(ge=200, le=2400)] = 960
    """The picture's long side, in pixels."""


class Column(Model):
    caption: str
    """What it holds."""
    origin: Origin | None
    """Where the series' numbers come from. Only the column whose heading is the series' name has it."""


class Grid(Model):
    panel: int
    """From 0."""
    place: str
    """The panel in words, if there are several."""
    columns: list[Column]
    """The places first, then the series that share them."""
    rows: list[list[str]]
    """The headings, then the cells, before any edit of cells."""


class Words(Model):
    key: str
    """Names it in Edits."""
    place: str
    """The panel in words, if there are several."""
    caption: str
    """What it is, such as Title."""
    text: str
    """As it was read."""


class Chart(Model):
    png: str | None = None
    """The picture, in base 64. Null if the chart is too large to draw here."""
    code: str | None = None
    """Its script. Null, as png and table are, if a cell cannot be read."""
    table: str | None = None
    """Its numbers as CSV, as from --table."""
    grids: list[Grid]
    """Its numbers, to edit."""
    words: list[Words]
    """Its words, to edit."""
    names: list[str]
    """The APIs that draw it, in the library's language."""
    problem: str | None
    """Why a cell cannot be read, or why a pasted table was left out."""


class Example(Model):
    code: str
    """A script that draws one API, with sample data."""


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


class Library(Model):
    id: str
    """Its name."""
    language: str
    """The language whose names go with it."""
    first: bool
    """Whether the page starts with it."""


class Settings(Model):
    languages: list[Language]
    """The default comes first."""
    libraries: list[Library]
    """The choices on the page."""
    max_bytes: int
    """The largest upload."""


class Error(Model):
    error: str
    """The cause, in one line."""
