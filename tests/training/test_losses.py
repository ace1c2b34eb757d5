import jax
import numpy as np
import pytest
from jaxtyping import TypeCheckError

from plot2api_jax.training.losses import LOSSES, cell_sigmoid, dice, ranking

LOGITS = np.random.default_rng(0).normal(0, 2, (4, 3))
TARGETS = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 1]], np.float32)
KNOWN = np.ones((4, 3), bool)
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
    assert loss(LOGITS, TARGETS, KNOWN)[0] == pytest.approx(EXPECTED[name].mean(), 1e-5)
    assert all(np.isfinite(part).all() for part in loss(LOGITS * 500, TARGETS, KNOWN))


def test_the_ranking_loss_ignores_pictures_without_labels():
    logs = LOGITS - np.log(np.exp(LOGITS).sum(1, keepdims=True))
    expected = -(logs[0, 0] + logs[1, :2].mean() + logs[3].mean()) / 4
    assert jax.jit(ranking)(LOGITS, TARGETS, KNOWN) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("loss", [*LOSSES.values(), ranking, cell_sigmoid, dice])
def test_an_unknown_target_has_no_say(loss):
    known, hidden = KNOWN.copy(), TARGETS.copy()
    known[1, 0], hidden[1, 0] = False, 0
    shape = (4, 1, 1, 3) if loss in (cell_sigmoid, dice) else (4, 3)
    of = jax.jit(jax.value_and_grad(loss))
    value, gradient = of(LOGITS.reshape(shape), TARGETS.reshape(shape), known)
    assert value == of(LOGITS.reshape(shape), hidden.reshape(shape), known)[0]
    np.testing.assert_array_equal(gradient.reshape(4, 3)[:2] != 0, known[:2])


def test_the_losses_of_masks_are_least_at_a_soft_target_and_pull_on_a_part_that_was_given_up():
    masks = np.random.default_rng(0).uniform(0.2, 0.9, (4, 5, 5, 3))
    for loss in (cell_sigmoid, dice):
        np.testing.assert_allclose(jax.jit(jax.grad(loss))(np.log(masks / (1 - masks)), masks, KNOWN), 0, atol=1e-7)
    assert (jax.jit(jax.grad(dice))(np.full(masks.shape, -30.0), masks, KNOWN) < -1e-5).all()


def test_annotated_shapes_are_checked_under_pytest():
    with pytest.raises(TypeCheckError, match="known"):
        jax.eval_shape(LOSSES["sigmoid"], LOGITS, TARGETS, KNOWN[:1])  # which would broadcast
