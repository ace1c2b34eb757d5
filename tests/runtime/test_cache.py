"""Converted models are made once, and never trusted when damaged."""

import functools
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from plot2api_jax import storage
from plot2api_jax.errors import AdapterError, Plot2ApiError
from plot2api_jax.runtime import Model, cache, compiled, conversion, digest, preload

MATRIX = np.random.default_rng(0).normal(size=(64, 64)).astype(np.float32)
X = np.random.default_rng(1).normal(size=(1, 64)).astype(np.float32)


def product(factor, log=None):
    if log:
        with log.open("a") as file:
            print(os.getpid(), file=file)
        print("a library's chatter")
    return Model(lambda matrix, x: [x @ matrix, -x], factor * MATRIX, X)


def refuse():
    raise AdapterError("these are other weights")


def check(factor, log=None):
    y, negated = compiled("product", str(factor), functools.partial(product, factor, log))(X)
    np.testing.assert_allclose(y, factor * X @ MATRIX, atol=1e-4)
    np.testing.assert_array_equal(negated, -X)


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "onnx" / "product"


@pytest.fixture
def conversions(monkeypatch):
    """Converts in this process, which is quicker, and lists each time."""
    made = []

    def convert(build, folder):
        made.append(folder)
        conversion.write(build(), folder)

    monkeypatch.setattr(cache, "convert", convert)
    return made


def test_first_runs_at_once_convert_once_and_elsewhere(tmp_path, capfd):
    log = tmp_path / "log"
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(check, [2] * 3, [log] * 3))
    (process,) = log.read_text().split()
    assert int(process) != os.getpid()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("build", "kind", "message"),
    [(refuse, AdapterError, "other weights"), (functools.partial(os._exit, 9), Plot2ApiError, "status 9")],
)
def test_a_failed_conversion_is_an_error_and_leaves_nothing(build, kind, message, entries):
    with pytest.raises(kind, match=message):
        compiled("product", "", build)
    assert not [path for path in entries.iterdir() if path.is_dir()]


def test_a_new_key_or_converter_converts_again(conversions, monkeypatch):
    for factor in (2, 3, 2, 3):
        check(factor)
    assert len(conversions) == 2
    monkeypatch.setattr(cache, "CONVERTER_VERSION", cache.CONVERTER_VERSION + 1)
    check(2)
    assert len(conversions) == 3


@pytest.mark.parametrize("name", ["model.onnx", "weights", "checksum"])
@pytest.mark.parametrize("damage", ["gone", "cut off", "one bit"])
def test_a_damaged_entry_is_made_again(name, damage, conversions, entries):
    check(2)
    (file,) = entries.glob(f"*/{name}")
    content = bytearray(file.read_bytes())
    file.unlink()
    content[len(content) // 2] ^= 64
    if damage != "gone":
        file.write_bytes(content if damage == "one bit" else content[: len(content) // 2])
    preload("product")
    check(2)
    check(2)
    assert len(conversions) == 2


@pytest.mark.parametrize(("factor", "loads"), [(3, 1), (2, 2)])
def test_a_preloaded_entry_serves_only_its_own_key(factor, loads, conversions, entries, monkeypatch):
    preload("product")  # with nothing to load yet
    check(2)
    os.utime(next(entries.glob("*/")), (0, 0))
    check(3)
    loaded, program = [], cache.Program
    monkeypatch.setattr(cache, "Program", lambda file: loaded.append(file) or program(file))
    preload("product")
    cache._guesses["product"][1].result()
    check(factor)
    assert (len(loaded), len(conversions)) == (loads, 2)


def test_only_the_newest_entries_stay(conversions, entries):
    for factor in range(cache.KEPT + 2):
        check(factor)
    assert len(list(entries.glob("*/model.onnx"))) == cache.KEPT
    check(cache.KEPT + 1)
    assert len(conversions) == cache.KEPT + 2


def test_a_cache_that_cannot_be_written_to_still_gives_the_model(conversions, entries):
    (storage.cache_dir() / "onnx").write_text("in the way")
    check(2)
    assert not conversions[0].parent.exists()


def test_a_digest_sees_values_names_and_shapes():
    nudged = MATRIX.copy()
    nudged[5, 7] += 1e-3
    kinds = [{"a": MATRIX}, {"a": nudged}, {"b": MATRIX}, {"a": MATRIX.ravel()}, {"a": MATRIX.T}]
    assert len(set(map(digest, kinds))) == len(kinds)
    assert digest({"a": MATRIX, "b": X}) == digest({"b": X.copy(), "a": MATRIX.copy()})
