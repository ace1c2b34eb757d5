"""An axis in R: how the description's numbers become its scale's, and the calls that set it up."""

import math
from dataclasses import dataclass
from typing import Any

from plot2api_jax.figure.description import Axis, Panel
from plot2api_jax.writers.ggplot2.frames import dates
from plot2api_jax.writers.ggplot2.syntax import call, formatter, grouped, literal, plus, sequence
from plot2api_jax.writers.literals import Code, Raw, number
from plot2api_jax.writers.places import iso
from plot2api_jax.writers.spans import reach

DAY = 86400


@dataclass
class Ruler:
    """Sources that it takes and gives are R expressions."""

    axis: Axis
    letter: str
    marks: tuple[float, float] | None  # how far they reach
    levels: str = ""  # the vector of a category axis's names
    timed: bool = False
    divisor: float = 1  # 100 where `position_fill` has scaled a stack to 1

    @property
    def log(self) -> bool:
        return self.axis.scale == "log"

    @property
    def downward(self) -> bool:
        """ggplot2 counts categories from the bottom, and a description from the top."""
        return self.axis.scale == "category" and self.letter == "y"

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest number in view, which differ."""
        if self.axis.scale == "category":
            return -0.5, len(self.axis.categories) - 0.5
        low, high = sorted(self.axis.limits or self.marks or (1.0, 10.0))
        return (low, high) if high - low > 1e-12 * abs(high) else (low, low + (abs(low) or 1))

    @property
    def floor(self) -> float:
        """What stands for zero on a log axis."""
        low = min(self.ends[0], *(self.marks or ()), math.inf)
        return low if self.axis.limits and low == self.ends[0] else 10.0 ** math.ceil(math.log10(low) - 1.01)

    @property
    def order(self) -> Raw:
        return Raw(f"rev({self.levels})" if self.downward else self.levels)

    def constant(self, value: float) -> Any:
        if self.axis.scale == "date":
            return dates(iso(min(max(value if self.timed else round(value), -350_000), 2_500_000)), self.timed)
        if self.axis.scale == "category":
            return len(self.axis.categories) - value if self.downward else value + 1
        return self.floor if self.log and value <= 0 else value / self.divisor

    def edge(self, side: int) -> Any:
        """The lower (-1) or upper (1) side of the panel."""
        if self.log:
            return self.ends[side > 0]
        return (
            Raw("-Inf" if side < 0 else "Inf") if self.axis.scale != "date" else self._dated("-" * (side < 0) + "Inf")
        )

    def number(self, source: str, least: float = math.inf) -> Raw:
        """A column of numbers, of which `least` is the least."""
        if self.axis.scale == "date":
            return self._dated(f"{DAY} * {grouped(source)}" if self.timed else source)
        if self.axis.scale == "category":
            return Raw(f"{len(self.axis.categories)} - {grouped(source)}") if self.downward else plus(source, 1)
        return Raw(f"pmax({source}, {number(self.floor)})" if self.log and least <= 0 else source)

    def place(self, source: str, worded: bool) -> Raw:
        return Raw(source) if worded else self.number(source)

    def width(self, amount: float) -> float:
        """A distance in the scale's own units, from one in places, days or decades."""
        return float(f"{amount * (DAY if self.timed else 1):.6g}")

    def moved(self, source: str, worded: bool, amount: float = 0.0, column: str = "") -> Raw:
        """Places moved on by an `amount` and by a `column`, both as for `width`."""
        if self.log:
            steps = plus(column, amount) if column else number(float(f"{amount:.6g}"))
            return Raw(f"{source} * 10^{grouped(steps)}")
        if self.axis.scale == "category":
            source = f"match({source}, {self.order})" if worded else self.number(source)
        if column:
            source += f" {'-' if self.downward else '+'} {f'{DAY} * ' * self.timed}{column}"
        return plus(source, self.width(-amount if self.downward else amount))

    @property
    def cap(self) -> float:
        """The width of an error bar's ends."""
        low, high = self.ends
        length = math.log10(high / low) if self.log else high - low
        return 0.2 if self.axis.scale == "category" else self.width(float(f"{length / 50:.1g}"))

    def limits(self) -> list[Any] | None:
        return [self.constant(end) for end in self.axis.limits] if self.axis.limits else None

    def ticks(self) -> dict[str, Any]:
        axis, found = self.axis, {}
        if axis.ticks:
            found["breaks"] = sequence([self.constant(tick) for tick in axis.ticks])
        if axis.tick_format:
            found["labels"] = formatter(axis.tick_format, self.divisor)
        elif self.divisor != 1:
            found["labels"] = Raw("scales::label_percent()")
        return found

    def scale(self, numbered: bool, **options: Any) -> Code | None:
        """Its `scale_*()`, unless the default serves. With `numbered`, the first layer may give it plain numbers."""
        axis = self.axis
        options = {"expand": [0, 0] if axis.limits else None, **options}
        if axis.scale == "category":
            return call(f"scale_{self.letter}_discrete", limits=self.order, expand=options["expand"])
        falling = axis.limits and axis.limits[0] > axis.limits[1]
        dated = "datetime" if self.timed else "date"
        kind = {"log": "log10", "date": dated}.get(axis.scale, "reverse" if falling else "continuous")
        code = call(f"scale_{self.letter}_{kind}", **self.ticks() | options)
        return code if code.items or kind in ("log10", "reverse") or (numbered and kind == dated) else None

    def _dated(self, source: str) -> Raw:
        return Raw(f'.POSIXct({source}, "UTC")' if self.timed else f".Date({source})")


