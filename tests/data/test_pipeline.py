import collections

import jax
import numpy as np
import pytest

from plot2api_jax.data.augment import augment
from plot2api_jax.data.corpus import Corpus, Source
from plot2api_jax.data.feature_cache import FeatureCache
from plot2api_jax.data.pipeline import epoch_of, padded_batches, training_batches
from plot2api_jax.data.prepare import Picture
from plot2api_jax.errors import TrainingError


def batches(steps, seed=0, read=None):
    def load(number, random):
        if read is not None:
            read.append(number)
        return np.array([number, random.random()])

    return np.array(list(training_batches(list(range(10)), load, 4, seed, steps, np.asarray)))


def test_every_epoch_has_each_picture_once_in_a_new_order_with_new_randomness():
    first, second = batches(range(5)).reshape(2, 10, 2)
    assert sorted(first[:, 0]) == sorted(second[:, 0]) == list(range(10))
    assert list(first[:, 0]) != list(second[:, 0]) and not set(first[:, 1]) & set(second[:, 1])


def test_a_batch_follows_from_the_seed_and_the_step():
    np.testing.assert_array_equal(batches(range(3, 9)), batches(range(9))[3:])
    assert (batches(range(9)) != batches(range(9), seed=1)).any()


def test_processes_read_only_their_own_rows_of_the_same_batches(monkeypatch):
    whole, shares, read = batches(range(1, 6)), [], []
    monkeypatch.setattr(jax, "process_count", lambda: 2)
    for index in range(2):
        monkeypatch.setattr(jax, "process_index", lambda index=index: index)
        shares.append(batches(range(1, 6), read=read))
    np.testing.assert_array_equal(np.concatenate(shares, axis=1), whole)
    assert len(read) == 5 * 4


def test_scoring_pads_the_last_batch():
    assert np.array(list(padded_batches([5, 6, 7, 8], int, 3, np.asarray))).tolist() == [[5, 6, 7], [8, 5, 5]]


@pytest.mark.parametrize(("balance", "expected"), [(0, {"bar": 90, "pie": 10}), (1, {"bar": 90, "pie": 50})])
def test_an_epoch_repeats_sources_and_rare_classes(balance, expected):
    bars, pies = ([Picture("", (label,), "", "", "")] * count for label, count in (("bar", 45), ("pie", 10)))
    corpus = Corpus([Source("a", False, 2, bars, []), Source("b", False, 1, pies, [])], {})
    assert collections.Counter(picture.labels[0] for picture in epoch_of(corpus, balance)) == expected


def test_half_the_pictures_are_flipped():
    pixels, random = np.arange(48, dtype=np.uint8).reshape(4, 4, 3), np.random.default_rng(0)
    results = [augment(pixels, random, True, 0, (0, 0, 0)).tolist() for _ in range(400)]
    flipped = results.count(np.fliplr(pixels).tolist())
    assert 170 < flipped < 230 and results.count(pixels.tolist()) == 400 - flipped


def test_erasing_fills_one_rectangle_with_the_mean_and_spares_the_original():
    pixels, random, areas = np.zeros((64, 64, 3), np.uint8), np.random.default_rng(0), []
    for _ in range(400):
        erased = augment(pixels, random, False, 0.25, (0.2, 0.4, 1.0))
        if (mask := erased.any(2)).any():
            assert (erased[mask] == (51, 102, 255)).all() and mask.sum() == mask.any(0).sum() * mask.any(1).sum()
            areas.append(mask.mean())
    assert not pixels.any() and 75 < len(areas) < 125
    assert 0.015 < min(areas) < 0.04 and 0.3 < max(areas) < 0.35


@pytest.mark.parametrize(
    "damage", [lambda old: old[:-4], lambda old: bytes(len(old)), lambda old: old[:128] + bytes(len(old) - 128)]
)
def test_features_are_kept_apart_by_their_settings_and_a_damaged_file_counts_as_missing(damage):
    cache, features = FeatureCache("backbone", 1), np.arange(12, dtype=np.float16).reshape(2, 2, 3)
    cache["key"] = features
    np.testing.assert_array_equal(FeatureCache("backbone", 1)["key"], features)
    assert "key" not in FeatureCache("backbone", 2)
    (file,) = cache.folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert "key" not in FeatureCache("backbone", 1)
    with pytest.raises(TrainingError, match="run it again"):
        cache["key"]
