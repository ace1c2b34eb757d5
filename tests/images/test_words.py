"""A vector file's own text, against where matplotlib says that it put it."""

import io

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

from plot2api_jax.images import read_image, words_of

MINUS = "\N{MINUS SIGN}"


@pytest.fixture(scope="module")
def chart():
    figure = Figure((5, 4), dpi=2048 / 5, layout="constrained")
    axes = figure.subplots()
    axes.plot([-2, 2], [0.1, 10], label="Café & co")
    axes.set(yscale="log", xticks=[-2, 0, 2], xlabel="Time, in s", ylabel="Price ($)", title="Two\nlines")
    axes.text(0, 0.2, "Slanted note", rotation=30)
    axes.text(-1, 3, "Clear", alpha=0)
    axes.text(1, 0.5, "White on white", color="white")
    axes.legend()
    return figure


def saved(figure, kind, settings=None):
    file = io.BytesIO()
    with matplotlib.rc_context(settings):
        figure.savefig(file, format=kind)
    return file.getvalue()


def texts(picture):
    return [word.text for word in words_of(picture)]


@pytest.mark.parametrize(
    ("kind", "settings"), [("pdf", {}), ("pdf", {"pdf.fonttype": 42}), ("svg", {}), ("svg", {"svg.fonttype": "none"})]
)
def test_each_visible_label_has_its_text_box_and_angle(chart, kind, settings):
    words = {word.text.replace("-", MINUS): word for word in words_of(read_image(saved(chart, kind, settings)))}
    level = [f"{MINUS}2", "0", "2", "10⁻¹", "10⁰", "10¹", "Time, in s", "Two", "lines", "Café & co"]
    angles = {**dict.fromkeys(level, 0), "Price ($)": 90, "Slanted note": 30}
    assert {text: word.angle for text, word in words.items()} == angles
    chart.draw_without_rendering()
    [axes] = chart.axes
    for label in (axes.xaxis.label, axes.yaxis.label, *axes.get_xticklabels(), *axes.get_legend().texts):
        left, bottom, right, top = label.get_window_extent().extents
        height = chart.bbox.height
        np.testing.assert_allclose(words[label.get_text()].box, (left, height - top, right, height - bottom), atol=20)


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_boxes_follow_a_crop_and_a_second_reading(chart, kind):
    file, crop = saved(chart, kind), (0, 0, 0.5, 0.5)
    whole = read_image(file)
    [box] = [word.box for word in words_of(whole) if word.text == "Café & co"]
    for part, scale in ((read_image(file, crop=crop), 2), (read_image(whole, crop=crop), 1)):
        assert "Time, in s" not in texts(part)
        [found] = [word.box for word in words_of(part) if word.text == "Café & co"]
        np.testing.assert_allclose(found, np.multiply(box, scale), atol=4)
    assert words_of(read_image(whole)) == words_of(whole)
    assert words_of(whole.rotate(180)) == words_of(read_image(saved(chart, "png"))) == ()


def test_one_run_of_text_parts_into_labels_and_keeps_its_spaces(pdf):
    file = pdf("BT /F 10 Tf 50 50 Td [(10) -2000 (20) -2000 (New) -300 (York)] TJ 3 Tr 0 40 Td (scanned) Tj ET")
    assert texts(read_image(file)) == ["10", "20", "New York"]


def test_a_turned_page_turns_its_words(pdf):
    picture = read_image(pdf("BT /F 20 Tf 50 50 Td (H) Tj ET", page="/Rotate 90"))
    [word] = words_of(picture)
    assert word.angle == -90
    np.testing.assert_allclose(word.box, picture.convert("L").point(lambda grey: grey < 128).getbbox(), atol=5)


@pytest.mark.parametrize(("glyph", "words"), [("106 272 626 83 re f", [f"{MINUS}15"]), ("90 0 500 550 re f", [])])
def test_a_sign_drawn_as_a_form_is_not_lost(pdf, glyph, words):
    assert texts(read_image(pdf("BT /F 10 Tf 58.4 50 Td (15) Tj ET q .01 0 0 .01 50 50 cm /X Do Q", glyph))) == words


def test_an_svg_s_spans_are_lines_or_parts_of_one():
    file = b"""<svg viewBox="0 0 200 100"><g transform="rotate(-90 50 50)"><text x="10" y="20">Up</text></g>
        <text y="40"><tspan x="80" dy="0">One <tspan fill="red">line</tspan></tspan>
        <tspan x="80" dy="20">Next</tspan></text>
        <text x="80" y="90" display="none">Hidden</text></svg>"""
    assert [(word.text, word.angle) for word in words_of(read_image(file))] == [
        ("Up", 90),
        ("One line", 0),
        ("Next", 0),
    ]
