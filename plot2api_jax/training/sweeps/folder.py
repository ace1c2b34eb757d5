"""A sweep's folder: the runs' workdirs, and the table made from them."""

from pathlib import Path

from plot2api_jax import storage
from plot2api_jax.errors import StorageError
from plot2api_jax.images import visible
from plot2api_jax.training.keeping import write_results
from plot2api_jax.training.sweeps.plot import plot
from plot2api_jax.training.sweeps.table import Table


def claim(folder: Path, title: str) -> None:
    """Takes no lock: several machines may share the folder, and each run locks its own workdir."""
    marker = folder / "sweep.txt"
    if marker.is_file():
        if (found := marker.read_text("utf-8", "replace")) != title:
            raise StorageError(f"{folder} holds another sweep ({found}); use a new --workdir")
    elif folder.is_file() or (
        folder.exists() and any(path.name not in ("runs", marker.name) for path in visible(folder))
    ):
        raise StorageError(f"{folder} holds other files and is not a sweep's; use a new --workdir")
    else:
        storage.write_whole(marker, title)


def write_table(folder: Path, table: Table, force: bool) -> None:
    write_results(
        folder, "sweep", {"table.md": table.markdown(), "table.csv": table.csv(), "plot.png": plot(table)}, force
    )
