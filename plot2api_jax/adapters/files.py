"""An adapter on disk: safetensors, a JSON config and a card. `docs/formats.md` describes them."""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from plot2api_jax import storage
from plot2api_jax.adapters.adapter import Adapter, Calibration
from plot2api_jax.catalogue import LANGUAGES, Catalogue, load_catalogue
from plot2api_jax.errors import AdapterError, BackboneError, CatalogueError, ConfigError, StorageError
from plot2api_jax.models.backbones import find_backbone
from plot2api_jax.models.spec import ModelSpec

FORMAT_VERSION = 1
CONFIG, WEIGHTS, CARD, CATALOGUE = "adapter_config.json", "adapter_model.safetensors", "README.md", "catalogue"
_PREPROCESSING = ("image_size", "trim", "mean", "std")


def shipped_adapter(language: str) -> Path:
    if language not in LANGUAGES:
        raise ConfigError(f"the language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    return Path(__file__).parent / language


def find_adapter(source: str | Path) -> Path:
    """The folder of an adapter named by its folder, its workdir, a shipped language or a hub id."""
    path = Path(source).expanduser()
    for folder in (path, path / "adapter"):
        if (folder / CONFIG).is_file():
            return folder
    if source in LANGUAGES:
        return shipped_adapter(str(source))
    # A mistyped local path is not sent to the hub.
    if isinstance(source, str) and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source) and not path.parent.exists():
        return _download(source)
    raise AdapterError(f"there is no adapter at {source}: {CONFIG} is missing")


def _download(repo: str) -> Path:
    import huggingface_hub

    try:
        return Path(huggingface_hub.snapshot_download(repo, allow_patterns=[CONFIG, WEIGHTS, CARD, f"{CATALOGUE}/*"]))
    except Exception as error:  # the hub client's HTTP library, and so its error types, differ between versions
        reason = (str(error) or type(error).__name__).splitlines()[0]
        raise AdapterError(f"{repo} is not a folder here, and the hub did not serve it ({reason})") from error


def load_adapter(folder: Path, backbone: str | None = None) -> Adapter:
    """`backbone` names another place for the same backbone, such as a local copy."""
    try:
        config = json.loads((folder / CONFIG).read_bytes())
        if (version := config.get("format_version")) != FORMAT_VERSION:
            raise AdapterError(f"{folder} has adapter format {version!r}, and this release reads {FORMAT_VERSION}")
        return _from_config(config, folder, backbone)
    except (CatalogueError, ConfigError) as error:
        raise AdapterError(f"the adapter at {folder} cannot be used: {error}") from None
    except KeyError as error:
        raise AdapterError(f"{folder / CONFIG} lacks the key {error}") from None
    except (OSError, ValueError, TypeError, AttributeError, safetensors.SafetensorError) as error:
        raise AdapterError(f"the adapter at {folder} is incomplete or damaged ({error})") from None


def _from_config(config: dict[str, Any], folder: Path, backbone: str | None) -> Adapter:
    trained_on = config["backbone"]
    try:
        source = find_backbone(backbone or trained_on["id"])
    except BackboneError as error:
        raise AdapterError(f"{folder} needs the backbone {trained_on['id']}: {error}") from None
    wanted, found = (trained_on["id"], trained_on["revision"]), (source.id, source.revision)
    if source.revision and trained_on["revision"] and wanted != found:
        raise AdapterError(f"{folder} was trained on {'@'.join(wanted)}, not on {source.id}@{source.revision}")
    labels, gate = tuple(config["labels"]), config["plot_detector"]
    outputs = [*(config["scores"][label] for label in labels), *([gate] if gate else [])]
    biases, thresholds = (tuple(float(output[key]) for output in outputs) for key in ("bias", "threshold"))
    catalogue = config["catalogue"]
    scale = float(config["logit_scale"])
    if not labels or len(set(labels)) < len(labels):
        raise ValueError("its labels are missing or repeated")
    if not (0 < scale < math.inf and all(map(math.isfinite, biases)) and all(0 <= t <= 1 for t in thresholds)):
        raise ValueError("logit_scale must be above 0, each bias finite, and each threshold from 0 to 1")
    return Adapter(
        spec=ModelSpec.from_dict({"backbone": source.id, **config["model"], **config["preprocessing"]}),
        backbone_fingerprint=trained_on["fingerprint"],
        labels=labels,
        detects_plots=bool(gate),
        catalogue=catalogue and load_catalogue(folder / CATALOGUE if catalogue == f"./{CATALOGUE}" else catalogue),
        calibration=Calibration(scale, biases, thresholds),
        weights=_read_weights(folder / WEIGHTS),
    )


