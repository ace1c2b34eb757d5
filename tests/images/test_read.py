"""Every ordinary file reads as the clean picture does, and every other is refused in one line."""

import base64
import io
import os
import socket
import struct
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor

import matplotlib.style
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

from plot2api_jax.errors import ImageError
from plot2api_jax.images import MAX_BYTES, Preprocessing, read_image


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


def embedded(content, kind="png"):
    return f'<image width="160" height="20" href="data:image/{kind};base64,{base64.b64encode(content).decode()}"/>'


CLEAN, CLEAR = bars(), bars("RGBA", (0, 0, 0, 0))
GREY = CLEAN.convert("L")
DEEP = Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257)
FORMATS = ("png", "jpeg", "webp", "gif", "bmp", "tiff", "heif", "avif", "pdf")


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


@pytest.mark.parametrize("style", ["default", "dark_background"])
def test_a_figure_saved_without_its_background_keeps_its_ink(style):
    with matplotlib.style.context(style):
        opaque, clear = (saved(figure(), "png", transparent=transparent) for transparent in (False, True))
    assert distance(read_image(clear), read_image(opaque)) < 0.5


def test_white_axes_on_a_clear_figure_go_onto_white():
    assert distance(read_image(saved(figure(), "png", facecolor="none")), read_image(figure())) < 0.5


@pytest.mark.parametrize("paper", ["white", "black"])
def test_wide_margins_change_nothing(paper):
    plot = ImageOps.invert(CLEAN) if paper == "black" else CLEAN
    padded = ImageOps.expand(plot, (300, 20, 50, 400), paper)
    assert np.array_equal(Preprocessing()(read_image(padded)), Preprocessing()(read_image(plot)))


def test_a_50_megapixel_photo_is_shrunk():
    image = read_image(saved(GREY.resize((8192, 6144), Image.Resampling.NEAREST), "jpeg"))
    assert 1024 <= image.width <= 2048
    assert distance(image, GREY) < 1


def test_objects_in_memory_are_pictures_too():
    pixels = np.asarray(CLEAN)
    arrays = [pixels, pixels / 255, pixels.astype(np.int64), pixels.astype(np.uint16) * 257, np.asarray(CLEAR)]
    for source in (CLEAR, io.BytesIO(saved(CLEAN, "png")), bytearray(saved(CLEAN, "png")), *arrays):
        assert read_image(source).tobytes() == CLEAN.tobytes()
    assert read_image(figure().axes[0]).tobytes() == read_image(saved(figure(), "png")).tobytes()


@pytest.mark.parametrize("kind", ["pdf", "tiff"])
def test_pages_count_from_one(kind):
    second = ImageOps.mirror(CLEAN)
    content = saved(CLEAN, kind, save_all=True, append_images=[second])
    assert distance(read_image(content, page=2), second) < 3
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
        (b"<html><body><svg></svg></body></html>", "not a picture"),
        (svg("<g>"), "cut off or damaged"),
        (svg("<g>" * 5000 + "</g>" * 5000), "cut off or damaged"),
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
    for length in (12, len(content) // 2):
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


def test_an_svg_draws_the_pictures_that_it_holds():
    red = saved(Image.new("RGB", (160, 20), "red"), "png")
    assert read_image(svg(embedded(red))).getpixel((600, 75)) == (255, 0, 0)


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
        assert read_image(svg(body)).getcolors() == [(1200 * 150, (255, 255, 255))]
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
