"""What the trainer asks of any model."""

from typing import Any, NamedTuple, Protocol

from jaxtyping import Array

# Arrays by path, such as "params/head/bias".
Weights = dict[str, Any]


class Outputs(NamedTuple):
    named: dict[str, Array]  # logits, each with a row for every picture
    measured: Weights  # BatchNorm's running statistics after this batch; empty outside training


class Model(Protocol):
    @property
    def whole_batch(self) -> bool:
        """Whether a step must see its batch at once. If not, each picture is run alone, with a key of its own."""

    def is_trained(self, path: str) -> bool: ...

    def forward(self, weights: Weights, inputs: Any, dropout_key: Array | None = None) -> Outputs:
        """A dropout key means training."""
