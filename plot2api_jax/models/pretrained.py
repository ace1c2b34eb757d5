"""A backbone's weights: from a local folder, from the cache, or from the hub into the cache."""

import contextlib
import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from plot2api_jax import storage
from plot2api_jax.errors import BackboneError
from plot2api_jax.models.backbones import Backbone, hub_folder, layouts
from plot2api_jax.models.backbones.layouts import Arrays


def load_backbone(backbone: Backbone, blocks: int, image_size: int) -> Arrays:
    """The parameters of `ViT(backbone.architecture, blocks, image_size)`, by path."""
    shape = backbone.architecture
    parts = layouts.part_names(blocks)
    arrays: Arrays = {}
    if backbone.revision is None:
        checkpoint = open_safetensors(Path(backbone.id) / "model.safetensors")
        plan = layouts.plan(shape, checkpoint.keys())
        for part in parts:
            arrays |= layouts.convert(plan[part], checkpoint.get_tensor)
        found = (*arrays["patches/kernel"].shape, len(arrays["block_0/mlp_in/bias"]))
        if found != (3 * shape.patch**2, shape.width, shape.mlp_width):
            raise BackboneError(f"the checkpoint in {backbone.id} does not fit the sizes in its config.json")
    else:
        for path in _cached_parts(backbone, parts):
            checkpoint = open_safetensors(path)
            arrays |= {key: checkpoint.get_tensor(key) for key in checkpoint.keys()}  # noqa: SIM118
    arrays["positions"] = layouts.resize_positions(arrays["positions"], shape.prefix_tokens, image_size // shape.patch)
    return {path: array for path, array in arrays.items() if blocks == shape.depth or "final_norm" not in path}


def fingerprint(arrays: Arrays) -> str:
    """Tells backbones apart by an even sample of every matrix and vector, whatever the input size."""
    digest = hashlib.sha256()
    for path in sorted(set(arrays) - {"positions"}):
        digest.update(arrays[path].ravel()[:: max(1, arrays[path].size // 251)].tobytes())
    return digest.hexdigest()[:16]


def open_safetensors(path: Path) -> Any:
    try:
        return safetensors.safe_open(path, "numpy")
    except (OSError, safetensors.SafetensorError) as error:
        raise BackboneError(f"{path} is missing, cut off or damaged ({error})") from None


def _is_whole(path: Path) -> bool:
    """A part has its checksum beside it, and is read through only when its size or times differ from those noted."""
    try:
        noted = _note(path).read_text("ascii", errors="replace").split() if _note(path).exists() else []
        if noted[1:] == [_stamp(path)]:
            return True
        found = storage.checksum([path])
        if not (noted[0] == found if len(noted) == 2 else _looks_whole(path)):
            return False
    except OSError, BackboneError:
        return False
    with contextlib.suppress(OSError):  # a read-only cache
        storage.write_whole(_note(path), f"{found} {_stamp(path)}\n")
    return True


def _looks_whole(path: Path) -> bool:
    """For a part without a checksum: trained weights are finite, and no matrix has a disk block of zeros."""
    checkpoint = open_safetensors(path)
    arrays = ((key, checkpoint.get_tensor(key)) for key in checkpoint.keys())  # noqa: SIM118
    return all(np.isfinite(a).all() and not ("kernel" in key and bytes(4096) in a.tobytes()) for key, a in arrays)


def _note(path: Path) -> Path:
    return path.with_suffix(".checksum")


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _cached_parts(backbone: Backbone, parts: list[str]) -> list[Path]:
    folder = hub_folder(backbone.id, str(backbone.revision))
    paths = {part: folder / f"{part}.safetensors" for part in parts}
    if not all(map(_is_whole, paths.values())):
        with storage.locked(folder, wait=True):
            # Another process may have fetched them during the wait.
            if missing := {part: path for part, path in paths.items() if not _is_whole(path)}:
                _fill(backbone, missing)
    return list(paths.values())


def _fill(backbone: Backbone, missing: dict[str, Path]) -> None:
    """Converts the missing parts from a whole checkpoint on this machine, or else fetches just those."""
    from tqdm import tqdm

    from plot2api_jax.models import download

    def save(part: str, sources: dict[str, list[str]], checkpoint: Any) -> None:
        storage.write_whole(missing[part], safetensors.numpy.save(layouts.convert(sources, checkpoint.get_tensor)))
        storage.write_whole(_note(missing[part]), f"{storage.checksum([missing[part]])} {_stamp(missing[part])}\n")

    file = download.HubFile(backbone.id, str(backbone.revision))
    if not file.find():
        with (
            contextlib.suppress(download.RangesRefusedError),
            tqdm(desc=f"Downloading {backbone.id}", unit="B", unit_scale=True, delay=0.2) as progress,
        ):
            remote = download.RemoteCheckpoint(file, progress)
            plan = layouts.plan(backbone.architecture, remote.keys())
            keys = {part: [key for joined in plan[part].values() for key in joined] for part in missing}
            progress.total = progress.n + sum(map(remote.size, keys.values()))
            for part in missing:
                remote.prefetch(keys[part])
                save(part, plan[part], remote)
            return
    checkpoint = open_safetensors(file.fetch())
    plan = layouts.plan(backbone.architecture, checkpoint.keys())
    for part in missing:
        save(part, plan[part], checkpoint)
