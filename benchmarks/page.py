"""The page's time from a stroke to its answer in Chromium, and its server under 16 clients at once.

    python benchmarks/page.py

It takes about a minute, and needs Linux, Playwright and `chromium` on PATH. The exit status is 1 if any client gets an
answer other than the one that its picture gets alone.
"""

import argparse
import http.client
import io
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import Page, sync_playwright

from plot2api_jax.sources import sketches

CLIENTS = 16
PHOTO = (4000, 3000)
# Times an input event to the frame after the answer is in the page, by the browser's own clock.
STOPWATCH = """() => {
    const results = document.getElementById("results");
    let start = null;
    window.laps = [];
    addEventListener("pointerup", (event) => (start = event.timeStamp), true);
    new MutationObserver(() => {
        if (start === null || results.getAttribute("aria-busy") === "true") return;
        const from = start;
        start = null;
        requestAnimationFrame(() => setTimeout(() => laps.push(performance.now() - from)));
    }).observe(results, { attributeFilter: ["aria-busy"] });
}"""


def bar_chart(rng: np.random.Generator) -> list[list[tuple[float, float]]]:
    """The corners of each stroke: the axes, then five bars."""
    bars = zip(np.linspace(0.17, 0.77, 5), rng.uniform(0.2, 0.7, 5), strict=True)
    axes = [(0.1, 0.1), (0.1, 0.9), (0.92, 0.9)]
    return [axes, *([(x, 0.9), (x, y), (x + 0.09, y), (x + 0.09, 0.9)] for x, y in bars)]


def draw(page: Page, corners: list[tuple[float, float]]) -> None:
    box = page.locator("#sheet").bounding_box()
    assert box is not None
    first, *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*first)
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()


def take_lap(page: Page) -> float:
    return page.evaluate(
        "async () => { while (!laps.length) await new Promise(go => setTimeout(go, 30)); return laps.pop(); }"
    )


def time_page(url: str, charts: int) -> dict[str, list[float]]:
    """Pauses between strokes vary, so that some strokes meet the page fetching the other language."""
    rng, strokes, switches = np.random.default_rng(0), [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.wait_for_selector("body[data-ready]")
        page.evaluate(STOPWATCH)
        for _ in range(charts):
            for corners in bar_chart(rng):
                time.sleep(rng.uniform(0, 0.4))
                draw(page, corners)
                strokes.append(take_lap(page))
            if not page.locator("#apis li").count():
                sys.exit(f"the page shows no answer: {page.inner_text('#verdict')}")
            time.sleep(1)
            for other in page.locator("#languages input:not(:checked)").all():
                other.click()
                switches.append(take_lap(page))
            page.click("#clear")
            take_lap(page)
    return {"stroke to answer": strokes, "switch of language": switches}


def client_file(number: int) -> bytes:
    """A simulated sketch of the client's own. Every fourth is as large as a phone's photo."""
    image, file = sketches.draw(7701, number, "python").image, io.BytesIO()
    (image if number % 4 else image.resize(PHOTO)).save(file, "JPEG", quality=92)
    return file.getvalue()


def ask(url: str, file: bytes) -> dict[str, Any]:
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("POST", "/api/recommend", file)
    with connection.getresponse() as response:
        answer = json.load(response)
    connection.close()
    return answer


def megabytes(pid: int) -> list[int]:
    """The peak and the present resident memory."""
    return [
        int(size) // 1024 for size in re.findall(r"Vm(?:HWM|RSS):\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    ]


def crowd(url: str, pid: int, rounds: int) -> bool:
    files = [client_file(number) for number in range(CLIENTS)]
    alone = [ask(url, file) for file in files]
    all_right = len({answer["apis"][0]["score"] for answer in alone}) == CLIENTS
    print(f"\n| round of {CLIENTS} clients | right | seconds | server, MB | peak, MB |\n|---|---|---|---|---|")
    with ThreadPoolExecutor(CLIENTS) as pool:
        for number in range(1, rounds + 1):
            start = time.perf_counter()
            answers = list(pool.map(lambda file: ask(url, file), files))
            seconds, (peak, now) = time.perf_counter() - start, megabytes(pid)
            right = sum(answer == own for answer, own in zip(answers, alone, strict=True))
            all_right &= right == CLIENTS
            print(f"| {number} | {right} | {seconds:.1f} | {now} | {peak} |", flush=True)
    return all_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--charts", type=int, default=4, help="bar charts to draw, of six strokes each")
    parser.add_argument("--rounds", type=int, default=8, help="requests from each client")
    parser.add_argument("--adapter", help="instead of those that ship")
    args = parser.parse_args()
    command = [sys.executable, "-m", "plot2api_jax", "serve", "--port", "0"]
    command += ["--adapter", args.adapter] if args.adapter else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and (ready := server.stdout.readline())):
                return 1
            url = ready.split()[2]
            print("| in Chromium | times | median, ms | 90th percentile, ms | slowest, ms |\n|---|---|---|---|---|")
            for name, laps in time_page(url, args.charts).items():
                if laps:
                    figures = (statistics.median(laps), np.percentile(laps, 90), max(laps))
                    print(f"| {name} | {len(laps)} | {' | '.join(f'{ms:.0f}' for ms in figures)} |", flush=True)
            return 0 if crowd(url, server.pid, args.rounds) else 1
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
