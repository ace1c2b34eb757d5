"""Takes the paper out of a photograph: its tint, its shadows and its rules."""

import cv2
import numpy as np
from jaxtyping import UInt8

from plot2api_jax.reading.colours import brightest, dimmest

Pixels = UInt8[np.ndarray, "height width 3"]
_FEWEST_RULES = 5


def evenly_lit(pixels: Pixels) -> Pixels:
    """As if on white paper, whatever its paper and its light were."""
    if np.median(pixels[::4, ::4]) < 70:  # light ink on a dark board: keep each ink's hue
        pixels = 255 - brightest(pixels)[..., None] + (pixels - dimmest(pixels)[..., None])
    small = cv2.resize(pixels, (48, 48), interpolation=cv2.INTER_AREA)
    light = cv2.GaussianBlur(cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((21, 21), np.uint8)), (0, 0), 3)
    return cv2.divide(pixels, cv2.resize(light, pixels.shape[1::-1]), scale=255)


def has_ruled_fills(pixels: Pixels) -> bool:
    """Whether much of the picture is flat colour with exactly straight sides, which no hand draws."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    edges = cv2.Canny(grey, 30, 90)
    straight = [cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, 31), (31, 1))]
    filled = cv2.erode((dimmest(pixels) < 200).astype(np.uint8), np.ones((11, 11), np.uint8))
    return bool(np.count_nonzero(straight) > 0.8 * np.count_nonzero(edges) and filled.mean() > 0.08)


def ink_alone(pixels: Pixels) -> Pixels:
    """A sketch as firm strokes on plain white."""
    ink = 255 - evenly_lit(pixels)
    for turned in (False, True):
        plane = cv2.transpose(ink) if turned else ink
        dark, width = brightest(plane), plane.shape[1]
        long = cv2.morphologyEx(
            cv2.dilate(dark, np.ones((3, 5), np.uint8)), cv2.MORPH_OPEN, np.ones((1, width // 9 + 1), np.uint8)
        )
        long = cv2.morphologyEx(long, cv2.MORPH_TOPHAT, np.ones((11, 1), np.uint8))
        # Unlike the sides of bars, rules go on into both margins.
        starts = (long[1:] > 10) & (long[:-1] <= 10)
        if min(np.median(part.sum(0)) for part in np.array_split(starts, 5, axis=1)) >= _FEWEST_RULES:
            rule = np.minimum(long, np.percentile(long[long > 10], 55)) * 1.25
            rule = np.minimum(
                rule, cv2.morphologyEx(dark, cv2.MORPH_TOPHAT, np.ones((9, 1), np.uint8))
            )  # not a stroke across it
            plane = cv2.subtract(plane, cv2.merge([np.ceil(rule).astype(np.uint8)] * 3))
            ink = cv2.transpose(plane) if turned else plane
    grain, firm = np.percentile(brightest(ink[::2, ::2]), (55, 99.3))
    return 255 - cv2.convertScaleAbs(
        cv2.subtract(ink, np.full_like(ink, grain)), alpha=np.clip(190 / max(firm - grain, 1), 1, 3)
    )
