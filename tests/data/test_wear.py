import io
from pathlib import Path

import jax
import numpy as np
import pytest
from PIL import Image

from plot2api_jax.data import wear

KEYS = jax.random.split(jax.random.key(0), 200)


@pytest.fixture(scope="module")
def chart():
    picture = Image.open(Path(__file__).parents[2] / "examples" / "chart.png")
    return np.asarray(picture.convert("RGB").resize((96, 64), Image.Resampling.BICUBIC))


def varied(change, pixels):
    return np.asarray(jax.jit(jax.vmap(change, (None, 0)))(pixels, KEYS))


def test_wear_changes_most_pictures_and_leaves_every_mark_where_it_was(chart):
    pictures = varied(wear.worn, chart)
    assert 0.2 < np.mean([(each == chart).all() for each in pictures]) < 0.45
    likeness = [abs(np.corrcoef(each.mean(2).ravel(), chart.mean(2).ravel())[0, 1]) for each in pictures]
    assert min(likeness) > 0.8


def test_its_jpeg_does_about_the_damage_of_a_real_one(chart):
    def damage(quality):
        Image.fromarray(chart).save(file := io.BytesIO(), "JPEG", quality=quality)
        return np.abs(np.asarray(Image.open(file), float) - chart).mean()

    ours = np.abs(varied(wear._jpeg, chart.astype(np.float32)).clip(0, 255) - chart).mean((1, 2, 3))
    assert damage(100) / 2 < ours.min() < damage(90) and damage(75) < ours.max() < damage(30)


def test_reframing_keeps_all_but_the_edges_and_mirrors_a_few():
    pixels = np.full((64, 64, 3), 255, np.uint8)
    pixels[4:60, 4:10] = 0
    ink = (255 - varied(wear.reframed, pixels)[..., 0]) / 255
    assert np.abs(ink.sum((1, 2)) / (56 * 6) - 1).max() < 0.25
    assert 0.1 < np.mean(ink[:, :, 32:].sum((1, 2)) > 1) < 0.3
