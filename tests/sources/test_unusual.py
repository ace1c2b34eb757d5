import numpy as np
import pytest

from plot2api_jax.sources.unusual import KINDS, draw
from plot2api_jax.sources.unusual.discs import _pack
from plot2api_jax.sources.unusual.tiles import _tiles

NAMES = "sankey treemap network chord dendrogram wordcloud geomap candlestick venn waffle mosaic circlepack"


def test_the_kinds_take_turns():
    assert [draw(0, index).labels for index in range(12)] == [(name,) for name in NAMES.split()]


@pytest.mark.parametrize("index", range(len(KINDS)), ids=KINDS)
def test_each_kind_leaves_ink_and_depends_only_on_its_seed(index):
    images = [draw(seed, index).image for seed in range(4)]
    assert draw(0, index).image == images[0]
    assert len({image.tobytes() for image in images}) == 4
    for image in images:
        assert (image.mode, max(image.size)) == ("RGB", 384)
        assert (np.abs(np.asarray(image, int) - image.getpixel((0, 0))).max(axis=-1) > 15).mean() > 0.01


@pytest.mark.parametrize("seed", range(3))
def test_a_treemaps_tiles_are_as_large_as_their_weights(seed):
    weights = np.random.default_rng(seed).lognormal(size=17)
    areas = [np.prod(high - low) for low, high in _tiles(weights, np.array([[0.0, 0], [40, 25]]))]
    np.testing.assert_allclose(areas, 1000 * weights / weights.sum())


@pytest.mark.parametrize("seed", range(3))
def test_packed_circles_touch_and_do_not_overlap(seed):
    radii = np.random.default_rng(seed).lognormal(0, 0.5, 40)
    centres = _pack(radii)
    apart = np.abs(centres[:, None] - centres) / (radii[:, None] + radii) + 9 * np.eye(40)
    np.testing.assert_allclose(apart.min(axis=1), 1, atol=0.002)
