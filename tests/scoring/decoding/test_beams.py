from math import exp, log

import pytest

from scoring import InputError
from scoring.decoding import beam_search, greedy
from tests.scoring.decoding.models import Table, every_output, random_model

WORDS = ["end", "I", "am", "hungry", "other", "another"]


def hungry(_, prefix):
    """What the worked example leaves unsaid is spread over two more words."""
    return {
        (): [0, 0.5, 0.4, 0.1, 0, 0],
        (1,): [0, 0.1, 0.5, 0, 0.2, 0.2],
        (2,): [0, 0.7, 0, 0.2, 0.05, 0.05],
    }.get(prefix, [1, 0, 0, 0, 0, 0])


def read(hypothesis):
    return " ".join(WORDS[token] for token in hypothesis.tokens), round(exp(hypothesis.log_prob), 9)


def test_a_beam_of_two_finds_the_likelier_output_that_greedy_search_misses():
    [found] = beam_search(Table(hungry), width=2)
    assert list(map(read, found)) == [("am I end", 0.28), ("I am end", 0.25)]
    assert list(map(read, greedy(Table(hungry)))) == [("I am end", 0.25)]


@pytest.mark.parametrize("exponent", [0, 1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_a_beam_of_one_is_greedy(seed, exponent):
    model = random_model(seed, 6)
    beams = beam_search(model, 8, width=1, exponent=exponent, max_length=7)
    assert [(one.tokens, one.log_prob) for [one] in beams] == [
        (one.tokens, one.log_prob) for one in greedy(model, 8, max_length=7)
    ]


@pytest.mark.parametrize("early_stop", [True, False])
@pytest.mark.parametrize("exponent", [-1, 0, 0.6, 2])
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_is_exhaustive(seed, exponent, early_stop):
    model = random_model(seed)
    beams = beam_search(model, 2, width=200, exponent=exponent, max_length=4, early_stop=early_stop)
    for number, found in enumerate(beams):
        scores = {t: log(p) / len(t) ** exponent for t, p in every_output(model, number, 4).items()}
        assert [one.tokens for one in found] == sorted(scores, key=scores.get, reverse=True)
        assert [one.score for one in found] == pytest.approx([scores[one.tokens] for one in found])


def test_an_output_that_finishes_first_is_kept_to_the_end():
    model = Table(lambda _, prefix: [0.01, 0.5, 0.49] if prefix else [0.3, 0.6, 0.1])
    [found] = beam_search(model, width=2, exponent=0, max_length=6)
    assert [one.tokens for one in found] == [(0,), (1,) * 6]


def test_without_early_stop_a_later_and_better_output_is_found():
    def next_token(_, prefix):
        return [0, 1] if 0 < len(prefix) < 4 else [1, 0] if prefix else [0.6, 0.4]

    [[early]] = beam_search(Table(next_token), width=1)
    [[late]] = beam_search(Table(next_token), width=1, early_stop=False)
    assert (early.tokens, late.tokens) == ((0,), (1, 1, 1, 1, 0))


def test_an_input_gets_the_same_beam_in_any_batch():
    model = random_model(1, 8)
    for number, found in enumerate(beam_search(model, 5, width=3, max_length=6)):
        alone = Table(lambda _, prefix, number=number: model.next_token(number, prefix))
        assert beam_search(alone, width=3, max_length=6) == [found]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"width": 0}, "width"),
        ({"width": 1.5}, "width"),
        ({"max_length": 0}, "length limit"),
        ({"exponent": float("nan")}, "exponent"),
    ],
)
def test_senseless_settings_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        beam_search(random_model(0), **settings)


@pytest.mark.parametrize("search", [greedy, beam_search])
@pytest.mark.parametrize("row", [[0, 0], [0.5, float("nan")], []])
def test_a_model_that_gives_no_distribution_is_refused(search, row):
    with pytest.raises(InputError, match="model gave"):
        search(Table(lambda *_: row))
