import asyncio

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from plot2api_jax.web import uploads


class Client:
    """Counts the chunks that the server takes. After the last it ends the body, leaves, stalls or trickles."""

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
        if self.then == "trickle":
            return await asyncio.sleep(0.01, {"type": "http.request", "body": b".", "more_body": True})
        return {"type": "http.request" if self.then == "end" else "http.disconnect"}

    async def send(self, door, *most, hold=None):
        async with door.body(self.request, *most) as body:
            if hold:
                await hold.wait()
            return body


def refusal(client, *most):
    with pytest.raises(HTTPException) as caught:
        asyncio.run(client.send(uploads.Uploads(), *most))
    return caught.value.status_code


async def settle():
    for _ in range(200):
        await asyncio.sleep(0)


def test_a_body_said_to_be_too_large_is_not_read():
    client = Client(b"a", length=uploads.MAX_BYTES + 1)
    assert (refusal(client), client.taken) == (413, 0)


def test_a_body_of_unknown_length_is_read_only_to_the_limit():
    client = Client(*[b"12345"] * 100)
    assert (refusal(client, 10), client.taken) == (413, 3)
    assert asyncio.run(Client(b"12345", b"", b"67890").send(uploads.Uploads(), 10)) == b"1234567890"


@pytest.mark.parametrize("then", ["stall", "leave", "trickle"])
def test_an_upload_that_does_not_get_on_is_dropped(monkeypatch, then):
    monkeypatch.setattr(uploads, "PATIENCE", 0.1)
    assert refusal(Client(b"a", then=then)) == 408


def test_slow_uploads_hold_up_no_other_however_large():
    large = bytes(2 * uploads.ALLOWANCE)

    async def crowd():
        door = uploads.Uploads()
        slow = [asyncio.create_task(Client(large, length=10**8, then="stall").send(door)) for _ in range(16)]
        await settle()
        return await Client(large, b"end").send(door), any(task.done() for task in slow)

    assert asyncio.run(crowd()) == (large + b"end", False)


def test_past_the_budget_large_uploads_wait_unread_and_small_ones_pass(monkeypatch):
    monkeypatch.setattr(uploads, "ALLOWANCE", 2)
    monkeypatch.setattr(uploads, "BUDGET", 20)
    clients = [Client(*[bytes([number])] * 10) for number in range(16)]

    async def crowd():
        door, hold = uploads.Uploads(), asyncio.Event()
        bodies = asyncio.gather(*(client.send(door, hold=hold) for client in clients))
        await settle()
        assert sum(client.taken for client in clients) <= 20 + 10 + 16 * 3
        assert await Client(b"ab").send(door) == b"ab"
        hold.set()
        assert await bodies == [bytes([number]) * 10 for number in range(16)]
        return door._held

    assert asyncio.run(crowd()) == 0
