"""Where a series lies on its panel's axes."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.figure.series import Series

EPOCH = datetime(1970, 1, 1)
# Marks whose `value` runs along x (along y if they are lying), having no places.
ALONG_PLACES = ("histogram", "density", "dots", "rug")


def place_axis(panel: Panel, series: Series) -> Axis:
    return panel.y if series.lying else panel.x


def value_axis(panel: Panel, series: Series) -> Axis:
    """The axis across the places. The rows of a grid are on it too."""
    if series.second_axis and panel.y2:
        return panel.y2
    return panel.x if series.lying else panel.y


def moment(text: str) -> datetime | None:
    """An ISO date or time, a month such as 2024-03 or a year; None for other text."""
    whole = text + {4: "-01-01", 7: "-01"}.get(len(text), "")
    try:
        found = datetime.fromisoformat(whole).replace(tzinfo=None)
    except ValueError:
        return None
    return found if 1000 <= found.year <= 9000 else None


def iso(days: float) -> str:
    """The ISO date, with its time unless that is midnight, of a number on a date axis: days since 1970."""
    return (EPOCH + timedelta(seconds=round(days * 86400))).isoformat(" ").removesuffix(" 00:00:00")


def positions(places: Sequence[float] | Sequence[str], axis: Axis) -> list[float]:
    """Settled places as numbers: a category's index, or a date's days since 1970."""
    index = {name: float(at) for at, name in enumerate(axis.categories)}

    def position(place: float | str) -> float:
        if not isinstance(place, str):
            return place
        return ((moment(place) or EPOCH) - EPOCH) / timedelta(days=1) if axis.scale == "date" else index[place]

    return [position(place) for place in places]


def spacing(at: Sequence[float]) -> float:
    """The least distance between two different positions, or 1."""
    return min((b - a for a, b in pairwise(sorted(set(at)))), default=1.0)


def grid(series: Series, column: str = "value") -> tuple[list, list, list[list]]:
    """A long table of cells as its places, its rows, and a list for each row. Numbers are sorted; a hole is None."""
    data = series.data
    across: list = data.place
    down: list = data.row or data.value
    places, rows = ([*dict.fromkeys(c)] if isinstance(c[0], str) else sorted(set(c)) for c in (across, down))
    cells = dict(zip(zip(down, across, strict=True), getattr(data, column), strict=True))
    return places, rows, [[cells.get((row, place)) for place in places] for row in rows]


def observations(series: Series) -> dict[float | str, list[float]]:
    """The values at each place, without gaps."""
    found: dict[float | str, list[float]] = {}
    places: list = series.data.place
    for place, value in zip(places, series.data.value, strict=True):
        if value is not None:
            found.setdefault(place, []).append(value)
    return found
