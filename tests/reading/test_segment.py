"""The segmenter as ONNX, against Flax."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
import pytest

from plot2api_jax.adapters.segmenter_files import SavedSegmenter, jitted_segmenter, load_segmenter, save_segmenter
from plot2api_jax.errors import AdapterError
from plot2api_jax.models.segmenter import Segmenter, SegmenterSpec
from plot2api_jax.reading.segmenter import segment

SPEC = SegmenterSpec(widths=(8, 8, 16, 32), down=(1, 0, 0, 1), up=(0, 0, 1), head=8)
ROUNDING = 0.02  # the convolutions are in 8 bits


def save_random(folder, seed):
    rng = np.random.default_rng(seed)
    shapes = {path: array.shape for path, array in Segmenter(SPEC).shapes().items()}
    weights = {path: rng.normal(0, np.prod(shape[:-1] or 9) ** -0.5, shape) for path, shape in shapes.items()}
    save_segmenter(SavedSegmenter(dataclasses.asdict(SPEC), weights, 0), folder)


def noise(height, width):
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


def in_flax(pixels, folder):
    return jax.nn.sigmoid(jitted_segmenter(load_segmenter(folder))(pixels[None]))[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmenter")
    save_random(folder, 0)
    return folder


def test_threads_get_what_flax_gives_at_each_size(folder):
    pictures = [noise(64, 96), noise(160, 32)]
    with ThreadPoolExecutor(2) as pool:
        for pixels, found in zip(pictures, pool.map(segment, pictures, [folder] * 2), strict=True):
            assert found.dtype == np.float32
            np.testing.assert_allclose(found, in_flax(pixels, folder), atol=ROUNDING)


def test_an_odd_size_lies_on_white(folder):
    canvas = np.full((64, 96, 3), 255, np.uint8)
    canvas[:41, :80] = noise(41, 80)
    np.testing.assert_array_equal(segment(noise(41, 80), folder), segment(canvas, folder)[:11, :20])


def test_new_weights_in_the_same_folder_are_used(tmp_path):
    for seed in (0, 1):
        save_random(tmp_path, seed)
        found = segment(noise(32, 32), tmp_path)
    np.testing.assert_allclose(found, in_flax(noise(32, 32), tmp_path), atol=ROUNDING)


def test_a_folder_without_a_segmenter_is_named(tmp_path):
    with pytest.raises(AdapterError, match="holds no segmenter"):
        segment(noise(32, 32), tmp_path)
