"""What a position along an axis stands for, from its tick labels."""

import dataclasses
import itertools
import re
import string
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
from jaxtyping import Float

from plot2api_jax.figure import Axis, Origin
from plot2api_jax.reading import numbers
from plot2api_jax.writers.places import iso

_WORD = re.compile(r"\S+?(?:(?<=[a-z])(?=[A-Z][a-z])|(?!\S))")  # also where a space was lost before a capital
# An axis's label stands close beside its numbers, and a letter of it may be read with one.
_STRAY = re.compile(r"^(\S{1,2} |[^-\d.$€£\N{MINUS SIGN}])|\|$")
Kind = Literal["linear", "log", "date", "category", "relative"]


@dataclasses.dataclass
class Scale:
    """A pixel stands for `slope * pixel + offset`: a number, its logarithm, a day, or a share of the axis out of 100.

    `names` and `places` are the tick labels and their pixels. A numbered scale keeps them too, since years under bars
    turn out to be categories.
    """

    kind: Kind
    slope: float
    offset: float
    length: float
    names: list[str] = dataclasses.field(default_factory=list)
    places: list[float] = dataclasses.field(default_factory=list)
    widths: dict[float, float] = dataclasses.field(default_factory=dict)  # of the level labels, by their places
    format: str | None = None
    rotation: float = 0.0
    shown: bool = True  # False if the ticks are another panel's, or the scale comes from printed values

    @property
    def numbered(self) -> bool:
        return self.kind in ("linear", "log")

    @property
    def origin(self) -> Origin:
        return "measured" if self.numbered else "relative"

    def exact(self, pixel: float) -> float:
        if self.kind == "category":
            step = self.spacing
            ends = [self.places[0] - 50 * step, *self.places, self.places[-1] + 50 * step]
            return float(np.interp(pixel, ends, [-50, *range(len(self.places)), len(self.places) + 49]))
        along = self.slope * pixel + self.offset
        return 10.0 ** float(np.clip(along, -90, 90)) if self.kind == "log" else float(along)

    def step(self, pixel: float) -> float:
        """What one pixel is worth."""
        return abs(self.exact(pixel + 0.5) - self.exact(pixel - 0.5))

    def value(self, pixel: float) -> float:
        return numbers.rounded(self.exact(pixel), self.step(pixel))

    def values(self, pixels: Sequence[float] | np.ndarray) -> list[float | None]:
        return [None if np.isnan(pixel) else self.value(pixel) for pixel in pixels]

    def pixel(self, value: float) -> float:
        along = np.log10(max(value, 1e-90)) if self.kind == "log" else value
        return float((along - self.offset) / self.slope)

    @property
    def spacing(self) -> float:
        return float(np.median(np.diff(self.places))) if len(self.places) > 1 else self.length

    def at(self, pixels: Sequence[float] | np.ndarray, *, may_dodge: bool = False) -> list[float] | list[str]:
        """Places for a table: categories if all are on one, dates, or numbers that are whole if they can be.

        Marks that `may_dodge` those of another series keep their places if they all lie to one side.
        """
        exact = [self.exact(pixel) for pixel in pixels]
        if self.kind == "date":
            return [iso(round(day) if self.step(0) > 0.1 else day) for day in exact]
        slack = 0.12 if self.kind == "category" else min(2.5 * self.step(self.length / 2), 0.2)
        misses = np.subtract(exact, np.round(exact))
        dodged = may_dodge and abs(np.median(misses)) > 4 * self.step(self.length / 2)
        if (np.abs(misses) <= slack).all() and not dodged and self.kind != "log":
            whole = [round(value) for value in exact]
            named = self.kind == "category" and all(0 <= index < len(self.names) for index in whole)
            return [self.names[index] for index in whole] if named else [float(index) for index in whole]
        return [self.value(pixel) for pixel in pixels]

    def part_labels(self, centres: Sequence[float]) -> None:
        """Labels that touch are read as one. Each of its words goes to the nearest of the categories that it spans."""
        found: list[tuple[float, str]] = []
        for name, place in zip(self.names, self.places, strict=True):
            width = self.widths.get(place, 0)
            parts: dict[float, list[str]] = {}
            for word in _WORD.finditer(name):
                at = place + width * (sum(word.span()) / 2 / len(name) - 0.5)
                parts.setdefault(min(centres, key=lambda centre: abs(centre - at)), []).append(word[0])
            spanned = "\n" not in name and sum(abs(centre - place) < 0.45 * width for centre in centres) > 1
            found += [(at, " ".join(words)) for at, words in parts.items()] if spanned else [(place, name)]
        self.places, self.names = [at for at, _ in sorted(found)], [name for _, name in sorted(found)]

    def name_places(self, names: Sequence[str], places: Sequence[float]) -> None:
        """Makes it a scale of categories."""
        self.kind, self.format, self.places = "category", None, list(places)
        if not any(name.strip() for name in names):  # the table needs names, which the chart then does not show
            names, self.shown = placeholders(len(names)), False
        seen: Counter[str] = Counter()
        self.names = []
        for name in names:
            self.names.append(name + " " * seen[name])  # each must differ, though two may look the same
            seen[name] += 1

    def axis(self, *, upright: bool) -> Axis:
        if self.kind == "category":
            shown = self.shown and any(name.strip() for name in self.names)
            return Axis(scale="category", categories=self.names, rotation=self.rotation, show_ticks=shown)
        ends = [self._end(pixel) for pixel in ((self.length, 0) if upright else (0, self.length))]
        if self.kind == "relative":
            # Bars stand on the axis, not on the margin of paper that the plot was given.
            return Axis(limits=(0 if 0 < -ends[0] < 0.15 * ends[1] else ends[0], ends[1]), show_ticks=False)
        style = {"tick_format": self.format, "rotation": self.rotation, "show_ticks": self.shown}
        return Axis(scale=self.kind, limits=(ends[0], ends[1]), ticks=self._years(), **style)

    def _years(self) -> list[float]:
        """The ticks, if they are so few years apart that a library would put others between them, as at 2007.5."""
        exact = np.array([self.exact(place) for place in self.places])
        whole = self.kind == "linear" and all(re.fullmatch(r"[12]\d{3}", name) for name in self.names)
        if not whole or len(exact) < 2 or np.ptp(exact) > 30:
            return []
        step = max(round(float(np.abs(np.diff(exact)).min())), 1)
        return np.arange(round(exact.min()), round(exact.max()) + 1.0, step).tolist()

    def _end(self, pixel: float) -> float:
        """An axis that ends within two pixels of a round number ends on it."""
        exact, step = self.exact(pixel), self.step(pixel)
        return next(
            near
            for coarse in (100, 10, 1)
            if abs((near := numbers.rounded(exact, coarse * step)) - exact) <= 2 * step or coarse == 1
        )


