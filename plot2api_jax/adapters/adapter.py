"""An adapter in memory: trained weights, and all else that inference needs."""

import dataclasses

import numpy as np
from jaxtyping import Float

from plot2api_jax.catalogue import Catalogue
from plot2api_jax.models.spec import ModelSpec


@dataclasses.dataclass(frozen=True)
class Calibration:
    """An output's score is sigmoid(scale * logit + bias), and it is recommended from its threshold up."""

    scale: float
    biases: tuple[float, ...]
    thresholds: tuple[float, ...]
    floor: float | None = None  # if even the best label scores less, nothing is recommended

    @classmethod
    def identity(cls, outputs: int) -> "Calibration":
        return cls(1.0, (0.0,) * outputs, (0.5,) * outputs)

    def __call__(self, logits: Float[np.ndarray, "*pictures outputs"]) -> Float[np.ndarray, "*pictures outputs"]:
        return self.scale * logits.astype(np.float64) + np.array(self.biases)


@dataclasses.dataclass(frozen=True, eq=False)
class Adapter:
    """The model has one output for each label and, if `detects_plots`, a last one for "this is a plot"."""

    spec: ModelSpec
    backbone_fingerprint: str
    labels: tuple[str, ...]
    detects_plots: bool
    catalogue: Catalogue | None
    calibration: Calibration
    weights: dict[str, np.ndarray] = dataclasses.field(repr=False)
    shipped: bool = False  # read from this package's own folder

    @property
    def outputs(self) -> int:
        return len(self.labels) + self.detects_plots


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))