@dataclass
class SecondRuler(Ruler):
    """ggplot2 has one scale for each direction: values of a second axis are moved onto the first, and relabelled."""

    first: Ruler | None = None
    slope: float = 1.0
    shift: float = 0.0

    @classmethod
    def beside(cls, panel: Panel, first: Ruler) -> SecondRuler:
        assert panel.y2
        ruler = cls(panel.y2, "y", reach(panel, panel.y2), first=first)
        if not (first.marks or first.axis.limits):
            first.marks = ruler.ends if first.log == ruler.log else None
        (a, b), (c, d) = (
            [math.log10(end) if one.log else end for end in one.axis.limits or one.ends] for one in (first, ruler)
        )
        fixed = first.axis.limits and ruler.axis.limits
        if a == 0 and c >= 0 and not (ruler.axis.limits or ruler.log):
            c = 0
        ruler.slope = float(f"{(b - a) / (d - c):.{6 if fixed else 2}g}")
        shift = a - ruler.slope * c
        ruler.shift = round(shift, (6 if fixed else 2) - math.floor(math.log10(abs(b - a))))
        far = (abs((math.log10(end) if first.log else end) - ruler.shift) for end in first.marks or ())
        if ruler.log and max(far, default=0) > 250 * abs(ruler.slope):
            # Marks far outside the first axis's limits would take this one past the largest number.
            panel.y2.scale = "linear"
            return cls.beside(panel, first)
        return ruler

    def constant(self, value: float) -> Any:
        return self.number(number(super().constant(value)))

    def number(self, source: str, least: float = math.inf) -> Raw:
        assert self.first
        source = super().number(source, least)
        source = f"log10({source})" if self.log else grouped(source)
        moved = plus(source if self.slope == 1 else f"{source} * {number(self.slope)}", self.shift)
        return Raw(f"10^({moved})") if self.first.log else moved

    def second_axis(self) -> Code:
        assert self.first
        back = plus("log10(.)" if self.first.log else ".", -self.shift)
        formula = back if self.slope == 1 else f"{grouped(back)} / {number(self.slope)}"
        ticks = {"breaks": literal(self.axis.ticks) if self.axis.ticks else None}
        if (self.log or self.first.log) and not self.axis.ticks:  # or it would take the first axis's kind of breaks
            ticks["breaks"] = Raw(f"scales::breaks_{'log' if self.log else 'extended'}()")
        labels = formatter(self.axis.tick_format) if self.axis.tick_format else None
        formula = f"~ 10^({formula})" if self.log else f"~ {formula}"
        return call("sec_axis", Raw(formula), name=self.axis.label or None, **ticks, labels=labels)
