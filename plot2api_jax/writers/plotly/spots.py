"""Where each panel lies in a plotly figure, and how a call says so."""

from dataclasses import dataclass
from itertools import accumulate, product
from typing import Any

from plot2api_jax.figure.description import Figure, Panel
from plot2api_jax.writers.literals import Code, call
from plot2api_jax.writers.plotly.words import Options, nested, plain

type Box = tuple[float, float, float, float]  # left, bottom, right and top, as fractions of the figure
WHOLE: Box = (0, 0, 1, 1)
_UPDATES = {"xaxis": "xaxes", "yaxis": "yaxes", "second": "yaxes", "polar": "polars", "scene": "scenes", "geo": "geos"}


@dataclass
class Spot:
    """A panel is in a cell of `make_subplots`, or has numbered axes of its own; the number of a lone one is 1."""

    panel: Panel
    box: Box
    number: int = 0

    @property
    def kind(self) -> str:
        """By the names of `make_subplots`."""
        marks = {series.mark for series in self.panel.series}
        if marks & {"pie", "map"}:
            return "domain" if "pie" in marks else "geo"
        return {"cartesian": "xy", "polar": "polar", "3d": "scene"}[self.panel.projection]

    @property
    def cell(self) -> Options:
        return {} if self.number else {"row": self.panel.row + 1, "col": self.panel.column + 1}

    def own(self, stem: str, second: bool = False) -> str:
        number = self.number + second
        return f"{stem}{number if number > 1 else ''}"

    def point(self, x: float, y: float) -> Options:
        """A point of the panel, in the figure's fractions."""
        left, bottom, right, top = self.box
        return {"x": round(left + x * (right - left), 3), "y": round(bottom + y * (top - bottom), 3)}

    def domain(self, radius: float = 1.0) -> Options:
        low, high = (self.point(share, share) for share in (0.5 - radius / 2, 0.5 + radius / 2))
        return {letter: [_within(low[letter]), _within(high[letter])] for letter in "xy"}

    def trace(self, second: bool = False) -> Options:
        """The keywords that put a trace here."""
        if not self.number:
            return self.cell | {"secondary_y": second or None}
        if self.kind == "xy":
            keys = {"xaxis": self.own("x"), "yaxis": self.own("y", second)}
        elif self.kind == "domain":
            return {"domain": nested(**self.domain())} if self.box != WHOLE else {}
        else:
            keys = {"subplot" if self.kind == "polar" else self.kind: self.own(self.kind)}
        return {key: name for key, name in keys.items() if name[-1].isdigit()}

    def update(self, name: str, options: Options) -> Code:
        """The call that sets up this panel's "xaxis", "yaxis", "second", "polar", "scene" or "geo"."""
        if not self.number:
            second = name == "second" if self.panel.y2 and name != "xaxis" else None
            return call(f"fig.update_{_UPDATES[name]}", **options, **self.cell, secondary_y=second)
        if name == "second":
            anchor = self.own("x") if self.number > 1 else None
            options = options | {"overlaying": self.own("y"), "side": "right", "anchor": anchor}
        elif self.box != WHOLE and name[1:] == "axis":
            options = options | {"domain": self.domain()[name[0]], "anchor": self.own("y" if name == "xaxis" else "x")}
        elif self.box != WHOLE:
            options = options | {"domain": nested(**self.domain())}
        elif self.number == 1 and not (name == "yaxis" and self.panel.y2) and not self.panel.insets:
            return call(f"fig.update_{_UPDATES[name]}", **options)
        return call(
            "fig.update_layout",
            **{self.own("yaxis" if name == "second" else name, name == "second"): nested(**options)},
        )


def _within(share: float) -> float:
    return min(max(share, 0), 1)


def lay_out(figure: Figure) -> tuple[Code, list[Spot]]:
    """The call that makes the figure, and a spot for each panel and inset."""
    spots = [Spot(panel, WHOLE, 1) for panel in figure.panels] if len(figure.panels) == 1 else []
    making = _subplots(figure, spots) if not spots else call("go.Figure")
    found: list[Spot] = []
    # Past the numbers of the axes that `make_subplots` makes.
    numbers = iter(range(2 * len(spots) + 1, 10**6, 2))

    def add(spot: Spot) -> None:
        spot.number = next(numbers) if spot.number < 0 else spot.number
        found.append(spot)
        for inset in spot.panel.insets:
            left, bottom, width, height = inset.box or (0.55, 0.55, 0.4, 0.4)
            add(
                Spot(
                    inset, (*spot.point(left, bottom).values(), *spot.point(left + width, bottom + height).values()), -1
                )
            )

    for spot in spots:
        add(spot)
    return making, found


def _subplots(figure: Figure, spots: list[Spot]) -> Code:
    (rows, columns), panels = figure.grid, figure.panels
    beside = any(p.colour_bar or p.y2 or (p.legend and p.legend.position in ("best", "right", "left")) for p in panels)
    below = any(
        (p.legend and p.legend.position in ("above", "below")) or p.x.rotation or p.projection == "polar"
        for p in panels
    )
    gaps = round((0.5 if beside else 0.25) / columns, 4), round((0.5 if below else 0.36) / rows, 4)
    # make_subplots keeps this much room for the last second axis.
    lefts = _edges(figure.widths or [1] * columns, gaps[0], 0.94 if any(p.y2 for p in panels) else 1)
    tops = _edges(figure.heights or [1] * rows, gaps[1], 1)
    specs: list[list[Any]] = [[None] * columns for _ in range(rows)]
    titles: dict[tuple[int, int], str] = {}
    taken: set[tuple[int, int]] = set()
    for panel in panels:
        last_row, last_column = panel.row + panel.row_span - 1, panel.column + panel.column_span - 1
        spot = Spot(
            panel, (lefts[panel.column][0], 1 - tops[last_row][1], lefts[last_column][1], 1 - tops[panel.row][0])
        )
        spots.append(spot)
        cells = set(product(range(panel.row, last_row + 1), range(panel.column, last_column + 1)))
        if cells & taken:
            spot.number = -1
            continue
        taken |= cells
        spec = {
            "type": spot.kind,
            "rowspan": panel.row_span,
            "colspan": panel.column_span,
            "secondary_y": bool(panel.y2),
        }
        specs[panel.row][panel.column] = {
            key: item for key, item in spec.items() if str(item) not in ("xy", "1", "False")
        }
        titles[panel.row, panel.column] = plain(panel.title)
    return call(
        "make_subplots",
        rows=rows if rows > 1 else None,
        cols=columns if columns > 1 else None,
        specs=specs if any(spec != {} for row in specs for spec in row) else None,
        subplot_titles=[titles[cell] for cell in sorted(titles)] if any(titles.values()) else None,
        shared_xaxes=("all" if columns > 1 else True)
        if figure.share_x and rows > 1 and len(taken) == rows * columns
        else None,
        shared_yaxes=("all" if rows > 1 else True) if figure.share_y and columns > 1 else None,
        column_widths=figure.widths or None,
        row_heights=figure.heights or None,
        horizontal_spacing=gaps[0] if columns > 1 else None,
        vertical_spacing=gaps[1] if rows > 1 else None,
    )


def _edges(shares: list[float], gap: float, whole: float) -> list[tuple[float, float]]:
    lengths = [(whole - gap * (len(shares) - 1)) * share / sum(shares) for share in shares]
    ends = [end + index * gap for index, end in enumerate(accumulate(lengths))]
    return [(end - length, end) for end, length in zip(ends, lengths, strict=True)]
