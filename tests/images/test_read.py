"""Every ordinary file reads as the clean picture does, and every other is refused in one line."""

import base64
import gzip
import io
import os
import socket
import struct
import subprocess
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import cv2
import IPython.display
import matplotlib.style
import numpy as np
import pillow_heif
import plotly.graph_objects
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

from plot2api_jax.errors import ImageError
from plot2api_jax.images import MAX_BYTES, Preprocessing, page_count, read_image

pillow_heif.register_heif_opener()


def bars(mode="RGB", paper="white"):
    image = Image.new(mode, (160, 120), paper)
    for index, (top, colour) in enumerate([(70, "#1f77b4"), (20, "#ff7f0e"), (90, "#000000")]):
        ImageDraw.Draw(image).rectangle((16 + 48 * index, top, 47 + 48 * index, 111), fill=colour)
    return image


def figure():
    result = Figure((4, 3))
    axes = result.subplots()
    axes.bar([1, 2, 3], [3, 5, 2])
    axes.plot([1, 2, 3], [4, 6, 3], "o-")
    return result


def saved(picture, kind, **options):
    file = io.BytesIO()
    (picture.savefig if isinstance(picture, Figure) else picture.save)(file, format=kind, **options)
    return file.getvalue()


def distance(image, reference):
    """The mean difference in grey levels between what the model sees of each."""
    assert image.mode == "RGB"
    see = Preprocessing(32, trim=False)
    return np.abs(see(image).astype(int) - see(reference.convert("RGB"))).mean()


def png_header(width, height):
    """A PNG that claims a size and holds no pixels, so decoding it would end in another error."""
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def svg(body, prologue=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{prologue}<svg {namespaces} width="160" height="20">{body}</svg>'.encode()


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, "<svg/>")
    return file.getvalue()


def embedded(content, kind="png"):
    return f'<image width="160" height="20" href="data:image/{kind};base64,{base64.b64encode(content).decode()}"/>'


CLEAN, CLEAR = bars(), bars("RGBA", (0, 0, 0, 0))
GREY = CLEAN.convert("L")
DEEP = Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257)
FORMATS = ("png", "jpeg", "webp", "gif", "bmp", "tiff", "heif", "avif", "ppm", "pdf")


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_reads_as_the_clean_picture_whatever_its_ending(kind, tmp_path):
    (tmp_path / "plot.JPG").write_bytes(saved(CLEAN, kind))
    assert distance(read_image(tmp_path / "plot.JPG"), CLEAN) < 3


@pytest.mark.parametrize(
    ("content", "reference"),
    [
        pytest.param(saved(CLEAN, "png"), CLEAN, id="RGB"),
        pytest.param(saved(CLEAR, "png"), CLEAN, id="RGBA"),
        pytest.param(saved(CLEAR, "webp", lossless=True), CLEAN, id="RGBA WebP"),
        pytest.param(saved(CLEAR, "tiff"), CLEAN, id="RGBA TIFF"),
        pytest.param(saved(CLEAR, "gif"), CLEAN, id="transparent GIF"),
        pytest.param(saved(CLEAR.convert("LA"), "png"), GREY, id="LA"),
        pytest.param(saved(CLEAN.quantize(), "png"), CLEAN, id="palette"),
        pytest.param(saved(CLEAR.quantize(), "png"), CLEAN, id="transparent palette"),
        pytest.param(saved(bars(paper=(1, 2, 3)), "png", transparency=(1, 2, 3)), CLEAN, id="RGB tRNS"),
        pytest.param(saved(bars("L", 7), "png", transparency=7), GREY, id="grey tRNS"),
        pytest.param(saved(DEEP, "png"), GREY, id="16-bit PNG"),
        pytest.param(saved(DEEP, "tiff"), GREY, id="16-bit TIFF"),
        pytest.param(saved(Image.fromarray(np.asarray(GREY, np.float32) / 255), "tiff"), GREY, id="float TIFF"),
        pytest.param(saved(CLEAN.convert("CMYK"), "tiff"), CLEAN, id="CMYK"),
        pytest.param(saved(GREY.convert("1"), "png"), GREY.convert("1"), id="1-bit"),
        pytest.param(saved(CLEAN, "gif", save_all=True, append_images=[GREY]), CLEAN, id="animation"),
    ],
)
def test_each_lossless_mode_gives_the_exact_pixels(content, reference):
    assert read_image(content).tobytes() == reference.convert("RGB").tobytes()


