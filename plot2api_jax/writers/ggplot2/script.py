"""A figure as an R script: one plot if its panels can be facets, and otherwise a patchwork."""

from plot2api_jax.figure.description import Figure, Panel, panels_of
from plot2api_jax.writers.ggplot2 import furniture
from plot2api_jax.writers.ggplot2.frames import Data
from plot2api_jax.writers.ggplot2.layers import Layer, faceted, layers_of
from plot2api_jax.writers.ggplot2.nearest import nearest
from plot2api_jax.writers.ggplot2.plot import Plot
from plot2api_jax.writers.ggplot2.site import Options
from plot2api_jax.writers.ggplot2.syntax import call, summed
from plot2api_jax.writers.literals import Code, Raw, comment, number
from plot2api_jax.writers.pies import part_pies

_CAIRO = "if (!interactive()) options(device = cairo_pdf)  # The default device lacks some of these letters."


def write(figure: Figure) -> str:
    """The script of a settled figure."""
    return _Script(figure).text()


class _Script:
    def __init__(self, figure: Figure) -> None:
        self.figure, self.data = figure, Data(figure)
        self.blocks: list[str] = []
        self.layers: dict[int, list[Layer]] = {}
        self.remarks: dict[int, list[str]] = {}
        self.patchwork = False
        for panel in panels_of(figure):
            parted = part_pies(panel)
            slots, remarks = nearest(panel)
            self.layers[id(panel)], self.remarks[id(panel)] = layers_of(panel, slots), parted + remarks

    def text(self) -> str:
        figure, first = self.figure, self.figure.panels[0]
        facets = faceted(figure, [self.layers[id(panel)] for panel in figure.panels])
        titles = self._titles()
        if facets:
            self.remarks[id(first)] = list(dict.fromkeys(remark for own in self.remarks.values() for remark in own))
            self._plot(first, titles, named=False)
        elif len(figure.panels) == 1:
            if "title" in titles and first.title:
                titles["subtitle"] = "\n".join(filter(None, [first.title, titles.get("subtitle")]))
            self._plot(first, {"title": first.title or None} | titles, named=False)
        else:
            self._compose([self._plot(panel, {"title": panel.title or None}) for panel in figure.panels], titles)
        if figure.size:
            width, height = (number(round(side, 1)) for side in figure.size)
            self.blocks[-1] += f'\n# To save it: ggsave("figure.png", width = {width}, height = {height})'
        head = ["library(ggplot2)", *["library(patchwork)"] * self.patchwork]
        body = "\n\n".join(filter(None, [self.data.text(), *self.blocks]))
        if max(body) > "\xff" or "\\U{" in body:
            head.append(_CAIRO)
        return "\n".join(head) + f"\n\n{body}\n"

    def _titles(self) -> Options:
        """The figure's notes go above it or below it."""
        notes = sorted(self.figure.notes, key=lambda note: -note.y)
        above, below = ("\n".join(note.text for note in notes if (note.y > 0.5) == top) for top in (True, False))
        titles = {"title": self.figure.title, "subtitle": above, "caption": below}
        return {name: text for name, text in titles.items() if text}

    def _plot(self, panel: Panel, titles: Options, named: bool = True) -> Raw:
        """Writes a panel's plot, after those of its insets, and returns its name."""
        figure, layers = self.figure, self.layers[id(panel)]
        in_grid = any(panel is other for other in figure.panels)
        peers = {letter: self._peers(panel, letter) if in_grid else [panel] for letter in "xy"}
        legend = panel.legend or (figure.legend if in_grid else None)
        plot = Plot(figure, panel, layers, self.data, legend, peers, shared_legend=not panel.legend, titles=titles)
        terms = plot.terms()
        terms += [call("inset_element", furniture.grob(note), 0, 0, 1, 1, clip=False) for note in plot.overlaid]
        for inset in panel.insets:
            left, bottom, width, height = inset.box or (0.55, 0.55, 0.4, 0.4)
            sides = (round(side, 3) for side in (left, bottom, left + width, bottom + height))
            terms.append(call("inset_element", self._plot(inset, {"title": inset.title or None}), *sides))
        self.patchwork |= bool(plot.overlaid or panel.insets)
        name = self.data.names.new(f"p{len(self.blocks) + 1}" if in_grid else "inset") if named else ""
        remarks = [comment(remark) for remark in self.remarks[id(panel)]]
        if any(str(term).startswith("ggproto(") for term in terms):
            remarks.append("# Calling the polar coordinates linear keeps the radar's sides straight.")
        self.blocks.append("\n".join([*remarks, summed(terms, f"{name} <- " if named else "")]))
        return Raw(name)

    def _peers(self, panel: Panel, letter: str) -> list[Panel]:
        layers = self.layers[id(panel)]
        if not (getattr(self.figure, f"share_{letter}") or (layers and layers[0].facets)):
            return [panel]
        scale = getattr(panel, letter).scale
        return [p for p in self.figure.panels if getattr(p, letter).scale == scale and p.projection == panel.projection]

    def _compose(self, plots: list[Raw], titles: Options) -> None:
        figure, columns = self.figure, self.figure.grid[1]
        self.patchwork = True
        cells = [(panel.row, panel.column, panel.row_span, panel.column_span) for panel in figure.panels]
        layout: Options = {"ncol": columns}
        if cells != [(*divmod(index, columns), 1, 1) for index in range(len(cells))]:
            corners = [
                (r + 1, c + 1, *((r + down, c + across) if down * across > 1 else ())) for r, c, down, across in cells
            ]
            layout = {"design": [call("area", *corner) for corner in corners]}
        # Unless told, patchwork fits the cells to plots of a fixed shape.
        fixed = any(p.projection == "polar" or {s.mark for s in p.series} & {"pie", "map"} for p in figure.panels)
        for name, count in (("heights", figure.grid[0]), ("widths", columns)):
            layout[name] = getattr(figure, name) or ([1] * count if fixed and count > 1 else None)
        layout["guides"] = "collect" if figure.legend else None
        theme = call("theme", **furniture.paper(figure.background), **furniture.legend_options(figure.legend, False))
        annotation = call("plot_annotation", **titles, theme=theme if theme.items else None)
        terms: list[Code] = [call("wrap_plots", *plots, **layout), *([annotation] if annotation.items else [])]
        self.blocks.append(summed(terms))
