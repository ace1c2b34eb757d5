import numpy as np
import pytest

from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.words import Word, without_stray_ideographs


@pytest.mark.parametrize(
    ("read", "kept"),
    [(["Sales", "壬 15%", "川"], ["Sales", "15%"]), (["每月销售额", "2024"], ["每月销售额", "2024"])],
)
def test_ideographs_stay_only_in_a_chart_that_is_written_in_them(read, kept):
    words = [Word(text, Box(0, 0, 9, 9), "note", 9, np.zeros(3)) for text in read]
    assert [word.text for word in without_stray_ideographs(words)] == kept