def test_a_cmyk_jpeg_is_not_inverted():
    assert distance(read_image(saved(CLEAN.convert("CMYK"), "jpeg")), CLEAN) < 3


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tiff", "heif", "avif"])
@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_exif_rotation_applies_once(kind, orientation, turn):
    exif = Image.Exif()
    exif[0x0112] = orientation
    image = read_image(saved(CLEAN.rotate(turn, expand=True), kind, exif=exif.tobytes()))
    assert image.size == CLEAN.size
    assert distance(image, CLEAN) < 3
    assert read_image(image).tobytes() == image.tobytes()


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_vector_figure_reads_as_its_png(kind):
    assert distance(read_image(saved(figure(), kind)), read_image(saved(figure(), "png", dpi=300))) < 2


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_a_figure_saved_without_its_background_keeps_its_ink(style, kind):
    with matplotlib.style.context(style):
        drawn = figure()
        drawn.axes[0].plot([1, 3], [1, 5], color="navy", label="a dark line with a long name")
        drawn.axes[0].legend()
        opaque, clear = (saved(drawn, kind, transparent=transparent) for transparent in (False, True))
    assert distance(read_image(clear), read_image(opaque)) < 0.5


@pytest.mark.parametrize("style", ["ggplot", "seaborn-v0_8-darkgrid", "seaborn-v0_8-whitegrid", "fivethirtyeight"])
@pytest.mark.parametrize("clear", [{"transparent": True}, {"facecolor": "none"}])
def test_pale_grids_and_panels_are_no_dark_theme(style, clear):
    with matplotlib.style.context(style):
        assert read_image(saved(figure(), "png", **clear)).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(("ink", "paper"), [("white", 0), ("black", 255), ("red", 255)])
def test_a_doodle_without_words_shows(ink, paper):
    doodle = Image.new("RGBA", (400, 300))
    ImageDraw.Draw(doodle).line([(40, 30), (40, 260), (360, 260)], ink, 12)
    assert read_image(doodle).getpixel((0, 0)) == (paper,) * 3


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
@pytest.mark.parametrize("kind", [".png", ".tiff"])
@pytest.mark.parametrize("reference", [GREY, CLEAN], ids=["grey", "colour"])
def test_fewer_bits_in_sixteen_fill_the_range(bits, kind, reference):
    values = np.rint(np.asarray(reference) * ((2**bits - 1) / 255)).astype(np.uint16)
    file = cv2.imencode(kind, values[..., ::-1] if values.ndim == 3 else values)[1].tobytes()
    for source in (values, file):
        assert read_image(source).tobytes() == reference.convert("RGB").tobytes()


@pytest.mark.parametrize("white", [1, 255])
def test_floats_that_overshoot_are_clipped(white):
    values = np.asarray(GREY, np.float32) * (white / 255)
    values[0, 0], values[100, 130] = 1.05 * white, -0.04 * white
    for source in (values, saved(Image.fromarray(values), "tiff")):
        assert read_image(source).tobytes() == GREY.convert("RGB").tobytes()


def test_white_axes_on_a_clear_figure_go_onto_white():
    assert distance(read_image(saved(figure(), "png", facecolor="none")), read_image(figure())) < 0.5


@pytest.mark.parametrize("paper", ["white", "black"])
def test_wide_margins_change_nothing(paper):
    plot = ImageOps.invert(CLEAN) if paper == "black" else CLEAN
    padded = ImageOps.expand(plot, (300, 20, 50, 400), paper)
    assert np.array_equal(Preprocessing()(read_image(padded)), Preprocessing()(read_image(plot)))


def test_a_50_megapixel_photo_is_shrunk():
    image = read_image(saved(GREY.resize((8192, 6144), Image.Resampling.NEAREST), "jpeg"))
    assert image.size == (2048, 1536)
    assert distance(image, GREY) < 1


