"""A figure that was read, once the user has corrected its names: the same numbers, drawn by other calls."""

from collections.abc import Sequence

from plot2api_jax.catalogue import Catalogue
from plot2api_jax.figure import Axis, Panel, Series, Table
from plot2api_jax.figure.series import NEEDS
from plot2api_jax.figure.traits import Trait

_OF_PLACES = {mark for mark, columns in NEEDS.items() if columns == "place value"} | {"pie"}


def correct(panel: Panel, catalogue: Catalogue, added: Sequence[str], removed: Sequence[str]) -> None:
    """A series whose call is removed goes to one that is added, if that can draw its rows, and is dropped otherwise."""

    def refused(**parts: list) -> bool:
        return bool(set(catalogue.names(Panel(**parts))) & set(removed))

    missing = [name for name in added if name not in catalogue.names(panel)]
    wanted = [trait for trait in catalogue.traits(missing) if trait.mark in _OF_PLACES or trait.mark == "histogram"]
    panel.references = [reference for reference in panel.references if not refused(references=[reference])]
    for series in panel.series:
        plain = series.data.model_copy(update={"low": [], "high": [], "start": [], "end": []})
        if series.mark in ("bar", "line", "point") and not refused(series=[series.model_copy(update={"data": plain})]):
            series.data = plain if refused(series=[series]) else series.data
    dropped = [series for series in panel.series if refused(series=[series])]
    kept = [series for series in panel.series if not any(series is other for other in dropped)]
    sources = [series for series in dropped or kept if series.data.value and (series.data.place or series.data.start)]
    redrawn = [_as(series, trait, named=bool(dropped)) for trait in wanted for series in sources if not series.data.row]
    if redrawn and not kept:
        if redrawn[0].lying != sources[0].lying:
            panel.x, panel.y = panel.y, panel.x
        if "pie" in (redrawn[0].mark, sources[0].mark) or panel.projection != "cartesian":
            panel.x, panel.y, panel.y2, panel.projection, panel.frame = Axis(), Axis(), None, "cartesian", "box"
    fitting = [
        each for each in redrawn if not kept or (each.lying == kept[0].lying and "pie" not in (each.mark, kept[0].mark))
    ]
    panel.series = kept + fitting


def _as(series: Series, trait: Trait, *, named: bool) -> Series:
    data = series.data
    middles = [((start or 0) + (end or 0)) / 2 for start, end in zip(data.start, data.end, strict=True)]
    table = Table(place=data.place or middles, value=data.value)
    if trait.mark == "histogram":
        at = [place if isinstance(place, float) else index for index, place in enumerate(table.place)]
        edges = (
            [at[0] - 0.5, at[0] + 0.5]
            if len(at) < 2
            else [(a + b) / 2 for a, b in zip([2 * at[0] - at[1], *at], [*at, 2 * at[-1] - at[-2]], strict=True)]
        )
        table = Table(start=[*edges[:-1]], end=[*edges[1:]], value=data.value)
    elif trait.mark == "pie":
        table.value = [abs(value or 0) for value in table.value]
    turns = trait.mark in ("bar", "pie") or trait.lying is not None
    return Series(
        mark=trait.mark or series.mark,
        data=table,
        origin=series.origin,
        name=series.name if named else "",
        variant=None if trait.variant == "plain" else trait.variant,
        colour=None if trait.mark == "pie" else series.colour,
        lying=bool(trait.lying) if turns else series.lying,
        stacked=series.stacked if trait.stacked is None else trait.stacked,
        second_axis=series.second_axis,
    )
