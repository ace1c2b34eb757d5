"""Scores an adapter on labelled pictures, and words the result."""

import itertools
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from jaxtyping import Float
from tqdm import tqdm

from plot2api_jax.adapters.adapter import Adapter
from plot2api_jax.catalogue import LANGUAGES, Catalogue, load_catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.evaluation.metrics import Scored, summarise
from plot2api_jax.export.card import figure_text
from plot2api_jax.folders import read_folder
from plot2api_jax.folders.archive import unpacked
from plot2api_jax.folders.example import raise_problems
from plot2api_jax.recommend.decision import recommended
from plot2api_jax.recommend.scorer import Scorer

Logits = Float[np.ndarray, "pictures outputs"]
type Truths = Sequence[Collection[str]]
FIGURES = ("core_map", "top1", "fitting_top1", "map", "extra_map", "exact", "plots_refused", "non_plots_refused")
# SPGNN's cross-language test: the APIs that both libraries have, in the same order.
SHARED_APIS = {"python": ("bar", "boxplot", "plot"), "r": ("bar", "boxplot", "line")}


def score_folder(scorer: Scorer, source: Path) -> tuple[Logits, list[tuple[str, ...]]]:
    """Calibrated logits and true labels. Every file is checked before any is scored."""
    with unpacked(source) as folder:
        listing = read_folder(folder)
        count = sum(1 for _ in listing.images())
        raise_problems(listing)
        pictures = tqdm(listing.images(), "Scoring", count, unit="image", disable=None)
        logits = [scorer(scorer.adapter.spec.preprocessing(image)[None]).logits[0] for _, image in pictures]
        raise_problems(listing)
    return np.array(logits), [example.labels for example in listing.examples]


def is_foreign(catalogue: Catalogue | None, labels_in: str | None) -> bool:
    """Whether labels in this language are not those of the catalogue."""
    if labels_in is None:
        return False
    if catalogue is None or catalogue.name not in LANGUAGES.values():
        raise ConfigError(
            f"labels in {labels_in} can only be matched to a model whose catalogue is matplotlib or ggplot2"
        )
    return catalogue.name != LANGUAGES[labels_in]


def scored_as(adapter: Adapter, logits: Logits, truths: Truths, labels_in: str | None = None) -> Scored:
    """Labels in the other language leave only the shared APIs, under the adapter's names for them."""
    if not is_foreign(adapter.catalogue, labels_in):
        return Scored(adapter.labels, logits, truths)
    (own,) = (names for language, names in SHARED_APIS.items() if language != labels_in)
    names = dict(zip(SHARED_APIS[str(labels_in)], own, strict=True))
    known = [label for label in own if label in adapter.labels]
    translated = [[names[label] for label in truth if label in names] for truth in truths]
    return Scored(known, logits[:, [adapter.labels.index(label) for label in known]], translated)


def evaluate(adapter: Adapter, logits: Logits, truths: Truths, labels_in: str | None = None) -> dict:
    chosen = recommended(adapter, logits)
    silent = chosen.sum(1) == 0
    is_plot = np.array([bool(truth) for truth in truths])
    refusals = {"plots_refused": _percent(silent[is_plot]), "non_plots_refused": _percent(silent[~is_plot])}
    scored = scored_as(adapter, logits, truths, labels_in)
    if not is_foreign(adapter.catalogue, labels_in):
        answers = [set(itertools.compress(adapter.labels, row)) for row in chosen]
        exact = np.array([answer == set(truth) for answer, truth in zip(answers, truths, strict=True)])
        return summarise(scored, adapter.catalogue) | {"exact": _percent(exact)} | refusals
    result: dict = summarise(scored, None) | refusals | {"shared": list(scored.labels)}
    result["classes"] = {label: {"ap": None, "positives": 0} for label in adapter.labels} | result["classes"]
    return result | _fitting(adapter, logits, truths, load_catalogue(LANGUAGES[str(labels_in)]))


def _fitting(adapter: Adapter, logits: Logits, truths: Truths, other: Catalogue) -> dict:
    """How often the first answer, among all APIs, is the catalogue's equivalent of a true label."""
    firsts = [adapter.labels[index] for index in adapter.named(logits)["apis"].argmax(1)]
    fitting = [
        {same for label in truth if label in other.entries for same in other.entries[label].equivalents}
        for truth in truths
    ]
    hits = [first in fits for first, fits in zip(firsts, fitting, strict=True) if fits]
    return {"fitting_images": len(hits), "fitting_top1": _percent(np.array(hits))}


def _percent(flags: np.ndarray) -> float | None:
    return 100 * float(flags.mean()) if len(flags) else None


def auxiliary_results(result: dict) -> dict[str, dict]:
    """The figures of a model's other outputs, which a result holds under their names."""
    return {name: value for name, value in result.items() if isinstance(value, dict) and name != "classes"}


def headline(result: dict) -> str:
    parts = [f"{result['images']} images" + (" scored on the shared APIs" if "shared" in result else "")]
    parts += [f"{key} {figure_text(result, key)}" for key in FIGURES if result.get(key) is not None]
    for name, figures in auxiliary_results(result).items():
        parts[-1] += f"; ranked by {name} scores: " + headline(figures).partition(", ")[2]
    return ", ".join(parts) + " (trained from scratch)" * result.get("from_scratch", False)


def table(result: dict) -> str:
    lines = [headline(result)]
    if classes := {label: result["classes"][label] for label in result.get("shared", result["classes"])}:
        width = max(map(len, [*classes, "class"]))
        lines += ["", f"{'class':{width}}     AP  positives"]
        for label, row in classes.items():
            ap = "-" if row["ap"] is None else f"{row['ap']:.1f}"
            lines.append(f"{label:{width}}  {ap:>5}  {row['positives']:9}" + "  not in the mean" * (ap == "-"))
    if result.get("unscored"):
        lines += ["", f"Unscored, because the model never saw them: {', '.join(result['unscored'])}"]
    return "\n".join(lines)
