"""The quick sums over colours give what NumPy's plain ones do."""

import numpy as np
import pytest

from plot2api_jax.reading import colours


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("count", [1, 2, 7, 10_000])
def test_they_agree_with_numpy(dtype, count):
    pixels = np.random.default_rng(count).integers(0, 256, (count, 3)).astype(dtype)
    assert np.array_equal(colours.middle(pixels), np.median(pixels, axis=0))
    assert np.array_equal(colours.brightest(pixels), pixels.max(1))
    assert np.array_equal(colours.dimmest(pixels), pixels.min(1))
    assert np.array_equal(colours.apart(pixels, pixels[0]), np.abs(pixels.astype(int) - pixels[0]).max(1))
