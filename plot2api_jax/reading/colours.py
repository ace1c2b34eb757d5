"""Colours as arrays of red, green and blue from 0 to 255: how far apart, which are common, and what was mixed."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Shaped

Colour = Float[np.ndarray, "3"]
Colours = Shaped[np.ndarray, "*pixels 3"]

# What people most often ask for by name: matplotlib's ten, and the plain colours.
_USUAL = np.array(
    [
        list(bytes.fromhex(code))
        for code in [
            "1f77b4",
            "ff7f0e",
            "2ca02c",
            "d62728",
            "9467bd",
            "8c564b",
            "e377c2",
            "7f7f7f",
            "bcbd22",
            "17becf",
            "000000",
            "ffffff",
            "ff0000",
            "008000",
            "0000ff",
            "ffa500",
            "800080",
            "808080",
            "ffff00",
            "00ffff",
            "ff00ff",
            "a52a2a",
        ]
    ],
    float,
)
_OPACITIES = (1.0, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.1)
_MANY = 20_000  # values, above which a channel at a time is faster


def apart(a: Colours, b: Colours) -> Float[np.ndarray, "*pixels"]:
    """The largest difference in any channel."""
    a, b = np.asarray(a), np.asarray(b)
    if a.size > _MANY:
        red, green, blue = (np.abs(np.subtract(a[..., i], b[..., i], dtype=np.float32)) for i in range(3))
        return np.maximum(np.maximum(red, green), blue)
    return brightest(np.abs(np.subtract(a, b, dtype=np.float32)))


def brightest(pixels: Colours) -> Shaped[np.ndarray, "*pixels"]:
    """As `max` over the last axis, which NumPy takes ten times as long for."""
    return np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])


def dimmest(pixels: Colours) -> Shaped[np.ndarray, "*pixels"]:
    return np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])


def code(colour: Colour) -> str:
    return "#" + bytes(np.clip(np.round(colour), 0, 255).astype(np.uint8)).hex()


def commonest(pixels: Colours) -> Colour:
    flat = np.asarray(pixels).reshape(-1, 3)
    flat = flat[:: len(flat) // 20000 + 1]
    if not len(flat):
        return np.full(3, 255.0)
    bins = (flat.astype(np.int32) >> 4) @ (256, 16, 1)
    return middle(flat.compress(bins == np.bincount(bins).argmax(), axis=0))


def middle(pixels: Shaped[np.ndarray, "pixels 3"]) -> Colour:
    """As `np.median` of each channel, in half the time for the few pixels that are usual."""
    ranked = np.sort(pixels, axis=0, kind="stable" if pixels.dtype == np.uint8 else None)
    return ranked[(len(ranked) - 1) // 2] / 2 + ranked[len(ranked) // 2] / 2


def strongest(pixels: Colours, paper: Colour) -> Colour:
    """The ink of a thin mark, most of whose pixels are partly paper."""
    flat = np.asarray(pixels, np.float32).reshape(-1, 3)
    if not len(flat):
        return paper
    contrast = np.linalg.norm(flat - paper, axis=1)
    return middle(flat[contrast >= 0.85 * np.percentile(contrast, 95)])


def group(colours: Sequence[Colour], tolerance: float) -> list[int]:
    """A number for each colour, the same for those that are alike, counted from 0 in order of appearance."""
    firsts: list[Colour] = []
    found = []
    for colour in colours:
        gaps = apart(np.reshape(firsts, (-1, 3)), colour)
        if not firsts or gaps.min() > tolerance:
            firsts.append(colour)
        found.append(int(gaps.argmin()) if len(gaps) == len(firsts) else len(gaps))
    return found


def unlike(pixels: Colours, ink: Colour, paper: Colours, faintest: float = 0.55) -> Float[np.ndarray, "*pixels"]:
    """How far the pixels are from being `ink`, or `ink` that covers at least `faintest` of them."""
    seen, full = np.asarray(paper, np.float32) - pixels, np.asarray(paper, np.float32) - ink
    cover = np.einsum("...i,...i", seen, full) / (np.einsum("...i,...i", full, full) + 1)
    return apart(seen, np.clip(cover, faintest, 1.08)[..., None] * full)


def unblend(seen: Colour, paper: Colour, inks: Sequence[Colour] = ()) -> tuple[Colour, float]:
    """A fill's own colour and opacity, if it is one of `inks` or a usual colour seen through; else as it is seen."""
    for choices, tolerance in ((np.reshape(inks, (-1, 3)), 7), (_USUAL, 1.6)):
        for opacity in _OPACITIES if len(choices) else ():
            gaps = apart(paper + opacity * (choices - paper), seen)
            if gaps.min() <= tolerance * min(1, 0.3 + 1.5 * opacity):
                return choices[gaps.argmin()], opacity
    return seen, 1.0


def opaque(seen: Colour, paper: Colour, opacity: float) -> Colour:
    return np.clip(paper + (seen - paper) / opacity, 0, 255)


def veiled(colour: Colour, paper: Colour) -> Colour:
    """As it shows through a legend, which matplotlib makes 80% opaque."""
    return paper + 0.2 * (colour - paper)


def usual(ink: Colour, tolerance: float = 14) -> Colour:
    """Smoothing dulls a thin stroke, so one that is near a usual colour is taken to be it."""
    gaps = apart(_USUAL, ink)
    return _USUAL[gaps.argmin()] if gaps.min() <= tolerance else ink


def overlaid(mix: Colour, above: Colour, below: Colour, paper: Colour) -> float | None:
    """The opacity at which the fill that looks like `above` gives `mix` over `below`, if there is one."""
    added, under = mix - above, below - paper
    through = float(added @ under / (under @ under + 1))
    return 1 - through if 0.15 < through < 0.95 and apart(added, through * under) < 4 else None


def layers(colours: Sequence[Colour], paper: Colour, pure: Sequence[int] = ()) -> tuple[list[set[int]], float]:
    """For each colour, the pure ones among them that overlap to make it; and their opacity, or 1 if none do."""
    order = sorted(range(len(colours)), key=lambda i: float(np.linalg.norm(colours[i] - paper)))
    parts: dict[int, set[int]] = {i: {i} for i in pure}
    opacities = []
    # A mix can be paler than one of its fills, so those that nothing explains yet get a second try.
    for last in (False, True):
        for i in (i for i in order if i not in pure):
            others = [j for j in order if j != i and i not in parts.get(j, ())]
            pairs = ((a, b) for a in others for b in others if a != b and len(parts.get(a, {a})) == 1)
            for a, b in pairs:
                if opacity := overlaid(colours[i], colours[a], colours[b], paper):
                    parts[i] = {a} | parts.get(b, {b})
                    opacities += [opacity] * last
                    break
    return [parts.get(i, {i}) for i in range(len(colours))], round(float(np.median(opacities or [1])), 1)
