"""A model sees only the wanted parts of a picture, and its marks go back to their places."""

import numpy as np
import pytest

from plot2api_jax.reading.mosaic import CELL, marked

PICTURE = np.random.default_rng(0).integers(1, 256, (480, 640, 3), np.uint8)


def mark(boxes):
    wanted, seen = np.zeros((480 // CELL, 640 // CELL), bool), []
    for top, bottom, left, right in boxes:
        wanted[top:bottom, left:right] = True

    def model(picture):
        seen.append(picture.shape[:2])
        return picture[..., 0].astype(np.float32)

    plane, pixels = marked(model, PICTURE, wanted), wanted.repeat(CELL, 0).repeat(CELL, 1)
    np.testing.assert_array_equal(plane[pixels], PICTURE[..., 0][pixels])
    assert ((plane == 0) | (plane == PICTURE[..., 0])).all()
    return seen


@pytest.mark.parametrize(
    "boxes",
    [
        [(0, 4, 0, 9), (116, 120, 150, 160), (30, 90, 2, 7), (50, 53, 80, 82)],
        [(5, 115, 3, 9), (110, 115, 3, 155)],
    ],
    ids=["scattered, with two corners", "two axes that touch"],
)
def test_few_words_make_a_small_mosaic(boxes):
    ((height, width),) = mark(boxes)
    assert height % 32 == width % 32 == 0
    assert height * width < 0.4 * 480 * 640


def test_a_picture_full_of_words_is_seen_whole():
    assert mark([(0, 120, 0, 160)]) == [(480, 640)]


def test_without_words_the_model_does_not_run():
    assert mark([]) == []
