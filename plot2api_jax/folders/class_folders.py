"""Pictures sorted into one sub-folder for each class, and the folders that only look so."""

import collections
import dataclasses
import hashlib
import re
from pathlib import Path

from plot2api_jax.errors import DataError
from plot2api_jax.folders.example import Example, Listing
from plot2api_jax.folders.label_cell import class_name
from plot2api_jax.images import visible, walk

_SPLIT = re.compile(r"(train(ing)?|val(id|idation)?|test(ing)?|dev|eval(uation)?|holdout|heldout)(set|data|images)?")
_CONTAINER = re.compile(
    r"images|imgs?|pics|pictures|photos|figures|files|data|raw|labels|annotations|masks|thumbnails|jpegimages"
    r"|unlabell?ed|unsorted|(batch|part|shard|chunk|fold|split|set|run|images?)[ _-]?\d+",
    re.IGNORECASE,
)
# Enough to tell which level of folders holds the classes. A class may have any name.
_CHART = re.compile(
    r"bar(?![a-gi-z])|bars|bar(chart|plot|graph)|line|pie|scatter|hist|box|plot(?!s)|point|area|heat|violin|step|stem"
    r"|polar|radar|contour|density|donut|bubble|smooth|tile|imshow|hexbin|quiver"
)


def is_chart_name(name: str) -> bool:
    return any(map(_CHART.match, _words(name)))


def read_class_folders(root: Path, pictures: list[Path]) -> Listing:
    """`pictures` are those below `root`. One that is in several sub-folders gets all their labels."""
    classes = _classes(root)
    if loose := [path.name for path in pictures if path.parent == root and classes]:
        raise DataError(
            f"{root} has {len(loose)} pictures beside its class folders, with no label: "
            f"{', '.join(loose[:10])}{', ...' * (len(loose) > 10)}; move them into a class's folder or out of {root}"
        )
    _refuse_other_folders(root, classes)
    listing = Listing()
    examples: dict[bytes, Example] = {}
    for folder, paths in classes.items():
        for path in paths:
            name = path.relative_to(root).as_posix()
            try:
                with path.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").digest()
            except OSError as error:
                listing.problems.append(f"{root}: {name}: the file cannot be opened ({error.strerror})")
                continue
            known = examples.get(content, Example(path, name, (), str(root)))
            labels = tuple(sorted({*known.labels, class_name(folder.name)}))
            examples[content] = dataclasses.replace(known, labels=labels)
    listing.examples = list(examples.values())
    return listing


def _classes(root: Path) -> dict[Path, list[Path]]:
    """Each sub-folder that holds pictures. A link from one to another does not give the other's pictures its label."""
    folders = {path: path.resolve() for path in visible(root) if path.is_dir()}
    classes = {}
    for folder, real in folders.items():
        if root.resolve().is_relative_to(real):
            continue
        others, pictures = set(folders.values()) - {real, *real.parents}, walk(folder).pictures
        foreign = {inner for inner in {path.parent for path in pictures} if others & {*(inner / "_").resolve().parents}}
        if own := [path for path in pictures if path.parent not in foreign]:
            classes[folder] = own
    return classes


def _refuse_other_folders(root: Path, classes: dict[Path, list[Path]]) -> None:
    inner = {
        folder: {parts[0] for path in paths if len(parts := path.relative_to(folder).parts) > 1}
        for folder, paths in classes.items()
    }
    counts = collections.Counter(name.casefold() for names in inner.values() for name in names)
    named = [folder for folder in classes if any(map(_SPLIT.fullmatch, _words(folder.name)))]
    # One class may well be called `t_test`.
    splits = [
        folder for folder in named if named[1:] or inner[folder] or _SPLIT.fullmatch("".join(_words(folder.name)))
    ]
    has_classes_inside = [
        folder
        for folder, names in inner.items()
        if not is_chart_name(folder.name) and any(is_chart_name(name) or counts[name.casefold()] > 1 for name in names)
    ]
    if not splits and any(is_chart_name(folder.name) for folder in classes):
        has_classes_inside = [folder for folder in has_classes_inside if any(map(is_chart_name, inner[folder]))]
    if found := splits or has_classes_inside:
        raise data_folders_error(root, found)
    if containers := [folder.name for folder in classes if _CONTAINER.fullmatch(folder.name)]:
        raise DataError(
            f"{root} has no labels.csv, and its sub-folder {containers[0]!r} is not the name of a class; "
            "list the pictures in a labels.csv, or keep only one sub-folder for each API"
        )


def data_folders_error(root: Path, folders: list[Path]) -> DataError:
    likeliest = min(folders, key=lambda folder: "train" not in folder.name.lower())
    names = ", ".join(folder.name for folder in folders[:6])
    return DataError(f"{root} holds data folders ({names}), not classes; name one of them, such as {likeliest}")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
