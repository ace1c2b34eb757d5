"""Whether a reading has each word, in its role."""

import difflib
from collections.abc import Iterable, Sequence

from benchmarks.read_back.rulers import as_number
from benchmarks.read_back.tally import Tally
from plot2api_jax.figure import Axis, Figure, Panel, Series
from plot2api_jax.writers.places import place_axis


def count_words(tally: Tally, role: str, true: Iterable[str], read: Iterable[str], *, ordered: bool = True) -> None:
    wanted, found = ([_plain(word) for word in words if word.strip()] for words in (true, read))
    if not ordered:
        wanted, found = sorted(wanted), sorted(found)
    right = sum(run.size for run in difflib.SequenceMatcher(None, wanted, found, False).get_matching_blocks())
    tally.add("words", role, right, len(wanted), f"{wanted} read as {found}")
    # A misspelt word is counted above, and not again here.
    extra = max(len(found) - len(wanted), 0)
    tally.add("extra words", role, 0, extra, f"{[word for word in found if word not in wanted]}")


def _plain(word: str) -> str:
    return " ".join(word.replace("\N{MINUS SIGN}", "-").split())


def figure_words(tally: Tally, truth: Figure, reading: Figure) -> None:
    count_words(tally, "figure title", [truth.title], [reading.title])
    count_words(tally, "note", (n.text for n in truth.notes), (n.text for n in reading.notes), ordered=False)
    count_words(tally, "legend title", _legend_titles(truth), _legend_titles(reading), ordered=False)


def _legend_titles(figure: Figure) -> list[str]:
    return [part.legend.title for part in (figure, *figure.panels) if part.legend]


def panel_words(tally: Tally, true: Panel, read: Panel) -> None:
    count_words(tally, "title", [true.title], [read.title])
    for name in ("x", "y", "y2", "z"):
        wanted, found = getattr(true, name) or Axis(), getattr(read, name) or Axis()
        count_words(tally, "axis label", [wanted.label], [found.label])
        count_words(tally, "category", _tick_words(wanted, found, true), _tick_words(found, wanted, read))
    count_words(tally, "colour bar label", *([p.colour_bar.label] if p.colour_bar else [] for p in (true, read)))
    count_words(tally, "note", _notes(true), _notes(read), ordered=False)


def _tick_words(axis: Axis, other: Axis, panel: Panel) -> Sequence[str]:
    """Years look the same as categories and as numbers, so a numbered axis has those of the other's that it holds."""
    if axis.scale == "category":
        return axis.categories
    held = {place for series in panel.series if place_axis(panel, series) is axis for place in series.data.place}
    return [word for word in other.categories if as_number(word) in held.union(axis.ticks)]


def _notes(panel: Panel) -> list[str]:
    placed = [word for series in panel.series if series.mark == "text" for word in series.data.label]
    return [*(note.text for note in panel.notes), *placed]


def series_words(tally: Tally, true: Series | None, read: Series | None, legends: tuple[bool, bool]) -> None:
    """`legends` says whether each figure shows the names of this panel's series."""
    pair = (true, read)
    names = ([one.name] if one and shown else [] for one, shown in zip(pair, legends, strict=True))
    count_words(tally, "legend name", *names)
    slices = (one.data.place if one and one.mark == "pie" else [] for one in pair)
    count_words(tally, "slice name", *slices)
    count_words(tally, "value label", *(_printed(one) if one else [] for one in pair))


def _printed(series: Series) -> list[str]:
    if series.mark == "text" or not (series.data.label or series.value_format):
        return []
    values = [value for value in series.data.value if value is not None]
    if series.mark == "pie":
        values = [100 * value / (sum(values) or 1) for value in values]
    return series.data.label or [str(series.value_format).format(value) for value in values]
