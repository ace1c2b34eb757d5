"""An adapter on disk: safetensors, a JSON config and a card. `docs/formats.md` describes them."""

import contextlib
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
from plot2api_jax.errors import AdapterError, BackboneError, CatalogueError, ConfigError
from plot2api_jax.models.backbones import find_backbone
from plot2api_jax.models.outputs import IS_PLOT, column_names
from plot2api_jax.models.spec import ModelSpec

FORMAT_VERSION = 1
CONFIG, WEIGHTS, CARD, CATALOGUE = "adapter_config.json", "adapter_model.safetensors", "README.md", "catalogue"
HUB = "hf://"
_REPOSITORY = r"\w[\w.-]*/\w[\w.-]*"
_PREPROCESSING = ("image_size", "trim", "mean", "std")


def shipped_adapter(language: str) -> Path:
    if language not in LANGUAGES:
        raise ConfigError(f"the language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    return Path(__file__).parent / language


def find_adapter(source: str | Path) -> Path:
    """The folder of an adapter named by its folder, its workdir, a shipped language or `hf://owner/name`."""
    if isinstance(source, str) and source.startswith(HUB):
        return _download(source)
    path = Path(source).expanduser()
    for folder in (path, path / "adapter"):
        if (folder / CONFIG).is_file():
            return folder
    if source in LANGUAGES:
        return shipped_adapter(str(source))
    on_hub = re.fullmatch(_REPOSITORY, str(source)) and not path.parent.exists()
    hint = f"; for an adapter on the hub, write {HUB}{source}" if on_hub else ""
    raise AdapterError(f"there is no adapter at {source}: {CONFIG} is missing{hint}")


def _download(address: str) -> Path:
    import huggingface_hub

    if not (match := re.fullmatch(rf"{HUB}({_REPOSITORY})(?:@(\S+))?/?", address)):
        raise AdapterError(f"an adapter on the hub is {HUB}owner/name or {HUB}owner/name@revision, not {address}")
    names = [CONFIG, WEIGHTS, CARD, f"{CATALOGUE}/*"]
    try:
        folder = Path(huggingface_hub.snapshot_download(match[1], revision=match[2], allow_patterns=names))
    except Exception as error:  # the hub client's HTTP library, and so its error types, differ between versions
        reason = (str(error) or type(error).__name__).splitlines()[0]
        raise AdapterError(f"the hub did not serve {address} ({reason})") from error
    if not (folder / CONFIG).is_file():
        raise AdapterError(f"there is no adapter at {address}: {CONFIG} is missing")
    return folder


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
    stored = config["scores"] | {IS_PLOT: gate}
    outputs = [stored[name] for name in column_names(labels, bool(gate))]
    biases, thresholds = (tuple(float(output[key]) for output in outputs) for key in ("bias", "threshold"))
    catalogue = config["catalogue"]
    scale = float(config["logit_scale"])
    floor = None if config.get("floor") is None else float(config["floor"])
    if not 0 <= (floor or 0) <= 1:
        raise ValueError("floor must be from 0 to 1")
    usual = tuple(config.get("usual", {}).items())
    if any(rarer == label or not {rarer, label} <= set(labels) for rarer, label in usual):
        raise ValueError("usual must pair each of its labels with another")
    if not labels or len(set(labels)) < len(labels):
        raise ValueError("its labels are missing or repeated")
    if not (0 < scale < math.inf and all(map(math.isfinite, biases)) and all(0 <= t <= 1 for t in thresholds)):
        raise ValueError("logit_scale must be above 0, each bias finite, and each threshold from 0 to 1")
    shipped = folder.resolve() in [shipped_adapter(language).resolve() for language in LANGUAGES]
    model = {"backbone": source.id, **config["model"], **config["preprocessing"]}
    return Adapter(
        spec=ModelSpec.from_dict(model, check=not (shipped and source.revision)),
        backbone_fingerprint=trained_on["fingerprint"],
        labels=labels,
        detects_plots=bool(gate),
        catalogue=catalogue and load_catalogue(folder / CATALOGUE if catalogue == f"./{CATALOGUE}" else catalogue),
        calibration=Calibration(scale, biases, thresholds, floor, usual),
        weights=_read_weights(folder / WEIGHTS),
        shipped=shipped,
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
    columns = zip(adapter.columns, calibration.biases, calibration.thresholds, strict=True)
    outputs = {name: {"bias": bias, "threshold": threshold} for name, bias, threshold in columns}
    optional = {"floor": calibration.floor, "usual": dict(calibration.usual) or None}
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
        "scores": {label: outputs[label] for label in adapter.labels},
        "plot_detector": outputs.get(IS_PLOT),
    } | {key: value for key, value in optional.items() if value is not None}


def _is_built_in(catalogue: Catalogue) -> bool:
    return catalogue.name in LANGUAGES.values() and catalogue is load_catalogue(catalogue.name)


def save_adapter(adapter: Adapter, card: str, folder: Path, force: bool = False, half: bool = False) -> None:
    """Replaces an earlier adapter in `folder` by the rule of `storage.overwriting`. `half` stores float16 weights."""
    files = {WEIGHTS: _weights_file(adapter.weights, half), CARD: card.encode()}
    if (catalogue := adapter.catalogue) and not _is_built_in(catalogue):
        files |= _catalogue_files(catalogue)
    files[CONFIG] = (json.dumps(adapter_config(adapter), indent=1) + "\n").encode()
    with adapter_output(folder, force).replacing(last=CONFIG) as draft:
        for name, content in files.items():
            storage.write_whole(draft / name, content)


def adapter_output(folder: Path, force: bool = False) -> storage.OutputFolder:
    """The folder of a saved adapter. In one without a record, the adapter's files all count as perhaps edited."""
    output = storage.OutputFolder(folder, "adapter", force=force)
    if not output.has_record and b'"format_version"' in _content(output.path(CONFIG)):
        names = [CONFIG, WEIGHTS]
        if re.match(rb"\Z|(---.*?---\s*)?# An adapter for \d+ ", _content(output.path(CARD)), re.DOTALL):
            names.append(CARD)
        if f'"./{CATALOGUE}"'.encode() in _content(folder / CONFIG):
            with contextlib.suppress(CatalogueError):
                names += _catalogue_files(load_catalogue(folder / CATALOGUE))
        for name in names:
            output.adopt(name, unchanged=False)
    return output


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _catalogue_files(catalogue: Catalogue) -> dict[str, bytes]:
    previews = [entry.preview for entry in catalogue.entries.values() if entry.preview]
    paths = (catalogue.folder / "catalogue.toml", *previews)
    return {f"{CATALOGUE}/{path.relative_to(catalogue.folder).as_posix()}": path.read_bytes() for path in paths}
