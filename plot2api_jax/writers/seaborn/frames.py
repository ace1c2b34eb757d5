"""A group's data as one tidy frame, and the call that draws it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from plot2api_jax.figure.series import Series
from plot2api_jax.writers.literals import Code, Raw, assign, call, literal, string
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.script import cells, plain
from plot2api_jax.writers.places import ALONG_PLACES
from plot2api_jax.writers.settle import distinct

# The legends of these cannot be drawn again from the axes, only moved.
OWN_LEGEND = ("histplot", "kdeplot")


class Frame:
    """Declares the frame. `heads` has its heading for each column of the series' tables, and for "series"."""

    def __init__(
        self, g: Group, *, hue: bool = False, nested: bool = False, **columns: Callable[[Series], Any] | None
    ) -> None:
        """A column that is None is the series' own. `nested` values are a list for each place."""
        self.g, self.hue = g, hue or g.many
        self.keys = g.keys or [str(count + 1) for count in range(len(g.series))]
        self.heads = self._headings([*columns, "series"])
        tables = [
            {self.heads[name]: cells(of(series)) if of else g.cells(series, name) for name, of in columns.items()}
            for series in g.series
        ]
        place, value = self.heads.get("place"), self.heads["value"]
        wide = g.many and [*columns] == ["place", "value"] and all(t[place] == tables[0][place] for t in tables)  # type: ignore[index]
        if wide and not {place, value, self.heads["series"]} & set(self.keys):
            whole = _frame({place: tables[0][place]} | {k: t[value] for k, t in zip(self.keys, tables, strict=True)})  # type: ignore[index]
            melt = call("melt", place, var_name=self.heads["series"], value_name=value)
            whole = replace(whole, closing=f"{whole.closing}.{melt}")
        else:
            named = ({self.heads["series"]: key} if self.hue else {} for key in self.keys)
            frames = [_frame(name | table) for name, table in zip(named, tables, strict=True)]
            whole = (
                frames[0]
                if len(frames) == 1
                else Code("pd.concat([", tuple(("", f) for f in frames), "], ignore_index=True)")
            )
        self.name = g.script.declare(
            whole, g.first.name * (not g.many), self._label("value"), "data", origin=g.first.origin
        )
        if nested:
            g.script.data.append(assign(self.name, call(f"{self.name}.explode", value, ignore_index=True)))

    def __getitem__(self, column: str) -> Raw:
        return Raw(f"{self.name}[{string(self.heads[column])}]")

    def where(self) -> dict[str, str]:
        """The `x` and `y` of a call."""
        along, across = self.g.xy("x", "y")
        if "place" not in self.heads or self.g.first.mark == "histogram":
            return {along: self.heads.get("place", self.heads["value"])}
        return dict(sorted({along: self.heads["place"], across: self.heads["value"]}.items()))

    def colours(self) -> dict[str, Any]:
        """The `hue` and `palette` of a call, or its one `color`."""
        g = self.g
        found = [g.colour_of(series) for series in g.series]
        if not self.hue:
            return {"color": found[0]}
        palette = [colour or f"C{at % 10}" for at, colour in enumerate(found)]
        return {"hue": self.heads["series"], "palette": palette if any(found) else None}

    def draw(self, function: str, **keywords: Any) -> None:
        """Calls seaborn. The panel's legend is drawn afterwards, unless this call's is the only one there can be."""
        g, scene = self.g, self.g.scene
        label = g.label()
        elsewhere = not g.panel.legend or (bool(g.panel.y2) and g.ax == scene.ax)
        if label and not self.hue:
            keywords["label"] = label
        listed = bool(label and self.hue) or keywords.pop("legend", False)
        unwanted = ("hue" in keywords or "size" in keywords or (scene.named and elsewhere)) and not listed
        if unwanted and function != "regplot":
            keywords["legend"] = False
        elif listed and all(set(one.data.place) == {key} for one, key in zip(g.series, self.keys, strict=True)):
            keywords["legend"] = True  # seaborn leaves out a legend that repeats the categories
        draw(g, function, self.name, **self.where() | keywords)
        if listed and function in OWN_LEGEND:
            scene.legend_call = "sns.move_legend"
        elif listed and elsewhere:
            g.script.add(f"{g.ax}.get_legend().remove()")

    def _label(self, column: str) -> str:
        g = self.g
        observed = g.first.mark in ALONG_PLACES and not g.first.data.start
        legend = g.panel.legend or g.scene.figure.legend
        return {
            "place": g.along.label,
            "value": g.along.label if observed else g.across.label,
            "series": legend.title if legend else "",
            "shade": g.panel.colour_bar.label if g.panel.colour_bar else "",
        }.get(column, "")

    def _headings(self, columns: list[str]) -> dict[str, str]:
        place = {"category": "category", "date": "date"}.get(self.g.along.scale, self.g.side("x", "y"))
        words = [plain(self._label(name).strip()) or {"place": place}.get(name, name) for name in columns]
        return dict(zip(columns, distinct(words), strict=True))


def draw(g: Group, function: str, data: Raw, **keywords: Any) -> None:
    g.script.add(call(f"sns.{function}", data, **keywords, ax=Raw(g.ax)))
    if function != "heatmap":
        g.scene.mislabelled.add(g.ax)
    figure = g.scene.figure
    for letter, shared in (("x", figure.share_x), ("y", figure.share_y)):
        # seaborn hides the labels of shared axes that have no tick labels, which is right only if they repeat.
        if shared and len({getattr(panel, letter).label for panel in figure.panels} - {""}) > 1:
            g.script.add(f"{g.ax}.{letter}axis.label.set_visible(True)")


def _frame(columns: dict) -> Code:
    whole = literal(columns)
    assert isinstance(whole, Code)
    return Code("pd.DataFrame({", whole.items, "})")
