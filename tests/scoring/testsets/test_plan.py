import json

import pytest

from scoring.errors import InputError
from scoring.testsets import Filters, Plan


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"size": 0}, "size must be a whole number of 1 or more, not 0"),
        ({"size": 2.5}, "not 2.5"),
        ({"size": 5, "offset": -1}, "offset must be"),
        ({"size": 5, "seed": -1}, "seed must be"),
        ({"size": 5, "method": "every"}, "stride, random or consecutive"),
        ({"size": 5, "unit": "page"}, "segment or document"),
        ({"size": 5, "method": "random", "offset": 1}, "no offset"),
    ],
)
def test_a_bad_plan_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Plan(**settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"min_words": -1},
        {"max_words": 0},
        {"min_words": 5, "max_words": 4},
        {"max_ratio": 0.5},
        {"max_ratio": float("nan")},
        {"max_ratio": float("inf")},
    ],
)
def test_filters_that_make_no_sense_are_refused(settings):
    with pytest.raises(InputError):
        Filters(**settings)


def test_a_plan_survives_json():
    plan = Plan(9, "consecutive", "document", 2, True, 0, Filters(copies=True, max_ratio=1.5))
    assert Plan.from_dict(json.loads(json.dumps(plan.as_dict()))) == plan


@pytest.mark.parametrize(
    ("plan", "sentence"),
    [
        (Plan(1000), "1,000 segments drawn by an even stride over the whole corpus."),
        (Plan(1, "random", "document", seed=0), "1 whole document drawn at random with seed 0."),
        (
            Plan(5, "consecutive", offset=3, by_domain=True, filters=Filters(True, max_words=9)),
            "5 segments drawn consecutively, with an offset of 3, in proportion by domain, "
            "leaving out segments with an empty side or a side over 9 words.",
        ),
    ],
)
def test_a_plan_says_what_it_does(plan, sentence):
    assert plan.describe() == sentence
