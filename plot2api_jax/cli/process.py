"""Settings of the whole process, which suit a command but would be rude of a library."""

import contextlib
import ctypes
import gc
import os
import sys
from collections.abc import Iterator

_M_ARENA_MAX = -8


@contextlib.contextmanager
def loading_models(shipped: bool) -> Iterator[None]:
    """Makes a command that answers pictures start sooner, and stay smaller.

    `shipped` says that it is about to load a shipped adapter in 8 bits.
    """
    # Pydantic would search every installed package for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # glibc gives each thread a heap, which then keeps the memory of the largest picture that the thread has seen.
    if sys.platform == "linux" and "MALLOC_ARENA_MAX" not in os.environ:
        with contextlib.suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # What loading makes stays to the end, so the collector need not search it, now or at exit.
    gc.disable()
    interval = sys.getswitchinterval()
    try:
        if shipped:
            from plot2api_jax.runtime import preload

            sys.setswitchinterval(5e-5)  # or its checksum would wait 5 ms for the interpreter after every chunk
            preload("backbone")
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.freeze()
        gc.enable()
