"""Reads a catalogue folder, and says what is wrong with one that is malformed."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from plot2api_jax.catalogue.document import ApiSection, Document, SceneSection, first_fault
from plot2api_jax.catalogue.entries import Catalogue, Entry
from plot2api_jax.catalogue.scenes import Arranger, Scene
from plot2api_jax.catalogue.scripts import PLACEHOLDER, ScriptWriter
from plot2api_jax.errors import CatalogueError

LANGUAGES = {"python": "matplotlib", "r": "ggplot2"}
FILE_NAME = "catalogue.toml"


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
        return _build(Document.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig"))), folder.resolve())
    except OSError as error:
        raise CatalogueError(f"cannot read the catalogue {file}: {error.strerror}") from None
    except ValidationError as error:
        raise CatalogueError(f"{file}: {first_fault(error)}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, CatalogueError) as error:
        raise CatalogueError(f"{file}: {error}") from None


def _build(document: Document, folder: Path) -> Catalogue:
    writer = ScriptWriter(_arranger(document), document.layout, document.imports, document.data)
    previews = {path.stem: path for path in (folder / "previews").glob("*.webp")}
    entries = {
        label: Entry(
            label=label,
            **api.model_dump(include={"call", "docs", "use", "install", "equivalent", "seaborn", "plotly"}),
            example="" if api.draws else writer.write([label]),
            draws=tuple(api.draws),
            equivalents=tuple(api.equivalents),
            preview=previews.get(label),
        )
        for label, api in document.apis.items()
    }
    return Catalogue(document.name, document.language, folder, entries, tuple(document.core), writer)


def _arranger(document: Document) -> Arranger:
    apis = {label: api for label, api in document.apis.items() if not api.draws}
    scenes = {name: _scene(section, document) for name, section in document.scenes.items()}
    homes = {label: _home(label, api, scenes, document) for label, api in apis.items()}
    lone_scenes = [homes[label] for label, api in apis.items() if api.code is not None]
    clashes = {frozenset((label, other)) for label, api in apis.items() for other in api.apart_from}
    return Arranger([*scenes.values(), *lone_scenes], homes, frozenset(clashes), frozenset(document.modifiers))


def _scene(section: SceneSection, document: Document) -> Scene:
    known = {*document.layout.values, *section.values}
    fitting = {
        label: code
        for label, code in document.modifiers.items()
        if label in section.modifiers
        or (label not in (*section.layers, *section.without) and set(PLACEHOLDER.findall(code)) <= known)
    }
    return Scene(**section.model_dump(exclude={"without", "modifiers"}), modifiers=fitting | section.modifiers)


def _home(label: str, api: ApiSection, scenes: Mapping[str, Scene], document: Document) -> Scene:
    """The scene that shows this API by itself."""
    if api.code is not None:
        return _scene(SceneSection(layers={label: api.code}), document)
    scene = scenes.get(api.scene or "")
    if scene is None or not scene.offers(label) or set(scene.needs) - {label}:
        raise CatalogueError(f"apis.{label}: no scene named {api.scene!r} draws {label} by itself")
    return scene