@pytest.mark.parametrize("kind", ["jpeg", "png"])
def test_a_crop_of_a_large_turned_photo_is_in_its_own_upright_pixels(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    file = saved(GREY.resize((4800, 3600), Image.Resampling.NEAREST).rotate(90, expand=True), kind, exif=exif.tobytes())
    assert distance(read_image(file, crop=(300, 0, 4800, 3000)), GREY.crop((10, 0, 160, 100))) < 1
    assert read_image(file, crop=(0, 0, 600, 300)).size == (600, 300)


def test_objects_in_memory_are_pictures_too():
    pixels = np.asarray(CLEAN)
    arrays = [pixels, pixels / 255, pixels.astype(np.int64), pixels.astype(np.uint16) * 257, np.asarray(CLEAR)]
    file = saved(CLEAN, "png")
    for source in (CLEAR, io.BytesIO(file), bytearray(file), IPython.display.Image(file), *arrays):
        assert read_image(source).tobytes() == CLEAN.tobytes()
    assert read_image(figure().axes[0]).tobytes() == read_image(saved(figure(), "png")).tobytes()


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    CLEAN.save(tmp_path / "plot.png")
    assert read_image("~/plot.png").tobytes() == CLEAN.tobytes()


@pytest.mark.parametrize("kind", ["pdf", "tiff"])
def test_pages_count_from_one(kind):
    second = ImageOps.mirror(CLEAN)
    content = saved(CLEAN, kind, save_all=True, append_images=[second])
    file = io.BytesIO(content)
    assert [page_count(source) for source in (file, saved(CLEAN, "png"), svg(""), CLEAN)] == [2, 1, 1, 1]
    assert distance(read_image(file, page=2), second) < 3
    for page in (0, 3):
        with pytest.raises(ImageError, match=f"no page {page}: the file has 2"):
            read_image(content, page=page)


def test_a_crop_is_in_fractions_or_pixels():
    for crop in ((0.5, 0, 1, 0.5), (80, 0, 160, 60)):
        assert read_image(CLEAN, crop=crop).tobytes() == CLEAN.crop((80, 0, 160, 60)).tobytes()
    for crop in ((0, 0, 161, 60), (0.5, 0, 0.5, 1), (-5, 0, 9, 9), (0, 0, np.nan, 1), ()):
        with pytest.raises(ImageError, match="inside the 160x120 picture"):
            read_image(CLEAN, crop=crop)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n", "not a picture"),
        (b"<html><body><svg></svg></body></html>", "a web page"),
        (b"BMI,age\n22.5,41\n", "not a picture"),
        (b"P1 2 3\nP2 4 5\n", "not a picture"),
        (b"P6,GIF89,RIFF\n", "not a picture"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "not a picture"),
        (b'{"cells": [{"outputs": [{"data": {"image/svg+xml": ["<svg>"]}}]}]}', "a notebook"),
        (b"\1\0\0\0" + bytes(36) + b" EMF", "EMF is not read; save"),
        (gzip.compress(b"\1\0\0\0" + bytes(36) + b" EMF"), "EMF is not read; save"),
        (b"\xd7\xcd\xc6\x9a" + bytes(40), "WMF is not read; save"),
        (zipped("word/document.xml"), "Word .* Save as Picture"),
        (zipped("ppt/presentation.xml"), "PowerPoint .* Save as Picture"),
        (zipped("xl/workbook.xml"), "Excel .* Save as Picture"),
        (zipped("plot.png"), "ZIP archive"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("https://example.invalid/plot.png", "an address"),
        ("plots/*.png", "pattern is not expanded"),
        (plotly.graph_objects.Figure(), "plotly figure .*to_image"),
        (type("Chart", (), {"__module__": "altair.vegalite.v5.api"})(), "Altair chart .*save"),
        (IPython.display.Image(url="https://example.invalid/plot.png"), "an address"),
        (svg("<g>"), "cut off or damaged"),
        (svg("<g>" * 5000 + "</g>" * 5000), "cut off or damaged"),
        (svg("", '<?xml version="1.0" encoding="ANSI"?>'), 'encoding, "ANSI"; save it as UTF-8'),
        ("no/such.png", "no such file"),
        (os.curdir, "cannot be opened"),
        (np.zeros((3, 9, 9)), r"\(height, width"),
        (np.full((9, 9), np.nan), "must be finite"),
        (np.zeros((0, 9)), "no pixels"),
        (None, "not NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_picture_is_refused_with_its_cause(source, cause):
    with pytest.raises(ImageError, match=cause):
        read_image(source)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", FORMATS)
def test_a_cut_off_file_is_refused(kind):
    content = saved(CLEAN, kind)
    for length in (14, len(content) // 2):
        with pytest.raises(ImageError, match="cut off"):
            read_image(content[:length])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", FORMATS[:-1])
def test_a_damaged_file_is_read_or_refused_in_one_line(kind):
    rng, content = np.random.default_rng(0), saved(CLEAN.resize((40, 30)), kind)
    for _ in range(25):
        damaged = np.frombuffer(content, np.uint8).copy()
        damaged[rng.integers(0, min(300, len(content)), 2)] = rng.integers(0, 32, 2)
        try:
            assert read_image(damaged.tobytes()).mode == "RGB"
        except ImageError as error:
            assert "\n" not in str(error)


def test_eps_starts_no_program(monkeypatch):
    content = saved(CLEAN, "eps")
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a program was started"))
    with pytest.raises(ImageError, match="save the figure as PDF"):
        read_image(content)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_limits_come_before_decoding(tmp_path):
    for content in (png_header(20_000, 15_000), png_header(10**5, 10**5), svg(embedded(png_header(10**5, 10**5)))):
        with pytest.raises(ImageError, match="more than 250 megapixels"):
            read_image(content)
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ImageError, match="larger than 200 MB"):
        read_image(tmp_path / "huge.png")


RED_PNG, RED_BMP = (saved(Image.new("RGB", (160, 20), "red"), kind) for kind in ("png", "bmp"))
FILLED = '<rect width="160" height="20" fill="red"/>'


def filled(attributes, css=""):
    return svg(f'<style>{css}</style><g class="outer"><rect width="160" height="20" {attributes}/></g>')


RED_FILES = {
    "PNG inside": svg(embedded(RED_PNG)),
    "BMP inside": svg(embedded(RED_BMP, "bmp")),
    "SVG inside": svg(embedded(svg(FILLED), "svg+xml")),
    "PNG inside an SVG inside": svg(embedded(svg(embedded(RED_PNG)), "svg+xml")),
    "quoted": svg(f'<image width="160" height="20" href="data:image/svg+xml,{quote(svg(FILLED))}"/>'),
    "svgz": gzip.compress(svg(FILLED)),
    "250 groups": svg("<g>" * 250 + FILLED + "</g>" * 250),
    "UTF-16": svg(FILLED).decode().encode("utf-16"),
    "said to be UTF-16": svg(FILLED, '<?xml version="1.0" encoding="utf-16"?>'),
    "Shift JIS": svg(FILLED + "<desc>図</desc>", "<?xml version='1.0' encoding='Shift_JIS'?>").decode().encode("sjis"),
    "default of a variable": filled('style="fill:var(--absent, red)"'),
    "variables": filled('fill="var(--a)"', ":root{--a:var(--b);--b:blue} .outer{--b:red;--a:var(--b)}"),
    "theme": filled("", "rect{fill:var(--a)} svg{--a:red} @media (prefers-color-scheme:dark){svg{--a:blue}}"),
    "important": filled('style="fill:blue"', "g>rect:not(.a){fill:hsl(0deg 100% 50%)!important}"),
    "rgb": filled('fill="rgb(255 0 0 / 100%)"'),
    "oklch": filled('fill="oklch(0.62796 0.25768 29.2339)"'),
    "color": filled('fill="color(srgb 1 0 0)"'),
    "color-mix": filled('fill="color-mix(in srgb, red 100%, blue)"'),
    "light-dark": filled('fill="light-dark(rgb(255, 0, 0), blue)"'),
    "lost variable": filled('fill="none" color="red" stroke-width="40" stroke="var(--lost)"'),
    "background": filled('fill="none"', "svg{background:red}"),
    "shadow": svg(f'<filter id="s"><feDropShadow/></filter><g filter="url(#s)">{FILLED}</g>'),
    "blur": svg(f'<filter id="s"><feGaussianBlur stdDeviation=".2"/></filter><g filter="url(#s)">{FILLED}</g>'),
}


@pytest.mark.parametrize("name", RED_FILES)
def test_an_svg_is_drawn_as_a_browser_draws_it(name):
    image = read_image(RED_FILES[name])
    assert image.size == (2048, 256)
    assert image.getpixel((1024, 128)) == pytest.approx((255, 0, 0), abs=2)


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_crop_of_a_vector_figure_is_drawn_enlarged(kind):
    file, crop = saved(figure(), kind), (0.25, 0.5, 0.75, 1)
    part = read_image(file, crop=crop)
    assert part.size == (2048, 1536)
    assert distance(part, read_image(read_image(file), crop=crop)) < 1


def test_an_svg_reaches_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("red.png", "#red.png"):
        Image.new("RGB", (160, 20), "red").save(name)
    (tmp_path / "red.svg").write_bytes(svg('<rect id="r" width="160" height="20" fill="red"/>'))
    links = [tmp_path / "red.png", (tmp_path / "red.png").as_uri(), "red.png", "#red.png", "red.svg"]
    images = "".join(f'<image width="160" height="20" {key}="{to}"/>' for to in links for key in ("href", "xlink:href"))
    filters = "".join(
        f'<filter id="f{n}"><feImage href="{to}"/></filter><rect width="160" height="20" filter="url(#f{n})"/>'
        for n, to in enumerate(links)
    )
    for body in (images, filters, '<use href="red.svg#r"/>', embedded(svg(images), "svg+xml")):
        assert read_image(svg(body)).getcolors() == [(2048 * 256, (255, 255, 255))]
    with pytest.raises(ImageError, match="undefined entity"):
        read_image(svg("&e;", f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{tmp_path}/red.svg">]>'))


def test_an_svg_makes_no_connection():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        body = f'<style>@import url({url});</style><image width="9" height="9" href="{url}"/><use href="{url}#a"/>'
        read_image(svg(body, f'<!DOCTYPE svg SYSTEM "{url}">'))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_threads_may_read_pdfs_at_once():
    files = [saved(Image.new("RGB", (200, 10), (level,) * 3), "pdf") for level in range(0, 256, 16)]
    with ThreadPoolExecutor(8) as pool:
        levels = [image.getpixel((9, 9))[0] for image in pool.map(read_image, files)]
    assert levels == list(range(0, 256, 16))
