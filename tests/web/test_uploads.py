import asyncio
import threading

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from plot2api_jax.web import uploads


class Client:
    """Counts the chunks that the server takes. After the last it ends the body, leaves, or says nothing."""

    def __init__(self, *chunks, length=None, then="end"):
        self.chunks, self.then, self.taken = chunks, then, 0
        headers = [] if length is None else [(b"content-length", str(length).encode())]
        self.request = Request({"type": "http", "headers": headers}, self.receive)

    async def receive(self):
        if self.taken < len(self.chunks):
            self.taken += 1
            return {"type": "http.request", "body": self.chunks[self.taken - 1], "more_body": True}
        if self.then == "stall":
            await asyncio.Event().wait()
        return {"type": "http.request" if self.then == "end" else "http.disconnect"}


def refusal(client):
    with pytest.raises(HTTPException) as caught:
        asyncio.run(uploads.Uploads().handle(client.request, len))
    return caught.value.status_code


def test_a_body_said_to_be_too_large_is_not_read():
    client = Client(b"a", length=uploads.MAX_BYTES + 1)
    assert (refusal(client), client.taken) == (413, 0)


def test_a_body_of_unknown_length_is_read_only_to_the_limit(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_BYTES", 10)
    client = Client(*[b"12345"] * 100)
    assert (refusal(client), client.taken) == (413, 3)
    assert asyncio.run(uploads.Uploads().handle(Client(b"12345", b"", b"67890").request, bytes)) == b"1234567890"


@pytest.mark.parametrize("then", ["stall", "leave"])
def test_broken_uploads_give_their_slots_back(monkeypatch, then):
    monkeypatch.setattr(uploads, "PATIENCE", 0.2)

    async def crowd():
        door, clients = uploads.Uploads(), [*(Client(b"a", then=then) for _ in range(uploads.SLOTS)), Client(b"abc")]
        return await asyncio.gather(*(door.handle(client.request, len) for client in clients), return_exceptions=True)

    *broken, last = asyncio.run(crowd())
    assert ({error.status_code for error in broken}, last) == ({408}, 3)


def test_waiting_clients_are_not_read():
    clients, release = [Client(bytes([number])) for number in range(16)], threading.Event()

    async def crowd():
        door = uploads.Uploads()
        answers = asyncio.gather(*(door.handle(c.request, lambda body: release.wait() and body[0]) for c in clients))
        for _ in range(100):
            await asyncio.sleep(0)
        held = sum(client.taken for client in clients)
        release.set()
        return held, await answers

    assert asyncio.run(crowd()) == (uploads.SLOTS, list(range(16)))
