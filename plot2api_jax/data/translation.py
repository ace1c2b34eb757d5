"""What a picture's labels say, and leave unknown, about the APIs of a catalogue."""

import dataclasses
import functools

from plot2api_jax.catalogue import LANGUAGES, Catalogue, Entry, load_catalogue
from plot2api_jax.data.prepare import Picture
from plot2api_jax.figure.traits import Trait

# Labels name calls, so these geoms may have drawn one of the unusual kinds without that kind's label.
_DISGUISES: dict[str, tuple[str, ...]] = dict.fromkeys(("segment", "curve"), ("dendrogram", "network"))
# These draw maps. They are the better answer in ggplot2, so `geomap` beside them is unknown in matplotlib alone.
_MAP_GEOMS = {"map", "sf", "polygon", "path"}
# Calls whose usual use is too far from being their only one for it to give a label.
_VERSATILE = {"matplotlib": {"fill_between", "quiver"}, "ggplot2": {"contour", "linerange", "rug", "segment"}}
# Beside these, a `plot` is as likely a fit or a density as a line.
_FITTED = {"scatter", "hist"}
# What a call's arguments can add, beyond the marks that the catalogue gives it.
_BY_ARGUMENT = {("matplotlib", "plot"): {"point", "step"}, ("matplotlib", "errorbar"): {"point", "line"}}


def relabelled(picture: Picture, language: str | None, catalogue: Catalogue) -> Picture:
    """A picture that is labelled in `language`, with the labels of a built-in catalogue. None means its own."""
    source = LANGUAGES[language] if language else catalogue.name
    labels, unknown = picture.labels, frozenset[str]()
    if labels and source != catalogue.name:
        labels, unknown = _translated(labels, source, catalogue.name)
    if source == "ggplot2":
        unknown |= {kind for label in picture.labels for kind in _DISGUISES.get(label, ())}
        unknown |= {"geomap"} if source != catalogue.name and _MAP_GEOMS & set(picture.labels) else set()
    unknown -= set(labels)
    return (
        dataclasses.replace(picture, labels=labels, unknown=unknown) if unknown or labels != picture.labels else picture
    )


@functools.cache
def _translated(labels: tuple[str, ...], source_name: str, target_name: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """The labels that surely hold, and those that may. All others surely do not."""
    source, target = load_catalogue(source_name), load_catalogue(target_name)
    entries = [source.entries[label] for label in labels if label in source.entries]
    doubtful = _VERSATILE[source_name] | ({"plot"} if _FITTED & set(labels) else set())
    usual = {entry.equivalents[0] for entry in entries if entry.equivalents and entry.label not in doubtful}
    sure = {entry.label for entry in entries if not entry.draws}  # the unusual kinds have one name in both
    for trait in source.traits([label for label in labels if label not in doubtful]):
        found = trait.model_copy(update={"variant": trait.variant or "plain"})
        named = {label for label, entry in target.entries.items() if any(own.fits(found) for own in entry.draws)}
        # The description and the list of equivalents have to agree.
        if (trait.mark or trait.projection) and named & usual:
            sure |= named & {label for entry in entries for label in entry.equivalents}
    possible = {
        label
        for label, other in target.entries.items()
        if len(entries) < len(labels) or _goes_unlabelled(other, source) or any(_related(e, other) for e in entries)
    }
    possible = possible.union(*(_BY_ARGUMENT.get((source_name, label), ()) for label in labels))
    return tuple(sorted(sure)), frozenset(possible - sure)


def _related(one: Entry, other: Entry) -> bool:
    marks = {trait.mark for trait in one.draws} & {trait.mark for trait in other.draws}
    return bool(marks - {None}) or other.label in one.equivalents or one.label in other.equivalents


def _goes_unlabelled(entry: Entry, source: Catalogue) -> bool:
    """Whether the source's library draws this without a label to show for it, as with reference lines and text."""
    return any(map(_is_option, entry.draws)) or not any(_related(own, entry) for own in source.entries.values())


def _is_option(trait: Trait) -> bool:
    return not (trait.mark or trait.projection)
