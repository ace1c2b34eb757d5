import numpy as np
import pytest

from plot2api_jax.figure.parts import PARTS
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.ocr import Patch
from plot2api_jax.reading.patches import bounds, find_lines
from plot2api_jax.reading.scene import Scene
from plot2api_jax.reading.words import Word, without_stray_ideographs


@pytest.mark.parametrize(
    ("read", "kept"),
    [(["Sales", "壬 15%", "川"], ["Sales", "15%"]), (["每月销售额", "2024"], ["每月销售额", "2024"])],
)
def test_ideographs_stay_only_in_a_chart_that_is_written_in_them(read, kept):
    words = [Word(text, Box(0, 0, 9, 9), "note", 9, np.zeros(3)) for text in read]
    assert [word.text for word in without_stray_ideographs(words)] == kept


def test_a_tick_label_is_parted_from_its_mark_and_from_the_axis_title():
    pixels, masks = np.full((120, 160, 3), 255, np.uint8), np.zeros((30, 40, len(PARTS)), np.float32)
    pixels[54:66, 34:42] = pixels[54:66, 49:58] = pixels[54:66, 61:71] = pixels[59:61, 77:84] = 0
    masks[5:25, 8:11, PARTS.index("y_label")] = masks[13:17, 12:18, PARTS.index("y_tick")] = 1
    lines = find_lines(Scene(pixels, masks, Box(0, 0, 160, 120)), [Patch(60, 60, 52, 20, 0.0)])
    assert [bounds(line) for line in lines if not line.angle] == [pytest.approx((49, 54, 71, 66), abs=1)]