def placeholders(count: int) -> list[str]:
    return list(string.ascii_uppercase[:count]) if count <= 26 else [str(number + 1) for number in range(count)]


def relative(length: float, *, upright: bool) -> Scale:
    return Scale("relative", -100 / length, 100, length) if upright else Scale("relative", 100 / length, 0, length)


def from_ticks(
    texts: Sequence[str],
    places: Sequence[float],
    length: float,
    *,
    upright: bool,
    raised: Sequence[bool] = (),
    loose: bool = False,
) -> Scale:
    """The scale that most ticks agree with: one misread tick does not move it. `places` rise.

    A hand spaces its ticks `loose`ly.
    """
    scale = relative(length, upright=upright)
    if not texts:
        return scale
    scale.names, scale.places = list(texts), list(places)
    if len(texts) == 1:
        return scale
    numeric = sum(map(_is_number, texts)) >= max(0.3 * len(texts), 2)
    cleaned = [text if _is_number(text) or not (numeric and upright) else _STRAY.sub("", text) for text in texts]
    printed = [numbers.parse(text) for text in cleaned]
    plain = [number and number.value for number in printed]
    powers = [numbers.power(text) for text in cleaned] if sum(raised) > 0.3 * len(texts) else []
    readings: list[tuple[Kind, list[float | None]]] = [("log", powers), ("linear", plain), ("log", plain)]
    readings.append(
        ("date", [None if number else numbers.days(text) for text, number in zip(texts, printed, strict=True)])
    )
    tolerance = max(2.5, (0.05 if loose else 0.008) * length, 0.04 * scale.spacing)
    fits = [(kind, values, fit(places, values, tolerance, log=kind == "log")) for kind, values in readings if values]
    kind, values, (slope, offset, agree) = max(
        fits, key=lambda each: sum(each[2][2]) * (1.5 if each[1] is powers else 1)
    )
    legible = sum(value is not None for value in values)
    # A misread number is seldom still in order, so those that are in order and do not fit name categories.
    steps = np.diff(np.array(values, float))
    ordered = None not in values and len(set(np.sign(steps))) == 1 and not np.allclose(steps, steps[0])
    if (
        sum(agree) < max(2, (0.8 if ordered and not loose else 0.6) * legible, 0.34 * len(texts))
        or sum(agree) == 2 < legible
    ):
        scale.name_places(*_with_gaps(texts, places))
        return scale
    negative = max(slope * at + offset for at in places) <= abs(slope) * tolerance
    if kind == "linear" and negative and (slope > 0) == upright:
        slope, offset = -slope, -offset  # tick marks that were read as minus signs
    for i in range(1, len(texts) - 1) if kind == "linear" else ():
        # The numbers may yet name categories. Those at the ends can be such as "10+".
        if texts[i][1:].strip() == str(round(slope * places[i] + offset)):
            scale.names[i] = texts[i][1:].strip()
    forms = Counter(number.format for number, good in zip(printed, agree, strict=True) if number and good)
    form = next((form for form, _ in forms.most_common(1) if values is plain), None)
    multiplied = any(number.value != number.figures for number in printed if number)
    worded = form and not multiplied and (form[0] != "{" or form[-1] != "}")
    return dataclasses.replace(scale, kind=kind, slope=slope, offset=offset, format=form if worded else None)


