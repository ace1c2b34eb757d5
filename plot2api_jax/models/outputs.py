"""Names for a head's columns. A head, and so an adapter, keeps them side by side: the APIs, then "is a plot"."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

IS_PLOT = "is a plot"


class Target(NamedTuple):
    """`known` says which columns of each picture's `values` are known; the others give no gradient."""

    values: Any
    known: Any


def column_names(labels: Sequence[str], detects_plots: bool) -> tuple[str, ...]:
    return (*labels, IS_PLOT) if detects_plots else tuple(labels)


def named(columns: Any, labels: int) -> dict[str, Any]:
    """`plot` has one column, or none if the model does not detect plots."""
    return {"apis": columns[..., :labels], "plot": columns[..., labels:]}


def joined(outputs: Mapping[str, Any]) -> Any:
    return outputs["apis"].__array_namespace__().concat([outputs["apis"], outputs["plot"]], axis=-1)


def joined_targets(targets: Mapping[str, Target]) -> Target:
    return Target(*(joined({name: target[field] for name, target in targets.items()}) for field in (0, 1)))
