"""An adapter in memory: trained weights, and all else that inference needs."""

import dataclasses

import numpy as np
from jaxtyping import Float

from plot2api_jax.catalogue import Catalogue
from plot2api_jax.models.outputs import column_names, named
from plot2api_jax.models.spec import ModelSpec


@dataclasses.dataclass(frozen=True)
class Calibration:
    """An output's score is sigmoid(scale * logit + bias), and it is recommended from its threshold up."""

    scale: float
    biases: tuple[float, ...]
    thresholds: tuple[float, ...]
    floor: float | None = None  # if even the best label scores less, nothing is recommended
    usual: tuple[tuple[str, str], ...] = ()  # pairs of a label, and the more usual one that draws the same picture

    @classmethod
    def identity(cls, outputs: int) -> Calibration:
        return cls(1.0, (0.0,) * outputs, (0.5,) * outputs)

    def __call__(self, logits: Float[np.ndarray, "*pictures outputs"]) -> Float[np.ndarray, "*pictures outputs"]:
        return self.scale * logits.astype(np.float64) + np.array(self.biases)


@dataclasses.dataclass(frozen=True, eq=False)
class Adapter:
    """The model has one output for each label and, if `detects_plots`, one for `IS_PLOT`."""

    spec: ModelSpec
    backbone_fingerprint: str
    labels: tuple[str, ...]
    detects_plots: bool
    catalogue: Catalogue | None
    calibration: Calibration
    weights: dict[str, np.ndarray] = dataclasses.field(repr=False)
    shipped: bool = False  # read from this package's own folder

    @property
    def columns(self) -> tuple[str, ...]:
        return column_names(self.labels, self.detects_plots)

    @property
    def outputs(self) -> int:
        return len(self.columns)

    @property
    def thresholds(self) -> dict[str, float]:
        return dict(zip(self.columns, self.calibration.thresholds, strict=True))

    def named(self, columns: np.ndarray) -> dict[str, np.ndarray]:
        """`apis` and `plot`, of an array with a column for each output."""
        return named(columns, len(self.labels))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))
