"""The last and the best checkpoint, through Orbax."""

import shutil
from pathlib import Path
from typing import Any, Literal

import jax
import orbax.checkpoint as ocp

from plot2api_jax.errors import TrainingError
from plot2api_jax.training import hosts

Kind = Literal["last", "best"]


def write_failure(error: Exception) -> str:
    full = "No space left" in str(error) or "quota exceeded" in str(error)
    return "the disk is full" if full else f"a file cannot be read or written ({str(error).splitlines()[0][:200]})"


class Checkpoints:
    """`KIND/STEP/` folders. Orbax renames a folder into place when it is whole; only then do older ones go."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._checkpointer = ocp.Checkpointer(ocp.StandardCheckpointHandler())

    def step(self, kind: Kind) -> int | None:
        return max((int(path.name) for path in self.folder.glob(f"{kind}/*") if path.name.isdigit()), default=None)

    def save(self, kind: Kind, step: int, state: Any) -> None:
        # A run killed between saving the best and the last comes by the same step again.
        if step <= (self.step(kind) or -1):
            return
        target = self.folder / kind / str(step)
        try:
            self._checkpointer.save(target, state)
        except (OSError, ValueError) as error:  # TensorStore reports a full disk as a ValueError
            raise self.stopped(f"{write_failure(error)} at step {step}") from error
        for path in target.parent.iterdir() if hosts.leads() else ():
            if path != target:
                shutil.rmtree(path, ignore_errors=True)

    def restore(self, kind: Kind, like: Any, shardings: Any) -> Any:
        """Restores into abstract arrays, so that a wrong shape fails and any number of devices will do."""
        path = self.folder / kind / str(self.step(kind))
        target = jax.tree.map(
            lambda leaf, at: jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=at), like, shardings
        )
        try:
            return self._checkpointer.restore(path, ocp.args.StandardRestore(target))
        except Exception as error:  # Orbax passes on whatever TensorStore raises
            raise TrainingError(f"the checkpoint {path} is missing or damaged ({str(error)[:120]!r})") from error

    def stopped(self, cause: str) -> TrainingError:
        step = self.step("last")
        kept = "no checkpoint was saved" if step is None else f"the last good checkpoint is {self.folder}/last/{step}"
        return TrainingError(f"{cause}; {kept}")
