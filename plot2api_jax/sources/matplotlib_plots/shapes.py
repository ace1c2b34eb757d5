"""Numbers shaped like the data that people plot."""

import numpy as np

from plot2api_jax.sources.dice import Dice


def curve(dice: Dice, n: int, kind: str) -> np.ndarray:
    """A series of about unit size. `kind` is one of `SMOOTH` or `ROUGH`."""
    t, rng = np.linspace(0, 1, n), dice.rng
    rate, centre, phase = dice.scale(2, 14), dice.between(0.25, 0.75), dice.pick(0, 0, dice.between(0, 6))
    noise = rng.normal(size=n)
    shapes = {
        "straight": lambda: 0.5 + dice.pick(1, 1, -1) * (t - 0.5),
        "sine": lambda: np.sin(rate * 2.5 * t + phase),
        "decay": lambda: np.exp(-rate * t),
        "saturate": lambda: 1 - np.exp(-rate * t),
        "power": lambda: t ** dice.scale(0.4, 5),
        "bell": lambda: np.exp(-((rate * (t - centre)) ** 2)),
        "sigmoid": lambda: 1 / (1 + np.exp(-3 * rate * (t - centre))),
        "damped": lambda: np.exp(-3 * t) * np.cos(rate * 4 * t + phase),
        "sinc": lambda: np.sinc(rate * 1.5 * (t - 0.5)),
        "cubic": lambda: np.polyval(rng.normal(size=4), 2 * t - 1) / 2,
        "walk": lambda: 0.5 + np.cumsum(noise) / np.sqrt(n),
        "noise": lambda: noise / 3,
        "season": lambda: t * centre + 0.3 * np.sin(rate * 6 * t) + noise * dice.scale(0.02, 0.2),
        "learning": lambda: np.exp(-rate * t) + noise * dice.scale(0.005, 0.06),
        "spectrum": lambda: np.abs(noise) * 0.03 + (rng.random(n) < 4 / n) * rng.random(n),
        "burst": lambda: noise * np.abs(np.sin(rate * t + phase)) ** 3 / 2,
    }
    return np.asarray(shapes[kind]()) * dice.between(0.6, 1.1)


SMOOTH = ("straight", "sine", "decay", "saturate", "power", "bell", "sigmoid", "damped", "sinc", "cubic")
ROUGH = ("walk", "walk", "walk", "noise", "season", "learning", "spectrum", "burst")


def axis(dice: Dice, n: int) -> np.ndarray:
    """Evenly spaced positions."""
    low, high = dice.pick((0, n - 1), (0, n - 1), (1, n), (0, 1), (0, 10), (-3, 3), (0, 100), (1980, 2020), (-10, 10))
    return np.linspace(low, high, n)


def sample(dice: Dice, n: int, kind: str) -> np.ndarray:
    """Draws from the distribution `kind`, one of `DISTRIBUTIONS`."""
    rng = dice.rng
    draws = {
        "normal": lambda: rng.normal(size=n),
        "skewed": lambda: rng.gamma(dice.between(1.5, 5), 0.6, n),
        "tail": lambda: rng.lognormal(0, dice.between(0.4, 1.1), n),
        "exponential": lambda: rng.exponential(size=n),
        "uniform": lambda: rng.uniform(-2, 2, n),
        "two peaks": lambda: rng.normal(size=n) * 0.6 + (rng.random(n) < 0.4) * dice.between(2, 4),
        "heavy": lambda: rng.standard_t(3, n),
        "whole": lambda: rng.poisson(dice.between(1, 8), n) / 2,
    }
    return np.asarray(draws[kind]())


DISTRIBUTIONS = (
    "normal",
    "normal",
    "normal",
    "skewed",
    "tail",
    "exponential",
    "uniform",
    "two peaks",
    "heavy",
    "whole",
)


