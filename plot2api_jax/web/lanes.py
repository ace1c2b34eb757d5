"""Keeps work off the event loop, and quick work out of the queue behind slow work."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PIL import Image

from plot2api_jax.images import Box, read_image
from plot2api_jax.images.read import is_quick

# Files in the hands of decoding processes. Their threads only wait.
SLOW_FILES = 32


class Lane:
    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name)

    async def run[Result](self, work: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)


class Lanes:
    def __init__(self) -> None:
        # The model uses every core by itself; a second thread decodes the next picture meanwhile.
        self.names = Lane("names", 2)
        self.reading = Lane("reading", 2)
        # matplotlib's settings are global, so it draws one chart at a time.
        self.charts = Lane("charts", 1)
        self.waiting = Lane("waiting", SLOW_FILES)
        self._slow_files = asyncio.Semaphore(SLOW_FILES)

    async def on_picture[Result](
        self, lane: Lane, work: Callable[[Image.Image], Result], file: bytes, page: int, crop: Box | None
    ) -> Result:
        """Runs `work` in the lane, on the file's picture. A file that may be slow enters it only once it is decoded."""

        def read() -> Image.Image:
            return read_image(file, page=page, crop=crop)

        if page == 1 and await asyncio.to_thread(is_quick, file):
            return await lane.run(lambda: work(read()))
        async with self._slow_files:
            return await lane.run(work, await self.waiting.run(read))
