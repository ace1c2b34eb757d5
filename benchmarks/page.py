"""The page and its server, measured from outside. Each part starts a server of its own on 127.0.0.1.

    python benchmarks/page.py speed      # from a stroke to its names and its chart, and from an edit to its chart
    python benchmarks/page.py crowd      # what bad files and slow uploads cost 16 ordinary clients
    python benchmarks/page.py picture    # takes docs/page.png again

`speed` and `picture` need Playwright and `chromium` on PATH. The exit status is 1 if a target is missed.
"""

import argparse
import contextlib
import http.client
import io
import json
import shutil
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
TARGETS_MS = {"stroke to names": 150, "stroke to chart": 700, "edit to chart": 300}
CLIENTS, SLOW_UPLOADS = 16, 8
MOST_DELAY = 2.0
PHOTO = (4000, 3000)
# Times an input event to the frame after each answer is in the page, by the browser's own clock.
STOPWATCH = """() => {
    const main = document.querySelector("main");
    let start, waiting = {};
    window.laps = [];
    const begin = (names) => (event) => ([start, waiting] = [event.timeStamp, { ...names }]);
    addEventListener("pointerup", begin({ "data-naming": "stroke to names", "aria-busy": "stroke to chart" }), true);
    addEventListener("input", begin({ "aria-busy": "edit to chart" }), true);
    new MutationObserver(() => {
        for (const [flag, name] of Object.entries(waiting)) {
            if (main.getAttribute(flag) === "true") continue;
            const [from, counts] = [start, flag !== "aria-busy" || !document.getElementById("chart").hidden];
            delete waiting[flag];
            if (counts) requestAnimationFrame(() => setTimeout(() => laps.push([name, performance.now() - from])));
        }
    }).observe(main, { attributeFilter: ["aria-busy", "data-naming"] });
}"""


@contextlib.contextmanager
def serving(adapter: str | None) -> Iterator[tuple[str, psutil.Process]]:
    command = [
        sys.executable,
        "-m",
        "plot2api_jax",
        "serve",
        "--port",
        "0",
        *(["--adapter", adapter] if adapter else []),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and (ready := server.stdout.readline())):
                sys.exit(1)
            yield ready.split()[2], psutil.Process(server.pid)
        finally:
            server.terminate()


@contextlib.contextmanager
def visiting(url: str, height: int) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": height})
        page.goto(url)
        page.wait_for_selector("body[data-ready]")
        yield page


def settle(page: Page) -> None:
    """Waits inside the page, since polling from outside would take a core from the server."""
    page.evaluate("""async () => {
        do await new Promise((go) => setTimeout(go, 100));
        while (document.querySelector("main").ariaBusy === "true");
        await new Promise((go) => setTimeout(go, 100));
    }""")


def bar_chart(rng: np.random.Generator) -> list[list[tuple[float, float]]]:
    """The corners of each stroke: the axes, then five bars."""
    bars = zip(np.linspace(0.17, 0.77, 5), rng.uniform(0.2, 0.7, 5), strict=True)
    axes = [(0.1, 0.1), (0.1, 0.9), (0.92, 0.9)]
    return [axes, *([(x, 0.9), (x, y), (x + 0.09, y), (x + 0.09, 0.9)] for x, y in bars)]


def draw(page: Page, corners: list[tuple[float, float]]) -> None:
    page.evaluate("scrollTo(0, 0)")
    box = page.locator("#sheet").bounding_box()
    assert box is not None
    first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()


def speed(url: str, charts: int) -> bool:
    rng = np.random.default_rng(0)
    with visiting(url, 800) as page:
        page.evaluate(STOPWATCH)
        for _ in range(charts):
            for corners in bar_chart(rng):
                draw(page, corners)
                settle(page)
            for value in rng.integers(1, 100, 5):
                page.fill("#cell-0-1-1", f"{value}.5")
                settle(page)
            page.locator("#clear").dispatch_event("click")
        laps = page.evaluate("laps")
    print("| in Chromium | times | median, ms | 90th percentile, ms | slowest, ms | target, ms |\n" + "|---" * 6 + "|")
    met = True
    for name, target in TARGETS_MS.items():
        times = [ms for kind, ms in laps if kind == name]
        figures = (statistics.median(times), np.percentile(times, 90), max(times), target)
        print(f"| {name} | {len(times)} | {' | '.join(f'{ms:.0f}' for ms in figures)} |")
        met &= figures[0] <= target
    return met


def picture(url: str, file: Path) -> bool:
    with visiting(url, 800) as page:
        page.set_input_files("#file", file)
        page.wait_for_selector("#chart:visible")
        settle(page)
        shot = Image.open(
            io.BytesIO(page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 1280, "height": 1000}))
        )
    shot.convert("RGB").save(ROOT / "docs" / "page.png", optimize=True)
    return True


def bad_files() -> dict[str, bytes]:
    def svg(body: str, prologue: str = "") -> bytes:
        return f'{prologue}<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">{body}</svg>'.encode()

    rect = '<rect width="400" height="300" {}/>'.format
    noise = '<filter id="f">' + '<feTurbulence baseFrequency=".1" numOctaves="999999"/>' * 200 + "</filter>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>"]
    objects.append("<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>")
    for inner, content in enumerate([*["/X Do " * 10] * 9, "0 0 9 9 re f"], 5):
        header = f"/Subtype/Form/BBox[0 0 400 300]/Resources<</XObject<</X {inner} 0 R>>>>/Length {len(content)}"
        objects.append(f"<<{header}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return {
        "an SVG of 900 nested groups": svg('<g opacity=".9">' * 900 + rect("") + "</g>" * 900),
        "an SVG with a slow filter": svg(noise + rect('filter="url(#f)"')),
        "an SVG in an unknown encoding": svg("", '<?xml version="1.0" encoding="ANSI"?>'),
        "a PDF of nested forms": f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode(),
    }


