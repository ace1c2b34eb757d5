"""matplotlib's colour maps as plain colours, for libraries that lack them, and which colours need white words."""

import functools

# The colour maps that plotly and ggplot2 have under the same names.
VIRIDIS = ("viridis", "magma", "inferno", "plasma", "cividis", "turbo")
BREWER = (
    *("Blues", "BuGn", "BuPu", "GnBu", "Greens", "Greys", "Oranges", "OrRd", "PuBu", "PuBuGn", "PuRd", "Purples"),
    *("RdPu", "Reds", "YlGn", "YlGnBu", "YlOrBr", "YlOrRd"),
    *("BrBG", "PiYG", "PRGn", "PuOr", "RdBu", "RdGy", "RdYlBu", "RdYlGn", "Spectral"),
)


@functools.cache
def stops(colour_map: str, count: int = 9) -> list[str]:
    """Evenly spaced colours, from low to high; viridis's for a name that matplotlib does not know."""
    # Only on demand, since the import takes longer than writing a script.
    import matplotlib
    from matplotlib.colors import to_hex

    known = matplotlib.colormaps[colour_map if colour_map in matplotlib.colormaps else "viridis"]
    return [to_hex(known(step / (count - 1))) for step in range(count)]


def is_dark(colour: str | None) -> bool:
    if not colour or not colour.startswith("#"):
        return False
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 110


def light_shares(colour_map: str) -> tuple[float, float]:
    """The part of a colour map, from 0 to 1, on which black words can be read."""
    light = [step / 20 for step, colour in enumerate(stops(colour_map, 21)) if not is_dark(colour)]
    return (light[0], light[-1]) if light else (1.0, 1.0)
