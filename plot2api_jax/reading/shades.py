"""Colour maps: which one some colours come from, and the number that each stands for."""

import functools

import numpy as np
from jaxtyping import Float

from plot2api_jax.reading.plot import Shades

# Commonest first, which settles a tie.
_MAPS = [
    "viridis",
    "coolwarm",
    "Blues",
    "plasma",
    "YlGnBu",
    "Reds",
    "RdBu",
    "magma",
    "inferno",
    "jet",
    "Greens",
    "Oranges",
    "Purples",
    "Greys",
    "gray",
    "hot",
    "Spectral",
    "RdYlGn",
    "RdYlBu",
    "YlOrRd",
    "YlOrBr",
    "OrRd",
    "BuGn",
    "BuPu",
    "GnBu",
    "PuBu",
    "PuRd",
    "RdPu",
    "YlGn",
    "PuBuGn",
    "PiYG",
    "PRGn",
    "BrBG",
    "PuOr",
    "RdGy",
    "bwr",
    "seismic",
    "cividis",
    "turbo",
    "rainbow",
    "cool",
    "spring",
    "summer",
    "autumn",
    "winter",
    "Wistia",
    "copper",
    "bone",
    "pink",
    "afmhot",
    "terrain",
    "cubehelix",
    "ocean",
]

Seen = Float[np.ndarray, "colours 3"]


@functools.cache
def _ramps() -> Float[np.ndarray, "maps 128 3"]:
    import matplotlib  # slow to import, and most charts have no colour map

    return np.array([matplotlib.colormaps[name](np.linspace(0, 1, 128))[:, :3] * 255 for name in _MAPS], np.float32)


def _nearest(seen: Seen, ramp: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each colour, the index of the nearest on the ramp, and how near it is."""
    gaps = (seen**2).sum(1)[:, None] - 2 * seen @ ramp.T + (ramp**2).sum(1)
    return gaps.argmin(1), np.sqrt(np.maximum(gaps.min(1), 0))


def identify(seen: Seen) -> tuple[str, Float[np.ndarray, " colours"]]:
    """The map's name, and each colour's share of the way along it. A chart mostly uses the whole of its map."""
    some = seen[:: len(seen) // 150 + 1].astype(np.float32)
    fits = [_nearest(some, ramp) for ramp in _ramps()]
    best = int(np.argmin([gaps.mean() + 3 * (1 - np.ptp(at) / 127) + 0.02 * i for i, (at, gaps) in enumerate(fits)]))
    return _MAPS[best], _nearest(seen.astype(np.float32), _ramps()[best])[0] / 127


def reverse(name: str) -> str:
    return {"Greys": "gray", "gray": "Greys"}.get(name, f"{name}_r")


def are_on(seen: Seen, bar: Shades) -> bool:
    """Whether the colour bar is theirs: they vary, and are its colours, perhaps seen through."""
    ramp = bar.colours.astype(np.float32)
    fits = (_nearest(seen.astype(np.float32), 255 - opacity * (255 - ramp)) for opacity in (1, 0.8, 0.6))
    at, gaps = min(fits, key=lambda fit: np.median(fit[1]))
    return bool(np.median(gaps) < 25 and len(set(at * 12 // len(ramp))) > 2)


def read(seen: Seen, bar: Shades) -> tuple[str, list[float]]:
    """The colour bar's map, and the number of each colour on it."""
    name, along = identify(bar.colours)
    rising = (along[-3:].mean() > along[:3].mean()) == (bar.scale.slope > 0)
    rows = _nearest(seen.astype(np.float32), bar.colours.astype(np.float32))[0] + 0.5
    return name if rising else reverse(name), [bar.scale.value(row) for row in rows]
