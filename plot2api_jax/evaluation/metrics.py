"""Average precision, and the headline figures made from it."""

import dataclasses
import functools
from collections.abc import Collection, Sequence

import numpy as np
from jaxtyping import Bool, Float

from plot2api_jax.catalogue import Catalogue

# A core API with fewer positives than this is too noisy for `core_map`.
MIN_POSITIVES = 5
_RESAMPLES = 500
PictureWeights = Float[np.ndarray, "*resamples pictures"]


def precision_recall(
    logits: Float[np.ndarray, " pictures"], truth: Bool[np.ndarray, " pictures"], weights: PictureWeights | None = None
) -> tuple[Float[np.ndarray, "*resamples cuts"], Float[np.ndarray, "*resamples cuts"]]:
    """Precision and recall at each cut, from the highest logit down. Equal logits are one cut."""
    order = np.argsort(-logits, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(logits[order])), len(order) - 1)
    counts = np.ones(len(order)) if weights is None else weights[..., order]
    hits = np.cumsum(counts * truth[order], -1)[..., ends]
    return hits / np.cumsum(counts, -1)[..., ends], hits / hits[..., -1:]


def average_precision(
    logits: Float[np.ndarray, " pictures"], truth: Bool[np.ndarray, " pictures"], weights: PictureWeights | None = None
) -> Float[np.ndarray, "*resamples"] | np.floating:
    precision, recall = precision_recall(logits, truth, weights)
    return np.minimum((np.diff(recall, prepend=0) * precision).sum(-1), 1)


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

    def ap(self, among: Collection[str] | None = None) -> dict[str, float]:
        """In percent. A class without positives has no AP."""
        return {
            label: 100 * float(average_precision(self.logits[:, column], self.truth[:, column]))
            for column, label in enumerate(self.labels)
            if (among is None or label in among) and self.positives[label]
        }

    def top1(self, among: Collection[str]) -> float | None:
        """Of the pictures with one of these labels, the percentage whose best-scored among them is right."""
        columns = [column for column, label in enumerate(self.labels) if label in among]
        rows = [row for row, truth in enumerate(self.truths) if any(label in among for label in truth)]
        if not rows or not columns:
            return None
        return 100 * float(self.truth[rows, np.take(columns, self.logits[rows][:, columns].argmax(1))].mean())

    def interval(self, among: Collection[str]) -> list[float] | None:
        """A 95% interval of these classes' mAP: a Bayesian bootstrap over pictures, centred on the estimate.

        Weighting pictures keeps every class in every resample. It also flatters a rare class's AP, hence the centring.
        """
        if (estimate := mean(ap := self.ap(among))) is None:
            return None
        return np.clip(centred_interval(estimate, self.resampled_map(ap)), 0, 100).tolist()

    def resampled_map(self, among: Collection[str]) -> Float[np.ndarray, " resamples"]:
        """The resamples follow from the number of pictures alone, so two models' figures on one split are paired."""
        return np.mean([self._resampled[label] for label in among], 0)

    @functools.cached_property
    def _resampled(self) -> dict[str, Float[np.ndarray, " resamples"]]:
        weights = np.random.default_rng(0).exponential(size=(_RESAMPLES, len(self.truths)))
        return {
            label: 100 * average_precision(self.logits[:, column], self.truth[:, column], weights)
            for column, label in enumerate(self.labels)
            if self.positives[label]
        }


def centred_interval(estimate: float, resamples: Float[np.ndarray, " resamples"]) -> list[float]:
    low, middle, high = np.percentile(resamples, [2.5, 50, 97.5])
    return [float(estimate + (low - middle)), float(estimate + (high - middle))]


def mean(ap: dict[str, float]) -> float | None:
    return float(np.mean(list(ap.values()))) if ap else None


def summarise(scored: Scored, catalogue: Catalogue | None) -> dict:
    """The figures that `evaluate` prints, in percent. `docs/results.md` defines them."""
    core = catalogue.core if catalogue else ()
    common = [label for label, count in scored.positives.items() if count >= MIN_POSITIVES]
    headline = _headline_labels(scored, catalogue)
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


def resampled(scored: Scored, catalogue: Catalogue | None) -> dict[str, list[float]]:
    """The figures that have intervals, on each resample."""
    labels = {"map": list(scored.ap()), "core_map": _headline_labels(scored, catalogue)}
    return {figure: scored.resampled_map(among).round(3).tolist() for figure, among in labels.items() if among}


def _headline_labels(scored: Scored, catalogue: Catalogue | None) -> list[str]:
    core = catalogue.core if catalogue else ()
    return [label for label, count in scored.positives.items() if count >= MIN_POSITIVES and label in core]
