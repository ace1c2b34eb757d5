"""Decodes files in other processes, within limits, so that a crash or an endless file costs one error and no more."""

import atexit
import contextlib
import hashlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from plot2api_jax.errors import ImageError

# For one file. Processor time is the measure, so that a busy machine refuses the same files as an idle one.
CPU_SECONDS = 10.0
CLOCK_SECONDS = 60.0
MEMORY = 1_300_000_000
# Only one file at a time may use more than this, so several large ones do not add up.
SHARED_MEMORY = 300_000_000
# Files started at once, and processes kept for the next ones.
PLACES = 8
# After this many seconds a file gives up its place, and in a server, after as much processor time, its priority.
PROMPT = 0.5
# For this many seconds a file that was stopped is refused unread. Not for good, as a crash may have had another cause.
REMEMBERED = 300.0
_POLL = 0.02


class _Crowded(Exception):
    """The file needs more than its share of memory, which another has now."""


class _Stopped(ImageError):
    """The file cost its decoder's life, and would again."""


class _Worker:
    def __init__(self) -> None:
        # Not multiprocessing: its fork is unsafe beside JAX's threads, and its spawn runs the caller's script again.
        backstops = (str(int(1.2 * MEMORY)), str(CLOCK_SECONDS + 5))
        settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", "plot2api_jax.images.worker", *backstops],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        import psutil

        try:
            # On Windows a virtual environment's Python is a launcher, so the worker says which process it is.
            self._usage = psutil.Process(self._receive())
        except EOFError, pickle.UnpicklingError:
            self.close()
            raise ImageError(f"{sys.executable} could not start the process that decodes such files") from None
        self._overrun: Exception | None = None
        self._spent = False

    @property
    def reusable(self) -> bool:
        return not (self._spent or self._overrun) and self._process.poll() is None

    def run(self, job: tuple[Any, ...], polite: bool, give_way: Callable[[], None], grow: Callable[[], bool]) -> Any:
        """`grow` asks for more than a share of the memory."""
        _, _, kind, *_ = job
        self._exchange(kind)  # loads the decoder, which must not make an ordinary file look slow
        done = threading.Event()
        watch = threading.Thread(target=self._watch, args=(done, polite, give_way, grow), daemon=True)
        watch.start()
        try:
            return self._exchange(job)
        finally:
            done.set()
            watch.join()

    def _exchange(self, message: Any) -> Any:
        try:
            pickle.dump(message, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            return self._receive()
        except EOFError, OSError, pickle.UnpicklingError:
            crash = "the file stopped its decoder: it is damaged, refers to itself or needs too much memory"
            raise self._overrun or _Stopped(f"{crash}; save the figure as PNG") from None

    def _receive(self) -> Any:
        return pickle.load(self._process.stdout)

    def _watch(
        self, done: threading.Event, polite: bool, give_way: Callable[[], None], grow: Callable[[], bool]
    ) -> None:
        import psutil

        alone = False
        with contextlib.suppress(psutil.Error):  # it has ended, and `run` says so
            began, before = time.monotonic(), sum(self._usage.cpu_times()[:2])
            while not done.wait(_POLL):
                clock, cpu = time.monotonic() - began, sum(self._usage.cpu_times()[:2]) - before
                memory = self._usage.memory_info().rss
                alone = alone or (memory > SHARED_MEMORY and grow())
                if memory > (MEMORY if alone else SHARED_MEMORY):
                    self._overrun = _too_large() if alone else _Crowded()
                elif cpu > CPU_SECONDS:
                    self._overrun = _Stopped(_too_slow(CPU_SECONDS))
                elif clock > CLOCK_SECONDS:  # the machine may only be busy, so the file may be tried again
                    self._overrun = ImageError(_too_slow(CLOCK_SECONDS))
                if self._overrun:
                    return self._usage.kill()
                if clock > PROMPT:
                    give_way()
                if (alone or (polite and cpu > PROMPT)) and not self._spent:
                    self._spent = True  # it may keep its memory, and cannot get its priority back
                    if polite:
                        self._lower_priority()

    def _lower_priority(self) -> None:
        import psutil

        low = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", min(19, self._usage.nice() + 10))
        # On Linux each thread has a priority of its own, and the one that decodes is not the first.
        for task in [thread.id for thread in self._usage.threads()] if psutil.LINUX else [self._usage.pid]:
            with contextlib.suppress(psutil.Error):
                psutil.Process(task).nice(low)

    def close(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError), self._process:  # closes the pipes, and waits
            pass


_SIMPLER = "save the figure as a PNG of ordinary size"


def _too_slow(seconds: float) -> str:
    return f"the file takes more than {seconds:g} seconds to draw; {_SIMPLER}"


def _too_large() -> ImageError:
    return _Stopped(f"the file needs more than {MEMORY / 10**9:g} GB of memory to draw; {_SIMPLER}")


class _Pool:
    def __init__(self) -> None:
        self.polite = False
        self.forget()

    def forget(self) -> None:
        """Starts afresh, as a forked process must: the workers are its parent's."""
        self._idle: list[_Worker] = []
        self._places = threading.Semaphore(PLACES)
        self._large = threading.Lock()
        self._stopped: dict[tuple[Any, ...], tuple[float, str]] = {}

    def ask(self, job: str, data: bytes, *arguments: Any) -> Any:
        key = (job, hashlib.sha256(data).digest(), repr(arguments))
        until, refusal = self._stopped.get(key, (0, ""))
        if time.monotonic() >= until:
            try:
                return self._decode((job, data, *arguments))
            except _Stopped as error:
                now, refusal = time.monotonic(), str(error)
                recent = {old: entry for old, entry in self._stopped.copy().items() if entry[0] > now}
                self._stopped = recent | {key: (now + REMEMBERED, refusal)}
        raise ImageError(refusal)

    def _decode(self, job: tuple[Any, ...]) -> Any:
        with contextlib.ExitStack() as large:

            def grow() -> bool:
                if free := self._large.acquire(blocking=False):
                    large.callback(self._large.release)
                return free

            try:
                return self._run(job, grow)
            except _Crowded:
                with self._large:
                    return self._run(job, grow=lambda: True)

    def _run(self, job: tuple[Any, ...], grow: Callable[[], bool]) -> Any:
        with contextlib.ExitStack() as place:
            place.enter_context(self._places)
            worker = self._take()
            try:
                answer = worker.run(job, self.polite, place.close, grow)
            except BaseException:
                worker.close()
                raise
            if worker.reusable and len(self._idle) < PLACES:
                self._idle.append(worker)
            else:
                worker.close()
        if isinstance(answer, Exception):
            raise _too_large() if isinstance(answer, MemoryError) else answer
        return answer

    def _take(self) -> _Worker:
        with contextlib.suppress(IndexError):
            while not (worker := self._idle.pop()).reusable:
                worker.close()
            return worker
        return _Worker()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


_pool = _Pool()
atexit.register(_pool.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.forget)


def put_slow_files_last() -> None:
    """For a server. Elsewhere a low priority would only starve the user's own file on a busy machine."""
    _pool.polite = True


def ask(job: str, data: bytes, kind: str, *arguments: Any) -> Any:
    """Calls the function `job` of the format's decoder. Any thread may ask, and none waits for a slow file."""
    return _pool.ask(job, data, kind, *arguments)
