import io

import cv2
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.reading.tilt import straightened


@pytest.fixture(scope="module")
def chart():
    figure, file = Figure(), io.BytesIO()
    ax = figure.subplots()
    ax.bar(range(4), [5, 5, 5, 5], color="#0000ff")
    ax.plot([0, 3], [1, 1.4], "r")
    ax.set_ylim(0, 6)
    figure.savefig(file)
    return np.asarray(Image.open(file).convert("RGB"))


def test_a_straight_chart_is_left_alone(chart):
    assert straightened(chart) is None


@pytest.mark.parametrize(
    "moved", [[(20, 0), (640, 25), (620, 480), (0, 455)], [(25, 30), (625, 0), (640, 480), (0, 465)]]
)
def test_equal_bars_are_equal_again_after_a_tilt(chart, moved):
    warp = cv2.getPerspectiveTransform(np.float32([(0, 0), (640, 0), (640, 480), (0, 480)]), np.float32(moved))
    pixels = straightened(cv2.warpPerspective(chart, warp, (640, 480), borderValue=(255, 255, 255))).astype(int)
    blue = pixels[..., 2] - pixels[..., 0] > 128
    assert np.ptp(blue.argmax(0)[blue.sum(0) > 280]) <= 4
