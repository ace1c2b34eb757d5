"""Marks that are drawn where the table says: arrows, segments, polygons, words and maps."""

from plot2api_jax.writers.literals import Raw, call
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.labels import ink

_REGIONS = [
    [(0, 0), (3, 0.4), (3.4, 2.2), (1.6, 2.8), (0.3, 2)],
    [(3, 0.4), (5.8, 0), (6.4, 1.8), (5, 3), (3.4, 2.2)],
    [(1.6, 2.8), (3.4, 2.2), (5, 3), (4.2, 4.6), (2, 4.4)],
]


def _steps(g: Group) -> tuple[Raw, Raw]:
    along = g.column("d_place", g.side("x steps", "y steps"))
    return Raw(f"np.radians({along})") if g.scene.polar else along, g.column("d_value", g.side("y steps", "x steps"))


def arrows(g: Group) -> None:
    where, steps = g.xy(g.places(), g.values()), g.xy(*_steps(g))
    if g.has("shade") or (g.first.colour_map and not g.has("colour")):
        shades = g.column("shade", "shades") if g.has("shade") else Raw(f"np.hypot({steps[0]}, {steps[1]})")
        look = g.mapped()
        limits = (look.pop("vmin"), look.pop("vmax"))
        look["clim"] = None if None in limits else limits
        steps = (*steps, shades)  # type: ignore[assignment]
    else:
        look = {"color": g.colours()}
    g.draw("quiver", *where, *steps, angles="xy", scale_units="xy", scale=1, **look, alpha=g.alpha(), label=g.label())


def segment(g: Group) -> None:
    places, values = g.places(), g.values()
    along, across = _steps(g)
    apart = {"color": g.colours()} if g.first.data.colour or g.first.data.shade else {}
    look, label = g.stroke(Raw("color") if apart else g.colour(needed=True)), g.label()
    with g.each(at=places, value=values, **dict(zip(g.xy("dx", "dy"), (along, across), strict=True)), **apart):
        x, y = g.xy("at", "value")
        if g.first.variant == "curve":
            ends = (Raw(x), Raw(y)), (Raw(f"{x} + dx"), Raw(f"{y} + dy"))
            g.script.add(
                call("FancyArrowPatch", *ends, arrowstyle="-", connectionstyle="arc3,rad=0.3", **look), "curve"
            )
            g.draw("add_artist", Raw("curve"))
            g.draw("update_datalim", list(ends))
        else:
            ends = [Raw(x), Raw(f"{x} + dx")], [Raw(y), Raw(f"{y} + dy")]  # type: ignore[assignment]
            g.draw("plot", *ends, **look, marker=g.marker(), into="(curve,)" if label else "")
    if g.first.variant == "curve":
        g.draw("autoscale_view")
    if label:
        g.script.add(call("curve.set_label", label))


def polygon(g: Group) -> None:
    g.draw("fill", *g.xy(g.places(), g.values()), **g.fill(face="facecolor"), label=g.label())


def text(g: Group) -> None:
    places, values, words = g.places(), g.values(), g.column("label", "labels")
    apart = {"color": g.colours()} if g.first.data.colour or g.first.data.shade else {}
    colour = Raw("color") if apart else g.option("colour", plural="colors") or ink(g)
    g.uses("value_format")
    with g.each(at=places, value=values, text=words, **apart):
        where = g.xy(Raw("at"), Raw("value"))
        g.draw("annotate", Raw("text"), where, ha="center", va="center", color=colour, alpha=g.alpha())
        g.draw("update_datalim", [where])
    g.draw("autoscale_view")


def regions(g: Group) -> None:
    g.remark("matplotlib has no maps, so these are made-up regions. GeoPandas and Cartopy draw real ones.")
    shapes = g.script.declare(_REGIONS, "regions", origin="sample", shared=True)
    look = g.fill(face="facecolor")
    header = f"for corners in {shapes}"
    if g.first.colour_map:
        g.before(call("ScalarMappable", call("Normalize", 0, len(_REGIONS) - 1), g.colour_map() or "viridis"), "scale")
        g.scene.mappable, look["facecolor"] = "scale", Raw("scale.to_rgba(value)")
        header = f"for value, corners in enumerate({shapes})"
    with g.script.block(header):
        g.draw("fill", Raw("*zip(*corners)"), **look | {"edgecolor": look["edgecolor"] or "white"})
