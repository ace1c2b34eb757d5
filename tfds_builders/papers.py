"""The papers' data sets, from a manual download in the layout that their authors' loaders read."""

import re
from pathlib import Path, PurePosixPath

from plot2api_jax.tfds_builders.plots import PlotsBuilder

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import DataError
from plot2api_jax.folders import Example, Listing
from plot2api_jax.folders.tables import read_text
from plot2api_jax.images import visible, walk

_PLOT2API = "https://pan.baidu.com/s/1I8btvuLwn5w3GnI-ZCV3Ew (code ISSE)"
_LABEL_FILES = {"train": "train_label.txt", "test": "val_label.txt"}


class PaperBuilder(PlotsBuilder, skip_registration=True):  # type: ignore[call-arg]
    """A line of a label file is a picture's name, then a 0 or 1 for each of `columns`."""

    TRIMS = False  # as in the papers
    link: str
    columns: tuple[str, ...]
    totals: tuple[int, ...] = ()  # the published number of pictures in each column

    @classmethod
    def instructions(cls) -> str:
        return (
            f"download it from {cls.link} and give its archive or folder as the source; it must hold train_label.txt "
            f"and val_label.txt (a file name and {len(cls.columns)} zeros or ones a line) and the pictures in "
            "multi_label/ or pic/"
        )

    def list_splits(self, source: Path) -> dict[str, Listing]:
        found = _label_folders(source) if source.is_dir() else []
        if len(found) > 1:  # one download holds several data sets
            found = [folder for folder in found if self._fits(folder / _LABEL_FILES["train"])] or found
        if len(found) > 1:
            raise DataError(f"{source} holds several data sets; name one of {', '.join(map(str, found))}")
        if not found:
            raise DataError(f"{self.name} is not at {source}: {self.instructions()}")
        files: dict[str, list[Path]] = {}
        for folder in (found[0] / "multi_label", found[0] / "pic"):
            for path in walk(folder).pictures if folder.is_dir() else ():
                files.setdefault(path.stem, []).append(path)
        return {split: self._read(found[0] / name, files) for split, name in _LABEL_FILES.items()}

    def _fits(self, path: Path) -> bool:
        return len(read_text(path).strip().partition("\n")[0].split()) == len(self.columns) + 1

    def _read(self, path: Path, files: dict[str, list[Path]]) -> Listing:
        listing = Listing()
        for number, line in enumerate(read_text(path).split("\n"), 1):
            if not line.strip():
                continue
            where = f"{path}:{number}"
            name, *cells = line.split()
            if len(cells) != len(self.columns) or not all(map(_is_flag, cells)):
                listing.problems.append(f"{where}: expected a file name and {len(self.columns)} zeros or ones")
                continue
            # A listed ending can differ from the file's.
            listed = PurePosixPath(name.replace("\\", "/"))
            alike = files.get(listed.stem) or files.get(listed.name, [])
            matches = [file for file in alike if file.name == listed.name] or alike
            if len(matches) != 1:
                listing.problems.append(f"{where}: {name}: {len(matches) or 'no'} pictures have this name")
                continue
            labels = sorted(label for label, cell in zip(self.columns, cells, strict=True) if float(cell))
            listing.examples.append(Example(matches[0], name, tuple(labels), where))
        if not listing.examples and not listing.problems:
            listing.problems.append(f"{path} is empty")
        return listing


def _is_flag(cell: str) -> bool:
    return bool(re.fullmatch(r"[01](\.0*)?([eE][+-]?0+)?", cell))


def _label_folders(folder: Path, depth: int = 3) -> list[Path]:
    if all((folder / name).is_file() for name in _LABEL_FILES.values()):
        return [folder]
    inner = filter(Path.is_dir, visible(folder)) if depth else ()
    return [found for path in inner for found in _label_folders(path, depth - 1)]


class Python13(PaperBuilder):
    """Python-13: matplotlib figures from Stack Overflow, collected by the Plot2API authors."""

    link = _PLOT2API
    columns = load_catalogue("matplotlib").core
    totals = (1037, 105, 180, 10, 92, 401, 79, 4086, 29, 1140, 17, 26, 42)


class R32(PaperBuilder):
    """R-32: ggplot2 figures from Stack Overflow, collected by the Plot2API authors."""

    link = _PLOT2API
    columns = load_catalogue("ggplot2").core
    totals = (
        *(2111, 12, 638, 21, 14, 8, 205, 4, 40, 335, 39, 10, 20, 387, 105, 2312),
        *(49, 90, 232, 3665, 49, 303, 4, 73, 223, 20, 385, 16, 395, 4, 38, 46),
    )


class R14(PaperBuilder):
    """R-14: the pictures of R-32 with 14 labels."""

    link = _PLOT2API
    columns = (
        *("bar", "boxplot", "contour", "density", "hex", "histogram", "line"),
        *("map", "point", "polygon", "raster", "ribbon", "smooth", "violin"),
    )


class Hdpy13(PaperBuilder):
    """HDpy-13: sketches of the 13 matplotlib APIs, collected by the Plot-Adapter authors."""

    link = "https://pan.baidu.com/s/1yGf5J5Ed4gRWfh2GIqO0xg (code guym)"
    columns = Python13.columns


PAPER_BUILDERS: dict[str, type[PaperBuilder]] = {"python13": Python13, "r32": R32, "r14": R14, "hdpy13": Hdpy13}
