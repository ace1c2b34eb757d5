"""Bars drawn with a wobbling pen, read with masks that are exact but for the faults that a test gives them."""

import cv2
import numpy as np
import pytest
from pytest import approx

from plot2api_jax.figure import Panel, Series
from plot2api_jax.figure.parts import PARTS, canvas_for
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.layout import Layout
from plot2api_jax.reading.panels import find_frames
from plot2api_jax.reading.reader import read_figure
from plot2api_jax.reading.scene import Scene
from plot2api_jax.sources.drawing import Shape
from plot2api_jax.sources.masks import paint

SIZE, BASE = (640, 480), 400
AXES = Box(60, 60, 580, BASE)
HEIGHTS = [150, 300, 90, 240]


class Page:
    def __init__(self, pen=2, slant=0.0, axes=AXES):
        self.pixels, self.shapes, self.pen, self.slant = np.full((*SIZE[::-1], 3), 255, np.uint8), [], pen, slant
        self.cover("axes", axes)
        self.stroke((60, 60), (60, BASE), (580, BASE))

    def bent(self, *corners):
        along = np.linspace(0, len(corners) - 1, 20 * len(corners) - 19)
        x, y = (np.interp(along, range(len(corners)), each) for each in np.transpose(corners))
        return np.c_[x + self.slant * (BASE - y) + 1.5 * np.sin(y / 23), y + self.slant * (x - 320) + np.sin(x / 31)]

    def stroke(self, *corners):
        cv2.polylines(self.pixels, [self.bent(*corners).round().astype(np.int32)], False, (30,) * 3, self.pen, 16)

    def cover(self, part, box):
        corners = (box.left, box.bottom), (box.left, box.top), (box.right, box.top), (box.right, box.bottom)
        self.shapes.append(Shape(part, self.bent(*corners)))
        return corners

    def bars(self, heights, pitch=120, hatched=False, feet=(0,) * 4):
        for i, (height, foot) in enumerate(zip(heights, feet, strict=True)):
            box = Box(100 + pitch * i, BASE - foot - height, 170 + pitch * i, BASE - foot)
            self.stroke(*self.cover("bar", box))
            for y in range(box.top + 50, box.bottom, 14) if hatched else ():
                self.stroke((box.left, y), (box.right, y - 50))

    def masks(self):
        return paint(self.shapes, SIZE, canvas_for(SIZE)).transpose(1, 2, 0) / np.float32(255)

    def read(self, masks=None):
        scene = Scene(self.pixels, self.masks() if masks is None else masks, Box(0, 0, *SIZE), sketched=True)
        layout = Layout(scene, *find_frames(scene))
        (panel,) = read_figure(layout, [], [Panel(series=[Series(mark="bar")])] * len(layout.panels)).panels
        return [series.data.value for series in panel.series]


def shares(heights, longest=300):
    return approx(100 * np.array(heights) / longest, abs=4)


@pytest.mark.parametrize("pitch", [120, 70], ids=["apart", "touching"])
@pytest.mark.parametrize("hatched", [False, True], ids=["hollow", "hatched"])
@pytest.mark.parametrize("slant", [0, 0.06], ids=["level", "tilted"])
def test_bars_keep_their_number_and_proportions(pitch, hatched, slant):
    page = Page(slant=slant)
    page.bars(HEIGHTS, pitch, hatched)
    assert page.read() == [shares(HEIGHTS)]


def test_a_thick_pen_adds_no_bars_or_pieces():
    page = Page(pen=10)
    page.bars(HEIGHTS)
    assert page.read() == [shares(HEIGHTS)]


def test_a_gap_that_the_mask_fills_is_no_bar():
    page = Page()
    page.bars(HEIGHTS, pitch=130)
    page.cover("bar", Box(170, BASE - 120, 230, BASE))
    assert page.read() == [shares(HEIGHTS)]


def test_stacks_are_cut_into_their_pieces():
    page, lower, upper = Page(), [100, 180, 60, 140], [70, 120, 110, 50]
    page.bars(lower)
    page.bars(upper, feet=lower)
    assert page.read() == [shares(lower), shares(upper)]


def test_a_bar_may_be_taller_than_the_axes():
    page = Page(axes=AXES._replace(top=170))
    page.bars(HEIGHTS)
    assert page.read() == [shares(HEIGHTS)]


def test_bars_that_float_are_not_drawn_down_to_the_axis():
    page, heights = Page(), [80, 60, 100, 70]
    page.bars(heights, feet=[30, 110, 170, 250])
    (values,) = page.read()
    assert np.divide(values, max(values)) == approx(np.divide(heights, 100), abs=0.1)


def test_a_faint_patch_of_the_mask_is_no_second_panel():
    page = Page(axes=AXES._replace(right=390))
    page.bars(HEIGHTS, pitch=70)
    page.cover("axes", Box(440, 100, 630, 380))
    masks = page.masks()
    masks[:, 2 * masks.shape[1] // 3 :, PARTS.index("axes")] *= 0.7
    assert page.read(masks) == [shares(HEIGHTS)]
