import dataclasses

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from plot2api_jax.adapters.files import load_adapter
from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.errors import ConfigError
from plot2api_jax.evaluation.metrics import Scored, average_precision, summarise
from plot2api_jax.evaluation.scoring import evaluate, table
from plot2api_jax.models.outputs import IS_PLOT, column_names


def scored_of(logits, truth):
    labels = [f"class{column}" for column in range(truth.shape[1])]
    return Scored(labels, logits, [[labels[column] for column in np.flatnonzero(row)] for row in truth])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("levels", [1, 3, 10**6])
def test_map_is_scikit_learns_with_ties_and_in_any_order(seed, levels):
    random = np.random.default_rng(seed)
    truth = random.random((50, 4)) < [0.05, 0.2, 0.5, 1]
    truth[0] = True
    logits = 40.0 + random.integers(levels, size=truth.shape)  # far past where a sigmoid tells them apart
    order = random.permutation(50)
    found = summarise(scored_of(logits[order], truth[order]), None)["map"]
    assert found == pytest.approx(100 * average_precision_score(truth, logits))
    weights = random.exponential(size=(3, 50))
    expected = [average_precision_score(truth[:, 1], logits[:, 1], sample_weight=row) for row in weights]
    np.testing.assert_allclose(average_precision(logits[:, 1], truth[:, 1], weights), expected)


def test_classes_without_positives_and_labels_never_seen_are_left_out_visibly():
    result = summarise(Scored(["a", "b"], np.array([[2.0, 0], [1, 0], [0, 0]]), [["new"], ["a"], []]), None)
    assert (result["map"], result["top1"], result["unscored"]) == (50, 50, ["new"])
    assert result["classes"]["b"] == {"ap": None, "positives": 0}
    assert "not in the mean" in table(result) and "never saw them: new" in table(result)


def test_the_headline_figures_cover_the_papers_apis():
    labels, truths = ["bar", "imshow", "pie"], [["bar"]] * 5 + [["imshow"]] * 5 + [["pie"]]
    logits = np.array([[1.0, 9, 0]] * 5 + [[0, 9, 0]] * 5 + [[0.5, 0, 0]])
    result = summarise(Scored(labels, logits, truths), load_catalogue("matplotlib"))
    assert [result[key] for key in ("core_map", "extra_map", "top1", "map")] == pytest.approx(
        [100, 50, 100 * 5 / 6, (100 + 50 + 100 / 11) / 3]
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_interval_holds_the_estimate_among_rare_classes(seed):
    random = np.random.default_rng(seed)
    truth = np.zeros((120, 40), bool)
    truth[random.integers(120, size=(2, 40)), np.arange(40)] = True
    result = summarise(scored_of(random.normal(truth * 1.5), truth), None)
    assert result["map_interval"][0] < result["map"] < result["map_interval"][1]


def test_the_interval_is_as_wide_as_the_spread_between_samples():
    random = np.random.default_rng(0)
    samples = [scored_of(random.normal(truth * 1.5), truth) for truth in random.random((200, 200, 3)) < 0.2]
    spread = np.ptp(np.percentile([np.mean(list(scored.ap().values())) for scored in samples], [2.5, 97.5]))
    assert np.mean([np.ptp(scored.interval(scored.labels)) for scored in samples[:10]]) == pytest.approx(spread, 0.2)


def test_the_other_language_is_scored_on_the_shared_apis(tiny_adapter):
    adapter, random = load_adapter(tiny_adapter), np.random.default_rng(0)
    names = np.array(["bar", "boxplot", "line", "point", "step"])
    truth, logits = random.random((60, 5)) < 0.3, random.normal(size=(60, adapter.outputs))
    truths = [tuple(names[row]) for row in truth]
    result = evaluate(adapter, logits, truths, labels_in="r")
    shared = logits[:, [adapter.labels.index(label) for label in ("bar", "boxplot", "plot")]]
    assert result["map"] == pytest.approx(100 * average_precision_score(truth[:, :3], shared))
    assert result["top1"] == pytest.approx(100 * truth[np.arange(60), shared.argmax(1)][truth[:, :3].any(1)].mean())
    assert "step" not in table(result) and not result["unscored"]
    assert "shared" not in evaluate(adapter, logits, truths, labels_in="python")
    with pytest.raises(ConfigError, match="catalogue"):
        evaluate(dataclasses.replace(adapter, catalogue=None), logits, truths, labels_in="r")


def test_a_first_answer_fits_if_it_is_the_equivalent_of_a_label(tiny_adapter):
    adapter = load_adapter(tiny_adapter)
    logits = np.eye(adapter.outputs)[[adapter.labels.index(label) for label in ("scatter", "hist", "pie", "pie")]]
    result = evaluate(adapter, logits, [["point"], ["histogram", "line"], ["line"], []], labels_in="r")
    assert (result["fitting_images"], result["fitting_top1"]) == (3, pytest.approx(200 / 3))


def test_exact_is_the_share_of_pictures_whose_recommended_set_is_their_labels(tiny_adapter):
    adapter = load_adapter(tiny_adapter)
    cases = [  # what scores high, and the labels
        (["bar", "plot", IS_PLOT], ["plot", "bar"]),
        (["bar"], []),  # turned away, rightly
        (["bar", "plot", IS_PLOT], ["bar"]),
        (["bar", IS_PLOT], ["bar", "never seen"]),
        (["bar"], ["bar"]),
    ]
    columns = column_names(adapter.labels, adapter.detects_plots)
    logits, truths = np.array([np.where(np.isin(columns, high), 9.0, -9) for high, _ in cases]), [c[1] for c in cases]
    result = evaluate(adapter, logits, truths)
    assert result["exact"] == pytest.approx(40) and "exact 40.0" in table(result)
    assert "exact" not in evaluate(adapter, logits, truths, labels_in="r")
