"""A row's gain over the baseline."""

from plot2api_jax.training.sweeps.table import Cell


def test_a_gain_that_rounds_to_nothing_has_no_minus_sign():
    assert Cell(values=[70.18]).gain_over(Cell(values=[70.2])) == "+0.0"
