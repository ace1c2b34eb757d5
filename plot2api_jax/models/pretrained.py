"""A backbone's weights: from a local folder, from the cache, or from the hub into the cache."""

import hashlib
from pathlib import Path
from typing import Any

import safetensors
import safetensors.numpy

from plot2api_jax import storage
from plot2api_jax.errors import BackboneError
from plot2api_jax.models import layouts
from plot2api_jax.models.backbones import Backbone
from plot2api_jax.models.layouts import Arrays


def load_backbone(backbone: Backbone, blocks: int, image_size: int) -> Arrays:
    """The parameters of `ViT(backbone.architecture, blocks, image_size)`, by path."""
    shape = backbone.architecture
    parts = layouts.part_names(blocks)
    arrays: Arrays = {}
    if backbone.revision is None:
        checkpoint = _open(Path(backbone.id) / "model.safetensors")
        plan = layouts.plan(shape, checkpoint.keys())
        for part in parts:
            arrays |= layouts.convert(plan[part], checkpoint.get_tensor)
    else:
        for path in _cached_parts(backbone, parts):
            checkpoint = _open(path)
            arrays |= {key: checkpoint.get_tensor(key) for key in checkpoint.keys()}  # noqa: SIM118
    arrays["positions"] = layouts.resize_positions(arrays["positions"], shape.prefix_tokens, image_size // shape.patch)
    return {path: array for path, array in arrays.items() if blocks == shape.depth or "final_norm" not in path}


def fingerprint(arrays: Arrays) -> str:
    """Tells backbones apart by an even sample of every matrix and vector, whatever the input size."""
    digest = hashlib.sha256()
    for path in sorted(set(arrays) - {"positions"}):
        digest.update(arrays[path].ravel()[:: max(1, arrays[path].size // 251)].tobytes())
    return digest.hexdigest()[:16]


def _open(path: Path) -> Any:
    try:
        return safetensors.safe_open(path, "numpy")
    except (OSError, safetensors.SafetensorError) as error:
        raise BackboneError(f"{path} is missing, cut off or damaged ({error})") from None


def _is_whole(path: Path) -> bool:
    try:
        _open(path)
    except BackboneError:
        return False
    return True


def _cached_parts(backbone: Backbone, parts: list[str]) -> list[Path]:
    folder = storage.cache_dir("backbones", backbone.id.replace("/", "--"), str(backbone.revision))
    paths = {part: folder / f"{part}.safetensors" for part in parts}
    if not all(map(_is_whole, paths.values())):
        with storage.locked(folder, wait=True):
            _fill(backbone, folder, {part: path for part, path in paths.items() if not _is_whole(path)})
    return list(paths.values())


def _fill(backbone: Backbone, folder: Path, missing: dict[str, Path]) -> None:
    """Converts the missing parts from a whole checkpoint on this machine, or else fetches just those."""
    import huggingface_hub
    from tqdm import tqdm

    from plot2api_jax.models import download

    def save(part: str, sources: dict[str, list[str]], checkpoint: Any) -> None:
        storage.write_whole(missing[part], safetensors.numpy.save(layouts.convert(sources, checkpoint.get_tensor)))

    by_hand = folder / download.WEIGHTS
    whole = huggingface_hub.try_to_load_from_cache(backbone.id, download.WEIGHTS, revision=backbone.revision)
    whole = str(by_hand) if by_hand.exists() else whole
    try:
        if missing and not isinstance(whole, str):
            try:
                with tqdm(desc=f"Downloading {backbone.id}", unit="B", unit_scale=True, delay=0.2) as progress:
                    remote = download.RemoteCheckpoint(backbone, progress)
                    plan = layouts.plan(backbone.architecture, remote.keys())
                    keys = {part: [key for joined in plan[part].values() for key in joined] for part in missing}
                    progress.total = progress.n + sum(map(remote.size, keys.values()))
                    for part in missing:
                        remote.prefetch(keys[part])
                        save(part, plan[part], remote)
            except download.RangesRefusedError:
                whole = huggingface_hub.hf_hub_download(backbone.id, download.WEIGHTS, revision=backbone.revision)
    except Exception as error:  # the hub client's HTTP library, and so its error types, differ between versions
        url = huggingface_hub.hf_hub_url(backbone.id, download.WEIGHTS, revision=backbone.revision)
        reason = (str(error) or type(error).__name__).splitlines()[0]
        raise BackboneError(
            f"the backbone could not be downloaded ({reason}); try again, or fetch {url} and save it as {by_hand}"
        ) from error
    if isinstance(whole, str):
        checkpoint = _open(Path(whole))
        plan = layouts.plan(backbone.architecture, checkpoint.keys())
        for part in missing:
            save(part, plan[part], checkpoint)
