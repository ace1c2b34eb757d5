"""The process that decodes files for `workers`: a format and a job in, an answer out, until its input ends."""

import contextlib
import faulthandler
import importlib
import os
import pickle
import sys
import threading
from types import ModuleType
from typing import Any, BinaryIO

from plot2api_jax.errors import ImageError

_DECODERS = {"SVG": "vector.svg", "PDF": "vector.pdf"}


def main(memory: int, seconds: float) -> None:
    """The parent enforces the limits. These two are backstops, for a sudden allocation and for a parent that died."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    _restrict(memory)
    _send(answers, os.getpid())
    while jobs.peek(1):
        faulthandler.dump_traceback_later(seconds, exit=True)
        kind = pickle.load(jobs)
        decoder = importlib.import_module(f"plot2api_jax.images.{_DECODERS.get(kind, 'raster')}")
        _send(answers, None)  # from here on, the time is the file's
        _send(answers, _answer(decoder, *pickle.load(jobs)))
        faulthandler.cancel_dump_traceback_later()


def _answer(decoder: ModuleType, job: str, *arguments: Any) -> Any:
    try:
        return getattr(decoder, job)(*arguments)
    except ImageError as error:
        return ImageError(str(error))
    except MemoryError:
        return MemoryError()
    except Exception as error:
        return ImageError(f"the file is cut off or damaged ({' '.join(str(error).split())[:200]})")


def _send(pipe: BinaryIO, answer: Any) -> None:
    pickle.dump(answer, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _restrict(memory: int) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetErrorMode(3)  # a crash shows no dialog
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            with contextlib.suppress(ValueError):  # a lower limit already holds
                resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


if __name__ == "__main__":
    # The main thread's stack is too small for an SVG's deeply nested groups.
    threading.stack_size(64 << 20)
    thread = threading.Thread(target=main, args=(int(sys.argv[1]), float(sys.argv[2])))
    thread.start()
    thread.join()
