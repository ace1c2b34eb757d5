"""What a random panel is about: its words, its colours and the size of its numbers."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any

from plot2api_jax.figure.description import Axis
from plot2api_jax.figure.series import Mark, Series, Table

# A name, its unit, and a large value.
QUANTITIES: tuple[tuple[str, str, float], ...] = (
    *(("Revenue", "$m", 400), ("Sales", "units", 9000), ("Accuracy", "%", 95), ("Rainfall", "mm", 160)),
    *(("Latency", "ms", 250), ("Yield", "t/ha", 9), ("Visitors", "", 40000), ("Score", "", 1), ("Price", "€", 70)),
    *(("Temperature", "°C", 35), ("Energy use", "kWh", 800), ("Loss", "", 2.5), ("Speed", "km/h", 120)),
    *(("Share", "%", 45), ("Weight", "kg", 90), ("Error rate", "", 0.3), ("Emissions", "Mt", 600), ("Rating", "", 5)),
    *(("Throughput", "MB/s", 1500), ("Voltage", "V", 12), ("Cost", "USD", 3000), ("Depth", "m", 50)),
)
PLACES = {
    "Month": "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec",
    "Day": "Mon,Tue,Wed,Thu,Fri,Sat,Sun",
    "Country": "Brazil,Canada,China,France,Germany,India,Japan,Kenya,Mexico,Norway,Spain,New Zealand",
    "Product": "Laptops,Phones,Tablets,Cameras,Printers,Monitors,Speakers,Watches",
    "Sector": "Energy,Retail,Health,Finance,Farming,Transport,Housing,Education,Other",
    "Year": "2015,2016,2017,2018,2019,2020,2021,2022,2023,2024",
    "Age group": "0-14,15-24,25-34,35-44,45-54,55-64,65+",
    "Site": "A,B,C,D,E,F,G,H,I,J,K,L",
    "Stage": "Research,Design,Build,Testing,Review,Launch,Support",
    "Crop": "Wheat,Maize,Rice,Barley,Oats,Soy,Cotton,Potatoes",
}
GROUPS = {
    "Region": "North,South,East,West,Central,Coast",
    "Method": "Baseline,Linear,Forest,Boosting,Network,Ensemble",
    "Treatment": "Control,Placebo,Low dose,High dose,Combined,Surgery",
    "Channel": "Online,In store,Phone,Partners,Wholesale,Export",
    "Source": "Coal,Gas,Solar,Wind,Hydro,Nuclear",
    "Team": "Alpha,Beta,Gamma,Delta,Omega,Sigma",
    "Season": "2019,2020,2021,2022,2023,2024",
}
# A label, the first place and the step.
RUNS = (
    *(("Year", 2005, 1), ("Year", 1960, 5), ("Epoch", 0, 5), ("Time (s)", 0, 0.5), ("Week", 1, 1)),
    *(("Distance (km)", 0, 10), ("Dose (mg)", 0, 25), ("Step", 0, 100), ("Hour", 0, 1), ("Position", -2, 0.25)),
)
PALETTES = (
    "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 17becf",
    "4c72b0 dd8452 55a868 c44e52 8172b3 937860 da8bc3 64b5cd",
    "e69f00 56b4e9 009e73 0072b2 d55e00 cc79a7 c9bd1f 555555",
    "66c2a5 fc8d62 8da0cb e78ac3 a6d854 ffd92f b08950 8a8a8a",
    "636efa ef553b 00cc96 ab63fa ffa15a 19d3f3 ff6692 8fbf4d",
    "4472c4 ed7d31 969696 ffc000 70ad47 264478 9e480e 7030a0",
    "264653 2a9d8f e9c46a e76f51 8e6bb5 4d96d9 b5475f 8ab17d",
)
COLOUR_MAPS = ("viridis", "viridis", "plasma", "magma", "cividis", "Blues", "Greens", "YlOrRd", "YlGnBu", "RdBu_r")


def rounded(number: float, like: float) -> float:
    """`number` to the third digit of `like`."""
    return round(number, 2 - math.floor(math.log10(like))) + 0.0


@dataclass
class Subject:
    """The choices that a panel's series share. A `small` panel has room for fewer marks and words."""

    rng: Random
    palette: list[str]
    marks: Collection[Mark]
    small: bool

    def __post_init__(self) -> None:
        self.top: float
        self.quantity, self.unit, self.top = self.rng.choice(QUANTITIES)
        self.place_name = self.rng.choice(list(PLACES))
        self.group_name = self.rng.choice(list(GROUPS))

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def maybe[T](self, probability: float, *options: T) -> T | None:
        return self.rng.choice(options) if self.chance(probability) else None

    def adds(self, mark: Mark, probability: float) -> bool:
        return self.chance(probability) and mark in self.marks

    def count(self, low: int, high: int) -> int:
        return self.rng.randint(low, (low + high) // 2 if self.small else high)

    def groups(self, count: int) -> list[dict[str, Any]]:
        """The name and colour of each of `count` series. One alone has no name."""
        names = GROUPS[self.group_name].split(",")[:count] if count > 1 else [""]
        return [{"name": name, "colour": colour} for name, colour in zip(names, self.palette, strict=False)]

    def categories(self, low: int, high: int) -> Axis:
        names = PLACES[self.place_name].split(",")[: self.count(low, high)]
        return Axis(scale="category", categories=names, label=self.maybe(0.6, self.place_name) or "")

    def run(self, count: int) -> tuple[list[float], Axis]:
        """Evenly spaced places, and their axis."""
        label, first, step = self.rng.choice([run for run in RUNS if run[0] != "Year" or count * run[2] < 65])
        return [first + step * i for i in range(count)], Axis(label=label)

    def measure(self) -> Axis:
        """The axis of the values."""
        return Axis(label=f"{self.quantity} ({self.unit})" if self.unit and self.chance(0.7) else self.quantity)

    def other(self) -> Subject:
        """A second quantity, for a scatter plot or a twin axis."""
        other = Subject(self.rng, self.palette, self.marks, self.small)
        return other if other.quantity != self.quantity else self.other()

    def scaled(self, shares: Iterable[float]) -> list[Any]:
        return [rounded(self.top * share, self.top) for share in shares]

    def values(self, count: int, low: float = 0.2, high: float = 1.0) -> list[Any]:
        return self.scaled(self.rng.uniform(low, high) for _ in range(count))

    def observations(self, count: int) -> list[Any]:
        middle, spread = self.rng.uniform(0.4, 0.7), self.rng.uniform(0.05, 0.12)
        return self.scaled(self.rng.gauss(middle, spread) for _ in range(count))

    def trend(self, count: int, level: float = 0.5) -> list[Any]:
        """A slope, a wave and some noise around `level`."""
        slope, wave, phase = self.rng.uniform(-0.35, 0.35), self.rng.uniform(0, 0.1), self.rng.uniform(0, 6)
        noise = self.rng.choice((0, 0.01, 0.03))
        along = [i / (count - 1) - 0.5 for i in range(count)]
        shares = (level + slope * t + wave * math.sin(7 * t + phase) + self.rng.gauss(0, noise) for t in along)
        return self.scaled(max(share, 0.04) for share in shares)

    def around(self, values: list[Any]) -> dict[str, list[Any]]:
        """Low and high ends."""
        errors = [
            min(error, 0.8 * abs(v)) for error, v in zip(self.values(len(values), 0.04, 0.1), values, strict=True)
        ]
        return {
            "low": [rounded(value - error, self.top) for value, error in zip(values, errors, strict=True)],
            "high": [rounded(value + error, self.top) for value, error in zip(values, errors, strict=True)],
        }

    def value_format(self) -> str:
        digits = max(0, 2 - math.floor(math.log10(self.top)) - (self.top >= 1))
        number = "{:,.0f}" if self.top > 2000 else f"{{:.{min(digits, 2)}f}}"
        return {"%": f"{number}%", "USD": f"${number}"}.get(self.unit, number)

    def colour_map(self) -> str:
        return self.rng.choice(COLOUR_MAPS)


def given(mark: Mark, table: dict[str, Any], **look: Any) -> Series:
    return Series(mark=mark, data=Table(**table), origin="given", **look)
