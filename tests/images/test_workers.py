"""No file stops the program or another file."""

import contextlib
import io
import struct
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from PIL import Image

from plot2api_jax.errors import ImageError
from plot2api_jax.images import read_image, workers

GOOD = b'<svg width="200" height="2"><rect width="200" height="2" fill="red"/></svg>'
DEEP = b'<svg width="9" height="9">%b<rect width="9" height="9"/>%b</svg>' % (b'<g opacity=".9">' * 900, b"</g>" * 900)
NOISE = b'<feTurbulence baseFrequency=".1" numOctaves="9"/>'
NOISY = b'<svg width="9" height="9"><filter id="f">%b</filter><rect width="9" height="9" filter="url(#f)"/></svg>'
ENDLESS = NOISY % (NOISE.replace(b'"9"', b'"999999"') * 200)


@pytest.fixture(autouse=True)
def pool(monkeypatch):
    """No test meets the refusals that another's limits left."""
    workers._pool.close()
    monkeypatch.setattr(workers, "_pool", pool := workers._Pool())
    yield pool
    pool.close()


def is_red(file):
    return read_image(file).getpixel((5, 5)) == (255, 0, 0)


def decoders():
    return [child for child in psutil.Process().children() if "plot2api_jax.images.worker" in child.cmdline()]


def run_script(folder, code):
    """With no `__main__` guard, as users write them."""
    (folder / "script.py").write_text(f"from plot2api_jax.images import read_image\n{code}")
    done = subprocess.run([sys.executable, folder / "script.py"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_crash_is_one_line_and_the_next_file_is_read():
    with pytest.raises(ImageError, match="stopped its decoder"):
        read_image(DEEP)
    assert is_red(GOOD)


@pytest.mark.parametrize("limit", ["CPU_SECONDS", "CLOCK_SECONDS"])
def test_an_endless_file_is_stopped(monkeypatch, limit):
    with monkeypatch.context() as patch, pytest.raises(ImageError, match=r"more than 0\.3 seconds"):
        patch.setattr(workers, limit, 0.3)
        read_image(ENDLESS)
    assert is_red(GOOD)


def test_a_greedy_file_is_stopped(monkeypatch, pdf):
    assert is_red(GOOD)
    monkeypatch.setattr(workers, "SHARED_MEMORY", 100_000_000)
    monkeypatch.setattr(workers, "MEMORY", 200_000_000)
    with pytest.raises(ImageError, match=r"0\.2 GB of memory|too much memory"):
        read_image(pdf("/X Do", *["/X Do " * 10] * 8, "0 0 9 9 re f"))


@pytest.mark.parametrize("crowded", [False, True])
def test_a_large_file_starts_again_only_if_another_has_the_memory(monkeypatch, pool, crowded):
    started, take = [], pool._take
    monkeypatch.setattr(workers, "SHARED_MEMORY", 0)

    def counted():
        started.append(take())
        return started[-1]

    monkeypatch.setattr(pool, "_take", counted)
    with ThreadPoolExecutor() as threads:
        with pool._large if crowded else contextlib.nullcontext():
            large = threads.submit(read_image, NOISY % NOISE)
            while not started or started[0]._process.poll() is None:
                time.sleep(0.01)
        assert large.result().width == 2048
    assert (len(started), pool._large.locked()) == (1 + crowded, False)


def test_endless_files_in_every_place_hold_up_no_other(monkeypatch, pool):
    monkeypatch.setattr(workers, "PLACES", 1)
    pool.forget()
    with ThreadPoolExecutor() as threads:
        endless = threads.submit(read_image, ENDLESS)
        while pool._places._value:
            time.sleep(0.01)
        assert is_red(GOOD)
        assert not endless.done()
        monkeypatch.setattr(workers, "CPU_SECONDS", 0)
        assert isinstance(endless.exception(), ImageError)


@pytest.mark.parametrize("serving", [True, False])
def test_in_a_server_alone_the_thread_that_draws_a_slow_file_loses_its_priority(monkeypatch, serving):
    monkeypatch.setattr(workers, "PROMPT", 0.05)
    if serving:
        workers.put_slow_files_last()
    with ThreadPoolExecutor() as threads:
        endless = threads.submit(read_image, ENDLESS)
        while not (busy := [one for one in decoders() if one.cpu_times().user > 0.8]):
            time.sleep(0.05)
        drawing = max(busy[0].threads(), key=lambda thread: thread.user_time).id if psutil.LINUX else busy[0].pid
        priority = psutil.Process(drawing).nice()
        monkeypatch.setattr(workers, "CPU_SECONDS", 0)
        assert isinstance(endless.exception(), ImageError)
    assert (priority != psutil.Process().nice()) == serving


def test_loading_a_decoder_is_not_counted_against_the_file(monkeypatch, pdf):
    monkeypatch.setattr(workers, "CPU_SECONDS", 0.05)
    assert workers.ask("count_pages", pdf(""), "PDF") == 1


@pytest.mark.parametrize(("seconds", "decoded_again"), [(300, False), (0, True)])
def test_a_file_that_was_stopped_is_refused_unread_for_a_while(monkeypatch, seconds, decoded_again):
    monkeypatch.setattr(workers, "REMEMBERED", seconds)
    for _ in range(2):
        assert is_red(GOOD)
        with pytest.raises(ImageError, match="stopped its decoder"):
            read_image(DEEP)
    assert bool(decoders()) != decoded_again


def test_a_file_that_ran_out_of_clock_time_is_tried_again(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ImageError, match="seconds"):
        patch.setattr(workers, "CLOCK_SECONDS", 0)
        read_image(slow := NOISY % NOISE)
    assert read_image(slow).width == 2048


def test_a_worker_is_reused_and_replaced_if_it_died(monkeypatch):
    assert is_red(GOOD)
    before = decoders()
    assert is_red(GOOD)
    assert decoders() == before
    for decoder in before:
        decoder.kill()
    psutil.wait_procs(before)
    assert is_red(GOOD)


def test_a_locked_pdf_is_called_locked(pdf):
    keys = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    with pytest.raises(ImageError, match="locked with a password"):
        read_image(pdf("", trailer=keys))


def test_a_script_needs_no_guard_and_an_ordinary_picture_no_process(tmp_path):
    Image.new("RGB", (9, 9)).save(file := io.BytesIO(), "PNG")
    code = f"import sys\nread_image({file.getvalue()!r})\n"
    code += "print({'psutil', 'pypdfium2', 'resvg_py', 'pillow_heif', 'cv2', 'jax'} & set(sys.modules))\n"
    assert run_script(tmp_path, f"{code}print(read_image({GOOD!r}).width)") == "set()\n2048\n"


def test_240_megapixels_are_read_under_a_2_gb_cap(tmp_path):
    width, height, packer = 20_000, 12_000, zlib.compressobj(1)
    # Each block is packed alone, so it can be repeated; a decoder stops at the last row, before the checksum.
    rows = (b"\0" + b"\xff\0\0\xff" * width) * 100
    first, later = (packer.compress(rows) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0), b"IDAT" + first + later * 119, b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    Path(file := tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    code = "import resource\nresource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)\n"
    code += "from plot2api_jax.images import workers\nworkers.CLOCK_SECONDS = workers.CPU_SECONDS = 600\n"
    code += f"picture = read_image({str(file)!r})\nprint(picture.size, picture.getcolors())"
    assert run_script(tmp_path, code) == f"(2048, 1229) [({2048 * 1229}, (255, 0, 0))]\n"
