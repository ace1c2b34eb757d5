"""Pies, donuts and rings."""

from plot2api_jax.writers.literals import Raw, call, literal
from plot2api_jax.writers.matplotlib.bars import rounded
from plot2api_jax.writers.matplotlib.group import Group
from plot2api_jax.writers.matplotlib.labels import ink
from plot2api_jax.writers.matplotlib.looks import percent_formatter
from plot2api_jax.writers.matplotlib.script import entries
from plot2api_jax.writers.shades import is_dark


def pie(g: Group) -> None:
    series, data = g.first, g.first.data
    outer, inner = _radii(g)
    named = any(str(place).strip() for place in data.place)
    in_legend = named and g.scene.has_legend
    names = (
        g.column("place", "categories", of=(lambda s: entries(s.data.place)) if in_legend else None, shared=True)
        if named
        else None
    )
    values = g.values()
    if in_legend:
        g.scene.named.add(g.ax)
    printed: str | None = None
    if g.has("label"):
        g.before(f"iter({g.column('label', 'labels')})", "words")
        printed = Raw("lambda _: next(words)")
        g.uses("value_format")
    elif pattern := g.option("value_format"):
        printed = percent_formatter(pattern)
    look = g.fill(g.colours())
    colours, hatch = look.pop("color", None), look.pop("hatch")
    if colours is None and series.colour_map:
        shades = f"np.linspace(0.15, 0.85, len({values}))"
        colours = Raw(
            f"{call('ScalarMappable', call('Normalize', 0, 1), g.colour_map() or 'viridis')}.to_rgba({shades})"
        )
    elif type(colours) is str:
        colours = None if colours.startswith("C") else [colours]
        look["edgecolor"] = look["edgecolor"] or "white"
    if series.filled is False:
        look["edgecolor"] = series.colour or series.outline or "black"
    look["width"] = rounded(outer - inner) if inner else None
    middle = rounded((1 + inner / outer) / 2, 2)
    distance = Raw("None") if in_legend else rounded(middle - 0.15 * bool(printed), 2) if named and outer < 1 else None
    dark = [is_dark(colour) for colour in data.colour or [series.colour or ""]] if printed else []
    # The values need colours of their own unless the labels' colour shows on every slice.
    recoloured = any(is_so != bool(ink(g)) for is_so in dark)
    g.draw(
        "pie",
        values,
        labels=names,
        colors=colours,
        explode=g.column("offset", "explode", of=lambda s: [v or 0 for v in s.data.offset])
        if any(data.offset)
        else None,
        autopct=printed,
        pctdistance=middle if printed and inner else None,
        labeldistance=distance,
        startangle=series.start_angle or None,
        counterclock=False if series.clockwise else None,
        radius=outer if outer < 1 else None,
        hatch=hatch,
        wedgeprops={key: value for key, value in look.items() if value is not None} or None,
        textprops={"color": "white"} if ink(g) else None,
        into="*_, texts" * recoloured,
    )
    if recoloured and len(set(dark)) == 1:
        g.script.add(call("plt.setp", Raw("texts"), color="white" if dark[0] else "black"))
    elif recoloured:
        with g.each(text="texts", color=literal(["white" if is_so else "black" for is_so in dark])):
            g.script.add("text.set_color(color)")


def _radii(g: Group) -> tuple[float, float]:
    """Of this ring's outer and inner edges. A ring that has no hole leaves the rings inside it equal shares."""
    rings = [series for series in g.panel.series if series.mark == "pie"]
    outer = 1.0
    for at, ring in enumerate(rings):
        inner = outer * (ring.hole or 1 - 1 / (len(rings) - at))
        if ring is g.first:
            break
        outer = inner
    return rounded(outer), rounded(inner)
