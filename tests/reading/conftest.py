"""Figures whose numbers are known, read with exact masks so that a test does not depend on the segmenter."""

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from plot2api_jax.figure import Panel, Series
from plot2api_jax.figure.parts import canvas_for
from plot2api_jax.reading.boxes import Box
from plot2api_jax.reading.layout import Layout
from plot2api_jax.reading.panels import find_frames
from plot2api_jax.reading.reader import find_words, read_figure
from plot2api_jax.reading.scene import Scene
from plot2api_jax.sources.masks import paint
from plot2api_jax.sources.matplotlib_plots.tracing import draw_traced, watch


@pytest.fixture(scope="session")
def read_back():
    def read(draw, *named, mosaic="a", projection=None, size=(6, 4)):
        with mpl.rc_context():
            mpl.rcdefaults()
            canvas = FigureCanvasAgg(Figure(size, dpi=110))
            axes = canvas.figure.subplot_mosaic(mosaic, subplot_kw={"projection": projection})
            draw(*map(watch, axes.values()))
            canvas.figure.tight_layout()
            shapes = draw_traced(canvas)
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        masks = paint(shapes, picture.size, canvas_for(picture.size)).transpose(1, 2, 0) / np.float32(255)
        scene = Scene(np.asarray(picture), masks, Box(0, 0, *picture.size))
        layout = Layout(scene, *find_frames(scene))
        sample = Panel(series=[Series(mark=mark) for mark in named])
        return read_figure(layout, find_words(layout, picture), [sample] * len(layout.panels))

    return read
