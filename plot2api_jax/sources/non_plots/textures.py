"""Stand-ins for photographs: they share the statistics of natural images and fill the frame."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from plot2api_jax.sources.dice import Dice
from plot2api_jax.sources.non_plots.page import Size


def noise(dice: Dice, size: Size, slope: float) -> np.ndarray:
    """Unit-variance noise whose amplitude falls as frequency ** -slope; photographs have a slope near 1."""
    frequency = np.hypot(np.fft.fftfreq(size[1])[:, None], np.fft.rfftfreq(size[0]))
    frequency[0, 0] = np.inf
    spectrum = np.exp(2j * np.pi * dice.rng.random(frequency.shape)) / frequency**slope
    values = np.fft.irfft2(spectrum, size[::-1])
    return values / values.std()


def to_image(values: np.ndarray) -> Image.Image:
    return Image.fromarray((values.clip(0, 1) * 255).astype(np.uint8))


def _palette(dice: Dice, count: int) -> np.ndarray:
    """Colours that differ more in brightness than in hue, as those of one scene do."""
    cast = dice.rng.normal(0, 0.08, 3) + np.array([0.04, 0, -0.05])
    hues = dice.rng.normal(0, dice.between(0.02, 0.16), (count, 3))
    return (dice.rng.uniform(0.08, 0.85, (count, 1)) + cast + hues).clip(0, 1)


def exposed(dice: Dice, image: Image.Image) -> Image.Image:
    """Adds shallow focus, uneven light and surface detail."""
    sharp, soft = (np.asarray(image.filter(ImageFilter.GaussianBlur(r))) / 255 for r in (0.7, dice.scale(1, 9)))
    focus = (0.6 + noise(dice, image.size, 3)).clip(0, 1)[..., None]
    detail = noise(dice, image.size, dice.between(0.9, 1.5))[..., None] * dice.between(0.08, 0.25)
    return to_image((sharp * focus + soft * (1 - focus)) * (1 + detail))


def clouds(dice: Dice, size: Size) -> Image.Image:
    """Coloured noise, from gravel and wood grain to smooth gradients."""
    slope = dice.pick(dice.between(0.3, 1), dice.between(1, 1.7), dice.between(1, 1.7), 3.5)
    values = noise(dice, size, slope)
    if dice.chance(0.25):
        grain = np.linspace(0, dice.between(15, 150), size[0]) + 2 * noise(dice, size, 2.2)
        values = values * 0.7 + np.sin(grain) * 0.7
    stops = _palette(dice, dice.count(2, 5))
    colours = np.stack([np.interp(values, np.linspace(-2, 2, len(stops)), channel) for channel in stops.T], axis=-1)
    return to_image(colours + noise(dice, size, slope)[..., None] * dice.rng.normal(0.06, 0.03, 3))


def dead_leaves(dice: Dice, size: Size) -> Image.Image:
    """Shapes of all sizes that hide one another, as objects do."""
    colours = [tuple(row) for row in (_palette(dice, 24) * 255).astype(int).tolist()]
    image = Image.new("RGB", size, colours[0])
    pen, smallest, angular = ImageDraw.Draw(image), dice.scale(5, 40), dice.pick(0, 0.5, 1)
    for _ in range(int(40_000 / smallest**1.7)):
        x, y = dice.between(0, size[0]), dice.between(0, size[1])
        radius = min(smallest / dice.between(1e-4, 1) ** 0.6, 220)
        if dice.chance(angular):
            corners = dice.rng.normal((x, y), radius, (dice.count(3, 5), 2))
            pen.polygon(corners.ravel().tolist(), dice.pick(*colours))
        else:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius * dice.between(0.2, 1.5)), dice.pick(*colours))
    return exposed(dice, image)


def landscape(dice: Dice, size: Size) -> Image.Image:
    """A sky over textured ground, with a few shaded blobs for objects."""
    x, y = np.meshgrid(np.linspace(0, 1, size[0]), np.linspace(0, 1, size[1]))
    sky = np.array(dice.pick((0.35, 0.55, 0.85), (0.7, 0.72, 0.75), (0.85, 0.55, 0.35), (0.08, 0.1, 0.16)))
    scene = sky + (0.3 * y + 0.15 * noise(dice, size, 1.6).clip(0, 2))[..., None]
    rough, relief = noise(dice, size, 1.1), noise(dice, size, 1.8)
    for colour in _palette(dice, dice.count(1, 2)):
        ground = y > dice.between(0.3, 0.75) + dice.between(0.01, 0.1) * relief
        scene[ground] = colour * (0.7 + 0.25 * rough[ground, None])
    for colour in _palette(dice, dice.count(0, 4)):
        across, down = (x - dice.between(0.1, 0.9)) / dice.scale(0.05, 0.3), (y - dice.between(0.4, 0.8)) / 0.22
        inside = np.hypot(across, down) < 1 + 0.2 * relief
        scene[inside] = colour * (1 - 0.35 * (across + down) + 0.12 * rough)[inside, None]
    return exposed(dice, to_image(scene))
