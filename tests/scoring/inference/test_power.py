import pytest

from scoring.errors import InputError
from scoring.inference import Method, Power, estimate_power
from tests.scoring.inference.boards import Mean, entries, noisy


def power(systems, **settings):
    return estimate_power(Mean(), entries(systems), method=Method(resamples=5000, **settings))


@pytest.mark.parametrize(
    ("settings", "critical"),
    [
        ({}, 1.96),
        ({"test": "randomization"}, 1.96),
        ({"test": "koehn"}, 1.645),
        ({"alpha": 0.01}, 2.576),
    ],
)
def test_the_detectable_gap_is_the_textbooks_for_normal_scores(settings, critical):
    systems = noisy(6, 5, segments=400)
    standard_error = (systems["A"] - systems["B"]).std() / 20
    estimate = power(systems, **settings)
    assert estimate.segments == 400
    assert estimate.gap == pytest.approx((critical + 0.8416) * standard_error, rel=0.03)


def test_max_t_among_ten_systems_needs_tukeys_larger_gap():
    systems = noisy(*range(10))
    ratio = power(systems, correction="max-t").gap / power(systems).gap
    assert ratio == pytest.approx((4.474 / 2**0.5 + 0.8416) / 2.8016, rel=0.03)


def test_max_t_on_few_segments_takes_students_critical_value():
    systems = noisy(6, 5, segments=16)
    ratio = power(systems, correction="max-t").gap / power(systems).gap
    assert ratio == pytest.approx((2.131 + 0.8416) / 2.8016, rel=0.025)


def test_there_is_no_estimate_without_two_systems_that_differ():
    values = noisy(5)["A"]
    assert power({}) is power({"A": values}) is power({"A": values, "B": values}) is None


def test_half_the_gap_needs_four_times_the_segments():
    estimate = Power(1000, 1.2, 1.0, 1.5)
    assert estimate.segments_for(0.6) == 4000
    assert estimate.gap_at(4000) == pytest.approx(0.6)


@pytest.mark.parametrize("gap", [0, -1, float("nan"), float("inf"), 1e-300])
def test_a_gap_that_no_size_fits_is_refused(gap):
    with pytest.raises(InputError, match="gap"):
        Power(1000, 1.2, 1.0, 1.5).segments_for(gap)