def _is_number(text: str) -> bool:
    return bool(numbers.parse(text) or numbers.power(text))


def fit(
    places: Sequence[float], values: Sequence[float | None], tolerance: float, *, log: bool = False
) -> tuple[float, float, list[bool]]:
    """The slope and offset of the line that most pairs lie within `tolerance` pixels of, and which do.

    A number may have lost or gained a minus sign, which counts for a little less than an exact match.
    """
    at = np.array(places, float)
    known: Float[np.ndarray, " ticks"] = np.array([np.nan if v is None or (log and v <= 0) else v for v in values])
    known = np.log10(known) if log else known
    best, most = (1.0, 0.0, [False] * len(at)), 0.0
    legible = np.flatnonzero(np.isfinite(known))
    for i, j in itertools.combinations(legible[:: len(legible) // 16 + 1], 2):
        if known[i] == known[j] or abs(at[i] - at[j]) < 2 * tolerance:
            continue
        slope = (known[j] - known[i]) / (at[j] - at[i])
        line = known[i] + slope * (at - at[i])
        exact, unsigned = (np.abs(line - each) <= abs(slope) * tolerance for each in (known, -known))
        agree = exact | (unsigned & (not log))
        if (count := exact.sum() + 0.9 * (agree & ~exact).sum()) > most:
            slope, offset = np.polyfit(at[agree], np.where(exact, known, -known)[agree], 1)
            best, most = (float(slope), float(offset), agree.tolist()), count
    return best


def _with_gaps(texts: Sequence[str], places: Sequence[float]) -> tuple[list[str], list[float]]:
    """Categories are evenly spaced, so a double gap holds one that was not read."""
    names, at = [texts[0]], [places[0]]
    gaps = np.diff(places)
    usual = max(float(np.median(gaps)), 1) if len(gaps) > 2 else np.inf
    for text, place, gap in zip(texts[1:], places[1:], gaps, strict=True):
        steps = round(gap / usual) if abs(gap / usual - round(gap / usual)) < 0.2 and 1 < round(gap / usual) < 5 else 1
        names += [""] * (steps - 1) + [text]
        at += np.linspace(at[-1], place, steps + 1)[1:].tolist()
    return names, at
