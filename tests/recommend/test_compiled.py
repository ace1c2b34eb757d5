import stat

import jax
import numpy as np
import pytest

from plot2api_jax.recommend.compiled import cached


@pytest.fixture
def factor_of(tmp_path, monkeypatch):
    """Asks for a program that multiplies by `factor`, and tells which one came."""
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path))
    one = np.float32(1)
    return lambda subject, factor: cached(subject, lambda: jax.jit(lambda x: x * factor).lower(one).compile())(one)


def test_a_program_is_compiled_once_for_each_subject_and_precision(factor_of):
    assert [factor_of("a", 2), factor_of("a", 3), factor_of("b", 4)] == [2, 2, 4]
    with jax.default_matmul_precision("highest"):
        assert factor_of("a", 5) == 5


def test_a_cut_off_entry_is_replaced(factor_of, tmp_path):
    factor_of("a", 2)
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(entry.read_bytes()[:-100])
    assert [factor_of("a", 3), factor_of("a", 4)] == [3, 3]


def test_nothing_is_loaded_from_a_folder_that_others_can_write_to(factor_of, tmp_path):
    factor_of("a", 2)
    (folder,) = tmp_path.iterdir()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    folder.chmod(0o777)
    assert factor_of("a", 3) == 3
