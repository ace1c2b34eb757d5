import jax
import numpy as np
import pytest

from plot2api_jax.training.losses import LOSSES, ranking

LOGITS = np.random.default_rng(0).normal(0, 2, (4, 3))
TARGETS = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 1]], np.float32)
RIGHT = 1 / (1 + np.exp(np.where(TARGETS, -LOGITS, LOGITS)))
EXPECTED = {
    "sigmoid": -np.log(RIGHT),
    "focal": -((1 - RIGHT) ** 2) * np.log(RIGHT),
    "balanced_softmax": np.log1p((np.exp(-LOGITS) * TARGETS).sum(1))
    + np.log1p((np.exp(LOGITS) * (1 - TARGETS)).sum(1)),
}


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_is_its_formula_and_stays_finite(name):
    loss = jax.jit(jax.value_and_grad(LOSSES[name]))
    assert loss(LOGITS, TARGETS)[0] == pytest.approx(EXPECTED[name].mean(), 1e-5)
    assert all(np.isfinite(part).all() for part in loss(LOGITS * 500, TARGETS))


def test_the_ranking_loss_ignores_pictures_without_labels():
    logs = LOGITS - np.log(np.exp(LOGITS).sum(1, keepdims=True))
    expected = -(logs[0, 0] + logs[1, :2].mean() + logs[3].mean()) / 4
    assert jax.jit(ranking)(LOGITS, TARGETS) == pytest.approx(expected, 1e-5)
