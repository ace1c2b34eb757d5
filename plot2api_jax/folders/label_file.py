"""What a label table says: `labels.csv`, and those of Hugging Face, Kaggle, Roboflow and Label Studio."""

import re
from pathlib import Path

from plot2api_jax.errors import DataError
from plot2api_jax.folders.example import Example, Listing
from plot2api_jax.folders.label_cell import class_name, read_cell
from plot2api_jax.folders.picture_names import PictureNames
from plot2api_jax.folders.tables import LABEL_COLUMNS, OTHER_LABEL_COLUMNS, PICTURE_COLUMNS, Table, plain

_SPLIT_COLUMNS = ("split", "set", "subset", "dataset", "usage", "isvalid", "istest", "istrain")
# Columns that tell of a picture without classifying it.
_ABOUT = re.compile(
    r"|unnamed:\d+|index|group|repo|licen[cs]e|author|credit|source|url|link|title|date|notes?|commit|width|height"
    rf"|size|k?fold|{'|'.join(PICTURE_COLUMNS + _SPLIT_COLUMNS)}"
)
_TICKS = dict.fromkeys(("1", "1.0", "true", "yes", "x"), True) | dict.fromkeys(("0", "0.0", "false", "no", ""), False)


def has_no_labels(table: Table) -> bool:
    """True of a list of credits, and of Kaggle's `test.csv`."""
    return all(map(_ABOUT.fullmatch, table.columns))


def read_labels(table: Table, pictures: list[Path]) -> Listing:
    """`pictures` are those below the table's folder."""
    reader, listing = _Rows(table, pictures), Listing()
    seen: dict[Path, Example] = {}
    for line, cells in table.rows:
        where = f"{table.path}:{line}"
        try:
            example = reader.example(cells, where)
        except DataError as error:
            listing.problems.append(f"{where}: {error}")
            continue
        first = seen.setdefault(example.path, example)
        if first is example:
            listing.examples.append(example)
        elif first.labels != example.labels:
            listing.problems.append(f"{where}: {example.name} has other labels at {first.where}; give it one row")
    listing.problems += _case_clashes(listing.examples)
    return listing


class _Rows:
    def __init__(self, table: Table, pictures: list[Path]) -> None:
        self._table, self._columns = table, table.columns
        self._width = max(index for index, column in enumerate(self._columns) if column) + 1
        self._picture = self._only(next(name for name in PICTURE_COLUMNS if name in self._columns))
        self._label = self._label_column()
        self._ticked = self._tick_columns() if self._label is None else []
        name = "" if self._label is None else self._columns[self._label]
        # Label Studio's column has whatever name its user chose, and holds one choice as it is.
        studio = "annotationid" in self._columns
        self._is_own = self._columns[self._picture] == "image" and name == "labels" and not studio
        self._spaces_separate = name.endswith("s") and name != "class" and not studio
        self._lone = set(self._values(self._label)) if self._label is not None else set()
        names = (name.replace("\\", "/") for name in self._values(self._picture) if name)
        self._names = PictureNames(table.path, names, pictures)
        if not self._is_own:
            self._refuse_splits()

    def example(self, cells: list[str], where: str) -> Example:
        if any(cells[self._width :]):
            raise DataError(f"the row has more than {self._width} cells; separate labels with spaces")
        if len(cells) <= max(self._picture, self._label or 0, *self._ticked) or not cells[self._picture]:
            raise DataError("the row needs an image and a labels cell (empty for a picture that is no plot)")
        name, row = cells[self._picture].replace("\\", "/"), dict(zip(self._columns, cells, strict=False))
        labels = self._ticks(cells) if self._label is None else self._words(cells[self._label])
        repo, licence = row.get("repo", ""), row.get("licence", "")
        return Example(
            path=self._names.find(name),
            name=name,
            labels=tuple(sorted(set(map(class_name, labels)))),
            where=where,
            group=row.get("group") or repo,
            credit=f"{repo} ({licence})" if repo and licence else repo,
        )

    def _words(self, cell: str) -> list[str]:
        if not cell and not self._is_own:
            raise DataError(
                "the labels cell is empty, which may mean not labelled or no plot; "
                "delete the row, or write [] for a picture that is no plot"
            )
        labels = read_cell(cell, spaces_separate=self._spaces_separate)
        if labels == [cell] and len(words := cell.split()) > 1 and self._lone.issuperset(words):
            raise DataError(f"{cell!r} may be one class or {len(words)}; join its words with _, or part them with |")
        return labels

    def _ticks(self, cells: list[str]) -> list[str]:
        labels = [self._table.header[index] for index in self._ticked if _TICKS[cells[index].lower()]]
        if any(plain(label) in ("unlabeled", "unlabelled") for label in labels):
            raise DataError("the picture is marked as not labelled; label it or delete the row")
        return labels

    def _values(self, index: int) -> list[str]:
        return [cells[index] for _, cells in self._table.rows if index < len(cells)]

    def _only(self, name: str) -> int:
        if self._columns.count(name) > 1:
            raise DataError(f"{self._table.path}: the column {name!r} may stand only once")
        return self._columns.index(name)

    def _label_column(self) -> int | None:
        preferred = [name for name in LABEL_COLUMNS if name in self._columns][:1]
        found = preferred or [name for name in OTHER_LABEL_COLUMNS if name in self._columns]
        if len(found) > 1:
            raise DataError(
                f"{self._table.path}: the labels may be in {' or '.join(found)}; name their column 'labels'"
            )
        return self._only(found[0]) if found else None

    def _tick_columns(self) -> list[int]:
        """A column of zeros and ones for each class."""
        others = [index for index, name in enumerate(self._columns) if not _ABOUT.fullmatch(name)]
        odd = [index for index in others if not {value.lower() for value in self._values(index)} <= _TICKS.keys()]
        if odd or len(others) < 2:
            names = ", ".join(repr(self._table.header[index]) for index in (odd or others)[:8])
            hint = f"if {names} holds them, name that column" if names else "add a column named"
            raise DataError(
                f"{self._table.path} lists pictures but has no column of labels: {hint} 'labels', "
                "or move the file away if the sub-folders are the classes"
            )
        return others

    def _refuse_splits(self) -> None:
        for index, name in enumerate(self._columns):
            if name in _SPLIT_COLUMNS and len(splits := sorted(set(self._values(index)))) > 1:
                raise DataError(
                    f"{self._table.path} holds several splits ({self._table.header[index]}: {', '.join(splits[:4])}); "
                    "save each as a table of its own and name that, or delete the column to use them all"
                )


def _case_clashes(examples: list[Example]) -> list[str]:
    """A spreadsheet's auto-capitals would otherwise split one class in two."""
    spellings: dict[str, str] = {}
    return [
        f"{example.where}: the label {label!r} is also spelt {spellings[label.casefold()]!r}"
        for example in examples
        for label in example.labels
        if spellings.setdefault(label.casefold(), label) != label
    ]
