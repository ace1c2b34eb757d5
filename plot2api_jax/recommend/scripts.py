"""Which library writes an answer's script, and the script for names alone."""

from collections.abc import Sequence

from plot2api_jax import writers
from plot2api_jax.catalogue import LANGUAGES, Catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.recommend.sample_figure import sample_figure


def language_for(language: str | None, library: str | None) -> str:
    """Of the names. A library alone implies its own."""
    if language:
        return language.lower()
    return writers.language(library_for(None, library)) if library else "python"


def library_for(catalogue: Catalogue | None, library: str | None) -> str:
    """Checks a library that was asked for, or gives the catalogue's own."""
    asked = library and library.lower()
    if catalogue and not catalogue.described:
        if asked and asked != catalogue.name.lower():
            raise ConfigError(f"this adapter's catalogue has code for {catalogue.name} only, not for {library}")
        return catalogue.name
    if asked and asked not in writers.LIBRARIES:
        raise ConfigError(f"the library must be one of {', '.join(writers.LIBRARIES)}, not {library!r}")
    if asked or catalogue is None:
        return asked or LANGUAGES["python"]
    return catalogue.name if catalogue.name in writers.LIBRARIES else LANGUAGES.get(catalogue.language, "matplotlib")


def is_described(catalogue: Catalogue, names: Sequence[str]) -> bool:
    """Whether the writers draw these names. The best one that the catalogue knows decides."""
    return next((name in catalogue.described for name in names if name in catalogue.entries), False)


def sample_script(catalogue: Catalogue, names: Sequence[str], library: str | None = None) -> str:
    """Draws `names`, given best first, with sample data. Unknown ones are skipped; none known gives ""."""
    if is_described(catalogue, names):
        return writers.write(sample_figure(catalogue, names), library_for(catalogue, library))
    return catalogue.script([name for name in names if name not in catalogue.described])
