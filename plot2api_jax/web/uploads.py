"""Takes uploads a few at a time, in memory only."""

import asyncio
import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from plot2api_jax.images import MAX_BYTES

Result = TypeVar("Result")

# Bodies in memory at once. Other clients wait with theirs unread, so memory does not grow with their number.
SLOTS = 4
# Pictures decoded at once. The model uses every core by itself; the second thread passes a slow file.
THREADS = 2
# Seconds of silence after which an upload gives up its slot.
PATIENCE = 20.0


class Uploads:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(SLOTS)
        self._threads = ThreadPoolExecutor(THREADS, "picture")

    async def handle(self, request: Request, work: Callable[[bytes], Result]) -> Result:
        """Runs `work` on the request's body, off the event loop."""
        _check_length(int(request.headers.get("content-length", 0)))
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise HTTPException(415, "send the file itself as the body, as curl --data-binary @FILE does")
        async with self._slots:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, await _read(request))


async def _read(request: Request) -> bytes:
    body, chunks = io.BytesIO(), request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks), PATIENCE):
            _check_length(body.tell() + len(chunk))
            body.write(chunk)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the upload stopped before its end", {"Connection": "close"}) from None
    return body.getvalue()


def _check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise HTTPException(413, f"the file is larger than {MAX_BYTES // 10**6} MB")
