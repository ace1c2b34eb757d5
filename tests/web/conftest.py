import contextlib
import copy
import dataclasses
import functools
import io
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib.figure
import numpy as np
import pytest
import uvicorn
from matplotlib.backends.backend_pdf import PdfPages
from playwright.sync_api import expect, sync_playwright

from plot2api_jax import Recommender
from plot2api_jax.web.app import create_app
from plot2api_jax.web.listener import listen, page_url

# Waits end as soon as their condition holds, so this only matters on a busy machine.
PATIENCE_MS = 60_000
# A name for this machine that a browser does not trust as it does localhost.
ELSEWHERE = "laptop.test"
DRAW = """(sheet, strokes) => {
    const { x, y, width, height } = sheet.getBoundingClientRect();
    const send = (type, [across, down]) => sheet.dispatchEvent(
        new PointerEvent(type, { bubbles: true, clientX: x + across * width, clientY: y + down * height }));
    sheet.parentElement.setPointerCapture = () => {};
    for (const [first, ...rest] of strokes) {
        send("pointerdown", first);
        for (const point of rest) send("pointermove", point);
        send("pointerup", first);
    }
    delete sheet.parentElement.setPointerCapture;
}"""
PASTE = """(target, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    target.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
}"""


@pytest.fixture(scope="session")
def recommender(tiny_adapter):
    return Recommender(adapter=tiny_adapter)


@pytest.fixture(scope="session")
def own_recommender(recommender):
    """A user's own labels, which hold markup, with no catalogue and a head that cannot say where it looked."""
    own = copy.copy(recommender)
    labels = tuple(f"<i>{label}</i>" for label in recommender.adapter.labels)
    own.adapter = dataclasses.replace(recommender.adapter, labels=labels, catalogue=None)
    own.scorer = lambda pixels: recommender.scorer(pixels)._replace(evidence=None)
    return own


@pytest.fixture(scope="session")
def app(recommender, own_recommender):
    return lambda **options: create_app({"python": recommender, "custom": own_recommender}, **options)


@pytest.fixture(scope="session")
def two_panels():
    figure, file = matplotlib.figure.Figure(figsize=(8, 3), layout="constrained"), io.BytesIO()
    left, right = figure.subplots(1, 2)
    left.bar(range(4), [3, 1, 4, 2])
    right.plot(np.sin(np.arange(20)))
    figure.savefig(file, format="png", dpi=60)
    return file.getvalue()


@pytest.fixture(scope="session")
def shipped(real_cache):
    return {language: Recommender(language) for language in ("python", "r")}


@functools.cache
def plain_bars():
    figure, file = matplotlib.figure.Figure(figsize=(4.8, 3.6)), io.BytesIO()
    figure.subplots().bar(["Tea", "Milk", "Juice", "Water"], [3, 1, 4, 2])
    figure.savefig(file, format="png")
    return file.getvalue()


@pytest.fixture(scope="session")
def bars_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("picture") / "bars.png"
    path.write_bytes(plain_bars())
    return path


class Server:
    """The app in a thread. Stopped, its port refuses; suspended, it connects and stays silent."""

    def __init__(self, recommenders):
        self.app = create_app(recommenders, hosts=("localhost", ELSEWHERE))
        self.listener = listen("127.0.0.1", 0)
        self.url, self.port = page_url(self.listener), self.listener.getsockname()[1]
        self.start()

    def start(self):
        self.listener = self.listener or listen("127.0.0.1", self.port)
        self.server = uvicorn.Server(uvicorn.Config(self.app, log_level="warning", ws="none", lifespan="off"))
        self.thread = threading.Thread(target=self.server.run, args=([self.listener],))
        self.thread.start()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()
        self.listener = None

    def suspend(self):
        self.stop()
        self.listener = listen("127.0.0.1", self.port)


@pytest.fixture(scope="module")
def server(shipped):
    server = Server(shipped)
    yield server
    server.stop()


@pytest.fixture(scope="module")
def tiny_server(recommender, own_recommender):
    server = Server({"python": recommender, "custom": own_recommender})
    yield server
    server.stop()


@pytest.fixture(scope="session")
def paper():
    """A PDF of three pages, with a chart on the second."""
    file = io.BytesIO()
    with PdfPages(file) as pages:
        for number in range(3):
            figure = matplotlib.figure.Figure(figsize=(6, 8))
            if number == 1:
                figure.add_axes((0.2, 0.55, 0.6, 0.35)).bar(list("abcd"), [3, 1, 4, 2])
            pages.savefig(figure)
    return file.getvalue()


@pytest.fixture(scope="session")
def serving():
    """Runs the real command on a free port, and gives the process and the address that it printed."""

    @contextlib.contextmanager
    def start(*options):
        command = [sys.executable, "-m", "plot2api_jax", "serve", "--port", "0", *map(str, options)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as process:
            try:
                ready = process.stdout.readline()
                assert ready.startswith("Ready at "), process.stderr.read()
                yield process, ready.split()[2]
            finally:
                process.kill()

    return start


# Playwright keeps an event loop running in this thread, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        rule = f"--host-resolver-rules=MAP {ELSEWHERE} 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[rule, "--no-proxy-server"])


class Visit:
    """A page, and what a user does on it. Points are fractions of the sheet."""

    def __init__(self, page):
        self.page = page

    def open(self, address):
        self.page.goto(address)
        self.page.wait_for_selector("body[data-ready]")
        return self

    def settle(self):
        self.page.wait_for_selector("body[data-ready] main[aria-busy=false]")

    def code(self):
        self.settle()
        return self.page.text_content("#code")

    def at(self, x, y):
        self.page.evaluate("scrollTo(0, 0)")
        box = self.page.locator("#sheet").bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drag(self, *points, release=True):
        (left, top), (right, bottom) = self.at(0, 0), self.at(1, 1)
        for index, (x, y) in enumerate(points):
            self.page.mouse.move(left + x * (right - left), top + y * (bottom - top))
            if index == 0:
                self.page.mouse.down()
        if release:
            self.page.mouse.up()

    def draw(self, strokes):
        """All at once, so that the server is not asked about each stroke."""
        self.page.locator("#sheet").evaluate(DRAW, [[list(point) for point in stroke] for stroke in strokes])
        self.settle()

    def show_bars(self):
        """A plain chart, so that a test of the page does not hang on how well a sketch is read."""
        self.show("bars.png", plain_bars())
        self.page.get_by_label("Pen", exact=True).check()

    def choose(self, name, content):
        self.page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})

    def show(self, name, content):
        self.choose(name, content)
        expect(self.page.locator("#file-name")).to_have_text(name)
        self.settle()

    def paste(self, text, into="body"):
        self.page.locator(into).evaluate(PASTE, text)

    def pixel(self, x, y, canvas="#ink"):
        read = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
        return self.page.locator(canvas).evaluate(read, [x, y])[: 4 if canvas == "#overlay" else 3]

    def chart(self):
        self.settle()
        return self.page.locator("#chart").evaluate("canvas => canvas.toDataURL()")

    def asking(self):
        """Waits for a request for names."""
        return self.page.expect_request(lambda request: "api/recommend" in request.url and "code=false" in request.url)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a script throws, the CSP blocks something, or another host is asked."""
    faults, pages = [], []

    def open_page(address, size=(1366, 650), **options):
        page = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options).new_page()
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        origin = address[: address.rindex("/")]
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        return Visit(page).open(address)

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def user(visit, server):
    return visit(server.url)
