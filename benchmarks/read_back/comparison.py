"""A reading against the description that its picture was drawn from."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np
from matplotlib.colors import to_rgb
from scipy.optimize import linear_sum_assignment

from benchmarks.read_back import words
from benchmarks.read_back.errors import FAR, TOLERANCE, errors
from benchmarks.read_back.outlines import Rulers, as_drawn, outline
from benchmarks.read_back.rulers import Ranges, Ruler, drawn_ranges
from benchmarks.read_back.tally import Tally
from plot2api_jax.figure import Axis, Figure, Panel, Reference, Series
from plot2api_jax.figure.description import panels_of
from plot2api_jax.writers.settle import settled

CLAIMED = ("printed", "measured", "given")  # the last, so that a description can stand for a perfect reading
SAME_COLOUR = 20  # the distance in RGB, of 255 a side
_NO_RULERS = Rulers(*[Ruler(Axis())] * 4)


def compare(truth: Figure, reading: Figure | None, ranges: Sequence[Ranges] | None = None) -> Tally:
    """`ranges` are the truth's `drawn_ranges`, which are found if they are not given."""
    ranges = ranges or drawn_ranges(truth)
    answered = reading is not None
    truth, reading = settled(truth), settled(reading or Figure(panels=[Panel()]))
    if len(truth.panels) == 1 and not reading.panels[0].title:  # above a lone panel, the two titles look the same
        reading.panels[0].title, reading.title = reading.title, ""
    tally = Tally()
    cells = [sorted((p.row, p.column, p.row_span, p.column_span) for p in f.panels) for f in (truth, reading)]
    tally.add("figures", "grid", answered and cells[0] == cells[1], 1, f"{cells[0]} read as {cells[1]}")
    words.figure_words(tally, truth, reading)
    own_ranges = dict(zip(map(id, panels_of(truth)), ranges, strict=True))
    for true, read in _panel_pairs(truth, reading):
        tally.where = f"panel {(true or read or Panel()).row},{(true or read or Panel()).column}: "
        if true:
            same = answered and read is not None and read.projection == true.projection
            tally.add("figures", "inset" if true.box else "panel and projection", same, 1, true.projection)
        limits, true, read = own_ranges.get(id(true), {}), true or Panel(), read or Panel()
        words.panel_words(tally, true, read)
        legends = bool(true.legend or truth.legend), bool(read.legend or reading.legend)
        _compare_series(tally, true, read, limits, legends)
        _compare_references(tally, true, read, limits)
    return tally


def _panel_pairs(truth: Figure, reading: Figure) -> Iterator[tuple[Panel | None, Panel | None]]:
    true, read = (
        np.array([(p.row + p.row_span / 2, p.column + p.column_span / 2) for p in figure.panels]) / figure.grid
        for figure in (truth, reading)
    )
    for i, j in _pairs(-np.linalg.norm(true[:, None] - read, axis=2)):
        pair = (None if i is None else truth.panels[i], None if j is None else reading.panels[j])
        yield pair
        yield from zip_longest(*(panels_of(panel) if panel else () for panel in pair))


def _pairs(likeness: np.ndarray) -> list[tuple[int | None, int | None]]:
    """The best pairs of a row and a column, and then those of either that are left over."""
    rows, columns = (side.tolist() for side in linear_sum_assignment(likeness, maximize=True))
    alone = [(i, None) for i in range(likeness.shape[0]) if i not in rows]
    return [
        *zip(rows, columns, strict=True),
        *alone,
        *((None, j) for j in range(likeness.shape[1]) if j not in columns),
    ]


