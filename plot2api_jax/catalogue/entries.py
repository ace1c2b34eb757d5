"""A catalogue and its entries: from names to a description or a script, and from a description to names."""

import collections
import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from plot2api_jax.catalogue.scripts import ScriptWriter
from plot2api_jax.errors import CatalogueError, ConfigError
from plot2api_jax.figure import Figure, Panel
from plot2api_jax.figure.samples import sample_panels, takes
from plot2api_jax.figure.traits import Trait, traits_of


@dataclass(frozen=True)
class Entry:
    """One API. `equivalents` are labels of the other built-in catalogue, and `equivalent` is code in its language.

    Either it `draws` traits of a description, which the writers turn into code, or it has an `example` of its own.
    """

    label: str
    call: str
    docs: str
    use: str
    install: str
    example: str
    draws: tuple[Trait, ...]
    equivalents: tuple[str, ...]
    equivalent: str
    seaborn: str
    plotly: str
    preview: Path | None


@dataclass(frozen=True)
class Catalogue:
    """The APIs of one plotting library. `core` lists those that the papers score, in their column order."""

    name: str
    language: str
    folder: Path
    entries: dict[str, Entry] = field(repr=False)
    core: tuple[str, ...] = field(repr=False)
    writer: ScriptWriter = field(repr=False)

    @property
    def described(self) -> tuple[str, ...]:
        """The labels that stand for a part of a description."""
        return tuple(label for label, entry in self.entries.items() if entry.draws)

    def script(self, labels: Sequence[str]) -> str:
        """One script, of the catalogue's own code, that draws `labels`, given best first. Unknown ones are skipped."""
        if described := [label for label in labels if label in self.described]:
            raise CatalogueError(
                f"{described[0]} has no code of its own; use plot2api_jax.recommend.scripts.sample_script"
            )
        return self.writer.write([label for label in dict.fromkeys(labels) if label in self.entries])

    def traits(self, labels: Sequence[str]) -> list[Trait]:
        """What these APIs draw when they come together, as `bar` and `coord_polar` make a pie."""
        offers = [self.entries[label].draws for label in dict.fromkeys(labels) if label in self.described]
        if any(not draws[0].mark and draws[0].lying for draws in offers):
            offers = [tuple(map(_turned, draws)) for draws in offers]
        counts = collections.Counter(trait for draws in offers for trait in draws)
        shared = [next((trait for trait in draws if trait.mark and counts[trait] > 1), None) for draws in offers]
        marks = [both or draws[0] for both, draws in zip(shared, offers, strict=True) if both or draws[0].mark]

        def choose(draws: tuple[Trait, ...]) -> Trait:
            """An option for one of the marks, or else a mark of its own."""
            usable = (trait for trait in draws if trait.mark or any(takes(mark, trait) for mark in marks))
            return draws[0] if draws[0].projection else next(usable, draws[0])

        return list(dict.fromkeys(both or choose(draws) for both, draws in zip(shared, offers, strict=True)))

    def sample(self, labels: Sequence[str]) -> list[Panel]:
        """Panels of sample data that draw the described ones among `labels`; several if they cannot share axes."""
        traits = self.traits(labels)
        return sample_panels(traits) if traits else []

    def names(self, drawing: Figure | Panel) -> list[str]:
        """The APIs that draw a description, in the order of its series."""
        return list(
            dict.fromkeys(
                label
                for found in traits_of(drawing)
                for label, entry in self.entries.items()
                if any(trait.fits(found) for trait in entry.draws)
            )
        )

    def spellings(self) -> dict[str, str]:
        """Labels by the calls that people may type for them, without any module or object."""
        return {_bare(entry.call): label for label, entry in reversed(self.entries.items())}


def find_label(name: str, labels: Sequence[str], catalogue: Catalogue | None) -> str:
    """The label that a user means by `bar`, `ax.bar()` or `geom_bar`."""
    known = [*labels, *(catalogue.entries if catalogue else ())]
    spellings = (catalogue.spellings() if catalogue else {}) | {label.lower(): label for label in known}
    bare = _bare(name)
    if found := name if name in known else spellings.get(bare) or spellings.get(bare.removeprefix("geom_")):
        return found
    near = dict.fromkeys(spellings[match] for match in difflib.get_close_matches(bare, spellings))
    hint = f"did you mean {' or '.join(near)}? " if near else ""
    raise ConfigError(
        f"no {catalogue.name + ' ' if catalogue else ''}API is named {name!r}; {hint}plot2api apis lists them"
    )


def _turned(trait: Trait) -> Trait:
    """What an API draws once the axes are swapped."""
    swapped = {"x": "y", "y": "x"}
    changes: dict[str, object] = {key: swapped[value] for key, value in trait if value in swapped}
    if trait.mark == "bar" or (trait.mark and trait.lying is not None):
        changes["lying"] = not trait.lying
    return trait.model_copy(update=changes)


def _bare(call: str) -> str:
    return re.split(r"[.:]", call.partition("(")[0].partition(",")[0])[-1].strip().lower()