def client_file(number: int) -> bytes:
    """One of the page's examples, at a size of the client's own: a JPEG, a phone's photo or a PDF."""
    examples = sorted((ROOT / "plot2api_jax" / "web" / "static" / "examples").iterdir())
    image, file = Image.open(examples[number % len(examples)]).convert("RGB"), io.BytesIO()
    image = image.resize(PHOTO if number % 8 == 0 else (640 + number, 480))
    image.save(file, "PDF" if number % 8 == 1 else "JPEG")
    return file.getvalue()


def post(url: str, file: bytes, query: str) -> tuple[int, dict, float]:
    """The status, the answer and the seconds that it took."""
    began = time.perf_counter()
    with contextlib.closing(http.client.HTTPConnection(urlsplit(url).netloc)) as connection:
        try:
            connection.request("POST", f"/api/recommend?{query}", file)
            response = connection.getresponse()
            return response.status, json.load(response), time.perf_counter() - began
        except OSError, ValueError, http.client.HTTPException:
            return 0, {}, time.perf_counter() - began


def trickle(url: str, stop: threading.Event) -> None:
    """Promises 50 MB, sends 3 and then a byte a second, and starts again when it is dropped."""
    while not stop.is_set():
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", urlsplit(url).port)) as connection:
            connection.sendall(b"POST /api/recommend HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50000000\r\n\r\n")
            connection.sendall(bytes(3_000_000))
            while not stop.wait(1):
                connection.sendall(b"0")


def processor_seconds(server: psutil.Process) -> np.ndarray:
    """Of the server, and of its decoders. Only Linux counts the decoders that have ended."""
    own, living = server.cpu_times(), 0.0
    for decoder in server.children():
        with contextlib.suppress(psutil.Error):
            living += sum(decoder.cpu_times()[:2])
    return np.array([own.user + own.system, own.children_user + own.children_system + living])


def crowd(url: str, server: psutil.Process, rounds: int, query: str) -> bool:
    files, bad = [client_file(number) for number in range(CLIENTS)], bad_files()
    alone = [post(url, file, query)[1] for file in files]
    refusals: dict[str, tuple[int, dict, float]] = {}

    def pester(name: str, stop: threading.Event) -> None:
        while not stop.wait(0 if name not in refusals else 2):
            refusals[name] = post(url, bad[name], query)

    def measure(title: str, troubled: bool) -> tuple[int, float]:
        stop, times, failed, peak = threading.Event(), [], 0, 0
        before = processor_seconds(server)
        with ThreadPoolExecutor(CLIENTS + SLOW_UPLOADS + len(bad)) as pool:
            for name in bad if troubled else ():
                pool.submit(pester, name, stop)
            for _ in range(SLOW_UPLOADS if troubled else 0):
                pool.submit(trickle, url, stop)
            for _ in range(rounds):
                answers = [pool.submit(post, url, file, query) for file in files]
                while not all(answer.done() for answer in answers):
                    time.sleep(0.2)
                    with contextlib.suppress(psutil.Error):
                        peak = max(peak, sum(one.memory_info().rss for one in (server, *server.children())))
                for answer, own in zip(answers, alone, strict=True):
                    status, body, seconds = answer.result()
                    times.append(seconds)
                    failed += status != 200 or body != own
            figures = (statistics.median(times), max(times), *(processor_seconds(server) - before))
            stop.set()
        print(f"| {title} | {len(times)} | {failed} | {' | '.join(f'{s:.1f}' for s in figures)} | {peak >> 20} |")
        return failed, max(times)

    print(
        f"| {CLIENTS} clients at once | requests | failed or wrong | median, s | slowest, s "
        "| server's CPU, s | decoders' CPU, s | peak, MB |\n" + "|---" * 8 + "|"
    )
    calm, troubled = (
        measure("alone", False),
        measure(f"with {len(bad)} bad files and {SLOW_UPLOADS} slow uploads", True),
    )
    print("\n| bad file | status | seconds | answer |\n" + "|---" * 4 + "|")
    for name, (status, body, seconds) in refusals.items():
        print(f"| {name} | {status} | {seconds:.1f} | {body.get('error')} |")
    refused = all(status == 422 for status, _, _ in refusals.values())
    return refused and not (calm[0] or troubled[0]) and troubled[1] - calm[1] <= MOST_DELAY


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("speed", "crowd", "picture"))
    parser.add_argument("--charts", type=int, default=4, help="bar charts to draw, of six strokes each")
    parser.add_argument("--rounds", type=int, default=3, help="requests from each client")
    parser.add_argument("--no-code", action="store_true", help="the clients ask for names alone")
    parser.add_argument("--file", type=Path, default=ROOT / "examples" / "sketch.png", help="what docs/page.png shows")
    parser.add_argument("--adapter", help="instead of those that ship")
    args = parser.parse_args()
    with serving(args.adapter) as (url, server):
        if args.part == "crowd":
            return int(not crowd(url, server, args.rounds, "code=false" if args.no_code else ""))
        return int(not (speed(url, args.charts) if args.part == "speed" else picture(url, args.file)))


if __name__ == "__main__":
    sys.exit(main())
