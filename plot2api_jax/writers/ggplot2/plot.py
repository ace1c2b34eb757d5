"""One ggplot: a panel, or several as facets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from plot2api_jax.figure.description import Axis, Figure, Legend, Note, Panel
from plot2api_jax.writers.ggplot2 import amounts, curves, distributions, furniture
from plot2api_jax.writers.ggplot2.frames import Data, Frame, Part, timed
from plot2api_jax.writers.ggplot2.layers import Layer
from plot2api_jax.writers.ggplot2.looks import Looks
from plot2api_jax.writers.ggplot2.nearest import GAPPED, colour_scale
from plot2api_jax.writers.ggplot2.rulers import Ruler, SecondRuler
from plot2api_jax.writers.ggplot2.site import Geom, Options, Site, layer_spacing
from plot2api_jax.writers.ggplot2.syntax import NULL, call
from plot2api_jax.writers.literals import Code, Raw
from plot2api_jax.writers.names import identifier
from plot2api_jax.writers.spans import needed, reach

GEOMS: dict[str, Callable[[Site], list[Geom]]] = {
    **{mark: getattr(amounts, mark) for mark in ("bar", "span", "pie", "box", "violin", "interval", "stem", "events")},
    **{mark: getattr(curves, mark) for mark in ("line", "area", "band", "point", "text", "segment", "fit")},
    **{"step": curves.line, "arrows": curves.segment, "rectangle": curves.rectangle, "polygon": curves.polygon},
    **{mark: getattr(distributions, mark) for mark in ("histogram", "density", "rug", "dots", "qq", "bins")},
    **{"contour": distributions.contour, "heatmap": distributions.heatmap},
}
_HARMLESS = ("x", "y", "fill", "colour", "group", "shape", "linetype")  # to a layer's other geoms, which inherit them
_FIELDS = ("heatmap", "contour")


@dataclass
class Plot:
    figure: Figure
    panel: Panel
    layers: list[Layer]
    data: Data
    legend: Legend | None
    peers: dict[str, list[Panel]]  # for "x" and "y", the panels whose marks that axis must hold
    shared_legend: bool = False
    titles: Options = field(default_factory=dict)
    overlaid: list[Note] = field(default_factory=list)  # the notes that `terms` could not hold

    def __post_init__(self) -> None:
        panel = self.panel
        self.marks = {series.mark for series in panel.series}
        self.polar = panel.projection == "polar"
        self.looks = Looks(self.legend, panel.colour_bar)
        self.looks.shaded = {aesthetic: s for s in reversed(panel.series) if (aesthetic := colour_scale(s))}
        self.x, self.y = self._ruler("x"), self._ruler("y")
        self.y2 = SecondRuler.beside(panel, self.y) if panel.y2 else None
        if any(series.percent for series in panel.series):
            (self.x if panel.series[0].lying else self.y).divisor = 100

    def terms(self) -> list[Code | str]:
        panel = self.panel
        sites = [self._site(layer) for layer in self.layers if layer.first.mark != "map"]
        regions = [self._map()] if "map" in self.marks else []
        first, *geoms = _calls(regions + [GEOMS[site.series.mark](site) for site in sites])
        lines = [
            (line, furniture.reference(line, self.x, self.y, self.looks, not self.polar))
            for line in panel.references
            if "pie" not in self.marks
        ]
        under = [code for line, code in lines if line.until is not None and line.slope is None]
        over = [code for _, code in lines if code not in under]
        scales, titles, guides = self.looks.terms()
        bare = (
            bool(self.marks & {"pie", "map"}) and self.marks <= {"pie", "map"} and not (panel.x.label or panel.y.label)
        )
        labels = {} if bare else {"x": panel.x.label or NULL, "y": panel.y.label or NULL}
        legend = furniture.legend_options(self.legend, inside=not self.shared_legend)
        if not self.legend and panel.colour_bar and panel.colour_bar.lying:
            legend = {"legend__position": "bottom"}
        if self.marks == {"dots"}:
            panel.y.show_ticks = False
        terms = [
            *(first, *under, *geoms, *over, *self._notes(), *self._facets()),
            *self._position(sites, numbered=bool(under) or len(sites) > 1),
            *scales,
            call("guides", **guides),
            call("labs", **self.titles, **labels, **titles),
        ]
        said = [term for term in terms if term is first or not (isinstance(term, Code) and _is_idle(term))]
        return [*said, *furniture.theme(panel, self.figure.background, legend, bare)]

    def _ruler(self, letter: str) -> Ruler:
        axis: Axis = getattr(self.panel, letter)
        ends = [end for panel in self.peers[letter] for end in reach(panel, getattr(panel, letter)) or ()]
        ruler = Ruler(axis, letter, (min(ends), max(ends)) if ends else None, timed=timed(self.panel, axis))
        if axis.scale == "category":
            ruler.levels = self.data.vector(axis.categories, axis.label, "category", f"{letter} category")
        return ruler

    def _site(self, layer: Layer) -> Site:
        series = layer.first
        along, across = (self.y, self.x) if series.lying else (self.x, self.y2 if series.second_axis else self.y)
        assert across
        site = Site(
            self.panel, layer, Frame("", dict.fromkeys(layer.columns, "")), along, across, self.looks, self.data
        )
        added: list[Part] = [{} for _ in layer.all_series]
        by_hand = not layer.dodged or (series.mark == "bar" and not amounts.can_dodge(site))
        for index, one in enumerate(layer.all_series):
            slot = layer.slots[index % len(layer.slots)]
            if by_hand and any(other.count > 1 for other in layer.slots):
                offset = slot.offset(series.width and min(series.width, 1)) / slot.spacing * layer_spacing(layer, along)
                added[index] = {"offset": [float(f"{offset:.4g}")] * one.data.length}
        dodged_bars = series.mark == "bar" and layer.dodged
        gapped = dodged_bars or (series.mark in GAPPED and not curves.is_radar(site))
        kept = [column for column in layer.columns if column in needed(series) and not (gapped and column != "base")]
        if len(self.layers) == 1:
            wishes = ["" if layer.facets else self.panel.title, self.figure.title, _data_of(across.axis.label)]
        else:
            wishes = [_data_of(series.name) if len(layer.series) == 1 else ""]
        site.frame = self.data.frame(self.panel, layer, added, *wishes, f"{series.mark} data", kept=kept)
        return site

    def _map(self) -> list[Geom]:
        if any(series.variant == "sf" for series in self.panel.series):
            shapes = 'sf::st_read(system.file("shape/nc.shp", package = "sf"), quiet = TRUE)'
            name = self.data.sample("counties", shapes, "A sample map, not the picture's: it needs the sf package.")
            return [Geom("geom_sf", name, {"fill": Raw("BIR74")})]
        table = 'data.frame(state = tolower(state.name), income = state.x77[, "Income"])'
        name = self.data.sample("states", table, "A sample map, not the picture's: it needs the maps package.")
        self.borders = self.data.sample("borders", 'map_data("state")')
        aes = {"map_id": Raw("state"), "fill": Raw("income")}
        return [Geom("geom_map", name, aes, {"map": Raw(self.borders), "colour": "white"})]

    def _notes(self) -> list[Code]:
        flat = not self.polar and not self.marks & {"pie", "map"} and bool(self.marks)
        found = []
        for words in self.panel.notes:
            code = furniture.note(words, self.x, self.y) if flat else None
            if "pie" in self.marks and abs(words.x - 0.5) + abs(words.y - 0.5) < 0.04:
                code = call("annotate", "text", x=0, y=0, label=words.text, colour=words.colour)
            found += [code] if code else []
            self.overlaid += [] if code else [words]
        return found

    def _facets(self) -> list[Code]:
        if not (self.layers and self.layers[0].facets):
            return []
        free = [
            letter
            for letter in "xy"
            if not getattr(self.figure, f"share_{letter}") and not getattr(self.panel, letter).limits
        ]
        scales = {0: None, 1: f"free_{''.join(free)}", 2: "free"}[len(free)]
        return [call("facet_wrap", Raw("vars(panel)"), ncol=self.figure.grid[1], scales=scales)]

    def _position(self, sites: list[Site], numbered: bool) -> list[Code | str]:
        """The scales of x and y, and the coordinates."""
        panel, x, y = self.panel, self.x, self.y
        if "pie" in self.marks:
            ring = panel.series[0]
            hollow = [call("expand_limits", x=0)] if panel.series[-1].hole else []
            return [*hollow, call("coord_polar", "y", **_turn(ring.start_angle, ring.clockwise), clip="off")]
        if self.polar:
            return self._polar(sites)
        options: dict[str, Options] = {"x": {}, "y": {"sec__axis": self.y2.second_axis()} if self.y2 else {}}
        reaching: Options = {}
        for ruler in (x, y):
            own = [site for site in sites if site.across is ruler]
            if ruler.axis.limits:
                continue
            if self.marks and self.marks <= set(_FIELDS):
                options[ruler.letter]["expand"] = [0, 0]
            elif ruler.axis.scale == "linear" and own and all(_rises(site) for site in own) and not self.y2:
                room = call("expansion", [0, 0.2 if ruler is x else 0.1])  # for the labels beyond the bars
                options[ruler.letter]["expand"] = room if any(site.label() for site in own) else None
            apart = len(self.peers[ruler.letter]) > 1 and not self._facets()
            if apart and ruler.marks and ruler.marks != reach(panel, ruler.axis) and not ruler.levels:
                reaching[ruler.letter] = [ruler.constant(float(f"{end:.6g}")) for end in ruler.marks]
        scales = [ruler.scale(numbered, **options[ruler.letter]) for ruler in (x, y)]
        coordinates = call("coord_cartesian", xlim=x.limits(), ylim=y.limits())
        if any(series.variant == "sf" for series in panel.series):
            coordinates = call("coord_cartesian")
        elif "map" in self.marks:
            reaching = {"x": Raw(f"{self.borders}$long"), "y": Raw(f"{self.borders}$lat")}
            coordinates = Raw("coord_quickmap()")  # type: ignore[assignment]
        return [*filter(None, scales), call("expand_limits", **reaching), coordinates]

    def _polar(self, sites: list[Site]) -> list[Code | str]:
        panel, x, y = self.panel, self.x, self.y
        keep = Raw("scales::oob_keep")
        start = panel.start_angle
        if x.levels:
            # The first category is half a step round from where the scale starts.
            start += (180 if panel.clockwise else -180) / len(x.axis.categories)
            around = call("scale_x_discrete", limits=x.order)
        else:
            ticks = {"breaks": Raw("seq(0, 315, by = 45)")} | x.ticks()
            around = call("scale_x_continuous", limits=[0, 360], **ticks, oob=keep)
        # R bends a line in short steps, and runs out of memory on one that goes very far past the rim.
        low, high = y.ends
        far = not y.log and any(abs(end - low) > 100 * (high - low) for end in y.marks or ())
        beyond = Raw("scales::oob_squish") if far else keep
        radial = {"limits": y.limits(), "oob": beyond, "expand": None} if y.axis.limits and not y.levels else {}
        centre = call("expand_limits", y=0 if y.axis.scale == "linear" and not y.axis.limits and sites else None)
        coordinates: Any = call("coord_polar", **_turn(start, panel.clockwise), clip="off")
        if sites and all(curves.is_radar(site) for site in sites) and not panel.references:
            coordinates = call("ggproto", NULL, coordinates, is_linear=Raw("function() TRUE"))
        return [*filter(None, (around, y.scale(False, **radial))), centre, coordinates]


def _data_of(words: str) -> str:
    return f"{identifier(words)} data" if identifier(words) else ""


def _turn(start: float, clockwise: bool) -> Options:
    return {"start": furniture.angle(90 - start if clockwise else start - 90), "direction": None if clockwise else -1}


def _rises(site: Site) -> bool:
    return site.series.mark == "bar" and "base" not in site.frame and site.least("value") >= 0


def _is_idle(term: Code) -> bool:
    return not term.items and term.opening in ("guides(", "labs(", "expand_limits(", "coord_cartesian(")


def _calls(layers: list[list[Geom]]) -> list[Code]:
    """`ggplot()` and the geoms. What they all share, `ggplot()` says once."""
    geoms = [geom for layer in layers for geom in layer]
    one_frame = len({geom.frame for geom in geoms}) == 1
    shared: Options = {}
    if one_frame:
        first = geoms[0].aes
        usable = _HARMLESS if len(layers) == 1 else [key for key in "xy" if all(key in geom.aes for geom in geoms)]
        shared = {key: value for key, value in first.items() if len(geoms) == 1 or key in usable}
    calls = [call("ggplot", Raw(geoms[0].frame), *_aes(shared, {})) if one_frame else call("ggplot")]
    for geom in geoms:
        own = {key: value for key, value in geom.aes.items() if shared.get(key) != value}
        if "group" in own and own["group"] in shared.values():
            del own["group"]
        data = None if one_frame else Raw(geom.frame)
        calls.append(call(geom.function, *_aes(own, shared), data=data, **geom.options))
    return calls


def _aes(mappings: Options, inherited: Options) -> list[Code]:
    """`aes()`, if there is anything to map, with x and y by position."""
    leading = [] if "x" not in mappings or inherited else ["x", "y"] if "y" in mappings else ["x"]
    others = {key: value for key, value in mappings.items() if key not in leading}
    return [call("aes", *(mappings[key] for key in leading), **others)] if mappings else []
