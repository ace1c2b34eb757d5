"""The main path in Debian's Firefox. Playwright needs a build of its own, so this speaks WebDriver BiDi itself."""

import itertools
import json
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

SETTLED = "document.querySelector('body[data-ready] main[aria-busy=false]')"
INK = "ink.getContext('2d').getImageData(ink.width / 2, ink.height / 2, 1, 1).data[0]"
PASTE = """{
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "fruit\\tsold\\nApples\\t3\\nPears\\t6\\n");
    document.body.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
}"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(timeout=120))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, expression):
        answer = self.send(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def value(self, expression):
        return json.loads(self.evaluate(f"JSON.stringify({expression})")["value"])

    def wait(self, condition="true"):
        deadline = time.monotonic() + 120
        while not self.value(f"Boolean({SETTLED} && {condition})"):
            assert time.monotonic() < deadline, (condition, self.errors, self.value("news.innerText"))
            time.sleep(0.2)

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")
        self.wait()

    def drag(self, selector, *points):
        """With the mouse, through fractions of an element; by default a click in its middle."""
        node = f"document.querySelector('{selector}')"
        box = self.value(f"({node}.scrollIntoView({{ block: 'center' }}), {node}.getBoundingClientRect())")
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + x * box["width"]), "y": round(box["y"] + y * box["height"])}
            for x, y in points or [(0.5, 0.5)]
        )
        self.act("pointer", [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}])

    def type(self, text):
        self.act("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def act(self, kind, actions):
        self.send(
            "input.performActions", context=self.context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("firefox-esr is not on PATH")
    command = [program, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None, open_timeout=120, ping_interval=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_draw_open_edit_paste_switch_copy_and_reload(firefox, server, bars_file):
    firefox.visit(server.url)
    firefox.drag("#sheet", (0.2, 0.5), (0.5, 0.5), (0.8, 0.5))
    firefox.wait("verdict.textContent")
    firefox.visit(server.url)
    assert firefox.value(INK) < 100

    chooser = {"sharedId": firefox.evaluate("document.getElementById('file')")["sharedId"]}
    firefox.send("input.setFiles", context=firefox.context, element=chooser, files=[str(bars_file)])
    firefox.wait("verdict.textContent.includes('Axes.bar') && code.textContent.includes('Juice') && !chart.hidden")
    before = firefox.value("chart.toDataURL()")
    firefox.evaluate(PASTE)
    firefox.wait("code.textContent.includes('[3, 6]')")
    firefox.drag("#cell-0-2-1", (0.9, 0.5))
    firefox.type("5")
    firefox.wait("code.textContent.includes('[3, 65]')")
    assert firefox.value("chart.toDataURL()") != before

    firefox.drag("#where-bar")
    firefox.wait("tip.textContent.includes('The bright parts')")
    firefox.drag("#library-ggplot2")
    firefox.wait("code.textContent.includes('library(ggplot2)')")
    firefox.drag("#copy")
    firefox.wait("document.getElementById('copy').dataset.label")
    script = firefox.value("code.textContent")
    firefox.visit(server.url)
    assert (firefox.value("code.textContent"), "65" in script, firefox.errors) == (script, True, [])
