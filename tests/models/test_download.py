"""Downloads, against a hub of our own on the loopback interface."""

import dataclasses
import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub.constants
import numpy as np
import pytest
import safetensors.numpy

from plot2api_jax.errors import BackboneError
from plot2api_jax.models.backbones import find_backbone, hub_folder
from plot2api_jax.models.pretrained import load_backbone

REVISION = "a" * 40


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.start()

    def do_GET(self):
        body, hub = self.start(), self.server
        if hub.sent + len(body) > hub.cut_after:
            body = body[: len(body) // 2]
        hub.sent += len(body)
        self.wfile.write(body)

    def start(self):
        hub, body = self.server, self.server.content
        asked = hub.ranges and re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if asked:
            body = body[int(asked[1]) : int(asked[2]) + 1]
        found = self.path == f"/tiny/vit/resolve/{REVISION}/model.safetensors"
        if found:
            hub.tokens.add(self.headers.get("Authorization"))
            hub.busy = max(hub.busy - 1, 0)
        else:
            body = b""
        self.send_response(429 if hub.busy % 2 else hub.status or (404 if not found else 206 if asked else 200))
        if hub.says_length:
            self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", hashlib.sha256(hub.content).hexdigest())
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tiny_backbone, tmp_path, monkeypatch):
    arrays = safetensors.numpy.load_file(tiny_backbone / "model.safetensors")
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.content = safetensors.numpy.save(arrays | {"text_model.words": np.ones(100_000, np.float32)})
    server.sizes = {key: array.nbytes for key, array in arrays.items()}
    server.sent, server.cut_after, server.status, server.ranges, server.says_length = 0, np.inf, None, True, True
    server.tokens, server.busy = set(), 0
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    endpoint, constants = f"http://127.0.0.1:{server.server_port}", huggingface_hub.constants
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", endpoint + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.delenv("HF_TOKEN", raising=False)
    monkeypatch.setenv("PLOT2API_CACHE", str(tmp_path / "cache"))
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def load(tiny_backbone):
    """Loads from the hub, and compares with the same weights from their folder."""
    local = find_backbone(str(tiny_backbone))

    def check(blocks=2):
        arrays = load_backbone(dataclasses.replace(local, id="tiny/vit", revision=REVISION), blocks, 32)
        np.testing.assert_equal(arrays, load_backbone(local, blocks, 32))

    return check


def test_only_the_needed_tensors_are_fetched_and_only_once(hub, load):
    header = 8 + int.from_bytes(hub.content[:8], "little")
    last_block = sum(size for key, size in hub.sizes.items() if ".layer.1." in key)
    load(blocks=1)
    assert hub.sent == header + sum(hub.sizes.values()) - last_block
    hub.sent = 0
    load(blocks=2)
    load(blocks=2)
    assert hub.sent == header + last_block


@pytest.mark.parametrize("says_length", [True, False])
def test_a_cut_download_is_never_taken_for_whole(says_length, hub, load):
    hub.cut_after, hub.says_length = 130_000, says_length
    with pytest.raises(BackboneError, match="could not be downloaded"):
        load()
    assert [path.name for path in hub_folder("tiny/vit", REVISION).glob("*.safetensors")] == ["ends.safetensors"]
    hub.cut_after, hub.sent = np.inf, 0
    load()
    assert hub.sent < sum(hub.sizes.values())


@pytest.mark.parametrize("has_checksum", [True, False])
@pytest.mark.parametrize("damage", [lambda old: old[:-100], lambda old: old[:-30000] + bytes(30000)])
def test_a_damaged_part_of_the_cache_is_fetched_again(hub, load, damage, has_checksum):
    load()
    part = hub_folder("tiny/vit", REVISION) / "block_0.safetensors"
    if not has_checksum:
        part.with_suffix(".checksum").unlink()
    part.write_bytes(damage(part.read_bytes()))
    load()


def test_whole_parts_are_not_fetched_again_and_are_read_through_only_once(hub, load, monkeypatch):
    load()
    folder, hub.sent = hub_folder("tiny/vit", REVISION), 0
    (folder / "ends.checksum").unlink()
    (folder / "block_0.safetensors").touch()
    load()
    monkeypatch.delattr("plot2api_jax.storage.checksum")
    load()
    assert hub.sent == 0


def test_the_users_token_is_sent_and_a_busy_hub_is_asked_again(hub, load, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made_up")
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    hub.busy = 6
    load()
    assert hub.tokens == {"Bearer made_up"} and not hub.busy


def test_a_server_without_ranges_sends_the_whole_file(hub, load):
    hub.ranges = False
    load()
    assert hub.sent >= len(hub.content)


@pytest.mark.parametrize("fault", ["offline mode", "refused"])
def test_without_the_hub_one_line_says_what_to_fetch_and_where_to_put_it(fault, hub, load, monkeypatch):
    hub.status = 403
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", fault == "offline mode")
    with pytest.raises(BackboneError) as caught:
        load()
    url, target = re.fullmatch(r".*fetch (\S+) and save it as (.+)", str(caught.value)).groups()
    assert url.endswith(f"/tiny/vit/resolve/{REVISION}/model.safetensors")
    assert (not hub.tokens) == (fault == "offline mode")  # noted before the answer, as `sent` is not
    Path(target).write_bytes(hub.content)
    load()
