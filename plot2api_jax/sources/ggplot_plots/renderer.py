"""One long-lived R process, because loading ggplot2 takes as long as drawing twenty plots."""

import atexit
import contextlib
import os
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
from PIL import Image

from plot2api_jax.errors import MissingProgramError, Plot2ApiError
from plot2api_jax.sources.drawing import Drawing, Shape

SERVER = Path(__file__).parent / "r" / "server.R"
INSTALL = (
    "sudo apt install r-base-core r-cran-ggplot2 r-cran-ragg r-cran-hexbin r-cran-maps r-cran-mass "
    "r-cran-patchwork r-cran-quantreg r-cran-sf fonts-liberation"
)
ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "TZ": "UTC",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # ggplot2 makes many short-lived closures: compiling them and collecting a small heap both waste time.
    "R_ENABLE_JIT": "0",
    "R_NSIZE": "5M",
    "R_VSIZE": "128M",
}


class RendererError(Plot2ApiError):
    """The R process stopped, or said something unexpected."""


class RejectedPlotError(RendererError):
    """R raised an error or a warning, so some layer may be missing from the picture."""


class Renderer:
    """Talks to `server.R`, which exits when its input closes and so cannot outlive this process."""

    server = SERVER

    def __init__(self) -> None:
        program = shutil.which("Rscript")
        if program is None:
            raise MissingProgramError(f"ggplot2 plots need R, and Rscript was not found. On Debian: {INSTALL}")
        self._lock = threading.Lock()
        self._process = subprocess.Popen(
            [program, "--no-init-file", str(self.server), str(self.server.parent)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ENVIRONMENT,
            encoding="utf-8",
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        status, *fields = self._exchange(None)
        if status == "missing":
            self.close()
            raise MissingProgramError(f"ggplot2 plots need the R packages {', '.join(fields)}. On Debian: {INSTALL}")
        self.weights = {name: float(weight) for name, weight in (field.split("=") for field in fields)}

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def render(self, recipe: str, seed: int, *, shapes: bool = False) -> Drawing:
        """Draws one recipe at full size."""
        with self._lock:
            status, *fields = self._exchange(f"{recipe} {seed} {shapes}\n")
            if status == "rejected":
                raise RejectedPlotError(" ".join(fields))
            path, *labels = fields
            lines = Path(f"{path}.shapes").read_text().splitlines() if shapes else []
            with Image.open(path) as image:
                return Drawing(image.convert("RGB"), tuple(sorted(labels)), tuple(map(_shape, lines)))

    def close(self) -> None:
        """Lets R exit by itself, so that it removes its temporary folder."""
        if self.running:
            with contextlib.suppress(OSError, ValueError):
                self._process.communicate()

    def _exchange(self, request: str | None) -> list[str]:
        assert self._process.stdin and self._process.stdout
        try:
            if request:
                with contextlib.suppress(BrokenPipeError):  # The empty reply below reports it.
                    self._process.stdin.write(request)
                    self._process.stdin.flush()
            reply = self._process.stdout.readline().rstrip("\n").split("\t")
            if reply[0] not in ("ready", "missing", "drawn", "rejected"):
                raise RendererError(f"R stopped drawing: {' '.join(reply) or 'its process ended'}")
        except BaseException:
            # An unread reply would be taken for the answer to the next request.
            self.close()
            raise
        return reply


def _shape(line: str) -> Shape:
    part, width, *numbers = line.split()
    return Shape(part, np.array(numbers, float).reshape(-1, 2), float(width))


_renderers: dict[int, Renderer] = {}


def shared_renderer() -> Renderer:
    """This process's renderer. A forked child starts its own instead of talking over its parent's pipes."""
    renderer = _renderers.get(os.getpid())
    if renderer is None or not renderer.running:
        renderer = _renderers[os.getpid()] = Renderer()
    return renderer


@atexit.register
def _close_shared_renderer() -> None:
    if renderer := _renderers.get(os.getpid()):
        renderer.close()
