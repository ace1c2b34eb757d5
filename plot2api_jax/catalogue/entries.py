"""A catalogue and its entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from plot2api_jax.catalogue.scripts import ScriptWriter


@dataclass(frozen=True)
class Entry:
    """One API. `equivalents` are labels of the other built-in catalogue, and `equivalent` is code in its language."""

    label: str
    call: str
    docs: str
    use: str
    example: str
    equivalents: tuple[str, ...]
    equivalent: str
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

    def script(self, labels: Sequence[str]) -> str:
        """One runnable script that draws `labels`, given best first. Unknown ones are skipped; none known gives ""."""
        return self.writer.write([label for label in dict.fromkeys(labels) if label in self.entries])
