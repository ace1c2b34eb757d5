import dataclasses

import numpy as np
import pytest

from plot2api_jax.adapters.adapter import Calibration
from plot2api_jax.adapters.files import load_adapter, save_adapter
from plot2api_jax.evaluation.calibration import calibrated
from plot2api_jax.export.card import figure_text
from plot2api_jax.models.outputs import Target, named
from plot2api_jax.recommend.decision import recommended

LABELS = ("bar", "imshow", "pcolormesh", "plot")


@pytest.fixture(scope="module")
def adapter(tiny_adapter):
    return dataclasses.replace(load_adapter(tiny_adapter), labels=LABELS, calibration=Calibration.identity(5))


def pictures(seed, count=600):
    """One label each. The scores cannot tell imshow from the rarer pcolormesh, and plot often tags along."""
    random = np.random.default_rng(seed)
    truth = np.eye(4)[random.choice(4, count, p=[0.3, 0.25, 0.15, 0.3])]
    seen = truth @ [[1, 0, 0, 0.45], [0, 0.6, 0.55, 0], [0, 0.6, 0.55, 0], [0, 0, 0, 0.8]]
    logits = np.c_[random.normal(8 * seen - 4, 1.2), np.full(count, 9)]
    return logits, np.c_[truth, np.ones(count)]


def answers(adapter, logits):
    return recommended(adapter, adapter.calibration(logits))


def fit(adapter, logits, truth, aim, known=None):
    known = np.ones(truth.shape, bool) if known is None else known
    targets = {name: Target(values, named(known, 4)[name]) for name, values in named(truth, 4).items()}
    return calibrated(adapter, logits, targets, np.ones(len(truth)), aim)


def test_exact_thresholds_get_more_unseen_answers_wholly_right(adapter, tmp_path):
    f1, exact = (fit(adapter, *pictures(0), aim) for aim in ("f1", "exact"))
    logits, truth = pictures(1, 3000)
    right = [(answers(one, logits) == truth[:, :4]).all(1).mean() for one in (f1, exact)]
    assert right[1] > right[0] + 0.05
    chosen = answers(exact, logits)
    assert not (chosen[:, 1] & chosen[:, 2]).any() and chosen[:, 1].sum() > 5 * chosen[:, 2].sum()
    assert (f1.calibration.floor, f1.calibration.usual) == (None, ())
    save_adapter(exact, "", tmp_path)
    assert load_adapter(tmp_path).calibration == exact.calibration


def test_the_floor_turns_away_what_is_unsure_and_hardly_a_plot(adapter):
    logits, truth = pictures(0)
    easy = fit(adapter, logits, truth, "exact")
    logits[:30, :4] = -2.5
    hard = fit(adapter, logits, truth, "exact")
    assert 0 < hard.calibration.floor < easy.calibration.floor
    assert (~answers(hard, logits).any(1)).mean() <= 0.01
    assert not answers(easy, np.array([[-4.0, -5, -5, -4, 9]])).any()


@pytest.mark.parametrize(("aim", "logit", "threshold"), [("exact", -9, 0.5), ("exact", 3, 0.5), ("f1", -9, 0.7)])
def test_the_detector_is_even_only_beside_a_floor(adapter, aim, logit, threshold):
    logits, truth = pictures(0)
    logits[:20], truth[:20] = -9, 0
    logits[0, 4] = logit
    assert fit(adapter, logits, truth, aim).calibration.thresholds[-1] == threshold


def test_the_detector_turns_away_none_of_a_few_validation_plots(adapter):
    logits, truth = pictures(0, 4)
    logits[:, 4] = [-3, -2, -1, 0]
    assert answers(fit(adapter, logits, truth, "f1"), logits).any(1).all()


def test_an_unknown_target_has_no_say(adapter):
    logits, truth = pictures(0, 100)
    known = np.ones(truth.shape, bool)
    known[:50, 3] = False
    other = np.where(known, truth, np.maximum(truth, truth[:, :1]))
    assert (
        fit(adapter, logits, truth, "exact", known).calibration
        == fit(adapter, logits, other, "exact", known).calibration
    )


def test_an_interval_of_no_width_is_not_printed():
    assert figure_text({"map": 100.0, "map_interval": [100.0, 100.0]}, "map") == "100.0"
    assert figure_text({"map": 99.0, "map_interval": [97.0, 100.0]}, "map") == "99.0 (97.0 to 100.0)"