def amounts(dice: Dice, n: int, order: str) -> np.ndarray:
    """Positive values for categories; `order` is any, falling or rising."""
    values = dice.rng.lognormal(0, dice.between(0.2, 1), n)
    return {"any": values, "falling": np.sort(values)[::-1], "rising": np.sort(values)}[order]


def cloud(dice: Dice, n: int, kind: str, group: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Points of one group; `kind` is one of `CLOUDS`."""
    a, b = dice.rng.normal(size=(2, n))
    u, v = dice.rng.random((2, n))
    if kind == "blobs":
        return a + dice.between(-5, 5), b + a * dice.between(-0.7, 0.7) + dice.between(-5, 5)
    if kind == "trend":
        return a + group, a * dice.between(0.3, 1.5) + b * dice.scale(0.15, 1) + group
    if kind == "skewed":
        return np.exp(a * 0.7), np.exp(a * 0.4 + b * 0.5)
    if kind == "moons":
        return np.cos(np.pi * u) + group + a / 10, (-1) ** group * (np.sin(np.pi * u) - 0.25) + b / 10
    if kind == "columns":
        return np.round(u * 7), a + u * 2
    if kind == "curve":
        return np.linspace(0, 5, n), curve(dice, n, dice.pick(*SMOOTH)) + b * dice.scale(0.005, 0.2)
    return u, v


CLOUDS = ("blobs", "blobs", "trend", "trend", "skewed", "moons", "columns", "curve", "curve", "uniform")


def field(dice: Dice, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A smooth function on an `n` by `n` grid."""
    x, y = np.meshgrid(np.linspace(-3, 3, n), np.linspace(-3, 3, n))
    a, b = dice.between(0.5, 2), dice.between(0.5, 2)
    bumps = [np.exp(-a * (x - p) ** 2 - b * (y - q) ** 2 / 2) * h for p, q, h in dice.rng.normal(0, 1.2, (4, 3))]
    z = dice.pick(
        np.sum(bumps, axis=0),
        np.sum(bumps, axis=0),
        np.exp(-(a * x**2 + b * y**2 - x * y / 2) / 2),
        a * x**2 + b * y**2 + x * y,
        np.sin(a * x) * np.cos(b * y),
        np.sin((a + 1) * np.hypot(x, y)),
        a * x**2 - b * y**2,
        np.tanh(a * x + np.sin(b * y)) + y / 4,
    )
    return x, y, z


def raster(dice: Dice, n: int, kind: str) -> np.ndarray:
    """An `n` by `n` array; `kind` is matrix, field or one of `RASTERS`."""
    rng, (x, y, z) = dice.rng, field(dice, n)
    noise = rng.normal(size=(n, n))
    if kind == "matrix":
        return rng.random((n, n)) * dice.pick(0.15, 1) + np.eye(n) * rng.uniform(0.5, 1, n)
    if kind == "texture":
        frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(n), np.fft.fftfreq(n))) + 1 / n
        return np.fft.ifft2(np.fft.fft2(noise) / frequency ** dice.between(1.2, 2.2)).real
    if kind == "sparse":
        return (rng.random((n, n)) < dice.scale(0.005, 0.4)) + np.eye(n) * dice.pick(0, 1)
    if kind == "layers":
        return np.digitize(dice.pick(y + np.clip(x, -1, 1) / 2, 2 * z / z.std()), np.sort(rng.uniform(-2, 2, 3)))
    if kind == "stripes":
        return dice.pick(noise[:1], noise[:, :1], np.sin(x * (y + 4))) + noise * dice.between(0, 0.5)
    if kind == "fractal":
        point, steps = (x + 1j * y) / 2, np.zeros((n, n))
        constant = dice.pick(point - 0.5, -0.8 + 0.156j, 0.285 + 0.01j)
        for _ in range(30):
            inside = np.abs(point) < 2
            point, steps = np.where(inside, point**2 + constant, point), steps + inside
        return steps
    return z + noise * (kind == "noise")


RASTERS = ("noise", "texture", "texture", "sparse", "layers", "stripes", "fractal")
