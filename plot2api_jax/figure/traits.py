"""What a panel draws, in the terms by which a catalogue tells its APIs apart."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import ConfigDict, model_validator

from plot2api_jax.figure.description import Figure, Panel, Reference, panels_of
from plot2api_jax.figure.series import Mark, Part, Series, Variant


class Trait(Part):
    """A mark with some of its options, or an option of any mark or panel. What is None may be anything."""

    model_config = ConfigDict(frozen=True)

    mark: Mark | None = None
    variant: Variant | Literal["plain"] | None = None
    lying: bool | None = None
    filled: bool | None = None
    stacked: bool | None = None
    middle: bool | None = None  # whether an interval has one
    errors: Literal["x", "y"] | None = None  # the direction of error bars on another mark
    labels: bool | None = None  # printed on the marks
    projection: Literal["polar", "3d"] | None = None
    reference: Literal["x", "y", "slope", "strip"] | None = None
    facets: bool | None = None  # panels of one kind on shared axes

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(value is None for _, value in self):
            raise ValueError("it needs a mark or an option")
        return self

    def fits(self, found: Trait) -> bool:
        return all(value in (None, getattr(found, key)) for key, value in self)


def traits_of(drawing: Figure | Panel) -> Iterator[Trait]:
    """All that a figure, or a panel and its insets, draws."""
    for panel in [drawing, *panels_of(drawing)] if isinstance(drawing, Panel) else panels_of(drawing):
        for series in panel.series:
            yield from _of_series(series)
        yield from map(_of_reference, panel.references)
        if panel.projection != "cartesian":
            yield Trait(projection=panel.projection)
    if isinstance(drawing, Figure) and len(drawing.panels) > 1 and (drawing.share_x or drawing.share_y):
        kinds = {frozenset(series.mark for series in panel.series) for panel in drawing.panels}
        yield Trait(facets=len(kinds) == 1)


def _of_series(series: Series) -> Iterator[Trait]:
    data, mark = series.data, series.mark
    yield Trait(
        mark=mark,
        variant=series.variant or "plain",
        lying=series.lying,
        filled=mark not in ("line", "box") if series.filled is None else series.filled,
        stacked=series.stacked,
        middle=bool(data.value),
        labels=bool(series.value_format or data.label),
    )
    if mark in ("bar", "line", "point"):
        if data.low:
            yield Trait(errors="x" if series.lying else "y")
        if data.start:
            yield Trait(errors="y" if series.lying else "x")


def _of_reference(reference: Reference) -> Trait:
    if reference.until is not None:
        return Trait(reference="strip")
    return Trait(reference=reference.axis if reference.slope is None else "slope")
