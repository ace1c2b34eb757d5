"""Average precision, and the headline figures made from it."""

import dataclasses
from collections.abc import Collection, Sequence

import numpy as np
from jaxtyping import Bool, Float

from plot2api_jax.catalogue import Catalogue

# A core API with fewer positives than this is too noisy for `core_map`.
MIN_POSITIVES = 5


def precision_recall(
    logits: Float[np.ndarray, " pictures"], truth: Bool[np.ndarray, " pictures"]
) -> tuple[Float[np.ndarray, " cuts"], Float[np.ndarray, " cuts"], Float[np.ndarray, " cuts"]]:
    """Precision, recall and the logit at each cut, from the highest down. Equal logits are one cut."""
    order = np.argsort(-logits, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(logits[order])), len(order) - 1)
    hits = np.cumsum(truth[order])[ends]
    return hits / (ends + 1), hits / hits[-1], logits[order][ends]


def average_precision(logits: Float[np.ndarray, " pictures"], truth: Bool[np.ndarray, " pictures"]) -> float:
    precision, recall, _ = precision_recall(logits, truth)
    return float(np.diff(recall, prepend=0) @ precision)


@dataclasses.dataclass
class Scored:
    """A model's logits for some pictures, and those pictures' true labels."""

    labels: Sequence[str]
    logits: Float[np.ndarray, "pictures outputs"]
    truths: Sequence[Collection[str]]

    def __post_init__(self) -> None:
        rows = [[label in truth for label in self.labels] for truth in self.truths]
        self.truth = np.array(rows, bool).reshape(len(rows), len(self.labels))
        self.positives = dict(zip(self.labels, self.truth.sum(0).tolist(), strict=True))

    def ap(self, among: Collection[str] | None = None, rows: np.ndarray | slice = slice(None)) -> dict[str, float]:
        """In percent. A class without positives has no AP."""
        return {
            label: 100 * average_precision(self.logits[rows, column], self.truth[rows, column])
            for column, label in enumerate(self.labels)
            if (among is None or label in among) and self.truth[rows, column].any()
        }

    def top1(self, among: Collection[str]) -> float | None:
        """Of the pictures with one of these labels, the percentage whose best-scored among them is right."""
        columns = [column for column, label in enumerate(self.labels) if label in among]
        rows = [row for row, truth in enumerate(self.truths) if any(label in among for label in truth)]
        if not rows or not columns:
            return None
        return 100 * float(self.truth[rows, np.take(columns, self.logits[rows][:, columns].argmax(1))].mean())

    def interval(self, among: Collection[str], resamples: int = 500) -> list[float] | None:
        """A 95% bootstrap interval of these classes' mAP, over pictures."""
        draws = np.random.default_rng(0).integers(len(self.truths), size=(resamples, len(self.truths)))
        values = [value for rows in draws if (value := mean(self.ap(among, rows))) is not None]
        return np.percentile(values, [2.5, 97.5]).tolist() if values else None


def mean(ap: dict[str, float]) -> float | None:
    return float(np.mean(list(ap.values()))) if ap else None


def summarise(scored: Scored, catalogue: Catalogue | None) -> dict:
    """The figures that `evaluate` prints, in percent. `docs/results.md` defines them."""
    core = catalogue.core if catalogue else ()
    common = [label for label, count in scored.positives.items() if count >= MIN_POSITIVES]
    headline = [label for label in common if label in core]
    present = {label for truth in scored.truths for label in truth}
    ap = scored.ap()
    return {
        "images": len(scored.truths),
        "map": mean(ap),
        "map_interval": scored.interval(ap),
        "core_map": mean(scored.ap(headline)),
        "core_map_interval": scored.interval(headline),
        "extra_map": mean(scored.ap(set(common) - set(core))) if core else None,
        "top1": scored.top1(core or present | set(scored.labels)),
        "classes": {label: {"ap": ap.get(label), "positives": count} for label, count in scored.positives.items()},
        "unscored": sorted(present - set(scored.labels)),
    }
