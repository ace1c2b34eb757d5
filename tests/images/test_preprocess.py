import numpy as np
from PIL import Image

from plot2api_jax.images import Preprocessing
from plot2api_jax.images.preprocess import content_box


def test_the_box_is_that_of_the_ink_and_not_of_faint_noise():
    rng = np.random.default_rng(0)
    for _ in range(20):
        pixels = rng.integers(245, 256, (60, 80, 3), np.uint8)
        (top, bottom), (left, right) = (sorted(rng.choice(range(1, side), 2, replace=False)) for side in (60, 80))
        pixels[top:bottom, left:right, rng.integers(3)] = 200
        assert content_box(Image.fromarray(pixels)) == (left, top, right, bottom)


def test_a_blank_picture_is_kept_whole():
    assert np.array_equal(Preprocessing(16)(Image.new("RGB", (1, 90), "red")), np.tile([255, 0, 0], (16, 16, 1)))


def test_a_wide_picture_is_squeezed_and_not_cropped():
    image = Image.new("RGB", (400, 40), "white")
    image.paste("black", (0, 0, 100, 40))
    row = Preprocessing(16, trim=False)(image)[8, :, 0]
    assert (row < 128).tolist() == [True] * 4 + [False] * 12
