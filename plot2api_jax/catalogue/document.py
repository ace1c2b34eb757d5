"""What `catalogue.toml` may hold. `docs/adding-a-library.md` explains each key."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from plot2api_jax.figure.traits import Trait

Needed = Annotated[str, Field(min_length=1)]
Code = dict[str, str]
_EXPECTED = {
    **dict.fromkeys(("model_type", "dict_type"), "must be a table"),
    **dict.fromkeys(("list_type", "tuple_type"), "must be a list"),
    **dict.fromkeys(("string_too_short", "too_short"), "must not be empty"),
    "string_type": "must be a string",
}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class LayoutSection(Section):
    single: str = "<code>"
    grid: str = ""
    panel: str = "<code>"
    join: str = "\n"
    values: Code = {}

    @model_validator(mode="after")
    def _has_room_for_the_code(self) -> Self:
        for key, needed in (("single", "<code>"), ("panel", "<code>"), ("grid", "<panels>")):
            if key in self.model_fields_set and needed not in getattr(self, key):
                raise ValueError(f"`{key}` must contain {needed}")
        return self


class SceneSection(Section):
    layers: Code = Field(min_length=1)
    modifiers: Code = {}
    values: Code = {}
    needs: list[str] = []
    without: list[str] = []
    default: str = ""
    start: str = ""
    finish: str = ""

    @model_validator(mode="after")
    def _default_is_a_layer(self) -> Self:
        if self.default and self.default not in self.layers:
            raise ValueError("`default` must be one of its layers")
        return self


class ApiSection(Section):
    call: Needed
    docs: str = ""
    use: str = ""
    install: str = ""
    equivalents: list[str] = []
    equivalent: str = ""
    seaborn: str = ""
    plotly: str = ""
    code: str | None = None
    scene: str | None = None
    draws: list[Trait] = []
    apart_from: list[str] = []

    @model_validator(mode="after")
    def _has_one_way_to_a_script(self) -> Self:
        if (self.code is not None) + (self.scene is not None) + bool(self.draws) != 1:
            raise ValueError("it needs either `code` or `scene`, or else `draws`")
        if self.docs and not self.docs.startswith(("https://", "http://")):
            raise ValueError("`docs` must start with https:// or http://")
        return self


class Document(Section):
    name: Needed
    language: Needed
    apis: dict[str, ApiSection] = Field(min_length=1)
    core: list[str] = []
    imports: Code = {}
    data: Code = {}
    modifiers: Code = {}
    layout: LayoutSection = LayoutSection()
    scenes: dict[str, SceneSection] = {}

    @model_validator(mode="after")
    def _names_only_its_own_apis(self) -> Self:
        named = {"core": self.core, "modifiers": _labels_in(self.modifiers)}
        named |= {f"apis.{label}.apart_from": api.apart_from for label, api in self.apis.items()}
        for name, scene in self.scenes.items():
            named[f"scenes.{name}"] = [*_labels_in([*scene.layers, *scene.modifiers]), *scene.without, *scene.needs]
        for where, labels in named.items():
            if strangers := [label for label in labels if label not in self.apis]:
                raise ValueError(f"{where} names {strangers[0]!r}, which is not under [apis]")
        return self


def first_fault(error: ValidationError) -> str:
    """In one line, and in TOML's words."""
    fault = error.errors()[0]
    *path, key = map(str, fault["loc"] or ("",))
    holder, whole = ".".join(path) or "the top level", ".".join([*path, key])
    if fault["type"] == "missing":
        return f"{holder} needs `{key}`"
    if fault["type"] == "extra_forbidden":
        return f"{holder} has the unknown key `{key}`"
    if fault["type"] in _EXPECTED:
        return f"{whole} {_EXPECTED[fault['type']]}"
    return f"{whole}: " * bool(whole) + fault["msg"].removeprefix("Value error, ")


def _labels_in(keys: Iterable[str]) -> list[str]:
    return [label for key in keys for label in key.split(" with ")]
