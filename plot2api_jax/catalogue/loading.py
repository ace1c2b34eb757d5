"""Reads a catalogue folder, and says what is wrong with one that is malformed."""

import functools
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from plot2api_jax.catalogue.entries import Catalogue, Entry
from plot2api_jax.catalogue.scenes import Arranger, Scene
from plot2api_jax.catalogue.scripts import PLACEHOLDER, Layout, ScriptWriter
from plot2api_jax.errors import CatalogueError

LANGUAGES = {"python": "matplotlib", "r": "ggplot2"}
FILE_NAME = "catalogue.toml"

Table = dict[str, Any]

_TEXT, _TEXTS, _CODE, _TABLE = "a string", "a list of strings", "a table of strings", "a table"
_TOP_KEYS = {
    **dict.fromkeys(("name", "language"), _TEXT),
    **dict.fromkeys(("imports", "data", "modifiers"), _CODE),
    **dict.fromkeys(("layout", "scenes", "apis"), _TABLE),
    "core": _TEXTS,
}
_LAYOUT_KEYS = {**dict.fromkeys(("single", "grid", "panel", "join"), _TEXT), "values": _CODE}
_SCENE_KEYS = {
    **dict.fromkeys(("layers", "modifiers", "values"), _CODE),
    **dict.fromkeys(("needs", "without"), _TEXTS),
    **dict.fromkeys(("default", "start", "finish"), _TEXT),
}
_API_KEYS = {
    **dict.fromkeys(("call", "docs", "use", "code", "scene", "equivalent"), _TEXT),
    **dict.fromkeys(("equivalents", "apart_from"), _TEXTS),
}


def load_catalogue(source: str | Path) -> Catalogue:
    """The built-in catalogue that a string names, or the one in the folder that a path names."""
    if isinstance(source, Path):
        return _read(source)
    if source not in LANGUAGES.values():
        raise CatalogueError(f"no built-in catalogue is named {source!r}; there are {', '.join(LANGUAGES.values())}")
    return _built_in(source)


@functools.cache
def _built_in(name: str) -> Catalogue:
    return _read(Path(__file__).parent / name)


def _read(folder: Path) -> Catalogue:
    file = folder / FILE_NAME
    try:
        return _build(tomllib.loads(file.read_text(encoding="utf-8-sig")), folder.resolve())
    except OSError as error:
        raise CatalogueError(f"cannot read the catalogue {file}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, CatalogueError) as error:
        raise CatalogueError(f"{file}: {error}") from None


def _build(document: Table, folder: Path) -> Catalogue:
    _check(document, "the top level", _TOP_KEYS, required=("name", "language", "apis"))
    apis = document["apis"]
    for label, api in apis.items():
        _check(api, f"apis.{label}", _API_KEYS, required=("call",))
        _check_labels(api.get("apart_from", ()), f"apis.{label}.apart_from", apis)
        if not api.get("docs", "https://").startswith(("https://", "http://")):
            raise CatalogueError(f"apis.{label}.docs must start with https:// or http://")
    _check_labels(document.get("core", ()), "core", apis)
    _check_labels(_labels_in(document.get("modifiers", ())), "modifiers", apis)
    layout = document.get("layout", {})
    _check(layout, "layout", _LAYOUT_KEYS)
    for key, needed in (("single", "<code>"), ("panel", "<code>"), ("grid", "<panels>")):
        if needed not in layout.get(key, needed):
            raise CatalogueError(f"layout.{key} must contain {needed}")
    writer = ScriptWriter(_arranger(document), Layout(**layout), document.get("imports", {}), document.get("data", {}))
    previews = {path.stem: path for path in (folder / "previews").glob("*.webp")}
    entries = {
        label: Entry(
            label=label,
            call=api["call"],
            docs=api.get("docs", ""),
            use=api.get("use", ""),
            example=writer.write([label]),
            equivalents=tuple(api.get("equivalents", ())),
            equivalent=api.get("equivalent", ""),
            preview=previews.get(label),
        )
        for label, api in apis.items()
    }
    return Catalogue(document["name"], document["language"], folder, entries, tuple(document.get("core", ())), writer)


def _arranger(document: Table) -> Arranger:
    apis, modifiers = document["apis"], document.get("modifiers", {})
    scenes = {name: _scene(table, name, document) for name, table in document.get("scenes", {}).items()}
    homes = {label: _home(label, api, scenes, document) for label, api in apis.items()}
    lone_scenes = [homes[label] for label, api in apis.items() if "code" in api]
    clashes = {frozenset((label, other)) for label, api in apis.items() for other in api.get("apart_from", ())}
    return Arranger([*scenes.values(), *lone_scenes], homes, frozenset(clashes), frozenset(modifiers))


def _scene(table: Table, name: str, document: Table) -> Scene:
    where = f"scenes.{name}"
    _check(table, where, _SCENE_KEYS, required=("layers",))
    layers, own_modifiers, without = table["layers"], table.get("modifiers", {}), table.get("without", [])
    _check_labels([*_labels_in([*layers, *own_modifiers]), *without, *table.get("needs", ())], where, document["apis"])
    if "default" in table and table["default"] not in layers:
        raise CatalogueError(f"{where}.default must be one of its layers")
    known = {*document.get("layout", {}).get("values", ()), *table.get("values", ())}
    fitting = {
        label: code
        for label, code in document.get("modifiers", {}).items()
        if label in own_modifiers or (label not in (*layers, *without) and set(PLACEHOLDER.findall(code)) <= known)
    }
    fields = {key: value for key, value in table.items() if key != "without"}
    return Scene(**{**fields, "modifiers": fitting | own_modifiers})


def _home(label: str, api: Table, scenes: Mapping[str, Scene], document: Table) -> Scene:
    """The scene that shows this API by itself."""
    if ("code" in api) == ("scene" in api):
        raise CatalogueError(f"apis.{label} needs either `code` or `scene`")
    if "code" in api:
        return _scene({"layers": {label: api["code"]}}, label, document)
    scene = scenes.get(api["scene"])
    if scene is None or not scene.offers(label) or set(scene.needs) - {label}:
        raise CatalogueError(f"apis.{label}: no scene named {api['scene']!r} draws {label} by itself")
    return scene


def _check(table: object, where: str, keys: Mapping[str, str], required: Iterable[str] = ()) -> None:
    if not isinstance(table, dict):
        raise CatalogueError(f"{where} must be {_TABLE}")
    for key, value in table.items():
        if key not in keys:
            raise CatalogueError(f"{where} has the unknown key `{key}`; it may have {', '.join(sorted(keys))}")
        if not _has_type(value, keys[key]):
            raise CatalogueError(f"`{key}` in {where} must be {keys[key]}")
    for key in required:
        if not table.get(key):
            raise CatalogueError(f"{where} needs `{key}`")


def _has_type(value: object, kind: str) -> bool:
    if kind == _TEXTS:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if kind == _CODE:
        return isinstance(value, dict) and all(isinstance(item, str) for item in value.values())
    return isinstance(value, str if kind == _TEXT else dict)


def _labels_in(keys: Iterable[str]) -> list[str]:
    return [label for key in keys for label in key.split(" with ")]


def _check_labels(labels: Iterable[str], where: str, apis: Table) -> None:
    for label in labels:
        if label not in apis:
            raise CatalogueError(f"{where} names {label!r}, which is not under [apis]")
