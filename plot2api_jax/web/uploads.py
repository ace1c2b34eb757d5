"""Takes uploads in memory only. They are rationed by the bytes that have come, so a slow one holds nothing back."""

import asyncio
import contextlib
import io
from collections.abc import AsyncIterator

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from plot2api_jax.images import MAX_BYTES

# Each upload may hold this much without asking.
ALLOWANCE = 2_000_000
# Once all hold this much together, the larger ones go on one at a time, and the rest wait unread.
BUDGET = 300_000_000
# An upload is dropped unless it brings this many bytes, or its end, in each spell of this many seconds.
LEAST_BYTES, PATIENCE = 20_000, 20.0


class Uploads:
    def __init__(self) -> None:
        self._held = 0
        self._overdraft = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def body(self, request: Request, most: int = MAX_BYTES) -> AsyncIterator[bytes]:
        """The request's body, which counts against the budget until the block ends."""
        _check_length(int(request.headers.get("content-length", 0)), most)
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise HTTPException(415, "send the file itself as the body, as curl --data-binary @FILE does")
        async with contextlib.AsyncExitStack() as cleanup:
            body, overdrawn = io.BytesIO(), False
            cleanup.callback(lambda: self._count(-body.tell()))
            async for chunk in _chunks(request):
                _check_length(body.tell() + len(chunk), most)
                self._count(body.write(chunk))
                if not overdrawn and body.tell() > ALLOWANCE and self._held > BUDGET:
                    await cleanup.enter_async_context(self._overdraft)
                    overdrawn = True
            yield body.getvalue()

    def _count(self, length: int) -> None:
        self._held += length


async def _chunks(request: Request) -> AsyncIterator[bytes]:
    """Only the time spent waiting for the client counts against it."""
    chunks, clock = request.stream(), asyncio.get_running_loop().time
    due, left = LEAST_BYTES, PATIENCE
    while True:
        began = clock()
        try:
            chunk = await asyncio.wait_for(anext(chunks), left)
        except TimeoutError, ClientDisconnect:
            raise HTTPException(408, "the upload stopped before its end", {"Connection": "close"}) from None
        if not chunk:
            return
        due, left = (LEAST_BYTES, PATIENCE) if len(chunk) >= due else (due - len(chunk), left - (clock() - began))
        yield chunk


def _check_length(length: int, most: int) -> None:
    if length > most:
        raise HTTPException(413, f"the file is larger than {most // 10**6} MB")