def _read_weights(path: Path) -> dict[str, np.ndarray]:
    content = path.read_bytes()
    if content.startswith(b"version https://git-lfs"):
        raise ValueError(f"{path.name} only points to the weights; run git lfs pull")
    weights = {name: array.astype(np.float32) for name, array in safetensors.numpy.load(content).items()}
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError("some weights are not finite")
    return weights


def _weights_file(weights: dict[str, np.ndarray], half: bool) -> bytes:
    dtype = "float16" if half else "float32"
    for name, array in weights.items():
        if not (np.abs(array) <= np.finfo(dtype).max).all():
            raise AdapterError(f"{name} has values that {dtype} cannot hold")
    # safetensors writes an array's memory as it lies, which would scramble a transposed one.
    return safetensors.numpy.save({name: np.asarray(array, dtype, order="C") for name, array in weights.items()})


def adapter_config(adapter: Adapter) -> dict[str, Any]:
    model, source, calibration = adapter.spec.to_dict(), adapter.spec.source, adapter.calibration
    outputs = [{"bias": b, "threshold": t} for b, t in zip(calibration.biases, calibration.thresholds, strict=True)]
    catalogue = adapter.catalogue
    return {
        "format_version": FORMAT_VERSION,
        "backbone": {
            "id": model.pop("backbone"),
            "revision": source.revision,
            "fingerprint": adapter.backbone_fingerprint,
        },
        "preprocessing": {key: model.pop(key) for key in _PREPROCESSING},
        "model": model,
        "labels": list(adapter.labels),
        "catalogue": catalogue and (catalogue.name if _is_built_in(catalogue) else f"./{CATALOGUE}"),
        "logit_scale": calibration.scale,
        "scores": dict(zip(adapter.labels, outputs, strict=False)),
        "plot_detector": outputs[-1] if adapter.detects_plots else None,
    }


def _is_built_in(catalogue: Catalogue) -> bool:
    return catalogue.name in LANGUAGES.values() and catalogue is load_catalogue(catalogue.name)


def save_adapter(adapter: Adapter, card: str, folder: Path, force: bool = False, half: bool = False) -> None:
    """Without `force`, `folder` must be new or empty. With it, only the adapter's own files there are replaced.

    `half` stores the weights as float16.
    """
    files = {WEIGHTS: _weights_file(adapter.weights, half), CARD: card.encode()}
    if (catalogue := adapter.catalogue) and not _is_built_in(catalogue):
        previews = [entry.preview for entry in catalogue.entries.values() if entry.preview]
        for path in (catalogue.folder / "catalogue.toml", *previews):
            files[f"{CATALOGUE}/{path.relative_to(catalogue.folder).as_posix()}"] = path.read_bytes()
    if folder.is_file():
        raise StorageError(f"{folder} is a file, and an adapter is a folder")
    if folder.exists() and any(folder.iterdir()) and not force:
        raise StorageError(f"{folder} is not empty; name a new folder, or use --force")
    write_described(folder, files, CONFIG, adapter_config(adapter))


def write_described(folder: Path, files: dict[str, bytes], name: str, description: dict[str, Any]) -> None:
    """Writes files and the JSON that describes them. That goes first and comes last, so it never meets other files."""
    files = {name: (json.dumps(description, indent=1) + "\n").encode(), **files}
    with storage.staged_entries(folder, files) as drafts:  # moved into place in reverse
        for key, draft in drafts.items():
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(files[key])
        (folder / name).unlink(missing_ok=True)
