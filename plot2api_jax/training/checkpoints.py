"""The last and the best checkpoint, through Orbax."""

import shutil
from pathlib import Path
from typing import Any, Literal

import jax
import orbax.checkpoint as ocp

from plot2api_jax import storage
from plot2api_jax.errors import TrainingError
from plot2api_jax.training import hosts

Kind = Literal["last", "best"]
_CHECKSUM = "checksum"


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
            if hosts.leads():
                storage.write_whole(target / _CHECKSUM, _checksum(target))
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
            # Orbax checks its index, but not the values. A checkpoint from 0.1.0 has no checksum.
            if (path / _CHECKSUM).exists() and (path / _CHECKSUM).read_bytes() != _checksum(path).encode():
                raise ValueError("its checksum fails")
            return self._checkpointer.restore(path, ocp.args.StandardRestore(target))
        except Exception as error:  # Orbax passes on whatever TensorStore raises
            remedy = f"delete {self.folder} to train from the start"
            if kind == "last" and (best := self.step("best")):
                remedy = (
                    f"delete it and copy {self.folder}/best/{best} into {path.parent} to go on from there, or {remedy}"
                )
            place = path if self.step(kind) else path.parent
            raise TrainingError(
                f"the checkpoint {place} is missing or damaged ({str(error)[:80]!r}); {remedy}"
            ) from error

    def stopped(self, cause: str) -> TrainingError:
        step = self.step("last")
        kept = "no checkpoint was saved" if step is None else f"the last good checkpoint is {self.folder}/last/{step}"
        return TrainingError(f"{cause}; {kept}")


def _checksum(folder: Path) -> str:
    # Not what a file manager leaves there, such as .DS_Store.
    paths = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    return storage.checksum(path for path in paths if path.name != _CHECKSUM)
