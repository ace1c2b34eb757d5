"""What a recommendation holds."""

import dataclasses
from typing import Any


@dataclasses.dataclass(frozen=True)
class Api:
    """`call`, `docs`, `use` and `equivalent` come from the adapter's catalogue, and are None without one."""

    name: str
    score: float
    recommended: bool
    call: str | None = None
    docs: str | None = None
    use: str | None = None
    equivalent: str | None = None


@dataclasses.dataclass(frozen=True)
class Recommendation:
    """APIs by falling score, and a script that draws the recommended ones. `message` says why none is."""

    language: str | None
    apis: tuple[Api, ...]
    code: str | None
    message: str | None = None

    @property
    def recommended(self) -> tuple[str, ...]:
        return tuple(api.name for api in self.apis if api.recommended)

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"apis": [dataclasses.asdict(api) for api in self.apis]}
