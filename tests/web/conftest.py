import contextlib
import copy
import dataclasses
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
from playwright.sync_api import expect, sync_playwright

from plot2api_jax import Recommender
from plot2api_jax.web.app import create_app
from plot2api_jax.web.listener import listen, page_url

# Waits end as soon as their condition holds, so this only matters on a busy machine.
PATIENCE_MS = 60_000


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


@pytest.fixture(scope="module")
def url(app):
    with listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(app(), log_level="warning", ws="none", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],))
        address = page_url(listener)
        thread.start()
        yield address
        server.should_exit = True
        thread.join()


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
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if a script throws, the CSP blocks something, or another host is asked."""
    faults, pages = [], []

    def open_page(address, **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        origin = address[: address.rindex("/")]
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="session")
def drag():
    def with_mouse(page, *points):
        """Points are fractions of the sheet."""
        page.evaluate("scrollTo(0, 0)")
        box = page.locator("#sheet").bounding_box()
        for index, (x, y) in enumerate(points):
            page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
            if index == 0:
                page.mouse.down()
        page.mouse.up()

    return with_mouse
