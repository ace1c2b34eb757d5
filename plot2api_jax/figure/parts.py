"""The parts of a chart that the segmenter marks and the generators outline. A pixel may be in several."""

import math

import numpy as np
from jaxtyping import UInt8
from PIL import Image

REGIONS = (
    "axes",  # the plot area, framed or not; a pie's is the square around it
    "frame",  # the border of each plot area, which parts those that touch
    "polar",  # a plot area that is a polar one's disc
    "space",  # a plot area in 3D
    "legend",
    "key",  # a legend's swatch, line or marker
    "colour_bar",
)
WORDS = (
    "title",  # of the figure, a panel or a legend
    "x_label",
    "y_label",
    "x_tick",  # also the name of a slice, or of a radar's spoke
    "y_tick",  # also the numbers on a colour bar, or along a radius
    "entry",  # a series' name in a legend
    "value",  # a number printed on or beside a mark
    "note",  # any other words
)
MARKS = (
    "bar",  # upright, a histogram's too
    "lying_bar",
    "histogram",
    "wedge",
    "box",  # between the quartiles
    "violin",
    "area",  # bands, stacked areas and filled polygons
    "cells",  # heat maps
    "field",  # contours, arrows, hexagons and whatever is drawn in 3D
    "edge",  # the border of each bar, wedge, box and area
    "line",
    "point",  # the whole marker, on a line or not
    "centre",  # the middle of each marker
    "error",  # error bars, whiskers and stems
    "reference",  # lines across the whole panel
    "strip",  # shaded strips across the whole panel
)
PARTS = (*REGIONS, *WORDS, *MARKS, "sketch")  # the last covers the whole of a picture that was drawn by hand

# Width and height. A picture is stretched to the nearest in shape, so that no arithmetic is spent on padding.
CANVASES = ((512, 384), (672, 288), (448, 448), (352, 576))
STRIDE = 4  # pixels of the canvas to a cell of a mask


def canvas_for(size: tuple[int, int]) -> tuple[int, int]:
    return min(CANVASES, key=lambda canvas: abs(math.log(canvas[0] * size[1] / (canvas[1] * size[0]))))


def stretched(pixels: UInt8[np.ndarray, "_ _ 3"], canvas: tuple[int, int]) -> UInt8[np.ndarray, "height width 3"]:
    """What the segmenter sees, in training and in use."""
    return np.asarray(Image.fromarray(pixels).resize(canvas, Image.Resampling.BICUBIC, reducing_gap=2))