def _compare_series(tally: Tally, true: Panel, read: Panel, ranges: Ranges, legends: tuple[bool, bool]) -> None:
    drawn_true, drawn_read = as_drawn(true), as_drawn(read)
    rulers = [Rulers.of(series, drawn_true, ranges) for series in drawn_true.series]
    likeness = np.zeros((len(true.series), len(read.series)))
    stated, recalled = {}, {}
    for i, wanted in enumerate(true.series):
        own = outline(drawn_true, i, rulers[i])
        recalled[i, None] = errors(own, own, rulers[i])
        for j, found in enumerate(read.series):
            other = outline(drawn_read, j, rulers[i])
            stated[i, j], recalled[i, j] = errors(other, own, rulers[i]), errors(own, other, rulers[i])
            # Names count for least, since whether they are on the right series is what is asked.
            near = _share_right(stated[i, j]) + _share_right(recalled[i, j]) if found.origin != "sample" else 0
            likeness[i, j] = near + (found.mark == wanted.mark) + 0.7 * _same_colours(wanted, found)
            likeness[i, j] += 0.1 * (found.name == wanted.name) - 0.01 * abs(i - j)
    for i, j in _pairs(likeness):
        wanted, found = None if i is None else true.series[i], None if j is None else read.series[j]
        words.series_words(tally, wanted, found, legends)
        claimed = found is not None and found.origin in CLAIMED
        if wanted:
            _count_series(tally, wanted, found)
            for name, (numbers, misses) in recalled[i, j if claimed else None].items():
                right = int((np.abs(misses) <= TOLERANCE).sum()) if claimed else 0
                tally.add("true numbers", f"{wanted.mark} {name}", right, len(numbers))
        elif found:
            tally.add("extra series", found.mark, 0, 1, f"{found.origin}, {found.data.length} rows")
        if found and claimed and true.series:
            # A series that was read in two parts is still on the picture, so each part is judged by its nearest.
            best = int(likeness[:, j].argmax()) if i is None else i
            _count_numbers(tally, true.series[best].mark, stated[best, j], rulers[best])
        elif found and claimed:
            alone = outline(drawn_read, j, _NO_RULERS)
            for name, (numbers, _) in errors(alone, alone, _NO_RULERS).items():
                tally.add("numbers", f"{found.mark} {name}", 0, len(numbers), "in a panel that is not there")


def _share_right(misses: dict[str, tuple[np.ndarray, np.ndarray]]) -> float:
    every = np.abs(np.concatenate([[], *(each for _, each in misses.values())]))
    return float(np.clip(1.2 - every / (5 * TOLERANCE), 0, 1).mean()) if len(every) else 0.0


def _count_series(tally: Tally, true: Series, read: Series | None) -> None:
    origin = read.origin if read else "nothing"
    tally.add("with numbers", true.mark, origin in CLAIMED, 1)
    tally.add("read", true.mark, origin not in ("sample", "nothing"), 1, f"came back as {origin}")
    tally.add(
        "mark", true.mark, bool(read and _kind(read) == _kind(true)), 1, read and f"{_kind(true)} read as {_kind(read)}"
    )
    if true.colour or true.colour_map or true.data.colour:
        right = bool(read and _same_colours(true, read) == 1)
        tally.add("colour", true.mark, right, 1, read and f"{_paints(true)} read as {_paints(read)}")


def _kind(series: Series) -> str:
    return "lying " * series.lying + "stacked " * series.stacked + series.mark


def _count_numbers(tally: Tally, mark: str, misses: dict[str, tuple[np.ndarray, np.ndarray]], rulers: Rulers) -> None:
    for name, (numbers, each) in misses.items():
        wrong, number = np.flatnonzero(np.abs(each) > TOLERANCE), rulers.of_field(name).number
        examples = (
            f"{number(numbers[k]):.4g} for " + (f"{number(numbers[k] - each[k]):.4g}" if each[k] != FAR else "nothing")
            for k in wrong[:3]
        )
        tally.add("numbers", f"{mark} {name}", len(each) - len(wrong), len(each), ", ".join(examples))


def _paints(series: Series) -> list[str]:
    return [series.colour_map] if series.colour_map else [*dict.fromkeys(series.data.colour or [series.colour or ""])]


def _same_colours(true: Series, read: Series) -> float:
    """The share of the true colours that the reading has, as they look on white."""
    if true.colour_map or read.colour_map or "" in (*_paints(true), *_paints(read)):
        return float(_paints(true) == _paints(read))
    wanted, found = (255 * (1 - one.opacity * (1 - np.array([*map(to_rgb, _paints(one))]))) for one in (true, read))
    return float((np.linalg.norm(wanted[:, None] - found, axis=2).min(1) <= SAME_COLOUR).mean())


def _compare_references(tally: Tally, true: Panel, read: Panel, ranges: Ranges) -> None:
    def ends(line: Reference) -> np.ndarray:
        values = np.array([line.value, line.value if line.until is None else line.until])
        rise = np.array(ranges["x"]) * (line.slope or 0)
        return Ruler(getattr(true, line.axis), ranges[line.axis]).shares(values + rise)

    for line in true.references:
        near = [o for o in read.references if o.axis == line.axis and np.abs(ends(o) - ends(line)).max() <= TOLERANCE]
        tally.add(
            "figures", "reference line", bool(near), 1, f"{line.value} read as {[o.value for o in read.references]}"
        )
        words.count_words(tally, "legend name", [line.name], [other.name for other in near[:1]])
    tally.add("extra series", "reference", 0, max(len(read.references) - len(true.references), 0), "")
