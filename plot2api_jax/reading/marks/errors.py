"""Error bars and whiskers: how far a thin stroke goes up and down from a point."""

import functools
from collections.abc import Sequence

import numpy as np

from plot2api_jax.figure import Series
from plot2api_jax.reading import colours
from plot2api_jax.reading.boxes import stretches
from plot2api_jax.reading.colours import Colour
from plot2api_jax.reading.plot import Plot
from plot2api_jax.reading.scales import Scale

_BESIDE = 4  # pixels from the middle of a stroke to what is clear of it
_FAINTEST = 30
_BLACK = np.zeros(3)


def places(plot: Plot) -> list[float]:
    """The columns that have error bars."""
    lengths = (plot.mask("error") > 0.3).sum(0)
    found = stretches(lengths > 2.5 * plot.cell, 1)
    return [
        start + 0.5 + float(np.average(np.arange(end - start), weights=lengths[start:end] ** 4.0 + 1))
        for start, end in found
    ]


def _thin(plot: Plot, rows: np.ndarray, columns: np.ndarray | int) -> np.ndarray:
    """By how much each pixel stands out from both its sides."""
    seen, *sides = (plot.pixels[rows, np.clip(columns + side, 0, plot.width - 1)] for side in (0, -_BESIDE, _BESIDE))
    return np.minimum(*(colours.apart(seen, side) for side in sides))


def _thinnest(plot: Plot, x: float, rows: np.ndarray) -> tuple[int, np.ndarray]:
    """The column near `x` that stands out most in the rows, and by how much in each."""
    reach = max(round(0.6 * plot.cell), 2)
    columns = np.clip(np.arange(-reach, reach + 1) + int(x), 0, plot.width - 1)
    thin = _thin(plot, rows[:, None], columns)
    best = int((thin.sum(0) * (1 - 0.03 * np.abs(columns - x))).argmax())
    return int(columns[best]), thin[:, best]


def arm(plot: Plot, x: float, y: float, way: int, hidden: float, ink: Colour = _BLACK) -> float | None:
    """The row at which the stroke from a point ends, going up (`way` is -1) or down. A marker hides its start.

    It is in `ink` if the column has that, and else in what it starts with. So a grid line does not carry it on.
    """
    rows = np.arange(int(np.clip(y, 0, plot.height - 1)), plot.height if way > 0 else -1, way)
    start = round(hidden + 2 * plot.cell)
    column, near = _thinnest(plot, x, rows[:start])
    if (near > _FAINTEST).sum() < 2:
        return None
    seen, behind, thin = plot.pixels[rows, column], plot.behind[rows, column], _thin(plot, rows, column)
    first = colours.middle(seen[:start][near >= 0.8 * np.sort(near)[-2]])
    marked = sum(plot.mask(part)[rows, column] for part in ("error", "line", "point", "reference")) > 0.15
    for each in (ink, first):
        contrast = colours.apart(each, behind)
        own = colours.unlike(seen, each, behind) < 0.25 * contrast
        # Other marks may cross it, and a whisker may be dashed.
        covered = marked & (colours.apart(seen, behind) > 0.6 * contrast)
        whole = stretches(own | covered | (np.arange(len(rows)) <= hidden), 0.8 * plot.cell)[0][1]
        shaft = [end for begin, end in stretches((own & (thin > _FAINTEST))[:whole]) if end - begin >= 2]
        if shaft:
            cap = int(own[shaft[-1] : shaft[-1] + 4].sum())
            # Under another's stroke, only its cap shows.
            beside = plot.pixels[rows[:whole, None], np.clip(column + np.array([-3, 3]), 0, plot.width - 1)]
            capped = (colours.apart(beside, each) < 0.25 * contrast[:whole, None]).all(1)
            later = [r for r in np.flatnonzero(capped & ~own[:whole]) if r > shaft[-1]] if not cap else []
            end = later[0] + 1 if later else shaft[-1] + cap / 2
            return (
                None
                if end >= len(rows) - 2 and _is_ruled(plot, column, each)
                else float(rows[0] + 0.5 + way * (end - 0.5))
            )
    return None


def _is_ruled(plot: Plot, column: int, ink: Colour) -> bool:
    """Whether the stroke is a grid line, a spine or a reference line."""
    return bool(
        plot.mask("error")[:, column].mean() < 0.15 or (colours.apart(plot.pixels[:, column], ink) < 20).mean() > 0.8
    )


def add_to(
    plot: Plot,
    series: Series,
    points: Sequence[tuple[float, float]],
    scale: Scale,
    *,
    hidden: float = 0,
    ink: Colour = _BLACK,
) -> None:
    """If most of the points have error bars, the series gets them: `start` and `end` if the plot is turned against it.

    Where only one half shows, as on a dark bar, the other mirrors it.
    """

    @functools.cache
    def arms(x: float, y: float) -> list[float]:
        return [abs((arm(plot, x, y, way, hidden + 1, ink) or y) - y) for way in (-1, 1)]

    # Most series have none, and a few of their points show that.
    if max(max(arms(*point)) for point in points[:: len(points) // 5 + 1]) < hidden + 2:
        return
    lengths = np.array([arms(*point) for point in points], float)
    lengths[lengths < hidden + 2] = np.nan
    shown = np.isfinite(lengths)
    mask = plot.mask("error")
    marked = [
        mask[max(round(y - longer), 0) : round(y + longer) + 1, min(int(x), plot.width - 1)].max(initial=0) > 0.25
        for (x, y), longer in zip(points, np.nan_to_num(lengths).max(1), strict=True)
    ]
    # The pixels alone will do if they show both halves nearly everywhere.
    if (shown.any(1) & marked).mean() < 0.5 and (shown.all(1).mean() < 0.75 or len(points) < 3):
        return
    if "errors" not in plot.named and np.nanmedian(lengths) < max(hidden + 4, 1.5 * plot.cell):
        return  # the tips of markers, or a grid line's dashes
    lengths = np.nan_to_num(np.where(shown, lengths, lengths[:, ::-1]), nan=hidden)
    even = np.abs(lengths[:, 0] - lengths[:, 1]) < 2 + 0.1 * lengths.max(1)
    lengths[even] = lengths[even].mean(1, keepdims=True)
    if even.mean() > 0.6:  # then the longer half of any other has run into a neighbour's
        lengths[~even] = lengths[~even].min(1, keepdims=True)
    ends = [sorted(map(scale.value, (y - up, y + down))) for (_, y), (up, down) in zip(points, lengths, strict=True)]
    names = ("low", "high") if plot.lying == series.lying else ("start", "end")
    series.data = series.data.model_copy(update=dict(zip(names, map(list, zip(*ends, strict=True)), strict=True)))
