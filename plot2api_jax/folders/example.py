"""What a data folder lists."""

import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from plot2api_jax.errors import DataError, ImageError
from plot2api_jax.images import read_image


@dataclasses.dataclass(frozen=True)
class Example:
    """One labelled picture. No labels means that it is not a plot."""

    path: Path
    name: str
    labels: tuple[str, ...]
    where: str  # the file and line that list it
    group: str = ""
    credit: str = ""


@dataclasses.dataclass
class Listing:
    """Examples, and the faults met while listing them, so that all can be reported together."""

    examples: list[Example] = dataclasses.field(default_factory=list)
    problems: list[str] = dataclasses.field(default_factory=list)

    def images(self) -> Iterator[tuple[Example, Image.Image]]:
        """Yields each readable picture, and adds the others to `problems`."""
        for example in self.examples:
            try:
                if os.path.exists(example.path) and not example.path.is_file():  # noqa: PTH110
                    raise ImageError("it is a folder, a pipe or a device, not a picture")
                yield example, read_image(example.path)
            except ImageError as error:
                self.problems.append(f"{example.where}: {example.name}: {error}")


def raise_problems(*listings: Listing) -> None:
    problems = [problem for listing in listings for problem in listing.problems]
    if len(problems) == 1:
        raise DataError(problems[0])
    if problems:
        raise DataError("\n  ".join([f"{len(problems)} problems in the data:", *problems]))
