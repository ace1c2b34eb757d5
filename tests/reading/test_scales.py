import numpy as np
import pytest
from pytest import approx

from plot2api_jax.reading import numbers
from plot2api_jax.reading.scales import from_ticks


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12.5%", 12.5),
        ("\N{MINUS SIGN}0.4", -0.4),
        ("$1,250", 1250),
        ("-$3", -3),
        ("2 500 000", 2.5e6),
        ("1.250.000", 1.25e6),
        ("0,25", 0.25),
        ("0,125", 0.125),
        ("15k", 15e3),
        ("€1.2M", 1.2e6),
        ("1e-3", 0.001),
        ("O", 0),
        ("Q1", None),
        ("2020-01", None),
        ("", None),
    ],
)
def test_numbers_as_charts_print_them(text, value):
    number = numbers.parse(text)
    assert (number and number.value) == value


def scale_of(texts, **options):
    return from_ticks(texts, [50 + 60 * i for i in range(len(texts))], 400, upright=False, **options)


@pytest.mark.parametrize("seed", range(20))
def test_one_misread_tick_does_not_move_the_scale(seed):
    rng = np.random.default_rng(seed)
    values = (np.arange(6) + rng.integers(-3, 9)) * rng.choice([0.5, 2, 25, 1000])
    texts = [f"{value:g}" for value in values]
    texts[rng.integers(6)] = str(rng.choice(["87", "abc", "0.3"]))
    scale = scale_of(texts)
    assert (scale.kind, [scale.exact(50), scale.exact(350)]) == ("linear", approx([values[0], values[-1]], abs=1e-6))


def test_lost_minus_signs_are_put_back():
    assert scale_of(["-20", "10", "0", "10", "20"]).exact(110) == approx(-10)


def test_raised_digits_tell_powers_of_ten_from_hundreds():
    texts = ["100", "101", "102", "103"]
    assert scale_of(texts, raised=[True] * 4).exact(170) == approx(100)
    assert scale_of(texts, raised=[False] * 4).exact(170) == approx(102)


def test_dates():
    scale = scale_of(["2021-01", "2021-04", "2021-07", "2021-10"])
    assert (scale.kind, scale.at([110])[0][:7]) in {("date", "2021-03"), ("date", "2021-04")}


def test_numbers_that_fit_no_line_are_categories():
    scale = scale_of(["1", "5", "10", "500", "600"])
    assert (scale.kind, scale.at([110, 230])) == ("category", ["5", "500"])


def test_a_percent_sign_stays_on_the_ticks():
    assert scale_of(["0%", "20%", "40%"]).axis(upright=False).tick_format == "{:.0f}%"


def test_labels_that_were_read_as_one_go_to_their_own_categories():
    scale = from_ticks(["Total AverageSpecies", "New York"], [110, 290], 400, upright=False)
    scale.widths = {110: 170, 290: 55}
    scale.part_labels([50, 110, 170, 230, 290])
    assert dict(zip(scale.places, scale.names, strict=True)) == {
        50: "Total",
        110: "Average",
        170: "Species",
        290: "New York",
    }
